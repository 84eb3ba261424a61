#include "render/formats/left_out.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool has_name(const LeftOut *list, Span name)
{
    for (Span rest = span_of(list->names); rest.size;)
        if (span_equal(span_trim(span_cut(&rest, ',')), name))
            return true;
    return false;
}

void left_out_add_text(LeftOut *list, const char *format, ...)
{
    if (list->unnamed) {
        list->unnamed++;
        return;
    }
    char name[100];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    if (has_name(list, span_of(name)))
        return;
    size_t used = strlen(list->names);
    if (used + strlen(", ") + strlen(name) < sizeof list->names)
        snprintf(list->names + used, sizeof list->names - used, "%s%s", used ? ", " : "", name);
    else
        list->unnamed = 1;
}

void left_out_add(LeftOut *list, Span name)
{
    left_out_add_text(list, "%s", span_excerpt(name).text);
}

void left_out_describe(const LeftOut *list, char *text, size_t capacity)
{
    if (!*list->names)
        return;
    char more[32] = "";
    if (list->unnamed)
        snprintf(more, sizeof more, " and %d more", list->unnamed);
    SDL_strlcat(text, *text ? "; left out: " : "left out: ", capacity);
    SDL_strlcat(text, list->names, capacity);
    SDL_strlcat(text, more, capacity);
}
