// Puts a colouring in the terms of kernels/shade/colour_rule.h.
#include "render/colour/colouring.h"

#include "kernels/shade/colour_mapping.h"
#include "render/colour/spline.h"

#include <stdlib.h>

enum { LAST_KNOT = COLOUR_KNOTS - 1 };

#define RADIANS_A_DEGREE (3.14159265358979323846 / 180)

static bool is_adjusted(const Colouring *colouring)
{
    return colouring->hue != 0 || colouring->saturation != 1 || colouring->contrast != 1 ||
           colouring->gamma != 1;
}

static bool is_layered(const Colouring *colouring)
{
    const Layer *first = &colouring->layers[0];
    return colouring->layer_count > 1 || first->source != SOURCE_ITERATIONS || first->uses_waves ||
           first->phase != 0 || first->final_re || first->final_im ||
           first->blend_mode != BLEND_MODE_NORMAL || first->opacity < 1 || colouring->shine > 0 ||
           is_adjusted(colouring);
}

bool colouring_reads_texture(const Colouring *colouring)
{
    bool reads = false;
    for (int i = 0; i < colouring->layer_count; i++)
        reads |= colouring->layers[i].source == SOURCE_TEXTURE;
    return reads;
}

size_t colouring_table_size(const Colouring *colouring)
{
    return (size_t)colouring->layer_count * COLOUR_TABLE_SIZE +
           (colouring_reads_texture(colouring) ? COLOUR_TEXTURE_SIDE * COLOUR_TEXTURE_SIDE : 0);
}

bool colouring_same_table(const Colouring *a, const Colouring *b)
{
    bool same = a->layer_count == b->layer_count && is_layered(a) == is_layered(b) &&
                colouring_reads_texture(a) == colouring_reads_texture(b) && a->texture == b->texture;
    for (int i = 0; same && i < a->layer_count; i++)
        same = palette_equal(&a->layers[i].palette, &b->layers[i].palette);
    return same;
}

// Layers are blended in sRGB values, so their table holds those. A plain colouring's holds linear light.
Rgb *colouring_bake(const Colouring *colouring, Error *error)
{
    Rgb *table = malloc(colouring_table_size(colouring) * sizeof *table);
    if (!table) {
        error_no_memory(error, "a palette");
        return NULL;
    }
    Rgb *row = table;
    for (int i = 0; i < colouring->layer_count; i++, row += COLOUR_TABLE_SIZE) {
        palette_bake(&colouring->layers[i].palette, row);
        for (int j = is_layered(colouring) ? 0 : COLOUR_TABLE_SIZE; j < COLOUR_TABLE_SIZE; j++)
            row[j] = rgb_encode(row[j]);
    }
    if (colouring_reads_texture(colouring))
        texture_bake(colouring->texture, row);
    return table;
}

static void set_curve(const ColourFit *fit, bool histogram, ColourRule *rule)
{
    ColourKnot *knots = rule->knots + (histogram ? COLOUR_KNOTS : 0);
    rule->spread_scale = 1 / fmaxf(fit->above[LAST_KNOT / 4], 1e-3f);
    for (int i = 0; i < COLOUR_KNOTS; i++) {
        // Equal counts would make a step, so the knots keep a little apart.
        float least = i > 0 ? knots[i - 1].spread + 1e-4f : 0;
        knots[i].spread = fmaxf(colour_spread(fit->above[i], rule->spread_scale), least);
        knots[i].turns = histogram ? (float)colour_knot_share(i) : fit->turns[i] - fit->turns[0];
    }
    for (int i = 1; i < LAST_KNOT; i++) {
        const ColourKnot *k = &knots[i - 1];
        knots[i].slope = (float)spline_slope(k[1].spread - k[0].spread, k[1].turns - k[0].turns,
                                             k[2].spread - k[1].spread, k[2].turns - k[1].turns);
    }
    // Counts beyond the fit go on round the palette, but never fast.
    for (int end = 0; end < 2; end++) {
        const ColourKnot *k = &knots[end * (LAST_KNOT - 1)];
        knots[end * LAST_KNOT].slope = fminf((k[1].turns - k[0].turns) / (k[1].spread - k[0].spread), 0.5f);
    }
}

static void set_ground(const Palette *palette, ColourRule *rule)
{
    enum { PLACES = 8 };
    for (int i = 0; i < PLACES; i++) {
        Srgb colour = palette_colour(palette, (i + 0.5) / PLACES);
        rule->ground_r += (float)colour.r / (255 * PLACES);
        rule->ground_g += (float)colour.g / (255 * PLACES);
        rule->ground_b += (float)colour.b / (255 * PLACES);
    }
}

static void set_layers(const Colouring *colouring, ColourRule *rule)
{
    ColourFit fit = colour_fit_or_default(&colouring->fit);
    set_curve(&fit, false, rule);
    set_curve(&fit, true, rule);
    size_t bytes = offsetof(ColourRule, knots) + COLOUR_KNOTS * sizeof(ColourKnot);
    for (int i = 0; i < colouring->layer_count; i++) {
        const Layer *layer = &colouring->layers[i];
        layer_rule(layer, &fit, &rule->layers[i], &rule->waves[i * COLOUR_MAX_WAVES]);
        if (layer->uses_waves || layer->mapping == MAPPING_HISTOGRAM)
            bytes = offsetof(ColourRule, waves) + (size_t)(i + 1) * COLOUR_MAX_WAVES * sizeof(WaveRule);
    }
    rule->words = (int)(bytes / sizeof(uint32_t));
    set_ground(&colouring->layers[0].palette, rule);
}

void colouring_rule(const Colouring *colouring, int width, int height, ColourRule *rule)
{
    double angle = colouring->light_angle * RADIANS_A_DEGREE;
    double hue = colouring->hue * RADIANS_A_DEGREE;
    Rgb interior = srgb_to_light(colouring->interior);
    Rgb outline = colouring->outline_has_colour ? srgb_to_light(colouring->outline_colour) : interior;
    *rule = (ColourRule){
        .is_layered = is_layered(colouring),
        .layer_count = colouring->layer_count,
        .hard_light = colouring->light_hard,
        .dither = colouring->dither,
        // The count rises by 1 / (distance * ln 2) in a pixel.
        .slope_scale = (float)(width / (640 * log(2))),
        .distance_scale = (float)(1080.0 / height),
        .outline = (float)colouring->outline,
        .outline_width = (float)(colouring->outline_width * height / 1080),
        .light = (float)colouring->light,
        .light_depth = (float)colouring->light_depth,
        .light_x = (float)cos(angle),
        .light_y = (float)-sin(angle),
        .shine = (float)colouring->shine,
        .gloss = (float)colouring->gloss,
        .interior_r = interior.r,
        .interior_g = interior.g,
        .interior_b = interior.b,
        .outline_r = outline.r,
        .outline_g = outline.g,
        .outline_b = outline.b,
        .is_adjusted = is_adjusted(colouring),
        .contrast = (float)colouring->contrast,
        .inverse_gamma = (float)(1 / colouring->gamma),
        .hue_cosine = (float)(colouring->saturation * cos(hue)),
        .hue_sine = (float)(colouring->saturation * sin(hue)),
    };
    set_layers(colouring, rule);
}
