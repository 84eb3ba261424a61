#include "app/window/input.h"

#include "app/explorer/skew.h"

#include <SDL_timer.h>
#include <stdlib.h>

#define WHEEL_DOUBLINGS 0.5
#define SIDEWAYS_SCROLL 0.05  // picture heights for each notch
#define DRAG_MEMORY_MS 40.0   // over which a drag's speed is averaged
#define FLING_WITHIN_MS 50    // of the last movement, the button must be let go
#define LEAST_FLING_SPEED 0.3 // picture heights a second
#define LEAST_FLING_MS 30     // a drag that is over sooner is no hand's, and has no speed
#define LEAST_BOX 6           // pixels
#define CLICK_SLACK 0.008     // picture heights that the pointer may stray in a click
#define HOLD_MS 250           // after which the right button flies, and opens no menu
#define DOUBLE_CLICK_DOUBLINGS 2

static void track_pointer(Explorer *explorer, int x, int y)
{
    const GlWindow *gl_window = &explorer->gl_window;
    explorer->pointer.x = (x + 0.5) * gl_window->scale_x - gl_window->width / 2.0;
    explorer->pointer.y = (y + 0.5) * gl_window->scale_y - gl_window->height / 2.0;
}

static void hold(Explorer *explorer, Action action)
{
    navigation_take_control(&explorer->navigation);
    motion_press(&explorer->navigation.motion, action);
}

static void let_go(Explorer *explorer, Action action)
{
    MotionControls controls = explorer_motion_controls(explorer);
    motion_release(&explorer->navigation.motion, action, &controls);
}

static void press_key(Input *input, const SDL_KeyboardEvent *key)
{
    Explorer *explorer = input->explorer;
    Action action = action_for_key(key->keysym.sym, key->keysym.mod);
    if (key->repeat && action != ACTION_LIMIT_UP && action != ACTION_LIMIT_DOWN)
        return;
    if (action_is_held(action)) {
        input->held_by[action - ACTION_PAN_LEFT] = key->keysym.scancode;
        hold(explorer, action);
    } else {
        panels_act(input->panels, action);
    }
}

// By the key and not by its binding, since the modifiers may have changed meanwhile.
static void release_key(Input *input, SDL_Scancode key)
{
    Explorer *explorer = input->explorer;
    for (int i = 0; i < HELD_ACTIONS; i++)
        if (input->held_by[i] == key) {
            input->held_by[i] = SDL_SCANCODE_UNKNOWN;
            let_go(explorer, (Action)(ACTION_PAN_LEFT + i));
        }
}

static void start_gesture(Input *input, Uint32 time)
{
    Explorer *explorer = input->explorer;
    navigation_take_control(&explorer->navigation);
    motion_fling(&explorer->navigation.motion, 0, 0);
    bool shift = explorer->pointer.modifiers & KMOD_SHIFT, control = explorer->pointer.modifiers & KMOD_CTRL;
    explorer->navigation.gesture =
        control ? (shift ? GESTURE_STRETCH : GESTURE_TURN) : (shift ? GESTURE_BOX : GESTURE_PAN);
    input->start_x = explorer->pointer.x;
    input->start_y = explorer->pointer.y;
    input->speed_x = input->speed_y = 0;
    input->has_left_start = false;
    input->pressed_at = input->dragged_at = time;
}

static void zoom_into_box(Input *input)
{
    Explorer *explorer = input->explorer;
    const GlWindow *gl_window = &explorer->gl_window;
    double width = fabs(explorer->pointer.x - input->start_x),
           height = fabs(explorer->pointer.y - input->start_y);
    if (fmax(width, height) < LEAST_BOX)
        return;
    View destination;
    view_init(&destination);
    view_copy(&destination, &explorer->navigation.location.view);
    view_pan(&destination, gl_window->height, (explorer->pointer.x + input->start_x) / 2,
             (explorer->pointer.y + input->start_y) / 2);
    view_zoom_about(&destination, gl_window->height, 0, 0,
                    1 / fmax(width / gl_window->width, height / gl_window->height));
    navigation_travel(&explorer->navigation, &destination, explorer->gl_window.height);
    view_clear(&destination);
}

static void end_gesture(Input *input, Uint32 time)
{
    Explorer *explorer = input->explorer;
    if (explorer->navigation.gesture == GESTURE_BOX)
        zoom_into_box(input);
    else if (explorer->navigation.gesture == GESTURE_PAN && time - input->dragged_at <= FLING_WITHIN_MS &&
             input->dragged_at - input->pressed_at >= LEAST_FLING_MS && input->moves > 2 &&
             hypot(input->speed_x, input->speed_y) > LEAST_FLING_SPEED * explorer->gl_window.height)
        motion_fling(&explorer->navigation.motion, -input->speed_x, -input->speed_y);
    explorer->navigation.gesture = GESTURE_NONE;
    input->moves = 0;
}

// The second click of a pair zooms, unless the first has gone to a mark.
static void click(Input *input, int clicks)
{
    Explorer *explorer = input->explorer;
    ClickKind first = clicks > 1 ? input->last_click : CLICK_NONE;
    input->last_click = CLICK_NONE;
    if (first == CLICK_SINGLE)
        motion_zoom(&explorer->navigation.motion,
                    explorer->pointer.modifiers & KMOD_SHIFT ? -DOUBLE_CLICK_DOUBLINGS
                                                             : DOUBLE_CLICK_DOUBLINGS,
                    explorer->pointer.x, explorer->pointer.y);
    else
        input->last_click = marks_click(explorer) ? CLICK_ON_MARK : CLICK_SINGLE;
}

static void press_button(Input *input, const SDL_MouseButtonEvent *button)
{
    Explorer *explorer = input->explorer;
    track_pointer(explorer, button->x, button->y);
    if (button->button == SDL_BUTTON_LEFT) {
        if (button->clicks == 1 || input->last_click != CLICK_ON_MARK) // which would stop the flight there
            start_gesture(input, button->timestamp);
    } else if (button->button == SDL_BUTTON_RIGHT) {
        input->is_right_undecided = true;
        input->right_pressed_at = button->timestamp;
    } else if (button->button == SDL_BUTTON_MIDDLE) {
        hold(explorer, ACTION_FLY_OUT);
    } else if (button->button == SDL_BUTTON_X1 || button->button == SDL_BUTTON_X2) {
        panels_act(input->panels, button->button == SDL_BUTTON_X1 ? ACTION_BACK : ACTION_FORWARD);
    }
}

static void release_button(Input *input, const SDL_MouseButtonEvent *button)
{
    Explorer *explorer = input->explorer;
    if (button->button == SDL_BUTTON_LEFT) {
        bool is_click = explorer->navigation.gesture != GESTURE_NONE && !input->has_left_start;
        if (is_click)
            explorer->navigation.gesture = GESTURE_NONE;
        end_gesture(input, button->timestamp);
        if (is_click)
            click(input, button->clicks);
        else
            input->last_click = CLICK_NONE;
    } else if (button->button == SDL_BUTTON_RIGHT) {
        if (input->is_right_undecided)
            panels_open_menu(input->panels, false);
        input->is_right_undecided = false;
        let_go(explorer, ACTION_FLY_IN);
    } else if (button->button == SDL_BUTTON_MIDDLE) {
        let_go(explorer, ACTION_FLY_OUT);
    }
}

static void drag(Input *input, double dx, double dy, Uint32 time)
{
    Explorer *explorer = input->explorer;
    motion_pan_now(&explorer->navigation.motion, &explorer->navigation.location.view,
                   explorer->gl_window.height, -dx, -dy);
    // A leaky sum of distance gives the recent speed, however the events are bunched in time.
    double kept = exp(-(double)(time - input->dragged_at) / DRAG_MEMORY_MS);
    input->speed_x = input->speed_x * kept + dx * 1e3 / DRAG_MEMORY_MS;
    input->speed_y = input->speed_y * kept + dy * 1e3 / DRAG_MEMORY_MS;
    input->dragged_at = time;
    input->moves++;
}

static void move_pointer(Input *input, const SDL_MouseMotionEvent *motion)
{
    Explorer *explorer = input->explorer;
    double x = explorer->pointer.x, y = explorer->pointer.y;
    track_pointer(explorer, motion->x, motion->y);
    input->has_left_start |=
        hypot(explorer->pointer.x - input->start_x, explorer->pointer.y - input->start_y) >
        fmax(CLICK_SLACK * explorer->gl_window.height, 3);
    if (explorer->navigation.gesture == GESTURE_PAN)
        drag(input, explorer->pointer.x - x, explorer->pointer.y - y, motion->timestamp);
    else if (explorer->navigation.gesture == GESTURE_TURN)
        view_turn(&explorer->navigation.location.view,
                  atan2(y * explorer->pointer.x - x * explorer->pointer.y,
                        x * explorer->pointer.x + y * explorer->pointer.y) *
                      (180 / acos(-1)));
    else if (explorer->navigation.gesture == GESTURE_STRETCH)
        view_stretch_about(&explorer->navigation.location.view, explorer->gl_window.height, 0, 0,
                           stretch_by_drag(x, y, explorer->pointer.x, explorer->pointer.y));
}

static void scroll(Explorer *explorer, const SDL_MouseWheelEvent *wheel)
{
    navigation_take_control(&explorer->navigation);
    if (fabsf(wheel->preciseY) >= fabsf(wheel->preciseX))
        motion_zoom(&explorer->navigation.motion, wheel->preciseY * WHEEL_DOUBLINGS, explorer->pointer.x,
                    explorer->pointer.y);
    else
        explorer->navigation.motion.pan_x.remaining += wheel->preciseX * SIDEWAYS_SCROLL;
}

static void take_drop(Input *input, const SDL_DropEvent *drop)
{
    if (drop->type == SDL_DROPFILE) {
        panels_open_file(input->panels, drop->file);
    } else {
        builder_add_span(&input->dropped, span_of(drop->file));
        builder_add(&input->dropped, "\n");
    }
    SDL_free(drop->file);
}

static void end_drop(Input *input)
{
    if (input->dropped.size == 0 && !input->dropped.failed)
        return;
    Error error;
    char *text = builder_finish(&input->dropped, &error);
    input->dropped = (Builder){0};
    if (text)
        explorer_paste(input->explorer, text);
    else
        explorer_say(input->explorer, true, "%s", error.text);
    free(text);
}

// On a keyboard without Latin letters, a letter key acts as the US one in its place.
static void name_key_in_latin(SDL_Keysym *key)
{
    if (key->sym > SDLK_DELETE && !(key->sym & SDLK_SCANCODE_MASK) && key->scancode >= SDL_SCANCODE_A &&
        key->scancode <= SDL_SCANCODE_Z)
        key->sym = SDLK_a + (SDL_Keycode)(key->scancode - SDL_SCANCODE_A);
}

void input_event(Input *input, SDL_Event *event)
{
    Explorer *explorer = input->explorer;
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP)
        name_key_in_latin(&event->key.keysym);
    bool is_taken = panels_event(input->panels, event);
    switch (event->type) {
    case SDL_KEYDOWN:
        explorer->pointer.modifiers = event->key.keysym.mod;
        if (!is_taken)
            press_key(input, &event->key);
        break;
    case SDL_KEYUP:
        explorer->pointer.modifiers = event->key.keysym.mod;
        release_key(input, event->key.keysym.scancode);
        break;
    case SDL_MOUSEBUTTONDOWN:
        if (!is_taken)
            press_button(input, &event->button);
        break;
    case SDL_MOUSEBUTTONUP:
        release_button(input, &event->button);
        break;
    case SDL_MOUSEMOTION:
        if (!is_taken)
            move_pointer(input, &event->motion);
        break;
    case SDL_MOUSEWHEEL:
        if (!is_taken)
            scroll(explorer, &event->wheel);
        break;
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
        take_drop(input, &event->drop);
        break;
    case SDL_DROPCOMPLETE:
        end_drop(input);
        break;
    case SDL_QUIT:
        panels_act(input->panels, ACTION_QUIT);
        break;
    default:
        break;
    }
}

void input_tick(Input *input)
{
    if (!input->is_right_undecided)
        return;
    input->explorer->frames_due = SDL_max(input->explorer->frames_due, 2);
    input->is_right_undecided = SDL_GetTicks() - input->right_pressed_at < HOLD_MS;
    if (!input->is_right_undecided)
        hold(input->explorer, ACTION_FLY_IN);
}

void input_clear(Input *input)
{
    free(input->dropped.text);
    input->dropped = (Builder){0};
}

void input_draw(const Input *input)
{
    const Explorer *explorer = input->explorer;
    const GlWindow *gl_window = &explorer->gl_window;
    if (explorer->navigation.gesture != GESTURE_BOX)
        return;
    Viewport box = {(int)(gl_window->width / 2.0 + fmin(explorer->pointer.x, input->start_x)),
                    (int)(gl_window->height / 2.0 - fmax(explorer->pointer.y, input->start_y)),
                    (int)fabs(explorer->pointer.x - input->start_x),
                    (int)fabs(explorer->pointer.y - input->start_y)};
    gl_frame(box, 1 + gl_window->height / 1400);
}
