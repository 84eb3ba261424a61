#include "render/reference/cycle_search.h"

enum {
    MATCH_BITS = 45, // two points this alike may lie on a cycle
    NEGLIGIBLE_BITS = 40,
    NOISE_BITS = 24, // the last of the big numbers
};

static Magnitude times_size(Magnitude a, Size size)
{
    return magnitude_multiply(a, magnitude_make(size.mantissa, size.exponent));
}

// The disc's image under a repeat, or a huge one if the repeat is not nearly linear over it.
static Magnitude carry_across(const SkipTerms *repeat, Magnitude q, Magnitude c_radius)
{
    Magnitude nonlinearity =
        magnitude_add(times_size(q, repeat->errors.q), times_size(c_radius, repeat->errors.dc));
    if (magnitude_to_double(nonlinearity) > 1.0 / 16)
        return magnitude_make(1, 64);
    Magnitude linear = magnitude_add(times_size(q, size_of(repeat->a)),
                                     magnitude_scale(times_size(c_radius, size_of(repeat->b)), 2));
    return magnitude_scale(linear, 1 + 4 * magnitude_to_double(nonlinearity) + 0x1p-24);
}

// Carries a disc about the orbit from one point to a later one. `c_radius` is added at each step.
static Magnitude carry_disc(const Orbits *orbits, int32_t from, int32_t to, Magnitude radius,
                            Magnitude c_radius)
{
    for (int32_t i = from; i < to && radius.exponent < 4; i = orbits_next_point(orbits, i)) {
        Magnitude q =
            magnitude_multiply(radius, magnitude_add(wide_modulus(wide_twice(orbits_at(orbits, i))), radius));
        const Repeat *repeat = orbits_repeat_at(orbits, i);
        radius = repeat ? carry_across(&repeat->terms, q, c_radius) : magnitude_add(q, c_radius);
    }
    return radius;
}

// The modulus of the derivative, from the mark to the last point.
static double multiplier_since(const CycleSearch *search, const CycleInputs *inputs)
{
    const Orbits *orbits = inputs->orbits;
    Wide multiplier = wide_one();
    for (int32_t i = inputs->first + search->mark_index; i < orbits->count - 1;
         i = orbits_next_point(orbits, i)) {
        const Repeat *repeat = orbits_repeat_at(orbits, i);
        multiplier = wide_product(multiplier, wide_twice(orbits_at(orbits, i)));
        if (repeat)
            multiplier = wide_product(multiplier, repeat->terms.a);
    }
    return magnitude_to_double(wide_modulus(multiplier));
}

// The radius of a disc about the mark that catches every sample within the extent and maps into itself, or 0.
static Magnitude find_trap(const CycleSearch *search, const CycleInputs *inputs, Magnitude gap,
                           double multiplier)
{
    Magnitude none = {0, 0};
    bool varies_c = inputs->orbit->varies_c;
    Magnitude c_radius = varies_c ? inputs->extent : none;
    int32_t mark = inputs->first + search->mark_index;
    Magnitude arriving =
        carry_disc(inputs->orbits, inputs->first, mark, varies_c ? none : inputs->extent, c_radius);
    Magnitude trap = magnitude_add(magnitude_scale(arriving, 2),
                                   magnitude_scale(wide_modulus(search->mark), (1 - multiplier) / 1024));
    Magnitude returning = carry_disc(inputs->orbits, mark, inputs->orbits->count - 1, trap, c_radius);
    return trap.exponent < 0 && magnitude_less(magnitude_add(returning, gap), trap) ? trap : none;
}

static bool end_trial(CycleSearch *search, const CycleInputs *inputs, Cycle *cycle, Error *error)
{
    TaperedOrbit *orbit = inputs->orbit;
    bool is_on_time = orbit->at.iterations == search->trial_end; // a repeat may have passed over it
    search->trial_end = 0;
    double multiplier = is_on_time ? multiplier_since(search, inputs) : 1;
    if (multiplier >= 1)
        return true;
    if (!big_orbit_read(&orbit->big, &orbit->big.z, error))
        return false;
    Wide gap = big_difference(&orbit->big.z, inputs->big_mark);
    Magnitude trap = find_trap(search, inputs, wide_modulus(gap), multiplier);
    cycle->traps_extent = trap.mantissa > 0;
    if (magnitude_less(wide_modulus(gap), magnitude_scale(trap, 0.5)))
        cycle->trap = magnitude_scale(trap, 0.5);
    if (cycle->traps_extent || gap.exponent < NOISE_BITS - orbit->big.setup.bits ||
        wide_is_below(gap, orbit->at.spread, -NEGLIGIBLE_BITS))
        cycle->period = orbit->at.iterations - search->mark_iterations;
    return true;
}

static void move_mark(CycleSearch *search, const CycleInputs *inputs)
{
    search->mark = inputs->orbit->at.z;
    search->mark_iterations = inputs->orbit->at.iterations;
    search->mark_index = inputs->orbits->count - 1 - inputs->first;
}

bool cycle_search_look(CycleSearch *search, const CycleInputs *inputs, Cycle *cycle, Error *error)
{
    if (search->trial_end)
        return end_trial(search, inputs, cycle, error);
    const OrbitPosition *at = &inputs->orbit->at;
    Wide gap = wide_sum(at->z, wide_make(complex_negate(search->mark.mantissa), search->mark.exponent));
    if (!search->tried && wide_is_below(gap, at->z, -MATCH_BITS)) {
        search->tried = true;
        if (multiplier_since(search, inputs) < 1) {
            search->trial_end = 2 * at->iterations - search->mark_iterations;
            move_mark(search, inputs);
            return big_orbit_read(&inputs->orbit->big, inputs->big_mark, error);
        }
    }
    bool new_window = at->iterations >= search->window_end;
    if (new_window) {
        search->window_end = 2 * at->iterations;
        search->tried = false;
    }
    if (new_window || (wide_is_below(at->z, search->mark, 0) && !wide_is_below(gap, at->z, -8)))
        move_mark(search, inputs);
    return true;
}
