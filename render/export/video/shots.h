// A film cut into shots: runs of frames that are made in one way, from one reference.
//
// A shot is made from an exponential map where that serves and costs less. Otherwise its frames are iterated
// whole: where the set or the stretch is changing, where the zoom is so fast that they have little in common,
// or where the colours read channels that depend on the samples' spacing.
// The shots depend on the whole film, and never on which frames a run makes.
#pragma once

#include "render/export/video/film.h"

typedef struct Shot {
    int first, end; // frames
    bool uses_map;
    bool is_morphing;
    int anchor, source; // as in a Pose
    Features features;  // that its colours read
    StatisticsSettings statistics;
    MapExtent extent;
    double travelled; // doublings
} Shot;

enum { KEPT_REFERENCES = 2 };

typedef struct KeptReference {
    Reference *reference;
    int anchor;
    double depth;
} KeptReference;

// Zeroed, it is empty.
typedef struct Shots {
    const Film *film;
    Shot *list;
    int count;
    KeptReference kept[KEPT_REFERENCES]; // the latest first
} Shots;

bool shots_plan(Shots *shots, const Film *film, Error *error);
void shots_clear(Shots *shots);

const Shot *shots_find(const Shots *shots, int frame);

Pose shot_pose(const Shot *shot, double depth); // centred on its anchor

// The reference for a shot's frames, which the caller releases; NULL if each has a set of its own.
bool shots_reference(Shots *shots, const Shot *shot, Reference **reference, const Progress *progress,
                     Error *error);

// The samples for a pixel, where the request names none. They fall as the picture moves too fast to show
// them.
int shot_map_samples(const Film *film, const Shot *shot, size_t sample_bytes);
int shot_frame_samples(const Film *film, int frame);
