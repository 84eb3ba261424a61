#include "render/export/video/frame_fits.h"

// Both must have passed since the last fitted frame, unless the set is changing.
#define LEAST_SECONDS 0.2
#define LEAST_DOUBLINGS 0.5
// However soon. Over a longer way the counts change so unevenly that a blend of two fits leaves a frame flat.
#define MOST_DOUBLINGS 2.0

static bool add_frame(FrameFits *self, int frame, bool is_held, Error *error)
{
    if (self->count == self->capacity) {
        int capacity = 2 * self->capacity + 64;
        FittedFrame *fitted = realloc(self->fitted, (size_t)capacity * sizeof *fitted);
        if (!fitted)
            return error_no_memory(error, "the video's colour fits");
        self->fitted = fitted;
        self->capacity = capacity;
    }
    self->fitted[self->count++] = (FittedFrame){.frame = frame, .is_held = is_held};
    return true;
}

// Whether no fit may be blended from one of two neighbouring frames to the other's far side.
static bool is_boundary(const Shots *shots, int frame)
{
    const Film *film = shots->film;
    if (frame <= 0 || frame >= film->frames)
        return true;
    Pose before = film_pose(film, frame - 1, 0);
    Pose after = film_pose(film, frame, 0);
    const Shot *shot = shots_find(shots, frame);
    bool changes_channels =
        shot->first == frame && (shot->features != shot[-1].features ||
                                 !statistics_settings_equal(shot->statistics, shot[-1].statistics));
    return changes_channels ||
           (before.source != after.source &&
            (before.waypoint != after.waypoint || camera_leg_cuts(film->timeline.camera, after.waypoint)));
}

// The first or last frame of a hold, or the first frame at or past a keyframe that has none.
static bool marks_keyframe(const Film *film, int frame, const Pose *pose)
{
    Pose before = film_pose(film, frame - 1, 0);
    Pose after = film_pose(film, frame + 1, 0);
    if (pose->progress < 1)
        return before.progress < 1 && before.waypoint != pose->waypoint;
    return before.progress < 1 || after.progress < 1 || before.waypoint != after.waypoint;
}

// A frame just short of a keyframe gets no fit of its own, which could be far from the one that was saved.
static bool is_due(const Film *film, int frame, const Pose *pose, int last_frame)
{
    int gap = (int)ceil(LEAST_SECONDS * film->fps);
    if (pose->progress == 1)
        return false;
    double arrival = film->tour.count == 1 ? film->timeline.seconds
                                           : camera_arrival(film->timeline.camera, pose->waypoint);
    double left = film_pose(film, (int)ceil(arrival * film->fps), 0).travelled - pose->travelled;
    double gone = pose->travelled - film_pose(film, last_frame, 0).travelled;
    bool has_time =
        frame - last_frame >= gap && frame + gap < film->frames && frame + gap <= arrival * film->fps + 0.5;
    return fmin(gone, left) >= MOST_DOUBLINGS ||
           (has_time && (pose->is_morphing || fmin(gone, left) >= LEAST_DOUBLINGS));
}

bool frame_fits_plan(FrameFits *frame_fits, const Shots *shots, Error *error)
{
    const Film *film = shots->film;
    *frame_fits = (FrameFits){.film = film};
    for (int frame = 0, last = 0; frame < film->frames; frame++) {
        Pose pose = film_pose(film, frame, 0);
        if (!is_boundary(shots, frame) && !is_boundary(shots, frame + 1) &&
            !marks_keyframe(film, frame, &pose) && !is_due(film, frame, &pose, last))
            continue;
        Pose before = film_pose(film, last, 0);
        if (!add_frame(frame_fits, frame,
                       frame > 0 && before.progress == 1 && before.waypoint == pose.waypoint, error))
            return false;
        last = frame;
    }
    return true;
}

// The nearest fitted frame at or before a frame.
static FittedFrame *fitted_before(const FrameFits *frame_fits, int frame)
{
    int low = 0;
    for (int beyond = frame_fits->count; beyond - low > 1;) {
        int middle = (low + beyond) / 2;
        *(frame_fits->fitted[middle].frame <= frame ? &low : &beyond) = middle;
    }
    return &frame_fits->fitted[low];
}

static bool fit_location(Location *location, Shots *shots, int frame, WorkerGroup *workers,
                         const Progress *progress, Error *error)
{
    Survey *survey = malloc(sizeof *survey);
    if (!survey)
        return error_no_memory(error, "the survey");
    Scene scene = location_scene(location, shots->film->width, shots->film->height);
    Reference *reference = NULL;
    bool ok = shots_reference(shots, shots_find(shots, frame), &reference, progress, error) &&
              worker_group_survey(workers, &scene, reference, survey, progress, error);
    if (ok) {
        reference_release(survey->reference);
        colouring_fit(&location->colouring, survey->samples, SDL_arraysize(survey->samples), scene.height);
    }
    reference_release(reference);
    free(survey);
    return ok;
}

static bool survey_frame(FittedFrame *fitted, Shots *shots, WorkerGroup *workers, const Progress *progress,
                         Error *error)
{
    if (fitted->is_surveyed)
        return true;
    // A hold has one fit, from its first frame.
    FittedFrame *first = fitted->is_held ? fitted - 1 : fitted;
    if (!first->is_surveyed) {
        Location location;
        location_init(&location);
        film_location(shots->film, first->frame, &location);
        first->is_surveyed = colouring_is_fitted(&location.colouring) ||
                             fit_location(&location, shots, first->frame, workers, progress, error);
        first->fit = location.colouring.fit;
        location_clear(&location);
    }
    fitted->fit = first->fit;
    return fitted->is_surveyed = first->is_surveyed;
}

bool frame_fits_survey(FrameFits *frame_fits, int frame, Shots *shots, WorkerGroup *workers,
                       const Progress *progress, Error *error)
{
    FittedFrame *fitted = fitted_before(frame_fits, frame);
    return survey_frame(fitted, shots, workers, progress, error) &&
           (fitted->frame == frame || survey_frame(fitted + 1, shots, workers, progress, error));
}

void frame_fits_location(const FrameFits *frame_fits, int frame, Location *location)
{
    const FittedFrame *fitted = fitted_before(frame_fits, frame);
    film_location(frame_fits->film, frame, location);
    location->colouring.fit = fitted->fit;
    if (fitted->frame < frame && !fitted[1].is_held)
        location->colouring.fit =
            colour_fit_blend(&fitted[0].fit, &fitted[1].fit,
                             (double)(frame - fitted->frame) / (fitted[1].frame - fitted->frame));
}
