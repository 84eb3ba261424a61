#include "render/export/video/video_choices.h"

#include "render/base/clock.h"
#include "render/formats/field.h"

#include <inttypes.h>

#define NO_ENCODER "none"

// The text is the encoder's name and the limits, with blanks between. What cannot be read is chosen again.
static bool recall(VideoChoices *self, VideoOutput *output, int count)
{
    char *text = work_folder_read_choices(&output->export_context->folder);
    if (!text)
        return false;
    VideoFormat *format = &output->encoding.format;
    Span rest = span_of(text);
    Span name = span_word(&rest);
    const VideoEncoder *encoder = video_format_next_encoder(format, NULL);
    while (encoder && !span_is(name, encoder->name))
        encoder = video_format_next_encoder(format, encoder);
    bool ok = encoder || !format->container;
    Error ignored;
    for (int i = 0; ok && i < count; i++)
        ok = field_count((Field){"limit", span_word(&rest), 0}, 1, SCENE_MAX_LIMIT, &self->limits[i],
                         &ignored);
    format->encoder = ok ? encoder : NULL;
    free(text);
    return ok;
}

static bool choose_limit(ExportContext *export_context, const Location *location, uint64_t *limit,
                         Error *error)
{
    *limit = location->limit;
    if (*limit != LOCATION_AUTOMATIC_LIMIT)
        return true;
    Survey *survey = malloc(sizeof *survey);
    if (!survey)
        return error_no_memory(error, "the survey");
    Scene scene = location_scene(location, export_context->request.width, export_context->request.height);
    bool ok = export_context_open_devices(export_context, error);
    double began_ms = clock_ms();
    ok = ok && worker_group_survey(export_context->worker_group, &scene, NULL, survey,
                                   export_context->progress, error);
    export_context->report->prepare_ms += clock_ms() - began_ms;
    if (ok) {
        *limit = survey->limit;
        reference_release(survey->reference);
    }
    free(survey);
    return ok;
}

static bool choose(VideoChoices *self, VideoOutput *output, const Tour *tour, Error *error)
{
    bool ok = video_output_choose_encoder(output, error);
    for (int i = 0; ok && i < tour->count; i++)
        ok = choose_limit(output->export_context, &tour->keyframes[i].location, &self->limits[i], error);
    return ok;
}

bool video_choices_settle(VideoChoices *self, VideoOutput *output, const Film *film, const char *settings,
                          Error *error)
{
    WorkFolder *folder = &output->export_context->folder;
    if (!work_folder_open(folder, &output->export_context->request, settings, error))
        return false;
    self->is_recalled = recall(self, output, film->tour.count);
    if (!self->is_recalled && !choose(self, output, &film->tour, error))
        return false;
    const VideoEncoder *encoder = output->encoding.format.encoder;
    Builder text = {0};
    builder_add(&text, "%s", encoder ? encoder->name : NO_ENCODER);
    for (int i = 0; i < film->tour.count; i++)
        builder_add(&text, " %" PRIu64, self->limits[i]);
    self->text = builder_finish(&text, error);
    if (!self->text)
        return false;
    work_folder_choose(folder, self->text);
    return !folder->is_kept || work_folder_make(folder, error);
}
