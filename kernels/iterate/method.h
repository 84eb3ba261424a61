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
    ORBIT_PADDING = CHUNK_STEPS, // NaN points after each orbit, which make a chunk that overruns it fail
    SERIES_TERMS = 3,
    TINY_EXPONENT = -90, // orbit points below this are listed again with their exponents
    // A repeat is a stretch of the orbit that has a skip but no points. Its first point is followed by a NaN,
    // and by the skip's index as two numbers of LINK_BITS, each plus 1.
    REPEAT_ENTRIES = 3,
    LINK_BITS = 16,
    CHILD_REBASE = INT32_MIN, // the child of that skip: a sample that cannot take it starts the orbit again
};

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
    float series[SERIES_TERMS][2];
    int32_t restart; // the skip to go on with after rebasing
} SkipLinks;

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
    int32_t rebase_at;         // ends[0].index if that end rebases, else -1
    int32_t first_skip;        // where samples start
    int32_t top_skip;          // the coarsest skip from the critical point
    int32_t q_limit, dc_limit; // the largest exponents of x and of dc * 2^dc_scale in a usable skip

    FamilyMethod family;
    StatisticsMethod statistics;
} Method;
