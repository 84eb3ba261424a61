// The stepper for numbers of middling length: kernels/reference/simd_step.h.
#include "render/reference/stepper.h"

#include "kernels/reference/simd_step.h"

#include <SDL_cpuinfo.h>
#include <stdlib.h>

enum { LAST_LEADING_BITS = 10 }; // of a point's sixth digit

typedef struct SimdStepper {
    Stepper base;
    SimdStep *step;
    SimdNumber *z, *c; // z is 0 past the places in use
    int lanes, width, capacity, used;
    int32_t least_bits, most_bits; // for which `used` is right
    double radix, inverse_radix;
} SimdStepper;

static int digits_for(int32_t bits, int width, int lanes)
{
    return ((bits + SIMD_LOST_BITS + width - 1) / width + lanes) / lanes * lanes;
}

static void use_digits(SimdStepper *self, int32_t bits)
{
    int used = SDL_min(digits_for(bits, self->width, self->lanes), self->capacity);
    for (int part = 0; part < 2 && used < self->used; part++)
        memset(self->z->parts[part] + used, 0, (size_t)(self->used - used) * sizeof(double));
    self->used = used;
    self->most_bits = (used - 1) * self->width - SIMD_LOST_BITS;
    self->least_bits = self->most_bits - self->lanes * self->width + 1;
}

// Both parts are read from the same places: those that lead the larger one.
static int leading_place(const SimdStepper *self)
{
    int top = 0;
    while (top < self->used - 1 && self->z->parts[0][top] == 0 && self->z->parts[1][top] == 0)
        top++;
    return top;
}

static double rough_part(const double *digits, double scale)
{
    return (digits[0] + scale * digits[1]) + scale * scale * (digits[2] + scale * digits[3]);
}

static bool step(Stepper *stepper, int32_t bits, Wide *z, Error *error)
{
    (void)error;
    SimdStepper *self = (SimdStepper *)stepper;
    if (bits < self->least_bits || bits > self->most_bits) // a branch, so the step need not wait for `bits`
        use_digits(self, bits);
    self->step(self->z, self->c, self->used, self->radix, stepper->signs);
    int top = leading_place(self);
    *z = wide_normalise(wide_make(complex_make(rough_part(self->z->parts[0] + top, self->inverse_radix),
                                               rough_part(self->z->parts[1] + top, self->inverse_radix)),
                                  -self->width * top));
    return true;
}

// In units of 2^-LAST_LEADING_BITS of the fifth digit.
static Int128 join_digits(const double *digits, int width)
{
    int64_t radix = INT64_C(1) << width;
    int64_t high = (int64_t)digits[0] * radix + (int64_t)digits[1];
    int64_t middle = (int64_t)digits[2] * radix + (int64_t)digits[3];
    int64_t low = ((int64_t)digits[4] * radix + (int64_t)digits[5]) >> (width - LAST_LEADING_BITS);
    return int128_add(
        int128_add(int128_product(high * (1 << 17), radix << (2 * width + LAST_LEADING_BITS - 17)),
                   int128_product(middle, radix << LAST_LEADING_BITS)),
        int128_of(low));
}

static Wide point(const Stepper *stepper)
{
    const SimdStepper *self = (const SimdStepper *)stepper;
    int top = leading_place(self);
    return point_from_leading_bits((LeadingBits){join_digits(self->z->parts[0] + top, self->width),
                                                 join_digits(self->z->parts[1] + top, self->width),
                                                 -self->width * (top + 4) - LAST_LEADING_BITS});
}

static void set_number(const SimdStepper *self, SimdNumber *number, const BigComplex *value)
{
    int64_t digits[SIMD_MOST_DIGITS];
    for (int part = 0; part < 2; part++) {
        digits_from_part(digits, 1, self->capacity, self->width, part ? value->im : value->re);
        for (int place = 0; place < self->capacity; place++)
            number->parts[part][place] = (double)digits[place];
    }
}

static void load(Stepper *stepper, const BigComplex *z)
{
    SimdStepper *self = (SimdStepper *)stepper;
    use_digits(self, stepper->capacity);
    set_number(self, self->z, z);
}

static bool read_z(Stepper *stepper, BigComplex *z, Error *error)
{
    (void)error;
    const SimdStepper *self = (const SimdStepper *)stepper;
    int64_t digits[SIMD_MOST_DIGITS];
    for (int part = 0; part < 2; part++) {
        for (int place = 0; place < self->used; place++)
            digits[place] = (int64_t)self->z->parts[part][place];
        digits_to_part(part ? z->im : z->re, digits, 1, self->used, self->width);
    }
    return true;
}

static void close_stepper(Stepper *stepper)
{
    SDL_SIMDFree(((SimdStepper *)stepper)->z);
    free(stepper);
}

Stepper *simd_stepper_open(const StepperSetup *setup, CpuTier tier, Error *error)
{
    static const StepperFunctions functions = {close_stepper, load, read_z, step, point, NULL};
    SimdStepper *self = calloc(1, sizeof *self);
    SimdNumber *numbers = SDL_SIMDAlloc(2 * sizeof *numbers);
    if (!self || !numbers) {
        free(self);
        SDL_SIMDFree(numbers);
        error_no_memory(error, "the reference's numbers");
        return NULL;
    }
    self->base = (Stepper){.functions = &functions, .capacity = SDL_min(setup->bits, SIMD_MOST_BITS)};
    self->z = memset(numbers, 0, 2 * sizeof *numbers);
    self->c = numbers + 1;
#if MANDELSCOPE_X86
    self->step = tier == CPU_TIER_AVX512 ? simd_step_avx512 : simd_step_avx2;
#endif
    self->lanes = tier == CPU_TIER_AVX512 ? 8 : 4;
    self->width = simd_digit_bits(digits_for(self->base.capacity, simd_digit_bits(0), self->lanes));
    self->radix = ldexp(1, self->width);
    self->inverse_radix = 1 / self->radix;
    self->capacity = self->used = digits_for(self->base.capacity, self->width, self->lanes);
    set_number(self, self->c, setup->c);
    return &self->base;
}
