// The orbit of one point of a view, in any formula: from the seed, or in a Julia set from the point itself.
#pragma once

#include "render/reference/family/family_orbit.h"

typedef struct PointOrbit {
    const View *view;
    CompiledFormula formula;
    FamilyPoints points;
    FamilyOrbit orbit; // its points run from 0 to its length
} PointOrbit;

typedef struct PointRequest {
    const BigComplex *point;
    double log2_radius; // in the plane, of what the orbit must resolve about the point
    OrbitEnding end;
    uint64_t limit;
    BigComplex *last_z; // is set, unless NULL
} PointRequest;

void point_orbit_init(PointOrbit *self, const View *view); // borrows the view
void point_orbit_clear(PointOrbit *self);

// Replaces the orbit. False when it is cancelled or out of memory.
bool point_orbit_follow(PointOrbit *self, const PointRequest *request, const Progress *progress,
                        Error *error);

Wide point_orbit_at(const PointOrbit *self, uint64_t n);

// The derivative of z_0 by the point, and that of z_(n+1) from that of z_n.
WideJacobian point_orbit_first_derivative(const PointOrbit *self);
WideJacobian point_orbit_carry(const PointOrbit *self, uint64_t n, WideJacobian derivative);

bool point_orbit_repels(const PointOrbit *self, uint64_t first, uint64_t period); // in some direction

// Whether two points agree as far as doubles can tell, and lie on the same side of each axis.
bool point_orbit_repeats(const PointOrbit *self, uint64_t first, uint64_t second);

// The least period of a cycle that the orbit goes round from `first` to `first + period`.
uint64_t point_orbit_least_period(const PointOrbit *self, uint64_t first, uint64_t period);

// Initialises `point` to the one at a screen offset.
void point_on_screen(const View *view, int height, double x, double y, double bits, BigComplex *point);

static inline Wide wide_difference(Wide a, Wide b)
{
    return wide_sum(a, wide_make(complex_negate(b.mantissa), b.exponent));
}
