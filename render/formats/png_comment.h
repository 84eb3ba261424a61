// The text that explorers put in a PNG.
#pragma once

#include "render/base/error.h"

#include <stdio.h>

// Finds the first Comment, before or after the pixels, in a tEXt, zTXt or iTXt chunk.
// The file must be at its start, and seekable. The caller frees the bytes.
char *png_comment_read(FILE *file, size_t *size, Error *error);
