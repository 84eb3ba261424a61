// How large the panels are drawn, and in which typeface.
#pragma once

#include "app/panels/gui.h"
#include "render/base/file.h"

// Fills in the size, the pixel ratio and the scale. `percent` is the user's choice.
GuiScreen screen_measure(SDL_Window *window, int percent);

// The system's best typeface for an interface. False if it has none of those that we know.
bool screen_find_font(char path[PATH_CAPACITY]);
