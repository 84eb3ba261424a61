#include "render/formats/colour_settings.h"

#include <float.h>
#include <string.h>

#define AT(member) offsetof(Colouring, member)

_Static_assert(AT(layers) == 0, "the settings of the first layer come first");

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

bool colour_setting_is_in_layer(const ColourSetting *setting, int layer)
{
    return layer == 0 || setting->offset < sizeof(Layer);
}

static bool read_colour(Field field, Srgb *colour, Error *error)
{
    Span digits = span_trim(field.value);
    if (span_starts_with(digits, "#"))
        span_cut(&digits, '#');
    int32_t value = span_hexadecimal(digits, 6);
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

bool colour_setting_read(const ColourSetting *setting, int layer, Field field, Colouring *colouring,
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
    if (!colour_setting_read(setting, 0, field, &read, error))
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

void colour_setting_write(Builder *out, const char *key, const ColourSetting *setting, int layer,
                          const Colouring *colouring)
{
    const void *source = (const char *)colouring + (size_t)layer * sizeof(Layer) + setting->offset;
    const Srgb *colour = source;
    switch (setting->kind) {
    case SETTING_REAL:
        key_write_number(out, key, *(const double *)source);
        break;
    case SETTING_SWITCH:
        key_write_count(out, key, *(const bool *)source);
        break;
    case SETTING_COLOUR:
        builder_add(out, "%s: %02x%02x%02x\r\n", key, colour->r, colour->g, colour->b);
        break;
    case SETTING_SOURCE:
        key_write(out, key, layer_source_names[*(const int *)source]);
        break;
    case SETTING_MAPPING:
        key_write(out, key, layer_mapping_names[*(const int *)source]);
        break;
    case SETTING_BLEND:
        key_write(out, key, palette_blend_names[*(const PaletteBlend *)source]);
        break;
    case SETTING_BLEND_MODE:
        key_write(out, key, layer_blend_mode_names[*(const int *)source]);
        break;
    case SETTING_WHOLE:
        key_write_number(out, key, *(const int *)source);
        break;
    case SETTING_WAVES:
        write_waves(out, key, &colouring->layers[layer]);
        break;
    }
}

bool colour_setting_is_default(const ColourSetting *setting, int layer, const Colouring *colouring,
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
