#include "tests/window/random_input.h"

#include "app/explorer/actions.h"
#include "render/formats/text.h"
#include "tests/check.h"

enum { BOUND_KEYS_A_LINE = 6, PANEL_WIDTH = 372, TOOLBAR_Y = 28 };

static int below(RandomInput *input, int bound)
{
    return (int)random_between(&input->seed, 0, bound);
}

#define one_of(input, choices) (choices)[below(input, (int)SDL_arraysize(choices))]

static const char *x_name(SDL_Keycode key)
{
    static const struct {
        SDL_Keycode key;
        const char *name;
    } names[] = {{SDLK_SPACE, "space"},          {SDLK_PLUS, "plus"},       {SDLK_EQUALS, "equal"},
                 {SDLK_MINUS, "minus"},          {SDLK_COMMA, "comma"},     {SDLK_KP_PLUS, "KP_Add"},
                 {SDLK_KP_MINUS, "KP_Subtract"}, {SDLK_PAGEUP, "Prior"},    {SDLK_PAGEDOWN, "Next"},
                 {SDLK_BACKSPACE, "BackSpace"},  {SDLK_APPLICATION, "Menu"}};
    for (size_t i = 0; i < SDL_arraysize(names); i++)
        if (names[i].key == key)
            return names[i].name;
    return SDL_GetKeyName(key);
}

static void refill_keys(RandomInput *input)
{
    for (int i = 0; i < (int)binding_count * BINDING_KEYS && input->keys_left < RANDOM_INPUT_MOST_KEYS; i++) {
        const Binding *binding = &bindings[i / BINDING_KEYS];
        if (binding->action != ACTION_QUIT && binding->chords[i % BINDING_KEYS].key != SDLK_UNKNOWN)
            input->keys[input->keys_left++] = i;
    }
}

static void add_bound_key(RandomInput *input, Builder *line)
{
    if (input->keys_left == 0)
        refill_keys(input);
    int *drawn = &input->keys[below(input, input->keys_left)];
    const Binding *binding = &bindings[*drawn / BINDING_KEYS];
    Chord chord = binding->chords[*drawn % BINDING_KEYS];
    *drawn = input->keys[--input->keys_left];
    input->passes += input->keys_left == 0;

    char name[64];
    const char letter[] = {(char)chord.key, '\0'};
    SDL_snprintf(name, sizeof name, "%s%s%s%s", chord.modifiers & KMOD_CTRL ? "ctrl+" : "",
                 chord.modifiers & KMOD_ALT ? "alt+" : "", chord.modifiers & KMOD_SHIFT ? "shift+" : "",
                 chord.key >= SDLK_a && chord.key <= SDLK_z ? letter : x_name(chord.key));
    if (action_is_held(binding->action) && below(input, 2))
        builder_add(line, " keydown %s sleep 0.%d keyup %s", name, 1 + below(input, 4), name);
    else
        builder_add(line, " key %s", name);
    if (below(input, 8) == 0) // twice, before the first has had its effect
        builder_add(line, " key %s", name);
}

static void add_move(RandomInput *input, Builder *line, int left, int width)
{
    int x = left + below(input, width);
    builder_add(line, " mousemove %d %d", x, below(input, input->height));
}

static void add_panel_keys(RandomInput *input, Builder *line)
{
    static const char *const keys[] = {"Down",        "Down",   "Down",   "Up",  "Left", "Right",
                                       "shift+Right", "Return", "Return", "End", "Tab",  "Escape"};
    for (int i = below(input, 6); i >= 0; i--)
        builder_add(line, " key %s", one_of(input, keys));
}

static void add_typing(RandomInput *input, Builder *line)
{
    static const char *const texts[] = {"0",       "1",          "3 0 0", "period 2 8", "minus 1 period 4",
                                        "1 e 4 0", "x percent s"};
    builder_add(line, " key %s Return", one_of(input, texts));
}

static void add_drag(RandomInput *input, Builder *line)
{
    static const char *const modifiers[] = {NULL, NULL, "shift", "ctrl"};
    const char *modifier = one_of(input, modifiers);
    add_move(input, line, 0, input->width);
    if (modifier)
        builder_add(line, " keydown %s", modifier);
    builder_add(line, " mousedown 1");
    for (int i = below(input, 4); i >= 0; i--) {
        add_move(input, line, 0, input->width);
        builder_add(line, " sleep 0.02");
    }
    builder_add(line, " mouseup 1");
    if (modifier)
        builder_add(line, " keyup %s", modifier);
}

static void add_button(RandomInput *input, Builder *line)
{
    static const int buttons[] = {2, 3, 3, 4, 4, 4, 5, 6, 7, 8, 9};
    int button = one_of(input, buttons);
    add_move(input, line, 0, input->width);
    if (button <= 3)
        builder_add(line, " mousedown %d sleep 0.%d mouseup %d", button, 1 + below(input, 4), button);
    else
        builder_add(line, " click --repeat %d --delay 10 %d", 1 + below(input, 6), button);
}

static void add_panel_clicks(RandomInput *input, Builder *line)
{
    int width = SDL_min(PANEL_WIDTH, input->width), left = input->width - width;
    if (below(input, 2))
        builder_add(line, " mousemove %d %d click --delay 30 1", left + below(input, width), TOOLBAR_Y);
    for (int i = below(input, 3); i >= 0; i--) {
        add_move(input, line, left, width);
        builder_add(line, " click --repeat %d --delay 30 1", 1 + (below(input, 5) == 0));
    }
}

char *random_input_next(RandomInput *input, Error *error)
{
    static void (*const others[])(RandomInput * input, Builder * line) = {
        add_panel_keys, add_panel_keys, add_panel_clicks, add_panel_clicks, add_typing, add_drag, add_button};
    Builder line = {0};
    for (int i = 0; i < BOUND_KEYS_A_LINE; i++) {
        add_bound_key(input, &line);
        if (below(input, 3) > 0)
            one_of(input, others)(input, &line);
    }
    return builder_finish(&line, error);
}
