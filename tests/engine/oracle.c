#include "tests/engine/oracle.h"

#include "tests/engine/oracle_numbers.h"

enum { NEWTON_STEPS = 12 };

// derivative <- 2 z derivative + unit, at the derivative's precision, and z <- z^2 + c.
static void step(Big *z, Big *derivative, Big *rounded_z, const Big *c, unsigned unit)
{
    big_set(rounded_z, z->re, z->im);
    big_multiply(derivative, rounded_z);
    big_shift(derivative, 1);
    mpfr_add_ui(derivative->re, derivative->re, unit, MPFR_RNDN);
    big_multiply(z, z);
    big_add(z, c);
}

// Spoils `derivative`.
static Exact describe(const Scene *scene, uint64_t count, const Big *z, Big *derivative)
{
    scale_by_pixel(derivative, scene);
    big_invert(derivative);
    double logarithm = log(big_modulus(z));
    big_multiply(derivative, z);
    double re = mpfr_get_d(derivative->re, MPFR_RNDN) * logarithm;
    double im = mpfr_get_d(derivative->im, MPFR_RNDN) * logarithm;
    Matrix m = scene->view->matrix;
    double determinant = m.xx * m.yy - m.xy * m.yx;
    return (Exact){count, fmax(1 - log2(logarithm / log(scene->escape_radius)), 0),
                   (m.yy * re - m.xy * im) / determinant, (m.yx * re - m.xx * im) / determinant,
                   hypot(re, im)};
}

Exact oracle_at(const Scene *scene, double x, double y)
{
    const View *view = scene->view;
    if (!view_is_quadratic(view))
        return family_oracle_at(scene, x, y);
    // The critical point squares the distances between a Julia set's points.
    mpfr_prec_t bits =
        (view->zoom.exponent > 0 ? view->zoom.exponent : 0) * (1 + view->is_julia) + SPARE_BITS;
    Big z, c, derivative, rounded_z;
    big_init(&z, bits, 0);
    big_init(&c, bits, 0);
    big_init(&derivative, DERIVATIVE_BITS, view->is_julia);
    big_init(&rounded_z, DERIVATIVE_BITS, 0);
    set_point(view->is_julia ? &z : &c, scene, x, y);
    if (view->is_julia)
        big_set(&c, view->julia_re, view->julia_im);
    uint64_t count = 0;
    Magnitude none = magnitude_make(1, INT32_MIN / 4); // not 0, so that squaring cannot overflow an exponent
    Magnitude disc = magnitude_divide(magnitude_make(4 * DISC_PIXELS / scene->height, 0), view->zoom);
    Magnitude spread = view->is_julia ? disc : none; // bounds the image of that disc about the point
    for (uint64_t n = 1; n <= scene->limit && count == 0; n++) {
        if (spread.exponent <= 0) {
            Magnitude growth = magnitude_add(magnitude_scale(big_magnitude(&z), 2), spread);
            spread = magnitude_add(magnitude_multiply(spread, growth), view->is_julia ? none : disc);
        }
        step(&z, &derivative, &rounded_z, &c, !view->is_julia);
        if (big_modulus(&z) > scene->escape_radius)
            count = n;
    }
    Exact exact = count ? describe(scene, count, &z, &derivative)
                        : (Exact){.clearance = spread.exponent <= 0 ? DISC_PIXELS : 0};
    big_clear(&z);
    big_clear(&c);
    big_clear(&derivative);
    big_clear(&rounded_z);
    return exact;
}

// Moves c by one Newton step toward the nucleus, and sets the minibrot's complex size.
static void approach_nucleus(Big *c, Big *size, int period)
{
    Big z, derivative, rounded_z;
    big_init(&z, mpfr_get_prec(c->re), 0);
    big_init(&derivative, mpfr_get_prec(c->re), 0);
    big_init(&rounded_z, mpfr_get_prec(c->re), 0);
    mpfr_set_ui(size->re, 1, MPFR_RNDN);
    mpfr_set_zero(size->im, 1);
    for (int n = 0; n < period; n++) {
        if (n > 0) {
            big_multiply(size, &z);
            big_shift(size, 1);
        }
        step(&z, &derivative, &rounded_z, c, 1);
    }
    big_multiply(size, &derivative);
    big_invert(size);
    big_invert(&derivative);
    big_multiply(&z, &derivative);
    mpfr_sub(c->re, c->re, z.re, MPFR_RNDN);
    mpfr_sub(c->im, c->im, z.im, MPFR_RNDN);
    big_clear(&z);
    big_clear(&derivative);
    big_clear(&rounded_z);
}

void oracle_frame_minibrot(View *view, int period, double re, double im, Magnitude zoom)
{
    mpfr_prec_t bits = 2 * (view->zoom.exponent + SPARE_BITS);
    Big c, size, offset;
    big_init(&c, bits, 0);
    big_init(&size, bits, 0);
    big_init(&offset, bits, re);
    big_set(&c, view->re, view->im);
    for (int i = 0; i < NEWTON_STEPS; i++)
        approach_nucleus(&c, &size, period);
    mpfr_set_d(offset.im, im, MPFR_RNDN);
    big_multiply(&offset, &size);
    big_add(&c, &offset);
    mpfr_swap(view->re, c.re);
    mpfr_swap(view->im, c.im);

    mpfr_hypot(offset.re, size.re, size.im, MPFR_RNDN);
    int exponent = (int)mpfr_get_exp(offset.re);
    big_shift(&size, -exponent);
    double modulus = big_modulus(&size);
    double cosine = mpfr_get_d(size.re, MPFR_RNDN) / modulus;
    double sine = mpfr_get_d(size.im, MPFR_RNDN) / modulus;
    view->matrix = (Matrix){cosine, -sine, sine, cosine};
    view->zoom = magnitude_divide(zoom, magnitude_make(modulus, exponent));
    big_clear(&c);
    big_clear(&size);
    big_clear(&offset);
}
