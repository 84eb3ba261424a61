#include "render/store/scheduler.h"

#include "render/base/clock.h"
#include "render/base/log.h"

#include <stdlib.h>

#define STEP_MS 6.0
#define PROBE_INTERVAL_MS 100.0
#define LONGEST_HOLD_MS 200.0 // after a jump, how long the old picture may hide a new one that is slow
#define LONGEST_LOAN_MS 100.0 // once the store's own worker has nothing else to do
enum { LIMIT_WITHOUT_SURVEY = 1 << 16 };

static void list_devices(Scheduler *scheduler)
{
    DeviceList *list = &scheduler->status.devices;
    list->devices[0] = worker_device(scheduler->worker);
    list->count = 1 + scheduler->helper_count;
    for (int i = 0; i < scheduler->helper_count; i++)
        list->devices[1 + i] = helper_device(scheduler->helpers[i]);
}

static void open_helpers(Scheduler *scheduler, const SchedulerOptions *options)
{
    for (int i = 1; i < options->devices.count && !options->synchronous; i++) {
        WorkerOptions worker = {
            .device = options->devices.devices[i], .fp64 = options->fp64, .step_ms = STEP_MS};
        Error error;
        Helper *helper = helper_open(&scheduler->store, &worker, options->via_host, &error);
        if (helper)
            scheduler->helpers[scheduler->helper_count++] = helper;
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
    feed_init(&scheduler->feed, &scheduler->store);
    references_init(&scheduler->references, options->synchronous);
    WorkerOptions worker = {.device = options->devices.devices[0],
                            .fp64 = options->fp64,
                            .step_ms = STEP_MS,
                            .interactive = true,
                            .cpu_threads = options->synchronous ? 1 : 0};
    surveyor_init(&scheduler->surveyor, &worker, options->synchronous);
    scheduler->worker = worker_open(&worker, error);
    if (!scheduler->worker || !store_init(&scheduler->store, scheduler->worker, error) ||
        !prober_init(&scheduler->prober, &scheduler->store, error)) {
        scheduler_close(scheduler);
        return NULL;
    }
    open_helpers(scheduler, options);
    return scheduler;
}

void scheduler_close(Scheduler *scheduler)
{
    if (!scheduler)
        return;
    for (int i = 0; i < scheduler->helper_count; i++)
        helper_close(scheduler->helpers[i]);
    surveyor_destroy(&scheduler->surveyor);
    prober_destroy(&scheduler->prober);
    store_destroy(&scheduler->store);
    worker_close(scheduler->worker);
    references_destroy(&scheduler->references);
    feed_destroy(&scheduler->feed);
    plan_free(&scheduler->plan);
    view_clear(&scheduler->set);
    view_clear(&scheduler->scene_view);
    free(scheduler);
}

// Further devices

static void recall_loans(Scheduler *scheduler, double older_than_ms)
{
    for (int i = 0; i < scheduler->helper_count; i++)
        helper_recall(scheduler->helpers[i], older_than_ms);
}

// Collects from the helpers, or else lends to them. One that fails is closed, and the rest do its work.
static void tend_helpers(Scheduler *scheduler, bool lend)
{
    for (int i = scheduler->helper_count - 1; i >= 0; i--) {
        Helper *helper = scheduler->helpers[i];
        uint64_t before = scheduler->status.helper_tiles;
        Error error;
        bool ok = lend ? helper_lend(helper, &scheduler->feed, &scheduler->plan, &error)
                       : helper_collect(helper, &scheduler->status.helper_tiles, &error);
        scheduler->status.changes += scheduler->status.helper_tiles != before;
        if (ok)
            continue;
        log_notice("%s; carrying on with the other devices", error.text);
        helper_close(helper);
        scheduler->helpers[i] = scheduler->helpers[--scheduler->helper_count];
        list_devices(scheduler);
    }
}

static bool is_waiting(const Scheduler *scheduler)
{
    bool waiting = scheduler->references.task.active || scheduler->surveyor.task.active;
    for (int i = 0; i < scheduler->helper_count; i++)
        waiting |= helper_is_busy(scheduler->helpers[i]);
    return waiting;
}

// Changes of aim

static void follow_jump(Scheduler *scheduler, const Aim *aim)
{
    if (!view_same_set(aim->view, &scheduler->set) ||
        aim->picture.escape_radius != scheduler->escape_radius) {
        for (LayerRole role = LAYER_LEVEL; role <= LAYER_BACKDROP; role++)
            store_remove_layers(&scheduler->store, role);
        feed_stop(&scheduler->feed);
        references_forget(&scheduler->references);
        view_copy(&scheduler->set, aim->view);
        scheduler->escape_radius = aim->picture.escape_radius;
    }
    references_cancel(&scheduler->references);
    task_cancel(&scheduler->surveyor.task);
    // One for another place could be far longer than this view needs, and slower to compute with.
    Scene scene = picture_scene(&aim->picture, aim->view, 1);
    if (scheduler->references.current && !reference_serves(scheduler->references.current, &scene))
        references_forget(&scheduler->references);
    scheduler->jump = aim->jump;
    scheduler->limit = 0;
    scheduler->first_step_ms = 0;
    scheduler->status.fit = (ColourFit){0};
}

static void follow_aim(Scheduler *scheduler, const Aim *aim)
{
    SamplerStatus *status = &scheduler->status;
    if (aim->jump != scheduler->jump)
        follow_jump(scheduler, aim);
    if (aim->picture.limit != 0)
        scheduler->limit = aim->picture.limit;
    if (aim->serial != status->serial) {
        // Until there is a limit nothing else can be computed, so motion is no reason to stop the survey.
        if (scheduler->limit != 0)
            task_cancel(&scheduler->surveyor.task);
        status->serial = aim->serial;
        status->complete = scheduler->surveyed = false;
        status->refusal.kind = ERROR_NONE;
    }
    status->pass = 0;
    status->activity = NULL;
}

static bool fit_store(Scheduler *scheduler, const Aim *aim, Error *error)
{
    Store *store = &scheduler->store;
    int32_t capacity = store_capacity_for(aim->picture.width, aim->picture.height);
    PlaneOptions planes = planes_for(scheduler->limit, aim->picture.distance || store->pool.distance);
    if (store_has_room(store, capacity, planes))
        return true;
    if (planes.distance && !store->pool.distance) {
        store_demote_layers(store, LAYER_LEVEL);
        store_demote_layers(store, LAYER_EXACT);
    }
    recall_loans(scheduler, 0);
    feed_stop(&scheduler->feed);
    return store_grow(store, capacity, planes, error);
}

// Automatic choices

static void collect_survey(Scheduler *scheduler, const Aim *aim)
{
    Surveyor *surveyor = &scheduler->surveyor;
    Error error;
    if (surveyor_finish(surveyor, &error)) {
        references_adopt(&scheduler->references, surveyor->survey.reference, &surveyor->view);
        colour_fit_take(surveyor->survey.samples, PROBE_SAMPLES, &scheduler->status.fit);
        scheduler->limit = surveyor->survey.limit;
    } else if (error.kind == ERROR_CANCELLED) {
        return;
    } else { // the picture's own work will show whether the device or the view is at fault
        log_debug("the survey failed: %s", error.text);
        scheduler->limit = scheduler->limit != 0 ? scheduler->limit : LIMIT_WITHOUT_SURVEY;
    }
    scheduler->surveyed = surveyor->serial == aim->serial;
}

// At rest, chooses the limit and the colour mapping exactly as `render` does.
static void tend_survey(Scheduler *scheduler, const Aim *aim)
{
    const References *references = &scheduler->references;
    bool is_due =
        scheduler->limit == 0 || (aim->course.at_rest && !scheduler->surveyed && !references->task.active);
    if (is_due && !scheduler->surveyor.task.active)
        surveyor_start(&scheduler->surveyor, aim, references->current);
}

static void adapt_limit(Scheduler *scheduler, const Aim *aim)
{
    double depth = magnitude_log2(aim->view->zoom);
    bool blind_step = scheduler->plan.blur < TILE_SIZE && depth >= scheduler->blind_step_depth + 1;
    if (blind_step || depth < scheduler->blind_step_depth)
        scheduler->blind_step_depth = depth;
    if (aim->picture.limit == 0 && scheduler->limit == scheduler->status.limit)
        scheduler->limit = probe_next_limit(scheduler->probe, scheduler->limit, blind_step);
}

static bool take_probe(Scheduler *scheduler, const Aim *aim, bool worked, Error *error)
{
    SamplerStatus *status = &scheduler->status;
    double now = clock_ms();
    bool is_due = !aim->course.at_rest || status->changes != scheduler->probed_changes;
    if (status->shown_jump == aim->jump && (!is_due || now - scheduler->probed_ms < PROBE_INTERVAL_MS))
        return true;
    if (!prober_take(&scheduler->prober, aim, status->limit, scheduler->probe, error))
        return false;
    scheduler->probe_count++;
    scheduler->probed_changes = status->changes;
    scheduler->probed_ms = now;
    if (scheduler->first_step_ms == 0)
        scheduler->first_step_ms = now;
    if (!worked || probe_decided_share(scheduler->probe) > 0.9 ||
        now - scheduler->first_step_ms > LONGEST_HOLD_MS)
        status->shown_jump = aim->jump;
    if (!scheduler->surveyed)
        colour_fit_take(scheduler->probe, PROBE_SAMPLES, &status->fit);
    if (!aim->course.at_rest)
        adapt_limit(scheduler, aim);
    return true;
}

// A round

// Turns the worker to the wanted limit, or failing that the one in use. `ready` is false if no reference
// serves either.
static bool choose_scene(Scheduler *scheduler, const Aim *aim, bool *ready, Error *error)
{
    References *references = &scheduler->references;
    uint64_t in_use = scheduler->status.shown_jump == aim->jump ? scheduler->status.limit : scheduler->limit;
    Scene scene;
    *ready = references_scene(references, aim, &scheduler->plan, scheduler->limit, &scheduler->scene_view,
                              &scene) ||
             (in_use < scheduler->limit &&
              references_scene(references, aim, &scheduler->plan, in_use, &scheduler->scene_view, &scene));
    if (!*ready)
        return true;
    scheduler->status.changes += scene.limit != scheduler->status.limit;
    scheduler->status.limit = scene.limit;
    return feed_turn_to(&scheduler->feed, &scene, references->current, error);
}

static bool compute(Scheduler *scheduler, const Aim *aim, bool *worked, Error *error)
{
    Plan *plan = &scheduler->plan;
    if (!plan_tiles(plan, &scheduler->store, aim, scheduler->status.limit, error))
        return false;
    tend_helpers(scheduler, true);
    if (!feed_step(&scheduler->feed, plan, worked, error))
        return false;
    if (!*worked)
        recall_loans(scheduler, LONGEST_LOAN_MS);
    SamplerStatus *status = &scheduler->status;
    status->changes += *worked && plan->jittered == NO_LAYER;
    status->blur = plan->blur;
    status->progress = plan->tiles > 0 ? (double)plan->done / plan->tiles : 0;
    WorkerStatus worker = worker_status(scheduler->worker);
    status->method = worker.method;
    status->arithmetic = worker.arithmetic;
    status->step_up = worker.patches_promoted > 0 ? worker.step_up : NULL;
    return take_probe(scheduler, aim, *worked, error);
}

// Notes how far a picture at rest has come: the exact layer and the survey, then passes of antialiasing.
static void settle(Scheduler *scheduler, const Aim *aim, bool *worked)
{
    const Plan *plan = &scheduler->plan;
    SamplerStatus *status = &scheduler->status;
    bool is_done = plan->tiles > 0 && plan->done == plan->tiles && status->limit == scheduler->limit;
    if (!aim->course.at_rest || !is_done) {
        if (plan->done < plan->tiles) // a flight has no end to count toward
            status->activity = status->complete ? "Antialiasing" : "Computing";
    } else if (scheduler->surveyed) {
        status->complete = true;
        status->shown_jump = aim->jump;
        status->pass = plan->pass;
        *worked |= plan->pass != aim->pass;
    }
}

static bool work(Scheduler *scheduler, const Aim *aim, bool *worked, Error *error)
{
    SamplerStatus *status = &scheduler->status;
    if (!fit_store(scheduler, aim, error))
        return false;
    plan_layers(&scheduler->plan, &scheduler->store, aim, status->complete);
    if (!references_tend(&scheduler->references, aim, scheduler->limit, &status->refusal))
        return true;
    bool ready = false;
    if (!choose_scene(scheduler, aim, &ready, error) || (ready && !compute(scheduler, aim, worked, error)))
        return false;
    if (ready)
        settle(scheduler, aim, worked);
    *worked |= ready && status->limit != scheduler->limit && !scheduler->references.task.active;
    return true;
}

static void describe_wait(Scheduler *scheduler)
{
    SamplerStatus *status = &scheduler->status;
    if (scheduler->references.task.active) {
        task_progress(&scheduler->references.task, &status->progress);
        status->activity = "Reference";
    } else if (scheduler->surveyor.task.active) {
        const char *stage = task_progress(&scheduler->surveyor.task, &status->progress);
        status->activity = !stage || SDL_strcmp(stage, "survey") == 0 ? "Surveying" : "Reference";
    }
}

static void count_work(Scheduler *scheduler)
{
    SamplerStatus *status = &scheduler->status;
    const Store *store = &scheduler->store;
    WorkerStatus worker = feed_status(&scheduler->feed);
    status->samples_started = worker.samples_started;
    status->iterations = worker.steps;
    status->bytes_to_host = worker.bytes_to_host;
    status->references_made = scheduler->references.made_count;
    status->store_bytes =
        worker.device_bytes + scheduler->surveyor.device_bytes +
        (uint64_t)store->capacity * TILE_SAMPLES * sizeof(uint32_t) * planes_words(&store->pool);
}

Pace scheduler_round(Scheduler *scheduler, const Aim *aim)
{
    SamplerStatus *status = &scheduler->status;
    if (status->failure.kind != ERROR_NONE)
        return PACE_IDLE;
    follow_aim(scheduler, aim);
    tend_helpers(scheduler, false);
    if (task_is_done(&scheduler->surveyor.task))
        collect_survey(scheduler, aim);
    if (aim->paused || status->refusal.kind != ERROR_NONE) {
        references_cancel(&scheduler->references);
        task_cancel(&scheduler->surveyor.task);
        recall_loans(scheduler, 0);
        return is_waiting(scheduler) ? PACE_WAITING : PACE_IDLE;
    }
    bool worked = false;
    if (scheduler->limit != 0 && !work(scheduler, aim, &worked, &status->failure))
        return PACE_IDLE;
    if (status->refusal.kind != ERROR_NONE)
        return PACE_WAITING;
    tend_survey(scheduler, aim);
    count_work(scheduler);
    if (worked)
        return PACE_BUSY;
    describe_wait(scheduler);
    // Tiles may be waiting for a gather to release their slots.
    return is_waiting(scheduler) || scheduler->plan.done < scheduler->plan.tiles ? PACE_WAITING : PACE_IDLE;
}
