#include "render/view/scene.h"

#include <math.h>

enum { NEAR_CRITICAL_BITS = 8 }; // log2 of the distance, in pixels, from which all the spare bits remain

bool scene_equal(const Scene *a, const Scene *b)
{
    return a->width == b->width && a->height == b->height && a->limit == b->limit &&
           a->escape_radius == b->escape_radius && view_equal(a->view, b->view);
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

bool scene_is_shallow(const Scene *scene, int bits)
{
    double size = hypot(mpfr_get_d(scene->view->re, MPFR_RNDN), mpfr_get_d(scene->view->im, MPFR_RNDN));
    Magnitude pixel = scene_pixel_size(scene);
    // A step from beside a Julia set's critical point shrinks a pixel to its square, times its distance.
    if (scene->view->is_julia && pixel.exponent < -NEAR_CRITICAL_BITS)
        pixel = magnitude_multiply(pixel, magnitude_scale(pixel, 1 << NEAR_CRITICAL_BITS));
    // Each further degree shrinks it again, which matters where the whole picture is beside that point.
    Magnitude extent = scene_extent(scene);
    for (int degree = formula_degree(&scene->view->formula);
         scene->view->is_julia && degree > 2 && extent.exponent <= 0 && pixel.exponent > -2 * bits; degree--)
        pixel = magnitude_multiply(pixel, extent);
    return bits_resolve(bits, size / 2, pixel);
}
