// The text that explorers put in a JPEG.
#pragma once

#include "render/base/error.h"

#include <stdio.h>

// Joins the comments before the pixels. The file must be at its start. The caller frees the bytes.
char *jpeg_comment_read(FILE *file, size_t *size, Error *error);
