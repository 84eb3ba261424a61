#include "app/explorer/playback.h"

#include "app/explorer/transition.h"
#include "render/base/clock.h"

#define SPEED_SECONDS 0.02 // over which the velocity is measured
#define LEAST_FLIGHT_SECONDS 1.0
#define LONGEST_STEP 1.0 // doublings, beyond which a frame has too little in common with the last
#define CLEAR_BLUR 8.0
#define LONGEST_WAIT_MS 1500.0

void playback_clear(Playback *playback)
{
    timeline_close(&playback->timeline);
    tour_clear(&playback->tour);
    *playback = (Playback){0};
}

static bool begin(Playback *playback, double length, double from_seconds, Error *error)
{
    playback->active = timeline_open(&playback->timeline, &playback->tour, length, 0, error);
    playback->seconds = from_seconds;
    playback->origin_ms = clock_ms() - 1e3 * from_seconds;
    if (playback->active)
        playback->pose = camera_pose(playback->timeline.camera, from_seconds);
    playback->shown_ms = clock_ms();
    playback->shown_travelled = playback->pose.travelled;
    return playback->active;
}

bool playback_start(Playback *playback, const Tour *tour, double length, double from_seconds, Error *error)
{
    playback_clear(playback);
    return tour_copy(&playback->tour, tour, error) && begin(playback, length, from_seconds, error);
}

bool playback_start_flight(Playback *playback, const Location *from, const Location *to, Error *error)
{
    playback_clear(playback);
    playback->is_flight = true;
    double seconds =
        fmax(transition_seconds(path_between(&from->view, &to->view).length), LEAST_FLIGHT_SECONDS);
    return tour_insert(&playback->tour, 0, from, error) && tour_insert(&playback->tour, 1, to, error) &&
           begin(playback, seconds, 0, error);
}

static ViewVelocity measure_velocity(const Playback *playback, const View *view, int height)
{
    const Pose *pose = &playback->pose;
    const View *anchor = &playback->tour.keyframes[pose->anchor].location.view;
    Pose next = camera_pose(playback->timeline.camera, playback->seconds + SPEED_SECONDS);
    Magnitude next_anchor = playback->tour.keyframes[next.anchor].location.view.zoom;
    double deeper =
        magnitude_log2(magnitude_divide(next_anchor, anchor->zoom)) + next.offset.depth - pose->offset.depth;
    ViewVelocity velocity = {.zoom_rate = deeper / SPEED_SECONDS,
                             .zoom_left = deeper > 0 ? fmax(-pose->offset.depth, deeper) : INFINITY};
    view_locate(view, height, anchor->re, anchor->im, &velocity.focus_x, &velocity.focus_y);
    return velocity;
}

bool playback_step(Playback *playback, double now_ms, double blur, int height, Location *location,
                   ViewVelocity *velocity)
{
    const Timeline *timeline = &playback->timeline;
    playback->seconds =
        fmin(fmax((now_ms - playback->origin_ms) / 1e3, playback->seconds), timeline->seconds);
    playback->active = playback->seconds < timeline->seconds;
    int source = playback->pose.source;
    playback->pose = camera_pose(timeline->camera, playback->seconds);
    bool cuts = false;
    for (int leg = source + 1; leg <= playback->pose.source; leg++)
        cuts |= camera_leg_cuts(timeline->camera, leg);

    View next;
    view_init(&next);
    camera_view(timeline->camera, &playback->pose, &next);
    bool jumps = cuts || !view_same_set(&next, &location->view) ||
                 playback->pose.travelled - playback->shown_travelled > LONGEST_STEP;
    bool waits = (jumps ? blur > CLEAR_BLUR : blur >= PATCH_SIZE) && !cuts && playback->active &&
                 now_ms - playback->shown_ms < LONGEST_WAIT_MS;
    *velocity = (ViewVelocity){.at_rest = true, .zoom_left = INFINITY};
    if (!waits && !jumps && !view_equal(&next, &location->view))
        *velocity = measure_velocity(playback, &next, height);
    if (!waits) {
        view_copy(&location->view, &next);
        timeline_appearance(timeline, playback->seconds, location);
        playback->shown_ms = now_ms;
        playback->shown_travelled = playback->pose.travelled;
    }
    view_clear(&next);
    return jumps && !waits;
}
