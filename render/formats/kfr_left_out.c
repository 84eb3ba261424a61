#include "render/formats/kfr_left_out.h"

// These describe the file, or count only while another key turns them on, which is then used or named.
static const char no_effect[] =
    "Version SettingsVersion Title Credit Palette HybridFormula FactorAR FactorAI BailoutRadiusCustom "
    "BailoutNormCustom MultiColors BlendMC GLSL TextureMerge TexturePower TextureRatio TextureFile "
    "TextureResize SlopePower SlopeRatio SlopeAngle Differences StretchAngle";

// Kalles Fraktaler writes every key. At these values, leaving one out loses nothing.
static const struct {
    const char *name;
    double neutral;
    bool is_colour;
} settings[] = {
    {"MultiColor", 0, true},      {"UseOpenGL", 0, true},
    {"TextureEnabled", 0, true},  {"ColorPhaseStrength", 0, true},
    {"UseSRGB", 0, true},         {"Smooth", 1, true},
    {"Slopes", 0, true},          {"Flat", 0, true},
    {"ColorMethod", 0, true},     {"ColorOffset", 0, true},
    {"IterDiv", 1, true},         {"TriangleInequalityAverage", 0, false},
    {"ExponentialMap", 0, false}, {"BailoutNormPreset", 1, false},
    {"real", 1, false},           {"imag", 1, false},
    {"Rotate", 0, false},         {"Ratio", 360, false},
};

// Returns whether the key is one of the settings.
static bool list_setting(const KeyLine *line, Reading *reading)
{
    for (size_t i = 0; i < SDL_arraysize(settings); i++) {
        if (!span_is(line->key, settings[i].name))
            continue;
        double value = 0;
        Error unused;
        bool is_neutral = field_number((Field){settings[i].name, line->value, line->line}, &value, &unused) &&
                          value == settings[i].neutral;
        if (!is_neutral && (settings[i].is_colour || !reading->colours_only))
            left_out_add_text(&reading->left_out, "%s: %s", settings[i].name, span_excerpt(line->value).text);
        return true;
    }
    return false;
}

void kfr_list_left_out(const Keys *keys, Reading *reading)
{
    for (int i = 0; i < keys->count; i++) {
        const KeyLine *line = &keys->lines[i];
        if (line->is_used || line->value.size == 0 || span_is_among(line->key, no_effect) ||
            list_setting(line, reading))
            continue;
        if (!reading->colours_only)
            left_out_add(&reading->left_out, line->key);
        else if (!reading->wants_palette && span_is_among(line->key, "Re MandelscopeRe"))
            left_out_add_text(&reading->left_out, "its view (which opens from a .kfr)");
    }
}
