// Finds the small copy of the set with the lowest period in a part of a view, at any depth.
#pragma once

#include "render/base/progress.h"
#include "render/reference/reference.h"

// A rectangle of the screen, in pixels from the picture's centre as view.h describes.
typedef struct FindRequest {
    const View *view; // only read, and only during the call
    int height;       // of the picture
    double x, y;      // the rectangle's centre: 0, 0 for the whole view, or the pointer
    double half_width, half_height;
    uint64_t limit;       // the picture's, or 0. Periods up to it, and always up to ten million, are tried.
    Reference *reference; // NULL, or one that may spare the search some orbits; only read, as is the view
    uint64_t period;      // 0, or that of a minibrot which is known to lie at the rectangle's centre
} FindRequest;

double find_radius_log2(const FindRequest *request); // in the plane, of a disc that covers the rectangle

typedef struct Minibrot {
    View view; // frames it: centred on its nucleus, with the request's matrix, less the skew of any folds
    uint64_t period;
    uint64_t limit; // suits that view
    Magnitude size; // its scale, where the whole set's is 1
    double degrees; // by which it is turned counter-clockwise from the whole set; 0 for the family
    Matrix upright; // shows it as the whole set is shown
} Minibrot;

// Works on the calling thread, for milliseconds to hours. Bulbs are passed over. A rectangle with no
// minibrot is ERROR_RUNNING and a Julia view ERROR_BAD_INPUT. On success, call minibrot_clear later.
bool minibrot_find(const FindRequest *request, Minibrot *minibrot, const Progress *progress, Error *error);
void minibrot_clear(Minibrot *minibrot);

// The zoom at a share of the way, in doublings, from `start` to the framed view. The pattern that lay around
// the minibrot at the start appears twice at 1/2 of the way, four times at 3/4, and so on.
Magnitude minibrot_zoom_part_way(const Minibrot *minibrot, Magnitude start, double share);

typedef struct MinibrotPlace {
    double x, y;     // a screen offset
    uint64_t period; // 0 if there is none
} MinibrotPlace;

// A quick minibrot_find that only tells where. It gives up sooner, tries no period far beyond the picture's
// limit, and may miss the lowest. Finding none is no failure.
bool minibrot_locate(const FindRequest *request, MinibrotPlace *place, const Progress *progress,
                     Error *error);

// The request with which minibrot_find takes a place that was located in the same view.
FindRequest find_request_at(const FindRequest *request, MinibrotPlace place);
