#include "app/commands/json.h"

#include "render/formats/text.h"

#include <stdio.h>

void json_print_string(const char *text)
{
    char line[4096];
    text_copy_line(line, sizeof line, span_of(text));
    putchar('"');
    for (const char *c = line; *c; c++)
        printf(*c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    putchar('"');
}
