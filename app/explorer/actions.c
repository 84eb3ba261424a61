#include "app/explorer/actions.h"

#include <SDL_stdinc.h>

// clang-format off
const Binding bindings[] = {
    {"Move", ACTION_NONE, "Pan; let go while moving to fling", {{0}}, "Drag"},
    {"Move", ACTION_NONE, "Zoom about the pointer", {{0}}, "Wheel"},
    {"Move", ACTION_NONE, "Zoom in there; Shift zooms out", {{0}}, "Double-click"},
    {"Move", ACTION_NONE, "Zoom into a box", {{0}}, "Shift+drag"},
    {"Move", ACTION_NONE, "Rotate", {{0}}, "Ctrl+drag"},
    {"Move", ACTION_NONE, "Stretch", {{0}}, "Ctrl+Shift+drag"},
    {"Move", ACTION_FLY_IN, "Fly toward the pointer; Shift is faster", {{SDLK_SPACE, 0}, {SDLK_w, 0}}, "Hold right"},
    {"Move", ACTION_FLY_OUT, "Fly out", {{SDLK_s, 0}}, "Hold middle"},
    {"Move", ACTION_ZOOM_IN, "Zoom in", {{SDLK_PLUS, 0}, {SDLK_EQUALS, 0}, {SDLK_KP_PLUS, 0}}, NULL},
    {"Move", ACTION_ZOOM_OUT, "Zoom out", {{SDLK_MINUS, 0}, {SDLK_KP_MINUS, 0}}, NULL},
    {"Move", ACTION_PAN_LEFT, "Pan left", {{SDLK_LEFT, 0}}, NULL},
    {"Move", ACTION_PAN_RIGHT, "Pan right", {{SDLK_RIGHT, 0}}, NULL},
    {"Move", ACTION_PAN_UP, "Pan up", {{SDLK_UP, 0}}, NULL},
    {"Move", ACTION_PAN_DOWN, "Pan down", {{SDLK_DOWN, 0}}, NULL},
    {"Move", ACTION_TURN_LEFT, "Rotate left", {{SDLK_q, 0}}, NULL},
    {"Move", ACTION_TURN_RIGHT, "Rotate right", {{SDLK_e, 0}}, NULL},
    {"Move", ACTION_UPRIGHT, "Undo rotation, mirror and stretch", {{SDLK_u, 0}}, NULL},
    {"Move", ACTION_UNSKEW, "Unskew", {{SDLK_x, 0}}, NULL},
    {"Move", ACTION_HOME, "The whole set", {{SDLK_HOME, 0}}, NULL},
    {"Move", ACTION_BACK, "Back", {{SDLK_LEFT, KMOD_ALT}, {SDLK_BACKSPACE, 0}}, "Back button"},
    {"Move", ACTION_FORWARD, "Forward", {{SDLK_RIGHT, KMOD_ALT}, {SDLK_BACKSPACE, KMOD_SHIFT}}, "Forward button"},

    {"Find", ACTION_FIND, "Fly to the minibrot near the pointer", {{SDLK_m, 0}}, NULL},
    {"Find", ACTION_FIND_PART_WAY, "Fly half-way to it, or as far as Settings says", {{SDLK_m, KMOD_SHIFT}}, NULL},
    {"Find", ACTION_REPEAT_MORPH, "Repeat that, as a Julia morph", {{SDLK_r, 0}}, NULL},
    {"Find", ACTION_MARKS, "Mark the minibrots in view; click one to go there", {{SDLK_m, KMOD_CTRL}}, NULL},
    {"Find", ACTION_FIND_MISIUREWICZ, "Centre on the spiral's eye or branch point near the pointer", {{SDLK_z, 0}}, NULL},
    {"Find", ACTION_READOUT, "Show the pointer's read-out and orbit", {{SDLK_o, 0}}, NULL},
    {"Find", ACTION_AUTOPILOT, "Autopilot", {{SDLK_a, 0}}, NULL},
    {"Find", ACTION_JULIA_INSET, "Show the pointer's Julia set", {{SDLK_i, 0}}, NULL},
    {"Find", ACTION_JULIA_ENTER, "Enter or leave that Julia set", {{SDLK_j, 0}}, NULL},
    {"Find", ACTION_FORMULA, "Formula, power and hybrids", {{SDLK_f, 0}}, NULL},
    {"Find", ACTION_GO_TO, "Go to coordinates", {{SDLK_g, 0}}, NULL},
    {"Find", ACTION_PLACES, "Gallery and bookmarks", {{SDLK_b, 0}}, NULL},
    {"Find", ACTION_BOOKMARK, "Bookmark this view", {{SDLK_d, KMOD_CTRL}}, NULL},
    {"Find", ACTION_CANCEL, "Stop whatever is under way", {{SDLK_ESCAPE, 0}}, NULL},

    {"Picture", ACTION_COLOURS, "Colours", {{SDLK_c, 0}}, NULL},
    {"Picture", ACTION_NEXT_LOOK, "Next look", {{SDLK_n, 0}}, NULL},
    {"Picture", ACTION_PREVIOUS_LOOK, "Previous look", {{SDLK_n, KMOD_SHIFT}}, NULL},
    {"Picture", ACTION_NEXT_PALETTE, "Next palette", {{SDLK_p, 0}}, NULL},
    {"Picture", ACTION_PREVIOUS_PALETTE, "Previous palette", {{SDLK_p, KMOD_SHIFT}}, NULL},
    {"Picture", ACTION_CYCLE_COLOURS, "Cycle the colours", {{SDLK_y, 0}}, NULL},
    {"Picture", ACTION_UNDO_COLOURS, "Undo a change of colour", {{SDLK_z, KMOD_CTRL}}, NULL},
    {"Picture", ACTION_REDO_COLOURS, "Redo it", {{SDLK_y, KMOD_CTRL}, {SDLK_z, KMOD_CTRL | KMOD_SHIFT}}, NULL},
    {"Picture", ACTION_LIMIT_UP, "Double the iteration limit", {{SDLK_PAGEUP, 0}}, NULL},
    {"Picture", ACTION_LIMIT_DOWN, "Halve the iteration limit", {{SDLK_PAGEDOWN, 0}}, NULL},
    {"Picture", ACTION_LIMIT_AUTOMATIC, "Automatic iteration limit", {{SDLK_l, 0}}, NULL},

    {"Film", ACTION_TOUR, "Tour: keyframes, preview and film", {{SDLK_t, 0}}, NULL},
    {"Film", ACTION_ADD_KEYFRAME, "Add this view to the tour", {{SDLK_k, 0}}, NULL},
    {"Film", ACTION_PLAY_TOUR, "Play or pause the tour", {{SDLK_t, KMOD_SHIFT}}, NULL},

    {"Files", ACTION_SCREENSHOT, "Save a screenshot", {{SDLK_s, KMOD_CTRL}, {SDLK_F12, 0}}, NULL},
    {"Files", ACTION_EXPORT, "Export a picture or a video", {{SDLK_e, KMOD_CTRL}}, NULL},
    {"Files", ACTION_OPEN, "Open a location, a palette or a tour", {{SDLK_o, KMOD_CTRL}}, "Drop a file"},
    {"Files", ACTION_SAVE_LOCATION, "Save the location", {{SDLK_s, KMOD_CTRL | KMOD_SHIFT}}, NULL},
    {"Files", ACTION_COPY, "Copy the location as text", {{SDLK_c, KMOD_CTRL}}, NULL},
    {"Files", ACTION_COPY_PICTURE, "Copy the picture", {{SDLK_c, KMOD_CTRL | KMOD_SHIFT}}, NULL},
    {"Files", ACTION_PASTE, "Paste a location", {{SDLK_v, KMOD_CTRL}}, NULL},

    {"Window", ACTION_HELP, "This list", {{SDLK_F1, 0}}, NULL},
    {"Window", ACTION_MENU, "The menu", {{SDLK_F10, KMOD_SHIFT}, {SDLK_APPLICATION, 0}}, "Right-click"},
    {"Window", ACTION_TOGGLE_PANELS, "Hide or show the panels", {{SDLK_TAB, 0}}, NULL},
    {"Window", ACTION_FOCUS_PANELS, "Move the keyboard to the panels", {{SDLK_F6, 0}}, NULL},
    {"Window", ACTION_SETTINGS, "Settings", {{SDLK_COMMA, KMOD_CTRL}}, NULL},
    {"Window", ACTION_FULL_SCREEN, "Full screen", {{SDLK_RETURN, KMOD_ALT}, {SDLK_F11, 0}}, NULL},
    {"Window", ACTION_QUIT, "Quit", {{SDLK_q, KMOD_CTRL}}, NULL},
};
// clang-format on

const size_t binding_count = SDL_arraysize(bindings);

static Action action_for_chord(Chord chord)
{
    for (size_t row = 0; row < binding_count; row++)
        for (int i = 0; i < BINDING_KEYS; i++)
            if (bindings[row].chords[i].key == chord.key &&
                bindings[row].chords[i].modifiers == chord.modifiers)
                return bindings[row].action;
    return ACTION_NONE;
}

Action action_for_key(SDL_Keycode key, int modifiers)
{
    if (key == SDLK_UNKNOWN)
        return ACTION_NONE;
    int groups = (modifiers & KMOD_CTRL ? KMOD_CTRL : 0) | (modifiers & KMOD_ALT ? KMOD_ALT : 0) |
                 (modifiers & KMOD_SHIFT ? KMOD_SHIFT : 0);
    Action action = action_for_chord((Chord){key, groups});
    if (action != ACTION_NONE)
        return action;
    Action unshifted = action_for_chord((Chord){key, groups & ~KMOD_SHIFT});
    return action_is_held(unshifted) ? unshifted : ACTION_NONE;
}

static void append(char *text, size_t capacity, const char *prefix, const char *name)
{
    SDL_strlcat(text, text[0] ? ", " : "", capacity);
    SDL_strlcat(text, prefix, capacity);
    SDL_strlcat(text, name, capacity);
}

static void append_chord(char *text, size_t capacity, Chord chord)
{
    char prefix[32];
    SDL_snprintf(prefix, sizeof prefix, "%s%s%s", chord.modifiers & KMOD_CTRL ? "Ctrl+" : "",
                 chord.modifiers & KMOD_ALT ? "Alt+" : "", chord.modifiers & KMOD_SHIFT ? "Shift+" : "");
    append(text, capacity, prefix,
           chord.key == SDLK_RETURN        ? "Enter"
           : chord.key == SDLK_APPLICATION ? "Menu"
                                           : SDL_GetKeyName(chord.key));
}

void binding_describe(const Binding *binding, char *text, size_t capacity)
{
    text[0] = '\0';
    for (int i = 0; i < BINDING_KEYS; i++) {
        SDL_Keycode key = binding->chords[i].key;
        if (key != SDLK_UNKNOWN && key != SDLK_KP_PLUS && key != SDLK_KP_MINUS)
            append_chord(text, capacity, binding->chords[i]);
    }
    if (binding->mouse)
        append(text, capacity, "", binding->mouse);
}

void action_describe_key(Action action, char *text, size_t capacity)
{
    text[0] = '\0';
    for (size_t row = 0; row < binding_count; row++)
        if (action != ACTION_NONE && bindings[row].action == action)
            append_chord(text, capacity, bindings[row].chords[0]);
}
