// The colour rule's layers: what each reads of a sample, its colour there, and their blend. See
// colour_rule.h.
#ifndef MANDELSCOPE_COLOUR_LAYERS_H
#define MANDELSCOPE_COLOUR_LAYERS_H

#if defined(__STDC_VERSION__) || defined(__cplusplus)
#include "kernels/shade/colour_mapping.h"
#endif

KERNEL_INLINE Rgb colour_look_up(TableRef table, int layer, float turns)
{
    float place = colour_clamp(turns - floorf(turns), 0.0f, 1.0f) * CAST(float, COLOUR_TABLE_SIZE);
    int index = CAST(int, place);
    int first = layer * COLOUR_TABLE_SIZE;
    return rgb_mix(TABLE_ENTRY(first + (index & (COLOUR_TABLE_SIZE - 1))),
                   TABLE_ENTRY(first + ((index + 1) & (COLOUR_TABLE_SIZE - 1))), place - CAST(float, index));
}

// The texture, which follows the palettes in the table, tiled over the plane. A tile is 1 wide and 1 high.
KERNEL_INLINE Rgb colour_texture(RuleRef rule, TableRef table, float x, float y)
{
    float column = colour_clamp(x - floorf(x), 0.0f, 1.0f) * CAST(float, COLOUR_TEXTURE_SIDE);
    float row = colour_clamp(y - floorf(y), 0.0f, 1.0f) * CAST(float, COLOUR_TEXTURE_SIDE);
    int last = COLOUR_TEXTURE_SIDE - 1;
    int left = CAST(int, column) & last;
    int right = (left + 1) & last;
    int first = RULE(layer_count) * COLOUR_TABLE_SIZE;
    int upper = first + (CAST(int, row) & last) * COLOUR_TEXTURE_SIDE;
    int lower = first + ((CAST(int, row) + 1) & last) * COLOUR_TEXTURE_SIDE;
    float across = column - floorf(column);
    return rgb_mix(rgb_mix(TABLE_ENTRY(upper + left), TABLE_ENTRY(upper + right), across),
                   rgb_mix(TABLE_ENTRY(lower + left), TABLE_ENTRY(lower + right), across), row - floorf(row));
}

// One of red, green and blue, whose own hue is `hue` turns away.
KERNEL_INLINE float colour_from_hsv(float hue, float saturation, float value)
{
    float away = fabsf(hue - floorf(hue + 0.5f));
    return value * (1.0f - saturation * colour_clamp(6.0f * away - 1.0f, 0.0f, 1.0f));
}

KERNEL_INLINE Rgb colour_waves(RuleRef rule, int layer, float turns)
{
    float hue = LAYER(hue);
    float saturation = LAYER(saturation);
    float value = LAYER(value);
    for (int i = 0; i < LAYER_KIND(wave_count); i++) {
        WaveRule wave = RULE(waves)[layer * COLOUR_MAX_WAVES + i];
        float phase = wave.phase + wave.rate * turns;
        float swing = wave.height * TURN_SINE(phase - floorf(phase + 0.5f));
        hue += wave.part == 0 ? swing : 0.0f;
        saturation += wave.part == 1 ? swing : 0.0f;
        value += wave.part == 2 ? swing : 0.0f;
    }
    return rgb_make(colour_from_hsv(hue, saturation, value),
                    colour_from_hsv(hue - 1.0f / 3.0f, saturation, value),
                    colour_from_hsv(hue - 2.0f / 3.0f, saturation, value));
}

// Negative where the sample has no such channel.
KERNEL_INLINE float colour_average_or_trap(int source, Sample channels)
{
    float value = source == SOURCE_STRIPES      ? channels.stripes
                  : source == SOURCE_TRIANGLE   ? channels.triangle
                  : source == SOURCE_CURVATURE  ? channels.curvature
                  : source == SOURCE_TRAP_POINT ? channels.trap_point
                  : source == SOURCE_TRAP_CROSS ? channels.trap_cross
                                                : channels.trap_circle;
    return value > 0.0f ? value : -1.0f;
}

// What a source other than the count reads; negative where the sample has no such channel. `pixels` is its
// distance from the set.
KERNEL_INLINE float colour_source_value(RuleRef rule, int source, Sample channels, float pixels)
{
    if (source == SOURCE_DISTANCE)
        return pixels > 0.0f ? pixels * RULE(distance_scale) : -1.0f;
    if (source == SOURCE_PHASE || source == SOURCE_TEXTURE)
        return channels.angle;
    if (source == SOURCE_BINARY)
        return channels.angle < 0.5f ? 0.0f : 1.0f;
    if (source == SOURCE_FIELD_LINES) {
        // The angle doubles from one band to the next, and so must the lines' width in it.
        float away = 0.5f - fabsf(channels.angle - 0.5f);
        return colour_clamp(away * 6.0f * expf(0.69314718f * channels.fraction), 0.0f, 1.0f);
    }
    if (source >= SOURCE_PERIOD && !(channels.period > 0.0f))
        return -1.0f;
    if (source >= SOURCE_PERIOD)
        return source == SOURCE_PERIOD       ? channels.period
               : source == SOURCE_MULTIPLIER ? channels.multiplier
                                             : channels.inside_distance * RULE(distance_scale);
    return colour_average_or_trap(source, channels);
}

// What an average has beyond its float.
KERNEL_INLINE float colour_source_rest(int source, Sample channels)
{
    return source == SOURCE_STRIPES     ? channels.stripes_rest
           : source == SOURCE_TRIANGLE  ? channels.triangle_rest
           : source == SOURCE_CURVATURE ? channels.curvature_rest
                                        : 0.0f;
}

// What a layer adds to the count. At a radius and a power of 2, the fraction gives the last point's modulus.
KERNEL_INLINE float colour_count_rest(RuleRef rule, int layer, Sample channels)
{
    float rest = LAYER(flat_bands) != 0 ? 0.0f : channels.fraction;
    if (LAYER(final_re) == 0.0f && LAYER(final_im) == 0.0f)
        return rest;
    float part = powf(2.0f, powf(2.0f, 1.0f - channels.fraction)) *
                 (LAYER(final_re) * TURN_SINE(0.25f - channels.angle) +
                  LAYER(final_im) * TURN_SINE(0.5f - channels.angle));
    return rest + (part < 0.0f ? -floorf(-part) : floorf(part));
}

// Turns of the palette at a density of 1. The built-in palettes are darkest at 0 and lightest at a half, so
// most sources run from the one to the other.
KERNEL_INLINE float colour_map_value(RuleRef rule, int layer, float value, float rest)
{
    int source = LAYER_KIND(source);
    int mapping = LAYER_KIND(mapping);
    if (mapping != MAPPING_AUTO)
        return mapping == MAPPING_ROOT ? sqrtf(value) : mapping == MAPPING_LOG ? logf(value + 1e-12f) : value;
    if (source <= SOURCE_TRAP_CIRCLE) {
        float away = ((value - LAYER(centre)) + (rest - LAYER(centre_rest))) * LAYER(inverse_spread);
        away = colour_clamp(away, -1e6f, 1e6f);
        return 0.25f + 0.25f * away / sqrtf(1.0f + away * away);
    }
    if (source == SOURCE_DISTANCE)
        return colour_log1p(expf((logf(value) - LAYER(centre)) * LAYER(inverse_spread))) / 12.0f;
    if (source == SOURCE_INSIDE_DISTANCE)
        return colour_log1p(value) / 12.0f;
    if (source == SOURCE_PERIOD)
        return 0.3f + 0.236f * logf(value);
    if (source == SOURCE_MULTIPLIER)
        return 0.5f - 0.5f * value * value;
    return source == SOURCE_PHASE ? value : 0.5f * value;
}

KERNEL_INLINE float colour_blend_value(int mode, float under, float over)
{
    if (mode == BLEND_MODE_MULTIPLY)
        return under * over;
    if (mode == BLEND_MODE_SCREEN)
        return under + over - under * over;
    if (mode == BLEND_MODE_OVERLAY)
        return under < 0.5f ? 2.0f * under * over : 1.0f - 2.0f * (1.0f - under) * (1.0f - over);
    if (mode == BLEND_MODE_SOFT_LIGHT)
        return under * (under + 2.0f * over * (1.0f - under));
    if (mode == BLEND_MODE_ADD)
        return colour_clamp(under + over, 0.0f, 1.0f);
    if (mode == BLEND_MODE_DIFFERENCE)
        return fabsf(under - over);
    return (under < over) == (mode == BLEND_MODE_DARKEN) ? under : over;
}

KERNEL_INLINE float colour_luma(Rgb values)
{
    return 0.299f * values.r + 0.587f * values.g + 0.114f * values.b;
}

KERNEL_INLINE Rgb colour_blend(int mode, Rgb under, Rgb over)
{
    if (mode == BLEND_MODE_NORMAL)
        return over;
    if (mode != BLEND_MODE_COLOUR)
        return rgb_make(colour_blend_value(mode, under.r, over.r), colour_blend_value(mode, under.g, over.g),
                        colour_blend_value(mode, under.b, over.b));
    // Toward black or white, until the brightness is that of what is under it.
    float wanted = colour_luma(under);
    float luma = colour_clamp(colour_luma(over), 1e-4f, 0.9999f);
    return wanted < luma ? rgb_mix(rgb_make(0.0f, 0.0f, 0.0f), over, wanted / luma)
                         : rgb_mix(over, rgb_make(1.0f, 1.0f, 1.0f), (wanted - luma) / (1.0f - luma));
}

KERNEL_INLINE bool source_reads_angle(int source)
{
    return source >= SOURCE_PHASE && source <= SOURCE_TEXTURE;
}

// What lies under the first layer: its palette's mean colour, or the count through that palette if the layer
// fades out near the set.
KERNEL_INLINE Rgb colour_ground(RuleRef rule, TableRef table, Sample channels, float slope)
{
    int layer = 0;
    if (!source_reads_angle(LAYER_KIND(source)))
        return rgb_make(RULE(ground_r), RULE(ground_g), RULE(ground_b));
    return colour_look_up(
        table, layer,
        colour_turns(rule, layer, channels.count_low, channels.count_high, channels.fraction, slope).place);
}

// The sRGB values of a layer over `colour`. `pixels` is an escaped sample's distance from the set, or 0.
KERNEL_INLINE Rgb colour_layer(RuleRef rule, TableRef table, int layer, Sample channels, bool escaped,
                               float pixels, float slope, Rgb colour)
{
    int source = LAYER_KIND(source);
    // The outside always has a first layer.
    if (escaped && layer == 0 && source >= SOURCE_PERIOD)
        source = SOURCE_ITERATIONS;
    if (escaped == (source >= SOURCE_PERIOD))
        return colour;
    float opacity = LAYER(opacity);
    Turns turns;
    if (source == SOURCE_ITERATIONS) {
        turns = colour_turns(rule, layer, channels.count_low, channels.count_high,
                             colour_count_rest(rule, layer, channels), slope);
    } else {
        float value = colour_source_value(rule, source, channels, pixels);
        if (value < 0.0f)
            return colour;
        float mapped = colour_map_value(rule, layer, value, colour_source_rest(source, channels));
        turns = turns_make(LAYER(offset), LAYER(density) * mapped);
    }
    // The final angle goes round in about a distance's length, so it is noise where that is under a
    // pixel.
    if (source_reads_angle(source) && pixels > 0.0f)
        opacity *= colour_clamp(0.4f * (pixels - 0.75f), 0.0f, 1.0f);
    Rgb over;
    if (source == SOURCE_TEXTURE)
        over = colour_texture(rule, table, LAYER(offset) + LAYER(density) * channels.angle,
                              LAYER(density) * (1.0f - channels.fraction));
    else if (LAYER_KIND(wave_count) >= 0)
        over = colour_waves(rule, layer, turns.since_origin);
    else
        over = colour_look_up(table, layer, turns.place + LAYER(phase) * channels.angle);
    return rgb_mix(colour, colour_blend(LAYER_KIND(blend_mode), colour, over), opacity);
}

#endif
