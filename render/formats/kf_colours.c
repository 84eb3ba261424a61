#include "render/formats/kf_colours.h"

#include <math.h>

enum { TABLE_SIZE = 1024, WRITTEN_COLOURS = 64, DIFFERENCES_ANALYTIC = 7, TYPICAL_COUNT = 1024 };
enum { METHOD_CUBE_ROOT = 2, METHOD_RANGE = 4, METHOD_FIRST_SLOPE = 5, METHOD_LAST_SLOPE = 8 };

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
    if (!field_int(keys_find(keys, "ColorMethod"), 0, SDL_arraysize(mappings) - 1, &method, error) ||
        !field_int(keys_find(keys, "Differences"), 0, INT32_MAX, &differences, error) ||
        !field_real(keys_find(keys, "IterDiv"), 0, 1e300, &divisor, error) ||
        !field_number(keys_find(keys, "ColorOffset"), &offset, error) ||
        !field_switch(keys_find(keys, "Flat"), &colouring->layers[0].flat, error))
        return false;
    if (method >= METHOD_FIRST_SLOPE && method <= METHOD_LAST_SLOPE && differences != DIFFERENCES_ANALYTIC)
        left_out_add_text(&reading->left_out, "Differences: %d (the slopes are analytic)", differences);
    double density = convert_density(method, differences, divisor > 0 ? divisor : 1);
    colouring->layers[0].mapping = mappings[method];
    colouring->layers[0].density = fmin(fmax(density, COLOURING_MIN_DENSITY), COLOURING_MAX_DENSITY);
    colouring->layers[0].offset = offset / TABLE_SIZE;
    colouring->layers[0].count_shift = -1;
    return true;
}

static bool read_slopes(const Keys *keys, Colouring *colouring, Error *error)
{
    double ratio = 50;
    colouring->outline = 0;
    colouring->light = 0;
    if (!field_switch(keys_find(keys, "Slopes"), &colouring->light_hard, error))
        return false;
    if (!colouring->light_hard)
        return true;
    colouring->light_depth = 100;
    colouring->light_angle = 45;
    if (!field_number(keys_find(keys, "SlopeRatio"), &ratio, error) ||
        !field_number(keys_find(keys, "SlopePower"), &colouring->light_depth, error) ||
        !field_real(keys_find(keys, "SlopeAngle"), -1e6, 1e6, &colouring->light_angle, error))
        return false;
    colouring->light = fmin(fmax(ratio / 100, 0), 1);
    colouring->light_depth = fmin(fmax(colouring->light_depth, 0), 1e6);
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
           read_slopes(keys, colouring, error) &&
           (!rest.size || field_colour(field, &rest, &interior->b, &interior->g, &interior->r, error));
}

void kf_colours_supersede(const Keys *keys)
{
    static const char *const names[] = {"ColorMethod", "IterDiv",       "ColorOffset", "Flat",
                                        "Slopes",      "InteriorColor", "Colors"};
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

void kf_colours_write(Builder *out, const Colouring *colouring)
{
    int method = METHOD_RANGE; // stands in for the fitted mappings
    for (int i = 0; i < (int)SDL_arraysize(mappings); i++)
        if (mappings[i] == colouring->layers[0].mapping)
            method = i;
    double density = layer_density(&colouring->layers[0], &colouring->fit);
    // Kalles Fraktaler saves its fourth root as method 11, but reads that as linear. The cube root stands in,
    // with bands as wide at a typical count.
    if (colouring->layers[0].mapping == MAPPING_FOURTH_ROOT) {
        method = METHOD_CUBE_ROOT;
        density *= 0.75 * pow((double)SDL_max(colouring->fit.base, TYPICAL_COUNT), 1.0 / 4 - 1.0 / 3);
    }
    key_write_count(out, "ColorMethod", (uint64_t)method);
    key_write_count(out, "Differences", DIFFERENCES_ANALYTIC);
    key_write(out, "IterDiv",
              decimal_rounded(convert_density(method, DIFFERENCES_ANALYTIC, density), 12).text);
    key_write_count(
        out, "ColorOffset",
        (uint64_t)((colouring->layers[0].offset - floor(colouring->layers[0].offset)) * TABLE_SIZE) %
            TABLE_SIZE);
    key_write_count(out, "Smooth", 1);
    key_write_count(out, "Flat", colouring->layers[0].flat);
    key_write_count(out, "MultiColor", 0);
    key_write_count(out, "Slopes", colouring->light > 0);
    key_write_number(out, "SlopePower", round(colouring->light_depth));
    key_write_number(out, "SlopeRatio", round(colouring->light * 100));
    key_write_number(out, "SlopeAngle", round(colouring->light_angle));

    builder_add(out, "InteriorColor: ");
    write_colour(out, colouring->interior);
    builder_add(out, "\r\nColors: ");
    int count = colours_to_write(&colouring->layers[0].palette);
    for (int i = 0; i < count; i++)
        write_colour(out, palette_colour(&colouring->layers[0].palette, (double)i / count));
    builder_add(out, "\r\n");
}
