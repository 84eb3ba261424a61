#include "render/export/video/frame_fits.h"

// Both must have passed since the last fitted frame.
#define LEAST_SECONDS 0.2
#define LEAST_OCTAVES 0.5

bool frame_fits_plan(FrameFits *frame_fits, const ExportContext *export_context, const ZoomGeometry *zoom,
                     Error *error)
{
    int gap = (int)ceil(LEAST_SECONDS * export_context->request.fps);
    int last = zoom->frames - 1;
    FittedFrame *fitted = calloc((size_t)(last / gap) + 2, sizeof *fitted);
    *frame_fits = (FrameFits){fitted, 1, export_context->request.fps};
    if (!fitted)
        return error_no_memory(error, "the video's colour fits");
    for (int frame = gap; frame <= last - gap; frame += gap) {
        double depth = zoom_depth(zoom, frame);
        if (depth - zoom_depth(zoom, fitted[frame_fits->count - 1].frame) >= LEAST_OCTAVES &&
            zoom->octaves - depth >= LEAST_OCTAVES)
            fitted[frame_fits->count++].frame = frame;
    }
    fitted[frame_fits->count++] = (FittedFrame){last, true, export_context->location.colouring.fit};
    return true;
}

// The nearest fitted frame at or before a frame.
static FittedFrame *fitted_before(const FrameFits *frame_fits, int frame)
{
    int low = 0;
    for (int high = frame_fits->count - 1; high - low > 1;) {
        int middle = low + (high - low) / 2;
        if (frame_fits->fitted[middle].frame <= frame)
            low = middle;
        else
            high = middle;
    }
    return &frame_fits->fitted[low];
}

static bool survey_frame(FittedFrame *fitted_frame, ExportContext *export_context, const ZoomGeometry *zoom,
                         Survey *survey, const Progress *progress, Error *error)
{
    if (fitted_frame->is_surveyed)
        return true;
    View view;
    view_init(&view);
    zoom_frame_view(zoom, fitted_frame->frame, &view);
    Scene scene = export_context_scene(export_context);
    scene.view = &view;
    fitted_frame->is_surveyed = worker_group_survey(export_context->worker_group, &scene,
                                                    export_context->reference, survey, progress, error);
    if (fitted_frame->is_surveyed) {
        reference_release(survey->reference);
        colour_fit_take(survey->samples, SDL_arraysize(survey->samples), &fitted_frame->fit);
    }
    view_clear(&view);
    return fitted_frame->is_surveyed;
}

// Reports the many surveys as one activity.
typedef struct SurveyProgress {
    const Progress *outer;
    double share;
} SurveyProgress;

static bool report_surveys(void *context, const char *activity, double share)
{
    (void)activity, (void)share;
    const SurveyProgress *surveys = context;
    return !surveys->outer ||
           surveys->outer->report(surveys->outer->context, "fitting colours", surveys->share);
}

bool frame_fits_survey(FrameFits *frame_fits, ExportContext *export_context, const ZoomGeometry *zoom,
                       const int *frames, int frame_count, Error *error)
{
    Survey *survey = malloc(sizeof *survey);
    if (!survey)
        return error_no_memory(error, "the survey");
    SurveyProgress surveys = {export_context->progress, 0};
    Progress progress = {report_surveys, &surveys};
    bool ok = true;
    for (int i = 0; ok && i < frame_count; i++) {
        FittedFrame *fitted_frame = fitted_before(frame_fits, frames[i]);
        surveys.share = (double)i / frame_count;
        ok = survey_frame(fitted_frame, export_context, zoom, survey, &progress, error) &&
             survey_frame(fitted_frame + 1, export_context, zoom, survey, &progress, error);
    }
    free(survey);
    return ok;
}

void frame_fits_apply(const FrameFits *frame_fits, int frame, Colouring *colouring)
{
    const FittedFrame *fitted_frame = fitted_before(frame_fits, frame);
    int length = fitted_frame[1].frame - fitted_frame[0].frame;
    colouring->fit = colour_fit_blend(&fitted_frame[0].fit, &fitted_frame[1].fit,
                                      length ? (double)(frame - fitted_frame->frame) / length : 1);
    // Cycling ends on the location's own colours.
    int last = frame_fits->fitted[frame_fits->count - 1].frame;
    colouring->layers[0].offset += colouring->cycle_speed * (frame - last) / frame_fits->fps;
}
