#include "render/formats/text_readers.h"

#include "render/base/file.h"

#include <math.h>
#include <stdarg.h>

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

bool read_nearest_radius(Field field, Reading *reading, Error *error)
{
    double *radius = &reading->location.escape_radius;
    double given = *radius;
    if (!field_real(field, 0, 1e300, &given, error))
        return false;
    *radius = fmin(fmax(given, SCENE_MIN_ESCAPE_RADIUS), SCENE_MAX_ESCAPE_RADIUS);
    if (*radius != given)
        reading_note(reading, "its escape radius, %g, becomes %g", given, *radius);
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

void reading_note_entry(Reading *reading, Span name, int count)
{
    if (count > 1)
        reading_note(reading, "took '%s' of %d entries (--entry picks another)", span_excerpt(name).text,
                     count);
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
