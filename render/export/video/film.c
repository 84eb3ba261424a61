#include "render/export/video/film.h"

#include "render/export/export.h"

bool film_lay_out(Film *film, Error *error)
{
    timeline_close(&film->timeline);
    if (!timeline_open(&film->timeline, &film->tour, film->asked_seconds, film->fps, error))
        return false;
    double frames = film->timeline.frames;
    if (!(frames >= 1 && frames <= VIDEO_MAX_FRAMES))
        return error_set(error, ERROR_BAD_INPUT, "a video has from 1 to %d frames, not %.0f",
                         VIDEO_MAX_FRAMES, frames);
    film->frames = (int)frames;
    if (film->tour.count == 1)
        film->plain_zoom = plain_zoom_plan(&film->tour.keyframes[0].location.view, film->width, film->height,
                                           film->frames, film->fps);
    return true;
}

void film_clear(Film *film)
{
    timeline_close(&film->timeline);
    tour_clear(&film->tour);
}

double film_seconds(const Film *film, int frame)
{
    double seconds = (double)frame / film->fps;
    return frame == film->frames - 1 ? fmax(seconds, film->timeline.seconds) : seconds;
}

static Pose pose_at(const Film *film, double seconds)
{
    return film->tour.count == 1 ? plain_zoom_pose(&film->plain_zoom, seconds)
                                 : camera_pose(film->timeline.camera, seconds);
}

// A shutter that is open across a cut sees only the frame's own side.
Pose film_pose(const Film *film, int frame, double moment)
{
    Pose middle = pose_at(film, film_seconds(film, frame));
    if (moment == 0)
        return middle;
    Pose pose = pose_at(film, film_seconds(film, frame) + moment * film->tour.shutter / film->fps);
    bool crosses_cut = pose.source != middle.source &&
                       camera_leg_cuts(film->timeline.camera, SDL_max(pose.source, middle.source));
    return crosses_cut || abs(pose.source - middle.source) > 1 ? middle : pose;
}

void film_location(const Film *film, int frame, Location *location)
{
    Pose pose = film_pose(film, frame, 0);
    camera_view(film->timeline.camera, &pose, &location->view);
    timeline_appearance(&film->timeline, film_seconds(film, frame), location);
    if (pose.progress < 1)
        location->colouring.fit = (ColourFit){0};
}

float film_dimming(const Film *film, int frame)
{
    return (float)timeline_dimming(&film->timeline, film_seconds(film, frame));
}

double film_speed(const Film *film, int frame)
{
    double seconds = film_seconds(film, frame);
    return pose_at(film, seconds + 0.5 / film->fps).travelled -
           pose_at(film, seconds - 0.5 / film->fps).travelled;
}

static Placement place(const Film *film, const Pose *pose)
{
    Matrix source = film->tour.keyframes[pose->source].location.view.matrix;
    Matrix inverse = matrix_inverse(matrix_multiply(source, matrix_rotation(pose->turn)));
    PathOffset offset = pose->offset;
    return (Placement){-(inverse.xx * offset.re + inverse.xy * offset.im) * film->height,
                       (inverse.yx * offset.re + inverse.yy * offset.im) * film->height, offset.depth,
                       pose->turn};
}

// An end of the exposure that is measured from other keyframes is left out, and the other counts twice.
MapFrame film_map_frame(const Film *film, int frame)
{
    Pose pose = film_pose(film, frame, 0);
    Placement ends[2] = {place(film, &pose), place(film, &pose)};
    MapFrame map_frame = {.middle = ends[0]};
    double span = 0;
    for (int end = 0; end < 2 && film->tour.shutter > 0; end++) {
        Pose other = film_pose(film, frame, end - 0.5);
        if (other.anchor == pose.anchor && other.source == pose.source) {
            ends[end] = place(film, &other);
            span += 0.5;
        }
    }
    if (span > 0)
        map_frame.smear =
            (Placement){(ends[1].pole_x - ends[0].pole_x) / span, (ends[1].pole_y - ends[0].pole_y) / span,
                        (ends[1].depth - ends[0].depth) / span, (ends[1].degrees - ends[0].degrees) / span};
    return map_frame;
}
