#include "render/colour/colouring.h"

#include <string.h>

void colouring_init(Colouring *colouring)
{
    memset(colouring, 0, sizeof *colouring);
    for (int i = 0; i < COLOUR_MAX_LAYERS; i++)
        layer_init(&colouring->layers[i]);
    colouring->layer_count = 1;
    colouring->stripes = 5;
    colouring->trap_radius = 1;
    colouring->outline_width = 1;
    colouring->light_depth = 50;
    colouring->light_angle = 135;
    colouring->gloss = 40;
    colouring->saturation = colouring->contrast = colouring->gamma = 1;
    colouring->dither = true;
}

Features colouring_features(const Colouring *colouring)
{
    bool is_shaded = colouring->outline > 0 || colouring->light > 0 || colouring->shine > 0;
    Features features = is_shaded ? FEATURE_DISTANCE : FEATURE_NONE;
    for (int i = 0; i < colouring->layer_count; i++)
        features |= layer_features(&colouring->layers[i]);
    return features;
}

StatisticsSettings colouring_statistics(const Colouring *colouring)
{
    Features features = colouring_features(colouring) & FEATURE_STATISTICS;
    return (StatisticsSettings){.features = features,
                                .stripes = features & FEATURE_STRIPES ? colouring->stripes : 0,
                                .trap_x = features & FEATURE_TRAPS ? (float)colouring->trap_x : 0,
                                .trap_y = features & FEATURE_TRAPS ? (float)colouring->trap_y : 0,
                                .trap_radius =
                                    features & FEATURE_TRAP_CIRCLE ? (float)colouring->trap_radius : 0};
}

bool colouring_suits_statistics(const Colouring *colouring, StatisticsSettings statistics)
{
    StatisticsSettings own = colouring_statistics(colouring);
    return (!(own.features & FEATURE_STRIPES) || own.stripes == statistics.stripes) &&
           (!(own.features & FEATURE_TRAPS) ||
            (own.trap_x == statistics.trap_x && own.trap_y == statistics.trap_y)) &&
           (!(own.features & FEATURE_TRAP_CIRCLE) || own.trap_radius == statistics.trap_radius);
}

static bool same_traps(const Colouring *a, const Colouring *b)
{
    return a->trap_x == b->trap_x && a->trap_y == b->trap_y && a->trap_radius == b->trap_radius;
}

static bool same_shading(const Colouring *a, const Colouring *b)
{
    return a->outline == b->outline && a->outline_width == b->outline_width &&
           a->outline_has_colour == b->outline_has_colour &&
           (!a->outline_has_colour || srgb_equal(a->outline_colour, b->outline_colour)) &&
           a->light == b->light && a->light_depth == b->light_depth && a->light_angle == b->light_angle &&
           a->light_hard == b->light_hard && a->shine == b->shine && a->gloss == b->gloss;
}

bool colouring_equal(const Colouring *a, const Colouring *b)
{
    bool equal = a->layer_count == b->layer_count && srgb_equal(a->interior, b->interior) &&
                 a->cycle_speed == b->cycle_speed && a->stripes == b->stripes && same_traps(a, b) &&
                 a->texture == b->texture && same_shading(a, b) && a->hue == b->hue &&
                 a->saturation == b->saturation && a->contrast == b->contrast && a->gamma == b->gamma &&
                 a->dither == b->dither && colour_fit_equal(&a->fit, &b->fit);
    for (int i = 0; equal && i < a->layer_count; i++)
        equal = layer_equal(&a->layers[i], &b->layers[i]);
    return equal;
}

bool colouring_add_layer(Colouring *colouring)
{
    if (colouring->layer_count == COLOUR_MAX_LAYERS)
        return false;
    Layer *layer = &colouring->layers[colouring->layer_count++];
    layer_init(layer);
    layer_set_source(layer, SOURCE_STRIPES);
    palette_builtin(palette_builtin_index("Silver"), &layer->palette);
    layer->blend_mode = BLEND_MODE_OVERLAY;
    return true;
}

void colouring_remove_layer(Colouring *colouring, int index)
{
    if (colouring->layer_count == 1)
        return;
    colouring->layer_count--;
    memmove(&colouring->layers[index], &colouring->layers[index + 1],
            (size_t)(colouring->layer_count - index) * sizeof(Layer));
}

bool colouring_fits_distance(const Colouring *colouring)
{
    bool fits = false;
    for (int i = 0; i < colouring->layer_count; i++)
        fits |=
            colouring->layers[i].source == SOURCE_DISTANCE && colouring->layers[i].mapping == MAPPING_AUTO;
    return fits;
}

bool colouring_is_fitted(const Colouring *colouring)
{
    Features features = colouring_features(colouring);
    bool fitted = colouring->fit.base != 0;
    for (int i = 0; i < DISTANCE_RANGE; i++)
        fitted &= !(features & FEATURE_STRIPES << i) || colouring->fit.ranges[i].spread > 0;
    return fitted &&
           (!colouring_fits_distance(colouring) || colouring->fit.ranges[DISTANCE_RANGE].spread > 0);
}

void colouring_fit(Colouring *colouring, const Sample *samples, size_t count, int height)
{
    ColourFit fit = {0};
    if (!colour_fit_take(samples, count, &fit))
        return;
    if (colouring_fits_distance(colouring))
        colour_fit_take_distances(samples, count, height, &fit);
    colour_fit_complete(&colouring->fit, &fit);
}

void colouring_inherit_fit(Colouring *colouring, const Colouring *before)
{
    colouring->fit = before->fit;
    for (int i = 0; i < DISTANCE_RANGE; i++) {
        Features feature = FEATURE_STRIPES << i;
        if ((feature == FEATURE_STRIPES && colouring->stripes != before->stripes) ||
            ((feature & FEATURE_TRAPS) && !same_traps(colouring, before)))
            colouring->fit.ranges[i] = (ValueRange){0};
    }
}

void colouring_leave_place(Colouring *colouring)
{
    colouring->fit = (ColourFit){0};
    for (int i = 0; i < colouring->layer_count; i++)
        layer_leave_place(&colouring->layers[i]);
}
