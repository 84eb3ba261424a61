// Made-up pictures for the colour tests.
#pragma once

#include "kernels/shade/colour.h"
#include "render/colour/colouring.h"
#include "tests/check.h"

enum { SAMPLE_COUNT = 4096 };

// Counts where FP32 and 32-bit integers give out, and one near the greatest limit.
static const uint64_t test_bases[] = {3, 1000000000, (UINT64_C(1) << 32) - 100, UINT64_C(50000000000000),
                                      UINT64_C(1) << 61};
enum { BASE_COUNT = sizeof test_bases / sizeof *test_bases };

static inline Sample sample_above(uint64_t base, double above)
{
    double whole = ceil(above) - 1;
    return (Sample){.count = base + (uint64_t)(int64_t)whole, .fraction = (float)(above - whole)};
}

// Counts from `base` up that thin out by a factor e in each `scale`, as they do round a spiral.
static inline void spread_samples(Sample samples[SAMPLE_COUNT], uint64_t base, double scale)
{
    for (int i = 0; i < SAMPLE_COUNT; i++)
        samples[i] = sample_above(base, 0.5 - scale * log(1 - (double)i / SAMPLE_COUNT));
}

// With a value in every channel that an escaped sample, or one inside, has.
static inline Sample random_sample(uint64_t *seed, bool is_inside)
{
    if (is_inside)
        return (Sample){.fraction = FRACTION_INSIDE,
                        .period = (float)floor(random_between(seed, 1, 9)),
                        .multiplier = (float)random_between(seed, 0, 1),
                        .inside_distance = (float)random_between(seed, 0, 50)};
    Sample sample = sample_above(100, random_between(seed, 0, 3000));
    sample.distance_x = (float)random_between(seed, -9, 9);
    sample.distance_y = (float)random_between(seed, -9, 9);
    sample.angle = (float)random_between(seed, 0, 1);
    double deep = 0.6 + random_between(seed, 0, 1e-7);
    sample.stripes = (float)deep;
    sample.stripes_rest = (float)(deep - sample.stripes);
    sample.triangle = (float)random_between(seed, 0.4, 0.5);
    sample.curvature = (float)random_between(seed, 0.1, 0.9);
    sample.trap_point = (float)random_between(seed, 0.1, 1);
    sample.trap_cross = (float)random_between(seed, 0.1, 1);
    sample.trap_circle = (float)random_between(seed, 0.1, 1);
    return sample;
}

static inline Colouring fitted_colouring(uint64_t base, double scale, int mapping)
{
    static Sample samples[SAMPLE_COUNT];
    Colouring colouring;
    colouring_init(&colouring);
    spread_samples(samples, base, scale);
    assert_true(colour_fit_take(samples, SAMPLE_COUNT, &colouring.fit));
    layer_set_mapping(&colouring.layers[0], &colouring.fit, mapping);
    return colouring;
}

static inline double turns_of(const ColourRule *rule, Sample sample)
{
    return colour_turns(rule, 0, (uint32_t)sample.count, (uint32_t)(sample.count >> 32), sample.fraction, 0)
        .place;
}

// From -0.5 to 0.5.
static inline double turns_between(double from, double to)
{
    return remainder(to - from, 1);
}
