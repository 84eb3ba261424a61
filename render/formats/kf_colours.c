#include "render/formats/kf_colours.h"

#include "kernels/shade/colour.h"

#include <math.h>
#include <stdlib.h>

enum {
    TABLE_SIZE = 1024,
    WRITTEN_COLOURS = 64,
    FITTED_COLOURS = 256,
    DIFFERENCES_ANALYTIC = 7,
    TYPICAL_COUNT = 1024
};
enum {
    METHOD_CUBE_ROOT = 2,
    METHOD_LOG = 3,
    METHOD_RANGE = 4,
    METHOD_FIRST_SLOPE = 5,
    METHOD_LAST_SLOPE = 8
};

#define WAVE_TURNS (2.0 / TABLE_SIZE) // the length of a wave whose period is 1

// By ColorMethod.
static const int mappings[] = {
    MAPPING_LINEAR,     MAPPING_ROOT,    MAPPING_CUBE_ROOT,      MAPPING_LOG,
    MAPPING_RANGE,      MAPPING_SLOPE,   MAPPING_SLOPE_OR_COUNT, MAPPING_SLOPE_LOG,
    MAPPING_SLOPE_ROOT, MAPPING_LOG_LOG, MAPPING_ATAN,           MAPPING_FOURTH_ROOT,
};

// IterDiv from a density, or a density from IterDiv. Each kind of Differences scales the count's slope.
static double convert_density(int method, int differences, double value)
{
    double slope_factor = differences == DIFFERENCES_ANALYTIC ? log(2) : sqrt(8);
    double power = mappings[method] == MAPPING_SLOPE ? 1 : mappings[method] == MAPPING_SLOPE_ROOT ? 0.5 : 0;
    return pow(slope_factor, power) / (value * (method == METHOD_RANGE ? 1 : TABLE_SIZE));
}

static bool read_table(Field field, Reading *reading, Error *error)
{
    Srgb colours[TABLE_SIZE];
    int count = 0;
    Span rest = field.value;
    for (; rest.size && count < TABLE_SIZE; count++)
        if (!field_colour(field, &rest, &colours[count].b, &colours[count].g, &colours[count].r, error))
            return false;
    if (span_trim(rest).size)
        left_out_add_text(&reading->left_out, "the Colors after the first %d", TABLE_SIZE);
    palette_spread(reading_begin_palette(reading, span_of(""), BLEND_COSINE), colours, count);
    return true;
}

static bool read_mapping(const Keys *keys, Reading *reading, Error *error)
{
    Colouring *colouring = &reading->location.colouring;
    int method = 0;
    int differences = 0;
    double divisor = 1;
    double offset = 0;
    double phase = 0;
    if (!field_int(keys_find(keys, "ColorMethod"), 0, SDL_arraysize(mappings) - 1, &method, error) ||
        !field_int(keys_find(keys, "Differences"), 0, INT32_MAX, &differences, error) ||
        !field_real(keys_find(keys, "IterDiv"), 0, 1e300, &divisor, error) ||
        !field_number(keys_find(keys, "ColorOffset"), &offset, error) ||
        !field_real(keys_find(keys, "ColorPhaseStrength"), -1e8, 1e8, &phase, error) ||
        !field_switch(keys_find(keys, "Flat"), &colouring->layers[0].flat, error))
        return false;
    if (method >= METHOD_FIRST_SLOPE && method <= METHOD_LAST_SLOPE && differences != DIFFERENCES_ANALYTIC)
        left_out_add_text(&reading->left_out, "Differences: %d (the slopes are analytic)", differences);
    double density = convert_density(method, differences, divisor > 0 ? divisor : 1);
    colouring->layers[0].mapping = mappings[method];
    colouring->layers[0].density = fmin(fmax(density, COLOURING_MIN_DENSITY), COLOURING_MAX_DENSITY);
    colouring->layers[0].offset = offset / TABLE_SIZE;
    colouring->layers[0].count_shift = -1;
    colouring->layers[0].phase = phase / 100;
    return true;
}

// Each wave is a period, a start that has no effect, and a part. A negative period is a level, in percent.
static bool read_wave(Field field, Wave *wave, Error *error)
{
    Span words[3];
    Span rest = span_trim(field.value);
    for (size_t i = 0; i < SDL_arraysize(words); i++) {
        size_t size = 0;
        while (size < rest.size && !SDL_isspace(rest.at[size]))
            size++;
        words[i] = (Span){rest.at, size};
        rest = span_trim((Span){rest.at + size, rest.size - size});
    }
    double period = 0;
    int part = 0;
    if (words[2].size == 0 || rest.size > 0)
        return field_fail(field, error, "must be a period, a start and a type");
    if (!field_real(field_part(field, words[0]), -1e9, 1e12, &period, error) ||
        !field_int(field_part(field, words[2]), 0, WAVE_PART_COUNT - 1, &part, error))
        return false;
    *wave = (Wave){(WavePart)part, fmax(period, 0) * WAVE_TURNS, fmin(fmax(-period, 0) / 100, 1)};
    return true;
}

// Waves that are blended with the table make a second layer.
static bool read_waves(const Keys *keys, Reading *reading, Error *error)
{
    Colouring *colouring = &reading->location.colouring;
    bool uses_waves = false;
    bool blends = false;
    if (!field_switch(keys_find(keys, "MultiColor"), &uses_waves, error) ||
        (uses_waves && !field_switch(keys_find(keys, "BlendMC"), &blends, error)))
        return false;
    if (!uses_waves)
        return true;
    Layer *layer = &colouring->layers[blends];
    if (blends) {
        *layer = colouring->layers[0];
        layer->opacity = 0.5;
        colouring->layer_count = 2;
    }
    layer->uses_waves = true;
    layer->phase = 0;
    layer->wave_count = 0;
    Field field = keys_find(keys, "MultiColors");
    Span rest = field.value;
    while (span_trim(rest).size && layer->wave_count < COLOUR_MAX_WAVES) {
        if (!read_wave(field_part(field, span_cut(&rest, ',')), &layer->waves[layer->wave_count++], error))
            return false;
    }
    if (span_trim(rest).size)
        left_out_add_text(&reading->left_out, "the MultiColors after the first %d", COLOUR_MAX_WAVES);
    return true;
}

static bool read_slopes(const Keys *keys, Colouring *colouring, Error *error)
{
    double ratio = 50;
    double power = 100;
    double angle = 45;
    int differences = 0;
    colouring->outline = 0;
    colouring->light = 0;
    if (!field_switch(keys_find(keys, "Slopes"), &colouring->light_hard, error))
        return false;
    if (!colouring->light_hard)
        return true;
    if (!field_number(keys_find(keys, "SlopeRatio"), &ratio, error) ||
        !field_number(keys_find(keys, "SlopePower"), &power, error) ||
        !field_int(keys_find(keys, "Differences"), 0, INT32_MAX, &differences, error) ||
        !field_real(keys_find(keys, "SlopeAngle"), -1e5, 1e5, &angle, error))
        return false;
    colouring->light = fmin(fmax(ratio / 100, 0), 1);
    // An analytic slope is that of ln ln|z|, which is ln 2 times the count's.
    colouring->light_depth = fmin(fmax(power, 0), 1e6) * (differences == DIFFERENCES_ANALYTIC ? log(2) : 1);
    colouring->light_angle = 180 - angle;
    return true;
}

bool kf_colours_read(const Keys *keys, Reading *reading, Error *error)
{
    Field table = keys_find(keys, "Colors");
    if (table.value.size == 0)
        return true;
    Colouring *colouring = &reading->location.colouring;
    colouring_init(colouring);
    Field field = keys_find(keys, "InteriorColor");
    Span rest = field.value;
    Srgb *interior = &colouring->interior;
    *interior = (Srgb){0, 0, 0};
    return read_table(table, reading, error) && read_mapping(keys, reading, error) &&
           read_waves(keys, reading, error) && read_slopes(keys, colouring, error) &&
           (!rest.size || field_colour(field, &rest, &interior->b, &interior->g, &interior->r, error));
}

void kf_colours_supersede(const Keys *keys)
{
    static const char *const names[] = {"ColorMethod", "IterDiv",    "ColorOffset",
                                        "Flat",        "Slopes",     "InteriorColor",
                                        "Colors",      "MultiColor", "ColorPhaseStrength"};
    for (size_t i = 0; i < SDL_arraysize(names); i++)
        keys_find(keys, names[i]);
}

static void write_colour(Builder *out, Srgb colour)
{
    builder_add(out, "%d,%d,%d,", colour.b, colour.g, colour.r);
}

// A palette that came from these keys goes back as it was.
static int colours_to_write(const Palette *palette)
{
    bool even = palette->blend == BLEND_COSINE;
    for (int i = 0; i < palette->stop_count; i++)
        even &= fabs(palette->stops[i].position - (double)i / palette->stop_count) < 1e-6;
    return even ? palette->stop_count : SDL_clamp(palette->stop_count, WRITTEN_COLOURS, TABLE_SIZE);
}

static void write_mapping(Builder *out, int method, double divisor, double offset)
{
    key_write_count(out, "ColorMethod", (uint64_t)method);
    key_write(out, "IterDiv", decimal_rounded(divisor, 12).text);
    key_write_count(out, "ColorOffset", (uint64_t)((offset - floor(offset)) * TABLE_SIZE) % TABLE_SIZE);
}

// The layer that its waves would draw, or NULL.
static const Layer *layer_of_waves(const Colouring *colouring)
{
    const Layer *first = &colouring->layers[0];
    const Layer *second = &colouring->layers[1];
    if (first->uses_waves)
        return first;
    bool blends = colouring->layer_count > 1 && second->uses_waves && second->source == SOURCE_ITERATIONS &&
                  second->mapping == first->mapping && second->density == first->density;
    return blends ? second : NULL;
}

static void write_waves(Builder *out, const Layer *layer, bool blends)
{
    key_write_count(out, "MultiColor", layer != NULL);
    if (!layer)
        return;
    key_write_count(out, "BlendMC", blends);
    builder_add(out, "MultiColors: ");
    for (int i = 0; i < layer->wave_count; i++) {
        Wave wave = layer->waves[i];
        double period =
            wave.length > 0 ? fmin(fmax(wave.length / WAVE_TURNS, 1), INT32_MAX) : -fmax(100 * wave.level, 1);
        builder_add(out, "%d\t0\t%d,", (int)round(period), (int)wave.part);
    }
    builder_add(out, "\r\n");
}

// The first layer's own mapping and palette.
static void write_first_layer(Builder *out, const Colouring *colouring)
{
    const Layer *layer = &colouring->layers[0];
    int method = METHOD_RANGE; // stands in for the fitted mappings
    for (int i = 0; i < (int)SDL_arraysize(mappings); i++)
        if (mappings[i] == layer->mapping)
            method = i;
    double density = layer_density(layer, &colouring->fit);
    // Kalles Fraktaler saves its fourth root as method 11, but reads that as linear. The cube root stands in,
    // with bands as wide at a typical count.
    if (layer->mapping == MAPPING_FOURTH_ROOT) {
        method = METHOD_CUBE_ROOT;
        density *= 0.75 * pow((double)SDL_max(colouring->fit.base, TYPICAL_COUNT), 1.0 / 4 - 1.0 / 3);
    }
    write_mapping(out, method, convert_density(method, DIFFERENCES_ANALYTIC, density), layer->offset);
    write_waves(out, layer_of_waves(colouring), !layer->uses_waves);
    builder_add(out, "Colors: ");
    int count = colours_to_write(&layer->palette);
    for (int i = 0; i < count; i++)
        write_colour(out, palette_colour(&layer->palette, (double)i / count));
    builder_add(out, "\r\n");
}

static Srgb colour_of_count(const ColourRule *rule, const Rgb *table, double count)
{
    double whole = fmin(fmax(ceil(count) - 1, 1), 0x1p62);
    Sample sample = {.count = (uint64_t)whole, .fraction = colour_clamp((float)(count - whole), 1e-6f, 1)};
    Rgb values = colour_encode(rule, colour_of_sample(rule, table, sample), 0, 0);
    return (Srgb){(uint8_t)lrintf(255 * values.r), (uint8_t)lrintf(255 * values.g),
                  (uint8_t)lrintf(255 * values.b)};
}

// A table of the colours that the picture's counts have, under the logarithm. It stops short of the highest
// counts where those would leave the rest too few entries. Counts there are one lower than ours.
static void write_fitted_table(Builder *out, const Colouring *colouring, const Rgb *table)
{
    enum { MEDIAN_KNOT = 9, MOST_MEDIANS = 16 };
    const ColourFit *fit = &colouring->fit;
    ColourRule rule;
    colouring_rule(colouring, 1, 1, &rule);
    double least = fmax((double)fit->base - 1, 1);
    double span = fmin(log1p(fmaxf(fit->above[COLOUR_KNOTS - 1], 1) / least),
                       MOST_MEDIANS * log1p(fmaxf(fit->above[MEDIAN_KNOT], 1) / least));
    double start = log(least) - span / 32;
    double divisor = fmax(span * 33 / 32, 1e-12) / TABLE_SIZE;
    key_write_count(out, "ColorMethod", METHOD_LOG);
    key_write_number(out, "IterDiv", divisor);
    key_write_count(out, "ColorOffset", 0);
    write_waves(out, NULL, false);
    builder_add(out, "Colors: ");
    for (int i = 0; i < FITTED_COLOURS; i++) {
        double turns = (double)i / FITTED_COLOURS - start / (divisor * TABLE_SIZE);
        write_colour(out, colour_of_count(&rule, table,
                                          1 + exp(start + (turns - floor(turns)) * divisor * TABLE_SIZE)));
    }
    builder_add(out, "\r\n");
}

// Only the count can be shown there, so the first layer reads that, and other layers that do not are left
// out.
static void keep_counts(Colouring *colouring)
{
    layer_set_source(&colouring->layers[0], SOURCE_ITERATIONS);
    for (int i = colouring->layer_count - 1; i > 0; i--)
        if (colouring->layers[i].source != SOURCE_ITERATIONS)
            colouring_remove_layer(colouring, i);
    colouring->dither = false;
}

void kf_colours_write(Builder *out, const Colouring *colouring)
{
    Colouring shown = *colouring;
    keep_counts(&shown);
    const Layer *first = &shown.layers[0];
    bool follows_fit = first->mapping <= MAPPING_HISTOGRAM || first->density == COLOURING_AUTOMATIC_DENSITY;
    Error ignored; // the first layer alone needs no memory
    Rgb *table = follows_fit && shown.fit.base ? colouring_bake(&shown, &ignored) : NULL;
    if (table)
        write_fitted_table(out, &shown, table);
    else
        write_first_layer(out, &shown);
    key_write_number(out, "ColorPhaseStrength", table ? 0 : 100 * first->phase);
    free(table);
    key_write_count(out, "Differences", DIFFERENCES_ANALYTIC);
    key_write_count(out, "Smooth", 1);
    key_write_count(out, "Flat", first->flat);
    key_write_count(out, "Slopes", shown.light > 0);
    key_write_number(out, "SlopePower", round(shown.light_depth / log(2)));
    key_write_number(out, "SlopeRatio", round(shown.light * 100));
    key_write_number(out, "SlopeAngle", round(180 - shown.light_angle));
    builder_add(out, "InteriorColor: ");
    write_colour(out, shown.interior);
    builder_add(out, "\r\n");
}
