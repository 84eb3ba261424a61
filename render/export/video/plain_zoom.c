#include "render/export/video/plain_zoom.h"

#include "render/view/home.h"

#include <math.h>

#define RAMP_SECONDS 2.0
#define PAN_DOUBLINGS 5.0 // over which the place glides to the centre

// Starts from the home view, turned as the place is. One that is hardly deeper starts farther out.
static PathOffset plan_start(const View *view, int width, int height)
{
    View home;
    view_init(&home);
    view_copy(&home, view);
    view_go_home(&home);
    Matrix matrix = home.matrix = view->matrix;
    double doublings = fmax(magnitude_log2(magnitude_divide(view->zoom, home.zoom)), 1);
    home.zoom = magnitude_divide(view->zoom, magnitude_from_log2(doublings));
    double x = 0;
    double y = 0;
    view_locate(&home, height, view->re, view->im, &x, &y);
    view_clear(&home);
    double right = -fmax(fmin(x, width / 2.0), -width / 2.0) / height;
    double up = fmax(fmin(y, height / 2.0), -height / 2.0) / height;
    return (PathOffset){-doublings, matrix.xx * right + matrix.xy * up, matrix.yx * right + matrix.yy * up};
}

PlainZoom plain_zoom_plan(const View *view, int width, int height, int frames, int fps)
{
    double seconds = (double)(frames - 1) / fps;
    double ramp = seconds * fmin(RAMP_SECONDS * fps / frames, 0.25);
    return (PlainZoom){{.seconds = seconds, .first_ramp = ramp, .last_ramp = ramp},
                       plan_start(view, width, height)};
}

Pose plain_zoom_pose(const PlainZoom *zoom, double seconds)
{
    double share = seconds < zoom->profile.seconds ? profile_share(&zoom->profile, seconds) : 1;
    double doublings = -zoom->start.depth;
    double rest = 1 - smooth_step(share * doublings / fmin(doublings, PAN_DOUBLINGS));
    return (Pose){.progress = share,
                  .offset = {(share - 1) * doublings, zoom->start.re * rest, zoom->start.im * rest},
                  .travelled = share * doublings};
}
