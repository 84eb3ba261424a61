#include "render/export/export_context.h"

#include "render/base/clock.h"
#include "render/base/file.h"

static bool check_request(const ExportRequest *request, Error *error)
{
    if (request->width < 1 || request->height < 1 || request->width > SCENE_MAX_SIDE ||
        request->height > SCENE_MAX_SIDE)
        return error_set(error, ERROR_BAD_INPUT, "each side must be from 1 to %d pixels", SCENE_MAX_SIDE);
    if (request->samples < 1 || request->samples > EXPORT_MAX_SAMPLES)
        return error_set(error, ERROR_BAD_INPUT, "the samples must be from 1 to %d", EXPORT_MAX_SAMPLES);
    if (request->bits != 8 && request->bits != 16)
        return error_set(error, ERROR_BAD_INPUT, "a PNG has 8 or 16 bits, not %d", request->bits);
    if (request->bits == 16 && !path_has_extension(request->path, ".png"))
        return error_set(error, ERROR_BAD_INPUT, "16 bits are for .png only");
    Shard shard = request->shard;
    if (shard.count != 0 && (shard.index < 0 || shard.index >= shard.count))
        return error_set(error, ERROR_BAD_INPUT, "there is no shard %d of %d", shard.index, shard.count);
    return true;
}

bool export_context_begin(ExportContext *self, const ExportRequest *request, const Progress *progress,
                          ExportReport *report, Error *error)
{
    *self = (ExportContext){.request = *request, .progress = progress, .report = report, .workers_a_card = 1};
    *report = (ExportReport){0};
    self->started_ms = clock_ms();
    self->request.samples = request->samples ? request->samples : 1;
    self->request.bits = request->bits ? request->bits : 8;
    location_init(&self->location);
    location_copy(&self->location, request->location);
    if (!request->path)
        return error_set(error, ERROR_BAD_INPUT, "the output has no name");
    return check_request(&self->request, error);
}

bool export_check_path(const char *path, Error *error)
{
    Output output;
    bool ok = output_open(&output, path, error);
    output_discard(&output);
    return ok;
}

Scene export_context_scene(const ExportContext *self)
{
    return location_scene(&self->location, self->request.width, self->request.height);
}

static bool survey(ExportContext *self, const Scene *scene, Error *error)
{
    Survey *result = malloc(sizeof *result);
    if (!result)
        return error_no_memory(error, "the survey");
    bool ok = worker_group_survey(self->worker_group, scene, self->reference, result, self->progress, error);
    if (ok) {
        reference_release(self->reference);
        self->reference = result->reference;
    }
    if (ok && !self->location_text) {
        self->location.limit = result->limit;
        if (self->needs_fit)
            colouring_fit(&self->location.colouring, result->samples, SDL_arraysize(result->samples),
                          scene->height);
    }
    free(result);
    return ok;
}

// Goes the same way whether or not the choices were recalled, so that every run has the same reference.
static bool prepare(ExportContext *self, Error *error)
{
    Scene asked = location_scene(self->request.location, self->request.width, self->request.height);
    bool has_limit = asked.limit != LOCATION_AUTOMATIC_LIMIT;
    if (has_limit) {
        self->reference = reference_create(&asked, self->progress, error);
        if (!self->reference)
            return false;
    }
    bool lacks_fit =
        self->needs_fit && !self->location_text && !colouring_is_fitted(&self->location.colouring);
    if ((!has_limit || lacks_fit) && !survey(self, &asked, error))
        return false;
    Scene chosen = export_context_scene(self);
    if (chosen.limit == asked.limit || reference_serves(self->reference, &chosen))
        return true;
    Reference *earlier = self->reference;
    self->reference = reference_create_from(earlier, &chosen, self->progress, error);
    reference_release(earlier);
    return self->reference != NULL;
}

bool export_context_open_devices(ExportContext *self, Error *error)
{
    if (self->worker_group)
        return true;
    double began_ms = clock_ms();
    self->worker_group = worker_group_open(&self->request, self->workers_a_card, error);
    self->report->start_ms = clock_ms() - began_ms;
    return self->worker_group != NULL;
}

bool export_context_start_engine(ExportContext *self, Error *error)
{
    if (self->worker_group)
        return true;
    if (!export_context_open_devices(self, error))
        return false;
    double began_ms = clock_ms();
    bool ok = prepare(self, error);
    self->report->prepare_ms = clock_ms() - began_ms;
    return ok;
}

void export_context_stop_engine(ExportContext *self)
{
    if (self->worker_group)
        self->report->samples = worker_group_samples(self->worker_group);
    worker_group_close(self->worker_group);
    reference_release(self->reference);
    self->worker_group = NULL;
    self->reference = NULL;
}

bool export_context_choose(ExportContext *self, const char *settings, Error *error)
{
    if (!work_folder_open(&self->folder, &self->request, settings, error))
        return false;
    if (!work_folder_recall(&self->folder, &self->location) && !self->request.raw_path &&
        !export_context_start_engine(self, error))
        return false;
    self->location_text = location_to_text(&self->location, error);
    if (!self->location_text)
        return false;
    work_folder_choose(&self->folder, self->location_text);
    return !self->folder.is_kept || work_folder_make(&self->folder, error);
}

bool export_context_end(ExportContext *self, bool ok)
{
    ExportReport *report = self->report;
    export_context_stop_engine(self);
    report->render_ms = clock_ms() - self->started_ms - report->start_ms - report->prepare_ms;
    bool is_spent = ok ? self->request.shard.count == 0 : !self->folder.is_kept;
    work_folder_close(&self->folder, is_spent);
    if (!is_spent && self->folder.is_used)
        SDL_strlcpy(report->work_folder, self->folder.path, sizeof report->work_folder);
    free(self->location_text);
    location_clear(&self->location);
    return ok;
}
