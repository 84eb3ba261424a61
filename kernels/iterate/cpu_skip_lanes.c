#define VECTOR_BITS LANE_BITS
#include "kernels/iterate/cpu_skip_lanes.h"

#include "kernels/iterate/skip_step.h"

// The 16 bytes at these members of the links are read together.
_Static_assert(offsetof(SkipLinks, q_scale) == offsetof(SkipLinks, z_exponent) + 4 &&
                   offsetof(SkipLinks, dc_scale) == offsetof(SkipLinks, z_exponent) + 8 &&
                   offsetof(SkipLinks, child) == offsetof(SkipLinks, z_exponent) + 12 &&
                   offsetof(SkipLinks, b_exponent) == offsetof(SkipLinks, a_exponent) + 4 &&
                   offsetof(SkipLinks, length) == offsetof(SkipLinks, a_exponent) + 8,
               "the lanes know the order of a skip's links");

KERNEL_INLINE Mask get_mask(const int64_t *lanes)
{
    return index_equal(index_load(lanes), index_of(1));
}

KERNEL_INLINE Wide get(const WideLanes *lanes)
{
    return wide_make(complex_make(real_load(lanes->re), real_load(lanes->im)), index_load(lanes->exponent));
}

KERNEL_INLINE void put(WideLanes *lanes, Wide wide)
{
    real_store(lanes->re, wide.mantissa.re);
    real_store(lanes->im, wide.mantissa.im);
    index_store(lanes->exponent, wide.exponent);
}

KERNEL_INLINE Records skips_at(const Method *method, Index at)
{
    return records_at(method->skips, at, SKIP_BYTES);
}

// A skip that has none gets the first.
KERNEL_INLINE Records polynomials_at(const PolynomialTable *table, Index at)
{
    return records_at(table->polynomials, exponent_max(index_add(at, -table->first), index_of(0)),
                      sizeof(SkipPolynomial));
}

typedef struct Scales {
    Index z_exponent, q, dc, child;
} Scales;

KERNEL_INLINE Scales gather_scales(const Records *skips)
{
    Complex words = complex_gather(skips, offsetof(SkipLinks, z_exponent));
    return (Scales){index_from_low_word(words.re), index_from_high_word(words.re),
                    index_from_low_word(words.im), index_from_high_word(words.im)};
}

// Reads in twos, so an odd count reads 8 bytes past its last term.
KERNEL_INLINE void gather_terms(const Records *records, size_t offset, int count, Term *terms)
{
    for (int k = 0; k < count; k += 2) {
        Complex words = complex_gather(records, offset + (size_t)k * sizeof(FloatComplex));
        terms[k] = rough_complex_make(rough_from_low_word(words.re), rough_from_high_word(words.re));
        if (k + 1 < count)
            terms[k + 1] = rough_complex_make(rough_from_low_word(words.im), rough_from_high_word(words.im));
    }
}

KERNEL_INLINE Mask polynomials_hold(const PolynomialTable *table, Index at, Wide q, Wide dc, Scales scales)
{
    Records polynomials = polynomials_at(table, at);
    Real weights = complex_gather(&polynomials, offsetof(SkipPolynomial, weights)).im; // of the finer types
    return mask_and(index_at_most(index_of(table->first), at),
                    polynomial_holds(rough_from_low_word(weights), rough_from_high_word(weights), q, scales.q,
                                     dc, scales.dc));
}

// As walk_descend, up to where a lane is stuck. Returns those that are.
KERNEL_INLINE Mask descend(const Method *method, SkipLanes *lanes, Index at, Scales scales, Features features)
{
    Wide q = get(&lanes->q);
    Wide dc = get(&lanes->dc);
    Mask looking = get_mask(lanes->is_used);
    Index by_polynomial = index_of(0);
    for (;;) {
        looking = mask_without(looking,
                               series_holds(method->q_limit, method->dc_limit, q, scales.q, dc, scales.dc));
        if (has_polynomials(method, features) && mask_any(looking)) {
            Mask holds = mask_and(looking, polynomials_hold(&method->polynomial_table, at, q, dc, scales));
            by_polynomial = index_select(holds, index_of(1), by_polynomial);
            looking = mask_without(looking, holds);
        }
        Mask goes_down = mask_and(looking, index_at_most(index_of(0), scales.child));
        if (!mask_any(goes_down))
            break;
        at = index_select(goes_down, scales.child, at);
        Records skips = skips_at(method, at);
        scales = gather_scales(&skips);
    }
    index_store(lanes->chosen, at);
    index_store(lanes->by_polynomial, by_polynomial);
    return looking;
}

SkipEvents lanes_open_skip(const Method *method, SkipLanes *lanes, Features features)
{
    Index at = index_load(lanes->at);
    Records skips = skips_at(method, at);
    Scales scales = gather_scales(&skips);
    Index length = index_from_bits(complex_gather(&skips, offsetof(SkipLinks, a_exponent)).im);
    Wide d = get(&lanes->d);
    FirstStep step = first_step_take(&d, wide_make(complex_gather(&skips, SKIP_Z_OFFSET), scales.z_exponent),
                                     index_equal(length, index_of(0)));
    put(&lanes->d, d);
    put(&lanes->z, step.z);
    put(&lanes->q, step.q);
    Mask rebased = mask_and(step.rebased, get_mask(lanes->is_used));
    if (mask_any(rebased)) {
        Index restart = has_polynomials(method, features)
                            ? index_of(method->top_skip)
                            : index_from_low_word(complex_gather(&skips, offsetof(SkipLinks, restart)).re);
        at = index_select(rebased, restart, at);
        skips = skips_at(method, at);
        scales = gather_scales(&skips);
    }
    return (SkipEvents){mask_bits(rebased), mask_bits(descend(method, lanes, at, scales, features))};
}

KERNEL_INLINE RoughComplex select_share(Mask mask, RoughComplex if_set, RoughComplex otherwise)
{
    return rough_complex_make(real_select(mask, if_set.re, otherwise.re),
                              real_select(mask, if_set.im, otherwise.im));
}

KERNEL_INLINE Corrections select_corrections(Mask mask, Corrections if_set, Corrections otherwise)
{
    return (Corrections){select_share(mask, if_set.q, otherwise.q),
                         select_share(mask, if_set.dc, otherwise.dc)};
}

KERNEL_INLINE void close_skip(const Method *method, SkipLanes *lanes, bool some_by_polynomial,
                              Features features)
{
    Index at = index_load(lanes->chosen);
    Records skips = skips_at(method, at);
    Scales scales = gather_scales(&skips);
    Wide q = get(&lanes->q);
    Wide dc = get(&lanes->dc);
    RoughComplex x = skip_variable(q, scales.q);
    Term series[SERIES_TERMS];
    gather_terms(&skips, offsetof(SkipLinks, series), SERIES_TERMS, series);
    Corrections of_value = series_corrections(series, x, false);
    Corrections of_derivative = series_corrections(series, x, true);
    if (some_by_polynomial) {
        Records polynomials = polynomials_at(&method->polynomial_table, at);
        Term terms[POLYNOMIAL_TERMS];
        gather_terms(&polynomials, offsetof(SkipPolynomial, terms), POLYNOMIAL_TERMS, terms);
        Corrections value, derivative;
        polynomial_corrections(terms, x, skip_variable(dc, scales.dc), &value, &derivative);
        of_value = select_corrections(get_mask(lanes->by_polynomial), value, of_value);
        of_derivative = select_corrections(get_mask(lanes->by_polynomial), derivative, of_derivative);
    }
    Complex words = complex_gather(&skips, offsetof(SkipLinks, a_exponent));
    Wide a = wide_make(complex_gather(&skips, SKIP_Z_OFFSET + sizeof(Stored)), index_from_low_word(words.re));
    Wide b =
        wide_make(complex_gather(&skips, SKIP_Z_OFFSET + 2 * sizeof(Stored)), index_from_high_word(words.re));
    put(&lanes->d, skip_sum(a, q, b, dc, of_value, some_by_polynomial));
    if (needs_derivative(features)) {
        Wide grown = first_step_derivative(get(&lanes->z), get(&lanes->derivative));
        Wide unit = method->is_julia ? wide_zero() : wide_one();
        put(&lanes->derivative,
            wide_normalise(skip_sum(a, grown, b, unit, of_derivative, some_by_polynomial)));
    }
    index_store(lanes->iterations, index_sum(index_load(lanes->iterations), index_from_bits(words.im)));
    index_store(lanes->at, index_from_low_word(complex_gather(&skips, offsetof(SkipLinks, next)).re));
}

uint32_t lanes_close_skip(const Method *method, SkipLanes *lanes, Features features)
{
    bool some_by_polynomial = mask_any(get_mask(lanes->by_polynomial));
    if (needs_derivative(features))
        close_skip(method, lanes, some_by_polynomial, FEATURE_DISTANCE);
    else if (some_by_polynomial)
        close_skip(method, lanes, true, FEATURE_NONE);
    else
        close_skip(method, lanes, false, FEATURE_NONE);
    Index steps = index_add(index_load(lanes->steps), 1);
    Mask is_over = index_equal(steps, index_of(SKIP_ROUND));
    index_store(lanes->steps, index_select(is_over, index_of(0), steps));
    return mask_bits(is_over);
}
