#include "tests/formats/reading.h"

#include "render/formats/view_text.h"

#include <stdlib.h>
#include <string.h>

static Location current;

int reading_setup(void **state)
{
    location_init(&current);
    return scratch_setup(state);
}

int reading_teardown(void **state)
{
    location_clear(&current);
    return scratch_teardown(state);
}

static Location *fresh(void)
{
    location_clear(&current);
    location_init(&current);
    return &current;
}

Location *open_file(const char *path, const char *entry)
{
    Error error;
    assert_ok(location_load(fresh(), path, entry, &error), error);
    return &current;
}

Location *open_text(const char *text)
{
    Error error;
    if (!location_from_text(fresh(), text, &error))
        fail_msg("%s, in:\n%.400s", error.text, text);
    return &current;
}

void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in \"%.600s\"", part, text);
}

static void check_refusal(bool opened, const Error *error, const char *expected)
{
    if (opened)
        fail_msg("it opened, where \"%s\" was expected", expected);
    assert_int_equal(error->kind, ERROR_BAD_INPUT);
    assert_holds(error->text, expected);
    Location home;
    location_init(&home);
    assert_same_location(&current, &home);
    location_clear(&home);
}

void assert_file_refused(const char *path, const char *entry, const char *expected)
{
    Error error;
    check_refusal(location_load(fresh(), path, entry, &error), &error, expected);
}

void assert_text_refused(const char *text, const char *expected)
{
    Error error;
    check_refusal(location_from_text(fresh(), text, &error), &error, expected);
}

static void assert_point(const Location *location, bool julia, const char *re, const char *im)
{
    Error error;
    ViewText text;
    assert_ok(view_text_make(&text, &location->view, &error), error);
    assert_string_equal(julia ? text.julia_re : text.re, re);
    assert_string_equal(julia ? text.julia_im : text.im, im);
    view_text_release(&text);
}

void assert_centre(const Location *location, const char *re, const char *im)
{
    assert_point(location, false, re, im);
}

void assert_julia(const Location *location, const char *re, const char *im)
{
    assert_true(location->view.is_julia);
    assert_point(location, true, re, im);
}

void assert_zoom(const Location *location, const char *zoom)
{
    assert_string_equal(decimal_of_magnitude(location->view.zoom).text, zoom);
}

void assert_matrix(const Location *location, double xx, double xy, double yx, double yy)
{
    Matrix m = location->view.matrix;
    assert_near(m.xx, xx, 1e-9);
    assert_near(m.xy, xy, 1e-9);
    assert_near(m.yx, yx, 1e-9);
    assert_near(m.yy, yy, 1e-9);
}

void assert_colour(Srgb colour, int r, int g, int b)
{
    if (colour.r != r || colour.g != g || colour.b != b)
        fail_msg("the colour is %d,%d,%d and not %d,%d,%d", colour.r, colour.g, colour.b, r, g, b);
}

void assert_same_location(const Location *a, const Location *b)
{
    Error error;
    ViewText text;
    assert_ok(view_text_make(&text, &b->view, &error), error);
    assert_centre(a, text.re, text.im);
    assert_int_equal(a->view.is_julia, b->view.is_julia);
    assert_true(formula_equal(&a->view.formula, &b->view.formula));
    assert_true(a->view.seed_re == b->view.seed_re && a->view.seed_im == b->view.seed_im);
    if (b->view.is_julia)
        assert_julia(a, text.julia_re, text.julia_im);
    view_text_release(&text);
    assert_zoom(a, decimal_of_magnitude(b->view.zoom).text);
    Matrix m = a->view.matrix;
    Matrix n = b->view.matrix;
    assert_true(m.xx == n.xx && m.xy == n.xy && m.yx == n.yx && m.yy == n.yy);
    assert_true(a->limit == b->limit && a->period == b->period && a->escape_radius == b->escape_radius);
    assert_true(colouring_equal(&a->colouring, &b->colouring));
}

char *read_whole(const char *path)
{
    Error error;
    size_t size;
    char *text = file_read(path, 1 << 20, &size, &error);
    assert_ok(text, error);
    return text;
}
