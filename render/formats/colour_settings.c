#include "render/formats/colour_settings.h"

#include "render/base/file.h"
#include "render/formats/photo.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AT(member) offsetof(Colouring, member)

const ColourSetting colour_settings[COLOUR_SETTING_COUNT] = {
    {.key = "Source",
     AT(layers[0].source),
     SETTING_SOURCE,
     0,
     0,
     "style",
     "NAME",
     "what the first layer reads: count, stripes, triangle, curvature, trap, phase...",
     true},
    {.key = "Mapping",
     AT(layers[0].mapping),
     SETTING_MAPPING,
     0,
     0,
     "mapping",
     "NAME",
     "from counts to colours: auto, histogram, linear, root, log..."},
    {.key = "Density",
     AT(layers[0].density),
     SETTING_REAL,
     COLOURING_MIN_DENSITY,
     COLOURING_MAX_DENSITY,
     "density",
     "D",
     "how often the palette repeats"},
    {.key = "Offset",
     AT(layers[0].offset),
     SETTING_REAL,
     -DBL_MAX,
     DBL_MAX,
     "offset",
     "TURNS",
     "shifts the palette"},
    {.key = "CycleSpeed",
     AT(cycle_speed),
     SETTING_REAL,
     -1e6,
     1e6,
     "cycle",
     "TURNS",
     "shifts the palette by this much a second"},
    {.key = "Flat", AT(layers[0].flat), SETTING_SWITCH, 0, 0, "flat", "on|off", "bands of whole counts"},
    {.key = "Interior", AT(interior), SETTING_COLOUR, 0, 0, "interior", "RRGGBB", "the colour of the set"},
    {.key = "Outline", AT(outline), SETTING_REAL, 0, 1, "outline", "0..1", "draws the set's filaments"},
    {.key = "OutlineWidth",
     AT(outline_width),
     SETTING_REAL,
     0.1,
     100,
     "outline-width",
     "PIXELS",
     "in a picture 1080 pixels high"},
    {.key = "Light", AT(light), SETTING_REAL, 0, 1, "light", "0..1", "the strength of slope lighting"},
    {.key = "LightDepth",
     AT(light_depth),
     SETTING_REAL,
     0,
     1e6,
     "light-depth",
     "D",
     "how steep the slopes are"},
    {.key = "LightAngle",
     AT(light_angle),
     SETTING_REAL,
     -1e6,
     1e6,
     "light-angle",
     "DEGREES",
     "where the light comes from, counter-clockwise from the right"},
    {.key = "Dither",
     AT(dither),
     SETTING_SWITCH,
     0,
     0,
     "dither",
     "on|off",
     "hides the steps of 8-bit colour"},
    {.key = "Phase",
     AT(layers[0].phase),
     SETTING_REAL,
     -1e6,
     1e6,
     "phase",
     "TURNS",
     "shifts the palette with the final angle",
     true},
    {.key = "Waves",
     AT(layers[0].waves),
     SETTING_WAVES,
     0,
     0,
     "waves",
     "LIST",
     "in place of the palette, such as hue:2,saturation=0.6,value:0.3",
     true},
    {.key = "Stripes",
     AT(stripes),
     SETTING_WHOLE,
     1,
     MAX_STRIPES,
     "stripes",
     "1..12",
     "how many stripes go round",
     true},
    {.key = "TrapX",
     AT(trap_x),
     SETTING_REAL,
     -100,
     100,
     "trap-x",
     "X",
     "the real part of the traps' centre",
     true},
    {.key = "TrapY", AT(trap_y), SETTING_REAL, -100, 100, "trap-y", "Y", "its imaginary part", true},
    {.key = "TrapRadius",
     AT(trap_radius),
     SETTING_REAL,
     0,
     100,
     "trap-radius",
     "R",
     "of the circle trap",
     true},
    {.key = "OutlineColour",
     AT(outline_colour),
     SETTING_COLOUR,
     0,
     0,
     "outline-colour",
     "RRGGBB",
     "the interior's unless given",
     true},
    {.key = "Shine", AT(shine), SETTING_REAL, 0, 1, "shine", "0..1", "the strength of highlights", true},
    {.key = "Gloss",
     AT(gloss),
     SETTING_REAL,
     1,
     1000,
     "gloss",
     "1..1000",
     "the higher, the smaller the highlights",
     true},
    {.key = "Hue", AT(hue), SETTING_REAL, -360, 360, "hue", "DEGREES", "turns every colour's hue", true},
    {.key = "Saturation",
     AT(saturation),
     SETTING_REAL,
     0,
     4,
     "saturation",
     "0..4",
     "of the whole picture; 1 changes nothing",
     true},
    {.key = "Contrast", AT(contrast), SETTING_REAL, 0.1, 4, "contrast", "0.1..4", "likewise", true},
    {.key = "Gamma",
     AT(gamma),
     SETTING_REAL,
     0.1,
     10,
     "gamma",
     "0.1..10",
     "likewise; the higher, the lighter",
     true},
    {.key = "OutlineHasColour", AT(outline_has_colour), SETTING_SWITCH, .is_optional = true},
    {.key = "UsesWaves", AT(layers[0].uses_waves), SETTING_SWITCH, .is_optional = true},
    {.key = "BlendMode", AT(layers[0].blend_mode), SETTING_BLEND_MODE, .is_optional = true},
    {.key = "Opacity", AT(layers[0].opacity), SETTING_REAL, 0, 1, .is_optional = true},
    {.key = "LightHard", AT(light_hard), SETTING_SWITCH},
    {.key = "CountShift", AT(layers[0].count_shift), SETTING_WHOLE, -1, 0},
    {.key = "HasFirstCount", AT(layers[0].has_first_count), SETTING_SWITCH, .is_optional = true},
    {.key = "FirstCount",
     AT(layers[0].first_count),
     SETTING_WHOLE,
     -INT32_MAX,
     INT32_MAX,
     .is_optional = true},
    {.key = "FinalRe", AT(layers[0].final_re), SETTING_WHOLE, 0, 1, .is_optional = true},
    {.key = "FinalIm", AT(layers[0].final_im), SETTING_WHOLE, 0, 1, .is_optional = true},
    {.key = "PaletteBlend", AT(layers[0].palette.blend), SETTING_BLEND},
};

static const char fit_key[] = "MandelscopeFit";
static const char ranges_key[] = "MandelscopeRanges";
static const char texture_key[] = "MandelscopeTexture";
static const char layers_key[] = "MandelscopeLayers";

typedef struct KeyName {
    char text[48];
} KeyName;

static KeyName key_name(int layer, const char *key)
{
    static const char *const ordinals[COLOUR_MAX_LAYERS] = {"", "Second", "Third", "Fourth"};
    KeyName name;
    snprintf(name.text, sizeof name.text, "Mandelscope%s%s", ordinals[layer], key);
    return name;
}

_Static_assert(AT(layers) == 0, "the settings of the first layer come first");

static bool layer_has(int layer, const ColourSetting *setting)
{
    return layer == 0 || setting->offset < sizeof(Layer);
}

// The value of exactly `digits` hexadecimal digits, or -1.
static int32_t hexadecimal(Span span, size_t digits)
{
    char text[8] = "";
    if (span.size != digits || !span_only_of(span, "0123456789abcdefABCDEF"))
        return -1;
    memcpy(text, span.at, digits);
    return (int32_t)strtol(text, NULL, 16);
}

static bool read_colour(Field field, Srgb *colour, Error *error)
{
    Span digits = span_trim(field.value);
    if (span_starts_with(digits, "#"))
        span_cut(&digits, '#');
    int32_t value = hexadecimal(digits, 6);
    if (value < 0)
        return field_fail(field, error, "must be six hexadecimal digits, RRGGBB");
    *colour = srgb_from_hex((uint32_t)value);
    return true;
}

// Each wave is PART:LENGTH, or PART=LEVEL if it holds still.
static bool read_waves(Field field, Layer *layer, Error *error)
{
    layer->wave_count = 0;
    for (Span rest = span_is(field.value, "none") ? span_of("") : field.value; rest.size;) {
        Span number = span_cut(&rest, ',');
        bool is_still = span_holds(number, '=');
        int part = 0;
        double value = 0;
        if (!is_still && !span_holds(number, ':'))
            return field_fail(field, error, "must be a list such as hue:2,saturation=0.6,value:0.3");
        Span name = span_trim(span_cut(&number, is_still ? '=' : ':'));
        if (!field_choice(field_part(field, name), wave_part_names, WAVE_PART_COUNT, &part, error) ||
            !field_real(field_part(field, number), 0, is_still ? 1 : WAVE_MAX_LENGTH, &value, error))
            return false;
        if (layer->wave_count == COLOUR_MAX_WAVES)
            return field_fail(field, error, "has more waves than the limit of %d", COLOUR_MAX_WAVES);
        layer->waves[layer->wave_count++] =
            (Wave){(WavePart)part, is_still ? 0 : value, is_still ? value : 0};
    }
    return true;
}

static bool read_setting(const ColourSetting *setting, int layer, Field field, Colouring *colouring,
                         Error *error)
{
    void *target = (char *)colouring + (size_t)layer * sizeof(Layer) + setting->offset;
    double whole = 0;
    int blend = 0;
    if (!field_present(field))
        return true;
    switch (setting->kind) {
    case SETTING_REAL:
        return field_real(field, setting->least, setting->most, target, error);
    case SETTING_SWITCH:
        return field_switch(field, target, error);
    case SETTING_COLOUR:
        return read_colour(field, target, error);
    case SETTING_SOURCE:
        return field_choice(field, layer_source_names, COLOUR_SOURCES, target, error);
    case SETTING_MAPPING:
        return field_choice(field, layer_mapping_names, MAPPING_COUNT, target, error) &&
               (source_accepts_mapping(colouring->layers[layer].source, *(int *)target) ||
                field_fail(field, error, "does not apply to %s",
                           layer_source_names[colouring->layers[layer].source]));
    case SETTING_BLEND_MODE:
        return field_choice(field, layer_blend_mode_names, BLEND_MODE_COUNT, target, error);
    case SETTING_WAVES:
        return read_waves(field, &colouring->layers[layer], error);
    case SETTING_BLEND:
        if (!field_choice(field, palette_blend_names, BLEND_COUNT, &blend, error))
            return false;
        *(PaletteBlend *)target = (PaletteBlend)blend;
        break;
    case SETTING_WHOLE:
        if (setting->least >= 0)
            return field_int(field, (int)setting->least, (int)setting->most, target, error);
        if (!field_real(field, setting->least, setting->most, &whole, error))
            return false;
        *(int *)target = (int)whole;
        break;
    }
    return true;
}

bool colour_setting_apply(const ColourSetting *setting, Field field, Colouring *colouring, Error *error)
{
    Colouring read = *colouring;
    if (!read_setting(setting, 0, field, &read, error))
        return false;
    Layer *first = &colouring->layers[0];
    if (setting->kind == SETTING_SOURCE) {
        layer_set_source(first, read.layers[0].source);
    } else if (read.layers[0].mapping != first->mapping) {
        layer_set_mapping(first, &colouring->fit, read.layers[0].mapping);
    } else {
        read.layers[0].uses_waves |= setting->kind == SETTING_WAVES;
        read.outline_has_colour |= setting->offset == AT(outline_colour);
        colouring_inherit_fit(&read, colouring);
        *colouring = read;
    }
    return true;
}

static void write_waves(Builder *out, const char *key, const Layer *layer)
{
    builder_add(out, "%s: %s", key, layer->wave_count ? "" : "none");
    for (int i = 0; i < layer->wave_count; i++) {
        Wave wave = layer->waves[i];
        builder_add(out, "%s%s%c%s", i ? ", " : "", wave_part_names[wave.part], wave.length > 0 ? ':' : '=',
                    decimal_of_double(wave.length > 0 ? wave.length : wave.level).text);
    }
    builder_add(out, "\r\n");
}

static void write_setting(Builder *out, const ColourSetting *setting, int layer, const Colouring *colouring)
{
    const void *source = (const char *)colouring + (size_t)layer * sizeof(Layer) + setting->offset;
    const Srgb *colour = source;
    KeyName key = key_name(layer, setting->key);
    switch (setting->kind) {
    case SETTING_REAL:
        key_write_number(out, key.text, *(const double *)source);
        break;
    case SETTING_SWITCH:
        key_write_count(out, key.text, *(const bool *)source);
        break;
    case SETTING_COLOUR:
        builder_add(out, "%s: %02x%02x%02x\r\n", key.text, colour->r, colour->g, colour->b);
        break;
    case SETTING_SOURCE:
        key_write(out, key.text, layer_source_names[*(const int *)source]);
        break;
    case SETTING_MAPPING:
        key_write(out, key.text, layer_mapping_names[*(const int *)source]);
        break;
    case SETTING_BLEND:
        key_write(out, key.text, palette_blend_names[*(const PaletteBlend *)source]);
        break;
    case SETTING_BLEND_MODE:
        key_write(out, key.text, layer_blend_mode_names[*(const int *)source]);
        break;
    case SETTING_WHOLE:
        key_write_number(out, key.text, *(const int *)source);
        break;
    case SETTING_WAVES:
        write_waves(out, key.text, &colouring->layers[layer]);
        break;
    }
}

static bool is_default(const ColourSetting *setting, int layer, const Colouring *colouring,
                       const Colouring *defaults)
{
    if (setting->kind == SETTING_WAVES)
        return layer_waves_equal(&colouring->layers[layer], &defaults->layers[layer]);
    size_t bytes = setting->kind == SETTING_REAL     ? sizeof(double)
                   : setting->kind == SETTING_SWITCH ? sizeof(bool)
                   : setting->kind == SETTING_COLOUR ? sizeof(Srgb)
                                                     : sizeof(int);
    size_t offset = (size_t)layer * sizeof(Layer) + setting->offset;
    return memcmp((const char *)colouring + offset, (const char *)defaults + offset, bytes) == 0;
}

static bool read_float(Field field, double least, double most, float *value, Error *error)
{
    double number = 0;
    if (!field_real(field, least, most, &number, error))
        return false;
    *value = (float)number;
    return true;
}

// Each stop is position,R,G,B.
static bool read_stops(Field field, Palette *palette, Error *error)
{
    palette->stop_count = 0;
    for (Span rest = field.value; rest.size || palette->stop_count == 0;) {
        float position;
        Srgb colour;
        if (!read_float(field_part(field, span_cut(&rest, ',')), 0, 1, &position, error) ||
            !field_colour(field, &rest, &colour.r, &colour.g, &colour.b, error))
            return false;
        if (palette_insert(palette, position, colour) < 0)
            return field_fail(field, error, "has more stops than the limit of %d", PALETTE_MAX_STOPS);
    }
    return true;
}

static bool read_fit(Field field, ColourFit *fit, Error *error)
{
    enum { PARTS = 1 + 2 * COLOUR_KNOTS };
    Field parts[PARTS];
    if (!field_present(field))
        return true;
    if (!field_split(field, ',', PARTS, PARTS, parts, error) ||
        !field_count(parts[0], 1, UINT64_C(1) << 62, &fit->base, error))
        return false;
    for (int i = 0; i < COLOUR_KNOTS; i++)
        if (!read_float(parts[1 + 2 * i], -FLT_MAX, FLT_MAX, &fit->above[i], error) ||
            !read_float(parts[2 + 2 * i], -FLT_MAX, FLT_MAX, &fit->turns[i], error))
            return false;
    return colour_fit_is_valid(fit) || field_fail(field, error, "is out of order");
}

// A centre and a spread for each source that has a range.
static bool read_ranges(Field field, ColourFit *fit, Error *error)
{
    Field parts[2 * COLOUR_RANGES];
    bool ok = field_split(field, ',', 2 * COLOUR_RANGES, 2 * COLOUR_RANGES, parts, error);
    for (int i = 0; ok && i < COLOUR_RANGES; i++)
        ok = field_real(parts[2 * i], -100, 2, &fit->ranges[i].centre, error) &&
             field_real(parts[2 * i + 1], 0, 100, &fit->ranges[i].spread, error);
    return ok;
}

// Undoes the %XX escapes that keep a file ASCII.
static void read_name(Span text, char *name, size_t capacity)
{
    text = span_cut(&text, '\n');
    char bytes[PATH_CAPACITY];
    size_t size = 0;
    for (size_t i = 0; i < text.size && size < capacity; i++) {
        int32_t code =
            text.at[i] == '%' && i + 2 < text.size ? hexadecimal((Span){text.at + i + 1, 2}, 2) : -1;
        bytes[size++] = (char)(code > 0 ? code : text.at[i]);
        i += code > 0 ? 2 : 0;
    }
    text_copy_line(name, capacity, (Span){bytes, size});
}

static const Texture *load_texture(const char *path, Error *error)
{
    Photo photo;
    if (!photo_load(path, COLOUR_TEXTURE_SIDE, &photo, error))
        return NULL;
    const Texture *texture = texture_make(path, photo.rgba, photo.width, photo.height, error);
    free(photo.rgba);
    return texture;
}

bool colouring_load_texture(Colouring *colouring, const char *path, Error *error)
{
    const Texture *texture = load_texture(path, error);
    if (!texture)
        return false;
    colouring->texture = texture;
    if (!colouring_reads_texture(colouring))
        layer_set_source(&colouring->layers[0], SOURCE_TEXTURE);
    return true;
}

void native_texture_read(const Keys *keys, const char *file, Colouring *colouring, LeftOut *left_out)
{
    Field field = keys_find(keys, texture_key);
    if (!field_present(field))
        return;
    char path[PATH_CAPACITY];
    char beside[PATH_CAPACITY];
    read_name(field.value, path, sizeof path);
    SDL_snprintf(beside, sizeof beside, "%.*s%s", file ? (int)(path_name(file) - file) : 0, file ? file : "",
                 path_name(path));
    // Opening somebody's location must not reach out to another machine.
    bool is_remote = strspn(path, "/\\") > 1 || strchr(path, '?');
    const char *found = !is_remote && platform_path_facts(path).kind == PATH_FILE ? path : beside;
    Error error;
    if (platform_path_facts(found).kind == PATH_FILE)
        colouring->texture = load_texture(found, &error);
    if (!colouring->texture)
        left_out_add_text(left_out, "the texture %s (no such PNG or JPEG is here)",
                          span_excerpt(span_of(path)).text);
}

bool native_colours_present(const Keys *keys)
{
    return field_present(keys_find(keys, key_name(0, "Palette").text));
}

static bool read_layer(const Keys *keys, int layer, Colouring *colouring, Error *error)
{
    for (int i = 0; i < COLOUR_SETTING_COUNT; i++) {
        const ColourSetting *setting = &colour_settings[i];
        KeyName key = key_name(layer, setting->key);
        if (layer_has(layer, setting) &&
            !read_setting(setting, layer, keys_find(keys, key.text), colouring, error))
            return false;
    }
    Palette *palette = &colouring->layers[layer].palette;
    KeyName key = key_name(layer, "Palette");
    Field stops = keys_find(keys, key.text);
    read_name(keys_find(keys, key_name(layer, "PaletteName").text).value, palette->name,
              sizeof palette->name);
    return keys_require(stops, keys_find(keys, layers_key), error) && read_stops(stops, palette, error);
}

bool native_colours_read(const Keys *keys, Colouring *colouring, Error *error)
{
    colouring_init(colouring);
    bool ok = field_int(keys_find(keys, layers_key), 1, COLOUR_MAX_LAYERS, &colouring->layer_count, error);
    for (int layer = 0; ok && layer < colouring->layer_count; layer++)
        ok = read_layer(keys, layer, colouring, error);
    return ok && read_fit(keys_find(keys, fit_key), &colouring->fit, error) &&
           read_ranges(keys_find(keys, ranges_key), &colouring->fit, error);
}

static void write_name(Builder *out, const char *key, const char *text)
{
    const unsigned char *name = (const unsigned char *)text;
    builder_add(out, "%s: ", key);
    for (const unsigned char *c = name; *c; c++)
        builder_add(out,
                    *c < ' ' || *c > '~' || (*c == ' ' && (c == name || !c[1])) || strchr("%#\"", *c)
                        ? "%%%02X"
                        : "%c",
                    *c);
    builder_add(out, "\r\n");
}

static void write_palette(Builder *out, int layer, const Palette *palette)
{
    write_name(out, key_name(layer, "PaletteName").text, palette->name);
    builder_add(out, "%s: ", key_name(layer, "Palette").text);
    for (int i = 0; i < palette->stop_count; i++) {
        PaletteStop stop = palette->stops[i];
        builder_add(out, "%s%s,%d,%d,%d", i ? ", " : "", decimal_of_float(stop.position).text, stop.colour.r,
                    stop.colour.g, stop.colour.b);
    }
    builder_add(out, "\r\n");
}

static void write_fit(Builder *out, const ColourFit *fit)
{
    if (!fit->base)
        return;
    builder_add(out, "%s: %" PRIu64, fit_key, fit->base);
    for (int i = 0; i < COLOUR_KNOTS; i++)
        builder_add(out, ", %s,%s", decimal_of_float(fit->above[i]).text,
                    decimal_of_float(fit->turns[i]).text);
    builder_add(out, "\r\n");
    bool has_ranges = false;
    for (int i = 0; i < COLOUR_RANGES; i++)
        has_ranges |= fit->ranges[i].spread > 0;
    if (!has_ranges)
        return;
    builder_add(out, "%s: ", ranges_key);
    for (int i = 0; i < COLOUR_RANGES; i++)
        builder_add(out, "%s%s,%s", i ? ", " : "", decimal_of_double(fit->ranges[i].centre).text,
                    decimal_of_double(fit->ranges[i].spread).text);
    builder_add(out, "\r\n");
}

void native_colours_write(Builder *out, const Colouring *colouring)
{
    Colouring defaults;
    colouring_init(&defaults);
    if (colouring->layer_count > 1)
        key_write_count(out, layers_key, (uint64_t)colouring->layer_count);
    for (int layer = 0; layer < colouring->layer_count; layer++) {
        for (int i = 0; i < COLOUR_SETTING_COUNT; i++) {
            const ColourSetting *setting = &colour_settings[i];
            if (layer_has(layer, setting) &&
                !(setting->is_optional && is_default(setting, layer, colouring, &defaults)))
                write_setting(out, setting, layer, colouring);
        }
        write_palette(out, layer, &colouring->layers[layer].palette);
    }
    if (colouring->texture)
        write_name(out, texture_key, texture_path(colouring->texture));
    write_fit(out, &colouring->fit);
}
