// z <- z^2 + c in big numbers, on whichever stepper is fastest at the precision of the moment.
#pragma once

#include "render/reference/reference_settings.h"
#include "render/reference/stepper.h"

typedef enum StepperKind {
    STEPPER_SCALAR,
    STEPPER_SIMD,
    STEPPER_GMP,
    STEPPER_CARD,
    STEPPER_KINDS
} StepperKind;

// The time that a run of steps took, and their work as the CPU would feel it.
typedef struct StepTiming {
    double began_ms, work;
    uint64_t steps;
    double last_ms_a_work; // of the run just before, or 0
} StepTiming;

typedef struct BigOrbit {
    BigComplex c, z; // z only while it passes between steppers
    StepperSetup setup;
    ReferenceBackend backend;
    CpuTier tier;
    Device card; // zeroed until it is needed

    Stepper *steppers[STEPPER_KINDS]; // opened when first needed
    int32_t most_bits[STEPPER_KINDS]; // at which each is the one to use
    StepperKind kind;

    // With folded squares in the setup: the next line, and z to some 30 bits. Set both before a load.
    int32_t line;
    Wide point;

    uint64_t work, steps; // since the last review
    bool reviewed;        // set every fraction of a millisecond, for the caller to clear
    StepTiming timing;
    double cpu_ms_a_work;
    int32_t least_card_bits; // the card has lost to the CPU below this
    uint64_t card_timings, next_recheck;
} BigOrbit;

// About the nanoseconds of a step on the CPU.
static inline uint64_t step_work(int32_t bits)
{
    uint64_t limbs = (uint32_t)bits / 64;
    return 64 + limbs * limbs / 4;
}

// Also while the CPU is being timed, if the numbers are so long that a card is all but sure to win.
static inline bool big_orbit_belongs_on_card(const BigOrbit *orbit, int32_t bits)
{
    return orbit->kind == STEPPER_CARD || (bits > SIMD_MOST_BITS && bits >= orbit->least_card_bits &&
                                           bits <= orbit->most_bits[STEPPER_CARD]);
}

// As step_work, where the orbit belongs.
static inline uint64_t big_orbit_step_work(const BigOrbit *orbit, int32_t bits)
{
    return big_orbit_belongs_on_card(orbit, bits) ? 3000 + (uint32_t)bits / 16 : step_work(bits);
}

// Starts at z = 0. `largest` and `bits` are a StepperSetup's. Close the orbit even if this fails.
bool big_orbit_open(BigOrbit *orbit, const BigComplex *c, double largest, int32_t bits,
                    ReferenceBackend backend, Error *error);
void big_orbit_close(BigOrbit *orbit);

// These are the stepper's functions. If a card fails the CPU takes over, so only memory can run out.
bool big_orbit_step(BigOrbit *orbit, int32_t bits, Wide *z, Error *error);
bool big_orbit_read(BigOrbit *orbit, BigComplex *z, Error *error);
bool big_orbit_load(BigOrbit *orbit, const BigComplex *z, int32_t bits, Error *error);

static inline Wide big_orbit_point(const BigOrbit *orbit)
{
    const Stepper *stepper = orbit->steppers[orbit->kind];
    return stepper->functions->point(stepper);
}
