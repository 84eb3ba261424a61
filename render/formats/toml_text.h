// TOML as people type and paste it.
#pragma once

#include "render/formats/field.h"
#include "render/formats/toml_shim.h"

// Parses decoded text. Title lines above it are dropped, and each number becomes a string, so that it keeps
// its digits and may be spelled and wrapped as in the other formats.
TomlDocument *toml_read(const char *text, Error *error);

// In any letter case. `path` names the field, so it must outlive it.
Field toml_find(const TomlDocument *document, const char *path);

// Fails on a number that TOML has already rounded.
bool toml_check_exact(const TomlDocument *document, const char *path, Error *error);
