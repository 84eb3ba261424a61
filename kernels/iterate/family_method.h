// What the loops of the family read besides a Method's common part, in no particular number type.
//
// The family's orbits lie one after another: one from 0 for each line, and then that of a seed or of a Julia
// view's centre.
#pragma once

#include "kernels/formula/compiled_line.h"
#include "kernels/formula/orbit_entry.h"
#include "kernels/number/number.h"

// No skip is allowed a larger error than this power of two.
enum { LOOSEST_SKIP_LIMIT = -22 };

// A link that is not the index of a skip.
enum {
    LINK_NONE = -1,     // no skip starts here, though one may soon
    LINK_UNUSABLE = -2, // one would, if any sample could take it
    LINK_REBASE = -3,   // the last point of an orbit
    LINK_LOOP = -4,     // the same, where the orbit loops back; its Z is NaN
};

typedef struct OrbitSpan {
    int32_t first, last;
    int32_t loop_to; // an earlier point with the last one's value, or -1 to rebase
    // A sample that comes to the loop's end with a d and a dc of at most these exponents never escapes.
    int32_t trap_d_exponent, trap_dc_exponent;
} OrbitSpan;

// The part of a linear skip that is the same in every number type. It replaces `length` iterations by
// d <- A d + B dc, with a relative error of about |d| * 2^d_scale + |dc| * 2^dc_scale.
typedef struct LinearLinks {
    int32_t d_scale, dc_scale;
    int32_t child; // the next finer skip from the same point, or LINK_UNUSABLE
    int32_t length;
    int32_t a_exponent, b_exponent;
    int32_t end_line;
    int32_t unused;
} LinearLinks;

typedef struct FamilyMethod {
    const CompiledLine *lines;
    const EntryExtra *extras;
    const OrbitSpan *spans;
    LineShape shape;
    int32_t line_count;
    int32_t round_steps; // a multiple of line_count
    int32_t width;       // the entries that a point takes
    int32_t first_point; // where samples start
    Number seed[2];
} FamilyMethod;
