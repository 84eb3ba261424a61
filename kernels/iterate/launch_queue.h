// Takes walks from a launch and gives them back, finished or not.
#pragma once

#include "kernels/iterate/counter.h"
#include "kernels/iterate/guard_probe.h"
#include "kernels/iterate/walk.h"

#if defined(__CUDACC__)
#define LAUNCH_INLINE static __device__ __forceinline__
#define quick_log2f __log2f
#else
#define LAUNCH_INLINE KERNEL_INLINE
#define quick_log2f log2f
#endif

// A run of samples to work on.
typedef struct Grab {
    uint32_t first, count;
    bool fresh;
} Grab;

// NOLINTNEXTLINE(readability-non-const-parameter): the atomic addition writes to it
LAUNCH_INLINE Grab grab_from(uint32_t *taken, uint32_t available, uint32_t wanted, bool fresh)
{
    Grab grab = {0, 0, fresh};
    if (available == 0)
        return grab;
    grab.first = counter_add(taken, wanted);
    if (grab.first < available)
        grab.count = available - grab.first < wanted ? available - grab.first : wanted;
    return grab;
}

// What one warp or thread remembers between grabs. Starts as 0.
enum { FRESH_RAN_DRY = 1, OLD_RAN_DRY = 2, FRESH_IS_SHORT = 4 };

// Takes `few` samples, or many where fresh ones abound. An empty grab ends the caller's launch.
LAUNCH_INLINE Grab launch_grab(const Launch *launch, uint32_t few, uint32_t *memory)
{
    Grab grab = {0, 0, false};
    uint32_t held = counter_read(&launch->counters->tail) - launch->head;
    uint32_t wanted = (*memory & FRESH_IS_SHORT) || launch->fresh_plenty == 0 ? few : MAX_GRAB;
    for (int turn = 0; turn < 2 && grab.count == 0; turn++) {
        bool fresh = (turn == 0) == launch->fresh_before_old;
        uint32_t source = fresh ? FRESH_RAN_DRY : OLD_RAN_DRY;
        if ((*memory & source) || held >= (fresh ? launch->fresh_room : launch->old_room))
            continue;
        grab = fresh ? grab_from(&launch->counters->fresh_taken, launch->fresh_count, wanted, true)
                     : grab_from(&launch->counters->old_taken, launch->old_count, few, false);
        if (grab.count == 0)
            *memory |= source;
    }
    if (grab.fresh && grab.first >= launch->fresh_plenty)
        *memory |= FRESH_IS_SHORT;
    return grab;
}

typedef struct Place {
    const KernelPatch *patch;
    uint32_t column, row;
} Place;

// Each 32 samples in a row make a block of 8 x 4, and each 128 one of 16 x 8: neighbours behave alike.
LAUNCH_INLINE Place place_of(const Launch *launch, uint32_t id)
{
    Place place = {&launch->patches[id >> PATCH_SAMPLE_BITS], (id & 7) | (id >> 2 & 8) | (id >> 3 & 48),
                   (id >> 3 & 3) | (id >> 4 & 4) | (id >> 6 & 56)};
    return place;
}

LAUNCH_INLINE uint32_t place_index(Place place)
{
    return place.patch->first + place.row * place.patch->pitch + place.column;
}

LAUNCH_INLINE float place_j(Place place)
{
    return (float)place.column * place.patch->spacing[1] + (float)place.row * place.patch->spacing[2];
}

LAUNCH_INLINE float place_shrinkage(Place place)
{
    return expf(-place.patch->twist * place_j(place));
}

LAUNCH_INLINE void turn_by(float angle, float *cosine, float *sine)
{
#if defined(__CUDA_ARCH__) // where cosf and sinf hold FP64 instructions
    sincospif(angle * 0.318309886F, sine, cosine);
#else
    *cosine = cosf(angle);
    *sine = sinf(angle);
#endif
}

LAUNCH_INLINE Wide place_offset(Place place)
{
    const KernelPatch *patch = place.patch;
    float i = (float)place.column * patch->spacing[0];
    float j = place_j(place);
    if (patch->twist != 0) {
        turn_by(patch->twist * i, &i, &j);
        i *= place_shrinkage(place);
        j *= place_shrinkage(place);
    }
    Real parts[2];
    UNROLLED
    for (int part = 0; part < 2; part++) {
        Real within = real_fma(real_from_rough(j), real_from_number(patch->down[part]),
                               real_from_number(patch->residue[part]));
        within = real_fma(real_from_rough(i), real_from_number(patch->across[part]), within);
        parts[part] = real_add(real_from_number(patch->origin[part]), within);
    }
    return wide_normalise(wide_make(complex_make(parts[0], parts[1]), patch->exponent));
}

LAUNCH_INLINE bool place_is_wanted(const Launch *launch, Place place)
{
    if (place.column >= place.patch->width || place.row >= place.patch->height)
        return false;
    if (launch->duty == DUTY_CHECK)
        return probe_deserves_check(&launch->planes, place_index(place), place.patch);
    if (place.patch->keep == KEEP_NOTHING)
        return true;
    float fraction = launch->planes.fraction[place_index(place)];
    return fraction == FRACTION_PENDING ||
           (place.patch->keep == KEEP_DECIDED && fraction == FRACTION_AT_LIMIT);
}

// Sets up item `item` of a grab. False if there is nothing to do for it.
LAUNCH_INLINE bool launch_take(const Launch *launch, bool fresh, uint32_t item, Walk *walk, Point *point)
{
    if (fresh) {
        item += launch->fresh_first;
        walk->id = launch->queue[item >> launch->sample_bits] << PATCH_SAMPLE_BITS |
                   (item & ((1U << launch->sample_bits) - 1));
    } else {
        *walk = ((const Walk *)launch->ring)[(launch->head + item) & launch->ring_mask];
    }
    Place place = place_of(launch, walk->id);
    if (fresh ? !place_is_wanted(launch, place) : walk->generation != place.patch->generation)
        return false;
    Wide offset = place_offset(place);
    *point = point_make(&launch->method, offset);
    if (fresh) {
        walk->generation = place.patch->generation;
        walk_start(&launch->method, walk, point, offset);
    }
    return true;
}

// z ln|z| / z', along the screen's axes.
LAUNCH_INLINE void measure_distance(Sample *sample, const Walk *walk, Place place, float log2_norm)
{
    float z_re = (float)real_rough(walk->value.re);
    float z_im = (float)real_rough(walk->value.im);
    float slope_re = (float)real_rough(walk->slope.re);
    float slope_im = (float)real_rough(walk->slope.im);
    float slope_norm = slope_re * slope_re + slope_im * slope_im;
    if (!(slope_norm > 0) || !(log2_norm < 128))
        return;
    float scale = 0.34657359F * log2_norm / slope_norm; // ln(2) / 2
    if (place.patch->twist != 0)
        scale /= place_shrinkage(place);
    float re = (z_re * slope_re + z_im * slope_im) * scale;
    float im = (z_im * slope_re - z_re * slope_im) * scale;
    // Clamped, so that the length of the vector can be squared in a float.
    int32_t size = rough_exponent(rough_larger(re, im));
    int32_t exponent = size - walk->slope_exponent - place.patch->exponent;
    float power = ldexpf(1, (exponent < -50 ? -50 : exponent > 40 ? 40 : exponent) - size);
    const float *matrix = place.patch->to_screen;
    sample->distance_x = (matrix[0] * re + matrix[1] * im) * power;
    sample->distance_y = (matrix[2] * re + matrix[3] * im) * power;
}

LAUNCH_INLINE Sample walk_sample(const Method *method, const Walk *walk, Place place, bool with_slope)
{
    Sample sample = {0, walk->phase == PHASE_INSIDE ? FRACTION_INSIDE : FRACTION_AT_LIMIT, 0, 0};
    if (walk->phase == PHASE_ESCAPED) {
        float log2_norm = quick_log2f((float)complex_norm(walk->value));
        float fraction = 1 - quick_log2f(log2_norm * method->inverse_log2_norm);
        sample.count = walk->iterations;
        sample.fraction = fraction > 1 ? 1 : fraction > 1e-7F ? fraction : 1e-7F;
        if (with_slope)
            measure_distance(&sample, walk, place, log2_norm);
    }
    return sample;
}

LAUNCH_INLINE void launch_park(const Launch *launch, const Walk *walk, PatchTally *tally)
{
    // Once the ring is full the tail runs on past it, and the host pulls it back.
    uint32_t position = counter_add(&launch->counters->parked_tail, 1);
    bool fits = position - launch->parked_head <= launch->parked_mask;
    if (fits)
        ((Walk *)launch->parked)[position & launch->parked_mask] = *walk;
    counter_add(fits ? &tally->parked : &tally->lost, 1);
}

// Stores the walk's sample, or keeps the walk for a later launch.
LAUNCH_INLINE void launch_settle(const Launch *launch, const Walk *walk, bool was_fresh, bool with_slope)
{
    PatchTally *tally = &launch->tallies[walk->id >> PATCH_SAMPLE_BITS];
    Place place = place_of(launch, walk->id);
    bool checking = with_slope && launch->duty == DUTY_CHECK;
    bool overdue = checking && probe_is_overdue(&launch->planes, place_index(place), walk->age);
    bool running = walk_is_running(&launch->method, walk) && !overdue;
    if (running == was_fresh)
        counter_add(&tally->waiting, running ? 1 : UINT32_MAX);
    if (running) {
        ((Walk *)launch->ring)[counter_add(&launch->counters->tail, 1) & launch->ring_mask] = *walk;
        return;
    }
    Sample sample = walk_sample(&launch->method, walk, place, with_slope);
    if (checking) {
        Sample coarse = sample_load(&launch->planes, place_index(place));
        counter_add(&tally->doubts, overdue ? 1 : probe_doubts(coarse, sample, launch->method.limit));
        return;
    }
    if (launch->duty == DUTY_PROBE) {
        sample.count = (uint32_t)sample.count | (uint64_t)walk->age << 32;
        counter_add(&tally->doubts, walk->age > place.patch->harmless_age);
    }
    sample_store(&launch->planes, place_index(place), sample);
    if (launch->parked && walk->phase < PHASE_ESCAPED)
        launch_park(launch, walk, tally);
}
