// What toml++ cannot do: TOML as people type and paste it, and numbers of any length without quotes.
#pragma once

#include "render/formats/field.h"
#include "render/formats/toml_shim.h"

// Parses decoded text. Title lines above it are dropped, and each number becomes a string, so that it keeps
// its digits and may be spelled and wrapped as in the other formats. End with toml_close.
TomlDocument *toml_read(const char *text, Error *error);

// In any letter case. `path` names the field, so it must outlive it.
Field toml_find(const TomlDocument *toml, const char *path);

// Fails on a number that TOML has already rounded.
bool toml_check_exact(const TomlDocument *toml, const char *path, Error *error);
