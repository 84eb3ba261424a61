// The form of fixed.h for long numbers: GMP's limbs.
#pragma once

#include "render/base/error.h"
#include "render/reference/host_wide.h"
#include "render/reference/limb_products.h"

#include <stdio.h>

#include <mpfr.h>

// Sign and magnitude. The limbs in use are the last ones, which are the most significant.
typedef struct Fixed {
    mp_limb_t *limbs;
    bool negative;
} Fixed;

typedef struct LimbOrbit {
    Fixed z[2], c[2], mark[2];
    mp_limb_t *scratch;
    mp_size_t capacity, used;
    unsigned whole_bits; // before the point
    ProductThread second_thread;
} LimbOrbit;

bool limbs_open(LimbOrbit *orbit, mpfr_srcptr const c[2], mpfr_srcptr const z[2], double largest,
                int32_t most_bits, Error *error);
void limbs_close(LimbOrbit *orbit);

void limbs_step(LimbOrbit *orbit, int32_t bits);

Wide limbs_value(const LimbOrbit *orbit);

void limbs_set_mark(LimbOrbit *orbit);
Wide limbs_distance_to_mark(LimbOrbit *orbit);
