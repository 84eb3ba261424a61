// toml++ for C: a document as a flat list of values.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TomlDocument TomlDocument;

typedef struct TomlValue {
    const char *path; // "image.width", or "formula.0.power" within an array
    const char *text; // "" for a table or an array
    int line;
    bool is_float; // then its digits are rounded
} TomlValue;

typedef struct TomlFault {
    char text[200];
    int line; // 0 when memory ran out
} TomlFault;

// Leaves out what lies more than three deep, or under a very long key. NULL on a fault.
TomlDocument *toml_open(const char *text, TomlFault *fault);
void toml_close(TomlDocument *document);

size_t toml_count(const TomlDocument *document);
TomlValue toml_value(const TomlDocument *document, size_t index); // valid until toml_close

#ifdef __cplusplus
}
#endif
