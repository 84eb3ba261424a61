// While the autopilot flies on the full screen and nobody is at the controls, only the picture shows, and the
// display stays awake.
#pragma once

#include "app/explorer/explorer_state.h"
#include "app/panels/panels.h"

typedef struct ScreenSaver {
    double attended_ms; // when there was last a reason to show the panels
} ScreenSaver;

void screen_saver_event(ScreenSaver *saver, const SDL_Event *event);

// Sets the status's `is_screen_saver`, which the panels and the Julia inset obey.
void screen_saver_update(ScreenSaver *saver, Explorer *explorer, const Panels *panels);
