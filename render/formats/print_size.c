#include "render/formats/print_size.h"

#include "render/view/scene.h"

#include <math.h>

static const struct {
    const char *name;
    double in_an_inch;
} units[] = {
    {"mm", 10 * CM_IN_AN_INCH}, {"cm", CM_IN_AN_INCH}, {"in", 1}, {"inch", 1}, {"inches", 1}, {"\"", 1}};

int print_pixels(double inches, int dpi)
{
    return (int)fmin(fmax(round(inches * dpi), 1), SCENE_MAX_SIDE + 1);
}

// Takes the unit off the end, and returns how many of it make an inch; 0 if there is none.
static double take_unit(Span *text)
{
    *text = span_trim(*text);
    for (size_t i = 0; i < SDL_arraysize(units); i++) {
        size_t size = SDL_strlen(units[i].name);
        if (text->size >= size && span_is((Span){text->at + text->size - size, size}, units[i].name)) {
            text->size -= size;
            return units[i].in_an_inch;
        }
    }
    return 0;
}

bool print_size_has_unit(Span size)
{
    return take_unit(&size) > 0;
}

bool print_side_read(Field size, Span side, double *inches, Error *error)
{
    double own = take_unit(&side);
    double length = 0;
    if (!field_real(field_part(size, side), 0.001, 1e6, &length, error))
        return false;
    *inches = length / (own > 0 ? own : take_unit(&size.value));
    return true;
}
