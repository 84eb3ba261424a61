#include "render/formats/colour_settings.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AT(member) offsetof(Colouring, member)

const ColourSetting colour_settings[COLOUR_SETTING_COUNT] = {
    {"MandelscopeMapping", AT(mapping), SETTING_MAPPING, 0, 0, "mapping", "NAME",
     "from counts to colours: auto, histogram, linear, root, log..."},
    {"MandelscopeDensity", AT(density), SETTING_REAL, COLOURING_MIN_DENSITY, COLOURING_MAX_DENSITY, "density",
     "D", "how often the palette repeats"},
    {"MandelscopeOffset", AT(offset), SETTING_REAL, -DBL_MAX, DBL_MAX, "offset", "TURNS",
     "shifts the palette"},
    {"MandelscopeCycleSpeed", AT(cycle_speed), SETTING_REAL, -1e6, 1e6, "cycle", "TURNS",
     "shifts the palette by this much a second"},
    {"MandelscopeFlat", AT(flat), SETTING_SWITCH, 0, 0, "flat", "on|off", "bands of whole counts"},
    {"MandelscopeInterior", AT(interior), SETTING_COLOUR, 0, 0, "interior", "RRGGBB",
     "the colour of the set"},
    {"MandelscopeOutline", AT(outline), SETTING_REAL, 0, 1, "outline", "0..1", "draws the set's filaments"},
    {"MandelscopeOutlineWidth", AT(outline_width), SETTING_REAL, 0.1, 100, "outline-width", "PIXELS",
     "in a picture 1080 pixels high"},
    {"MandelscopeLight", AT(light), SETTING_REAL, 0, 1, "light", "0..1", "the strength of slope lighting"},
    {"MandelscopeLightDepth", AT(light_depth), SETTING_REAL, 0, 1e6, "light-depth", "D",
     "how steep the slopes are"},
    {"MandelscopeLightAngle", AT(light_angle), SETTING_REAL, -1e6, 1e6, "light-angle", "DEGREES",
     "where the light comes from, counter-clockwise from the right"},
    {"MandelscopeDither", AT(dither), SETTING_SWITCH, 0, 0, "dither", "on|off",
     "hides the steps of 8-bit colour"},
    {.key = "MandelscopeLightHard", AT(light_hard), SETTING_SWITCH},
    {.key = "MandelscopeCountShift", AT(count_shift), SETTING_SHIFT, -1, 0},
    {.key = "MandelscopePaletteBlend", AT(palette.blend), SETTING_BLEND},
};

static const char palette_key[] = "MandelscopePalette";
static const char name_key[] = "MandelscopePaletteName";
static const char fit_key[] = "MandelscopeFit";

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
    *colour = (Srgb){(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value};
    return true;
}

static bool read_setting(const ColourSetting *setting, Field field, Colouring *colouring, Error *error)
{
    void *target = (char *)colouring + setting->offset;
    double shift = 0;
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
    case SETTING_MAPPING:
        return field_choice(field, colouring_mapping_names, MAPPING_COUNT, target, error);
    case SETTING_BLEND:
        if (!field_choice(field, palette_blend_names, BLEND_COUNT, &blend, error))
            return false;
        *(PaletteBlend *)target = (PaletteBlend)blend;
        break;
    case SETTING_SHIFT:
        if (!field_real(field, setting->least, setting->most, &shift, error))
            return false;
        *(int *)target = (int)shift;
        break;
    }
    return true;
}

bool colour_setting_apply(const ColourSetting *setting, Field field, Colouring *colouring, Error *error)
{
    int before = colouring->mapping;
    if (!read_setting(setting, field, colouring, error))
        return false;
    int wanted = colouring->mapping;
    if (wanted != before) {
        colouring->mapping = before;
        colouring_set_mapping(colouring, wanted);
    }
    return true;
}

static void write_colour(Builder *out, Srgb colour)
{
    builder_add(out, "%02x%02x%02x", colour.r, colour.g, colour.b);
}

static void write_setting(Builder *out, const ColourSetting *setting, const Colouring *colouring)
{
    const void *source = (const char *)colouring + setting->offset;
    switch (setting->kind) {
    case SETTING_REAL:
        key_write_number(out, setting->key, *(const double *)source);
        break;
    case SETTING_SWITCH:
        key_write_count(out, setting->key, *(const bool *)source);
        break;
    case SETTING_COLOUR:
        builder_add(out, "%s: ", setting->key);
        write_colour(out, *(const Srgb *)source);
        builder_add(out, "\r\n");
        break;
    case SETTING_MAPPING:
        key_write(out, setting->key, colouring_mapping_names[*(const int *)source]);
        break;
    case SETTING_BLEND:
        key_write(out, setting->key, palette_blend_names[*(const PaletteBlend *)source]);
        break;
    case SETTING_SHIFT:
        key_write_number(out, setting->key, *(const int *)source);
        break;
    }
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

// Undoes the %XX escapes that keep a file ASCII.
static void read_name(Span text, char name[PALETTE_NAME_SIZE])
{
    text = span_cut(&text, '\n');
    char bytes[PALETTE_NAME_SIZE];
    size_t size = 0;
    for (size_t i = 0; i < text.size && size < sizeof bytes; i++) {
        int32_t code =
            text.at[i] == '%' && i + 2 < text.size ? hexadecimal((Span){text.at + i + 1, 2}, 2) : -1;
        bytes[size++] = (char)(code > 0 ? code : text.at[i]);
        i += code > 0 ? 2 : 0;
    }
    text_copy_line(name, PALETTE_NAME_SIZE, (Span){bytes, size});
}

bool native_colours_present(const Keys *keys)
{
    return field_present(keys_find(keys, palette_key));
}

bool native_colours_read(const Keys *keys, Colouring *colouring, Error *error)
{
    colouring_init(colouring);
    for (int i = 0; i < COLOUR_SETTING_COUNT; i++)
        if (!read_setting(&colour_settings[i], keys_find(keys, colour_settings[i].key), colouring, error))
            return false;
    read_name(keys_find(keys, name_key).value, colouring->palette.name);
    return read_stops(keys_find(keys, palette_key), &colouring->palette, error) &&
           read_fit(keys_find(keys, fit_key), &colouring->fit, error);
}

void native_colours_write(Builder *out, const Colouring *colouring)
{
    for (int i = 0; i < COLOUR_SETTING_COUNT; i++)
        write_setting(out, &colour_settings[i], colouring);

    const Palette *palette = &colouring->palette;
    const unsigned char *name = (const unsigned char *)palette->name;
    builder_add(out, "%s: ", name_key);
    for (const unsigned char *c = name; *c; c++)
        builder_add(out,
                    *c < ' ' || *c > '~' || (*c == ' ' && (c == name || !c[1])) || strchr("%#\"", *c)
                        ? "%%%02X"
                        : "%c",
                    *c);
    builder_add(out, "\r\n%s: ", palette_key);
    for (int i = 0; i < palette->stop_count; i++) {
        PaletteStop stop = palette->stops[i];
        builder_add(out, "%s%s,%d,%d,%d", i ? ", " : "", decimal_of_float(stop.position).text, stop.colour.r,
                    stop.colour.g, stop.colour.b);
    }
    builder_add(out, "\r\n");

    const ColourFit *fit = &colouring->fit;
    if (!fit->base)
        return;
    builder_add(out, "%s: %" PRIu64, fit_key, fit->base);
    for (int i = 0; i < COLOUR_KNOTS; i++)
        builder_add(out, ", %s,%s", decimal_of_float(fit->above[i]).text,
                    decimal_of_float(fit->turns[i]).text);
    builder_add(out, "\r\n");
}
