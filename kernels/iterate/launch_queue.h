// Takes walks from a launch and gives them back, finished or not.
#pragma once

#include "kernels/counter.h"
#include "kernels/iterate/guard_probe.h"

#if defined(WALK_FAMILY)
#include "kernels/iterate/family_walk.h"
#else
#include "kernels/iterate/walk.h"
#endif

#if defined(__CUDACC__)
#define LAUNCH_INLINE static __device__ __forceinline__
#else
#define LAUNCH_INLINE KERNEL_INLINE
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

// Takes `few` fresh samples, or many where they abound, or else `old` walks. An empty grab ends the caller's
// launch.
LAUNCH_INLINE Grab launch_grab(const Launch *launch, uint32_t few, uint32_t old, uint32_t *memory)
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
                     : grab_from(&launch->counters->old_taken, launch->old_count, old, false);
        if (grab.count == 0)
            *memory |= source;
    }
    if (grab.fresh && grab.first >= launch->fresh_plenty)
        *memory |= FRESH_IS_SHORT;
    return grab;
}

typedef struct PatchSample {
    const KernelPatch *patch;
    uint32_t column, row;
} PatchSample;

// Each 32 samples in a row make a block of 8 x 4, and each 128 one of 16 x 8: neighbours behave alike.
LAUNCH_INLINE PatchSample patch_sample_of(const Launch *launch, uint32_t id)
{
    PatchSample where = {&launch->patches[id >> PATCH_SAMPLE_BITS], (id & 7) | (id >> 2 & 8) | (id >> 3 & 48),
                         (id >> 3 & 3) | (id >> 4 & 4) | (id >> 6 & 56)};
    return where;
}

LAUNCH_INLINE uint32_t patch_sample_index(PatchSample where)
{
    return where.patch->first + where.row * where.patch->pitch + where.column;
}

LAUNCH_INLINE float patch_sample_j(PatchSample where)
{
    return (float)where.column * where.patch->spacing[1] + (float)where.row * where.patch->spacing[2];
}

LAUNCH_INLINE float patch_sample_shrinkage(PatchSample where)
{
    return expf(-where.patch->twist * patch_sample_j(where));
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

LAUNCH_INLINE Wide patch_sample_offset(PatchSample where)
{
    const KernelPatch *patch = where.patch;
    float i = (float)where.column * patch->spacing[0];
    float j = patch_sample_j(where);
    if (patch->twist != 0) {
        turn_by(patch->twist * i, &i, &j);
        i *= patch_sample_shrinkage(where);
        j *= patch_sample_shrinkage(where);
    }
    Real parts[2];
    UNROLLED
    for (int part = 0; part < 2; part++) {
        Real within = real_fma(real_from_rough(j), real_from_number(patch->down[part]),
                               real_from_number(patch->residue[part]));
        within = real_fma(real_from_rough(i), real_from_number(patch->across[part]), within);
        parts[part] = real_add(real_from_number(patch->origin[part]), within);
    }
    // What cancels to within its rounding lies on the real axis, where the least offset would escape.
    if (fabs(real_rough(parts[1])) <=
        fabs(real_rough(real_from_number(patch->origin[1]))) * rough_power_of_two(2 - REAL_BITS))
        parts[1] = real_from_rough(0);
    return wide_normalise(wide_make(complex_make(parts[0], parts[1]), patch->exponent));
}

LAUNCH_INLINE bool patch_sample_is_wanted(const Launch *launch, PatchSample where)
{
    if (where.column >= where.patch->width || where.row >= where.patch->height)
        return false;
    if (launch->purpose == PURPOSE_CHECK)
        return probe_deserves_check(&launch->planes, patch_sample_index(where), where.patch);
    if (where.patch->keep == KEEP_NOTHING)
        return true;
    float fraction = launch->planes.fraction[patch_sample_index(where)];
    return fraction == FRACTION_PENDING ||
           (where.patch->keep == KEEP_DECIDED && fraction == FRACTION_AT_LIMIT);
}

// Whether a walk from before the reference was extended goes on. The skip table is new, so one that skips
// starts again, which is quick. So does one that has only just left the skips, perhaps at the table's end.
LAUNCH_INLINE bool walk_outlives_extension(const Launch *launch, const Walk *walk)
{
    if (walk->phase == PHASE_DIRECT || walk->phase == PHASE_LEAVING)
        return launch->kept_points >= 0;
    return (walk->phase == PHASE_PERTURBED || walk->phase == PHASE_STEPPING) &&
           walk->mark_phase == PHASE_PERTURBED && walk->at <= launch->kept_points;
}

// In a ring, each walk's tally follows it, if it has one.
LAUNCH_INLINE Walk *ring_walk(void *ring, uint32_t index, Features features)
{
    return (Walk *)((char *)ring + index * (sizeof(Walk) + tally_bytes(features)));
}

LAUNCH_INLINE void ring_store(const Method *method, void *ring, uint32_t index, const Walk *walk,
                              const Point *point, Features features)
{
    Walk *stored = ring_walk(ring, index, features);
    *stored = *walk;
    if (has_statistics(features))
        tally_copy(&method->statistics, (OrbitTally *)(stored + 1), &point->statistics->tally);
}

LAUNCH_INLINE void statistics_set_lattice(Statistics *statistics, PatchSample where)
{
    const KernelPatch *patch = where.patch;
    float area = patch->step_area * (patch->twist != 0 ? patch_sample_shrinkage(where) : 1);
    statistics->across[0] = patch->to_screen[3] * area;
    statistics->across[1] = -patch->to_screen[2] * area;
    statistics->down[0] = -patch->to_screen[1] * area;
    statistics->down[1] = patch->to_screen[0] * area;
    statistics->step = (float)rough_root((rough_square_sum(statistics->across[0], statistics->across[1]) +
                                          rough_square_sum(statistics->down[0], statistics->down[1])) /
                                         2);
    statistics->exponent = patch->exponent;
}

// Keeps a watched walk out of the rounds, which show nothing to the statistics.
LAUNCH_INLINE void keep_watch(const Method *method, Walk *walk, const Point *point, Features features)
{
    if (walk_is_watched(method, point, features) &&
        (walk->phase == PHASE_DIRECT || walk->phase == PHASE_PERTURBED))
        walk->phase = walk->phase == PHASE_DIRECT ? (uint8_t)PHASE_WATCHED_DIRECT : (uint8_t)PHASE_STEPPING;
}

// As walk_advance, with what the statistics need done between rounds.
LAUNCH_INLINE uint32_t launch_advance(const Method *method, Walk *walk, const Point *point, int phase,
                                      Features features)
{
    bool watched =
        phase != PHASE_DIRECT && phase != PHASE_PERTURBED && walk_is_watched(method, point, features);
    uint32_t steps = walk_advance(method, walk, point, phase, features);
    if (watched) {
        statistics_end_round(&method->statistics, point->statistics);
        keep_watch(method, walk, point, features);
    }
    return steps;
}

// Sets up item `item` of a grab. False if there is nothing to do for it. The point must have room for
// the statistics, if the features have any.
LAUNCH_INLINE bool launch_take(const Launch *launch, bool fresh, uint32_t item, Walk *walk, Point *point,
                               Features features)
{
    Statistics *statistics = point->statistics;
    const Walk *stored = NULL;
    if (fresh) {
        item += launch->fresh_first;
        walk->id = launch->queue[item >> launch->sample_bits] << PATCH_SAMPLE_BITS |
                   (item & ((1U << launch->sample_bits) - 1));
    } else {
        stored = ring_walk(launch->ring, (launch->head + item) & launch->ring_mask, features);
        *walk = *stored;
    }
    PatchSample where = patch_sample_of(launch, walk->id);
    uint16_t missed = fresh ? 0 : (uint16_t)(where.patch->generation - walk->generation);
    if (fresh ? !patch_sample_is_wanted(launch, where) : missed > where.patch->extensions)
        return false;
    Wide offset = patch_sample_offset(where);
    *point = point_make(&launch->method, offset);
    point->statistics = statistics;
    walk->generation = where.patch->generation;
    bool starts = fresh || missed > 1 || (missed == 1 && !walk_outlives_extension(launch, walk));
    if (has_statistics(features)) {
        OrbitTally empty = {0};
        statistics->tally = empty;
        if (!starts)
            tally_copy(&launch->method.statistics, &statistics->tally, (const OrbitTally *)(stored + 1));
        statistics_set_lattice(statistics, where);
        statistics_resume(&launch->method.statistics, statistics,
                          wide_at(launch->method.is_julia ? wide_zero() : offset, 0));
    }
    if (starts) {
        walk_start(&launch->method, walk, point, offset, features);
        keep_watch(&launch->method, walk, point, features);
    }
    return true;
}

// z ln|z| / z', along the screen's axes.
LAUNCH_INLINE void measure_distance(Sample *sample, const Walk *walk, PatchSample where, Escape escape,
                                    float log2_norm)
{
    float scale = 0.34657359F * log2_norm; // ln(2) / 2
    if (where.patch->twist != 0)
        scale /= patch_sample_shrinkage(where);
    float x = escape.step_x * scale;
    float y = escape.step_y * scale;
    if (!(fabsf(x) + fabsf(y) < INFINITY))
        return;
    // Clamped, so that the length of the vector can be squared in a float.
    int32_t size = rough_exponent(rough_larger(x, y));
    int32_t exponent = size + escape.exponent - walk->derivative_exponent - where.patch->exponent;
    float power = ldexpf(1, (exponent < -50 ? -50 : exponent > 40 ? 40 : exponent) - size);
    sample->distance_x = x * power;
    sample->distance_y = y * power;
}

LAUNCH_INLINE Sample walk_sample(const Method *method, const Walk *walk, PatchSample where, Features features)
{
    Sample sample = sample_unescaped(walk->phase == PHASE_INSIDE ? FRACTION_INSIDE : FRACTION_AT_LIMIT);
    if (walk->phase == PHASE_ESCAPED) {
        Escape escape = walk_escape(method, walk, where.patch, features);
        float log2_norm = quick_log2f(escape.norm) + 2 * (float)escape.exponent;
        float fraction = 1 - quick_log2f(log2_norm * method->inverse_log2_norm) * escape.inverse_log2_degree;
        sample.count = walk->iterations;
        sample.fraction = fraction > 1 ? 1 : fraction > 1e-7F ? fraction : 1e-7F;
        if (needs_derivative(features))
            measure_distance(&sample, walk, where, escape, log2_norm);
    }
    return sample;
}

LAUNCH_INLINE float final_angle(const Walk *walk)
{
    float turns = atan2f((float)real_rough(walk->value.im), (float)real_rough(walk->value.re)) * 0.15915494F;
    return turns < 0 ? fminf(turns + 1, 0.99999994F) : turns;
}

// The last iterate counts as much as the count's fraction says, so that nothing jumps between bands.
LAUNCH_INLINE void finish_statistics(const Method *method, const Walk *walk, const Point *point,
                                     Sample *sample)
{
    if (walk->phase == PHASE_ESCAPED && point->statistics->tally.most_blur < FADED_BLUR) {
        walk_watch(method, walk, point, walk_value(walk), sample->fraction);
        statistics_end_round(&method->statistics, point->statistics);
    }
    statistics_put(&point->statistics->tally, sample);
}

LAUNCH_INLINE void launch_park(const Launch *launch, const Walk *walk, const Point *point, PatchTally *tally,
                               Features features)
{
    // Once the ring is full the tail runs on past it, and the host pulls it back.
    uint32_t position = counter_add(&launch->counters->parked_tail, 1);
    bool fits = position - launch->parked_head <= launch->parked_mask;
    if (fits)
        ring_store(&launch->method, launch->parked, position & launch->parked_mask, walk, point, features);
    counter_add(fits ? &tally->parked : &tally->lost, 1);
}

// Stores the walk's sample, or keeps the walk for a later launch.
LAUNCH_INLINE void launch_put(const Launch *launch, const Walk *walk, const Point *point, bool was_fresh,
                              Features features)
{
    PatchTally *tally = &launch->tallies[walk->id >> PATCH_SAMPLE_BITS];
    PatchSample where = patch_sample_of(launch, walk->id);
    bool checking =
        needs_derivative(features) && !has_statistics(features) && launch->purpose == PURPOSE_CHECK;
    bool overdue =
        checking && probe_is_overdue(&launch->planes, patch_sample_index(where), walk->age, walk->iterations);
    bool running = walk_is_running(&launch->method, walk) && !overdue;
    if (running == was_fresh)
        counter_add(&tally->waiting, running ? 1 : UINT32_MAX);
    if (running) {
        ring_store(&launch->method, launch->ring, counter_add(&launch->counters->tail, 1) & launch->ring_mask,
                   walk, point, features);
        return;
    }
    Sample sample = walk_sample(&launch->method, walk, where, features);
    if ((features & FEATURE_ANGLE) && launch->planes.angle && walk->phase == PHASE_ESCAPED)
        sample.angle = final_angle(walk);
    if (has_statistics(features))
        finish_statistics(&launch->method, walk, point, &sample);
    if (checking) {
        Sample coarse = sample_load_some(&launch->planes, FEATURE_WIDE_COUNT, patch_sample_index(where));
        counter_add(&tally->warnings, overdue ? 1 : probe_warnings(coarse, sample, launch->method.limit));
        return;
    }
    if (launch->purpose == PURPOSE_PROBE) {
        sample = probe_sample(sample, walk->age, walk->iterations);
        counter_add(&tally->warnings, walk->age > where.patch->harmless_age);
    }
    sample_store_some(&launch->planes, features | FEATURE_WIDE_COUNT, patch_sample_index(where), sample);
    if (launch->parked && walk->phase < PHASE_ESCAPED)
        launch_park(launch, walk, point, tally, features);
}
