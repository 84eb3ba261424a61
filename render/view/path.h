// The smooth way from one view to another, which zooms out, pans and zooms in as one motion.
//
// It is van Wijk and Nuij's path, the shortest in the metric (4 du^2 + dh^2) / h^2, where u runs along the
// line between the centres and h is the picture's height. Each point is measured from the end that lies below
// it, which is never more than half a height from the picture's centre. So doubles serve at any depth.
#pragma once

#include "render/view/view.h"

typedef struct Path {
    double length;    // in doublings: that of a straight zoom is its change of depth
    double deepening; // doublings from the first view's zoom to the last's
    bool is_straight; // the centres are the same, or as good as that
    // Otherwise the height goes as 1 / cosh(r), while r rises from `first_r` by the length times ln 2.
    double first_r, last_r;
    double direction_re, direction_im; // of the second centre from the first; one unit long on the screen
} Path;

// A move from a view: doublings deeper, and a shift of the centre in heights of the picture that results.
typedef struct PathOffset {
    double depth, re, im;
} PathOffset;

typedef struct PathPoint {
    bool is_from_end; // or else the offset is from the first view
    PathOffset offset;
} PathPoint;

Path path_between(const View *from, const View *to);

// `distance` runs from 0 to the length.
PathPoint path_point(const Path *path, double distance);

PathOffset path_velocity(const Path *path, double distance); // for each doubling of the distance
double path_summit(const Path *path);                        // the distance at which the view is widest

void view_move(View *view, PathOffset offset);
