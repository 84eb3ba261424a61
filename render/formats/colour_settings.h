// The colouring's settings as text. One table gives each its option, its help and its key in a file.
#pragma once

#include "render/colour/colouring.h"
#include "render/formats/kfr_keys.h"
#include "render/formats/left_out.h"

enum { COLOUR_SETTING_COUNT = 37 };

typedef enum SettingKind {
    SETTING_REAL,
    SETTING_SWITCH,
    SETTING_COLOUR,
    SETTING_SOURCE,
    SETTING_MAPPING,
    SETTING_BLEND,
    SETTING_BLEND_MODE,
    SETTING_WHOLE, // an int
    SETTING_WAVES,
} SettingKind;

typedef struct ColourSetting {
    const char *key; // after "Mandelscope", and for the second layer after "MandelscopeSecond"
    size_t offset;   // in a Colouring; of its first layer, if each layer has the setting
    SettingKind kind;
    double least, most;
    const char *option; // NULL for a setting that only files hold
    const char *value_name;
    const char *help;
    bool is_optional; // files hold it only if it is not the default, since 0.1.0 would name it as left out
} ColourSetting;

extern const ColourSetting colour_settings[COLOUR_SETTING_COUNT];

// Reads an option's value. A new source or mapping brings its own density, so apply settings in the table's
// order.
bool colour_setting_apply(const ColourSetting *setting, Field field, Colouring *colouring, Error *error);

// Makes a PNG or JPEG the texture. If no layer reads that yet, the first will.
bool colouring_load_texture(Colouring *colouring, const char *path, Error *error);

// Whether the keys hold a native colouring.
bool native_colours_present(const Keys *keys);
bool native_colours_read(const Keys *keys, Colouring *colouring, Error *error);
// Loads the texture that the keys name, or else its namesake beside `file`, which may be NULL. One that
// cannot be loaded is listed, and the built-in pattern stands in.
void native_texture_read(const Keys *keys, const char *file, Colouring *colouring, LeftOut *left_out);
void native_colours_write(Builder *out, const Colouring *colouring);
