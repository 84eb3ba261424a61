// Reads the entries of one point of the family's orbits.
#pragma once

#include "kernels/formula/orbit_entry.h"

#if defined(VECTOR_BITS)
#include "kernels/number/complex.h"
#else
#include "kernels/number/wide.h"
#endif

typedef struct FoldSites {
    const Stored *entries;
    Index at;
    // Only for a scaled line, whose Z is in units of 2^z_exponent, and d in units of 2^d_exponent.
    const EntryExtra *extras;
    int32_t z_exponent, d_exponent;
} FoldSites;

#if !defined(VECTOR_BITS)
// The exponent of a power.
KERNEL_INLINE int32_t exponent_times(int32_t exponent, int32_t power)
{
    int64_t product = (int64_t)exponent * power;
    return product < WIDE_ZERO ? WIDE_ZERO : (int32_t)product;
}

// a * 2^exponent, or where that is out of range a number of the same sign that is as good.
KERNEL_INLINE Real real_shift_far(Real a, int32_t exponent)
{
    int32_t own = rough_exponent(ROUGH(fabs)(real_rough(a)));
    int32_t wanted = own + exponent < 110 ? exponent_max(own + exponent, -110) : 110;
    return real_scale(real_scale(a, rough_power_of_two(-own)), rough_power_of_two(wanted));
}

// Normalised.
KERNEL_INLINE Wide entry_wide(const Stored *entries, const EntryExtra *extras, int32_t index)
{
    Complex z = entries[index];
    int32_t re = real_rough(z.re) == 0 ? WIDE_ZERO : extras[index].exponents[0];
    int32_t im = real_rough(z.im) == 0 ? WIDE_ZERO : extras[index].exponents[1];
    int32_t exponent = exponent_max(re, im);
    return wide_normalise(wide_make(complex_make(real_scale(z.re, rough_power_of_two(re - exponent)),
                                                 real_scale(z.im, rough_power_of_two(im - exponent))),
                                    exponent));
}
#endif

// The reference's value at a site where it has this degree, in the units that d has there.
KERNEL_INLINE Complex fold_site_read(const FoldSites *sites, int site, int degree, bool is_scaled)
{
    Complex value = complex_load(sites->entries + site, sites->at);
#if defined(VECTOR_BITS)
    (void)degree, (void)is_scaled;
#else
    if (is_scaled) {
        const int32_t *exponents = sites->extras[sites->at + site].exponents;
        int32_t unit = exponent_times(sites->z_exponent, degree - 1) + sites->d_exponent;
        value = complex_make(real_shift_far(value.re, exponents[0] - unit),
                             real_shift_far(value.im, exponents[1] - unit));
    }
#endif
    return value;
}
