#include "render/colour/fit.h"

#include "kernels/shade/colour_layers.h"

#include <stdlib.h>

enum { MAX_FIT_SAMPLES = 4096, LAST_KNOT = COLOUR_KNOTS - 1, MEDIAN_KNOT = 9 };

#define CALM_TURNS_A_COUNT 0.035
#define LEAST_TURNS 0.8 // that a picture with a narrow range of counts may span
#define EASE_SECONDS 0.3
#define EASE_HASTE 5.0
#define EASE_DONE_TURNS 0.002
// A range is no narrower than these, which keeps a flat picture's rounding from showing as noise.
#define LEAST_SUM_SPREAD 0.03 // of the sum that an average is taken from
#define LEAST_TRAP_SPREAD 1e-3
#define CLEAR_LOG_DISTANCE 3.0 // the ground is clear of the set at e to this power, in pixels

// The knots crowd toward the highest counts, where the detail is.
double colour_knot_share(int knot)
{
    double rest = 1 - (double)knot / LAST_KNOT;
    return 0.998 * (1 - rest * rest);
}

static int compare_floats(const void *a, const void *b)
{
    float x = *(const float *)a;
    float y = *(const float *)b;
    return (x > y) - (x < y);
}

static float quantile(const float *sorted, size_t count, double share)
{
    double place = share * (double)(count - 1);
    size_t index = (size_t)place;
    float next = sorted[index + 1 < count ? index + 1 : index];
    return (float)(sorted[index] + (next - sorted[index]) * (place - (double)index));
}

// Half a histogram, so that every part of the picture gets colours of its own, and half the logarithm of the
// area that has higher counts, which keeps the colours turning toward the centre of a spiral or a minibrot.
static double turns_for_share(double share)
{
    return 0.4 * share - 0.2 * log(1 - share);
}

// Far from the set a count spans a wide, empty band. Bounding the turns that a count may take keeps such
// ground calm and saves the bright colours for the detail.
static void place_knots(ColourFit *fit)
{
    double most_a_count =
        fmax(CALM_TURNS_A_COUNT, LEAST_TURNS / fmaxf(fit->above[LAST_KNOT] - fit->above[0], 1));
    fit->turns[0] = 0;
    for (int i = 1; i < COLOUR_KNOTS; i++) {
        double wanted = turns_for_share(colour_knot_share(i)) - turns_for_share(colour_knot_share(i - 1));
        double allowed = most_a_count * (fit->above[i] - fit->above[i - 1]);
        fit->turns[i] = fit->turns[i - 1] + (float)fmin(wanted, allowed);
    }
}

// `values` is room to work in.
static ValueRange take_range(const Sample *samples, size_t count, size_t stride, int source,
                             double least_spread, float *values)
{
    // Differences from one of the values keep the bits that the values themselves would lose.
    double first = 0;
    size_t used = 0;
    for (size_t i = 0; i < count; i += stride) {
        double value = colour_average_or_trap(source, samples[i]);
        if (!sample_escaped(samples[i]) || value < 0)
            continue;
        value += colour_source_rest(source, samples[i]);
        first = used == 0 ? value : first;
        values[used++] = (float)(value - first);
    }
    if (used == 0)
        return (ValueRange){0};
    qsort(values, used, sizeof *values, compare_floats);
    double low = quantile(values, used, 0.1);
    double high = quantile(values, used, 0.9);
    return (ValueRange){first + (low + 2.0 * quantile(values, used, 0.5) + high) / 4,
                        fmax(0.4 * (high - low), least_spread)};
}

static size_t stride_for(size_t count)
{
    return count <= MAX_FIT_SAMPLES ? 1 : (count / MAX_FIT_SAMPLES + 1) | 1;
}

void colour_fit_take_distances(const Sample *samples, size_t count, int height, ColourFit *fit)
{
    float logarithms[MAX_FIT_SAMPLES];
    size_t used = 0;
    for (size_t i = 0; i < count; i += stride_for(count)) {
        float pixels = hypotf(samples[i].distance_x, samples[i].distance_y);
        if (sample_escaped(samples[i]) && pixels > 0)
            logarithms[used++] = logf(colour_clamp(pixels, 1e-12f, 1e12f) * 1080 / (float)height);
    }
    if (used == 0)
        return;
    qsort(logarithms, used, sizeof *logarithms, compare_floats);
    double centre = fminf(quantile(logarithms, used, 0.5), 0);
    double high = fmin(quantile(logarithms, used, 0.9), CLEAR_LOG_DISTANCE);
    double calm = 1 + fmin(-centre / 2, 2); // neighbours far within a pixel of the set differ at random
    fit->ranges[DISTANCE_RANGE] = (ValueRange){centre, fmax(calm * (high - centre) / CLEAR_LOG_DISTANCE, 1)};
}

bool colour_fit_take(const Sample *samples, size_t count, ColourFit *fit)
{
    size_t stride = stride_for(count);
    uint64_t base = UINT64_MAX;
    for (size_t i = 0; i < count; i += stride)
        if (sample_escaped(samples[i]) && samples[i].count < base)
            base = samples[i].count;
    float above[MAX_FIT_SAMPLES];
    size_t escaped = 0;
    for (size_t i = 0; i < count; i += stride)
        if (sample_escaped(samples[i]))
            above[escaped++] = (float)(samples[i].count - base) + samples[i].fraction;
    if (escaped == 0)
        return false;
    qsort(above, escaped, sizeof *above, compare_floats);
    fit->base = base;
    for (int i = 0; i < COLOUR_KNOTS; i++)
        fit->above[i] = quantile(above, escaped, colour_knot_share(i));
    place_knots(fit);
    for (int i = 0; i < DISTANCE_RANGE; i++) {
        double least = i < AVERAGE_COUNT ? LEAST_SUM_SPREAD / (double)base : LEAST_TRAP_SPREAD;
        fit->ranges[i] = take_range(samples, count, stride, SOURCE_STRIPES + i, least, above);
    }
    fit->ranges[DISTANCE_RANGE] = (ValueRange){0};
    return true;
}

void colour_fit_complete(ColourFit *fit, const ColourFit *other)
{
    if (!fit->base)
        *fit = *other;
    for (int i = 0; i < COLOUR_RANGES; i++)
        if (fit->ranges[i].spread == 0)
            fit->ranges[i] = other->ranges[i];
}

ColourFit colour_fit_or_default(const ColourFit *fit)
{
    ColourFit fallback = {.base = 1};
    for (int i = 0; i < COLOUR_KNOTS; i++) {
        fallback.above[i] = exp2f((float)i / 2) - 1;
        fallback.turns[i] = (float)i / 16;
    }
    for (int i = 0; i < COLOUR_RANGES; i++)
        fallback.ranges[i] = i == DISTANCE_RANGE ? (ValueRange){0, 1} : (ValueRange){0.5, 0.15};
    ColourFit whole = *fit;
    colour_fit_complete(&whole, &fallback);
    return whole;
}

bool colour_fit_is_valid(const ColourFit *fit)
{
    for (int i = 0; fit->base && i < COLOUR_KNOTS; i++) {
        if (!(fit->above[i] >= 0 && fit->above[i] < 1e19f && fabsf(fit->turns[i]) < 1e6f))
            return false;
        if (i > 0 && (fit->above[i] < fit->above[i - 1] || fit->turns[i] < fit->turns[i - 1]))
            return false;
    }
    return fit->base <= INT64_MAX;
}

bool colour_fit_equal(const ColourFit *a, const ColourFit *b)
{
    for (int i = 0; i < COLOUR_KNOTS; i++)
        if (a->above[i] != b->above[i] || a->turns[i] != b->turns[i])
            return false;
    for (int i = 0; i < COLOUR_RANGES; i++)
        if (a->ranges[i].centre != b->ranges[i].centre || a->ranges[i].spread != b->ranges[i].spread)
            return false;
    return a->base == b->base;
}

static ValueRange blend_range(ValueRange from, ValueRange to, double share)
{
    if (from.spread == 0 || to.spread == 0)
        return from.spread == 0 ? to : from;
    return (ValueRange){from.centre + share * (to.centre - from.centre),
                        from.spread + share * (to.spread - from.spread)};
}

// How far apart two ranges are, in spreads of the second.
static double range_gap(ValueRange a, ValueRange b)
{
    return b.spread > 0 ? (fabs(a.centre - b.centre) + fabs(a.spread - b.spread)) / b.spread : 0;
}

ColourFit colour_fit_blend(const ColourFit *from, const ColourFit *to, double share)
{
    if (!from->base || (to->base && share >= 1))
        return *to;
    if (!to->base || share <= 0)
        return *from;
    double shift = share * (double)((int64_t)to->base - (int64_t)from->base);
    ColourFit fit = {.base = (uint64_t)((int64_t)from->base + (int64_t)floor(shift))};
    for (int i = 0; i < COLOUR_KNOTS; i++) {
        fit.above[i] = (float)((1 - share) * from->above[i] + share * to->above[i] + (shift - floor(shift)));
        fit.turns[i] = (float)((1 - share) * from->turns[i] + share * to->turns[i]);
    }
    for (int i = 0; i < COLOUR_RANGES; i++)
        fit.ranges[i] = blend_range(from->ranges[i], to->ranges[i], share);
    return fit;
}

// Whether no count of the picture lies at a visibly different place on the palette.
static bool looks_alike(const ColourFit *a, const ColourFit *b)
{
    double shift = (double)((int64_t)a->base - (int64_t)b->base);
    for (int i = 0; i < COLOUR_KNOTS; i++) {
        double scale = fmaxf(b->above[i], b->above[LAST_KNOT / 4]);
        if (fabs(shift + a->above[i] - b->above[i]) > EASE_DONE_TURNS * scale ||
            fabsf(a->turns[i] - b->turns[i]) > EASE_DONE_TURNS)
            return false;
    }
    for (int i = 0; i < COLOUR_RANGES; i++)
        if (range_gap(a->ranges[i], b->ranges[i]) > 4 * EASE_DONE_TURNS)
            return false;
    return true;
}

// How far the median count has moved, as a share of the counts that most of the picture spans.
static double lag_behind(const ColourFit *shown, const ColourFit *target)
{
    double shift = (double)((int64_t)shown->base - (int64_t)target->base);
    return fabs(shift + shown->above[MEDIAN_KNOT] - target->above[MEDIAN_KNOT]) /
           fmaxf(target->above[LAST_KNOT * 3 / 4], 1);
}

// The lag x follows dx/dt = -x (1 + EASE_HASTE x) / EASE_SECONDS. So small changes pass gently, and a fast
// flight never leaves the fit far behind.
static double share_to_ease(double lag, double seconds)
{
    double decay = exp(-seconds / EASE_SECONDS);
    return 1 - decay / (1 + EASE_HASTE * lag * (1 - decay));
}

bool colour_fit_ease(ColourFit *shown, const ColourFit *target, double seconds)
{
    if (!target->base || colour_fit_equal(shown, target))
        return false;
    ColourFit next = colour_fit_blend(shown, target, share_to_ease(lag_behind(shown, target), seconds));
    for (int i = 0; i < COLOUR_RANGES; i++) {
        ValueRange from = shown->ranges[i];
        ValueRange to = target->ranges[i];
        next.ranges[i] = blend_range(from, to, share_to_ease(range_gap(from, to), seconds));
    }
    bool stuck = seconds > 1e-3 && colour_fit_equal(&next, shown);
    *shown = stuck || looks_alike(&next, target) ? *target : next;
    return !colour_fit_equal(shown, target);
}
