#include "render/formats/native_colours.h"

#include "render/base/file.h"
#include "render/formats/colour_settings.h"
#include "render/formats/texture_file.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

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
            text.at[i] == '%' && i + 2 < text.size ? span_hexadecimal((Span){text.at + i + 1, 2}, 2) : -1;
        bytes[size++] = (char)(code > 0 ? code : text.at[i]);
        i += code > 0 ? 2 : 0;
    }
    text_copy_line(name, capacity, (Span){bytes, size});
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
        colouring->texture = texture_load(found, &error);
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
        if (colour_setting_is_in_layer(setting, layer) &&
            !colour_setting_read(setting, layer, keys_find(keys, key.text), colouring, error))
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
            if (colour_setting_is_in_layer(setting, layer) &&
                !(setting->is_optional && colour_setting_is_default(setting, layer, colouring, &defaults)))
                colour_setting_write(out, key_name(layer, setting->key).text, setting, layer, colouring);
        }
        write_palette(out, layer, &colouring->layers[layer].palette);
    }
    if (colouring->texture)
        write_name(out, texture_key, texture_path(colouring->texture));
    write_fit(out, &colouring->fit);
}
