#include "render/formats/rust_fractal.h"

#include "render/formats/kfr_keys.h"
#include "render/formats/view_text.h"

enum { DEFAULT_LIMIT = 1000, DEFAULT_PALETTE_COUNTS = 100 };

static bool has_centre(const TomlDocument *toml)
{
    return field_present(toml_find(toml, "real")) || field_present(toml_find(toml, "imag"));
}

bool rust_fractal_wrote(const TomlDocument *toml)
{
    return !field_present(toml_find(toml, "location")) &&
           (has_centre(toml) || field_present(toml_find(toml, "palette.0")));
}

static bool read_view(const TomlDocument *toml, Reading *reading, Error *error)
{
    View *view = &reading->location.view;
    PointFields centre = {toml_find(toml, "real"), toml_find(toml, "imag")};
    Field zoom = toml_find(toml, "zoom");
    double rotate = 0;
    if (!keys_require(centre.re, centre.im, error) || !keys_require(centre.im, centre.re, error) ||
        !field_number(toml_find(toml, "rotate"), &rotate, error))
        return false;
    if (!field_present(zoom))
        reading_note(reading, "it has no zoom");
    view->zoom = magnitude_make(1, 0);
    view->matrix = matrix_from_parts((MatrixParts){.mirrored = true, .rotation = rotate});
    reading->location.limit = DEFAULT_LIMIT;
    return read_limit(toml_find(toml, "iterations"), &reading->location.limit, error) &&
           view_read_zoom(view, zoom, error) && toml_check_exact(toml, "real", error) &&
           toml_check_exact(toml, "imag", error) && view_read_points(view, centre, (PointFields){0}, error);
}

// A flat array of red, green and blue.
static bool read_palette(const TomlDocument *toml, Reading *reading, Error *error)
{
    uint8_t bytes[3 * PALETTE_MAX_STOPS];
    int count = 0;
    Field field = {0};
    for (size_t i = 0; i < toml_count(toml); i++) {
        TomlValue value = toml_value(toml, i);
        if (!span_starts_with(span_of(value.path), "palette."))
            continue;
        int byte = 0;
        field = (Field){"palette", span_of(value.text), value.line};
        if (count == (int)sizeof bytes)
            return field_fail(field, error, "is past the limit of %d stops", PALETTE_MAX_STOPS);
        if (!field_int(field, 0, UINT8_MAX, &byte, error))
            return false;
        bytes[count++] = (uint8_t)byte;
    }
    if (count == 0)
        return true;
    double counts = DEFAULT_PALETTE_COUNTS;
    if (count % 3)
        return field_fail(field, error, "ends in the middle of a colour");
    if (!field_real(toml_find(toml, "palette_iteration_span"), 1e-6, 1e15, &counts, error))
        return false;
    Srgb colours[PALETTE_MAX_STOPS];
    for (int i = 0; i < count; i += 3)
        colours[i / 3] = (Srgb){bytes[i], bytes[i + 1], bytes[i + 2]};
    count /= 3;
    count -= count > 1 && srgb_equal(colours[0], colours[count - 1]); // which closes the ring
    Layer *layer = &reading->location.colouring.layers[0];
    palette_spread(reading_begin_palette(reading, span_of(""), BLEND_SMOOTH), colours, count);
    layer_set_source(layer, SOURCE_ITERATIONS);
    layer->mapping = MAPPING_LINEAR;
    layer->density = 1 / counts;
    layer->offset = 0;
    layer->count_shift = -1;
    return true;
}

// Whether a key is read, or only tells rust-fractal how to compute the same picture.
static bool is_accounted_for(Span key, const Reading *reading)
{
    return span_is_among(key, "real imag zoom iterations rotate approximation_order probe_sampling "
                              "data_storage_interval valid_iteration_probe_multiplier") ||
           span_starts_with(key, "glitch_") || span_starts_with(key, "series_approximation_") ||
           (reading->has_colours && span_is_among(key, "palette palette_iteration_span"));
}

bool rust_fractal_read(const TomlDocument *toml, Reading *reading, Error *error)
{
    reading->colours_only |= !has_centre(toml);
    if (!read_palette(toml, reading, error) || (!reading->colours_only && !read_view(toml, reading, error)))
        return false;
    for (size_t i = 0; !reading->wants_palette && i < toml_count(toml); i++) {
        Span path = span_of(toml_value(toml, i).path);
        Span key = span_cut(&path, '.');
        if (key.size && !is_accounted_for(key, reading))
            left_out_add(&reading->left_out, key);
    }
    return true;
}
