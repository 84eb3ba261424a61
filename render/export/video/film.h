// A film: a tour at a size and a frame rate. It says what each frame shows.
#pragma once

#include "render/export/video/exponential_map.h"
#include "render/export/video/plain_zoom.h"
#include "render/tour/timeline.h"

typedef struct Film {
    Tour tour;
    int width, height, fps;
    double asked_seconds; // 0 for the tour's own length

    // Set by film_lay_out.
    Timeline timeline;
    int frames;
    PlainZoom plain_zoom; // if the tour has one keyframe
} Film;

// Call again once the tour's limits or pacing have changed, which leaves the number of frames as it was.
bool film_lay_out(Film *film, Error *error);
void film_clear(Film *film);

double film_seconds(const Film *film, int frame);

// `moment` runs from -1/2 to 1/2 while the frame's shutter is open.
Pose film_pose(const Film *film, int frame, double moment);

// Between keyframes its colours are not fitted.
void film_location(const Film *film, int frame, Location *location);

float film_dimming(const Film *film, int frame);

// Doublings along the path from half a frame before it to half a frame after.
double film_speed(const Film *film, int frame);

// Where the frame lies on a map about its anchor, in its source's matrix.
MapFrame film_map_frame(const Film *film, int frame);
