// Takes an orbit's averages, traps and cycle. Both walks show it each iterate that they step from, and each
// skip.
//
// An iterate's blur is how much a lattice step changes it, as a share of itself. Terms fade out as the most
// blur so far nears 1, since those that a sample cannot resolve would only add noise. Once they have gone,
// and no cycle is wanted, the walk goes on in its plain rounds.
#pragma once

#include "kernels/iterate/orbit_terms.h"
#include "kernels/sample.h"

#if defined(__CUDA_ARCH__)
#define quick_log2f __log2f
#else
#define quick_log2f log2f
#endif

enum { WATCHED_ROUND = 32, WATCHED_CHUNK = 4 }; // steps

#define FADED_BLUR 16.0F         // a most_blur at which the weight is 0
#define RETURN_TOLERANCE 0.0078F // of the anchor, as a share of it

// What every iterate changes. Its sums are of this round alone, which floats can hold.
typedef struct RoundTally {
    float most_blur; // as in OrbitTally
    float weight;    // of a term now
    float weights, sums[AVERAGE_COUNT];
} RoundTally;

typedef struct Statistics {
    OrbitTally tally;
    RoundTally round;
    // These stay the same along a walk.
    Polar c;
    float across[2], down[2]; // the lattice's steps in the plane, times 2^-exponent
    float step;               // their root mean square
    int32_t exponent;
} Statistics;

KERNEL_INLINE bool statistics_want(const StatisticsMethod *method, Features features)
{
    return (method->settings.features & features) != 0;
}

// Whether the iterates still matter.
KERNEL_INLINE bool statistics_watch(const StatisticsMethod *method, const Statistics *statistics)
{
    return statistics->round.most_blur < FADED_BLUR || statistics_want(method, FEATURE_CYCLE);
}

// 1 / (1 + (fade * blur)^4), lowered to reach 0.
KERNEL_INLINE float faded_weight(float most_blur)
{
    const float floor = 1 / (FADED_BLUR * FADED_BLUR);
    return fmaxf(fused_float((float)quick_inverse(fused_float(most_blur, most_blur, 1)), 1 + floor, -floor),
                 0);
}

// Sets all but the tally and the lattice. `offset` is the sample's, as a plain number.
KERNEL_INLINE void statistics_resume(const StatisticsMethod *method, Statistics *statistics, Complex offset)
{
    statistics->c = iterate_make(complex_add(complex_from_numbers(method->c), offset), 0).z;
    RoundTally round = {statistics->tally.most_blur, faded_weight(statistics->tally.most_blur), 0, {0}};
    statistics->round = round;
}

// Copies the parts that are in use, so that the others take no registers.
KERNEL_INLINE void tally_copy(const StatisticsMethod *method, OrbitTally *to, const OrbitTally *from)
{
    to->weight = from->weight;
    to->most_blur = from->most_blur;
    UNROLLED
    for (int i = 0; i < AVERAGE_COUNT; i++) {
        if (wants_average(method, i))
            to->sums[i] = from->sums[i];
    }
    UNROLLED
    for (int i = 0; i < TRAP_COUNT; i++) {
        if (statistics_want(method, FEATURE_TRAPS))
            to->traps[i] = from->traps[i];
    }
    if (statistics_want(method, FEATURE_CYCLE))
        to->cycle = from->cycle;
}

// What takes a derivative's mantissa at this exponent, relative to z's, to the change of z in a lattice step.
KERNEL_INLINE Rough statistics_scale(const Statistics *statistics, int32_t exponent)
{
    exponent = exponent_max(exponent, WIDE_ZERO) + statistics->exponent;
    return rough_power_of_two(exponent < 60 ? exponent : 60);
}

KERNEL_INLINE void meet_traps(OrbitTally *tally, float weight, float to_point, float to_cross,
                              float to_circle)
{
    const float distances[TRAP_COUNT] = {to_point, to_cross, to_circle};
    UNROLLED
    for (int i = 0; i < TRAP_COUNT; i++)
        tally->traps[i] = fmaxf(tally->traps[i], weight * (float)quick_inverse(1 + 4 * distances[i]));
}

// A trap takes only the iterates that vary within the picture: the rest would give every sample the same
// value. Beside a deep minibrot only dips toward 0 vary, and by far less than a trap's size. So those meet
// traps that look the same at every scale: the axes, a circle every two doublings, and the points where
// they cross.
KERNEL_INLINE void watch_traps(const StatisticsMethod *method, OrbitTally *tally, const Iterate *iterate,
                               float blur_norm, float weight)
{
    Polar z = iterate->z;
    float norm = fminf((float)(z.modulus * z.modulus), 1e12F);
    // z's change across the picture, squared: as a share of z, and in the plane.
    float share = fminf(blur_norm, 1e9F) * method->height * method->height;
    float change = share * norm;
    weight *= (float)quick_inverse(change + 1);

    float x = (float)(z.x * z.modulus) - method->settings.trap_x;
    float y = (float)(z.y * z.modulus) - method->settings.trap_y;
    float away = (float)rough_root(x * x + y * y);
    meet_traps(tally, weight * change, away, fminf(fabsf(x), fabsf(y)),
               fabsf(away - method->settings.trap_radius));

    float rings = ((float)(iterate->exponent & 1) - quick_log2f((float)iterate->inverse)) / 2;
    float to_ring = 2.7725887F * fabsf(rings - rintf(rings)); // twice the difference of ln |z|
    float to_axis = 2 * fminf(fabsf((float)z.x), fabsf((float)z.y));
    meet_traps(tally, weight * share * (float)quick_inverse((share + 1) * (1 + norm / DIP_NORM)),
               (float)rough_root(to_ring * to_ring + to_axis * to_axis), to_axis, to_ring);
}

// The multiplier L is the product of the steps' gains, so dL/dc is L times the sum of z'/z over the cycle.
// The set's edge is about (1 - L^2) / (2 |dL/dc|) away.
KERNEL_INLINE void watch_cycle(CycleTally *cycle, const Iterate *iterate, float blur_norm)
{
    float x = (float)iterate->z.x;
    float y = (float)iterate->z.y;
    float log2_modulus = (float)iterate->exponent - quick_log2f((float)iterate->inverse);
    float rise = log2_modulus - cycle->anchor_log2;
    bool returns = fabsf(x - cycle->anchor_x) + fabsf(y - cycle->anchor_y) + fabsf(rise) <
                   RETURN_TOLERANCE + 3e-7F * fabsf(log2_modulus);
    if (returns && cycle->log2_gain < 0) {
        cycle->period = cycle->length;
        cycle->multiplier = exp2f(cycle->log2_gain);
        cycle->distance = (1 - cycle->multiplier * cycle->multiplier) *
                          (float)quick_inverse(2 * cycle->multiplier * cycle->blur + 1e-12F);
    }
    bool gives_up = cycle->steps >= cycle->patience;
    if (returns || rise < 0 || gives_up) {
        cycle->patience += gives_up ? cycle->patience / 2 + 2 : 0;
        cycle->anchor_x = x;
        cycle->anchor_y = y;
        cycle->anchor_log2 = log2_modulus;
        cycle->steps = 0;
        cycle->length = cycle->log2_gain = cycle->blur = 0;
    }
    cycle->steps++;
    cycle->length++;
    cycle->log2_gain += quick_log2f((float)iterate->degree) + (float)(iterate->degree - 1) * log2_modulus;
    cycle->blur += (float)rough_root(fminf(blur_norm, 1e30F));
}

// A lattice step changes the iterate's mantissa by the vector (x, y) times `scale`. `share` is 1 but for the
// last. Returns the iterate's blur, in the units of most_blur.
KERNEL_INLINE float round_add_stripes(const StatisticsMethod *method, RoundTally *round,
                                      const Iterate *iterate, Rough x, Rough y, Rough scale, float share)
{
    scale = scale * method->fade * iterate->inverse;
    float blur_norm = (float)rough_square_sum(x * scale, y * scale);
    round->most_blur = fmaxf(round->most_blur, blur_norm);
    round->weight = faded_weight(round->most_blur);
    round->weights += round->weight * share;
    round->sums[0] =
        fused_float(round->weight * share, (float)stripe_term(method, iterate->z), round->sums[0]);
    return blur_norm;
}

// The same for all the statistics.
KERNEL_INLINE void statistics_add_iterate(const StatisticsMethod *method, Statistics *statistics,
                                          const Iterate *iterate, Rough x, Rough y, Rough scale, float share)
{
    float blur_norm = round_add_stripes(method, &statistics->round, iterate, x, y, scale, share);
    if (!statistics_want(method, FEATURE_STATISTICS & ~FEATURE_STRIPES))
        return;
    float weight = statistics->round.weight * share;
    UNROLLED
    for (int i = 1; i < AVERAGE_COUNT; i++) {
        if (wants_average(method, i))
            statistics->round.sums[i] += weight * (float)average_term(method, i, iterate, statistics->c);
    }
    blur_norm *= (float)quick_inverse(method->fade * method->fade);
    if (statistics_want(method, FEATURE_TRAPS))
        watch_traps(method, &statistics->tally, iterate, blur_norm, weight);
    if (statistics_want(method, FEATURE_CYCLE))
        watch_cycle(&statistics->tally.cycle, iterate, blur_norm);
}

// Adds the terms that a skip passes over, at this weight each.
KERNEL_INLINE void statistics_add_skip_sums(const StatisticsMethod *method, Statistics *statistics,
                                            int32_t skip, float weight)
{
    if (!statistics_want(method, FEATURE_AVERAGES))
        return;
    const SkipSums *sums = &method->skip_sums[skip];
    OrbitTally *tally = &statistics->tally;
    Pair factor = {weight, 0};
    tally->weight = pair_add(tally->weight, pair_raw_product(sums->count, factor));
    UNROLLED
    for (int i = 0; i < AVERAGE_COUNT; i++) {
        if (wants_average(method, i))
            tally->sums[i] = pair_add(tally->sums[i], pair_raw_product(sums->sums[i], factor));
    }
}

// Tells the cycle of `length` iterations that multiply a small change of z by sqrt(norm) * 2^exponent.
KERNEL_INLINE void statistics_add_skip_gain(const StatisticsMethod *method, Statistics *statistics,
                                            uint64_t length, Rough norm, int32_t exponent)
{
    if (!statistics_want(method, FEATURE_CYCLE))
        return;
    statistics->tally.cycle.length += (float)length;
    statistics->tally.cycle.log2_gain += (float)exponent + quick_log2f((float)norm) / 2;
}

KERNEL_INLINE void statistics_end_round(const StatisticsMethod *method, Statistics *statistics)
{
    OrbitTally *tally = &statistics->tally;
    tally->most_blur = statistics->round.most_blur;
    Pair addend = {statistics->round.weights, 0};
    tally->weight = pair_add(tally->weight, addend);
    statistics->round.weights = 0;
    UNROLLED
    for (int i = 0; i < AVERAGE_COUNT; i++) {
        addend.high = statistics->round.sums[i];
        if (wants_average(method, i))
            tally->sums[i] = pair_add(tally->sums[i], addend);
        statistics->round.sums[i] = 0;
    }
}

// The mean is never 0, which marks a channel that was not computed.
KERNEL_INLINE void put_mean(Pair sum, Pair weight, float *mean, float *rest)
{
    if (!(weight.high > 0)) {
        *mean = 0.5F;
        return;
    }
    Pair quotient = {fmaxf(sum.high / weight.high, 1e-6F), 0};
    Pair product = pair_raw_product(quotient, weight);
    *mean = quotient.high;
    *rest = ((sum.high - product.high) + (sum.low - product.low)) / weight.high;
}

// Fills in a finished sample's channels.
KERNEL_INLINE void statistics_put(const OrbitTally *tally, Sample *sample)
{
    if (sample->count == 0) {
        sample->period = tally->cycle.period;
        sample->multiplier = tally->cycle.multiplier;
        sample->inside_distance = tally->cycle.distance;
        return;
    }
    put_mean(tally->sums[0], tally->weight, &sample->stripes, &sample->stripes_rest);
    put_mean(tally->sums[1], tally->weight, &sample->triangle, &sample->triangle_rest);
    put_mean(tally->sums[2], tally->weight, &sample->curvature, &sample->curvature_rest);
    sample->trap_point = fmaxf(tally->traps[0], 1e-6F);
    sample->trap_cross = fmaxf(tally->traps[1], 1e-6F);
    sample->trap_circle = fmaxf(tally->traps[2], 1e-6F);
}
