// A camera that travels through waypoints: one pure function from a time to a view, for films, their
// preview and flights.
//
// A leg is the path from one waypoint to the next. The view's position, zoom, angle, stretch and Julia
// constant change with no jump in value or speed, and pass a waypoint without stopping unless it has a hold
// or they turn back there. Another formula, a mirror image or a Julia set cannot be reached so: there the
// camera keeps moving, and cuts at the leg's widest view, in a short fade through black.
#pragma once

#include "render/base/error.h"
#include "render/view/pace.h"
#include "render/view/path.h"

typedef enum Easing {
    EASING_CRUISE, // changes speed in the first and last two seconds
    EASING_SMOOTH, // speeds up for half of the time, and slows for the rest
    EASING_IN,     // speeds up for most of the time
    EASING_OUT,    // slows for most of it
    EASING_LINEAR, // changes speed in a tenth of a second
    EASING_COUNT,
} Easing;

// The time, easing, turns and interest are those of the leg that arrives, which the first has none of.
typedef struct Waypoint {
    const View *view; // must outlive the camera
    double seconds;   // above 0
    double hold;
    Easing easing;
    int turns;                // whole ones, counter-clockwise, beyond the shortest way to its angle
    const Interest *interest; // NULL for an even pace
} Waypoint;

// What changes along a leg beside the position and zoom.
typedef enum Track {
    TRACK_ANGLE,
    TRACK_SCALE,
    TRACK_STRETCH_X, // the stretch as a vector, which turns twice as fast as its axis
    TRACK_STRETCH_Y,
    TRACK_CONSTANT_RE, // or the seed
    TRACK_CONSTANT_IM,
    TRACK_COUNT,
} Track;

// The view at a time, in plain numbers that take no multiple precision to find.
typedef struct Pose {
    int waypoint;    // that the camera is at or on its way to
    double progress; // the share of that leg's time that has passed; 1 on arrival and in the hold
    int anchor;      // the waypoint that the offset is from
    PathOffset offset;
    int source;                 // the waypoint whose set and matrix are shown, or which they change toward
    double turn;                // degrees from that matrix
    bool is_morphing;           // the stretch, the constant or the seed is between two waypoints' values
    double shares[TRACK_COUNT]; // of the leg's change
    double travelled;           // doublings along all the legs
    double dimming;             // by the fade at a cut, from 0 to 1
} Pose;

typedef struct Camera Camera;

Camera *camera_open(const Waypoint *waypoints, int count, Error *error);
void camera_close(Camera *camera); // accepts NULL

double camera_arrival(const Camera *camera, int waypoint); // in seconds
double camera_departure(const Camera *camera, int waypoint);
double camera_seconds(const Camera *camera);
bool camera_leg_cuts(const Camera *camera, int waypoint);

// Before the start it is the first waypoint's, and after the end the last one's.
Pose camera_pose(const Camera *camera, double seconds);

// At a waypoint, it is exactly that one's view.
void camera_view(const Camera *camera, const Pose *pose, View *view);

// Whether a set can turn into the other without a cut, as its constant or seed moves.
bool view_same_family(const View *a, const View *b);
