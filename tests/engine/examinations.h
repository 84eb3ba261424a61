// Ways to hold every number type to the oracle.
#pragma once

#include "tests/engine/exam.h"

// On every CPU tier, with and without distances, and with the references of nearby views.
void examine_scene(const Scene *scene, bool is_costly);
void examine_spot(const Spot *spot);

// Zooms in by `bits` at a time, and returns how often the method changed.
int sweep(const Spot *spot, int bits, int views);

typedef struct Dive {
    int wrong;
    int levels; // fewer than were asked for, if it fell into the set
    int judged; // samples, in the type that had fewest
} Dive;

// Zooms toward the escaping sample nearest to the set, which brings up orbits that nobody chose. An odd seed
// turns to the Julia set on the way.
Dive dive(const Spot *spot, uint64_t seed, uint64_t levels);

void examinations_end(void); // closes the workers that they keep
