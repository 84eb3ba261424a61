#include "app/panels/event_routing.h"

#include "app/panels/gui.h"

#define PRESS_IN_PICTURE SDL_USEREVENT // in the queue, where ImGui ignores it

static SDL_Event *queued(PanelInput *input, int index)
{
    return &input->queue[(input->first + index) % PANEL_INPUT_CAPACITY];
}

static bool is_navigation_key(SDL_Keycode key)
{
    return key == SDLK_LEFT || key == SDLK_RIGHT || key == SDLK_UP || key == SDLK_DOWN ||
           key == SDLK_PAGEUP || key == SDLK_PAGEDOWN || key == SDLK_HOME || key == SDLK_END ||
           key == SDLK_SPACE || key == SDLK_RETURN || key == SDLK_KP_ENTER;
}

static bool is_editing_shortcut(SDL_Keycode key)
{
    return key == SDLK_a || key == SDLK_c || key == SDLK_v || key == SDLK_x || key == SDLK_y || key == SDLK_z;
}

static bool is_editing_key(SDL_Keycode key)
{
    return is_navigation_key(key) || key == SDLK_TAB || key == SDLK_BACKSPACE || key == SDLK_DELETE ||
           key == SDLK_INSERT || key == SDLK_ESCAPE;
}

// Whether ImGui must see this key in a frame of its own. The others matter only for their modifiers.
static bool key_acts(const SDL_Keysym *key)
{
    return is_editing_key(key->sym) || ((key->mod & KMOD_CTRL) && is_editing_shortcut(key->sym));
}

static bool wants_key(const PanelInput *input, const SDL_Keysym *key)
{
    if ((key->mod & KMOD_LALT) && !(key->mod & KMOD_CTRL))
        return false;
    if (key->sym == SDLK_ESCAPE)
        return gui_has_popup() || (gui_is_typing() && input->escape_leaves_text);
    if (!gui_is_typing())
        return (input->has_keyboard || gui_has_popup()) && is_navigation_key(key->sym);
    bool is_command = (key->mod & KMOD_CTRL) && !(key->mod & KMOD_ALT); // Windows sends both for AltGr
    return key_acts(key) || !(is_command || (key->sym >= SDLK_F1 && key->sym <= SDLK_F12));
}

static bool is_modifier(SDL_Keycode key)
{
    return key >= SDLK_LCTRL && key <= SDLK_RGUI;
}

static Action feed_press(PanelInput *input, const SDL_Event *event)
{
    const SDL_Keysym *key = &event->key.keysym;
    input->waiting_presses--;
    input->drops_text = !wants_key(input, key);
    if (input->drops_text)
        return action_for_key(key->sym, key->mod);
    input->has_keyboard |= gui_has_popup() && is_navigation_key(key->sym); // though the mouse opened it
    if (key->sym == SDLK_RETURN || key->sym == SDLK_KP_ENTER || key->sym == SDLK_TAB)
        input->pause_frames = FOCUS_FRAMES;
    gui_feed(event);
    return ACTION_NONE;
}

static Action feed_one(PanelInput *input)
{
    const SDL_Event *event = queued(input, 0);
    input->first = (input->first + 1) % PANEL_INPUT_CAPACITY;
    input->count--;
    if (event->type == SDL_KEYDOWN && !is_modifier(event->key.keysym.sym))
        return feed_press(input, event);
    if (event->type == SDL_KEYUP)
        input->drops_text = false;
    if (event->type == SDL_MOUSEBUTTONDOWN || event->type == PRESS_IN_PICTURE)
        input->has_keyboard = false;
    if (event->type == PRESS_IN_PICTURE)
        gui_drop_focus();
    if (event->type != SDL_TEXTINPUT || (gui_is_typing() && !input->drops_text))
        gui_feed(event);
    return ACTION_NONE;
}

static void enqueue(PanelInput *input, const SDL_Event *event)
{
    if (input->count > 0 && event->type == SDL_MOUSEMOTION &&
        queued(input, input->count - 1)->type == SDL_MOUSEMOTION)
        input->count--;
    if (input->count == PANEL_INPUT_CAPACITY)
        feed_one(input);
    *queued(input, input->count++) = *event;
}

static bool route_key(PanelInput *input, const SDL_Event *event)
{
    if (event->type == SDL_KEYUP || is_modifier(event->key.keysym.sym)) {
        input->explorer_has_key = false;
        enqueue(input, event);
        return false;
    }
    input->explorer_has_key =
        input->waiting_presses == 0 && input->pause_frames == 0 && !wants_key(input, &event->key.keysym);
    if (!input->explorer_has_key && !event->key.repeat) { // ImGui repeats keys itself
        input->waiting_presses++;
        enqueue(input, event);
    }
    return !input->explorer_has_key;
}

static bool route_button(PanelInput *input, const SDL_Event *event)
{
    if (event->type == SDL_MOUSEBUTTONUP) {
        enqueue(input, event);
        input->press_in_panels = input->press_in_picture = false;
        return false;
    }
    input->press_in_panels = gui_covers(event->button.x, event->button.y);
    input->press_in_picture = !input->press_in_panels;
    enqueue(input, input->press_in_panels ? event : &(SDL_Event){.type = PRESS_IN_PICTURE});
    return input->press_in_panels;
}

bool panel_input_route(PanelInput *input, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return route_key(input, event);
    case SDL_TEXTINPUT:
        if (!input->explorer_has_key)
            enqueue(input, event);
        return !input->explorer_has_key;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return route_button(input, event);
    case SDL_MOUSEMOTION:
        input->mouse_x = event->motion.x;
        input->mouse_y = event->motion.y;
        if (!input->press_in_picture)
            enqueue(input, event);
        return input->press_in_panels;
    case SDL_MOUSEWHEEL:
        if (input->press_in_picture || !gui_covers(input->mouse_x, input->mouse_y))
            return false;
        enqueue(input, event);
        return true;
    default:
        return false;
    }
}

static bool needs_own_frame(const SDL_Event *event)
{
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP)
        return key_acts(&event->key.keysym);
    return event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP;
}

bool panel_input_feed(PanelInput *input, Action *action)
{
    *action = ACTION_NONE;
    if (input->pause_frames > 0) {
        // ImGui would repeat a key whose release waited out the pause.
        if (input->count > 0 && queued(input, 0)->type == SDL_KEYUP)
            feed_one(input);
        input->pause_frames--;
        return true;
    }
    if (input->count == 0)
        return false;
    bool alone = needs_own_frame(queued(input, 0));
    do
        *action = feed_one(input);
    while (!alone && *action == ACTION_NONE && input->count > 0 && !needs_own_frame(queued(input, 0)));
    return true;
}
