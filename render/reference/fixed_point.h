// z <- z^2 + c in fixed point, in whichever form is faster. The precision may change at every step.
#pragma once

#include "render/reference/fixed_digits.h"
#include "render/reference/fixed_limbs.h"

typedef struct FixedOrbit {
    bool in_digits;
    union {
        DigitOrbit digits;
        LimbOrbit limbs;
    };
} FixedOrbit;

// No part of z, c or their squares and sums may reach `largest`. A NULL z starts at 0.
static inline bool fixed_open(FixedOrbit *orbit, mpfr_srcptr const c[2], mpfr_srcptr const z[2],
                              double largest, int32_t most_bits, Error *error)
{
    orbit->in_digits = digits_suffice(largest, most_bits);
    if (!orbit->in_digits)
        return limbs_open(&orbit->limbs, c, z, largest, most_bits, error);
    digits_open(&orbit->digits, c, z, most_bits);
    return true;
}

static inline void fixed_close(FixedOrbit *orbit)
{
    if (!orbit->in_digits)
        limbs_close(&orbit->limbs);
}

// One step, with an error near 2^-bits, or 2^-most_bits if that is larger.
static inline void fixed_step(FixedOrbit *orbit, int32_t bits)
{
    if (orbit->in_digits)
        digits_step(&orbit->digits, bits);
    else
        limbs_step(&orbit->limbs, bits);
}

static inline Wide fixed_value(const FixedOrbit *orbit)
{
    return orbit->in_digits ? digits_value(&orbit->digits) : limbs_value(&orbit->limbs);
}

static inline void fixed_set_mark(FixedOrbit *orbit)
{
    if (orbit->in_digits)
        digits_set_mark(&orbit->digits);
    else
        limbs_set_mark(&orbit->limbs);
}

static inline Wide fixed_distance_to_mark(FixedOrbit *orbit)
{
    return orbit->in_digits ? digits_distance_to_mark(&orbit->digits) : limbs_distance_to_mark(&orbit->limbs);
}

// About how many products of two words a step takes now.
static inline int64_t fixed_effort(const FixedOrbit *orbit)
{
    int64_t words = orbit->in_digits ? orbit->digits.used : orbit->limbs.used;
    return words * words;
}
