// Writes the native file: a .kfr that Kalles Fraktaler opens, with keys of our own for what it cannot hold.
#include "render/formats/kf_colours.h"
#include "render/formats/kf_hybrid.h"
#include "render/formats/kfr_formula.h"
#include "render/formats/native_colours.h"
#include "render/formats/text_writers.h"
#include "render/formats/view_text.h"

static void write_colours(Builder *out, const Colouring *colouring)
{
    kf_colours_write(out, colouring);
    native_colours_write(out, colouring);
}

static void write_place(Builder *out, const View *view, const ViewText *text, Magnitude zoom)
{
    if (view->is_julia) {
        key_write(out, "MandelscopeJuliaRe", text->julia_re);
        key_write(out, "MandelscopeJuliaIm", text->julia_im);
    }
    bool is_native = view->is_julia || !kf_hybrid_holds(&view->formula);
    key_write(out, is_native ? "MandelscopeRe" : "Re", text->re);
    key_write(out, is_native ? "MandelscopeIm" : "Im", text->im);
    key_write(out, is_native ? "MandelscopeZoom" : "Zoom", decimal_of_magnitude(zoom).text);
}

static void write_matrix_parts(Builder *out, const View *view, MatrixParts parts)
{
    key_write_count(out, "ImagPointsUp", !parts.mirrored);
    key_write_number(out, "RotateAngle", parts.rotation);
    key_write_number(out, "StretchAngle", parts.mirrored ? parts.stretch_angle : -parts.stretch_angle);
    key_write_number(out, "StretchAmount", parts.stretch_log2);
    parts.scale_log2 = 0;
    Matrix m = view->matrix;
    Matrix common = matrix_from_parts(parts);
    if (m.xx != common.xx || m.xy != common.xy || m.yx != common.yx || m.yy != common.yy)
        builder_add(out, "MandelscopeTransform: %s, %s, %s, %s, %s\r\n", decimal_of_double(m.xx).text,
                    decimal_of_double(m.xy).text, decimal_of_double(m.yx).text, decimal_of_double(m.yy).text,
                    decimal_of_magnitude(view->zoom).text);
}

bool kfr_write(Builder *out, const Location *location, Error *error)
{
    const View *view = &location->view;
    MatrixParts parts = matrix_to_parts(view->matrix);
    ViewText text;
    bool made = view_text_make(&text, view, error);
    if (made)
        write_place(out, view, &text, matrix_parts_take_scale(parts, view->zoom));
    view_text_release(&text);

    if (location->limit != LOCATION_AUTOMATIC_LIMIT)
        key_write_count(out, "Iterations", location->limit);
    key_write_count(out, "Period", location->period);
    write_matrix_parts(out, view, parts);
    key_write_count(out, "BailoutRadiusPreset", 3);
    key_write_number(out, "BailoutRadiusCustom", location->escape_radius);
    kfr_formula_write(out, view);
    key_write_count(out, "MandelscopeFormat", view_is_quadratic(view) ? FORMAT_QUADRATIC : FORMAT_FORMULAS);
    write_colours(out, &location->colouring);
    return made;
}

void kfp_write(Builder *out, const Colouring *colouring)
{
    Colouring unfitted = *colouring;
    unfitted.fit = (ColourFit){0};
    key_write_count(out, "MandelscopeFormat", FORMAT_QUADRATIC);
    write_colours(out, &unfitted);
}
