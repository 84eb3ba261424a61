#include "render/formats/text_readers.h"

#include "render/base/file.h"
#include "render/base/log.h"
#include "render/formats/palette_file.h"
#include "render/view/named_formulas.h"

#include <math.h>
#include <stdarg.h>

void reading_begin(Reading *reading, const Colouring *colouring)
{
    location_init(&reading->location);
    reading->location.colouring = *colouring;
    reading->location.colouring.fit = (ColourFit){0};
}

bool reading_hand_over(Reading *reading, Colouring *colouring, Location *location, Error *error)
{
    if (reading->colours_only && !reading->has_colours)
        return error_set(error, ERROR_BAD_INPUT, "it holds no %s",
                         reading->wants_palette ? "palette" : "view and no palette");
    if (reading->colours_only || !location) {
        reading->location.colouring.fit = colouring->fit;
        *colouring = reading->location.colouring;
        return true;
    }
    if (!location_check(&reading->location, error))
        return false;
    location_copy(location, &reading->location);
    return true;
}

bool refuse_formula(Error *error, int line, const char *format, ...)
{
    char name[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    error_set(error, ERROR_BAD_INPUT, "the formula is %s, which Mandelscope does not draw", name);
    return error_at_line(error, line);
}

void formula_drop_plain_repeats(Formula *formula)
{
    for (int i = 0; i < formula->line_count; i++)
        if (formula->lines[i].count != 1 || formula->lines[i].operations[0].opcode != OPCODE_SQR)
            return;
    *formula = formula_quadratic();
}

PlanePoint seed_of_offset(PlanePoint offset, int power)
{
    double modulus = pow(hypot(offset.re, offset.im), 1.0 / power);
    double angle = atan2(offset.im, offset.re) / power;
    return (PlanePoint){modulus * cos(angle) + 0.0, modulus * sin(angle) + 0.0};
}

void reading_note_rounded_seed(Reading *reading)
{
    enum { SHOWS_FROM_BITS = 44 };
    const View *view = &reading->location.view;
    if (view_has_seed(view) && view->zoom.exponent > SHOWS_FROM_BITS)
        reading_note(reading, "its seed is kept to 16 digits, so a view this deep may differ");
}

bool read_limit(Field field, uint64_t *limit, Error *error)
{
    if (!span_is(span_trim(field.value), "auto"))
        return field_count(field, 1, SCENE_MAX_LIMIT, limit, error);
    *limit = LOCATION_AUTOMATIC_LIMIT;
    return true;
}

bool read_whole_power(PlanePoint exponent, Field formula, int line, int *power, Error *error)
{
    *power = (int)exponent.re;
    return (exponent.im == 0 && *power == exponent.re && *power >= FORMULA_MIN_POWER &&
            *power <= FORMULA_MAX_POWER) ||
           refuse_formula(error, line, "%s=%s with the power %g%+gi", formula.name,
                          span_excerpt(formula.value).text, exponent.re, exponent.im);
}

void reading_set_nearest_radius(Reading *reading, double given)
{
    double radius = fmin(fmax(given, SCENE_MIN_ESCAPE_RADIUS), SCENE_MAX_ESCAPE_RADIUS);
    reading->location.escape_radius = radius;
    if (radius != given)
        reading_note(reading, "its escape radius, %g, becomes %g", given, radius);
}

bool read_nearest_radius(Field field, Reading *reading, Error *error)
{
    double given = reading->location.escape_radius;
    if (!field_real(field, 0, 1e300, &given, error))
        return false;
    reading_set_nearest_radius(reading, given);
    return true;
}

void reading_note(Reading *reading, const char *format, ...)
{
    if (*reading->notice)
        SDL_strlcat(reading->notice, "; ", sizeof reading->notice);
    size_t used = SDL_strlen(reading->notice);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reading->notice + used, sizeof reading->notice - used, format, arguments);
    va_end(arguments);
}

void reading_tell(Reading *reading)
{
    if (reading->colours_only && !reading->wants_palette &&
        !(reading->path && palette_file_has_extension(reading->path)))
        reading_note(reading, "only colours were found in it, so the view is unchanged");
    char text[sizeof reading->notice + sizeof reading->left_out.names + 32];
    SDL_strlcpy(text, reading->notice, sizeof text);
    left_out_describe(&reading->left_out, text, sizeof text);
    const char *name = reading->path ? path_name(reading->path) : "pasted text";
    // A notice is given only once, which suits palettes, as the window reads its own unasked.
    if (*text && reading->wants_palette)
        log_notice("%s: %s", name, text);
    else if (*text)
        log_error("%s: %s", name, text);
}

Palette *reading_begin_palette(Reading *reading, Span name, PaletteBlend blend)
{
    reading->location.colouring.layers[0].uses_waves = false;
    Palette *palette = &reading->location.colouring.layers[0].palette;
    if (name.size == 0 && reading->path)
        name = span_between(path_name(reading->path), path_extension(reading->path));
    text_copy_line(palette->name, sizeof palette->name, name);
    palette->blend = blend;
    palette->stop_count = 0;
    reading->has_colours = true;
    return palette;
}

void palette_spread(Palette *palette, const Srgb *colours, int count)
{
    palette->stop_count = count;
    for (int i = 0; i < count; i++)
        palette->stops[i] = (PaletteStop){(float)i / (float)count, colours[i]};
}
