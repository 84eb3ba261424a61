#include "render/colour/fit.h"

#include <stdlib.h>

enum { MAX_FIT_SAMPLES = 4096, LAST_KNOT = COLOUR_KNOTS - 1, MEDIAN_KNOT = 9 };

#define CALM_TURNS_A_COUNT 0.035
#define LEAST_TURNS 0.8 // that a picture with a narrow range of counts may span
#define EASE_SECONDS 0.3
#define EASE_HASTE 5.0
#define EASE_DONE_TURNS 0.002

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

bool colour_fit_take(const Sample *samples, size_t count, ColourFit *fit)
{
    size_t stride = count <= MAX_FIT_SAMPLES ? 1 : (count / MAX_FIT_SAMPLES + 1) | 1;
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
    return true;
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
    return a->base == b->base;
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
bool colour_fit_ease(ColourFit *shown, const ColourFit *target, double seconds)
{
    if (!target->base || colour_fit_equal(shown, target))
        return false;
    double decay = exp(-seconds / EASE_SECONDS);
    double left = decay / (1 + EASE_HASTE * lag_behind(shown, target) * (1 - decay));
    ColourFit next = colour_fit_blend(shown, target, 1 - left);
    bool stuck = seconds > 1e-3 && colour_fit_equal(&next, shown);
    *shown = stuck || looks_alike(&next, target) ? *target : next;
    return !colour_fit_equal(shown, target);
}
