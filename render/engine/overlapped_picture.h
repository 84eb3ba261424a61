// Computes a whole picture and brings its counts to the host, with the card kept busy throughout.
//
// Each worker takes a share of the rows on a thread of its own, so that one's launch runs while the host
// tends the other. Rows are copied out as soon as their samples have started, and what changed after that is
// sent again at the end.
#pragma once

#include "render/engine/worker.h"

enum { MOST_OVERLAPPED = 2 };

typedef struct OverlappedPicture {
    const Scene *scene;
    Worker *workers[MOST_OVERLAPPED];
    Queue queues[MOST_OVERLAPPED]; // for their copies
    int worker_count;
    SamplePlanes planes;
    // Of `host`, only the counts are filled in. It is `planes` itself where one worker on the CPU needs no
    // copy.
    SamplePlanes host;
    SamplePlanes sent; // the device's own copy of `host`
} OverlappedPicture;

// `extras` are computed too. The scene must outlive the picture, which is to be closed even if this fails.
bool overlapped_picture_open(OverlappedPicture *picture, WorkerOptions options, int worker_count,
                             const Scene *scene, Features extras, Error *error);
void overlapped_picture_close(OverlappedPicture *picture);

// Loads the tables. Comes before each overlapped_picture_compute.
bool overlapped_picture_begin(OverlappedPicture *picture, Reference *reference, Error *error);

// `progress` is called from any of the threads, but from one at a time.
bool overlapped_picture_compute(OverlappedPicture *picture, const Progress *progress, Error *error);

// The workers' counts, summed.
WorkerStatus overlapped_picture_status(const OverlappedPicture *picture);
