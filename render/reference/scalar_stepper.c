// The stepper for short numbers: signed digits of 60 bits. With room to spare in each, a column of products
// sums without carries, signs or calls.
#include "render/reference/stepper.h"

#include <stdlib.h>

enum { DIGIT_BITS = 60, MOST_DIGITS = 100, LOST_BITS = 7 }; // the last to the columns that are left out

#define BASE (INT64_C(1) << DIGIT_BITS)
#define HALF_BASE (BASE / 2)

#if defined(__GNUC__)
#define SHORT_LOOP _Pragma("GCC unroll 15")
#else
#define SHORT_LOOP
#endif

// One place of a complex number, each part from -2^59 to 2^59. Place 0 is the whole part.
typedef struct Digit {
    int64_t re, im;
    int64_t sum, difference, twice_re;
} Digit;

enum { DIGIT_STRIDE = sizeof(Digit) / sizeof(int64_t) };

typedef struct ScalarStepper {
    Stepper base;
    Digit z[MOST_DIGITS + 2], c[MOST_DIGITS + 1]; // z is 0 past the places in use
    int capacity, used;
    int32_t least_bits, most_bits; // for which `used` is right
    int top;                       // after a step: the leading place, and the larger part in its units
    double size;
} ScalarStepper;

static int digits_for(int32_t bits)
{
    return 2 + (int)((unsigned)(bits + LOST_BITS - 1) / DIGIT_BITS);
}

// Returns the last digit of `*column + added`, and leaves the others in `*column`.
static inline int64_t take_digit(Int128 *column, int64_t added)
{
    Int128 total = int128_add(*column, int128_of(added + HALF_BASE));
    *column = int128_shift_down(total, DIGIT_BITS);
    return (int64_t)(int128_low(total) & (2 * HALF_BASE - 1)) - HALF_BASE;
}

static inline Digit digit_make(int64_t re, int64_t im)
{
    return (Digit){re, im, re + im, re - im, 2 * re};
}

static void set_number(Digit *number, int count, const BigComplex *value)
{
    digits_from_part((int64_t *)number, DIGIT_STRIDE, count, DIGIT_BITS, value->re);
    digits_from_part((int64_t *)number + 1, DIGIT_STRIDE, count, DIGIT_BITS, value->im);
    for (int place = 0; place < count; place++)
        number[place] = digit_make(number[place].re, number[place].im);
}

static void use_digits(ScalarStepper *self, int32_t bits)
{
    int used = SDL_min(digits_for(bits), self->capacity);
    if (used < self->used)
        memset(self->z + used, 0, (size_t)(self->used - used) * sizeof *self->z);
    self->used = used;
    self->most_bits = used < self->capacity ? (used - 1) * DIGIT_BITS - LOST_BITS : INT32_MAX;
    self->least_bits = (used - 2) * DIGIT_BITS - LOST_BITS + 1;
}

// Both parts are read from the same places: those that lead the larger one.
static int leading_place(const ScalarStepper *self)
{
    int top = (self->z[0].re | self->z[0].im) == 0; // no branch: this is as often true as not
    while (top < self->used - 1 && (self->z[top].re | self->z[top].im) == 0)
        top++;
    return top;
}

// As (x + y)(x - y) and 2xy. A column reads no place after its own, so z is replaced from its far end. One
// more column than z has places is summed, for its carry.
KERNEL_INLINE void square_and_add(ScalarStepper *self, int used)
{
    Digit *z = self->z;
    Int128 re = int128_of(0);
    Int128 im = int128_of(0);
    SHORT_LOOP
    for (int place = used; place >= 0; place--) {
        int first = place == used;
        SHORT_LOOP
        for (int i = first; i <= place - first; i++) {
            re = int128_add(re, int128_product(z[i].sum, z[place - i].difference));
            im = int128_add(im, int128_product(z[i].twice_re, z[place - i].im));
        }
        Digit digit = digit_make(take_digit(&re, self->c[place].re), take_digit(&im, self->c[place].im));
        if (place < used)
            z[place] = digit;
    }
}

// The shortest numbers each have straight code, since loops would take half of their time.
#define SHORT_LENGTHS(X) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14)
#define AS_FUNCTION(used)                                  \
    static void square_and_add_##used(ScalarStepper *self) \
    {                                                      \
        square_and_add(self, used);                        \
    }
SHORT_LENGTHS(AS_FUNCTION)

static bool step(Stepper *stepper, int32_t bits, Wide *z, Error *error)
{
    (void)error;
    ScalarStepper *self = (ScalarStepper *)stepper;
    if (bits < self->least_bits || bits > self->most_bits) // a branch, so the step need not wait for `bits`
        use_digits(self, bits);
    for (int place = 0; (stepper->signs.re | stepper->signs.im) < 0 && place < self->used; place++) {
        self->z[place].sum *= stepper->signs.re;
        self->z[place].twice_re *= stepper->signs.im;
    }
#define AS_CASE(used)                \
    case used:                       \
        square_and_add_##used(self); \
        break;
    switch (self->used) {
        SHORT_LENGTHS(AS_CASE)
    default:
        square_and_add(self, self->used);
    }
    self->top = leading_place(self);
    const Digit *lead = self->z + self->top;
    Complex rough = complex_make((double)lead[0].re + 0x1p-60 * (double)lead[1].re,
                                 (double)lead[0].im + 0x1p-60 * (double)lead[1].im);
    self->size = complex_size(rough);
    *z = wide_normalise(wide_make(rough, -DIGIT_BITS * self->top));
    return true;
}

// (first 2^60 + second) 2^shift + third 2^(shift - 60)
static Int128 join_digits(int64_t first, int64_t second, int64_t third, int shift)
{
    int64_t power = INT64_C(1) << shift;
    return int128_add(int128_add(int128_product(first * power, BASE), int128_product(second, power)),
                      int128_of(third >> (DIGIT_BITS - shift)));
}

static Wide point(const Stepper *stepper)
{
    const ScalarStepper *self = (const ScalarStepper *)stepper;
    if (self->size == 0)
        return wide_zero();
    const Digit *lead = self->z + self->top;
    int shift = DIGIT_BITS - 1 - point_exponent(self->size);
    LeadingBits bits = {join_digits(lead[0].re, lead[1].re, lead[2].re, shift),
                        join_digits(lead[0].im, lead[1].im, lead[2].im, shift),
                        -DIGIT_BITS * (self->top + 1) - shift};
    return point_from_sized_bits(bits, 2 * DIGIT_BITS - 1);
}

static void load(Stepper *stepper, const BigComplex *z)
{
    ScalarStepper *self = (ScalarStepper *)stepper;
    use_digits(self, stepper->capacity);
    set_number(self->z, self->used, z);
}

static bool read_z(Stepper *stepper, BigComplex *z, Error *error)
{
    (void)error;
    const ScalarStepper *self = (const ScalarStepper *)stepper;
    digits_to_part(z->re, (const int64_t *)self->z, DIGIT_STRIDE, self->used, DIGIT_BITS);
    digits_to_part(z->im, (const int64_t *)self->z + 1, DIGIT_STRIDE, self->used, DIGIT_BITS);
    return true;
}

static void close_stepper(Stepper *stepper)
{
    free(stepper);
}

Stepper *scalar_stepper_open(const StepperSetup *setup, Error *error)
{
    static const StepperFunctions functions = {close_stepper, load, read_z, step, point, NULL};
    ScalarStepper *self = calloc(1, sizeof *self);
    if (!self) {
        error_no_memory(error, "the reference's numbers");
        return NULL;
    }
    self->base = (Stepper){.functions = &functions, .capacity = SDL_min(setup->bits, SCALAR_MOST_BITS)};
    self->capacity = self->used = digits_for(self->base.capacity);
    set_number(self->c, self->capacity, setup->c);
    return &self->base;
}
