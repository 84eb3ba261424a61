// The reference in use, and the next one, which is made in the background before it is needed.
#pragma once

#include "render/base/task.h"
#include "render/store/tile_plan.h"

typedef struct References {
    bool synchronous;
    Reference *current; // or NULL
    View centre;        // the view that it was made for
    uint64_t made_count;
    double last_seconds, adopted_ms;

    Task task;
    View order_view;
    Scene order;
    Reference *delivery;
} References;

void references_init(References *references, bool synchronous);
void references_destroy(References *references);

void references_cancel(References *references); // the order, if there is one
void references_forget(References *references); // that, and the reference in use

// Takes over the caller's share of a reference that was made for this view.
void references_adopt(References *references, Reference *reference, const View *view);

// Takes delivery of a finished order, and places the next if the course calls for one. False if an order
// has failed.
bool references_tend(References *references, const Aim *aim, uint64_t limit, Error *error);

// A scene, with its view in `storage`, in which the current reference serves the plan's tiles at this limit.
// It stays the same for several doublings. False if there is none.
bool references_scene(const References *references, const Aim *aim, const Plan *plan, uint64_t limit,
                      View *storage, Scene *scene);
