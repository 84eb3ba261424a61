// Makes orbits by themselves, and compares them.
#pragma once

#include "render/reference/orbit.h"
#include "tests/engine/suite.h"

// Lies beside a minibrot of period 150, whose map is nearly quadratic, at a point that does not settle.
#define NESTED_SPOT(zoom)                                                                      \
    {                                                                                          \
        .edit = {"-2", "0", "1e180", "200000"}, .period = 150, .within = { -0.75, 0.01, zoom } \
    }

// Starts zeroed, and must not move.
typedef struct TestOrbit {
    Location location;
    OrbitRequest request;
    Orbits orbits;
    Orbit orbit;
} TestOrbit;

void test_orbit_start(TestOrbit *made, const Spot *spot);
void test_orbit_extend(TestOrbit *made, uint64_t limit); // 0 is the spot's
void test_orbit_close(TestOrbit *made);

void assert_same_orbit(const Orbits *orbits, const Orbit *orbit, const TestOrbit *expected);

void use_reference_settings(ReferenceSettings settings);
