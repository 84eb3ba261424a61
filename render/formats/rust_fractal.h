// rust-fractal's .toml: a location, a palette or both.
#pragma once

#include "render/formats/text_readers.h"
#include "render/formats/toml_text.h"

bool rust_fractal_wrote(const TomlDocument *toml);
bool rust_fractal_read(const TomlDocument *toml, Reading *reading, Error *error);
