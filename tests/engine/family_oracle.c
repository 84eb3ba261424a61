// Runs a formula's opcodes as they are written, with the derivatives along the screen's two axes.
#include "tests/engine/oracle.h"
#include "tests/engine/oracle_numbers.h"

typedef struct Tracked {
    Big z, along[2];
    Magnitude spread; // bounds the image of a small disc about the point
} Tracked;

static void tracked_init(Tracked *value, mpfr_prec_t bits)
{
    big_init(&value->z, bits, 0);
    big_init(&value->along[0], 2 * DERIVATIVE_BITS, 0);
    big_init(&value->along[1], 2 * DERIVATIVE_BITS, 0);
    value->spread = magnitude_make(1, INT32_MIN / 4);
}

static void tracked_clear(Tracked *value)
{
    big_clear(&value->z);
    big_clear(&value->along[0]);
    big_clear(&value->along[1]);
}

static void tracked_copy(Tracked *to, const Tracked *from)
{
    big_set(&to->z, from->z.re, from->z.im);
    for (int axis = 0; axis < 2; axis++)
        big_set(&to->along[axis], from->along[axis].re, from->along[axis].im);
    to->spread = from->spread;
}

// Spoils the derivatives of `by`.
static void tracked_multiply(Tracked *value, Tracked *by)
{
    for (int axis = 0; axis < 2; axis++) {
        big_multiply(&value->along[axis], &by->z);
        big_multiply(&by->along[axis], &value->z);
        big_add(&value->along[axis], &by->along[axis]);
    }
    if (value->spread.exponent <= 0)
        value->spread =
            magnitude_add(magnitude_multiply(value->spread, magnitude_add(big_magnitude(&by->z), by->spread)),
                          magnitude_multiply(by->spread, big_magnitude(&value->z)));
    // About a superattracting cycle it would otherwise shrink until its exponent overflowed.
    value->spread = magnitude_add(value->spread, magnitude_make(1, -(1 << 24)));
    big_multiply(&value->z, &by->z);
}

static void tracked_negate(Tracked *value, bool is_im)
{
    Big *numbers[] = {&value->z, &value->along[0], &value->along[1]};
    for (int i = 0; i < 3; i++) {
        mpfr_ptr part = is_im ? numbers[i]->im : numbers[i]->re;
        mpfr_neg(part, part, MPFR_RNDN);
    }
}

static void run_line(const FormulaLine *line, Tracked *value, Tracked *stored, Tracked *factor)
{
    tracked_copy(stored, value);
    for (const Operation *operation = line->operations; operation < line->operations + line->count;
         operation++) {
        Opcode opcode = operation->opcode;
        bool is_im = opcode == OPCODE_ABSY || opcode == OPCODE_NEGY;
        if (opcode == OPCODE_STORE) {
            tracked_copy(stored, value);
        } else if (opcode == OPCODE_SQR || opcode == OPCODE_MUL) {
            tracked_copy(factor, opcode == OPCODE_SQR ? value : stored);
            tracked_multiply(value, factor);
        } else if (opcode == OPCODE_ROT) {
            float radians = operation->degrees * (float)acos(-1) / 180;
            mpfr_set_flt(factor->z.re, (float)cos((double)radians), MPFR_RNDN);
            mpfr_set_flt(factor->z.im, (float)sin((double)radians), MPFR_RNDN);
            big_multiply(&value->z, &factor->z);
            big_multiply(&value->along[0], &factor->z);
            big_multiply(&value->along[1], &factor->z);
        } else if (opcode == OPCODE_NEGX || opcode == OPCODE_NEGY ||
                   mpfr_sgn(is_im ? value->z.im : value->z.re) < 0) {
            tracked_negate(value, is_im);
        }
    }
}

static double rough(mpfr_srcptr part, int32_t exponent)
{
    MPFR_DECL_INIT(scaled, 53);
    mpfr_mul_2si(scaled, part, -exponent, MPFR_RNDN);
    return mpfr_get_d(scaled, MPFR_RNDN);
}

// A fold can hide a steep slope right beside a gentle one, so the clearance is by the steepest possible.
static Exact describe(const Scene *scene, uint64_t count, const Tracked *value)
{
    int32_t exponent = big_magnitude(&value->z).exponent;
    double re = rough(value->z.re, exponent), im = rough(value->z.im, exponent);
    double logarithm = log(hypot(re, im)) + exponent * log(2);
    double slopes[2], steepest = 0;
    for (int axis = 0; axis < 2; axis++) {
        double along_re = rough(value->along[axis].re, exponent),
               along_im = rough(value->along[axis].im, exponent);
        slopes[axis] = (re * along_re + im * along_im) / (re * re + im * im);
        steepest = hypot(steepest, hypot(along_re, along_im) / hypot(re, im));
    }
    const Formula *formula = &scene->view->formula;
    double degree = line_degree(&formula->lines[(count - 1) % (uint64_t)formula->line_count]);
    double scale = logarithm / (slopes[0] * slopes[0] + slopes[1] * slopes[1]);
    return (Exact){count, fmax(1 - log(logarithm / log(scene->escape_radius)) / log(degree), 0),
                   slopes[0] * scale, slopes[1] * scale, logarithm / steepest};
}

static void set_axes(Tracked *point, const Scene *scene)
{
    Matrix m = scene->view->matrix;
    const double columns[2][2] = {{m.xx, m.yx}, {-m.xy, -m.yy}};
    for (int axis = 0; axis < 2; axis++) {
        mpfr_set_d(point->along[axis].re, columns[axis][0], MPFR_RNDN);
        mpfr_set_d(point->along[axis].im, columns[axis][1], MPFR_RNDN);
        scale_by_pixel(&point->along[axis], scene);
    }
    point->spread =
        magnitude_scale(view_pixel_size(scene->view, scene->height), DISC_PIXELS * matrix_norm(m));
}

Exact family_oracle_at(const Scene *scene, double x, double y)
{
    const View *view = scene->view;
    int power = view->is_julia ? formula_degree(&view->formula) : 1;
    mpfr_prec_t bits = (view->zoom.exponent > 0 ? view->zoom.exponent : 0) * power + 2 * SPARE_BITS;
    Tracked z, c, stored, factor;
    Tracked *all[] = {&z, &c, &stored, &factor};
    for (int i = 0; i < 4; i++)
        tracked_init(all[i], bits);
    mpfr_set_d(z.z.re, view->seed_re, MPFR_RNDN);
    mpfr_set_d(z.z.im, view->seed_im, MPFR_RNDN);
    big_set(&c.z, view->julia_re, view->julia_im);
    set_point(view->is_julia ? &z.z : &c.z, scene, x, y);
    set_axes(view->is_julia ? &z : &c, scene);
    uint64_t count = 0;
    for (uint64_t n = 0; n < scene->limit && count == 0; n++) {
        run_line(&view->formula.lines[n % (uint64_t)view->formula.line_count], &z, &stored, &factor);
        big_add(&z.z, &c.z);
        big_add(&z.along[0], &c.along[0]);
        big_add(&z.along[1], &c.along[1]);
        z.spread = magnitude_add(z.spread, c.spread);
        count = big_modulus(&z.z) > scene->escape_radius ? n + 1 : 0;
    }
    Exact exact =
        count ? describe(scene, count, &z) : (Exact){.clearance = z.spread.exponent <= 0 ? DISC_PIXELS : 0};
    for (int i = 0; i < 4; i++)
        tracked_clear(all[i]);
    return exact;
}
