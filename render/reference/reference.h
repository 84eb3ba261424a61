// The high-precision orbit that samples are perturbed from, with its skip table.
//
// A reference never changes once made, and any thread may use it. One made for a deep scene also serves
// every shallower scene that has its centre in view, so a zoom toward a point needs only one.
#pragma once

#include "render/base/progress.h"
#include "render/view/scene.h"

typedef struct Reference Reference;

typedef struct ReferenceFacts {
    uint64_t length; // orbit points, stored or not; 0 where the scene is shallow enough to need none
    uint64_t stored; // of those
    uint64_t period; // of the nucleus or cycle that the orbit was cut at; 0 if there is none
    uint64_t bytes;
    double orbit_ms, table_ms;
} ReferenceFacts;

// Computes the orbit of the scene's centre, on the calling thread. An orbit that cannot fit in memory is
// refused with the size it needs.
Reference *reference_create(const Scene *scene, const Progress *progress, Error *error);

// The reference of a view of the Mandelbrot set, as far as the cache holds it, whatever the scene's limit.
// NULL if it holds none.
Reference *reference_from_cache(const Scene *scene);

// Whether the reference would serve the scene, were its orbits taken further.
bool reference_can_extend(const Reference *reference, const Scene *scene);

// As reference_create, but it extends `earlier` instead if it can. Accepts NULL.
Reference *reference_create_from(const Reference *earlier, const Scene *scene, const Progress *progress,
                                 Error *error);

// The last index up to which `later` has the points of `earlier`, or -1 if it does not extend that.
int32_t reference_shared_points(const Reference *later, const Reference *earlier);

Reference *reference_retain(Reference *reference);
void reference_release(Reference *reference); // accepts NULL

// Whether the reference gives a right picture of the scene. Quick.
bool reference_serves(const Reference *reference, const Scene *scene);

ReferenceFacts reference_facts(const Reference *reference);
