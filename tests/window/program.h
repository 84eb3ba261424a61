// The real program in a process of its own, with its settings, pictures and messages in the scratch folder.
#pragma once

#include "render/base/platform.h"

typedef struct Program {
    Child *child;
    int id;          // of its process
    char window[24]; // the X server's number for it
} Program;

// Returns once its window is in the screen's corner and has the keyboard. The shell splits `arguments`. A
// script stands in for zenity: it saves where it is told to, and opens the last view.
bool program_start(Program *program, const char *path, const char *arguments, Error *error);

bool program_signal(const Program *program, const char *name, Error *error); // such as "HUP"

uint64_t program_memory(const Program *program); // resident bytes; 0 once it has ended

// Waits for it to end, and fails unless its exit code is 0.
bool program_finish(Program *program, Error *error);

void program_kill(Program *program); // harmless on one that is zeroed or has finished

char *program_messages(Error *error); // all that it has written to stderr; the caller frees it

// Calls `holds` until it is true. False if the program ended first, or if that took so long that it has hung.
bool program_wait_until(const Program *program, bool (*holds)(const void *context), const void *context);
