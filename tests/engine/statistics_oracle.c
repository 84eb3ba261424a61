#include "tests/engine/statistics_oracle.h"

#include "render/base/thread_pool.h"

#include <math.h>
#include <stdlib.h>

enum { SPARE_BITS = 128, STRIPES = 5 };

#define PI 3.14159265358979323846

typedef struct Big {
    mpfr_t re, im;
} Big;

// A number with its changes for a step across and a step down the picture.
typedef struct Varying {
    PlanePoint parts[3];
} Varying;

static PlanePoint times(PlanePoint a, PlanePoint b)
{
    return (PlanePoint){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static PlanePoint scaled_sum(PlanePoint a, double a_scale, PlanePoint b, double b_scale)
{
    return (PlanePoint){a.re * a_scale + b.re * b_scale, a.im * a_scale + b.im * b_scale};
}

static Varying varying_times(Varying a, Varying b)
{
    Varying product = {{times(a.parts[0], b.parts[0])}};
    for (int i = 1; i < 3; i++)
        product.parts[i] = scaled_sum(times(a.parts[0], b.parts[i]), 1, times(a.parts[i], b.parts[0]), 1);
    return product;
}

// `by` may be z.
static void big_times(Big *z, const Big *by, Big *scratch)
{
    mpfr_mul(scratch->re, z->re, by->im, MPFR_RNDN);
    if (by == z)
        mpfr_set(scratch->im, scratch->re, MPFR_RNDN);
    else
        mpfr_mul(scratch->im, z->im, by->re, MPFR_RNDN);
    mpfr_mul(z->re, z->re, by->re, MPFR_RNDN);
    mpfr_mul(z->im, z->im, by->im, MPFR_RNDN);
    mpfr_sub(z->re, z->re, z->im, MPFR_RNDN);
    mpfr_add(z->im, scratch->re, scratch->im, MPFR_RNDN);
}

typedef struct Iteration {
    Big z, c, stored, factor, scratch;
    PlanePoint steps[2]; // a pixel across and down, times 2^-log2_step
    double log2_step;
    Varying rough; // z's direction, and its changes times 2^-log2_change
    double log2_modulus, log2_change;
} Iteration;

static void negate_part(Iteration *self, bool is_im)
{
    mpfr_ptr part = is_im ? self->z.im : self->z.re;
    mpfr_neg(part, part, MPFR_RNDN);
    for (int i = 0; i < 3; i++)
        *(is_im ? &self->rough.parts[i].im : &self->rough.parts[i].re) *= -1;
}

// Leaves c to be added.
static void apply_line(Iteration *self, const FormulaLine *line)
{
    Varying stored = self->rough;
    for (int i = -1; i < line->count; i++) {
        Opcode opcode = i < 0 ? OPCODE_STORE : line->operations[i].opcode;
        if (opcode == OPCODE_STORE) {
            stored = self->rough;
            mpfr_set(self->stored.re, self->z.re, MPFR_RNDN);
            mpfr_set(self->stored.im, self->z.im, MPFR_RNDN);
        } else if (opcode == OPCODE_SQR || opcode == OPCODE_MUL) {
            big_times(&self->z, opcode == OPCODE_SQR ? &self->z : &self->stored, &self->scratch);
            self->rough = varying_times(self->rough, opcode == OPCODE_SQR ? self->rough : stored);
        } else if (opcode == OPCODE_ROT) {
            PlanePoint turn = operation_rotation(line->operations[i]);
            mpfr_set_d(self->factor.re, turn.re, MPFR_RNDN);
            mpfr_set_d(self->factor.im, turn.im, MPFR_RNDN);
            big_times(&self->z, &self->factor, &self->scratch);
            self->rough = varying_times(self->rough, (Varying){{turn}});
        } else {
            bool is_im = opcode == OPCODE_ABSY || opcode == OPCODE_NEGY;
            if (opcode >= OPCODE_NEGX || mpfr_signbit(is_im ? self->z.im : self->z.re))
                negate_part(self, is_im);
        }
    }
}

static void measure_z(Iteration *self)
{
    mpfr_exp_t exponents[2] = {0, 0};
    double re = mpfr_get_d_2exp(&exponents[0], self->z.re, MPFR_RNDN);
    double im = mpfr_get_d_2exp(&exponents[1], self->z.im, MPFR_RNDN);
    mpfr_exp_t exponent = im == 0 || (re != 0 && exponents[0] > exponents[1]) ? exponents[0] : exponents[1];
    re = ldexp(re, (int)(exponents[0] - exponent));
    im = ldexp(im, (int)(exponents[1] - exponent));
    double modulus = sqrt(re * re + im * im);
    self->rough.parts[0] = modulus > 0 ? (PlanePoint){re / modulus, im / modulus} : (PlanePoint){0, 0};
    self->log2_modulus = modulus > 0 ? log2(modulus) + (double)exponent : -1e6;
}

// After apply_line. Leaves the changes with a root mean square of 1, or of 0.
static void finish_step(Iteration *self, int degree, bool varies_c)
{
    mpfr_add(self->z.re, self->z.re, self->c.re, MPFR_RNDN);
    mpfr_add(self->z.im, self->z.im, self->c.im, MPFR_RNDN);
    double grown = self->log2_change + (degree - 1) * self->log2_modulus;
    double unit = varies_c ? fmax(grown, self->log2_step) : grown;
    PlanePoint *changes = self->rough.parts + 1;
    double norm = 0;
    for (int i = 0; i < 2; i++) {
        changes[i] = scaled_sum(changes[i], exp2(grown - unit), self->steps[i],
                                varies_c ? exp2(self->log2_step - unit) : 0);
        norm += (changes[i].re * changes[i].re + changes[i].im * changes[i].im) / 2;
    }
    for (int i = 0; i < 2; i++)
        changes[i] = scaled_sum(changes[i], 1 / sqrt(norm), changes[i], 0);
    self->log2_change = unit + log2(norm) / 2;
    measure_z(self);
}

static double depth_of_dip(double modulus)
{
    return 1 / (1 + pow(64 * modulus, 2));
}

// The textbook's terms, for an iterate of this direction and modulus whose next one is w + c.
static void take_terms(PlanePoint z, double modulus, PlanePoint w, double w_modulus, PlanePoint c,
                       double terms[AVERAGE_COUNT])
{
    double c_modulus = hypot(c.re, c.im);
    PlanePoint next = scaled_sum(w, w_modulus, c, 1);
    PlanePoint v = scaled_sum(z, modulus, next, 1);
    double norm = v.re * v.re + v.im * v.im;
    // Past a ratio of 1e7, the triangle's term is as good as its limit, and cancels less.
    double side = fmin(fmax(w_modulus, 1e-7 * c_modulus), 1e7 * c_modulus);
    PlanePoint third = scaled_sum(w, side, c, 1);
    terms[0] = modulus > 0 || z.re != 0 || z.im != 0 ? 0.5 + 0.5 * sin(STRIPES * atan2(z.im, z.re)) : 0.5;
    terms[1] = z.re == 0 && z.im == 0
                   ? 0.25
                   : (hypot(third.re, third.im) - fabs(side - c_modulus)) / (2 * fmin(side, c_modulus));
    double turn = 0.5 + (fabs(atan2(v.im, v.re)) / PI - 0.5) * norm / (norm + 1.0 / 16);
    terms[2] = turn + ((1 + z.re) / 2 - turn) * depth_of_dip(modulus);
}

static void watch_traps(const Scene *scene, PlanePoint direction, double log2_modulus, double blur,
                        double weight, double traps[TRAP_COUNT])
{
    double modulus = exp2(log2_modulus);
    double x = direction.re * modulus - scene->statistics.trap_x;
    double y = direction.im * modulus - scene->statistics.trap_y;
    double distances[] = {hypot(x, y), fmin(fabs(x), fabs(y)),
                          fabs(hypot(x, y) - scene->statistics.trap_radius)};
    double to_ring = fabs(remainder(log2_modulus, 2)) * log(2);
    double to_axis = fmin(fabs(direction.re), fabs(direction.im));
    double in_dip[] = {hypot(to_ring, to_axis), to_axis, to_ring};
    double share = pow(blur * scene->height, 2);
    double change = share * modulus * modulus;
    for (int i = 0; i < TRAP_COUNT; i++) {
        double nearness = fmax(change / (1 + 4 * distances[i]),
                               depth_of_dip(modulus) * share / (1 + share) / (1 + 8 * in_dip[i]));
        traps[i] = fmax(traps[i], weight * nearness / (1 + change));
    }
}

static void start(Iteration *self, const Scene *scene, double x, double y)
{
    const View *view = scene->view;
    Matrix m = view->matrix;
    Magnitude pixel = view_pixel_size(view, scene->height);
    double stretch = sqrt((m.xx * m.xx + m.xy * m.xy + m.yx * m.yx + m.yy * m.yy) / 2);
    self->steps[0] = (PlanePoint){m.xx / stretch, m.yx / stretch};
    self->steps[1] = (PlanePoint){-m.xy / stretch, -m.yy / stretch};
    self->log2_step = magnitude_log2(pixel) + log2(stretch);
    Big *point = view->is_julia ? &self->z : &self->c;
    mpfr_set_d(self->z.re, view->seed_re, MPFR_RNDN);
    mpfr_set_d(self->z.im, view->seed_im, MPFR_RNDN);
    mpfr_set(self->c.re, view->julia_re, MPFR_RNDN);
    mpfr_set(self->c.im, view->julia_im, MPFR_RNDN);
    mpfr_set_d(point->re, (m.xx * x - m.xy * y) * pixel.mantissa, MPFR_RNDN);
    mpfr_set_d(point->im, (m.yx * x - m.yy * y) * pixel.mantissa, MPFR_RNDN);
    mpfr_mul_2si(point->re, point->re, pixel.exponent, MPFR_RNDN);
    mpfr_mul_2si(point->im, point->im, pixel.exponent, MPFR_RNDN);
    mpfr_add(point->re, point->re, view->re, MPFR_RNDN);
    mpfr_add(point->im, point->im, view->im, MPFR_RNDN);
    self->rough = (Varying){{{0, 0}, self->steps[0], self->steps[1]}};
    self->log2_change = view->is_julia ? self->log2_step : -1e7;
    measure_z(self);
}

// Returns whether the point escapes.
static bool iterate(Iteration *self, const Scene *scene, double values[STATISTIC_COUNT])
{
    const Formula *formula = &scene->view->formula;
    PlanePoint c = {mpfr_get_d(self->c.re, MPFR_RNDN), mpfr_get_d(self->c.im, MPFR_RNDN)};
    double log2_radius = log2(scene->escape_radius);
    double blur = 0;
    double total = 0;
    double lost[AVERAGE_COUNT] = {0}; // Kahan's
    for (uint64_t n = 0, last_degree = 2; n <= scene->limit; n++) {
        const FormulaLine *line = &formula->lines[n % (uint64_t)formula->line_count];
        int degree = line_degree(line);
        bool escaped = n > 0 && self->log2_modulus > log2_radius;
        double log2_blur = self->log2_change - self->log2_modulus;
        blur = fmax(blur, exp2(log2_blur));
        double weight = fmax((257 / (1 + pow(7 * blur, 4)) - 1) / 256, 0);
        if (escaped)
            weight *= fmax(1 - log(self->log2_modulus / log2_radius) / log((double)last_degree), 0);
        PlanePoint z = self->rough.parts[0];
        double modulus = exp2(self->log2_modulus);
        apply_line(self, line);
        if (weight > 0) {
            double terms[AVERAGE_COUNT];
            take_terms(z, modulus, self->rough.parts[0], exp2(fmin(degree * self->log2_modulus, 99)), c,
                       terms);
            for (int i = 0; i < AVERAGE_COUNT; i++) {
                double addend = weight * terms[i] - lost[i];
                lost[i] = (values[i] + addend - values[i]) - addend;
                values[i] += addend;
            }
            total += weight;
            if (log2_blur > -40)
                watch_traps(scene, z, self->log2_modulus, exp2(log2_blur), weight, values + AVERAGE_COUNT);
        }
        if (escaped) {
            for (int i = 0; i < AVERAGE_COUNT; i++)
                values[i] /= total;
            return true;
        }
        finish_step(self, degree, !scene->view->is_julia);
        last_degree = (uint64_t)degree;
    }
    return false;
}

static Patch exam_row(const StatisticsExam *exam, int row)
{
    double step = (double)exam->scene.width / exam->columns;
    return (Patch){.x = step * (row % 2 ? 0.7 : 0.2) - exam->scene.width / 2.0,
                   .y = exam->scene.height * ((row + 0.37) / exam->rows - 0.5),
                   .step = step,
                   .is_sparse = true,
                   .width = exam->columns,
                   .height = 1,
                   .first = (uint32_t)(row * exam->columns)};
}

static void answer(void *context, int index)
{
    const StatisticsExam *exam = context;
    const View *view = exam->scene.view;
    Patch row = exam_row(exam, index / exam->columns);
    Iteration self;
    Big *numbers[] = {&self.z, &self.c, &self.stored, &self.factor, &self.scratch};
    mpfr_prec_t bits = SDL_max(view->zoom.exponent, 0) * (1 + view->is_julia) + SPARE_BITS;
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        mpfr_inits2(bits, numbers[i]->re, numbers[i]->im, (mpfr_ptr)NULL);
    start(&self, &exam->scene, row.x + index % exam->columns * row.step, row.y);
    if (!iterate(&self, &exam->scene, exam->answers[index]))
        exam->answers[index][0] = -1;
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        mpfr_clears(numbers[i]->re, numbers[i]->im, (mpfr_ptr)NULL);
}

StatisticsExam statistics_exam_make(Scene scene, int columns, int rows)
{
    scene.statistics = (StatisticsSettings){FEATURE_FADED, STRIPES, 0.25F, -0.125F, 0.75F};
    StatisticsExam exam = {scene, columns, rows,
                           calloc((size_t)columns * (size_t)rows, sizeof *exam.answers)};
    assert_non_null(exam.answers);
    parallel_for(columns * rows, answer, &exam);
    return exam;
}

static double statistic_of(Sample sample, int statistic)
{
    const double values[] = {(double)sample.stripes + sample.stripes_rest,
                             (double)sample.triangle + sample.triangle_rest,
                             (double)sample.curvature + sample.curvature_rest,
                             sample.trap_point,
                             sample.trap_cross,
                             sample.trap_circle};
    return values[statistic];
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

StatisticsMark statistics_exam_take(const StatisticsExam *exam, int statistic, Features others,
                                    NumberType type, Reference *reference, double share)
{
    size_t count = (size_t)exam->columns * (size_t)exam->rows;
    Rig rig = rig_open(options_for(type), count, FEATURE_STRIPES << statistic | others);
    rig_begin(&rig, &exam->scene, reference);
    for (int row = 0; row < exam->rows; row++) {
        Patch patch = exam_row(exam, row);
        rig_add(&rig, &patch, 1);
    }
    rig_finish(&rig);
    double *misses = calloc(count, sizeof *misses);
    assert_non_null(misses);
    int judged = 0;
    double mean = 0;
    double squares = 0; // Welford's
    for (size_t i = 0; i < count; i++) {
        double wanted = exam->answers[i][statistic];
        if (exam->answers[i][0] < 0 || !sample_escaped(rig_sample(&rig, i)))
            continue;
        misses[judged++] = fabs(statistic_of(rig_sample(&rig, i), statistic) - wanted);
        squares += (wanted - mean) * (wanted - mean) * (judged - 1) / judged;
        mean += (wanted - mean) / judged;
    }
    qsort(misses, (size_t)judged, sizeof *misses, compare_doubles);
    StatisticsMark mark = {judged, judged > 1 ? misses[(int)ceil(share * judged) - 1] / sqrt(squares / judged)
                                              : INFINITY};
    free(misses);
    rig_close(&rig);
    return mark;
}
