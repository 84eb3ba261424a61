// Seeded properties of a stepper, against MPFR. They serve the CPU's steppers and the cards' alike.
#pragma once

#include "render/reference/stepper.h"

typedef struct StepperTrial {
    Stepper *(*open)(const StepperSetup *setup, const Device *device, Error *error);
    Device device;
    int32_t most_bits;
    int count; // of orbits
} StepperTrial;

// Short orbits of random numbers and of long runs of equal bits, while the precision varies.
void check_stepper_keeps_its_bits(const StepperTrial *trial);

// Squares of tiny numbers, far below a double's range.
void check_stepper_keeps_tiny_points(const StepperTrial *trial);
