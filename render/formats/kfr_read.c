// Reads Kalles Fraktaler's .kfr and .kfp, and the keys that make them our native files.
#include "render/formats/kf_colours.h"
#include "render/formats/kfr_formula.h"
#include "render/formats/kfr_left_out.h"
#include "render/formats/native_colours.h"
#include "render/formats/text_writers.h"
#include "render/formats/view_text.h"
#include "render/view/home.h"

#include <math.h>

static bool check_version(const Keys *keys, Error *error)
{
    Field field = keys_find(keys, "MandelscopeFormat");
    int version = NATIVE_FORMAT_VERSION;
    return field_int(field, 1, INT32_MAX, &version, error) &&
           (version <= NATIVE_FORMAT_VERSION ||
            field_fail(field, error, "is a newer format version than %d: update Mandelscope to open it",
                       NATIVE_FORMAT_VERSION));
}

// The keys from before version 2.15.1.
static bool read_old_matrix(const Keys *keys, bool mirrored, View *view, Error *error)
{
    Field ratio_field = keys_find(keys, "Ratio");
    double radians = 0;
    double ratio = 360;
    if (!field_number(keys_find(keys, "Rotate"), &radians, error) ||
        !field_number(ratio_field, &ratio, error))
        return false;
    Matrix turn =
        matrix_from_parts((MatrixParts){.mirrored = mirrored, .rotation = -radians * 180 / acos(-1)});
    return view_set_matrix(view, matrix_multiply(turn, (Matrix){360 / ratio, 0, 0, 1}), ratio_field, error);
}

static bool read_matrix(const Keys *keys, View *view, Error *error)
{
    Field rotation = keys_find(keys, "RotateAngle");
    Field amount = keys_find(keys, "StretchAmount");
    MatrixParts parts = {0};
    bool points_up = false;
    if (!field_switch(keys_find(keys, "ImagPointsUp"), &points_up, error))
        return false;
    if (!field_present(rotation) && !field_present(amount))
        return read_old_matrix(keys, !points_up, view, error);
    if (!field_number(rotation, &parts.rotation, error) ||
        !field_number(amount, &parts.stretch_log2, error) ||
        !field_number(keys_find(keys, "StretchAngle"), &parts.stretch_angle, error))
        return false;
    parts.mirrored = !points_up;
    parts.stretch_angle *= points_up ? -1 : 1;
    return view_set_matrix(view, matrix_from_parts(parts), amount, error);
}

// Whether a * factor is b, but for rounding.
static bool matrices_agree(Matrix a, double factor, Matrix b)
{
    double gap = fabs(a.xx * factor - b.xx) + fabs(a.xy * factor - b.xy) + fabs(a.yx * factor - b.yx) +
                 fabs(a.yy * factor - b.yy);
    return gap < 1e-9 * (fabs(b.xx) + fabs(b.xy) + fabs(b.yx) + fabs(b.yy));
}

// The native key holds the exact matrix and zoom. It is used only while it shows the picture that the other
// keys do, so that an edit to those takes effect.
static bool read_shape(const Keys *keys, Field zoom_field, View *view, Error *error)
{
    Field exact = keys_find(keys, "MandelscopeTransform");
    Magnitude zoom = magnitude_make(1, 0);
    if (!field_magnitude(zoom_field, &zoom, error) || !read_matrix(keys, view, error))
        return false;
    if (field_present(exact)) {
        Field parts[5];
        Matrix m = {0};
        Magnitude exact_zoom = zoom;
        if (!field_split(exact, ',', 5, 5, parts, error) || !field_number(parts[0], &m.xx, error) ||
            !field_number(parts[1], &m.xy, error) || !field_number(parts[2], &m.yx, error) ||
            !field_number(parts[3], &m.yy, error) || !field_magnitude(parts[4], &exact_zoom, error))
            return false;
        Matrix common = view->matrix;
        if (!view_set_matrix(view, m, exact, error))
            return false;
        if (matrices_agree(m, magnitude_to_double(magnitude_divide(zoom, exact_zoom)), common))
            zoom = exact_zoom;
        else
            view->matrix = common;
    }
    return view_set_zoom(view, zoom, zoom_field, error);
}

static bool read_escape_radius(const Keys *keys, Reading *reading, Error *error)
{
    enum { UNSTATED = -1, HIGH = 0, CUSTOM = 3 };
    int preset = UNSTATED;
    if (!field_int(keys_find(keys, "SmoothMethod"), HIGH, CUSTOM - 1, &preset, error))
        return false;
    Field smoothing = keys_find(keys, "SmoothingMethod"); // overrides the older key
    if (field_present(smoothing) ? !span_is(smoothing.value, "0") : preset > HIGH)
        left_out_add_text(&reading->left_out, "linear smoothing");
    if (!field_int(keys_find(keys, "BailoutRadiusPreset"), HIGH, CUSTOM, &preset, error))
        return false;
    if (preset == CUSTOM)
        return read_nearest_radius(keys_find(keys, "BailoutRadiusCustom"), reading, error);
    if (preset != UNSTATED)
        reading->location.escape_radius = preset == HIGH ? 10000 : 2;
    return true;
}

// A set that other programs cannot read has keys of its own, so that they do not show another at its centre.
static Field find_place(const Keys *keys, const char *julia_key, const char *key)
{
    Field field = keys_find_even_empty(keys, julia_key);
    return field_present(field) ? field : keys_find_even_empty(keys, key);
}

static bool read_view(const Keys *keys, Reading *reading, Error *error)
{
    Location *location = &reading->location;
    PointFields julia = {keys_find(keys, "MandelscopeJuliaRe"), keys_find(keys, "MandelscopeJuliaIm")};
    PointFields centre = {find_place(keys, "MandelscopeRe", "Re"), find_place(keys, "MandelscopeIm", "Im")};
    Field zoom = find_place(keys, "MandelscopeZoom", "Zoom");
    if (!keys_require(centre.im, centre.re, error) || !keys_require(centre.re, centre.im, error) ||
        !keys_require(centre.re, zoom, error) || !keys_require(julia.im, julia.re, error) ||
        !keys_require(julia.re, julia.im, error) || !keys_require(centre.re, julia.re, error) ||
        (!field_present(keys_find(keys, "MandelscopeFormula")) &&
         !keys_require(julia.re, keys_find(keys, "MandelscopeRe"), error)))
        return false;
    if (field_present(centre.re) && !field_present(zoom))
        reading_note(reading, "it has no Zoom, so the zoom is 1");
    if (field_present(centre.re))
        return read_limit(keys_find_even_empty(keys, "Iterations"), &location->limit, error) &&
               field_count(keys_find(keys, "Period"), 0, SCENE_MAX_LIMIT, &location->period, error) &&
               read_escape_radius(keys, reading, error) && read_shape(keys, zoom, &location->view, error) &&
               view_read_points(&location->view, centre, julia, error);
    // Kalles Fraktaler ships files that hold only a formula.
    bool is_quadratic = view_is_quadratic(&location->view);
    reading->colours_only = reading->has_colours && is_quadratic;
    view_go_home(&location->view);
    if (!reading->colours_only)
        reading_note(reading, "it has no Re and no Im, so the view is the whole set");
    bool names_formula = !is_quadratic || field_present(keys_find(keys, "FractalType"));
    return (!field_present(keys_find(keys, "Iterations")) && (reading->has_colours || names_formula)) ||
           error_set(error, ERROR_BAD_INPUT, "not a location: Re and Im are missing");
}

// The gallery's files name a built-in palette, in place of colours of their own.
static void read_palette_name(const Keys *keys, Reading *reading)
{
    Field field = keys_find(keys, "Palette");
    if (!field_present(field))
        return;
    char name[PALETTE_NAME_SIZE];
    text_copy_line(name, sizeof name, field.value);
    int index = palette_builtin_index(name);
    if (index < 0) {
        left_out_add_text(&reading->left_out, "Palette: %s", span_excerpt(field.value).text);
        return;
    }
    colouring_init(&reading->location.colouring);
    palette_builtin(index, &reading->location.colouring.layers[0].palette);
    reading->has_colours = true;
}

static bool read_colours(const Keys *keys, Reading *reading, Error *error)
{
    if (!native_colours_present(keys)) {
        if (!field_present(keys_find(keys, "Colors")))
            read_palette_name(keys, reading);
        return kf_colours_read(keys, reading, error);
    }
    reading->has_colours = true;
    kf_colours_supersede(keys);
    if (!native_colours_read(keys, &reading->location.colouring, error))
        return false;
    native_texture_read(keys, reading->path, &reading->location.colouring, &reading->left_out);
    return true;
}

// Breaks "Re: 1, Im: 0, Zoom: 2", as chats leave it, into lines.
static void break_single_line(char *text)
{
    static const char *const starts[] = {
        " Im:", " Im =", " Zoom:", " Zoom =", " Iterations:", " Iterations ="};
    for (Span rest = span_of(text); rest.size;) {
        Span line = span_trim(span_cut(&rest, '\n'));
        if (!span_starts_with(line, "Re:") && !span_starts_with(line, "Re ="))
            continue;
        char *at = text + (line.at - text);
        for (size_t i = 2; i < line.size; i++) {
            bool comma = at[i - 1] == ',';
            if (at[i] != ' ' || !SDL_isdigit(at[i - 1 - comma]))
                continue;
            for (size_t j = 0; j < SDL_arraysize(starts); j++)
                if (span_starts_with((Span){at + i, line.size - i}, starts[j]))
                    at[i - comma] = '\n';
        }
    }
}

bool kfr_read(Reading *reading, Error *error)
{
    break_single_line(reading->text);
    Keys keys;
    bool done = keys_read(&keys, reading->text, error) && check_version(&keys, error) &&
                (reading->colours_only || kfr_formula_read(&keys, reading, error)) &&
                read_colours(&keys, reading, error) &&
                (reading->colours_only || read_view(&keys, reading, error));
    if (done)
        kfr_list_left_out(&keys, reading);
    keys_release(&keys);
    return done;
}
