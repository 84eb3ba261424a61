#include "render/reference/fixed_limbs.h"

#include <stdlib.h>

_Static_assert(GMP_NUMB_BITS == 64, "limbs have 64 bits");

enum { NUMBERS = 6, SCRATCH_NUMBERS = 6 };

static mp_size_t limbs_for(const LimbOrbit *orbit, int32_t bits)
{
    return (mp_size_t)(((unsigned)bits + 2 * orbit->whole_bits + SHORT_PRODUCT_LOST_BITS + 63) / 64);
}

static void set_number(const LimbOrbit *orbit, Fixed *number, mpfr_srcptr value)
{
    mpfr_t scaled;
    mpz_t whole;
    mpfr_init2(scaled, mpfr_get_prec(value));
    mpz_init(whole);
    mpfr_mul_2ui(scaled, value, (unsigned)orbit->capacity * 64 - orbit->whole_bits, MPFR_RNDN);
    mpfr_get_z(whole, scaled, MPFR_RNDN);
    memcpy(number->limbs, mpz_limbs_read(whole), mpz_size(whole) * sizeof(mp_limb_t));
    number->negative = mpz_sgn(whole) < 0;
    mpz_clear(whole);
    mpfr_clear(scaled);
}

bool limbs_open(LimbOrbit *orbit, mpfr_srcptr const c[2], mpfr_srcptr const z[2], double largest,
                int32_t most_bits, Error *error)
{
    *orbit = (LimbOrbit){.whole_bits = (unsigned)ceil(log2(largest))};
    orbit->capacity = orbit->used = limbs_for(orbit, most_bits);
    orbit->scratch = calloc((size_t)orbit->capacity * (NUMBERS + SCRATCH_NUMBERS), sizeof(mp_limb_t));
    if (!orbit->scratch)
        return error_no_memory(error, "the reference's numbers");
    for (int part = 0; part < 2; part++) {
        orbit->z[part].limbs = orbit->scratch + orbit->capacity * (SCRATCH_NUMBERS + 3 * part);
        orbit->c[part].limbs = orbit->z[part].limbs + orbit->capacity;
        orbit->mark[part].limbs = orbit->c[part].limbs + orbit->capacity;
        set_number(orbit, &orbit->c[part], c[part]);
        if (z)
            set_number(orbit, &orbit->z[part], z[part]);
    }
    return true;
}

void limbs_close(LimbOrbit *orbit)
{
    product_thread_stop(&orbit->second_thread);
    free(orbit->scratch);
}

static Fixed in_use(const LimbOrbit *orbit, Fixed number)
{
    number.limbs += orbit->capacity - orbit->used;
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
static void finish_part(LimbOrbit *orbit, int part, Fixed product, unsigned doublings)
{
    mp_size_t size = orbit->used;
    mpn_lshift(product.limbs + size - 1, product.limbs + size - 1, size + 1, orbit->whole_bits + doublings);
    product.limbs += size;
    orbit->z[part].negative =
        add(in_use(orbit, orbit->z[part]).limbs, product, in_use(orbit, orbit->c[part]), size);
}

static void use_limbs(LimbOrbit *orbit, mp_size_t size)
{
    for (int part = 0; part < 2 && size > orbit->used; part++)
        mpn_zero(orbit->z[part].limbs + orbit->capacity - size, size - orbit->used);
    orbit->used = size;
}

void limbs_step(LimbOrbit *orbit, int32_t bits)
{
    mp_size_t size = limbs_for(orbit, bits);
    size = SDL_min(size, orbit->capacity);
    use_limbs(orbit, size);
    Fixed x = {in_use(orbit, orbit->z[0]).limbs, false};
    Fixed y = {in_use(orbit, orbit->z[1]).limbs, true};
    mp_limb_t *sum = orbit->scratch;
    mp_limb_t *difference = sum + size;
    Fixed re = {difference + size, add(difference, x, y, size)};
    Fixed im = {re.limbs + 2 * size, orbit->z[0].negative != orbit->z[1].negative};
    mpn_add_n(sum, x.limbs, y.limbs, size);
    products_compute(&orbit->second_thread, (Product){re.limbs, sum, difference, size},
                     (Product){im.limbs, x.limbs, y.limbs, size});
    finish_part(orbit, 0, re, 0);
    finish_part(orbit, 1, im, 1);
}

static double limb_to_double(mp_limb_t limb)
{
    return (double)(int64_t)(limb >> 1); // signed, which converts in one instruction
}

// Both parts are read from the same limbs: those that lead the larger one.
static Wide to_wide(const LimbOrbit *orbit, Fixed re, Fixed im)
{
    mp_size_t top = orbit->used - 1;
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
    int32_t exponent = (int32_t)orbit->whole_bits + 1 - 64 * (int32_t)(orbit->used - top);
    return wide_normalise(wide_make(complex_make(parts[0], parts[1]), exponent));
}

Wide limbs_value(const LimbOrbit *orbit)
{
    return to_wide(orbit, in_use(orbit, orbit->z[0]), in_use(orbit, orbit->z[1]));
}

void limbs_set_mark(LimbOrbit *orbit)
{
    for (int part = 0; part < 2; part++) {
        memset(orbit->mark[part].limbs, 0, (size_t)(orbit->capacity - orbit->used) * sizeof(mp_limb_t));
        mpn_copyi(in_use(orbit, orbit->mark[part]).limbs, in_use(orbit, orbit->z[part]).limbs, orbit->used);
        orbit->mark[part].negative = orbit->z[part].negative;
    }
}

Wide limbs_distance_to_mark(LimbOrbit *orbit)
{
    Fixed gap[2];
    for (int part = 0; part < 2; part++) {
        Fixed mark = in_use(orbit, orbit->mark[part]);
        mark.negative = !mark.negative;
        gap[part].limbs = orbit->scratch + part * orbit->used;
        gap[part].negative = add(gap[part].limbs, in_use(orbit, orbit->z[part]), mark, orbit->used);
    }
    return to_wide(orbit, gap[0], gap[1]);
}
