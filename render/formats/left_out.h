// The parts of a file that a reader does not use, as a list for one message.
#pragma once

#include "render/formats/text.h"

typedef struct LeftOut {
    char names[500]; // separated by ", "
    int unnamed;     // for want of room
} LeftOut;

// Adds a name, unless the list has it already.
void left_out_add(LeftOut *list, Span name);
void left_out_add_text(LeftOut *list, const char *format, ...) SDL_PRINTF_VARARG_FUNC(2);

// Appends "left out: a, b and 3 more" to `text`, after "; " if that is not empty. An empty list adds nothing.
void left_out_describe(const LeftOut *list, char *text, size_t capacity);
