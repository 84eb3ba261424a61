// Quick looks for minibrots at many places of a view.
#pragma once

#include "render/find/minibrot.h"

enum { MOST_NEARBY = 64 };

// A picture cut into cells, with at most one minibrot in each. The first cell is the whole picture, so its
// minibrot may be found twice.
typedef struct Nearby {
    FindRequest cells[MOST_NEARBY];
    int cell_count, cells_done;
    MinibrotPlace places[MOST_NEARBY];
    int count;
} Nearby;

// The request's rectangle is the whole picture, and the cells nearest the screen offset (x, y) go first. Its
// view and reference must last while the cells are searched.
void nearby_start(Nearby *nearby, const FindRequest *whole, double x, double y);

// Searches one more cell. False only if it is cancelled or out of memory.
bool nearby_step(Nearby *nearby, const Progress *progress, Error *error);

// As minibrot_find, for the lowest period at about the request's distance from the picture's centre, in any
// direction. In a pattern that a Julia morph has doubled, that is one of its main knots.
bool minibrot_find_on_circle(const FindRequest *request, Minibrot *minibrot, const Progress *progress,
                             Error *error);
