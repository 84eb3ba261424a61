// Real as a SIMD vector of doubles: the operations of real.h that the hot loops use. VECTOR_BITS selects
// AVX2 (256) or AVX-512 (512). A Real spans several registers, so that one hides another's latency.
#pragma once

#include "kernels/number/number.h"

#include <immintrin.h>
#include <stddef.h>

enum { PARTS = 2, PART_LANES = VECTOR_BITS / 64, REAL_BITS = 53 };

#if VECTOR_BITS == 512
#define VECTOR(operation) _mm512_##operation
typedef __m512d Part;
typedef __m512i IndexPart;
typedef __mmask8 MaskPart;
#define PART_COMPARE(a, b, how) _mm512_cmp_pd_mask(a, b, how)
#define PART_SELECT(mask, if_set, otherwise) _mm512_mask_blend_pd(mask, otherwise, if_set)
#define PART_ABS(a) _mm512_abs_pd(a)
#define PART_NEGATE(a) \
    _mm512_castsi512_pd(_mm512_xor_si512(_mm512_castpd_si512(a), _mm512_set1_epi64(INT64_MIN)))
#define PART_GATHER_FLOATS(array, index) _mm512_cvtps_pd(_mm512_i64gather_ps(index, array, 4))
#define INDEX_PART_OF(value) _mm512_set1_epi64(value)
#define INDEX_PART_EQUAL(a, b) _mm512_cmpeq_epi64_mask(a, b)
#define INDEX_PART_SELECT(mask, if_set, otherwise) _mm512_mask_blend_epi64(mask, otherwise, if_set)
#define INDEX_PART_ABOVE(a, b) _mm512_cmpgt_epi64_mask(a, b)
#define MASK_PART_WITHOUT(a, b) (MaskPart)((a) & ~(b))
#define MASK_PART_AND(a, b) (MaskPart)((a) & (b))
#define MASK_PART_OR(a, b) (MaskPart)((a) | (b))
#define MASK_PART_BITS(a) (int)(a)
#define PART_TO_BITS(a) _mm512_castpd_si512(a)
#define PART_FROM_BITS(a) _mm512_castsi512_pd(a)
#define PART_FROM_LOW_WORDS(bits) _mm512_cvtps_pd(_mm256_castsi256_ps(_mm512_cvtepi64_epi32(bits)))
#else
#define VECTOR(operation) _mm256_##operation
typedef __m256d Part;
typedef __m256i IndexPart;
typedef __m256d MaskPart;
#define PART_COMPARE(a, b, how) _mm256_cmp_pd(a, b, how)
#define PART_SELECT(mask, if_set, otherwise) _mm256_blendv_pd(otherwise, if_set, mask)
#define PART_ABS(a) _mm256_andnot_pd(_mm256_set1_pd(-0.0), a)
#define PART_NEGATE(a) _mm256_xor_pd(_mm256_set1_pd(-0.0), a)
#define PART_GATHER_FLOATS(array, index) _mm256_cvtps_pd(_mm256_i64gather_ps(array, index, 4))
#define INDEX_PART_OF(value) _mm256_set1_epi64x(value)
#define INDEX_PART_EQUAL(a, b) _mm256_castsi256_pd(_mm256_cmpeq_epi64(a, b))
#define INDEX_PART_SELECT(mask, if_set, otherwise) \
    _mm256_blendv_epi8(otherwise, if_set, _mm256_castpd_si256(mask))
#define INDEX_PART_ABOVE(a, b) _mm256_castsi256_pd(_mm256_cmpgt_epi64(a, b))
#define MASK_PART_WITHOUT(a, b) _mm256_andnot_pd(b, a)
#define MASK_PART_AND(a, b) _mm256_and_pd(a, b)
#define MASK_PART_OR(a, b) _mm256_or_pd(a, b)
#define MASK_PART_BITS(a) _mm256_movemask_pd(a)
#define PART_TO_BITS(a) _mm256_castpd_si256(a)
#define PART_FROM_BITS(a) _mm256_castsi256_pd(a)
#define PART_FROM_LOW_WORDS(bits)                            \
    _mm256_cvtps_pd(_mm_castsi128_ps(_mm256_castsi256_si128( \
        _mm256_permutevar8x32_epi32(bits, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0)))))
#endif
#define PART_HIGH_WORDS(a) VECTOR(srli_epi64)(PART_TO_BITS(a), 32)
#define PART_EXPONENT(a) VECTOR(sub_epi64)(VECTOR(srli_epi64)(PART_TO_BITS(a), 52), INDEX_PART_OF(1023))

typedef struct Real {
    Part part[PARTS];
} Real;
typedef Real Rough;

typedef struct Mask {
    MaskPart part[PARTS];
} Mask;

typedef struct Index {
    IndexPart part[PARTS];
} Index;

typedef struct Complex {
    Real re, im;
} Complex;

typedef struct Stored {
    double re, im;
} Stored;

// Defines a function that evaluates `expression` for each part p.
#define PARTWISE(Result, name, parameters, expression) \
    KERNEL_INLINE Result name parameters               \
    {                                                  \
        Result result;                                 \
        for (int p = 0; p < PARTS; p++)                \
            result.part[p] = (expression);             \
        return result;                                 \
    }

PARTWISE(Rough, real_rough, (Real a), a.part[p])
PARTWISE(Real, real_from_rough, (Rough a), a.part[p])
PARTWISE(Rough, rough_of, (float value), VECTOR(set1_pd)(value))
PARTWISE(Real, real_abs, (Real a), PART_ABS(a.part[p]))
PARTWISE(Real, real_scale, (Real a, Rough power_of_two), VECTOR(mul_pd)(a.part[p], power_of_two.part[p]))
PARTWISE(Rough, rough_normaliser, (Rough a),
         PART_FROM_BITS(VECTOR(slli_epi64)(VECTOR(sub_epi64)(INDEX_PART_OF(1023), PART_EXPONENT(a.part[p])),
                                           52)))
PARTWISE(Real, real_add, (Real a, Real b), VECTOR(add_pd)(a.part[p], b.part[p]))
PARTWISE(Real, real_multiply, (Real a, Real b), VECTOR(mul_pd)(a.part[p], b.part[p]))
PARTWISE(Real, real_fma, (Real a, Real b, Real c), VECTOR(fmadd_pd)(a.part[p], b.part[p], c.part[p]))
PARTWISE(Real, real_twice, (Real a), VECTOR(add_pd)(a.part[p], a.part[p]))
PARTWISE(Real, real_twice_plus, (Real a, Real b), VECTOR(fmadd_pd)(VECTOR(set1_pd)(2), a.part[p], b.part[p]))
PARTWISE(Real, real_negate, (Real a), PART_NEGATE(a.part[p]))
PARTWISE(Real, real_select, (Mask mask, Real a, Real b), PART_SELECT(mask.part[p], a.part[p], b.part[p]))
PARTWISE(Rough, rough_larger, (Rough a, Rough b), VECTOR(max_pd)(PART_ABS(a.part[p]), PART_ABS(b.part[p])))
PARTWISE(Rough, rough_load, (const float *array, Index index), PART_GATHER_FLOATS(array, index.part[p]))
PARTWISE(Mask, rough_less, (Rough a, Rough b), PART_COMPARE(a.part[p], b.part[p], _CMP_LT_OQ))
PARTWISE(Mask, rough_at_most, (Rough a, Rough b), PART_COMPARE(a.part[p], b.part[p], _CMP_LE_OQ))
PARTWISE(Mask, mask_and, (Mask a, Mask b), MASK_PART_AND(a.part[p], b.part[p]))
PARTWISE(Mask, mask_or, (Mask a, Mask b), MASK_PART_OR(a.part[p], b.part[p]))
PARTWISE(Mask, index_equal, (Index a, Index b), INDEX_PART_EQUAL(a.part[p], b.part[p]))
PARTWISE(Mask, mask_without, (Mask a, Mask b), MASK_PART_WITHOUT(a.part[p], b.part[p]))
PARTWISE(Mask, index_at_most, (Index a, Index b),
         INDEX_PART_ABOVE(VECTOR(add_epi64)(b.part[p], INDEX_PART_OF(1)), a.part[p]))
PARTWISE(Index, index_of, (int32_t value), INDEX_PART_OF(value))
PARTWISE(Index, index_add, (Index a, int32_t b), VECTOR(add_epi64)(a.part[p], INDEX_PART_OF(b)))
PARTWISE(Index, index_add_exponent, (Index a, Rough b),
         VECTOR(add_epi64)(a.part[p], PART_EXPONENT(b.part[p])))
PARTWISE(Index, index_select, (Mask mask, Index a, Index b),
         INDEX_PART_SELECT(mask.part[p], a.part[p], b.part[p]))

PARTWISE(Index, index_sum, (Index a, Index b), VECTOR(add_epi64)(a.part[p], b.part[p]))
PARTWISE(Index, index_difference, (Index a, Index b), VECTOR(sub_epi64)(a.part[p], b.part[p]))
// An exponent fits in the low word, and the high words hold only signs.
PARTWISE(Index, exponent_max, (Index a, Index b), VECTOR(max_epi32)(a.part[p], b.part[p]))
PARTWISE(Index, rough_exponent, (Rough a), PART_EXPONENT(a.part[p]))
PARTWISE(Rough, rough_power_of_two, (Index exponent),
         PART_FROM_BITS(VECTOR(slli_epi64)(
             VECTOR(max_epi32)(VECTOR(add_epi64)(exponent.part[p], INDEX_PART_OF(1023)), INDEX_PART_OF(0)),
             52)))

// What complex_gather read may be integers or floats. These take them out of a Real's 64 bits.
PARTWISE(Index, index_from_bits, (Real a), PART_TO_BITS(a.part[p]))
PARTWISE(Index, index_from_low_word, (Real a), VECTOR(mul_epi32)(PART_TO_BITS(a.part[p]), INDEX_PART_OF(1)))
PARTWISE(Index, index_from_high_word, (Real a),
         VECTOR(mul_epi32)(PART_HIGH_WORDS(a.part[p]), INDEX_PART_OF(1)))
PARTWISE(Rough, rough_from_low_word, (Real a), PART_FROM_LOW_WORDS(PART_TO_BITS(a.part[p])))
PARTWISE(Rough, rough_from_high_word, (Real a), PART_FROM_LOW_WORDS(PART_HIGH_WORDS(a.part[p])))

// To and from an array with an item for each lane.
PARTWISE(Real, real_load, (const double *lanes), VECTOR(loadu_pd)(lanes + (ptrdiff_t)p * PART_LANES))
PARTWISE(Index, index_load, (const int64_t *lanes),
         PART_TO_BITS(VECTOR(loadu_pd)((const double *)lanes + (ptrdiff_t)p * PART_LANES)))

KERNEL_INLINE void real_store(double *lanes, Real a)
{
    for (int p = 0; p < PARTS; p++)
        VECTOR(storeu_pd)(lanes + (ptrdiff_t)p * PART_LANES, a.part[p]);
}

KERNEL_INLINE void index_store(int64_t *lanes, Index a)
{
    for (int p = 0; p < PARTS; p++)
        VECTOR(storeu_pd)((double *)lanes + (ptrdiff_t)p * PART_LANES, PART_FROM_BITS(a.part[p]));
}

#define rough_fma real_fma
#define rough_add real_add
#define rough_abs real_abs
#define rough_multiply real_multiply
#define rough_negate real_negate

KERNEL_INLINE Rough rough_square_sum(Rough a, Rough b)
{
    return real_fma(a, a, real_multiply(b, b));
}

// A bit for each lane.
KERNEL_INLINE uint32_t mask_bits(Mask mask)
{
    uint32_t bits = 0;
    for (int p = 0; p < PARTS; p++)
        bits |= (uint32_t)MASK_PART_BITS(mask.part[p]) << p * PART_LANES;
    return bits;
}

KERNEL_INLINE bool mask_any(Mask mask)
{
    int bits = 0;
    for (int p = 0; p < PARTS; p++)
        bits |= MASK_PART_BITS(mask.part[p]);
    return bits != 0;
}

KERNEL_INLINE bool mask_unanimous(Mask mask)
{
    int bits = -1;
    for (int p = 0; p < PARTS; p++)
        bits &= MASK_PART_BITS(mask.part[p]);
    return bits == (1 << PART_LANES) - 1;
}

// An address for each lane.
typedef union Records {
    IndexPart parts[PARTS];
    const void *at[PARTS * PART_LANES];
} Records;

KERNEL_INLINE Records records_at(const void *array, Index index, int32_t bytes)
{
    Records records;
    for (int p = 0; p < PARTS; p++) {
        IndexPart offset = bytes == 16 ? VECTOR(slli_epi64)(index.part[p], 4)
                                       : VECTOR(mul_epi32)(index.part[p], INDEX_PART_OF(bytes));
        records.parts[p] = VECTOR(add_epi64)(INDEX_PART_OF((int64_t)(intptr_t)array), offset);
    }
    return records;
}

KERNEL_INLINE __m256d load_two(const void *low, const void *high, size_t offset)
{
    return _mm256_loadu2_m128d((const double *)((const char *)high + offset),
                               (const double *)((const char *)low + offset));
}

// From every other record, as re, im, re, im.
KERNEL_INLINE Part load_alternate(const void *const *records, size_t offset)
{
    __m256d low = load_two(records[0], records[2], offset);
#if VECTOR_BITS == 512
    return _mm512_insertf64x4(_mm512_castpd256_pd512(low), load_two(records[4], records[6], offset), 1);
#else
    return low;
#endif
}

// The 16 bytes at an offset into each lane's record. One load for each is quicker than two gather
// instructions.
KERNEL_INLINE Complex complex_gather(const Records *records, size_t offset)
{
    Complex result;
    for (int p = 0; p < PARTS; p++) {
        Part even = load_alternate(records->at + (ptrdiff_t)p * PART_LANES, offset);
        Part odd = load_alternate(records->at + (ptrdiff_t)p * PART_LANES + 1, offset);
        result.re.part[p] = VECTOR(unpacklo_pd)(even, odd);
        result.im.part[p] = VECTOR(unpackhi_pd)(even, odd);
    }
    return result;
}

KERNEL_INLINE Complex complex_load(const Stored *array, Index index)
{
    Records points = records_at(array, index, sizeof *array);
    return complex_gather(&points, 0);
}
