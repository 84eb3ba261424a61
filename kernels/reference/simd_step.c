// Compiled for each instruction set, with LANE_BITS as its vector width.
#include "kernels/reference/simd_step.h"

#include <immintrin.h>

#if LANE_BITS == 512
typedef __m512d Vector;
#define VECTOR(operation) _mm512_##operation##_pd
#define NEAREST(a) _mm512_roundscale_pd(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define EACH_LANE(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
// The lanes from `start` on, of `low` followed by `high`.
#define WINDOW(low, high, start) \
    _mm512_castsi512_pd(_mm512_alignr_epi64(_mm512_castpd_si512(high), _mm512_castpd_si512(low), (start) % 8))
#define simd_step simd_step_avx512
#else
typedef __m256d Vector;
#define VECTOR(operation) _mm256_##operation##_pd
#define NEAREST(a) _mm256_round_pd(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define EACH_LANE(X) X(0) X(1) X(2) X(3)
#define MIDDLE(low, high) _mm256_permute2f128_pd(low, high, 0x21)
#define WINDOW(low, high, start)                                   \
    ((start) == 2   ? MIDDLE(low, high)                            \
     : (start) == 1 ? _mm256_shuffle_pd(low, MIDDLE(low, high), 5) \
                    : _mm256_shuffle_pd(MIDDLE(low, high), high, 5))
#define simd_step simd_step_avx2
#endif

enum { LANES = LANE_BITS / 64 };

// Half of a vector of columns, before it is lined up: of_lane[r] belongs r places further on.
typedef struct Sums {
    Vector of_lane[LANES];
} Sums;

// What the places after a vector hand up to it, in each of two passes.
typedef struct Carries {
    Vector first, second;
} Carries;

KERNEL_INLINE void add_products(Sums *re, Sums *im, const double *x, const double *y, Vector xs, Vector ys)
{
#define AS_PRODUCTS(r)                                                                                 \
    re->of_lane[r] =                                                                                   \
        VECTOR(fnmadd)(VECTOR(set1)(y[r]), ys, VECTOR(fmadd)(VECTOR(set1)(x[r]), xs, re->of_lane[r])); \
    im->of_lane[r] =                                                                                   \
        VECTOR(fmadd)(VECTOR(set1)(y[r]), xs, VECTOR(fmadd)(VECTOR(set1)(x[r]), ys, im->of_lane[r]));
    EACH_LANE(AS_PRODUCTS)
}

// A square's terms come in equal pairs, so each pair of vectors is multiplied once.
KERNEL_INLINE void sum_vector(const SimdNumber *z, int place, Sums *re, Sums *im)
{
#define AS_CLEARING(r) re->of_lane[r] = im->of_lane[r] = VECTOR(setzero)();
    EACH_LANE(AS_CLEARING)
    const double *x = z->parts[0], *y = z->parts[1];
    int i = 0, j = place;
    for (; i < j; i += LANES, j -= LANES)
        add_products(re, im, x + i, y + i, VECTOR(load)(x + j), VECTOR(load)(y + j));
    Vector half = VECTOR(set1)(0.5);
    if (i == j)
        add_products(re, im, x + i, y + i, VECTOR(mul)(half, VECTOR(load)(x + j)),
                     VECTOR(mul)(half, VECTOR(load)(y + j)));
}

KERNEL_INLINE Vector line_up(const Sums *before, const Sums *own)
{
#define AS_ADDITION(r) \
    if ((r) > 0)       \
        sums[(r) % 2] = VECTOR(add)(sums[(r) % 2], WINDOW(before->of_lane[r], own->of_lane[r], LANES - (r)));
    Vector sums[2] = {own->of_lane[0], VECTOR(setzero)()};
    EACH_LANE(AS_ADDITION)
    return VECTOR(add)(sums[0], sums[1]);
}

// Leaves each place its own digit plus the next one's carry. `later` holds the next vector's carries.
KERNEL_INLINE Vector carry(Vector columns, Vector *later, double base)
{
    Vector carries = NEAREST(VECTOR(mul)(columns, VECTOR(set1)(1 / base)));
    Vector result =
        VECTOR(add)(VECTOR(fnmadd)(carries, VECTOR(set1)(base), columns), WINDOW(carries, *later, 1));
    *later = carries;
    return result;
}

KERNEL_INLINE void finish(double *z, const double *c, const Sums *before, const Sums *own, Carries *carries,
                          double base, int sign)
{
    Vector columns = VECTOR(fmadd)(line_up(before, own), VECTOR(set1)(sign < 0 ? -2 : 2), VECTOR(load)(c));
    VECTOR(store)(z, carry(carry(columns, &carries->first, base), &carries->second, base));
}

// A column reads no place after its own, so z is replaced from its far end.
void simd_step(SimdNumber *z, const SimdNumber *c, int digits, double base, SquareSigns signs)
{
    Sums own_re, own_im, re, im;
    Carries re_carries = {VECTOR(setzero)(), VECTOR(setzero)()}, im_carries = re_carries;
    sum_vector(z, digits - LANES, &own_re, &own_im);
    for (int place = digits - LANES; place >= 0; place -= LANES) {
        sum_vector(z, place - LANES, &re, &im); // which is 0 before the first place
        finish(z->parts[0] + place, c->parts[0] + place, &re, &own_re, &re_carries, base, signs.re);
        finish(z->parts[1] + place, c->parts[1] + place, &im, &own_im, &im_carries, base, signs.im);
        own_re = re;
        own_im = im;
    }
}
