// z <- z^2 + c in fixed point, on GMP's limbs. The number of limbs in use may change at every step.
#pragma once

#include "render/base/error.h"
#include "render/reference/host_wide.h"
#include "render/reference/products.h"

#include <stdio.h>

#include <mpfr.h>

// Sign and magnitude. The limbs in use are the last ones, which are the most significant.
typedef struct Fixed {
    mp_limb_t *limbs;
    bool negative;
} Fixed;

typedef struct FixedOrbit {
    Fixed z[2], c[2], mark[2];
    mp_limb_t *scratch;
    mp_size_t capacity, used;
    unsigned whole_bits; // before the point
    Partner partner;
} FixedOrbit;

// No part of z, c or their squares and sums may reach `largest`. A NULL z starts at 0.
bool fixed_open(FixedOrbit *orbit, mpfr_srcptr const c[2], mpfr_srcptr const z[2], double largest,
                int32_t most_bits, Error *error);
void fixed_close(FixedOrbit *orbit);

// One step, with an error near 2^-bits.
void fixed_step(FixedOrbit *orbit, int32_t bits);

Wide fixed_value(const FixedOrbit *orbit);

void fixed_set_mark(FixedOrbit *orbit);
Wide fixed_distance_to_mark(FixedOrbit *orbit);
