// Fraktaler 3's .f3.toml.
#include "render/formats/rust_fractal.h"
#include "render/formats/text_writers.h"
#include "render/formats/view_text.h"
#include "render/view/formula_text.h"
#include "render/view/named_formulas.h"

#include <inttypes.h>

enum { DEFAULT_LIMIT = 1024, DEFAULT_RADIUS = 625, STRETCH_UNITS = 100 };

static const char *const fold_keys[] = {"abs_x", "abs_y", "neg_x", "neg_y"}; // in the order of the bits

static Field block_field(const TomlDocument *toml, const char *block, const char *key)
{
    char path[64];
    snprintf(path, sizeof path, "%s.%s", block, key);
    Field field = toml_find(toml, path);
    field.name = key;
    return field;
}

// Opcodes, where there are any, replace the other keys.
static bool read_block(const TomlDocument *toml, const char *path, FormulaLine *line, Error *error)
{
    Field opcodes = block_field(toml, path, "opcodes");
    if (field_present(opcodes) && span_trim(opcodes.value).size)
        return line_parse(opcodes.value.at, opcodes.value.size, line, error) ||
               error_prefix(error, opcodes.name) || error_at_line(error, opcodes.line);
    FoldedPower parts = {.power = 2};
    for (size_t i = 0; i < SDL_arraysize(fold_keys); i++) {
        bool on = false;
        if (!field_switch(block_field(toml, path, fold_keys[i]), &on, error))
            return false;
        parts.before |= on << i;
    }
    if (!field_int(block_field(toml, path, "power"), FORMULA_MIN_POWER, FORMULA_MAX_POWER, &parts.power,
                   error))
        return false;
    *line = line_of_folded_power(parts);
    return true;
}

static bool read_formula(const TomlDocument *toml, Formula *formula, Error *error)
{
    for (int count = 0;; count++) {
        char path[32];
        snprintf(path, sizeof path, "formula.%d", count);
        Field block = toml_find(toml, path);
        if (!field_present(block)) {
            formula_drop_plain_repeats(formula);
            return count > 0 || read_block(toml, "formula", &formula->lines[0], error);
        }
        if (count == FORMULA_MAX_LINES)
            return refuse_formula(error, block.line, "a hybrid of more than %d blocks", FORMULA_MAX_LINES);
        if (!read_block(toml, path, &formula->lines[count], error))
            return false;
        formula->line_count = count + 1;
    }
}

// Fraktaler 3 stretches before it turns, and turns the other way.
static bool read_matrix(const TomlDocument *toml, View *view, Error *error)
{
    Field amount = toml_find(toml, "transform.stretch_amount");
    MatrixParts parts = {0};
    double rotate = 0;
    if (!field_switch(toml_find(toml, "transform.reflect"), &parts.mirrored, error) ||
        !field_number(toml_find(toml, "transform.rotate"), &rotate, error) ||
        !field_number(toml_find(toml, "transform.stretch_angle"), &parts.stretch_angle, error) ||
        !field_number(amount, &parts.stretch_log2, error))
        return false;
    parts.rotation = -rotate;
    parts.stretch_angle += parts.mirrored ? -rotate : rotate;
    parts.stretch_log2 /= STRETCH_UNITS;
    return view_set_matrix(view, matrix_from_parts(parts), amount, error);
}

static bool read_document(const TomlDocument *toml, Reading *reading, Error *error)
{
    Location *location = &reading->location;
    PointFields centre = {toml_find(toml, "location.real"), toml_find(toml, "location.imag")};
    Field zoom = toml_find(toml, "location.zoom");
    Field limit = toml_find(toml, "bailout.iterations");
    if (!field_present(centre.re) && !field_present(centre.im) && !field_present(zoom) &&
        !field_present(toml_find(toml, "formula")) &&
        !span_is(toml_find(toml, "program").value, "fraktaler-3"))
        return error_set(
            error, ERROR_BAD_INPUT,
            "not a Fraktaler 3 location: location.real is missing, and so is rust-fractal's real");
    bool period_is_centres = !field_present(toml_find(toml, "reference.real")) &&
                             !field_present(toml_find(toml, "reference.imag"));
    View *view = &location->view;
    mpfr_set_zero(view->re, 1);
    view->zoom = magnitude_make(1, 0);
    location->limit = DEFAULT_LIMIT;
    location->escape_radius = DEFAULT_RADIUS;
    return read_formula(toml, &view->formula, error) && read_limit(limit, &location->limit, error) &&
           read_nearest_radius(toml_find(toml, "bailout.escape_radius"), reading, error) &&
           (!period_is_centres ||
            field_count(toml_find(toml, "reference.period"), 0, SCENE_MAX_LIMIT, &location->period, error)) &&
           read_matrix(toml, view, error) && view_read_zoom(view, zoom, error) &&
           toml_check_exact(toml, centre.re.name, error) && toml_check_exact(toml, centre.im.name, error) &&
           view_read_points(view, centre, (PointFields){0}, error);
}

// Whether a value is read, or only tells Fraktaler 3 how to compute the same picture.
static bool is_accounted_for(TomlValue value)
{
    Span path = span_of(value.path);
    Span rest = path;
    Span table = span_cut(&rest, '.');
    if (span_is(table, "formula")) {
        Span key = span_cut(&rest, '.');
        return span_is_among(rest.size ? rest : key, "abs_x abs_y neg_x neg_y power opcodes");
    }
    if (span_is_among(path, "transform.exponential_map transform.vertical_flip"))
        return span_is(span_of(value.text), "false");
    return span_is_among(table, "program version reference algorithm opencl") ||
           span_starts_with(path, "bailout.maximum_") ||
           span_is_among(path, "location.real location.imag location.zoom bailout.iterations "
                               "bailout.escape_radius transform.reflect transform.rotate "
                               "transform.stretch_angle transform.stretch_amount");
}

static void list_left_out(const TomlDocument *document, Reading *reading)
{
    bool has_stray = false;
    for (size_t i = 0; i < toml_count(document); i++) {
        TomlValue value = toml_value(document, i);
        if (!*value.text || is_accounted_for(value))
            continue;
        Span path = span_of(value.path);
        Span rest = path;
        Span table = span_cut(&rest, '.');
        // Absent keys have defaults, so a mistyped or misplaced one shows another place.
        if (span_is(table, "location") && !has_stray) {
            reading_note(reading, "line %d: %s is not a known key, and is left out", value.line,
                         span_excerpt(path).text);
            has_stray = true;
        } else if (span_is_among(table, "colour postprocessing render newton window")) {
            left_out_add_text(&reading->left_out, "[%s]", span_excerpt(table).text);
        } else {
            left_out_add(&reading->left_out, path);
        }
    }
}

bool toml_location_read(Reading *reading, Error *error)
{
    TomlDocument *toml = toml_read(reading->text, error);
    bool done = toml != NULL;
    if (done && rust_fractal_wrote(toml)) {
        done = rust_fractal_read(toml, reading, error);
    } else if (done && !reading->colours_only) { // Fraktaler 3's colours are a shader
        done = read_document(toml, reading, error);
        list_left_out(toml, reading);
    }
    toml_close(toml);
    return done;
}

// Fraktaler 3 passes over a float that is written as a whole number.
static void write_float(Builder *out, const char *key, double value)
{
    ShortDecimal number = decimal_rounded(value, 15);
    builder_add(out, "%s = %s%s\n", key, number.text,
                span_only_of(span_of(number.text), "-0123456789") ? ".0" : "");
}

static void write_bailout(Builder *out, const Location *location)
{
    static const char *const limits[] = {"iterations", "maximum_reference_iterations",
                                         "maximum_perturb_iterations", "maximum_bla_steps"};
    for (size_t i = 0; i < SDL_arraysize(limits); i++)
        builder_add(out, "bailout.%s = %" PRIu64 "\n", limits[i], location->limit);
    write_float(out, "bailout.escape_radius", location->escape_radius);
}

// Versions before opcodes read the other keys, which hold folds and then a power.
static void write_block(Builder *out, const FormulaLine *line)
{
    FoldedPower parts;
    builder_add(out, "\n[[formula]]\n");
    if (line_as_folded_power(line, &parts) && parts.after == 0) {
        for (size_t i = 0; i < SDL_arraysize(fold_keys); i++)
            if (parts.before >> i & 1)
                builder_add(out, "%s = true\n", fold_keys[i]);
        builder_add(out, "power = %d\n", parts.power);
    }
    builder_add(out, "opcodes = \"%s\"\n", line_text(line).text);
}

bool f3_write(Builder *out, const Location *location, Error *error)
{
    const View *view = &location->view;
    if (view->is_julia)
        return error_set(error, ERROR_BAD_INPUT, "a .f3.toml cannot hold a Julia set: save a .kfr");
    if (view_has_seed(view))
        return error_set(error, ERROR_BAD_INPUT, "a .f3.toml cannot hold a seed: save a .kfr");
    if (location->limit == LOCATION_AUTOMATIC_LIMIT)
        return error_set(error, ERROR_BAD_INPUT,
                         "a .f3.toml cannot hold an automatic limit: give --iterations");
    MatrixParts parts = matrix_to_parts(view->matrix);
    ViewText text;
    bool made = view_text_make(&text, view, error);
    if (made)
        builder_add(out,
                    "program = \"fraktaler-3\"\nversion = \"3\"\n"
                    "location.real = \"%s\"\nlocation.imag = \"%s\"\nlocation.zoom = \"%s\"\n",
                    text.re, text.im, decimal_of_magnitude(matrix_parts_take_scale(parts, view->zoom)).text);
    view_text_release(&text);
    if (location->period)
        builder_add(out, "reference.period = %" PRIu64 "\n", location->period);
    write_bailout(out, location);

    double turn = parts.mirrored ? parts.rotation : -parts.rotation;
    builder_add(out, "transform.reflect = %s\n", parts.mirrored ? "true" : "false");
    write_float(out, "transform.rotate", -parts.rotation);
    write_float(out, "transform.stretch_angle", parts.stretch_log2 == 0 ? 0 : parts.stretch_angle - turn);
    write_float(out, "transform.stretch_amount", parts.stretch_log2 * STRETCH_UNITS);
    for (int i = 0; !formula_is_quadratic(&view->formula) && i < view->formula.line_count; i++)
        write_block(out, &view->formula.lines[i]);
    return made;
}
