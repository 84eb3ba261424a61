// Reads XaoS's .xpf: commands in parentheses, of which the last of each kind counts.
#include "render/formats/par_entries.h"
#include "render/formats/text_readers.h"
#include "render/formats/view_text.h"
#include "render/view/home.h"
#include "render/view/named_formulas.h"

#include <string.h>

enum {
    FORMULA,
    PLANE,
    PERTURBATION,
    JULIA,
    JULIA_SEED,
    VIEW,
    ANGLE,
    MAX_ITER,
    USER_TEXT,
    USER_START,
    COMMAND_COUNT
};

#define SHIP_TEXT "(abs(re(z))+i*abs(im(z)))^2+c"

// With the values that (initstate) gives them.
static const char *const commands[COMMAND_COUNT][2] = {
    {"formula", "'mandel"}, {"plane", "0"},       {"perturbation", "0 0"},
    {"julia", "#f"},        {"juliaseed", "0 0"}, {"view", "-0.75 0 2.5 2.5"},
    {"angle", "0"},         {"maxiter", "170"},   {"usrform", SHIP_TEXT},
    {"usrformInit", ""},
};

static void reset(Field state[COMMAND_COUNT])
{
    for (int i = 0; i < COMMAND_COUNT; i++)
        state[i] = (Field){commands[i][0], span_of(commands[i][1]), 0};
}

// The size of the text before the next parenthesis that is not in a string.
static size_t size_of_command(Span text)
{
    bool quoted = false;
    size_t size = 0;
    for (; size < text.size && (quoted || (text.at[size] != '(' && text.at[size] != ')')); size++)
        quoted = text.at[size] != '\n' && quoted != (text.at[size] == '"');
    return size;
}

// Whether a command that is not read only turns off what is not drawn here.
static bool has_no_effect(Span name, Span arguments)
{
    Span first = span_word(&arguments);
    if (span_is(name, "filter"))
        return span_is(span_trim(arguments), "#f");
    return name.size == 0 ||
           (span_is_among(name, "incoloring outcoloring intcoloring outtcoloring shiftpalette") &&
            span_is(first, "0"));
}

// Returns the command's index, or COMMAND_COUNT.
static int find_command(Span name)
{
    int index = 0;
    while (index < COMMAND_COUNT && !span_is(name, commands[index][0]))
        index++;
    return index;
}

static bool run_commands(Cursor text, Field state[COMMAND_COUNT], LeftOut *left_out, Error *error)
{
    bool is_position = false;
    int views = 0;
    reset(state);
    while (text.rest.size) {
        if (*cursor_take(&text, 1).at != '(')
            continue;
        int line = text.line;
        Span arguments = cursor_take(&text, size_of_command(text.rest));
        Span name = span_word(&arguments);
        if (span_is(name, "initstate"))
            reset(state);
        is_position |= span_is(name, "initstate") || span_is(name, "view");
        int index = find_command(name);
        if (index == COMMAND_COUNT) {
            if (!span_is(name, "initstate") && !has_no_effect(name, arguments))
                left_out_add_text(left_out, "(%s)", span_excerpt(name).text);
            continue;
        }
        views += index == VIEW;
        state[index] = (Field){commands[index][0], span_trim(arguments), line};
        if (!span_starts_with(text.rest, ")"))
            return field_fail(state[index], error, "is cut short: its closing parenthesis is missing");
    }
    if (views > 1)
        left_out_add_text(left_out, "every (view) but the last");
    return is_position || error_set(error, ERROR_BAD_INPUT, "not a XaoS position: it has no (view ...)");
}

static bool has_decimal_mark(Span number)
{
    return span_holds(number, '.') || span_holds(number, ',');
}

// Whether the word after a line break may be more of the number before it: it has no sign and no second
// point.
static bool is_wrapped(Span number, Span word)
{
    Span gap = span_between(number.at + number.size, word.at);
    if (word.size == 0 || !span_starts_with(gap, "\n"))
        return false;
    return strchr("eE+-", number.at[number.size - 1]) ||
           (!strchr("+-", *word.at) &&
            !(has_decimal_mark(word) && (number.size > 2 || has_decimal_mark(number))));
}

// Returns how many numbers there are, and keeps the first `count`.
static int take_numbers(Field field, bool join, int count, Field *parts)
{
    int found = 0;
    Span rest = field.value;
    for (Span word = span_word(&rest); word.size; found++) {
        Span number = word;
        for (word = span_word(&rest); join && is_wrapped(number, word); word = span_word(&rest))
            number = span_between(number.at, word.at + word.size);
        if (found < count)
            parts[found] = field_part(field, number);
    }
    return found;
}

// Joins wrapped pieces only where there are too many words, and only where that can be done in one way.
static bool split_numbers(Field field, int count, Field *parts, Error *error)
{
    int words = take_numbers(field, false, count, parts);
    int numbers = words > count ? take_numbers(field, true, count, parts) : words;
    if (words > count && numbers < count)
        return field_fail(field, error, "is wrapped so that its %d numbers are in doubt: put it on one line",
                          count);
    return numbers == count || field_fail(field, error, "must be %d numbers", count);
}

// Whether a user's formula is this text, but for quotes, blanks and letter case.
static bool is_user_text(Span given, const char *text)
{
    for (size_t i = 0; i < given.size; i++)
        if (!strchr("\" \n", given.at[i]) && (!*text || SDL_tolower((uint8_t)given.at[i]) != *text++))
            return false;
    return !*text;
}

static bool find_formula(const Field state[COMMAND_COUNT], FoldedPower *parts, Error *error)
{
    static const struct {
        const char *name;
        FoldedPower parts;
    } formulas[] = {
        {"mandel", {0, 2, 0}},       {"mandel3", {0, 3, 0}},
        {"mandel4", {0, 4, 0}},      {"mandel5", {0, 5, 0}},
        {"mandel6", {0, 6, 0}},      {"mandel9", {0, 9, 0}},
        {"mbar", {FOLD_NEGY, 2, 0}}, {"user", {FOLD_ABSX | FOLD_ABSY, 2, 0}},
    };
    Span name = state[FORMULA].value;
    if (span_starts_with(name, "'"))
        name = (Span){name.at + 1, name.size - 1};
    Field text = state[USER_TEXT];
    Field start = state[USER_START];
    if (span_is(name, "user") && !is_user_text(text.value, SHIP_TEXT))
        return refuse_formula(error, text.line, "the user's own, %s", span_excerpt(text.value).text);
    if (span_is(name, "user") && !is_user_text(start.value, ""))
        return refuse_formula(error, start.line, "one with a start of its own (%s)", start.name);
    for (size_t i = 0; i < SDL_arraysize(formulas); i++) {
        *parts = formulas[i].parts;
        if (span_is(name, formulas[i].name))
            return true;
    }
    return refuse_formula(error, state[FORMULA].line, "%s", span_excerpt(state[FORMULA].value).text);
}

// XaoS starts at z = c + perturbation.
static bool read_formula(const Field state[COMMAND_COUNT], bool is_julia, View *view, Error *error)
{
    Field numbers[2] = {0};
    FoldedPower parts = {0};
    int plane = 0;
    if (!find_formula(state, &parts, error) || !field_int(state[PLANE], 0, INT32_MAX, &plane, error))
        return false;
    if (plane != 0)
        return refuse_formula(error, state[PLANE].line, "drawn in plane %d", plane);
    view->formula.lines[0] = line_of_folded_power(parts);
    if (is_julia)
        return true;
    if (!split_numbers(state[PERTURBATION], 2, numbers, error) ||
        !view_read_seed(view, (PointFields){numbers[0], numbers[1]}, error))
        return false;
    if (parts.before & FOLD_ABSY && view_has_seed(view))
        return refuse_formula(error, state[PERTURBATION].line, "the Burning Ship with a perturbation");
    PlanePoint seed = seed_of_offset((PlanePoint){view->seed_re, view->seed_im}, parts.power);
    view->seed_re = seed.re;
    view->seed_im = parts.before & FOLD_NEGY ? 0 - seed.im : seed.im;
    return true;
}

// The view is a centre and a box, all of which must show in a window of 4:3 or wider.
static bool read_view(const Field state[COMMAND_COUNT], bool is_julia, View *view, Error *error)
{
    Field box[4] = {0};
    Field seed[2] = {0};
    Magnitude width = {0};
    Magnitude height = {0};
    double angle = 0;
    if (!split_numbers(state[VIEW], 4, box, error) || !field_magnitude(box[2], &width, error) ||
        !field_magnitude(box[3], &height, error) || !field_number(state[ANGLE], &angle, error) ||
        (is_julia && !split_numbers(state[JULIA_SEED], 2, seed, error)))
        return false;
    if (magnitude_less(height, magnitude_scale(width, 0.75)))
        height = magnitude_scale(width, 0.75);
    view->matrix = matrix_from_parts((MatrixParts){.mirrored = true, .rotation = -angle});
    return view_set_zoom(view, magnitude_divide(magnitude_make(4, 0), height), state[VIEW], error) &&
           view_read_points(view, (PointFields){box[0], box[1]}, (PointFields){seed[0], seed[1]}, error);
}

bool xpf_read(Reading *reading, Error *error)
{
    if (reading->colours_only) // XaoS names a random palette by its seed
        return true;
    strip_comments(reading->text);
    Field state[COMMAND_COUNT];
    bool is_julia = false;
    if (!run_commands((Cursor){span_of(reading->text), 1}, state, &reading->left_out, error))
        return false;
    if (state[VIEW].line == 0)
        reading_note(reading, "it has no (view ...), so the view is the whole set");
    View *view = &reading->location.view;
    if (!field_switch(state[JULIA], &is_julia, error) || !read_formula(state, is_julia, view, error) ||
        !read_limit(state[MAX_ITER], &reading->location.limit, error) ||
        !read_view(state, is_julia, view, error))
        return false;
    if (state[VIEW].line == 0 && !view_is_quadratic(view))
        view_go_home(view);
    reading_note_rounded_seed(reading);
    return true;
}
