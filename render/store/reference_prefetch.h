// The reference in use, and the next one, which is made in the background before it is needed.
#pragma once

#include "render/base/task.h"
#include "render/store/tile_plan.h"

typedef struct ReferencePrefetch {
    bool synchronous;
    Reference *current; // or NULL
    View centre;        // the view that it was made for
    uint64_t made_count;
    double last_seconds, adopted_ms;

    Task task;
    View next_view;
    Scene next_scene;
    Reference *next;
    Reference *earlier; // which the next one extends, or NULL
} ReferencePrefetch;

void reference_prefetch_init(ReferencePrefetch *prefetch, bool synchronous);
void reference_prefetch_destroy(ReferencePrefetch *prefetch);

void reference_prefetch_cancel(ReferencePrefetch *prefetch); // the next reference, if one is being made
void reference_prefetch_forget(ReferencePrefetch *prefetch); // that, and the reference in use

// Takes over the caller's share of a reference that was made for this view.
void reference_prefetch_adopt(ReferencePrefetch *prefetch, Reference *reference, const View *view);

// Adopts a finished reference, and starts the next if the view will need one. False if one has failed.
bool reference_prefetch_tend(ReferencePrefetch *prefetch, const RenderRequest *request, uint64_t limit,
                             Error *error);

// A scene, with its view in `storage`, in which the current reference serves the plan's tiles at this limit.
// It stays the same for several doublings. False if there is none.
bool reference_prefetch_scene(const ReferencePrefetch *prefetch, const RenderRequest *request,
                              const TilePlan *plan, uint64_t limit, View *storage, Scene *scene);
