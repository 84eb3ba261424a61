// The colouring's settings as text. One table gives each its option, its help and its key in a file.
#pragma once

#include "render/colour/colouring.h"
#include "render/formats/kfr_keys.h"

enum { COLOUR_SETTING_COUNT = 15 };

typedef enum SettingKind {
    SETTING_REAL,
    SETTING_SWITCH,
    SETTING_COLOUR,
    SETTING_MAPPING,
    SETTING_BLEND,
    SETTING_SHIFT,
} SettingKind;

typedef struct ColourSetting {
    const char *key;
    size_t offset; // in a Colouring
    SettingKind kind;
    double least, most;
    const char *option; // NULL for a setting that only files hold
    const char *value_name;
    const char *help;
} ColourSetting;

extern const ColourSetting colour_settings[COLOUR_SETTING_COUNT];

// Reads an option's value. A new mapping brings its own density, so apply settings in the table's order.
bool colour_setting_apply(const ColourSetting *setting, Field field, Colouring *colouring, Error *error);

// Whether the keys hold a native colouring.
bool native_colours_present(const Keys *keys);
bool native_colours_read(const Keys *keys, Colouring *colouring, Error *error);
void native_colours_write(Builder *out, const Colouring *colouring);
