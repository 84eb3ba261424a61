// The colour rule's last steps: lighting, outlines, adjustments and encoding. See colour_rule.h.
#ifndef MANDELSCOPE_COLOUR_H
#define MANDELSCOPE_COLOUR_H

#if defined(__STDC_VERSION__) || defined(__cplusplus)
#include "kernels/shade/colour_layers.h"
#endif

KERNEL_INLINE float colour_hard_shade(float light, float target, float share)
{
    float value = srgb_encode(light);
    return srgb_decode(value + (target - value) * share);
}

// Scales dark values and eases toward 1, so that a lit colour keeps its hue.
KERNEL_INLINE float colour_brighten(float light, float tilt)
{
    return light * (1.0f + 3.0f * tilt) / (1.0f + 3.0f * tilt * light);
}

// Lights the counts as a landscape. `facing` is the cosine between downhill and the way to the light.
KERNEL_INLINE Rgb colour_light(RuleRef rule, Rgb colour, float slope, float facing)
{
    float steepness = slope * RULE(light_depth);
    if (RULE(hard_light) != 0) {
        float share = RULE(light) * atanf(fabsf(steepness * facing)) * 0.63661977f;
        float target = facing > 0.0f ? 1.0f : 0.0f;
        return rgb_make(colour_hard_shade(colour.r, target, share),
                        colour_hard_shade(colour.g, target, share),
                        colour_hard_shade(colour.b, target, share));
    }
    float tilt = RULE(light) * facing * steepness / (1.0f + steepness);
    if (tilt < 0.0f)
        return rgb_mix(colour, rgb_make(0.0f, 0.0f, 0.0f), -tilt);
    return rgb_make(colour_brighten(colour.r, tilt), colour_brighten(colour.g, tilt),
                    colour_brighten(colour.b, tilt));
}

// A Blinn-Phong highlight on that landscape, from a light 30 degrees above it. The ground tilts by at most 37
// degrees, and the highlight fades within a pixel or two of the set, where it would sparkle.
KERNEL_INLINE Rgb colour_shine(RuleRef rule, Rgb colour, float slope, float facing, float pixels)
{
    float steepness = slope * RULE(light_depth);
    float sine = 0.6f * steepness / (1.0f + steepness);
    float alignment = 0.5f * sine * facing + 0.8660254f * sqrtf(1.0f - sine * sine);
    float share = RULE(shine) * powf(alignment, RULE(gloss)) * pixels * pixels / (2.0f + pixels * pixels);
    return rgb_mix(colour, rgb_make(1.0f, 1.0f, 1.0f), share);
}

// An S about mid-grey that never clips, then the gamma.
KERNEL_INLINE float colour_tone(RuleRef rule, float value)
{
    float odds = colour_clamp(value, 1e-6f, 0.999999f);
    odds = powf(odds / (1.0f - odds), RULE(contrast));
    return powf(odds / (1.0f + odds), RULE(inverse_gamma));
}

// Turns and scales the chroma, in the plane of YIQ, and then sets the tone.
KERNEL_INLINE Rgb colour_adjust(RuleRef rule, Rgb light)
{
    Rgb values = rgb_encode(light);
    float luma = colour_luma(values);
    float from_i = 0.595716f * values.r - 0.274453f * values.g - 0.321263f * values.b;
    float from_q = 0.211456f * values.r - 0.522591f * values.g + 0.311135f * values.b;
    float i = from_i * RULE(hue_cosine) + from_q * RULE(hue_sine);
    float q = from_q * RULE(hue_cosine) - from_i * RULE(hue_sine);
    return rgb_decode(rgb_make(colour_tone(rule, luma + 0.956296f * i + 0.621024f * q),
                               colour_tone(rule, luma - 0.272122f * i - 0.647381f * q),
                               colour_tone(rule, luma - 1.106989f * i + 1.704615f * q)));
}

// The linear light of a sample, before the adjustments.
KERNEL_INLINE Rgb colour_unadjusted(RuleRef rule, TableRef table, Sample channels)
{
    Rgb colour = rgb_make(RULE(interior_r), RULE(interior_g), RULE(interior_b));
    bool escaped = (channels.count_low | channels.count_high) != 0u && channels.fraction > 0.0f;
    if (!escaped && !(COLOUR_IS_LAYERED && channels.period > 0.0f))
        return colour;
    bool has_distance = channels.distance_x != 0.0f || channels.distance_y != 0.0f;
    float pixels = colour_clamp(
        sqrtf(channels.distance_x * channels.distance_x + channels.distance_y * channels.distance_y), 1e-12f,
        1e12f);
    float slope = RULE(slope_scale) / pixels;
    if (COLOUR_IS_LAYERED) {
        colour = escaped ? colour_ground(rule, table, channels, slope) : rgb_encode(colour);
        float known_pixels = has_distance ? pixels : 0.0f;
        EACH_LAYER(colour = colour_layer(rule, table, layer, channels, escaped, known_pixels, slope, colour));
        colour = rgb_decode(colour);
    } else {
        Turns turns = colour_turns(rule, 0, channels.count_low, channels.count_high,
                                   RULE(layers)[0].flat_bands != 0 ? 0.0f : channels.fraction, slope);
        colour = colour_look_up(table, 0, turns.place);
    }
    if (!has_distance)
        return colour;
    float facing = (channels.distance_x * RULE(light_x) + channels.distance_y * RULE(light_y)) / pixels;
    facing = colour_clamp(facing, -1.0f, 1.0f);
    // Far within a pixel of the set, the direction is noise. Plain colourings keep it, as saved pictures have
    // it.
    if (COLOUR_IS_LAYERED && RULE(hard_light) == 0)
        facing *= pixels / (pixels + 0.05f);
    if (RULE(light) > 0.0f)
        colour = colour_light(rule, colour, slope, facing);
    if (COLOUR_IS_LAYERED && RULE(shine) > 0.0f)
        colour = colour_shine(rule, colour, slope, facing, pixels);
    float nearness = RULE(outline_width) / (RULE(outline_width) + pixels);
    return rgb_mix(colour, rgb_make(RULE(outline_r), RULE(outline_g), RULE(outline_b)),
                   RULE(outline) * nearness);
}

// The linear light of a sample. Its distances are in pixels of the picture that the rule was made for, x to
// the right and y down, and zero where there is none.
KERNEL_INLINE Rgb colour_of_sample(RuleRef rule, TableRef table, Sample channels)
{
    Rgb light = colour_unadjusted(rule, table, channels);
    if (COLOUR_IS_LAYERED && RULE(is_adjusted) != 0)
        light = colour_adjust(rule, light);
    return light;
}

// sRGB values from 0 to 1 for the pixel in column x and row y from the top, to be rounded to the nearest
// of 256 levels. Dither never moves a colour that is exactly on a level.
KERNEL_INLINE Rgb colour_encode(RuleRef rule, Rgb light, int x, int y)
{
    // The R2 sequence spreads its values evenly over any few neighbouring pixels.
    uint32_t bits = CAST(uint32_t, x) * 0xc13fa9a9u + CAST(uint32_t, y) * 0x91e10da5u;
    float noise = RULE(dither) != 0 ? (CAST(float, bits >> 16) / 65536.0f - 0.5f) * (0.98f / 255.0f) : 0.0f;
    return rgb_make(colour_clamp(srgb_encode(light.r) + noise, 0.0f, 1.0f),
                    colour_clamp(srgb_encode(light.g) + noise, 0.0f, 1.0f),
                    colour_clamp(srgb_encode(light.b) + noise, 0.0f, 1.0f));
}

#endif
