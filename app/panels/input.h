// Decides which events belong to the panels, and passes them to ImGui no faster than it can see them.
#pragma once

#include <SDL_events.h>
#include <stdbool.h>

enum { PANEL_INPUT_CAPACITY = 4096 };

typedef struct PanelInput {
    SDL_Event queue[PANEL_INPUT_CAPACITY]; // a ring
    int first, count;
    int pause_frames;        // lets a panel that has just opened take the focus before keys reach it
    bool expects_text;       // during that pause
    bool has_keyboard;       // arrows, Space and Enter work the open panel
    bool escape_leaves_text; // and does no more; otherwise the explorer hears it too
    bool drops_text;         // the last key was the explorer's, so its character is too
    bool press_in_panels, press_in_picture;
    int mouse_x, mouse_y;
} PanelInput;

// True if the explorer should not see the event.
bool panel_input_route(PanelInput *input, const SDL_Event *event);

// Feeds one frame's events to ImGui. True if another frame should follow, to show their effect.
bool panel_input_feed(PanelInput *input);
