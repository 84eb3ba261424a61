// The camera of a video with one place: it glides from the home view onto that place, at one speed.
#pragma once

#include "render/view/camera.h"
#include "render/view/speed_profile.h"

typedef struct PlainZoom {
    SpeedProfile profile;
    PathOffset start; // the first frame's, from the place
} PlainZoom;

// The picture's size keeps the place within the first frame.
PlainZoom plain_zoom_plan(const View *view, int width, int height, int frames, int fps);

// For a camera whose one waypoint is the place.
Pose plain_zoom_pose(const PlainZoom *zoom, double seconds);
