#include "app/panels/formula_picture.h"

#include "render/view/home.h"

#include <math.h>
#include <stdlib.h>

#define ESCAPE_NORM 256.0
enum { WIDTH = 176, HEIGHT = 99, LIMIT = 40 };

// From 0 far out to 1 beside the set, and negative inside it.
static double nearness(const Formula *formula, PlanePoint c, double degree_log2)
{
    PlanePoint z = c;
    for (int count = 1; count < LIMIT; count++) {
        double norm = z.re * z.re + z.im * z.im;
        if (norm > ESCAPE_NORM)
            return fmax(0, 1 - exp((3 - count + log2(log2(norm) / log2(ESCAPE_NORM)) / degree_log2) / 7));
        z = line_step(&formula->lines[count % formula->line_count], z, c);
    }
    return -1;
}

static void paint(uint8_t *pixel, double share)
{
    static const uint8_t inside[3] = {6, 7, 12}, outside[3] = {26, 36, 66}, beside[3] = {255, 208, 130};
    for (int i = 0; i < 3; i++)
        pixel[i] = share < 0 ? inside[i] : (uint8_t)(outside[i] + (beside[i] - outside[i]) * share);
    pixel[3] = 255;
}

void formula_picture(const Formula *formula, Image *image)
{
    *image = (Image){WIDTH, HEIGHT, malloc((size_t)WIDTH * HEIGHT * 4), 0};
    if (!image->rgba)
        return;
    View view;
    view_init(&view);
    view.formula = *formula;
    view_go_home(&view);
    PlanePoint centre = {mpfr_get_d(view.re, MPFR_RNDN), mpfr_get_d(view.im, MPFR_RNDN)};
    double step = magnitude_to_double(view_pixel_size(&view, HEIGHT));
    double degree_log2 = log2(line_degree(&formula->lines[0]));
    uint8_t *pixel = image->rgba;
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++, pixel += 4) {
            PlanePoint c = {centre.re + step * (column + 0.5 - WIDTH / 2.0),
                            centre.im - step * view.matrix.yy * (row + 0.5 - HEIGHT / 2.0)};
            paint(pixel, nearness(formula, c, degree_log2));
        }
    view_clear(&view);
}
