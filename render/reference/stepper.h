// The ways to take z <- z^2 + c in fixed point, behind one interface. The precision may change at every step.
#pragma once

#include "kernels/reference/folded_square.h"
#include "render/base/error.h"
#include "render/device/device.h"
#include "render/reference/big_complex.h"

typedef struct Stepper Stepper;

// After a failure, only `recover` and `close` may be called. The CPU's steppers never fail.
typedef struct StepperFunctions {
    void (*close)(Stepper *stepper);
    void (*load)(Stepper *stepper, const BigComplex *z);
    bool (*read)(Stepper *stepper, BigComplex *z, Error *error);
    // One step with an error near 2^-bits, which is at most the capacity. `z` is the result, to about 50
    // bits.
    bool (*step)(Stepper *stepper, int32_t bits, Wide *z, Error *error);
    Wide (*point)(const Stepper *stepper); // after a step: as point_from_leading_bits gives it

    // Only on a card: gives an earlier z, and returns the steps that had been taken since.
    int (*recover)(Stepper *stepper, BigComplex *z);
} StepperFunctions;

struct Stepper {
    const StepperFunctions *functions;
    int32_t capacity; // the most bits

    // Set before each step of folded squares. A card, which runs ahead, finds the signs for itself.
    SquareSigns signs; // zeroed, they are those of z^2 + c
    int32_t line;
};

typedef struct StepperSetup {
    const BigComplex *c;
    double largest;               // no part of z, c or their squares and sums will reach this
    int32_t bits;                 // the capacity, if the stepper can have that much
    const FoldedSquares *squares; // NULL for z^2 + c
} StepperSetup;

// Each starts at z = 0. `largest` must be below the given bound.
#define SCALAR_LARGEST 0x1p58
#define SIMD_LARGEST 0x1p20
#define TENSOR_LARGEST 1500.0
enum { SCALAR_MOST_BITS = 5900, SIMD_MOST_BITS = 11000, TENSOR_MOST_BITS = 1800000 };

Stepper *scalar_stepper_open(const StepperSetup *setup, Error *error);
Stepper *simd_stepper_open(const StepperSetup *setup, CpuTier tier, Error *error); // AVX2 or AVX-512
Stepper *gmp_stepper_open(const StepperSetup *setup, Error *error);

// On the CPU this runs the kernel's model, slowly, as if for `device->processors` multiprocessors.
Stepper *tensor_stepper_open(const StepperSetup *setup, const Device *device, Error *error);

static inline void stepper_close(Stepper *stepper) // accepts NULL
{
    if (stepper)
        stepper->functions->close(stepper);
}
