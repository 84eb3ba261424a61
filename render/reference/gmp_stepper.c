// The stepper for long numbers: GMP's limbs.
#include "render/reference/stepper.h"

#include "render/reference/gmp_products.h"

#include <stdlib.h>

_Static_assert(GMP_NUMB_BITS == 64, "limbs have 64 bits");

enum { NUMBERS = 4, SCRATCH_NUMBERS = 6 };

// Sign and magnitude. The limbs in use are the last ones, which are the most significant.
typedef struct Fixed {
    mp_limb_t *limbs;
    bool negative;
} Fixed;

typedef struct GmpStepper {
    Stepper base;
    Fixed z[2], c[2];
    mp_limb_t *scratch;
    mp_size_t capacity, used;
    unsigned whole_bits; // before the point
    ProductThread second_thread;
} GmpStepper;

static mp_size_t limbs_for(const GmpStepper *self, int32_t bits)
{
    return (mp_size_t)(((unsigned)bits + 2 * self->whole_bits + SHORT_PRODUCT_LOST_BITS + 63) / 64);
}

static void set_number(const GmpStepper *self, Fixed *number, mpfr_srcptr value)
{
    mpfr_t scaled;
    mpz_t whole;
    mpfr_init2(scaled, mpfr_get_prec(value));
    mpz_init(whole);
    mpfr_mul_2ui(scaled, value, (unsigned)self->capacity * 64 - self->whole_bits, MPFR_RNDN);
    mpfr_get_z(whole, scaled, MPFR_RNDN);
    mpn_zero(number->limbs, self->capacity);
    memcpy(number->limbs, mpz_limbs_read(whole), mpz_size(whole) * sizeof(mp_limb_t));
    number->negative = mpz_sgn(whole) < 0;
    mpz_clear(whole);
    mpfr_clear(scaled);
}

static Fixed in_use(const GmpStepper *self, Fixed number)
{
    number.limbs += self->capacity - self->used;
    return number;
}

// Stores the magnitude of a + b, and returns whether it is negative.
static bool add(mp_limb_t *sum, Fixed a, Fixed b, mp_size_t size)
{
    if (a.negative == b.negative) {
        mpn_add_n(sum, a.limbs, b.limbs, size);
        return a.negative;
    }
    bool a_is_larger = mpn_cmp(a.limbs, b.limbs, size) >= 0;
    mpn_sub_n(sum, a_is_larger ? a.limbs : b.limbs, a_is_larger ? b.limbs : a.limbs, size);
    return a_is_larger ? a.negative : b.negative;
}

// Sets a part of z to product * 2^doublings + c, where `product` has twice the limbs.
static void finish_part(GmpStepper *self, int part, Fixed product, unsigned doublings)
{
    mp_size_t size = self->used;
    mpn_lshift(product.limbs + size - 1, product.limbs + size - 1, size + 1, self->whole_bits + doublings);
    product.limbs += size;
    self->z[part].negative =
        add(in_use(self, self->z[part]).limbs, product, in_use(self, self->c[part]), size);
}

static void use_limbs(GmpStepper *self, mp_size_t size)
{
    for (int part = 0; part < 2 && size > self->used; part++)
        mpn_zero(self->z[part].limbs + self->capacity - size, size - self->used);
    self->used = size;
}

static void square_and_add(GmpStepper *self, int32_t bits)
{
    mp_size_t size = limbs_for(self, bits);
    size = SDL_min(size, self->capacity);
    use_limbs(self, size);
    Fixed x = {in_use(self, self->z[0]).limbs, false};
    Fixed y = {in_use(self, self->z[1]).limbs, true};
    mp_limb_t *sum = self->scratch;
    mp_limb_t *difference = sum + size;
    Fixed re = {difference + size, add(difference, x, y, size)};
    Fixed im = {re.limbs + 2 * size, self->z[0].negative != self->z[1].negative};
    mpn_add_n(sum, x.limbs, y.limbs, size);
    products_compute(&self->second_thread, (Product){re.limbs, sum, difference, size},
                     (Product){im.limbs, x.limbs, y.limbs, size});
    re.negative ^= self->base.signs.re < 0;
    im.negative ^= self->base.signs.im < 0;
    finish_part(self, 0, re, 0);
    finish_part(self, 1, im, 1);
}

static double limb_to_double(mp_limb_t limb)
{
    return (double)(int64_t)(limb >> 1); // signed, which converts in one instruction
}

// Both parts are read from the same limbs: those that lead the larger one.
static Wide to_wide(const GmpStepper *self, Fixed re, Fixed im)
{
    mp_size_t top = self->used - 1;
    while (top > 0 && re.limbs[top] == 0 && im.limbs[top] == 0)
        top--;
    double parts[2];
    for (int part = 0; part < 2; part++) {
        Fixed number = part ? im : re;
        double value = limb_to_double(number.limbs[top]) + 0.5 * (double)(int)(number.limbs[top] & 1);
        if (top > 0)
            value += 0x1p-64 * limb_to_double(number.limbs[top - 1]);
        parts[part] = number.negative ? -value : value;
    }
    int32_t exponent = (int32_t)self->whole_bits + 1 - 64 * (int32_t)(self->used - top);
    return wide_normalise(wide_make(complex_make(parts[0], parts[1]), exponent));
}

static bool step(Stepper *stepper, int32_t bits, Wide *z, Error *error)
{
    (void)error;
    GmpStepper *self = (GmpStepper *)stepper;
    square_and_add(self, bits);
    *z = to_wide(self, in_use(self, self->z[0]), in_use(self, self->z[1]));
    return true;
}

static void get_number(const GmpStepper *self, BigComplex *z)
{
    for (int part = 0; part < 2; part++) {
        mpz_t whole;
        mpz_roinit_n(whole, in_use(self, self->z[part]).limbs,
                     self->z[part].negative ? -self->used : self->used);
        mpfr_set_z_2exp(part ? z->im : z->re, whole,
                        (mpfr_exp_t)self->whole_bits - 64 * (mpfr_exp_t)self->used, MPFR_RNDN);
    }
}

static Wide point(const Stepper *stepper)
{
    BigComplex z;
    big_init(&z, 128);
    get_number((const GmpStepper *)stepper, &z);
    Wide result = point_from_big(&z);
    big_clear(&z);
    return result;
}

static void load(Stepper *stepper, const BigComplex *z)
{
    GmpStepper *self = (GmpStepper *)stepper;
    self->used = self->capacity;
    set_number(self, &self->z[0], z->re);
    set_number(self, &self->z[1], z->im);
}

static bool read_z(Stepper *stepper, BigComplex *z, Error *error)
{
    (void)error;
    get_number((const GmpStepper *)stepper, z);
    return true;
}

static void close_stepper(Stepper *stepper)
{
    GmpStepper *self = (GmpStepper *)stepper;
    product_thread_stop(&self->second_thread);
    free(self->scratch);
    free(self);
}

Stepper *gmp_stepper_open(const StepperSetup *setup, Error *error)
{
    static const StepperFunctions functions = {close_stepper, load, read_z, step, point, NULL};
    GmpStepper *self = calloc(1, sizeof *self);
    if (self) {
        self->base = (Stepper){.functions = &functions, .capacity = setup->bits};
        self->whole_bits = (unsigned)ceil(log2(setup->largest));
        self->capacity = self->used = limbs_for(self, setup->bits);
        self->scratch = calloc((size_t)self->capacity * (NUMBERS + SCRATCH_NUMBERS), sizeof(mp_limb_t));
    }
    if (!self || !self->scratch) {
        free(self);
        error_no_memory(error, "the reference's numbers");
        return NULL;
    }
    for (int part = 0; part < 2; part++) {
        self->z[part].limbs = self->scratch + self->capacity * (SCRATCH_NUMBERS + 2 * part);
        self->c[part].limbs = self->z[part].limbs + self->capacity;
        set_number(self, &self->c[part], part ? setup->c->im : setup->c->re);
    }
    return &self->base;
}
