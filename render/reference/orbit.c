#include "render/reference/orbit.h"

#include <stdlib.h>

enum {
    BYTES_PER_POINT = 48, // with its share of the tables, and a rounded copy on the way to a device
    MOST_POINTS = INT32_MAX - 65536,
    SHORTEST_LOOP = 1024, // going round a loop is slow, so a short cycle is written out several times
    MATCH_BITS = 45,      // two points this alike may lie on a cycle
    NEGLIGIBLE_BITS = 40,
};

// Brent's method, with the mark on the window's point nearest 0: elsewhere, an orbit that merely shadows a
// cycle of lower period would match as well.
typedef struct CycleSearch {
    Wide mark;
    int32_t mark_index;
    int64_t window_end;
    bool tried; // in this window
} CycleSearch;

typedef struct OrbitBuilder {
    Orbits *orbits;
    const OrbitRequest *request;
    Orbit *orbit;
    FixedOrbit fixed;
    CycleSearch search;
    Wide z;
    Wide spread; // how far apart z is for two samples one radius apart
} OrbitBuilder;

void orbits_free(Orbits *orbits)
{
    free(orbits->points);
    free(orbits->tiny_points);
}

static bool grow_points(OrbitBuilder *builder, Error *error)
{
    Orbits *orbits = builder->orbits;
    uint64_t most = SDL_min(builder->request->most_bytes / BYTES_PER_POINT, MOST_POINTS);
    uint64_t capacity = SDL_min((uint64_t)orbits->capacity * 2 + 4096, most);
    Complex *points =
        capacity > (uint64_t)orbits->count ? realloc(orbits->points, capacity * sizeof *points) : NULL;
    if (!points)
        return error_set(
            error, ERROR_RUNNING,
            "the reference orbit does not fit in memory: it needs over %.3g GB, and up to %.3g GB at this "
            "iteration limit",
            orbits->count * 1e-9 * BYTES_PER_POINT, (double)builder->request->limit * 1e-9 * BYTES_PER_POINT);
    orbits->points = points;
    orbits->capacity = (int32_t)capacity;
    return true;
}

static bool list_tiny_point(Orbits *orbits, Wide z, Error *error)
{
    if (orbits->tiny_count == orbits->tiny_capacity) {
        size_t capacity = SDL_min((size_t)orbits->tiny_capacity * 2 + 64, MOST_POINTS);
        TinyPoint *points = realloc(orbits->tiny_points, capacity * sizeof *points);
        if (!points)
            return error_no_memory(error, "the reference orbit");
        orbits->tiny_points = points;
        orbits->tiny_capacity = (int32_t)capacity;
    }
    orbits->tiny_points[orbits->tiny_count++] =
        (TinyPoint){{{z.mantissa.re}, {z.mantissa.im}, z.exponent}, orbits->count};
    return true;
}

static bool append_point(OrbitBuilder *builder, Wide z, Error *error)
{
    Orbits *orbits = builder->orbits;
    if (orbits->count == orbits->capacity && !grow_points(builder, error))
        return false;
    if (z.exponent < TINY_EXPONENT + 1 && z.exponent != WIDE_ZERO && !list_tiny_point(orbits, z, error))
        return false;
    orbits->points[orbits->count++] = wide_at(z, 0);
    return true;
}

// Carries a disc about the orbit from one point to a later one. `c_radius` is added at each step.
static Magnitude carry_disc(const Orbits *orbits, int32_t from, int32_t to, Magnitude radius,
                            Magnitude c_radius)
{
    for (int32_t i = from; i < to && radius.exponent < 4; i++) {
        Magnitude growth = magnitude_add(wide_modulus(wide_twice(orbits_at(orbits, i))), radius);
        radius = magnitude_add(magnitude_multiply(radius, growth), c_radius);
    }
    return radius;
}

// The radius of a disc about the mark that catches every sample within `extent` and maps into itself, or 0.
static Magnitude find_trap(const OrbitBuilder *builder, Magnitude extent, Magnitude gap, double multiplier)
{
    Magnitude none = {0, 0};
    Magnitude c_radius = builder->request->start[0] ? none : extent;
    int32_t mark = builder->search.mark_index;
    Magnitude arriving = carry_disc(builder->orbits, builder->orbit->first, mark,
                                    builder->request->start[0] ? extent : none, c_radius);
    Magnitude trap =
        magnitude_add(magnitude_scale(arriving, 2),
                      magnitude_scale(wide_modulus(builder->search.mark), (1 - multiplier) / 1024));
    Magnitude returning = carry_disc(builder->orbits, mark, builder->orbits->count - 1, trap, c_radius);
    return trap.exponent < 0 && magnitude_less(magnitude_add(returning, gap), trap) ? trap : none;
}

static bool has_converged(OrbitBuilder *builder)
{
    Wide multiplier = wide_one();
    for (int32_t i = builder->search.mark_index; i < builder->orbits->count - 1; i++)
        multiplier = wide_product(multiplier, wide_twice(orbits_at(builder->orbits, i)));
    if (!wide_is_below(multiplier, wide_one(), 0))
        return false;
    Wide gap = fixed_distance_to_mark(&builder->fixed);
    Magnitude trap = find_trap(builder, builder->request->extent, wide_modulus(gap),
                               magnitude_to_double(wide_modulus(multiplier)));
    if (trap.mantissa > 0) {
        if (magnitude_less(wide_modulus(gap), magnitude_scale(trap, 0.5)))
            builder->orbit->trap = magnitude_scale(trap, 0.5);
        builder->orbit->inside = builder->request->extent;
        return true;
    }
    return gap.exponent == WIDE_ZERO || wide_is_below(gap, builder->spread, -NEGLIGIBLE_BITS);
}

static bool finds_cycle(OrbitBuilder *builder)
{
    CycleSearch *search = &builder->search;
    int32_t index = builder->orbits->count - 1;
    bool new_window = index >= search->window_end;
    if (builder->z.exponent > search->mark.exponent + 1 && !new_window)
        return false;
    Wide gap = wide_sum(builder->z, wide_make(complex_negate(search->mark.mantissa), search->mark.exponent));
    if (!search->tried && wide_is_below(gap, builder->z, -MATCH_BITS)) {
        search->tried = true;
        if (has_converged(builder))
            return true;
    }
    if (new_window) {
        search->window_end = 2 * (int64_t)index - builder->orbit->first;
        search->tried = false;
    }
    if (new_window || (wide_is_below(builder->z, search->mark, 0) && !wide_is_below(gap, builder->z, -8))) {
        search->mark = builder->z;
        search->mark_index = index;
        fixed_set_mark(&builder->fixed);
    }
    return false;
}

static bool close_loop(OrbitBuilder *builder, Error *error)
{
    int32_t mark = builder->search.mark_index;
    int32_t period = builder->orbits->count - 1 - mark;
    builder->orbit->period = (uint64_t)period;
    builder->orbit->end.loop_to = mark;
    for (int32_t length = period; length < SHORTEST_LOOP; length += period) {
        for (int32_t i = 1; i <= period; i++) {
            if (!append_point(builder, orbits_at(builder->orbits, mark + i), error))
                return false;
        }
    }
    return true;
}

// Why the orbit ends at its newest point; CUT_LIMIT if it need not.
static OrbitCut find_cut(OrbitBuilder *builder, double escape_norm)
{
    if (wide_is_below(builder->z, builder->spread, 0) || builder->z.exponent == WIDE_ZERO) {
        builder->orbit->period = (uint64_t)(builder->orbits->count - 1 - builder->orbit->first);
        if (builder->spread.exponent != WIDE_ZERO)
            builder->orbit->reach =
                magnitude_multiply(builder->request->radius,
                                   magnitude_divide(wide_modulus(builder->z), wide_modulus(builder->spread)));
        return CUT_NUCLEUS;
    }
    if (complex_norm(builder->orbits->points[builder->orbits->count - 1]) > escape_norm)
        return CUT_ESCAPED;
    return finds_cycle(builder) ? CUT_CYCLE : CUT_LIMIT;
}

// A rounding error matters only in proportion to the spread, so the precision tapers as that grows.
static bool iterate(OrbitBuilder *builder, double escape_norm, const Progress *progress, Error *error)
{
    const OrbitRequest *request = builder->request;
    Wide radius = wide_from_magnitude(request->radius);
    Wide added = request->start[0] ? wide_zero() : radius;
    int64_t work = 0;
    builder->spread = request->start[0] ? radius : wide_zero();
    for (uint64_t n = 0; n < request->limit && builder->orbit->cut == CUT_LIMIT; n++) {
        builder->spread = wide_sum(wide_multiply(wide_twice(builder->z), builder->spread), added);
        if (n == 0 && request->start[0] && wide_is_below(builder->z, radius, -1)) // a step from 0 squares it
            builder->spread = wide_product(radius, radius);
        fixed_step(&builder->fixed, ORBIT_GUARD_BITS + exponent_max(-builder->spread.exponent, 0));
        builder->z = fixed_value(&builder->fixed);
        if (!append_point(builder, builder->z, error))
            return false;
        builder->orbit->cut = find_cut(builder, escape_norm);
        work += 64 + fixed_effort(&builder->fixed);
        if (work > 1 << 20) {
            work = 0;
            double share = fmax((double)n / (double)request->limit,
                                1 - (double)builder->spread.exponent / fmin(radius.exponent, -1));
            if (!progress_report(progress, "reference orbit", fmin(share, 1), error))
                return false;
        }
    }
    return true;
}

static double modulus_of(mpfr_srcptr const parts[2])
{
    return parts[0] ? hypot(mpfr_get_d(parts[0], MPFR_RNDN), mpfr_get_d(parts[1], MPFR_RNDN)) : 0;
}

bool orbit_append(Orbits *orbits, const OrbitRequest *request, Orbit *orbit, const Progress *progress,
                  Error *error)
{
    *orbit = (Orbit){.first = orbits->count, .end.loop_to = -1, .cut = CUT_LIMIT};
    OrbitBuilder builder = {.orbits = orbits, .request = request, .orbit = orbit};
    builder.search =
        (CycleSearch){.mark = wide_zero(), .window_end = (int64_t)orbit->first + 1, .tried = true};

    // An orbit that passes near 0 squares the spread of a Julia set's samples.
    int32_t bits =
        exponent_max(-request->radius.exponent, 0) * (request->start[0] ? 2 : 1) + ORBIT_GUARD_BITS;
    double c_modulus = modulus_of(request->c);
    double escape_norm = fmax(16, 4 * c_modulus + 4);
    double largest = fmax(escape_norm, pow(modulus_of(request->start), 2)) + c_modulus + 1;
    if (!fixed_open(&builder.fixed, request->c, request->start[0] ? request->start : NULL, 2 * largest, bits,
                    error))
        return false;
    builder.z = fixed_value(&builder.fixed);
    bool ok = append_point(&builder, builder.z, error) && iterate(&builder, escape_norm, progress, error) &&
              (orbit->cut != CUT_CYCLE || close_loop(&builder, error));
    fixed_close(&builder.fixed);
    orbit->end.index = orbits->count - 1;
    for (int i = 0; ok && i < ORBIT_PADDING; i++)
        ok = append_point(&builder, wide_make(complex_make(NAN, NAN), 0), error);
    return ok;
}
