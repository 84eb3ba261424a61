// The colouring's settings as text. One table gives each its option, its help and its key in a file.
#pragma once

#include "render/colour/colouring.h"
#include "render/formats/kfr_keys.h"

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

// The first layer has every setting, and the others only those of a Layer.
bool colour_setting_is_in_layer(const ColourSetting *setting, int layer);

// As files hold it: reading sets this one value alone, and an absent field sets nothing.
bool colour_setting_read(const ColourSetting *setting, int layer, Field field, Colouring *colouring,
                         Error *error);
void colour_setting_write(Builder *out, const char *key, const ColourSetting *setting, int layer,
                          const Colouring *colouring);
bool colour_setting_is_default(const ColourSetting *setting, int layer, const Colouring *colouring,
                               const Colouring *defaults);
