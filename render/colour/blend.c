// The colourings between two others.
#include "render/colour/colouring.h"

#include <SDL_stdinc.h>

enum { FEWEST_STOPS = 128 };

static double mix(double from, double to, double share)
{
    return from + share * (to - from);
}

// For positive numbers, whose ratio matters.
static double mix_ratio(double from, double to, double share)
{
    return from == to ? from : exp(mix(log(from), log(to), share));
}

static double mix_degrees(double from, double to, double share)
{
    return remainder(from + share * remainder(to - from, 360), 360);
}

static Srgb mix_colour(Srgb from, Srgb to, double share)
{
    return (Srgb){(uint8_t)lrint(mix(from.r, to.r, share)), (uint8_t)lrint(mix(from.g, to.g, share)),
                  (uint8_t)lrint(mix(from.b, to.b, share))};
}

static void mix_palettes(const Palette *from, const Palette *to, double share, Palette *blend)
{
    if (palette_equal(from, to))
        return;
    blend->name[0] = 0;
    blend->blend = BLEND_LINEAR;
    blend->stop_count =
        SDL_clamp(4 * SDL_max(from->stop_count, to->stop_count), FEWEST_STOPS, PALETTE_MAX_STOPS);
    for (int i = 0; i < blend->stop_count; i++) {
        double position = (double)i / blend->stop_count;
        blend->stops[i] = (PaletteStop){
            (float)position, mix_colour(palette_colour(from, position), palette_colour(to, position), share)};
    }
}

// Whether numbers alone tell the two apart.
static bool are_alike(const Layer *a, const Layer *b)
{
    bool alike = a->source == b->source && a->mapping == b->mapping && a->blend_mode == b->blend_mode &&
                 layer_counts_alike(a, b) && a->flat == b->flat && a->uses_waves == b->uses_waves &&
                 (a->density == COLOURING_AUTOMATIC_DENSITY) == (b->density == COLOURING_AUTOMATIC_DENSITY) &&
                 (!a->uses_waves || a->wave_count == b->wave_count);
    for (int i = 0; alike && a->uses_waves && i < a->wave_count; i++)
        alike =
            a->waves[i].part == b->waves[i].part && (a->waves[i].length == 0) == (b->waves[i].length == 0);
    return alike;
}

// `blend` starts as the nearer of the two.
static void mix_layers(const Layer *from, const Layer *to, double share, Layer *blend)
{
    blend->density = mix_ratio(from->density, to->density, share);
    blend->offset = mix(from->offset, to->offset, share);
    blend->phase = mix(from->phase, to->phase, share);
    blend->opacity = mix(from->opacity, to->opacity, share);
    for (int i = 0; blend->uses_waves && i < blend->wave_count; i++) {
        blend->waves[i].length = mix_ratio(from->waves[i].length, to->waves[i].length, share);
        blend->waves[i].level = mix(from->waves[i].level, to->waves[i].level, share);
    }
}

static Srgb outline_colour(const Colouring *colouring)
{
    return colouring->outline_has_colour ? colouring->outline_colour : colouring->interior;
}

void colouring_blend(const Colouring *from, const Colouring *to, double share, Colouring *blend)
{
    *blend = share < 0.5 ? *from : *to;
    if (share <= 0 || share >= 1)
        return;
    for (int i = 0; i < blend->layer_count; i++) {
        bool has_both = i < from->layer_count && i < to->layer_count;
        bool alike = has_both && are_alike(&from->layers[i], &to->layers[i]);
        if (alike)
            mix_layers(&from->layers[i], &to->layers[i], share, &blend->layers[i]);
        else
            blend->layers[i].opacity *= fabs(2 * share - 1);
        if (alike || i == 0) // whose palette shows even where it has faded out
            mix_palettes(&from->layers[i].palette, &to->layers[i].palette, share, &blend->layers[i].palette);
    }
    blend->interior = mix_colour(from->interior, to->interior, share);
    blend->cycle_speed = mix(from->cycle_speed, to->cycle_speed, share);
    blend->outline = mix(from->outline, to->outline, share);
    blend->outline_width = mix_ratio(from->outline_width, to->outline_width, share);
    blend->outline_has_colour = from->outline_has_colour || to->outline_has_colour;
    blend->outline_colour = mix_colour(outline_colour(from), outline_colour(to), share);
    blend->light = mix(from->light, to->light, share);
    blend->light_depth = mix(from->light_depth, to->light_depth, share);
    if (from->light_angle != to->light_angle)
        blend->light_angle = mix_degrees(from->light_angle, to->light_angle, share);
    blend->shine = mix(from->shine, to->shine, share);
    blend->gloss = mix_ratio(from->gloss, to->gloss, share);
    if (from->hue != to->hue)
        blend->hue = mix_degrees(from->hue, to->hue, share);
    blend->saturation = mix(from->saturation, to->saturation, share);
    blend->contrast = mix_ratio(from->contrast, to->contrast, share);
    blend->gamma = mix_ratio(from->gamma, to->gamma, share);
    blend->fit = colour_fit_blend(&from->fit, &to->fit, share);
}
