// A skip's polynomial is composed of those of its inputs, as the skip itself was. On a long orbit the finest
// stages get none, and their own short series stand in: samples that follow such an orbit stay well within
// them.
#include "render/reference/skip_polynomials.h"

#include "render/base/thread_pool.h"
#include "render/reference/bivariate.h"

#include <stdlib.h>

enum {
    MOST_INPUTS = 1 << 17, // of the first stage that gets polynomials
    TASK_SKIPS = 16,
    SERIES_X_EXPONENT = -6, // the moduli up to which a skip's own series holds
    SERIES_Y_EXPONENT = -25,
    WIDEST_RATIO_EXPONENT = 40,
};

// The relative error that is allowed in floats, and in the finer types.
static const double tolerances[2] = {0x1p-24, 0x1p-26};

// A skip's d, and the moduli of x and y up to which the short series that went into it hold.
typedef struct SkipMap {
    Bivariate d;
    double most_x, most_y;
} SkipMap;

typedef struct PolynomialJob {
    const Orbits *orbits;
    const Skip *skips;
    SkipPolynomials *made;
    SkipMap *maps;      // from made->first
    int32_t first, end; // the skips of one stage
} PolynomialJob;

static SkipMap map_of_series(const Skip *skip)
{
    const SkipLinks *links = &skip->links;
    SkipMap map = {{.exponent = WIDE_ZERO}, ldexp(1, SERIES_X_EXPONENT), ldexp(1, SERIES_Y_EXPONENT)};
    Wide linear = wide_make(skip->a, links->a_exponent - links->q_scale);
    bivariate_add_term(&map.d, linear, 1, 0);
    bivariate_add_term(&map.d, wide_make(skip->b, links->b_exponent - links->dc_scale), 0, 1);
    for (int term = 0; term < SERIES_TERMS; term++) {
        Wide s = wide_make(complex_make(links->series[term].re, links->series[term].im), 0);
        bivariate_add_term(&map.d, wide_product(linear, s), term + 2, 0);
    }
    return map;
}

static double linear_modulus(const Bivariate *a, int i, int j)
{
    return ldexp(sqrt(complex_norm(a->terms[bivariate_index(i, j)])), a->exponent);
}

// Takes q through an input, which leaves it as the next d.
static void map_extend(SkipMap *map, int32_t dc_scale, const SkipMap *input, const SkipLinks *links)
{
    Bivariate x = map->d;
    x.exponent += links->q_scale;
    int32_t y_shift = links->dc_scale - dc_scale;
    double by_y = linear_modulus(&x, 0, 1);
    double room = by_y > 0 ? input->most_x / 2 : input->most_x;
    map->most_x = fmin(map->most_x, room / linear_modulus(&x, 1, 0));
    map->most_y = fmin(map->most_y, fmin(room / by_y, ldexp(input->most_y, -y_shift)));
    map->d = bivariate_compose(&input->d, &x, y_shift);
}

static SkipMap map_of_skip(const PolynomialJob *job, const Skip *skip)
{
    const SkipLinks *links = &skip->links;
    if (links->child == CHILD_REBASE)
        return map_of_series(skip);
    SkipMap map = {{.exponent = WIDE_ZERO}, INFINITY, INFINITY};
    bivariate_add_term(&map.d, wide_make(complex_make(1, 0), -links->q_scale), 1, 0);
    if (links->child < 0) {
        for (int32_t step = 0; step < (int32_t)links->length; step++) {
            if (step > 0)
                map.d = bivariate_first_step(&map.d, orbits_at(job->orbits, ~links->child + step));
            bivariate_add_term(&map.d, wide_make(complex_make(1, 0), -links->dc_scale), 0, 1);
        }
        return map;
    }
    uint64_t length = 0;
    for (int32_t at = links->child; length < links->length; length += job->skips[at++].links.length) {
        const Skip *input = &job->skips[at];
        if (length > 0)
            map.d = bivariate_first_step(&map.d, skip_z(input));
        SkipMap next = at >= job->made->first ? job->maps[at - job->made->first] : map_of_series(input);
        map_extend(&map, links->dc_scale, &next, &input->links);
    }
    return map;
}

// The moduli of a map's terms, which bound what it does.
typedef struct TermSizes {
    double of_term[BIVARIATE_TERMS];
    double most_d; // at their scale: a sample that ends within this of Z has not escaped
} TermSizes;

// Whether, at these moduli, the dropped terms are within a share of the linear ones. The slope in x must also
// stay clear of 0: a sample that passed near 0 within the skip would lose its precision.
static bool holds_at(const TermSizes *sizes, double x, double y, double tolerance, double most_bend)
{
    double by_x = sizes->of_term[bivariate_index(1, 0)];
    double by_y = sizes->of_term[bivariate_index(0, 1)];
    double all = 0;
    double dropped = 0;
    double slope = 0;
    double y_power = 1;
    for (int j = 0; 2 * j <= BIVARIATE_DEGREE; j++) {
        double power = y_power;
        for (int i = 0; i + 2 * j <= BIVARIATE_DEGREE; i++) {
            double size = sizes->of_term[bivariate_index(i, j)] * power;
            all += size;
            dropped += i + 2 * j > POLYNOMIAL_DEGREE ? size : 0;
            slope += i + 2 * j < BIVARIATE_DEGREE
                         ? (i + 1) * sizes->of_term[bivariate_index(i + 1, j)] * power
                         : 0;
            power *= x;
        }
        y_power *= y;
    }
    double linear = by_x * x + by_y * y;
    return dropped <= tolerance * linear && slope <= (1 + most_bend) * by_x &&
           all <= fmin((1 + most_bend) * linear, sizes->most_d);
}

// Whether it holds along the edge (|x| / x)^2 + |y| / y = 1.
static bool holds_within(const TermSizes *sizes, double x, double y, double tolerance)
{
    static const double shares[] = {0.9, 0.75, 0.5, 0.25, 0};
    for (size_t i = 0; i < SDL_arraysize(shares); i++) {
        if (!holds_at(sizes, x * sqrt(shares[i]), y * (1 - shares[i]), tolerance, 0.75))
            return false;
    }
    return true;
}

// Leaves the weights as they are if the polynomial holds no further than the skip's series.
static void find_weights(const SkipMap *map, const TermSizes *sizes, double tolerance, float weights[2])
{
    double least_x = ldexp(1, SERIES_X_EXPONENT - 4);
    double least_y = ldexp(1, SERIES_Y_EXPONENT - 4);
    double x = fmin(map->most_x, 64);
    while (x > least_x && !holds_at(sizes, x, 0, tolerance / 2, 0.625))
        x *= 0.875;
    double y = fmin(map->most_y, 64);
    while (x > least_x && y > least_y && !holds_within(sizes, x, y, tolerance))
        y *= 0.75;
    if (x > least_x && y > least_y) {
        weights[0] = (float)(1 / (x * x));
        weights[1] = (float)(1 / y);
    }
}

static SkipPolynomial unusable_polynomial(void)
{
    return (SkipPolynomial){.weights = {{INFINITY, INFINITY}, {INFINITY, INFINITY}}};
}

// The term x^i y^j over another. Clears `fits` if a float could not safely hold it.
static FloatComplex term_ratio(const Bivariate *d, int i, int j, Complex other, bool *fits)
{
    Wide ratio = wide_product(wide_make(d->terms[bivariate_index(i, j)], 0),
                              wide_inverse(wide_normalise(wide_make(other, 0))));
    *fits = *fits && ratio.exponent < WIDEST_RATIO_EXPONENT;
    Complex plain = *fits && ratio.exponent > -WIDEST_RATIO_EXPONENT ? wide_at(ratio, 0) : complex_make(0, 0);
    return (FloatComplex){(float)plain.re, (float)plain.im};
}

static SkipPolynomial polynomial_of_map(const SkipMap *map)
{
    SkipPolynomial polynomial = unusable_polynomial();
    const Bivariate *d = &map->d;
    Complex by_x = d->terms[bivariate_index(1, 0)];
    Complex by_y = d->terms[bivariate_index(0, 1)];
    bool fits = complex_size(by_x) > 0 && complex_size(by_y) > 0;
    if (!fits)
        return polynomial;
    // The linear terms themselves are the skip's A and B, so f and g end with a 0.
    FloatComplex *term = polynomial.terms;
    for (int i = POLYNOMIAL_DEGREE; i >= 1; i--) {
        for (int j = (POLYNOMIAL_DEGREE - i) / 2; j >= 0 && i + j > 1; j--)
            *term++ = term_ratio(d, i, j, by_x, &fits);
    }
    for (int j = POLYNOMIAL_DEGREE / 2; j > 1; j--)
        polynomial.terms[POLYNOMIAL_G + POLYNOMIAL_DEGREE / 2 - j] = term_ratio(d, 0, j, by_y, &fits);
    polynomial.terms[POLYNOMIAL_RATIO] = term_ratio(d, 1, 0, by_y, &fits);

    TermSizes sizes = {.most_d = ldexp(1, -d->exponent)};
    for (int k = 0; k < BIVARIATE_TERMS; k++)
        sizes.of_term[k] = sqrt(complex_norm(d->terms[k]));
    for (int type = 0; fits && type < 2; type++)
        find_weights(map, &sizes, tolerances[type], polynomial.weights[type]);
    return polynomial;
}

static void make_polynomials(void *context, int task)
{
    const PolynomialJob *job = context;
    int32_t first = job->first + task * TASK_SKIPS;
    for (int32_t at = first; at < SDL_min(first + TASK_SKIPS, job->end); at++) {
        SkipMap *map = &job->maps[at - job->made->first];
        *map = map_of_skip(job, &job->skips[at]);
        job->made->polynomials[at - job->made->first] = polynomial_of_map(map);
    }
}

// Where a stage's skips end, and the entry that ends the stage is.
static int32_t stage_end(const SkipTable *table, const SkipStages *stages, int stage)
{
    return (stage + 1 < stages->count ? stages->first[stage + 1] : table->count) - 1;
}

static void list_starts(SkipPolynomials *made, const Skip *skips)
{
    for (int32_t at = 0, index = 0; at < made->start_count; at++) {
        made->starts[at] = index;
        index += skips[at].links.child == CHILD_REBASE ? REPEAT_ENTRIES : (int32_t)skips[at].links.length;
    }
}

SkipPolynomials *skip_polynomials_make(const Orbits *orbits, const SkipTable *table, const SkipStages *stages,
                                       Error *error)
{
    int stage = 0;
    for (int32_t inputs = orbits->count; inputs > MOST_INPUTS && stage + 1 < stages->count; stage++)
        inputs = stage_end(table, stages, stage) - stages->first[stage];
    SkipPolynomials *made = calloc(1, sizeof *made);
    PolynomialJob job = {.orbits = orbits, .skips = table->skips, .made = made};
    if (made) {
        made->first = stages->first[stage];
        made->count = table->count - made->first;
        made->start_count = stage_end(table, stages, 0);
        made->polynomials = malloc((size_t)made->count * sizeof *made->polynomials);
        made->starts = malloc(((size_t)made->start_count + 1) * sizeof *made->starts);
        job.maps = malloc((size_t)made->count * sizeof *job.maps);
    }
    if (!made || !made->polynomials || !made->starts || !job.maps) {
        free(job.maps);
        skip_polynomials_free(made);
        error_no_memory(error, "the skip table");
        return NULL;
    }
    list_starts(made, table->skips);
    for (; stage < stages->count; stage++) {
        job.first = stages->first[stage];
        job.end = stage_end(table, stages, stage);
        parallel_for((job.end - job.first + TASK_SKIPS - 1) / TASK_SKIPS, make_polynomials, &job);
        made->polynomials[job.end - made->first] = unusable_polynomial();
    }
    free(job.maps);
    return made;
}

void skip_polynomials_free(SkipPolynomials *polynomials)
{
    if (!polynomials)
        return;
    free(polynomials->polynomials);
    free(polynomials->starts);
    free(polynomials);
}
