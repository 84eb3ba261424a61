#include "render/export/video/frame_fits.h"

// Both must have passed since the last keyframe.
#define LEAST_SECONDS 0.2
#define LEAST_OCTAVES 0.5

bool keyframes_plan(Keyframes *keyframes, const Run *run, const Zoom *zoom, Error *error)
{
    int gap = (int)ceil(LEAST_SECONDS * run->request.fps);
    int last = zoom->frames - 1;
    Keyframe *keys = calloc((size_t)(last / gap) + 2, sizeof *keys);
    *keyframes = (Keyframes){keys, 1, run->request.fps};
    if (!keys)
        return error_no_memory(error, "the video's keyframes");
    for (int frame = gap; frame <= last - gap; frame += gap) {
        double depth = zoom_depth(zoom, frame);
        if (depth - zoom_depth(zoom, keys[keyframes->count - 1].frame) >= LEAST_OCTAVES &&
            zoom->octaves - depth >= LEAST_OCTAVES)
            keys[keyframes->count++].frame = frame;
    }
    keys[keyframes->count++] = (Keyframe){last, true, run->location.colouring.fit};
    return true;
}

// The keyframe that starts the stretch that a frame lies in.
static Keyframe *key_before(const Keyframes *keyframes, int frame)
{
    int low = 0;
    for (int high = keyframes->count - 1; high - low > 1;) {
        int middle = low + (high - low) / 2;
        if (keyframes->keys[middle].frame <= frame)
            low = middle;
        else
            high = middle;
    }
    return &keyframes->keys[low];
}

static bool survey_key(Keyframe *key, Run *run, const Zoom *zoom, Survey *survey, const Progress *progress,
                       Error *error)
{
    if (key->is_surveyed)
        return true;
    View view;
    view_init(&view);
    zoom_frame_view(zoom, key->frame, &view);
    Scene scene = run_scene(run);
    scene.view = &view;
    key->is_surveyed = crew_survey(run->crew, &scene, run->reference, survey, progress, error);
    if (key->is_surveyed) {
        reference_release(survey->reference);
        colour_fit_take(survey->samples, SDL_arraysize(survey->samples), &key->fit);
    }
    view_clear(&view);
    return key->is_surveyed;
}

// Reports the many surveys as one stage.
typedef struct Tour {
    const Progress *outer;
    double share;
} Tour;

static bool report_tour(void *context, const char *stage, double share)
{
    (void)stage, (void)share;
    const Tour *tour = context;
    return !tour->outer || tour->outer->report(tour->outer->context, "fitting colours", tour->share);
}

bool keyframes_survey(Keyframes *keyframes, Run *run, const Zoom *zoom, const int *frames, int frame_count,
                      Error *error)
{
    Survey *survey = malloc(sizeof *survey);
    if (!survey)
        return error_no_memory(error, "the survey");
    Tour tour = {run->progress, 0};
    Progress progress = {report_tour, &tour};
    bool ok = true;
    for (int i = 0; ok && i < frame_count; i++) {
        Keyframe *key = key_before(keyframes, frames[i]);
        tour.share = (double)i / frame_count;
        ok = survey_key(key, run, zoom, survey, &progress, error) &&
             survey_key(key + 1, run, zoom, survey, &progress, error);
    }
    free(survey);
    return ok;
}

void keyframes_apply(const Keyframes *keyframes, int frame, Colouring *colouring)
{
    const Keyframe *key = key_before(keyframes, frame);
    int length = key[1].frame - key[0].frame;
    colouring->fit =
        colour_fit_blend(&key[0].fit, &key[1].fit, length ? (double)(frame - key->frame) / length : 1);
    // Cycling ends on the location's own colours.
    int last = keyframes->keys[keyframes->count - 1].frame;
    colouring->offset += colouring->cycle_speed * (frame - last) / keyframes->fps;
}
