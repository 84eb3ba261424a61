#include "render/store/scheduler.h"

#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/reference/reference_settings.h"

#include <stdlib.h>

#define STEP_MS 6.0
#define OVERVIEW_INTERVAL_MS 100.0
#define LONGEST_HOLD_MS 200.0  // after a jump, how long the old picture may hide a new one that is slow
#define LONGEST_BATCH_MS 100.0 // once the store's own worker has nothing else to do
enum { LIMIT_WITHOUT_SURVEY = 1 << 16 };

static void list_devices(Scheduler *scheduler)
{
    DeviceList *list = &scheduler->status.devices;
    list->devices[0] = worker_device(scheduler->worker);
    list->count = 1 + scheduler->secondary_count;
    for (int i = 0; i < scheduler->secondary_count; i++)
        list->devices[1 + i] = secondary_ordinal(scheduler->secondaries[i]);
}

static void open_secondaries(Scheduler *scheduler, const SchedulerOptions *options)
{
    for (int i = 1; i < options->devices.count && !options->synchronous; i++) {
        WorkerOptions worker = {
            .device = options->devices.devices[i], .fp64 = options->fp64, .step_ms = STEP_MS};
        Error error;
        SecondaryDevice *secondary = secondary_open(&scheduler->store, &worker, options->via_host, &error);
        if (secondary)
            scheduler->secondaries[scheduler->secondary_count++] = secondary;
        else
            log_notice("%s; carrying on with the other devices", error.text);
    }
    list_devices(scheduler);
}

Scheduler *scheduler_open(const SchedulerOptions *options, Error *error)
{
    Scheduler *scheduler = calloc(1, sizeof *scheduler);
    if (!scheduler) {
        error_no_memory(error, "the scheduler");
        return NULL;
    }
    view_init(&scheduler->set);
    view_init(&scheduler->scene_view);
    tile_queue_init(&scheduler->tile_queue, &scheduler->store);
    reference_prefetch_init(&scheduler->prefetch, options->synchronous);
    WorkerOptions worker = {.device = options->devices.devices[0],
                            .fp64 = options->fp64,
                            .step_ms = STEP_MS,
                            .interactive = true,
                            .cpu_threads = options->synchronous ? 1 : 0};
    reference_settings_set_display_card(worker.device);
    background_survey_init(&scheduler->background_survey, &worker, options->synchronous);
    scheduler->worker = worker_open(&worker, error);
    if (!scheduler->worker || !store_init(&scheduler->store, scheduler->worker, error) ||
        !overview_reader_init(&scheduler->overview_reader, &scheduler->store, error)) {
        scheduler_close(scheduler);
        return NULL;
    }
    open_secondaries(scheduler, options);
    return scheduler;
}

void scheduler_close(Scheduler *scheduler)
{
    if (!scheduler)
        return;
    for (int i = 0; i < scheduler->secondary_count; i++)
        secondary_close(scheduler->secondaries[i]);
    background_survey_destroy(&scheduler->background_survey);
    overview_reader_destroy(&scheduler->overview_reader);
    store_destroy(&scheduler->store);
    worker_close(scheduler->worker);
    reference_prefetch_destroy(&scheduler->prefetch);
    tile_queue_destroy(&scheduler->tile_queue);
    tile_plan_free(&scheduler->plan);
    view_clear(&scheduler->set);
    view_clear(&scheduler->scene_view);
    free(scheduler);
}

// Secondary devices

static void recall_batches(Scheduler *scheduler, double older_than_ms)
{
    for (int i = 0; i < scheduler->secondary_count; i++)
        secondary_recall(scheduler->secondaries[i], older_than_ms);
}

// Collects from the secondary devices, or else assigns tiles to them. One that fails is closed, and the rest
// do its work.
static void tend_secondaries(Scheduler *scheduler, bool assign)
{
    for (int i = scheduler->secondary_count - 1; i >= 0; i--) {
        SecondaryDevice *secondary = scheduler->secondaries[i];
        uint64_t before = scheduler->status.secondary_tiles;
        Error error;
        bool ok = assign ? secondary_assign(secondary, &scheduler->tile_queue, &scheduler->plan, &error)
                         : secondary_collect(secondary, &scheduler->status.secondary_tiles, &error);
        scheduler->status.changes += scheduler->status.secondary_tiles != before;
        if (ok)
            continue;
        log_notice("%s; carrying on with the other devices", error.text);
        secondary_close(secondary);
        scheduler->secondaries[i] = scheduler->secondaries[--scheduler->secondary_count];
        list_devices(scheduler);
    }
}

static bool is_waiting(const Scheduler *scheduler)
{
    bool waiting = scheduler->prefetch.task.active || scheduler->background_survey.task.active;
    for (int i = 0; i < scheduler->secondary_count; i++)
        waiting |= secondary_is_busy(scheduler->secondaries[i]);
    return waiting;
}

// Changes of request

static void follow_jump(Scheduler *scheduler, const RenderRequest *request)
{
    if (!view_same_set(request->scene.view, &scheduler->set) ||
        request->scene.escape_radius != scheduler->escape_radius) {
        for (LatticeRole role = LATTICE_LEVEL; role <= LATTICE_BACKDROP; role++)
            store_remove_lattices(&scheduler->store, role);
        tile_queue_stop(&scheduler->tile_queue);
        reference_prefetch_forget(&scheduler->prefetch);
        view_copy(&scheduler->set, request->scene.view);
        scheduler->escape_radius = request->scene.escape_radius;
    }
    reference_prefetch_cancel(&scheduler->prefetch);
    task_cancel(&scheduler->background_survey.task);
    // One for another place could be far longer than this view needs, and slower to compute with.
    Scene scene = scene_with(&request->scene, request->scene.view, 1);
    if (scheduler->prefetch.current && !reference_serves(scheduler->prefetch.current, &scene))
        reference_prefetch_forget(&scheduler->prefetch);
    scheduler->jump = request->jump;
    scheduler->limit = 0;
    scheduler->first_step_ms = 0;
    scheduler->status.fit = (ColourFit){0};
}

static void follow_request(Scheduler *scheduler, const RenderRequest *request)
{
    SchedulerStatus *status = &scheduler->status;
    if (request->jump != scheduler->jump)
        follow_jump(scheduler, request);
    if (request->scene.limit != 0)
        scheduler->limit = request->scene.limit;
    if (request->serial != status->serial) {
        // Until there is a limit nothing else can be computed, so motion is no reason to stop the survey.
        if (scheduler->limit != 0)
            task_cancel(&scheduler->background_survey.task);
        status->serial = request->serial;
        status->complete = scheduler->surveyed = false;
        status->refusal.kind = ERROR_NONE;
    }
    status->pass = 0;
    status->activity = NULL;
}

static bool fit_store(Scheduler *scheduler, const RenderRequest *request, Error *error)
{
    Store *store = &scheduler->store;
    int32_t capacity = store_capacity_for(request->scene.width, request->scene.height);
    Features features = features_for_limit(scheduler->limit) | request->features;
    bool is_outdated = has_statistics(features) &&
                       !statistics_settings_equal(scheduler->statistics, request->scene.statistics);
    scheduler->statistics = request->scene.statistics;
    if (store_has_room(store, capacity, features) && !is_outdated)
        return true;
    if (is_outdated || !features_include(planes_features(&store->planes), request->features)) {
        store_demote_lattices(store, LATTICE_LEVEL);
        store_demote_lattices(store, LATTICE_EXACT);
    }
    recall_batches(scheduler, 0);
    tile_queue_stop(&scheduler->tile_queue);
    return store_has_room(store, capacity, features) || store_grow(store, capacity, features, error);
}

// Automatic choices

static void take_fit(Scheduler *scheduler, const Sample *samples, const Scene *scene)
{
    if (colour_fit_take(samples, OVERVIEW_SAMPLES, &scheduler->status.fit) && scene->surveys_distance)
        colour_fit_take_distances(samples, OVERVIEW_SAMPLES, scene->height, &scheduler->status.fit);
}

static void collect_survey(Scheduler *scheduler, const RenderRequest *request)
{
    BackgroundSurvey *background_survey = &scheduler->background_survey;
    Error error;
    if (background_survey_finish(background_survey, &error)) {
        reference_prefetch_adopt(&scheduler->prefetch, background_survey->survey.reference,
                                 &background_survey->view);
        take_fit(scheduler, background_survey->survey.samples, &request->scene);
        scheduler->limit = background_survey->survey.limit;
    } else if (error.kind == ERROR_CANCELLED) {
        return;
    } else { // the picture's own work will show whether the device or the view is at fault
        log_debug("the survey failed: %s", error.text);
        scheduler->limit = scheduler->limit != 0 ? scheduler->limit : LIMIT_WITHOUT_SURVEY;
    }
    scheduler->surveyed = background_survey->serial == request->serial;
}

// At rest, chooses the limit and the colour mapping exactly as `render` does.
static void tend_survey(Scheduler *scheduler, const RenderRequest *request)
{
    const ReferencePrefetch *prefetch = &scheduler->prefetch;
    bool is_due = scheduler->limit == 0 ||
                  (request->velocity.at_rest && !scheduler->surveyed && !prefetch->task.active);
    if (is_due && !scheduler->background_survey.task.active)
        background_survey_start(&scheduler->background_survey, request, prefetch->current);
}

static void adapt_limit(Scheduler *scheduler, const RenderRequest *request)
{
    double depth = magnitude_log2(request->scene.view->zoom);
    bool blind_step = scheduler->plan.blur < TILE_SIZE && depth >= scheduler->blind_step_depth + 1;
    if (blind_step || depth < scheduler->blind_step_depth)
        scheduler->blind_step_depth = depth;
    if (request->scene.limit == 0 && scheduler->limit == scheduler->status.limit)
        scheduler->limit = overview_next_limit(scheduler->overview, scheduler->limit, blind_step);
}

static bool take_overview(Scheduler *scheduler, const RenderRequest *request, bool worked, Error *error)
{
    SchedulerStatus *status = &scheduler->status;
    double now = clock_ms();
    bool is_due = !request->velocity.at_rest || status->changes != scheduler->overview_changes;
    bool is_last = request->velocity.at_rest && !worked;
    if (status->shown_jump == request->jump &&
        (!is_due || (!is_last && now - scheduler->overview_ms < OVERVIEW_INTERVAL_MS)))
        return true;
    if (!overview_reader_take(&scheduler->overview_reader, request, status->limit, scheduler->overview,
                              error))
        return false;
    scheduler->overview_count++;
    scheduler->overview_changes = status->changes;
    scheduler->overview_ms = now;
    if (scheduler->first_step_ms == 0)
        scheduler->first_step_ms = now;
    if (!worked || overview_decided_share(scheduler->overview) > 0.9 ||
        now - scheduler->first_step_ms > LONGEST_HOLD_MS)
        status->shown_jump = request->jump;
    if (!scheduler->surveyed)
        take_fit(scheduler, scheduler->overview, &request->scene);
    if (!request->velocity.at_rest)
        adapt_limit(scheduler, request);
    return true;
}

// A step

// Turns the worker to the wanted limit, or failing that the one in use. `ready` is false if no reference
// serves either.
static bool choose_scene(Scheduler *scheduler, const RenderRequest *request, bool *ready, Error *error)
{
    ReferencePrefetch *prefetch = &scheduler->prefetch;
    uint64_t in_use =
        scheduler->status.shown_jump == request->jump ? scheduler->status.limit : scheduler->limit;
    Scene scene;
    *ready = reference_prefetch_scene(prefetch, request, &scheduler->plan, scheduler->limit,
                                      &scheduler->scene_view, &scene) ||
             (in_use < scheduler->limit && reference_prefetch_scene(prefetch, request, &scheduler->plan,
                                                                    in_use, &scheduler->scene_view, &scene));
    if (!*ready)
        return true;
    scheduler->status.changes += scene.limit != scheduler->status.limit;
    scheduler->status.limit = scene.limit;
    return tile_queue_turn_to(&scheduler->tile_queue, &scene, prefetch->current, error);
}

static bool compute(Scheduler *scheduler, const RenderRequest *request, bool *worked, Error *error)
{
    TilePlan *plan = &scheduler->plan;
    if (!tile_plan_requests(plan, &scheduler->store, request, scheduler->status.limit, error))
        return false;
    tend_secondaries(scheduler, true);
    if (!tile_queue_step(&scheduler->tile_queue, plan, worked, error))
        return false;
    if (!*worked)
        recall_batches(scheduler, LONGEST_BATCH_MS);
    SchedulerStatus *status = &scheduler->status;
    status->changes += *worked && plan->jittered == NO_LATTICE;
    status->blur = plan->blur;
    status->progress = plan->tiles > 0 ? (double)plan->done / plan->tiles : 0;
    WorkerStatus worker = worker_status(scheduler->worker);
    status->method = worker.method;
    status->arithmetic = worker.arithmetic;
    status->step_up = worker.patches_promoted > 0 ? worker.step_up : NULL;
    return take_overview(scheduler, request, *worked, error);
}

// Notes how far a picture at rest has come: the exact lattice and the survey, then passes of antialiasing.
static void settle(Scheduler *scheduler, const RenderRequest *request, bool *worked)
{
    const TilePlan *plan = &scheduler->plan;
    SchedulerStatus *status = &scheduler->status;
    bool is_done = plan->tiles > 0 && plan->done == plan->tiles && status->limit == scheduler->limit;
    if (!request->velocity.at_rest || !is_done) {
        if (plan->done < plan->tiles) // a flight has no end to count toward
            status->activity = status->complete ? "Antialiasing" : "Computing";
    } else if (scheduler->surveyed) {
        status->complete = true;
        status->shown_jump = request->jump;
        status->pass = plan->pass;
        *worked |= plan->pass != request->pass;
    }
}

static bool work(Scheduler *scheduler, const RenderRequest *request, bool *worked, Error *error)
{
    SchedulerStatus *status = &scheduler->status;
    if (!fit_store(scheduler, request, error))
        return false;
    tile_plan_lattices(&scheduler->plan, &scheduler->store, request, status->complete);
    if (!reference_prefetch_tend(&scheduler->prefetch, request, scheduler->limit, &status->refusal))
        return true;
    bool ready = false;
    if (!choose_scene(scheduler, request, &ready, error) ||
        (ready && !compute(scheduler, request, worked, error)))
        return false;
    if (ready)
        settle(scheduler, request, worked);
    *worked |= ready && status->limit != scheduler->limit && !scheduler->prefetch.task.active;
    return true;
}

static void describe_wait(Scheduler *scheduler)
{
    SchedulerStatus *status = &scheduler->status;
    status->seconds_left = 0;
    if (scheduler->prefetch.task.active) {
        task_progress(&scheduler->prefetch.task, &status->progress);
        status->activity = "Reference";
        double seconds = (clock_ms() - scheduler->prefetch.task.started_ms) / 1e3;
        if (seconds > 1 && status->progress > 0.01)
            status->seconds_left = seconds * (1 / status->progress - 1);
    } else if (scheduler->background_survey.task.active) {
        task_progress(&scheduler->background_survey.task, &status->progress);
        status->activity =
            SDL_AtomicGet(&scheduler->background_survey.survey.makes_reference) ? "Reference" : "Surveying";
    }
}

static void count_work(Scheduler *scheduler)
{
    SchedulerStatus *status = &scheduler->status;
    const Store *store = &scheduler->store;
    WorkerStatus worker = tile_queue_status(&scheduler->tile_queue);
    status->samples_started = worker.samples_started;
    status->iterations = worker.steps;
    status->bytes_to_host = worker.bytes_to_host;
    status->references_made = scheduler->prefetch.made_count;
    status->store_bytes = worker.device_bytes + scheduler->background_survey.device_bytes +
                          (uint64_t)store->capacity * TILE_SAMPLES * sizeof(uint32_t) *
                              features_count_channels(planes_features(&store->planes));
}

SchedulerState scheduler_step(Scheduler *scheduler, const RenderRequest *request)
{
    SchedulerStatus *status = &scheduler->status;
    if (status->failure.kind != ERROR_NONE)
        return SCHEDULER_IDLE;
    follow_request(scheduler, request);
    tend_secondaries(scheduler, false);
    if (task_is_done(&scheduler->background_survey.task))
        collect_survey(scheduler, request);
    if (request->paused || status->refusal.kind != ERROR_NONE) {
        reference_prefetch_cancel(&scheduler->prefetch);
        task_cancel(&scheduler->background_survey.task);
        recall_batches(scheduler, 0);
        return is_waiting(scheduler) ? SCHEDULER_WAITING : SCHEDULER_IDLE;
    }
    bool worked = false;
    if (scheduler->limit != 0 && !work(scheduler, request, &worked, &status->failure))
        return SCHEDULER_IDLE;
    if (status->refusal.kind != ERROR_NONE)
        return SCHEDULER_WAITING;
    tend_survey(scheduler, request);
    count_work(scheduler);
    if (worked)
        return SCHEDULER_BUSY;
    describe_wait(scheduler);
    // Tiles may be waiting for a gather to release their slots.
    return is_waiting(scheduler) || scheduler->plan.done < scheduler->plan.tiles ? SCHEDULER_WAITING
                                                                                 : SCHEDULER_IDLE;
}
