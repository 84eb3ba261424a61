// Files compiled into the program by embed_files() in embed.cmake.
#pragma once

#include <stddef.h>

typedef struct EmbeddedFile {
    const char *name; // without its folder, such as "colour.frag"
    const char *path; // relative to the root of the source tree
    const char *data; // followed by a zero that `size` leaves out
    size_t size;
} EmbeddedFile;

typedef struct EmbeddedFiles {
    const EmbeddedFile *files; // in the order given to embed_files()
    size_t count;
} EmbeddedFiles;
