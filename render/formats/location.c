#include "render/formats/location.h"

#include "render/formats/text_readers.h"
#include "render/formats/view_text.h"
#include "render/view/named_formulas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void location_init(Location *location)
{
    view_init(&location->view);
    location->limit = LOCATION_AUTOMATIC_LIMIT;
    location->escape_radius = SCENE_DEFAULT_ESCAPE_RADIUS;
    location->period = 0;
    colouring_init(&location->colouring);
}

void location_clear(Location *location)
{
    view_clear(&location->view);
}

void location_copy(Location *to, const Location *from)
{
    view_copy(&to->view, &from->view);
    to->limit = from->limit;
    to->escape_radius = from->escape_radius;
    to->period = from->period;
    to->colouring = from->colouring;
}

Scene location_scene(const Location *location, int width, int height)
{
    return (Scene){&location->view,
                   width,
                   height,
                   location->limit,
                   location->escape_radius,
                   colouring_statistics(&location->colouring),
                   colouring_fits_distance(&location->colouring)};
}

double julia_modulus(const View *view)
{
    return hypot(mpfr_get_d(view->julia_re, MPFR_RNDN), mpfr_get_d(view->julia_im, MPFR_RNDN));
}

bool location_check(const Location *location, Error *error)
{
    const View *view = &location->view;
    double modulus = julia_modulus(view);
    return !view->is_julia || location->escape_radius >= modulus ||
           error_set(error, ERROR_BAD_INPUT,
                     "the escape radius, %s, is below the Julia constant's modulus, %s",
                     decimal_of_double(location->escape_radius).text, decimal_rounded(modulus, 6).text);
}

static bool edit_rotation(View *view, Field field, Error *error)
{
    if (!field_present(field))
        return true;
    MatrixParts parts = matrix_to_parts(view->matrix);
    if (!field_number(field, &parts.rotation, error))
        return false;
    view->matrix = matrix_from_parts(parts);
    return true;
}

// Where the comma is the decimal mark, a semicolon separates the parts.
static bool split_point(Field field, PointFields *point, Error *error)
{
    Field parts[2];
    if (!field_split(field, span_holds(field.value, ';') ? ';' : ',', 2, 2, parts, error))
        return false;
    *point = (PointFields){parts[0], parts[1]};
    return !span_is(span_trim(parts[0].value), "-0") ||
           field_fail(field, error, "is one number with a decimal comma: give two, as X,Y or X;Y");
}

static bool split_julia(View *view, Field field, PointFields *julia, Error *error)
{
    if (span_is(span_trim(field.value), "off")) {
        view->is_julia = false;
        field.value = (Span){0};
    }
    return split_point(field, julia, error);
}

static bool edit_power(Formula *formula, Field field, Error *error)
{
    for (int i = 0; field_present(field) && i < formula->line_count; i++) {
        FoldedPower parts;
        if (!line_as_folded_power(&formula->lines[i], &parts))
            return field_fail(field, error, "needs a formula whose lines are each one power and its folds");
        if (!field_int(field, FORMULA_MIN_POWER, FORMULA_MAX_POWER, &parts.power, error))
            return false;
        formula->lines[i] = line_of_folded_power(parts);
    }
    return true;
}

static bool edit_seed(View *view, Field field, Error *error)
{
    PointFields seed;
    return split_point(field, &seed, error) && view_read_seed(view, seed, error) &&
           (!field_present(field) || !view->is_julia || (view->seed_re == 0 && view->seed_im == 0) ||
            field_fail(field, error, "does not apply to a Julia set, where each pixel is the seed"));
}

enum { RE, IM, ZOOM, ITERATIONS, ESCAPE_RADIUS, ROTATE, JULIA, FORMULA, POWER, SEED, EDIT_FIELDS };

static bool edit_fields(Location *location, const Field fields[EDIT_FIELDS], Error *error)
{
    View *view = &location->view;
    PointFields julia;
    return view_read_zoom(view, fields[ZOOM], error) &&
           read_limit(fields[ITERATIONS], &location->limit, error) &&
           field_real(fields[ESCAPE_RADIUS], SCENE_MIN_ESCAPE_RADIUS, SCENE_MAX_ESCAPE_RADIUS,
                      &location->escape_radius, error) &&
           edit_rotation(view, fields[ROTATE], error) && split_julia(view, fields[JULIA], &julia, error) &&
           view_read_points(view, (PointFields){fields[RE], fields[IM]}, julia, error) &&
           view_read_formula(view, fields[FORMULA], error) &&
           edit_power(&view->formula, fields[POWER], error) && edit_seed(view, fields[SEED], error) &&
           location_check(location, error);
}

// The period belongs to the centre, and the colour fit to the picture's counts.
static void forget_what_changed(Location *after, const Location *before, const LocationEdit *edit)
{
    bool moved = edit->re || edit->im || edit->julia || !view_same_set(&after->view, &before->view);
    if (moved)
        after->period = 0;
    if (moved || edit->zoom || after->limit != before->limit || after->escape_radius != before->escape_radius)
        after->colouring.fit = (ColourFit){0};
}

bool location_edit(Location *location, const LocationEdit *edit, Error *error)
{
    static const char *const names[EDIT_FIELDS] = {
        "re", "im", "zoom", "iterations", "escape-radius", "rotate", "julia", "formula", "power", "seed"};
    const char *typed[EDIT_FIELDS] = {
        edit->re,     edit->im,    edit->zoom,    edit->iterations, edit->escape_radius,
        edit->rotate, edit->julia, edit->formula, edit->power,      edit->seed};
    char *texts[EDIT_FIELDS] = {0};
    Field fields[EDIT_FIELDS];
    bool done = true;
    for (int i = 0; i < EDIT_FIELDS; i++) {
        if (typed[i] && done) {
            texts[i] = text_decode(typed[i], strlen(typed[i]), error);
            done = texts[i] != NULL;
        }
        fields[i] = (Field){names[i], texts[i] ? span_of(texts[i]) : (Span){0}, 0};
    }
    Location edited;
    location_init(&edited);
    location_copy(&edited, location);
    done = done && edit_fields(&edited, fields, error);
    if (done) {
        forget_what_changed(&edited, location, edit);
        location_copy(location, &edited);
    }
    location_clear(&edited);
    for (int i = 0; i < EDIT_FIELDS; i++)
        free(texts[i]);
    return done;
}
