// Seeded keys, clicks, drags and typing, as command lines for xdotool. It never asks to quit.
#pragma once

#include "render/base/error.h"

#include <stdint.h>

enum { RANDOM_INPUT_MOST_KEYS = 128 };

// Set the first three, and zero the rest. The window lies in the screen's top left corner.
typedef struct RandomInput {
    uint64_t seed;
    int width, height;
    int keys[RANDOM_INPUT_MOST_KEYS]; // those of the bindings that this pass has yet to press
    int keys_left;
    int passes; // in which every key of every binding has been pressed
} RandomInput;

// A second or so of input, which leaves nothing held down. The caller frees it.
char *random_input_next(RandomInput *input, Error *error);

// Settings under which the exports that it starts are small.
#define RANDOM_INPUT_SETTINGS                                                            \
    "MandelscopeSettings: 1\nPictureWidth: 640\nPictureHeight: 360\nPictureSamples: 4\n" \
    "VideoWidth: 128\nVideoHeight: 72\nVideoSeconds: 2\nVideoFps: 10\n"
