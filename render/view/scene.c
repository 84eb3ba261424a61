#include "render/view/scene.h"

#include <math.h>

enum { NEAR_CRITICAL_BITS = 8 }; // log2 of the distance, in pixels, from which all the spare bits remain

// The most that the matrix lengthens a vector.
static double largest_stretch(Matrix m)
{
    return (hypot(m.xx + m.yy, m.yx - m.xy) + hypot(m.xx - m.yy, m.yx + m.xy)) / 2;
}

bool scene_equal(const Scene *a, const Scene *b)
{
    return a->width == b->width && a->height == b->height && a->limit == b->limit &&
           a->escape_radius == b->escape_radius && view_equal(a->view, b->view);
}

Magnitude scene_pixel_size(const Scene *scene)
{
    return magnitude_scale(view_pixel_size(scene->view, scene->height),
                           1 / largest_stretch(matrix_inverse(scene->view->matrix)));
}

Magnitude scene_extent(const Scene *scene)
{
    double pixels = hypot(scene->width, scene->height) / 2;
    return magnitude_scale(view_pixel_size(scene->view, scene->height),
                           pixels * largest_stretch(scene->view->matrix));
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
    return bits_resolve(bits, size / 2, pixel);
}
