// The image of the rectangle grows along the orbit of its centre, and each earlier point of the orbit that it
// covers suggests an equation z_n = z_m. Newton's method tries these in turn. Deep in, doubles show the match
// only after many turns of the cycle, so the true preperiod is read from the solution's own orbit.
#include "render/find/misiurewicz.h"

#include "render/base/log.h"
#include "render/find/critical_orbit.h"
#include "render/find/nucleus.h"
#include "render/find/point_orbit.h"

#include <stdlib.h>

enum {
    LEAST_LIMIT = 100000,
    VISIBLE_BITS = 30, // below |z|: an image that is smaller is lost in the rounding of doubles
    FINE_BITS = 40,    // below the rectangle, to which a starting point's orbit is right
    NUCLEUS_BITS = 6,  // below the reach: past a nucleus this near, the orbit says nothing of the rest
    AIM_BITS = 3,      // below the reach, within which no point counts as nearer
    GUARD_BITS = 64,
    MOST_TRIES = 12, // from one starting point
    MOST_SLOW_PASSES = 8,
    MOST_PASSES = 80,
    MOST_RINGS = 6, // of starting points about the centre
};

typedef struct Visit {
    double re; // of z
    uint64_t n;
} Visit;

typedef struct Equation {
    uint64_t first, period; // z_first = z_(first + period)
    double rank;            // the lowest is tried first
} Equation;

typedef struct Search {
    const FindRequest *request;
    const Progress *progress;
    Error *error;
    double log2_radius;
    int32_t log2_goal; // of the solution's error
    PointOrbit orbit;
    BigComplex point, z[2];
    Equation equations[MOST_TRIES];
    int equation_count;
} Search;

// What Newton's method takes from the point, for a gap between two z and their derivatives.
static Wide newton_step(Wide gap, WideJacobian earlier, WideJacobian later)
{
    earlier.mantissa = jacobian_scale(earlier.mantissa, -1);
    return gap.exponent == WIDE_ZERO ? gap : jacobian_solve(wide_jacobian_sum(later, earlier), gap);
}

static int compare_visits(const void *a, const void *b)
{
    double left = ((const Visit *)a)->re, right = ((const Visit *)b)->re;
    return (left > right) - (left < right);
}

// The orbit's points by their real parts, and what goes with each n.
typedef struct SortedOrbit {
    Visit *visits;
    size_t *places; // among the visits
    WideJacobian *derivatives;
    size_t count;
} SortedOrbit;

static bool is_new_period(const Search *search, uint64_t period)
{
    for (int i = 0; i < search->equation_count; i++)
        if (search->equations[i].period == period)
            return false;
    return period % (uint64_t)search->orbit.formula.line_count == 0;
}

static int compare_ranks(const void *a, const void *b)
{
    double left = ((const Equation *)a)->rank, right = ((const Equation *)b)->rank;
    return (left > right) - (left < right);
}

// With the shortest new period that ends at n and seems to close within the reach, or else a period of 0.
// Short periods and near points rank first: those are the eyes and branch points that one aims at.
static Equation equation_ending_at(const Search *search, const SortedOrbit *sorted, uint64_t n,
                                   double log2_reach)
{
    Wide z = point_orbit_at(&search->orbit, n);
    double log2_image = sorted->derivatives[n].exponent + log2_reach + 2;
    if (log2_image < z.exponent - VISIBLE_BITS)
        return (Equation){0};
    double image = exp2(log2_image), re = sorted->visits[sorted->places[n]].re;
    size_t at = sorted->places[n];
    while (at > 0 && sorted->visits[at - 1].re >= re - image)
        at--;
    bool starts_at_zero = point_orbit_at(&search->orbit, 0).exponent == WIDE_ZERO;
    Equation best = {0};
    for (; at < sorted->count && sorted->visits[at].re <= re + image; at++) {
        uint64_t m = sorted->visits[at].n;
        if (m >= n || (m == 0 && starts_at_zero) || (best.period != 0 && m < best.first) ||
            !is_new_period(search, n - m))
            continue;
        Wide gap = wide_difference(z, point_orbit_at(&search->orbit, m));
        double away = log2_modulus(newton_step(gap, sorted->derivatives[m], sorted->derivatives[n]));
        if (away < log2_reach)
            best = (Equation){m, n - m, log2((double)(n - m)) + fmax(away, log2_reach - AIM_BITS)};
    }
    return best;
}

static bool list_equations(Search *search, double log2_reach)
{
    const PointOrbit *orbit = &search->orbit;
    size_t count = (size_t)orbit->orbit.length + (orbit->orbit.cut != CUT_CYCLE);
    SortedOrbit sorted = {malloc(count * sizeof(Visit)), malloc(count * sizeof(size_t)),
                          malloc(count * sizeof(WideJacobian)), count};
    bool ok = sorted.visits && sorted.places && sorted.derivatives;
    if (ok) {
        for (size_t n = 0; n < count; n++) {
            sorted.visits[n] = (Visit){wide_at(point_orbit_at(orbit, n), 0).re, n};
            sorted.derivatives[n] = n == 0 ? point_orbit_first_derivative(orbit)
                                           : point_orbit_carry(orbit, n - 1, sorted.derivatives[n - 1]);
        }
        qsort(sorted.visits, count, sizeof(Visit), compare_visits);
        for (size_t at = 0; at < count; at++)
            sorted.places[sorted.visits[at].n] = at;
    } else {
        error_no_memory(search->error, "the search");
    }
    search->equation_count = 0;
    for (size_t n = 1; ok && n < count && search->equation_count < MOST_TRIES; n++) {
        if (log2_modulus(jacobian_solve(sorted.derivatives[n], point_orbit_at(orbit, n))) <
            log2_reach - NUCLEUS_BITS)
            break;
        Equation equation = equation_ending_at(search, &sorted, n, log2_reach);
        if (equation.period != 0)
            search->equations[search->equation_count++] = equation;
        ok = n % 256 != 0 || progress_report(search->progress, "", (double)n / (double)count, search->error);
    }
    qsort(search->equations, (size_t)search->equation_count, sizeof(Equation), compare_ranks);
    free(sorted.visits);
    free(sorted.places);
    free(sorted.derivatives);
    return ok;
}

static Outcome find_step(Search *search, Equation equation, Wide *step)
{
    PointOrbit *orbit = &search->orbit;
    uint64_t ends[2] = {equation.first, equation.first + equation.period};
    for (int i = 0; i < 2; i++) {
        PointRequest request = {&search->point, search->log2_goal, END_AT_LIMIT, ends[i], &search->z[i]};
        if (!point_orbit_follow(orbit, &request, search->progress, search->error))
            return OUTCOME_CANCELLED;
        if (orbit->orbit.length < ends[i])
            return OUTCOME_NOTHING;
    }
    WideJacobian later = point_orbit_first_derivative(orbit), earlier = later;
    for (uint64_t n = 0; n < ends[1]; n++) {
        earlier = n == ends[0] ? later : earlier;
        later = point_orbit_carry(orbit, n, later);
    }
    *step = newton_step(big_difference(&search->z[1], &search->z[0]), earlier, later);
    return isfinite(complex_norm(step->mantissa)) ? OUTCOME_FOUND : OUTCOME_NOTHING;
}

static void subtract_part(mpfr_ptr part, double mantissa, int32_t exponent)
{
    MPFR_DECL_INIT(step, 64);
    mpfr_set_d(step, mantissa, MPFR_RNDN);
    mpfr_mul_2si(step, step, exponent, MPFR_RNDN);
    mpfr_sub(part, part, step, MPFR_RNDN);
}

// Drops the digits that are not known, so that a simple point such as i comes out exactly.
static void round_part(mpfr_ptr part, int32_t exponent)
{
    mpfr_div_2si(part, part, exponent, MPFR_RNDN);
    mpfr_rint(part, part, MPFR_RNDN);
    mpfr_mul_2si(part, part, exponent, MPFR_RNDN);
    if (mpfr_zero_p(part))
        mpfr_set_zero(part, 1);
}

static bool is_in_rectangle(const Search *search, double scale)
{
    const FindRequest *request = search->request;
    double x, y;
    view_locate(request->view, request->height, search->point.re, search->point.im, &x, &y);
    return fabs(x - request->x) <= scale * request->half_width &&
           fabs(y - request->y) <= scale * request->half_height;
}

// Leaves the solution's orbit. A nucleus is a multiple root, toward which the steps shrink slowly.
static Outcome solve(Search *search, Equation equation)
{
    double last = INFINITY;
    for (int pass = 0, slow = 0; pass < MOST_PASSES && slow < MOST_SLOW_PASSES; pass++) {
        Wide step;
        Outcome outcome = find_step(search, equation, &step);
        if (outcome != OUTCOME_FOUND)
            return outcome;
        double size = log2_modulus(step);
        log_debug("preperiod %.0f, period %.0f: a step of 2^%.1f of the rectangle", (double)equation.first,
                  (double)equation.period, size - search->log2_radius);
        if (size < search->log2_goal - GUARD_BITS / 2.0) {
            round_part(search->point.re, search->log2_goal - GUARD_BITS / 4);
            round_part(search->point.im, search->log2_goal - GUARD_BITS / 4);
            return is_in_rectangle(search, 1) ? find_step(search, equation, &step) : OUTCOME_NOTHING;
        }
        subtract_part(search->point.re, step.mantissa.re, step.exponent);
        subtract_part(search->point.im, step.mantissa.im, step.exponent);
        slow += size > last - 3;
        last = size;
        if (!is_in_rectangle(search, size < search->log2_radius - 16 ? 1 : 3))
            break;
    }
    return OUTCOME_NOTHING;
}

// Makes the equation of the last orbit the least one. False if its cycle attracts.
static bool reduce(const Search *search, Equation *equation)
{
    const PointOrbit *orbit = &search->orbit;
    equation->period = point_orbit_least_period(orbit, equation->first, equation->period);
    while (equation->first > 0 &&
           point_orbit_repeats(orbit, equation->first - 1, equation->first - 1 + equation->period))
        equation->first--;
    return point_orbit_repels(orbit, equation->first, equation->period);
}

static Outcome search_from(Search *search, double x, double y, double log2_reach, Equation *equation)
{
    const FindRequest *request = search->request;
    BigComplex start;
    point_on_screen(request->view, request->height, x, y, (double)mpfr_get_prec(search->point.re), &start);
    PointRequest first = {&start, search->log2_radius - FINE_BITS, END_AT_PERIOD,
                          SDL_max(request->limit, LEAST_LIMIT), NULL};
    bool ok = point_orbit_follow(&search->orbit, &first, search->progress, search->error) &&
              list_equations(search, log2_reach);
    Outcome outcome = ok ? OUTCOME_NOTHING : OUTCOME_CANCELLED;
    for (int i = 0; outcome == OUTCOME_NOTHING && i < search->equation_count; i++) {
        *equation = search->equations[i];
        big_set(&search->point, start.re, start.im);
        outcome = solve(search, *equation);
        if (outcome == OUTCOME_FOUND && !reduce(search, equation))
            outcome = OUTCOME_NOTHING;
    }
    big_clear(&start);
    return outcome;
}

// From the middles of the cells of a grid, the inner ones first.
static Outcome search_grid(Search *search, int rings, Equation *equation)
{
    const FindRequest *request = search->request;
    double cell = 1 / (rings + 0.5);
    Outcome outcome = OUTCOME_NOTHING;
    for (int ring = rings > 0; ring <= rings; ring++)
        for (int row = -ring; row <= ring; row++)
            for (int column = -ring; column <= ring && outcome == OUTCOME_NOTHING; column++)
                if (abs(row) == ring || abs(column) == ring)
                    outcome = search_from(search, request->x + request->half_width * column * cell,
                                          request->y + request->half_height * row * cell,
                                          search->log2_radius + log2(fmin(cell, 1)), equation);
    return outcome;
}

static Outcome run_search(Search *search, Equation *equation)
{
    Outcome outcome = OUTCOME_NOTHING;
    for (int rings = 0; rings <= MOST_RINGS && outcome == OUTCOME_NOTHING; rings = 2 * rings + 2)
        outcome = search_grid(search, rings, equation);
    return outcome;
}

bool misiurewicz_find(const FindRequest *request, Misiurewicz *result, const Progress *progress, Error *error)
{
    Renaming renaming = {progress, "Finding the point"};
    Progress renamed = {report_renamed, &renaming};
    Search search = {request, &renamed, error, .log2_radius = find_radius_log2(request)};
    search.log2_goal = (int32_t)(magnitude_log2(view_pixel_size(request->view, request->height)) -
                                 MISIUREWICZ_DIGITS * log2(10));
    point_orbit_init(&search.orbit, request->view);
    double bits = 2 * GUARD_BITS - search.log2_goal;
    big_init(&search.point, bits);
    for (int i = 0; i < 2; i++)
        big_init(&search.z[i], bits);
    Equation equation;
    Outcome outcome = run_search(&search, &equation);
    if (outcome == OUTCOME_FOUND) {
        *result = (Misiurewicz){.preperiod = equation.first, .period = equation.period};
        view_init(&result->view);
        view_copy(&result->view, request->view);
        mpfr_swap(result->view.re, search.point.re);
        mpfr_swap(result->view.im, search.point.im);
    } else if (outcome == OUTCOME_NOTHING) {
        error_set(error, ERROR_RUNNING,
                  "found no Misiurewicz point there; try nearer a spiral's eye, a branch point or a tip");
    }
    for (int i = 0; i < 2; i++)
        big_clear(&search.z[i]);
    big_clear(&search.point);
    point_orbit_clear(&search.orbit);
    return outcome == OUTCOME_FOUND;
}
