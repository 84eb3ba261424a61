// The built-in looks: whole colourings that suit any place. Number 0 is the default colouring.
#pragma once

#include "render/colour/colouring.h"

int look_count(void);
const char *look_name(int index);
int look_index(const char *name); // in any letter case; -1 if there is none

// Replaces all of an initialised colouring but its dither, and what still holds of its fit.
void look_apply(int index, Colouring *colouring);

// The look that the colouring is, its fit and dither aside; -1 if it is none.
int look_of(const Colouring *colouring);
