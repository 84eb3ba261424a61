#include "app/panels/input.h"

#include "app/panels/gui.h"

static SDL_Event *queued(PanelInput *input, int index)
{
    return &input->queue[(input->first + index) % PANEL_INPUT_CAPACITY];
}

static void feed_one(PanelInput *input)
{
    gui_feed(queued(input, 0));
    input->first = (input->first + 1) % PANEL_INPUT_CAPACITY;
    input->count--;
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

static bool is_typing(const PanelInput *input)
{
    return gui_is_typing() || (input->pause_frames > 0 && input->expects_text);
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
        return gui_has_popup() || (is_typing(input) && input->escape_leaves_text);
    if (!is_typing(input))
        return (input->has_keyboard || gui_has_popup()) && is_navigation_key(key->sym);
    bool is_command = (key->mod & KMOD_CTRL) && !(key->mod & KMOD_ALT); // Windows sends both for AltGr
    return key_acts(key) || !(is_command || (key->sym >= SDLK_F1 && key->sym <= SDLK_F12));
}

static bool route_key(PanelInput *input, const SDL_Event *event)
{
    bool down = event->type == SDL_KEYDOWN;
    bool wanted = down && wants_key(input, &event->key.keysym);
    if (down)
        input->drops_text = !wanted;
    if (!event->key.repeat && (wanted || !down || !key_acts(&event->key.keysym)))
        enqueue(input, event);
    return wanted;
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
    input->has_keyboard = false;
    if (input->press_in_panels)
        enqueue(input, event);
    else
        gui_drop_focus();
    return input->press_in_panels;
}

bool panel_input_route(PanelInput *input, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return route_key(input, event);
    case SDL_TEXTINPUT:
        if (input->drops_text || !is_typing(input))
            return false;
        enqueue(input, event);
        return true;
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

bool panel_input_feed(PanelInput *input)
{
    if (input->pause_frames > 0) {
        input->pause_frames--;
        return true;
    }
    if (input->count == 0)
        return false;
    if (needs_own_frame(queued(input, 0)))
        feed_one(input);
    else
        while (input->count > 0 && !needs_own_frame(queued(input, 0)))
            feed_one(input);
    return true;
}
