// The shader programs, built from the embedded sources; or, in a debug build, from the files as they change.
//
// Leave none in use. A deleted program lasts until the next glUseProgram, so ImGui, which puts back the one
// that it found, would then name a program that is gone.
#pragma once

#include "kernels/shade/colour_rule.h"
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
    char layer_kinds[512]; // the definitions that the programs for layers were built with; empty if they were
                           // not
    int64_t sources_changed; // the sum of the files' times, when last read
    bool is_reloaded;
} Programs;

bool programs_build(Programs *programs, Error *error);
void programs_destroy(Programs *programs);

// Builds the programs for layers, unless they are for this rule's kinds of layer already. One program for
// every arrangement would be too slow at 4K on a small card.
bool programs_suit_layers(Programs *programs, const ColourRule *rule, Error *error);

// In a debug build, rebuilds the programs if a source file has changed. A mistake in it is logged, and the
// old programs stay. Returns whether they were replaced.
bool programs_reload(Programs *programs);
