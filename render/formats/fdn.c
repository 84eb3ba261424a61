// Reads Fractadyne's .fdn.
#include "render/formats/kfr_keys.h"
#include "render/formats/text_readers.h"
#include "render/formats/view_text.h"
#include "render/view/named_formulas.h"

#include <math.h>

enum { NEWEST_FORMAT = 1, ASSUMED_HEIGHT = 1080 };

static bool read_formula(Field field, Formula *formula, Error *error)
{
    static const struct {
        const char *title, *name;
        int power;
    } known[] = {
        {"Mandelbrot", "mandelbrot", 2},  {"Multibrot 3", "mandelbrot", 3}, {"Multibrot 4", "mandelbrot", 4},
        {"Multibrot 5", "mandelbrot", 5}, {"Tricorn", "tricorn", 2},        {"Burning Ship", "ship", 2},
        {"Celtic", "celtic", 2},          {"Buffalo", "buffalo", 2},
    };
    for (size_t i = 0; i < SDL_arraysize(known); i++)
        if (!field_present(field) || span_is(field.value, known[i].title)) {
            *formula = named_formula_make(named_formula_index(known[i].name), known[i].power);
            return true;
        }
    return refuse_formula(error, field.line, "%s", span_excerpt(field.value).text);
}

// Past a double's range the file keeps only a pixel's size, and not the height of its picture.
static bool read_zoom(const Keys *keys, Reading *reading, Error *error)
{
    View *view = &reading->location.view;
    Field zoom = keys_find(keys, "zoom");
    Field pixel = keys_find(keys, "upp_log2");
    if (field_present(zoom) && !(span_is(zoom.value, "inf") && field_present(pixel)))
        return view_read_zoom(view, zoom, error);
    if (!field_present(pixel)) {
        reading_note(reading, "it has no zoom");
        return true;
    }
    double pixel_log2 = 0;
    reading_note(reading, "its zoom is taken from upp_log2, for a picture %d pixels high", ASSUMED_HEIGHT);
    return field_real(pixel, -1e9, 1e9, &pixel_log2, error) &&
           view_set_zoom(view, magnitude_from_log2(log2(4.0 / ASSUMED_HEIGHT) - pixel_log2), pixel, error);
}

static Field find_either(const Keys *keys, const char *name, const char *old_name)
{
    Field field = keys_find(keys, name);
    Field old = keys_find(keys, old_name);
    return field_present(field) || !field_present(old) ? field : old;
}

static bool read_points(const Keys *keys, View *view, Error *error)
{
    PointFields centre = {find_either(keys, "center_re", "center_x"),
                          find_either(keys, "center_im", "center_y")};
    PointFields julia = {keys_find(keys, "julia_c_re"), keys_find(keys, "julia_c_im")};
    Field julia_switch = keys_find(keys, "julia");
    bool is_julia = false;
    if (!field_present(centre.re) && !field_present(centre.im))
        return error_set(error, ERROR_BAD_INPUT, "not a Fractadyne location: center_re is missing");
    return keys_require(centre.re, centre.im, error) && keys_require(centre.im, centre.re, error) &&
           field_switch(julia_switch, &is_julia, error) &&
           (!is_julia ||
            (keys_require(julia.re, julia_switch, error) && keys_require(julia.im, julia_switch, error))) &&
           view_read_points(view, centre, is_julia ? julia : (PointFields){0}, error);
}

static bool read_keys(const Keys *keys, Reading *reading, Error *error)
{
    Location *location = &reading->location;
    Field format = keys_find(keys, "format_version");
    int version = NEWEST_FORMAT;
    bool is_automatic = false;
    if (!field_int(format, 0, INT32_MAX, &version, error) ||
        !read_formula(keys_find(keys, "fractal"), &location->view.formula, error) ||
        !field_switch(keys_find(keys, "auto_iter"), &is_automatic, error) ||
        !read_limit(keys_find(keys, "max_iter"), &location->limit, error) ||
        !read_zoom(keys, reading, error) || !read_points(keys, &location->view, error))
        return false;
    if (is_automatic)
        location->limit = LOCATION_AUTOMATIC_LIMIT;
    if (version > NEWEST_FORMAT)
        reading_note(reading, "its format_version, %d, is read as %d", version, NEWEST_FORMAT);
    for (const KeyLine *key = keys->lines; key < keys->lines + keys->count; key++)
        if (!key->is_used && !span_is_among(key->key, "app version saved saved_unix notes upp"))
            left_out_add(&reading->left_out, key->key);
    return true;
}

bool fdn_read(Reading *reading, Error *error)
{
    if (reading->colours_only) // it gives only the number of a built-in palette
        return true;
    Keys keys;
    bool done = keys_read(&keys, reading->text, error) && read_keys(&keys, reading, error);
    keys_release(&keys);
    return done;
}
