// The window's export from start to end, with the record that lets it be stopped and resumed.
#include "app/panels/panels_state.h"

#include "render/base/log.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#define POLL_MS 100.0
#define WORTH_KEEPING_MS 3000.0
#define REFRESH_MS (1000.0 * EXPORT_RECORD_REFRESH_SECONDS)

typedef struct RecordTask {
    IoTask task;
    ExportRecord record;
    Location location;
    Tour tour;
    char work_folder[PATH_CAPACITY]; // "" for an export that has no record
    ExportRecords records;
} RecordTask;

// Returns NULL, once the user has been told, if memory has run out.
static RecordTask *new_task(Panels *panels, const ExportRecord *record,
                            bool (*run)(IoTask *task, Error *error),
                            void (*finish)(IoTask *task, void *context))
{
    RecordTask *task = calloc(1, sizeof *task);
    if (!task) {
        explorer_say(panels->explorer, true, "there is not enough memory for the export");
        return NULL;
    }
    task->task = (IoTask){.run = run, .finish = finish};
    task->record = *record;
    return task;
}

// Changing and listing the records. Nobody waits for these, so a failure is a notice.

static bool list(IoTask *task, Error *error)
{
    (void)error;
    export_records_list(&((RecordTask *)task)->records);
    return true;
}

static bool save(IoTask *task, Error *error)
{
    if (!export_record_save(&((RecordTask *)task)->record, error))
        log_notice("the export may not be resumable: %s", error->text);
    return list(task, error);
}

static bool remove_own(IoTask *task, Error *error)
{
    if (!export_record_remove(&((RecordTask *)task)->record, error))
        log_notice("%s", error->text);
    return list(task, error);
}

static bool remove_stopped(IoTask *task, Error *error)
{
    return export_record_is_running_elsewhere(&((RecordTask *)task)->record) ? list(task, error)
                                                                             : remove_own(task, error);
}

static void take_listing(IoTask *task, void *context)
{
    Panels *panels = context;
    ExportRun *run = &panels->exports;
    run->records = ((RecordTask *)task)->records;
    run->pending_listings--;
    run->listed_ms = panels->now_ms;
    panels_wake_in(panels, 0);
    if (run->records.count == 0 || run->has_offered)
        return;
    run->has_offered = true;
    toasts_add(panels, "An export was left unfinished. Press Ctrl+E to resume it.", false);
}

static void post_change(Panels *panels, const ExportRecord *record,
                        bool (*change)(IoTask *task, Error *error))
{
    RecordTask *task = new_task(panels, record, change, take_listing);
    if (!task)
        return;
    panels->exports.pending_listings++;
    io_queue_post(panels->persistence.io_queue, &task->task);
}

void export_list_stopped(Panels *panels)
{
    post_change(panels, &panels->exports.record, list);
}

void export_discard(Panels *panels, const ExportRecord *record)
{
    post_change(panels, record, remove_stopped);
}

// Starting

static void clear_subject(RecordTask *task)
{
    location_clear(&task->location);
    tour_clear(&task->tour);
}

static bool create_record(RecordTask *task, Error *error)
{
    return export_record_create(&task->record, &task->location, error) &&
           export_record_save_tour(&task->record, &task->tour, error);
}

static bool claim(IoTask *task, Error *error)
{
    RecordTask *self = (RecordTask *)task;
    return export_record_load_tour(&self->record, &self->tour, error) &&
           export_record_claim(&self->record, &self->location, self->work_folder, error);
}

// The first run too takes the location from the record, so that every run asks for exactly the same picture.
static bool create(IoTask *task, Error *error)
{
    RecordTask *self = (RecordTask *)task;
    if (create_record(self, error) && claim(task, error))
        return true;
    log_notice("this export cannot be resumed if it stops: %s", error->text);
    export_record_remove(&self->record, error);
    self->record.name[0] = self->work_folder[0] = '\0';
    return true;
}

static ExportJob *start_job(const Panels *panels, const RecordTask *task, Error *error)
{
    const ExportRecord *record = &task->record;
    ExportRequest request = {.location = &task->location,
                             .path = record->path,
                             .width = record->width,
                             .height = record->height,
                             .samples = record->samples,
                             .bits = record->bits,
                             .dpi = record->dpi,
                             .tour = record->film == FILM_ZOOM ? NULL : &task->tour,
                             .seconds = record->seconds,
                             .codec = record->codec ? codec_names[record->codec - 1] : NULL,
                             .crf = record->crf,
                             .fps = record->fps,
                             .devices = explorer_devices(panels->explorer),
                             .fp64 = (Fp64Mode)record->fp64,
                             .work_folder = task->work_folder[0] ? task->work_folder : NULL,
                             .long_seconds = HUGE_VAL, // so that no parts are ever kept beside the output
                             .keep_existing = record->keep_existing};
    return export_job_start((ExportKind)record->kind, &request, error);
}

static void end_record(Panels *panels, bool keeps)
{
    ExportRun *run = &panels->exports;
    run->record.is_running = false;
    run->has_offered |= keeps;
    post_change(panels, &run->record, keeps ? save : remove_own);
}

static void start_claimed(IoTask *task, void *context)
{
    RecordTask *self = (RecordTask *)task;
    Panels *panels = context;
    ExportRun *run = &panels->exports;
    run->is_starting = false;
    run->record = self->record;
    run->started_ms = panels->now_ms;
    if (task->error.kind != ERROR_NONE) {
        explorer_say(panels->explorer, true, "%s", task->error.text);
    } else if (run->is_cancelled) {
        explorer_say(panels->explorer, false, "The export was cancelled");
        end_record(panels, run->is_resumed);
    } else if (!(run->job = start_job(panels, self, &task->error))) {
        explorer_say(panels->explorer, true, "%s", task->error.text);
        end_record(panels, run->is_resumed);
    }
    clear_subject(self);
    export_list_stopped(panels);
}

// The queue holds tasks that have not been posted, and so may use their links.
static IoTask **queue_place(Panels *panels, int index)
{
    IoTask **place = &panels->exports.waiting;
    for (; *place && index > 0; index--)
        place = &(*place)->next;
    return place;
}

static RecordTask *take_waiting(Panels *panels, int index)
{
    IoTask **place = queue_place(panels, index);
    IoTask *task = *place;
    *place = task ? task->next : NULL;
    return (RecordTask *)task;
}

static void start_next(Panels *panels)
{
    ExportRun *run = &panels->exports;
    RecordTask *task = export_is_under_way(panels) ? NULL : take_waiting(panels, 0);
    if (!task)
        return;
    run->is_resumed = task->record.name[0] != '\0';
    run->is_starting = true;
    run->is_cancelled = false;
    io_queue_post(panels->persistence.io_queue, &task->task);
}

void export_begin(Panels *panels, const ExportRecord *record)
{
    RecordTask *task = new_task(panels, record, record->name[0] ? claim : create, start_claimed);
    if (!task)
        return;
    location_init(&task->location);
    location_copy(&task->location, explorer_location(panels->explorer));
    if (record->kind == EXPORT_STILL && !record->name[0])
        picture_frame_apply(panels, record, &task->location.view);
    if (!record->name[0] && !video_controls_tour(panels, record, &task->tour, &task->task.error)) {
        explorer_say(panels->explorer, true, "%s", task->task.error.text);
        clear_subject(task);
        free(task);
        return;
    }
    *queue_place(panels, INT_MAX) = &task->task;
    start_next(panels);
}

const ExportRecord *export_waiting(const Panels *panels, int index)
{
    const IoTask *task = panels->exports.waiting;
    for (; task && index > 0; index--)
        task = task->next;
    return task ? &((const RecordTask *)task)->record : NULL;
}

void export_drop_waiting(Panels *panels, int index)
{
    RecordTask *task = take_waiting(panels, index);
    if (task)
        clear_subject(task);
    free(task);
}

static bool keep_unstarted(IoTask *task, Error *error)
{
    RecordTask *self = (RecordTask *)task;
    if (!self->record.name[0] && !(create_record(self, error) && export_record_save(&self->record, error)))
        log_error("the waiting export of %s is lost: %s", path_name(self->record.path), error->text);
    clear_subject(self);
    return true;
}

void export_keep_waiting(Panels *panels)
{
    for (RecordTask *task = take_waiting(panels, 0); task; task = take_waiting(panels, 0)) {
        task->task = (IoTask){.run = keep_unstarted};
        io_queue_post(panels->persistence.io_queue, &task->task);
    }
}

// Running and ending

bool export_is_under_way(const Panels *panels)
{
    return panels->exports.job || panels->exports.is_starting;
}

bool export_has_worked_long(const Panels *panels)
{
    return panels->exports.job && panels->now_ms - panels->exports.started_ms > WORTH_KEEPING_MS;
}

void export_stop(Panels *panels)
{
    panels->exports.is_cancelled = true;
    if (panels->exports.job)
        export_job_cancel(panels->exports.job);
}

void export_finish(Panels *panels)
{
    ExportRun *run = &panels->exports;
    if (!run->job)
        return;
    bool keeps = run->record.name[0] && (run->is_resumed || export_has_worked_long(panels));
    ExportReport report;
    Error error;
    bool saved = export_job_finish(run->job, &report, &error);
    run->job = NULL;
    if (saved)
        explorer_say(panels->explorer, false, "Saved %s", report.path);
    else if (error.kind != ERROR_CANCELLED)
        explorer_say(panels->explorer, true, "%s", error.text);
    else if (keeps)
        explorer_say(panels->explorer, false, "The export was stopped. The Export panel can resume it.");
    else
        explorer_say(panels->explorer, false, "The export was cancelled");
    end_record(panels, keeps && !saved);
}

// Keeps our own record fresh, and watches those of other instances, which may have crashed.
static void refresh_records(Panels *panels)
{
    ExportRun *run = &panels->exports;
    bool has_record = run->job && run->record.name[0];
    if (run->pending_listings > 0 || !(has_record || run->records.some_are_running))
        return;
    double wait = run->listed_ms + REFRESH_MS - panels->now_ms;
    if (wait > 0)
        panels_wake_in(panels, wait);
    else
        post_change(panels, &run->record, has_record ? save : list);
}

void export_tick(Panels *panels)
{
    ExportRun *run = &panels->exports;
    if (run->job) {
        ExportStatus status = export_job_status(run->job);
        run->record.percent = SDL_clamp((int)(100 * status.share), 0, 100);
        if (status.is_done)
            export_finish(panels);
        else
            panels_wake_in(panels, POLL_MS);
    }
    start_next(panels);
    refresh_records(panels);
}
