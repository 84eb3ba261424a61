// How the kernels are to iterate a scene: its constants and tables, in no particular number type.
// docs/architecture.md explains the methods. Z is the reference orbit, d = z - Z, and dc = c - C.
#pragma once

#include "kernels/channels.h"
#include "kernels/iterate/family_method.h"
#include "kernels/iterate/statistics_method.h"

// The loops are compiled many times over, each with a name in LOOPS. This gives a name of that build's own.
#define OF_LOOPS(name) JOINED_NAMES(name, LOOPS)
#define JOINED_NAMES(a, b) JOINED_WORDS(a, b)
#define JOINED_WORDS(a, b) a##_##b

enum {
    CHUNK_STEPS = 8,             // steps between escape tests; a chunk that fails the test is rolled back
    ROUND_CHUNKS = 4,            // chunks between tests for a cycle and for the limit
    SKIP_ROUND = 16,             // steps in a round of the slow phases
    ORBIT_PADDING = CHUNK_STEPS, // NaN points after each orbit, which make a chunk that overruns it fail
    SERIES_TERMS = 3,
    POLYNOMIAL_DEGREE = 8, // a skip's polynomial gives d's terms x^i y^j with i + 2j up to this
    POLYNOMIAL_G = POLYNOMIAL_DEGREE / 2 * (POLYNOMIAL_DEGREE / 2 + 1),
    POLYNOMIAL_RATIO = POLYNOMIAL_G + POLYNOMIAL_DEGREE / 2,
    POLYNOMIAL_TERMS,
    TINY_EXPONENT = -90, // orbit points below this are listed again with their exponents
    // A repeat is a stretch of the orbit that has a skip but no points. Its first point is followed by a NaN,
    // and by the skip's index as two numbers of LINK_BITS, each plus 1.
    REPEAT_ENTRIES = 3,
    LINK_BITS = 16,
    CHILD_REBASE = INT32_MIN, // the child of that skip: a sample that cannot take it starts the orbit again
};

typedef struct FloatComplex {
    float re, im;
} FloatComplex;

// The part of a skip that is the same in every number type. A skip replaces `length` iterations by
// d <- A q (1 + s1 x + s2 x^2 + s3 x^3) + B dc, where q = d (2Z + d) is the exact first step and
// x = q * 2^q_scale. Its relative error is about |x|^4 + |dc| * 2^dc_scale.
typedef struct SkipLinks {
    int32_t z_exponent;
    int32_t q_scale, dc_scale;
    int32_t child; // the skip from the same point in the next finer stage, or ~index of that orbit point
    int32_t a_exponent, b_exponent;
    uint64_t length; // 0 marks the end of an orbit, where every sample must rebase
    int32_t next;    // the coarsest skip from where this one ends
    // Floats serve every type: these terms are small corrections.
    FloatComplex series[SERIES_TERMS];
    int32_t restart; // the skip to go on with after rebasing
} SkipLinks;

// With its polynomial, a skip is d <- A q (1 + f(x, y)) + B dc (1 + g(y)), where y = dc * 2^dc_scale.
typedef struct SkipPolynomial {
    // It holds while |x|^2 and |Re y| + |Im y|, with these weights, sum to at most 1. The first two are for
    // floats, and the others for the finer types.
    ALIGNED(16) float weights[2][2];
    // Those of f, from the highest power of x and within each from the highest of y; then from POLYNOMIAL_G
    // those of g; and last the ratio of A q to B dc where x = y.
    FloatComplex terms[POLYNOMIAL_TERMS];
} SkipPolynomial;

typedef struct PolynomialTable {
    const SkipPolynomial *polynomials; // of the skips from `first` on; or NULL
    const int32_t *starts;             // the orbit point of each skip of the finest stage
    int32_t first, start_count;
} PolynomialTable;

typedef struct TinyPoint {
    WideNumber z;
    int32_t index;
} TinyPoint;

// An orbit's last point, and where a sample goes from it.
typedef struct OrbitEnd {
    int32_t index;
    int32_t loop_to; // an earlier point with the same value, or -1 to rebase
} OrbitEnd;

typedef enum MethodKind {
    METHOD_DIRECT,      // z <- z^2 + c; a patch's points are absolute
    METHOD_PERTURBED,   // a patch's points are relative to the reference
    METHOD_TRANSFORMED, // the same, beginning with the minibrot transformation
} MethodKind;

// The minibrot transformation: u = A z obeys u <- u^2 + k, with k = offset + scale * dc. Where k is
// too coarse to iterate, it still shows the points that lie well inside the minibrot.
typedef struct MinibrotTransform {
    WideNumber scale, inverse_a, b;
    Number offset[2];
    int32_t skip;        // the first skip of the stage that it stands for
    int32_t dc_exponent; // the largest that it is valid for
} MinibrotTransform;

typedef struct Method {
    MethodKind kind;
    bool is_julia;
    bool is_family; // any formula but z^2 + c from 0, which has loops of its own
    uint64_t limit;
    Number escape_norm;      // the squared escape radius
    float inverse_log2_norm; // 1 / log2(escape_norm)

    int32_t inside_exponent;   // no sample whose offset has at most this exponent escapes
    int32_t trap_exponent;     // nor does one whose d has at most this exponent at ends[0]
    int32_t real_exponents[2]; // nor does one on the real axis, to the left and to the right

    // Beside c = -2 at radius 2, Z + d is too coarse to show whether |c| is past the radius. So this is
    // tested as |C|^2 - R^2 + Re((2C + dc) conj(dc)) > 0.
    bool tests_first_step;
    WideNumber first_margin; // |C|^2 - R^2

    Number julia[2];
    Number direct_norm;     // direct or transformed iteration ends past this squared modulus
    uint64_t direct_length; // iterations in one of its steps
    MinibrotTransform transform;

    // The orbit of the critical point starts at index 0. A Julia view's centre has a second orbit after it.
    const void *orbit; // Complex[]
    const float
        *no_rebase_radii; // if d and dc are smaller than this, the chunk from that point needs no rebasing
    const void *skips;    // Skip[]
    const TinyPoint *tiny_points;
    int32_t tiny_count;
    OrbitEnd ends[2];
    bool rebases_at_end;       // a chunk does so at ends[0], instead of failing there
    int32_t rebase_at;         // that end's index if so, else that of the NaN after it
    const void *rebase_point;  // &orbit[rebase_at]
    int32_t first_skip;        // where samples start
    int32_t top_skip;          // the coarsest skip from the critical point
    int32_t q_limit, dc_limit; // the largest exponents of x and of dc * 2^dc_scale in a usable skip
    PolynomialTable polynomial_table;

    FamilyMethod family;
    StatisticsMethod statistics;
} Method;

// No feature, but goes with those that loops are compiled for: other loops take the methods with polynomials.
#define WITHOUT_POLYNOMIALS 0x80000000U

// The loops that take statistics do without them too.
KERNEL_INLINE bool has_polynomials(const Method *method, Features features)
{
    return !(features & (FEATURE_STATISTICS | WITHOUT_POLYNOMIALS)) && method->polynomial_table.polynomials;
}
