// Turns SDL's events into motion and actions, for the panels or the explorer.
#pragma once

#include "app/explorer/explorer_state.h"
#include "app/panels/panels.h"
#include "render/formats/text.h"

typedef enum ClickKind { CLICK_NONE, CLICK_SINGLE, CLICK_ON_MARK } ClickKind;

// Set the first two, and zero the rest.
typedef struct Input {
    Explorer *explorer;
    Panels *panels;
    double start_x, start_y; // the screen offset where the drag began
    double speed_x, speed_y; // of the drag, in pixels a second
    Uint32 pressed_at, dragged_at;
    int moves; // in this drag
    ClickKind last_click;
    bool has_left_start;     // the left button's drag is no click
    bool is_right_undecided; // the right button is down, and has yet to become a click or a flight
    Uint32 right_pressed_at;
    SDL_Scancode held_by[HELD_ACTIONS];
    Builder dropped; // the lines of text so far, as X11 sends each in an event of its own
} Input;

void input_clear(Input *input);
void input_event(Input *input, SDL_Event *event);
void input_tick(Input *input);       // after a frame's events
void input_draw(const Input *input); // the box that is being dragged
