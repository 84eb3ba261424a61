// TOML as people type and paste it.
#pragma once

#include "render/formats/field.h"
#include "render/formats/toml_shim.h"

typedef struct TomlText {
    TomlDocument *document;
    Builder long_numbers; // one a line; the document holds their offsets in their place
} TomlText;

// Parses decoded text. Title lines above it are dropped, and each number becomes a string, so that it keeps
// its digits and may be spelled and wrapped as in the other formats. Release it even on failure.
bool toml_read(TomlText *toml, const char *text, Error *error);
void toml_release(TomlText *toml);

// In any letter case. `path` names the field, so it must outlive it.
Field toml_find(const TomlText *toml, const char *path);

// Fails on a number that TOML has already rounded.
bool toml_check_exact(const TomlText *toml, const char *path, Error *error);
