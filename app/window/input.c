// Turns SDL's events into motion and actions.
#include "app/explorer/explorer_state.h"

#define WHEEL_DOUBLINGS 0.5
#define SIDEWAYS_SCROLL 0.05  // picture heights for each notch
#define DRAG_MEMORY_MS 40.0   // over which a drag's speed is averaged
#define FLING_WITHIN_MS 50    // of the last movement, the button must be let go
#define LEAST_FLING_SPEED 0.3 // picture heights a second
#define LEAST_FLING_MS 30     // a drag that is over sooner is no hand's, and has no speed
#define LEAST_BOX 6           // pixels

static void track_pointer(Explorer *explorer, int x, int y)
{
    const GlWindow *gl_window = &explorer->gl_window;
    explorer->input.x = (x + 0.5) * gl_window->scale_x - gl_window->width / 2.0;
    explorer->input.y = (y + 0.5) * gl_window->scale_y - gl_window->height / 2.0;
}

static void hold(Explorer *explorer, Action action)
{
    explorer_take_control(explorer);
    motion_press(&explorer->motion, action);
}

static void let_go(Explorer *explorer, Action action)
{
    MotionControls controls = explorer_motion_controls(explorer);
    motion_release(&explorer->motion, action, &controls);
}

static void press_key(Explorer *explorer, const SDL_KeyboardEvent *key)
{
    Action action = action_for_key(key->keysym.sym, key->keysym.mod);
    if (key->repeat && action != ACTION_LIMIT_UP && action != ACTION_LIMIT_DOWN)
        return;
    if (action_is_held(action)) {
        explorer->input.held_by[action - ACTION_PAN_LEFT] = key->keysym.scancode;
        hold(explorer, action);
    } else {
        explorer_act(explorer, action);
    }
}

// By the key and not by its binding, since the modifiers may have changed meanwhile.
static void release_key(Explorer *explorer, SDL_Scancode key)
{
    for (int i = 0; i < HELD_ACTIONS; i++)
        if (explorer->input.held_by[i] == key) {
            explorer->input.held_by[i] = SDL_SCANCODE_UNKNOWN;
            let_go(explorer, (Action)(ACTION_PAN_LEFT + i));
        }
}

static void start_gesture(Explorer *explorer, Uint32 time)
{
    Input *input = &explorer->input;
    explorer_take_control(explorer);
    motion_fling(&explorer->motion, 0, 0);
    input->gesture = input->modifiers & KMOD_SHIFT  ? GESTURE_BOX
                     : input->modifiers & KMOD_CTRL ? GESTURE_TURN
                                                    : GESTURE_PAN;
    input->start_x = input->x;
    input->start_y = input->y;
    input->speed_x = input->speed_y = 0;
    input->pressed_at = input->dragged_at = time;
}

static void zoom_into_box(Explorer *explorer)
{
    const Input *input = &explorer->input;
    const GlWindow *gl_window = &explorer->gl_window;
    double width = fabs(input->x - input->start_x), height = fabs(input->y - input->start_y);
    if (fmax(width, height) < LEAST_BOX)
        return;
    View destination;
    view_init(&destination);
    view_copy(&destination, &explorer->location.view);
    view_pan(&destination, gl_window->height, (input->x + input->start_x) / 2,
             (input->y + input->start_y) / 2);
    view_zoom_about(&destination, gl_window->height, 0, 0,
                    1 / fmax(width / gl_window->width, height / gl_window->height));
    explorer_travel(explorer, &destination);
    view_clear(&destination);
}

static void end_gesture(Explorer *explorer, Uint32 time)
{
    Input *input = &explorer->input;
    if (input->gesture == GESTURE_BOX)
        zoom_into_box(explorer);
    else if (input->gesture == GESTURE_PAN && time - input->dragged_at <= FLING_WITHIN_MS &&
             input->dragged_at - input->pressed_at >= LEAST_FLING_MS && input->moves > 2 &&
             hypot(input->speed_x, input->speed_y) > LEAST_FLING_SPEED * explorer->gl_window.height)
        motion_fling(&explorer->motion, -input->speed_x, -input->speed_y);
    input->gesture = GESTURE_NONE;
    input->moves = 0;
}

static void press_button(Explorer *explorer, const SDL_MouseButtonEvent *button)
{
    track_pointer(explorer, button->x, button->y);
    if (button->button == SDL_BUTTON_LEFT)
        start_gesture(explorer, button->timestamp);
    else if (button->button == SDL_BUTTON_RIGHT || button->button == SDL_BUTTON_MIDDLE)
        hold(explorer, button->button == SDL_BUTTON_RIGHT ? ACTION_FLY_IN : ACTION_FLY_OUT);
    else if (button->button == SDL_BUTTON_X1 || button->button == SDL_BUTTON_X2)
        explorer_act(explorer, button->button == SDL_BUTTON_X1 ? ACTION_BACK : ACTION_FORWARD);
}

static void release_button(Explorer *explorer, const SDL_MouseButtonEvent *button)
{
    if (button->button == SDL_BUTTON_LEFT)
        end_gesture(explorer, button->timestamp);
    else if (button->button == SDL_BUTTON_RIGHT || button->button == SDL_BUTTON_MIDDLE)
        let_go(explorer, button->button == SDL_BUTTON_RIGHT ? ACTION_FLY_IN : ACTION_FLY_OUT);
}

static void drag(Explorer *explorer, double dx, double dy, Uint32 time)
{
    Input *input = &explorer->input;
    motion_pan_now(&explorer->motion, &explorer->location.view, explorer->gl_window.height, -dx, -dy);
    // A leaky sum of distance gives the recent speed, however the events are bunched in time.
    double kept = exp(-(double)(time - input->dragged_at) / DRAG_MEMORY_MS);
    input->speed_x = input->speed_x * kept + dx * 1e3 / DRAG_MEMORY_MS;
    input->speed_y = input->speed_y * kept + dy * 1e3 / DRAG_MEMORY_MS;
    input->dragged_at = time;
    input->moves++;
}

static void move_pointer(Explorer *explorer, const SDL_MouseMotionEvent *motion)
{
    Input *input = &explorer->input;
    double x = input->x, y = input->y;
    track_pointer(explorer, motion->x, motion->y);
    if (input->gesture == GESTURE_PAN)
        drag(explorer, input->x - x, input->y - y, motion->timestamp);
    else if (input->gesture == GESTURE_TURN)
        view_turn(&explorer->location.view,
                  atan2(y * input->x - x * input->y, x * input->x + y * input->y) * (180 / acos(-1)));
}

static void scroll(Explorer *explorer, const SDL_MouseWheelEvent *wheel)
{
    explorer_take_control(explorer);
    if (fabsf(wheel->preciseY) >= fabsf(wheel->preciseX))
        motion_zoom(&explorer->motion, wheel->preciseY * WHEEL_DOUBLINGS, explorer->input.x,
                    explorer->input.y);
    else
        explorer->motion.pan_x.remaining += wheel->preciseX * SIDEWAYS_SCROLL;
}

static void take_drop(Explorer *explorer, const SDL_DropEvent *drop)
{
    if (drop->type == SDL_DROPFILE)
        explorer_open_file(explorer, drop->file);
    else
        explorer_paste(explorer, drop->file);
    SDL_free(drop->file);
}

// On a keyboard without Latin letters, a letter key acts as the US one in its place.
static void name_key_in_latin(SDL_Keysym *key)
{
    if (key->sym > SDLK_DELETE && !(key->sym & SDLK_SCANCODE_MASK) && key->scancode >= SDL_SCANCODE_A &&
        key->scancode <= SDL_SCANCODE_Z)
        key->sym = SDLK_a + (SDL_Keycode)(key->scancode - SDL_SCANCODE_A);
}

void input_event(Explorer *explorer, SDL_Event *event)
{
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP)
        name_key_in_latin(&event->key.keysym);
    bool is_taken = panels_event(explorer->panels, event);
    switch (event->type) {
    case SDL_KEYDOWN:
        explorer->input.modifiers = event->key.keysym.mod;
        if (!is_taken)
            press_key(explorer, &event->key);
        break;
    case SDL_KEYUP:
        explorer->input.modifiers = event->key.keysym.mod;
        release_key(explorer, event->key.keysym.scancode);
        break;
    case SDL_MOUSEBUTTONDOWN:
        if (!is_taken)
            press_button(explorer, &event->button);
        break;
    case SDL_MOUSEBUTTONUP:
        release_button(explorer, &event->button);
        break;
    case SDL_MOUSEMOTION:
        if (!is_taken)
            move_pointer(explorer, &event->motion);
        break;
    case SDL_MOUSEWHEEL:
        if (!is_taken)
            scroll(explorer, &event->wheel);
        break;
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
        take_drop(explorer, &event->drop);
        break;
    case SDL_QUIT:
        explorer->quitting = true;
        break;
    default:
        break;
    }
}

void input_draw(const Explorer *explorer)
{
    const Input *input = &explorer->input;
    const GlWindow *gl_window = &explorer->gl_window;
    if (input->gesture != GESTURE_BOX)
        return;
    Viewport box = {(int)(gl_window->width / 2.0 + fmin(input->x, input->start_x)),
                    (int)(gl_window->height / 2.0 - fmax(input->y, input->start_y)),
                    (int)fabs(input->x - input->start_x), (int)fabs(input->y - input->start_y)};
    gl_frame(box, 1 + gl_window->height / 1400);
}
