// Messages beside a command's result: one line each, on stderr and in a Windows debugger's Output window.
// Any thread may log. Like an Error's text, a message has no newline.
#pragma once

#include <SDL_stdinc.h>
#include <stdbool.h>

// Something that the user should know, such as a fallback and its cure. The same text is said only once.
void log_notice(const char *format, ...) SDL_PRINTF_VARARG_FUNC(1);

// A failure, said every time.
void log_error(const char *format, ...) SDL_PRINTF_VARARG_FUNC(1);

// For developers. It always reaches the debugger, and stderr only when verbose.
void log_debug(const char *format, ...) SDL_PRINTF_VARARG_FUNC(1);
void log_set_verbose(bool verbose);

// Also hands each notice and error to `listener`, on the thread that logs it; it must not log. NULL removes
// it, and no call is under way once that returns.
void log_listen(void (*listener)(void *context, const char *text), void *context);

// Rewrites the terminal's last line, which any other message wipes first. "" removes it. Does nothing unless
// stderr is a terminal.
void log_status(const char *text);
