#include "render/view/scene.h"

#include <math.h>

enum { NEAR_CRITICAL_BITS = 8 }; // log2 of the distance, in pixels, from which all the spare bits remain
enum { PATIENT_STEPS = 256 };

static double growth_from_line(const Formula *formula, PlanePoint c, int first_line)
{
    PlanePoint z = c;
    double derivative = 1, most = 1;
    for (int step = 1; step <= PATIENT_STEPS; step++) {
        const FormulaLine *line = &formula->lines[(first_line + step) % formula->line_count];
        double modulus = hypot(z.re, z.im);
        int degree = line_degree(line);
        derivative *= degree * pow(modulus, degree - 1);
        if (modulus > 2 || derivative < 0x1p-24)
            return log2(most);
        most = fmax(most, derivative);
        z = line_step(line, z, c);
    }
    return INFINITY;
}

double critical_orbit_growth(const View *view)
{
    PlanePoint c = {mpfr_get_d(view->julia_re, MPFR_RNDN), mpfr_get_d(view->julia_im, MPFR_RNDN)};
    double growth = 0;
    for (int line = 0; line < view->formula.line_count && growth < INFINITY; line++)
        growth = fmax(growth, growth_from_line(&view->formula, c, line));
    return growth;
}

bool scene_equal(const Scene *a, const Scene *b)
{
    return a->width == b->width && a->height == b->height && a->limit == b->limit &&
           a->escape_radius == b->escape_radius && statistics_settings_equal(a->statistics, b->statistics) &&
           a->surveys_distance == b->surveys_distance && view_equal(a->view, b->view);
}

Magnitude scene_pixel_size(const Scene *scene)
{
    return magnitude_scale(view_pixel_size(scene->view, scene->height),
                           1 / matrix_norm(matrix_inverse(scene->view->matrix)));
}

Magnitude scene_extent(const Scene *scene)
{
    double pixels = hypot(scene->width, scene->height) / 2;
    return magnitude_scale(view_pixel_size(scene->view, scene->height),
                           pixels * matrix_norm(scene->view->matrix));
}

bool bits_resolve(int bits, double size, Magnitude pixel)
{
    int spare_bits = bits < 32 ? 12 : 16; // FP32 has the accuracy guard behind it
    return magnitude_less(magnitude_make(fmax(size, 1), spare_bits - bits), pixel);
}

// A high power takes much of the picture to within rounding of the constant. That does harm only as far as
// the constant's own orbit magnifies it.
static Magnitude finest_detail_beside_constant(const Scene *scene)
{
    double pixel = magnitude_log2(scene_pixel_size(scene));
    double shrunk =
        pixel + (formula_degree(&scene->view->formula) - 1) * fmin(pixel + NEAR_CRITICAL_BITS, -3);
    return magnitude_from_log2(fmax(fmax(shrunk, -critical_orbit_growth(scene->view)), -1000));
}

bool scene_is_shallow(const Scene *scene, int bits)
{
    double size = hypot(mpfr_get_d(scene->view->re, MPFR_RNDN), mpfr_get_d(scene->view->im, MPFR_RNDN));
    Magnitude pixel = scene_pixel_size(scene);
    // A step from beside a Julia set's critical point shrinks a pixel to its square, times its distance.
    if (scene->view->is_julia && pixel.exponent < -NEAR_CRITICAL_BITS)
        pixel = magnitude_multiply(pixel, magnitude_scale(pixel, 1 << NEAR_CRITICAL_BITS));
    if (scene->view->is_julia && formula_degree(&scene->view->formula) > 2) {
        Magnitude finest = finest_detail_beside_constant(scene);
        pixel = magnitude_less(finest, pixel) ? finest : pixel;
    }
    return bits_resolve(bits, size / 2, pixel);
}
