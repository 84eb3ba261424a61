// Moves finished samples about in one device's memory. Each call returns when its work is done.
//
// One thread at a time may use a mover. On a card its kernels go ahead of the iteration kernels.
#pragma once

#include "kernels/shade/tiles.h"
#include "render/base/error.h"

typedef struct Mover Mover;

typedef struct MoverMethods {
    // `pages` is in host memory. Counts the sharp pixels unless `sharp` is NULL.
    bool (*gather)(Mover *mover, const GatherJob *job, const int32_t *pages, size_t page_count,
                   uint32_t *sharp, Error *error);
    bool (*seed)(Mover *mover, const SamplePlanes *from, const SamplePlanes *to, const TileSeed *seeds,
                 size_t count, Error *error);
    // Either side may also be the host or, for a card, another card.
    bool (*copy)(Mover *mover, void *to, const void *from, size_t bytes, Error *error);
    void (*close)(Mover *mover);
} MoverMethods;

struct Mover {
    const MoverMethods *methods;
};

Mover *mover_open(int device, Error *error);
void mover_close(Mover *mover); // accepts NULL

// The 32-bit words that a sample takes in these planes.
static inline size_t planes_words(const SamplePlanes *planes)
{
    return 2u + (planes->count_high ? 1u : 0u) + (planes->distance ? 2u : 0u);
}

// Copies the first `count` samples of the planes that both sides have.
bool mover_copy_planes(Mover *mover, const SamplePlanes *from, const SamplePlanes *to, size_t count,
                       Error *error);

// Whether two devices reach each other's memory without the host. Prepares them for it if so.
bool devices_link(int device, int other);
