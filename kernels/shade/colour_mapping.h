// The colour rule's mappings, which take a count to a place on a palette. See colour_rule.h.
#ifndef MANDELSCOPE_COLOUR_MAPPING_H
#define MANDELSCOPE_COLOUR_MAPPING_H

#if defined(__STDC_VERSION__) || defined(__cplusplus)
#include "kernels/shade/colour_rule.h"
#endif

// ln(1 + x) and e^x - 1, exact for small x too. GLSL has neither.
KERNEL_INLINE float colour_log1p(float x)
{
    if (fabsf(x) > 0.25f)
        return logf(x > -1.0f ? 1.0f + x : 1e-8f);
    float t = x / (2.0f + x);
    float t2 = t * t;
    return 2.0f * t * (1.0f + t2 * (1.0f / 3.0f + t2 * (0.2f + t2 / 7.0f)));
}

KERNEL_INLINE float colour_expm1(float x)
{
    if (fabsf(x) > 0.125f)
        return expf(x) - 1.0f;
    return x * (1.0f + x * (0.5f + x * (1.0f / 6.0f + x * (1.0f / 24.0f + x / 120.0f))));
}

// count - origin. The subtraction is exact, so that counts of any size keep their fractions.
KERNEL_INLINE float colour_since_origin(RuleRef rule, int layer, uint32_t low, uint32_t high)
{
    uint32_t difference_low = low - LAYER(origin_low);
    uint32_t difference_high = high - LAYER(origin_high) - (low < LAYER(origin_low) ? 1u : 0u);
    if (difference_high < 0x80000000u)
        return CAST(float, difference_high) * 4294967296.0f + CAST(float, difference_low);
    return -(CAST(float, ~difference_high) * 4294967296.0f + CAST(float, ~difference_low) + 1.0f);
}

// count * density modulo 1, in fixed point: bits 32 to 63 of the product, less a carry of at most 2.
KERNEL_INLINE float colour_linear_turns(RuleRef rule, int layer, uint32_t low, uint32_t high, float fraction)
{
    uint32_t a = low >> 16;
    uint32_t b = LAYER(rate_low) >> 16;
    uint32_t carry = a * b + ((a * (LAYER(rate_low) & 0xffffu)) >> 16) + (((low & 0xffffu) * b) >> 16);
    uint32_t turns = carry + low * LAYER(rate_high) + high * LAYER(rate_low);
    return CAST(float, turns) / 4294967296.0f + fraction * LAYER(density) + LAYER(origin_turns);
}

// Linear near the origin, and logarithmic far from it on either side.
KERNEL_INLINE float colour_spread(float since_origin, float scale)
{
    float spread = colour_log1p(fabsf(since_origin) * scale);
    return since_origin < 0.0f ? -spread : spread;
}

// The cubic with these values and slopes at t = 0 and t = 1.
KERNEL_INLINE float colour_cubic(float from, float from_slope, float to, float to_slope, float t)
{
    float bend = t * (1.0f - t) * (from_slope * (1.0f - t) - to_slope * t);
    return from + (to - from) * t * t * (3.0f - 2.0f * t) + bend;
}

// A spline through the knots from `first` on, continued by straight lines.
KERNEL_INLINE float colour_curve(RuleRef rule, int first, float spread)
{
    for (int stride = (COLOUR_KNOTS - 1) / 2; stride > 0; stride /= 2)
        first += spread >= RULE(knots)[first + stride].spread ? stride : 0;
    ColourKnot a = RULE(knots)[first];
    ColourKnot b = RULE(knots)[first + 1];
    if (spread <= a.spread)
        return a.turns + (spread - a.spread) * a.slope;
    if (spread >= b.spread)
        return b.turns + (spread - b.spread) * b.slope;
    float width = b.spread - a.spread;
    return colour_cubic(a.turns, a.slope * width, b.turns, b.slope * width, (spread - a.spread) / width);
}

// f(n) - f(origin), up to the rule's gain, in forms that do not cancel.
KERNEL_INLINE float colour_change(RuleRef rule, int layer, float since_origin, float count)
{
    int mapping = LAYER_KIND(mapping);
    float origin = LAYER(origin);
    if (mapping == MAPPING_AUTO || mapping == MAPPING_HISTOGRAM) {
        float turns = colour_curve(rule, mapping == MAPPING_AUTO ? 0 : COLOUR_KNOTS,
                                   colour_spread(since_origin, RULE(spread_scale)));
        return mapping == MAPPING_AUTO ? turns : colour_clamp(turns, 0.0f, 1.0f);
    }
    if (mapping == MAPPING_RANGE)
        return since_origin;
    if (mapping == MAPPING_ATAN)
        return atanf(since_origin / (1.0f + count * origin));
    if (mapping == MAPPING_LOG_LOG)
        return colour_log1p(colour_log1p(since_origin / (1.0f + origin)) / (1.0f + logf(1.0f + origin)));
    float log_ratio = count < 0.5f * origin ? logf(colour_clamp(count, 1e-30f, origin) / origin)
                                            : colour_log1p(since_origin / origin);
    return mapping == MAPPING_LOG ? log_ratio : colour_expm1(LAYER(power) * log_ratio);
}

// A place on a palette. `since_origin` is how far that is from the layer's origin, whole turns included.
struct Turns {
    float place, since_origin;
};
#if defined(__STDC_VERSION__)
typedef struct Turns Turns;
#endif

KERNEL_INLINE Turns turns_make(float origin, float since_origin)
{
    Turns turns;
    turns.place = origin + since_origin;
    turns.since_origin = since_origin;
    return turns;
}

// Where a layer puts an escaped sample's count. `slope` is as the mappings define it.
KERNEL_INLINE Turns colour_turns(RuleRef rule, int layer, uint32_t low, uint32_t high, float fraction,
                                 float slope)
{
    int mapping = LAYER_KIND(mapping);
    if (mapping >= MAPPING_SLOPE) {
        float value = mapping == MAPPING_SLOPE       ? slope
                      : mapping == MAPPING_SLOPE_LOG ? colour_log1p(slope)
                                                     : sqrtf(slope);
        float turns = colour_clamp(value, 0.0f, 1024.0f) * LAYER(density);
        if (mapping != MAPPING_SLOPE_OR_COUNT || turns * 1024.0f <= 1.0f) {
            Turns result = turns_make(LAYER(offset), turns);
            if (mapping == MAPPING_SLOPE_OR_COUNT) // whose origin is a count
                result.since_origin -= LAYER(origin) * LAYER(density);
            return result;
        }
    }
    float since_origin = colour_since_origin(rule, layer, low, high) + fraction;
    if (since_origin < LAYER(least_since_origin)) {
        fraction += LAYER(least_since_origin) - since_origin;
        since_origin = LAYER(least_since_origin);
    }
    if (mapping == MAPPING_LINEAR || mapping == MAPPING_SLOPE_OR_COUNT) {
        Turns result;
        result.place = colour_linear_turns(rule, layer, low, high, fraction);
        result.since_origin = since_origin * LAYER(density);
        return result;
    }
    float change = colour_change(rule, layer, since_origin, LAYER(origin) + since_origin);
    return turns_make(LAYER(origin_turns), LAYER(gain) * change);
}

#endif
