// What the user can ask for, and the one table that binds keys to it and lists the controls.
#pragma once

#include <SDL_keyboard.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum Action {
    ACTION_NONE,

    // These last while their key is held.
    ACTION_PAN_LEFT,
    ACTION_PAN_RIGHT,
    ACTION_PAN_UP,
    ACTION_PAN_DOWN,
    ACTION_ZOOM_IN, // about the centre
    ACTION_ZOOM_OUT,
    ACTION_FLY_IN, // toward the pointer
    ACTION_FLY_OUT,
    ACTION_TURN_LEFT,
    ACTION_TURN_RIGHT,

    ACTION_HOME,
    ACTION_UPRIGHT,
    ACTION_UNSKEW,
    ACTION_BACK,
    ACTION_FORWARD,
    ACTION_FIND,
    ACTION_FIND_PART_WAY,
    ACTION_REPEAT_MORPH,
    ACTION_FIND_MISIUREWICZ,
    ACTION_MARKS,
    ACTION_READOUT,
    ACTION_AUTOPILOT,
    ACTION_JULIA_INSET,
    ACTION_JULIA_ENTER, // or leave
    ACTION_LIMIT_UP,
    ACTION_LIMIT_DOWN,
    ACTION_LIMIT_AUTOMATIC,
    ACTION_CANCEL,
    ACTION_COPY,
    ACTION_COPY_PICTURE,
    ACTION_PASTE,
    ACTION_SCREENSHOT,
    ACTION_FULL_SCREEN,
    ACTION_QUIT,

    // The panels carry out these.
    ACTION_HELP,
    ACTION_MENU,
    ACTION_TOGGLE_PANELS,
    ACTION_FOCUS_PANELS,
    ACTION_GO_TO,
    ACTION_PLACES,
    ACTION_BOOKMARK,
    ACTION_FORMULA,
    ACTION_COLOURS,
    ACTION_NEXT_PALETTE,
    ACTION_PREVIOUS_PALETTE,
    ACTION_NEXT_LOOK,
    ACTION_PREVIOUS_LOOK,
    ACTION_UNDO_COLOURS,
    ACTION_REDO_COLOURS,
    ACTION_CYCLE_COLOURS,
    ACTION_TOUR,
    ACTION_ADD_KEYFRAME,
    ACTION_PLAY_TOUR,
    ACTION_OPEN,
    ACTION_SAVE_LOCATION,
    ACTION_EXPORT,
    ACTION_SETTINGS,
} Action;

enum { BINDING_KEYS = 3 };

typedef struct Chord {
    SDL_Keycode key; // SDLK_UNKNOWN in unused places
    int modifiers;   // KMOD_CTRL, KMOD_SHIFT and KMOD_ALT, as whole groups
} Chord;

typedef struct Binding {
    const char *group; // a heading; rows of one group are adjacent
    Action action;     // ACTION_NONE in a row that only describes the mouse
    const char *description;
    Chord chords[BINDING_KEYS];
    const char *mouse; // such as "Drag"; may be NULL
} Binding;

extern const Binding bindings[];
extern const size_t binding_count;

Action action_for_key(SDL_Keycode key, int modifiers);

// The row's keys and mouse gesture as the user reads them, such as "Ctrl+S, F12".
void binding_describe(const Binding *binding, char *text, size_t capacity);

// The action's first key, for a tooltip or a menu.
void action_describe_key(Action action, char *text, size_t capacity);

static inline bool action_is_held(Action action)
{
    return action >= ACTION_PAN_LEFT && action <= ACTION_TURN_RIGHT;
}
