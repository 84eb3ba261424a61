#include "render/base/child_failure.h"

#include <string.h>

#define QUOTED_BYTES 360

// The last whole lines of the log that fit, joined by spaces.
static const char *read_last_lines(FILE *log, char text[QUOTED_BYTES + 1])
{
    bool is_cut = fseek(log, -QUOTED_BYTES, SEEK_END) == 0;
    if (!is_cut)
        rewind(log);
    size_t size = fread(text, 1, QUOTED_BYTES, log);
    while (size > 0 && (unsigned char)text[size - 1] <= ' ')
        size--;
    text[size] = '\0';

    const char *first_break = is_cut ? strchr(text, '\n') : NULL;
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] < ' ')
            text[i] = ' ';
    return first_break ? first_break + 1 : text;
}

bool child_failure(const char *program, const char *how, int code, FILE *log, Error *error)
{
    char buffer[QUOTED_BYTES + 1];
    const char *quote = read_last_lines(log, buffer);
    return error_set(error, ERROR_RUNNING, "%s ended with %s %d%s%s", program, how, code, *quote ? ": " : "",
                     quote);
}
