#include "render/tour/timeline.h"

#include "render/view/speed_profile.h"

#include <stdlib.h>

#define CAPTION_SECONDS 3.0 // at the least
#define CAPTION_FADE_SECONDS 0.3
#define EYE_GAMMA 2.2 // a fade looks even where the light goes as this power

static void stretch_times(Waypoint *waypoints, int count, double seconds)
{
    double travel = 0;
    double holds = 0;
    for (int i = 0; i < count; i++) {
        travel += waypoints[i].seconds;
        holds += waypoints[i].hold;
    }
    if (travel + holds == 0)
        waypoints[0].hold = holds = seconds;
    bool keeps_holds = travel > 0 && holds < seconds;
    double factor = keeps_holds ? (seconds - holds) / travel : seconds / (travel + holds);
    for (int i = 0; i < count; i++) {
        waypoints[i].seconds *= factor;
        waypoints[i].hold *= keeps_holds ? 1 : factor;
    }
}

// Takes the time from the last hold or leg, so that the other keyframes stay on their frames. Returns the
// number of those.
static double end_on_frame(Waypoint *waypoints, int count, int fps)
{
    double seconds = 0;
    for (int i = 0; i < count; i++)
        seconds += waypoints[i].seconds + waypoints[i].hold;
    double frames = round(seconds * fps);
    double excess = seconds - (frames - 1) / fps;
    Waypoint *last = &waypoints[count - 1];
    if (last->hold >= excess)
        last->hold -= excess;
    else if (last->seconds >= 2 * excess)
        last->seconds -= excess;
    else if (frames > 1)
        stretch_times(waypoints, count, seconds - excess);
    return frames;
}

static Camera *open_camera(Timeline *timeline, double seconds, int fps, Error *error)
{
    const Tour *tour = timeline->tour;
    Waypoint *waypoints = calloc((size_t)tour->count, sizeof *waypoints);
    if (!waypoints) {
        error_no_memory(error, "the tour");
        return NULL;
    }
    for (int i = 0; i < tour->count; i++) {
        const Keyframe *keyframe = &tour->keyframes[i];
        waypoints[i] = (Waypoint){.view = &keyframe->location.view,
                                  .seconds = tour_leg_seconds(tour, i),
                                  .hold = keyframe->hold,
                                  .easing = keyframe->easing,
                                  .turns = keyframe->turns,
                                  .interest = tour->pace == PACE_AUTOMATIC ? &keyframe->interest : NULL};
    }
    if (seconds > 0)
        stretch_times(waypoints, tour->count, seconds);
    if (fps > 0)
        timeline->frames = end_on_frame(waypoints, tour->count, fps);
    Camera *camera = camera_open(waypoints, tour->count, error);
    free(waypoints);
    return camera;
}

static void share_limits(Timeline *timeline)
{
    const Tour *tour = timeline->tour;
    for (int first = 0, end = 0; first < tour->count; first = end) {
        TimedKeyframe shared = {0};
        do {
            const Location *location = &tour->keyframes[end++].location;
            shared.limit = SDL_max(shared.limit, location->limit);
            shared.escape_radius = fmax(shared.escape_radius, location->escape_radius);
        } while (end < tour->count && !camera_leg_cuts(timeline->camera, end));
        for (int i = first; i < end; i++)
            timeline->keyframes[i] = shared;
    }
}

static double cycle_speed(const Timeline *timeline, int keyframe)
{
    return timeline->tour->keyframes[keyframe].location.colouring.cycle_speed;
}

// Along a leg the speed of cycling changes as the colours do.
static double cycled_on_leg(const Timeline *timeline, int keyframe, double progress)
{
    double before = cycle_speed(timeline, keyframe - 1);
    double departure = camera_departure(timeline->camera, keyframe - 1);
    double held = departure - camera_arrival(timeline->camera, keyframe - 1);
    return timeline->keyframes[keyframe - 1].cycled + before * held +
           (camera_arrival(timeline->camera, keyframe) - departure) *
               (before * progress + (cycle_speed(timeline, keyframe) - before) * smooth_step_area(progress));
}

static double cycled_at(const Timeline *timeline, double seconds)
{
    Pose pose = camera_pose(timeline->camera, seconds);
    if (pose.progress < 1)
        return cycled_on_leg(timeline, pose.waypoint, pose.progress);
    return timeline->keyframes[pose.waypoint].cycled +
           cycle_speed(timeline, pose.waypoint) * (seconds - camera_arrival(timeline->camera, pose.waypoint));
}

bool timeline_open(Timeline *timeline, const Tour *tour, double seconds, int fps, Error *error)
{
    *timeline = (Timeline){.tour = tour, .keyframes = calloc((size_t)tour->count, sizeof(TimedKeyframe))};
    if (!timeline->keyframes)
        return error_no_memory(error, "the tour");
    timeline->camera = open_camera(timeline, seconds, fps, error);
    if (!timeline->camera)
        return false;
    timeline->seconds = camera_seconds(timeline->camera);
    share_limits(timeline);
    for (int i = 1; i < tour->count; i++)
        timeline->keyframes[i].cycled = cycled_on_leg(timeline, i, 1);
    return true;
}

void timeline_close(Timeline *timeline)
{
    camera_close(timeline->camera);
    free(timeline->keyframes);
    *timeline = (Timeline){0};
}

void timeline_appearance(const Timeline *timeline, double seconds, Location *location)
{
    Pose pose = camera_pose(timeline->camera, seconds);
    const Keyframe *keyframes = timeline->tour->keyframes;
    const Location *source = &keyframes[pose.source].location;
    location->limit = timeline->keyframes[pose.source].limit;
    location->escape_radius = timeline->keyframes[pose.source].escape_radius;
    location->period = pose.progress == 1 ? source->period : 0;
    if (pose.progress == 1 || camera_leg_cuts(timeline->camera, pose.waypoint))
        location->colouring = source->colouring;
    else
        colouring_blend(&keyframes[pose.waypoint - 1].location.colouring,
                        &keyframes[pose.waypoint].location.colouring, smooth_step(pose.progress),
                        &location->colouring);
    if (pose.progress < 1 || location->escape_radius != source->escape_radius)
        location->colouring.fit = (ColourFit){0};
    // Cycling ends on the last keyframe's own colours.
    location->colouring.layers[0].offset +=
        cycled_at(timeline, seconds) - cycled_at(timeline, timeline->seconds);
}

void timeline_location(const Timeline *timeline, double seconds, Location *location)
{
    Pose pose = camera_pose(timeline->camera, seconds);
    camera_view(timeline->camera, &pose, &location->view);
    timeline_appearance(timeline, seconds, location);
}

static double faded_in(double seconds, double fade_seconds)
{
    return fade_seconds > 0 ? smooth_step(seconds / fade_seconds) : 1;
}

double timeline_fade(const Timeline *timeline, double seconds)
{
    return faded_in(seconds, timeline->tour->fade_in) *
           faded_in(timeline->seconds - seconds, timeline->tour->fade_out);
}

double timeline_dimming(const Timeline *timeline, double seconds)
{
    return 1 - pow((1 - camera_pose(timeline->camera, seconds).dimming) * timeline_fade(timeline, seconds),
                   EYE_GAMMA);
}

// A caption lasts through its hold, or for a few seconds about it that lie within the film. Where two
// overlap, the later takes over as its keyframe is reached.
const char *timeline_caption(const Timeline *timeline, double seconds, double *opacity)
{
    const char *caption = NULL;
    *opacity = 0;
    for (int i = 0; i < timeline->tour->count; i++) {
        const Keyframe *keyframe = &timeline->tour->keyframes[i];
        double arrival = camera_arrival(timeline->camera, i);
        double departure = camera_departure(timeline->camera, i);
        double length =
            fmin(fmax(departure - arrival, CAPTION_SECONDS), timeline->seconds / 2 + departure - arrival);
        double start = fmax(fmin((arrival + departure - length) / 2, timeline->seconds - length), 0);
        double shown = faded_in(seconds - start + CAPTION_FADE_SECONDS, CAPTION_FADE_SECONDS) *
                       faded_in(start + length + CAPTION_FADE_SECONDS - seconds, CAPTION_FADE_SECONDS);
        bool is_reached = seconds >= arrival;
        if (*keyframe->caption && (shown > *opacity || (shown > 0 && shown == *opacity && is_reached))) {
            caption = keyframe->caption;
            *opacity = shown;
        }
    }
    return caption;
}
