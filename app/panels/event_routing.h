// Decides which events belong to the panels, and passes them to ImGui no faster than it can see them.
//
// Whose a key is can depend on the keys before it: after G, "a" is text and not the autopilot. So while
// earlier keys wait, later ones wait too, and those that prove to be the explorer's come back as actions.
#pragma once

#include "app/explorer/actions.h"

#include <SDL_events.h>

enum {
    PANEL_INPUT_CAPACITY = 4096,
    FOCUS_FRAMES = 3, // that ImGui takes to show a window and move the focus
};

typedef struct PanelInput {
    SDL_Event queue[PANEL_INPUT_CAPACITY]; // a ring
    int first, count;
    int waiting_presses;     // keys in the queue that may change who has the keyboard
    int pause_frames;        // before the next event is fed
    bool has_keyboard;       // arrows, Space and Enter work the open panel
    bool escape_leaves_text; // and does no more; otherwise it is the explorer's
    // A key's character goes with it: these say so of the last key to arrive, and of the last to be fed.
    bool explorer_has_key, drops_text;
    bool press_in_panels, press_in_picture;
    int mouse_x, mouse_y;
} PanelInput;

// True if the explorer should not see the event.
bool panel_input_route(PanelInput *input, const SDL_Event *event);

// Feeds one frame's events to ImGui, and gives an action for the explorer or ACTION_NONE. True if another
// frame should follow.
bool panel_input_feed(PanelInput *input, Action *action);
