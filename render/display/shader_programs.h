// The shader programs, built from the embedded sources; or, in a debug build, from the files as they change.
//
// Leave none in use. A deleted program lasts until the next glUseProgram, so ImGui, which puts back the one
// that it found, would then name a program that is gone.
#pragma once

#include "render/display/gl.h"

#include <stdint.h>

typedef enum ProgramKind {
    PROGRAM_SHOW,
    PROGRAM_ADD,
    PROGRAM_RESOLVE,
    PROGRAM_SHOW_LAYERS,
    PROGRAM_ADD_LAYERS,
    PROGRAM_COUNT
} ProgramKind; // see shaders/picture.frag

enum { UNIT_WORDS, UNIT_TABLE, UNIT_SUM }; // texture units
enum { BINDING_RULE };                     // the uniform block

typedef struct Programs {
    GLuint of_kind[PROGRAM_COUNT];
    int64_t sources_changed; // the sum of the files' times, when last read
} Programs;

bool programs_build(Programs *programs, Error *error);
void programs_destroy(Programs *programs);

// In a debug build, rebuilds the programs if a source file has changed. A mistake in it is logged, and the
// old programs stay. Returns whether they were replaced.
bool programs_reload(Programs *programs);
