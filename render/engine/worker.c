// Follows each patch from its queue to its last sample, through up to four sets.
#include "render/engine/worker.h"

#include "render/base/fifo.h"
#include "render/base/nvtx.h"
#include "render/engine/guard.h"
#include "render/engine/rounding.h"
#include "render/engine/statistics_plan.h"
#include "render/engine/walk_set.h"

// In the order of launching: the small sets go first, to find room on a card beside the large ones.
typedef enum SetRole { ROLE_PROBE, ROLE_CHECK, ROLE_PROMOTED, ROLE_MAIN, ROLE_COUNT } SetRole;

typedef enum SlotState {
    SLOT_FREE,
    SLOT_PROBING,   // the guard's probes run in FP32,
    SLOT_CHECKING,  // and then in the finer type
    SLOT_TRUSTED,   // the arithmetic is settled
    SLOT_AT_LIMIT,  // finished, until the limit rises
    SLOT_EXHAUSTED, // not to be used again before the next scene
} SlotState;

typedef struct PatchSlot {
    Patch patch;
    SlotState state;
    SetRole role;        // the set that fills the planes
    uint32_t next_alike; // the next slot in its bucket, plus 1
} PatchSlot;

enum { SMALLEST_RING = 1 << 18, LARGEST_RING = 1 << 21, CPU_RING = 1 << 16 };

struct Worker {
    WorkerOptions options;
    Device device;
    Queue callers_queue;
    DeviceTables tables[3]; // by Arithmetic
    IterationPlan main_plan, fine_plan;
    bool guarded;
    WalkSetSetup promoted_setup; // that set begins when it is first needed
    bool has_promoted;
    SamplePlanes probes;
    WalkSet sets[ROLE_COUNT];
    Yield yield;

    PatchSlot slots[MAX_SLOTS];
    uint32_t buckets[MAX_SLOTS]; // by tag: the first slot that holds a patch, plus 1
    uint32_t slots_used, lowest_free, slots_working;
    Fifo unplaced; // Patch
    Fifo finished; // tags
    WorkerStatus status;
};

Worker *worker_open(const WorkerOptions *options, Error *error)
{
    Worker *worker = calloc(1, sizeof *worker);
    if (!worker) {
        error_no_memory(error, "a worker");
        return NULL;
    }
    worker->options = *options;
    if (options->step_ms <= 0)
        worker->options.step_ms = 8;
    worker->options.step_patches =
        options->step_patches == 0 ? 640 : SDL_min(options->step_patches, QUEUE_WINDOW);
    worker->unplaced.item_bytes = sizeof(Patch);
    worker->finished.item_bytes = sizeof(uint32_t);
    worker->status.method = worker->status.arithmetic = "";
    DeviceOptions device = {options->device, options->interactive, options->cpu_threads, options->cpu_tier};
    bool ok = device_open(&worker->device, &device, error) &&
              queue_open(&worker->callers_queue, &worker->device, PRIORITY_ITERATION, error);
    for (int role = 0; ok && role < ROLE_COUNT; role++)
        ok = queue_open(&worker->sets[role].queue, &worker->device, PRIORITY_ITERATION, error);
    if (ok && options->interactive && options->device != DEVICE_CPU)
        ok = yield_open(&worker->yield, &worker->callers_queue, error);
    if (ok)
        return worker;
    worker_close(worker);
    return NULL;
}

void worker_close(Worker *worker)
{
    if (!worker)
        return;
    for (int role = 0; role < ROLE_COUNT; role++)
        walk_set_close(&worker->sets[role]);
    queue_close(&worker->callers_queue);
    for (size_t i = 0; i < SDL_arraysize(worker->tables); i++)
        device_tables_free(&worker->tables[i], &worker->callers_queue);
    planes_destroy(&worker->callers_queue, MEMORY_DEVICE, &worker->probes);
    yield_close(&worker->yield, &worker->callers_queue);
    free(worker->unplaced.items);
    free(worker->finished.items);
    free(worker);
}

int worker_device(const Worker *worker)
{
    return worker->device.ordinal;
}

Yield *worker_yield(Worker *worker)
{
    return &worker->yield;
}

Queue *worker_queue(Worker *worker)
{
    return &worker->callers_queue;
}

static uint32_t *bucket_of(Worker *worker, uint32_t tag)
{
    return &worker->buckets[tag % MAX_SLOTS];
}

static Arithmetic fine_arithmetic(const Worker *worker)
{
    Fp64Mode mode = worker->options.fp64;
    return mode == FP64_ON || (mode == FP64_AUTO && worker->device.fp64_ratio <= FAST_FP64_RATIO)
               ? REAL_DOUBLE
               : REAL_PAIR;
}

// Even where FP64 is fast, it pays only if it spares the perturbation that FP32 would need.
static Arithmetic main_arithmetic(const Worker *worker, const Scene *scene)
{
    if (worker->options.stepped_up || (!worker->options.unguarded && guard_rejects(scene)))
        return fine_arithmetic(worker);
    bool direct_pays = scene_is_shallow(scene, DBL_MANT_DIG) && !scene_is_shallow(scene, FLT_MANT_DIG);
    bool wanted = worker->options.fp64 == FP64_ON || worker->device.ordinal == DEVICE_CPU || direct_pays;
    return wanted && fine_arithmetic(worker) == REAL_DOUBLE ? REAL_DOUBLE : REAL_FLOAT;
}

static uint32_t ring_capacity(const Worker *worker, uint64_t samples)
{
    if (worker->device.ordinal == DEVICE_CPU)
        return CPU_RING;
    uint32_t capacity = SMALLEST_RING;
    while (capacity < LARGEST_RING && capacity < samples / 3)
        capacity *= 2;
    return capacity;
}

static bool make_plan(Worker *worker, IterationPlan *plan, const Scene *scene, Reference *reference,
                      Arithmetic arithmetic, Features features, Error *error)
{
    DeviceTables *tables = &(worker->options.lender ? worker->options.lender : worker)->tables[arithmetic];
    Queue *queue = &worker->sets[ROLE_MAIN].queue;
    Scene wanted = *scene;
    wanted.statistics.features = features & FEATURE_STATISTICS;
    return iteration_plan_make(plan, &wanted, reference, arithmetic, tables, queue, error) &&
           statistics_plan_make(plan, &wanted, reference, tables, queue, error);
}

static bool begin_promoted(Worker *worker, Error *error)
{
    worker->has_promoted =
        worker->has_promoted || walk_set_begin(&worker->sets[ROLE_PROMOTED], &worker->promoted_setup, error);
    return worker->has_promoted;
}

static bool begin_guard(Worker *worker, const Scene *scene, Reference *reference, const WalkSetSetup *main,
                        Error *error)
{
    if (!make_plan(worker, &worker->fine_plan, scene, reference, fine_arithmetic(worker),
                   planes_features(&main->planes), error))
        return false;
    if (!worker->probes.fraction &&
        !planes_create(&worker->sets[ROLE_PROBE].queue, (size_t)MAX_SLOTS << PROBE_BITS,
                       FEATURE_WIDE_COUNT | FEATURE_DISTANCE, MEMORY_DEVICE, &worker->probes, error))
        return false;
    WalkSetSetup check = {.plan = &worker->fine_plan,
                          .planes = worker->probes,
                          .sample_bits = PROBE_BITS,
                          .capacity = ring_capacity(worker, 0),
                          .purpose = PURPOSE_CHECK,
                          .launch_patches = QUEUE_WINDOW};
    WalkSetSetup probe = check;
    probe.plan = &worker->main_plan;
    probe.planes = planes_only(worker->probes, FEATURE_WIDE_COUNT);
    probe.purpose = PURPOSE_PROBE;
    worker->promoted_setup = *main;
    worker->promoted_setup.plan = &worker->fine_plan;
    worker->promoted_setup.capacity = SDL_max(main->capacity / 4, probe.capacity);
    // A window should not have to allocate in flight.
    return (!main->interactive || begin_promoted(worker, error)) &&
           walk_set_begin(&worker->sets[ROLE_PROBE], &probe, error) &&
           walk_set_begin(&worker->sets[ROLE_CHECK], &check, error);
}

static bool holds_counts(const SamplePlanes *planes, uint64_t limit)
{
    return features_include(planes_features(planes), features_for_limit(limit));
}

bool worker_begin(Worker *worker, const Scene *scene, Reference *reference, const SamplePlanes *planes,
                  Error *error)
{
    if (!reference_serves(reference, scene))
        return error_set(error, ERROR_RUNNING, "the reference orbit does not serve this view");
    if (!holds_counts(planes, scene->limit))
        return error_set(error, ERROR_RUNNING, "the sample planes cannot hold counts up to this limit");
    for (int role = 0; role < ROLE_COUNT; role++)
        walk_set_empty(&worker->sets[role]);
    for (uint32_t index = 0; index < worker->slots_used; index++)
        *bucket_of(worker, worker->slots[index].patch.tag) = 0;
    memset(worker->slots, 0, worker->slots_used * sizeof *worker->slots);
    worker->slots_used = worker->lowest_free = worker->slots_working = 0;
    worker->unplaced.count = worker->finished.count = 0;
    worker->has_promoted = false;

    Arithmetic arithmetic = main_arithmetic(worker, scene);
    worker->guarded = arithmetic == REAL_FLOAT && !worker->options.unguarded;
    WalkSetSetup main = {.plan = &worker->main_plan,
                         .planes = *planes,
                         .sample_bits = PATCH_SAMPLE_BITS,
                         .capacity = ring_capacity(worker, (uint64_t)scene->width * (uint64_t)scene->height),
                         .interactive = worker->options.interactive,
                         .purpose = PURPOSE_FILL,
                         .launch_patches = worker->options.step_patches};
    if (!make_plan(worker, &worker->main_plan, scene, reference, arithmetic, planes_features(planes),
                   error) ||
        !walk_set_begin(&worker->sets[ROLE_MAIN], &main, error) ||
        (worker->guarded && !begin_guard(worker, scene, reference, &main, error)))
        return false;
    worker->status =
        (WorkerStatus){.method = iteration_plan_method_name(&worker->main_plan),
                       .arithmetic = arithmetic_name(arithmetic),
                       .step_up = worker->guarded ? arithmetic_name(worker->fine_plan.arithmetic) : NULL,
                       .launches = worker->status.launches};
    return true;
}

static void queue_samples(Worker *worker, uint32_t index, PatchFill fill)
{
    const PatchSlot *slot = &worker->slots[index];
    WalkSet *set = &worker->sets[slot->role];
    Patch patch = slot->patch;
    patch.fill = fill;
    walk_set_add(set, index, iteration_plan_patch(set->setup.plan, &patch));
}

static void queue_probes(Worker *worker, uint32_t index, SetRole role)
{
    WalkSet *set = &worker->sets[role];
    walk_set_add(set, index, guard_probes(set->setup.plan, &worker->slots[index].patch, index));
    worker->slots[index].state = role == ROLE_PROBE ? SLOT_PROBING : SLOT_CHECKING;
}

static void start_guard(Worker *worker, uint32_t index)
{
    worker->slots[index].state = SLOT_TRUSTED;
    if (worker->guarded && worker->slots[index].role == ROLE_MAIN)
        queue_probes(worker, index, ROLE_PROBE);
}

// Places patches until the main set has `queued` to start.
static void place_patches(Worker *worker, uint32_t queued)
{
    for (; worker->unplaced.count > 0 && worker->sets[ROLE_MAIN].queued < queued &&
           worker->lowest_free < MAX_SLOTS;
         worker->lowest_free++) {
        uint32_t index = worker->lowest_free;
        PatchSlot *slot = &worker->slots[index];
        if (slot->state != SLOT_FREE)
            continue;
        fifo_take(&worker->unplaced, &slot->patch);
        slot->role = ROLE_MAIN;
        slot->next_alike = *bucket_of(worker, slot->patch.tag);
        *bucket_of(worker, slot->patch.tag) = index + 1;
        worker->slots_used = SDL_max(worker->slots_used, index + 1);
        worker->slots_working++;
        queue_samples(worker, index, slot->patch.fill);
        start_guard(worker, index);
    }
}

bool worker_add(Worker *worker, const Patch *patches, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (patches[i].width < 1 || patches[i].width > PATCH_SIZE || patches[i].height < 1 ||
            patches[i].height > PATCH_SIZE)
            return error_set(error, ERROR_RUNNING, "a patch of %d x %d samples is out of range",
                             patches[i].width, patches[i].height);
    }
    if (!fifo_append(&worker->unplaced, patches, count, error))
        return false;
    worker->status.patches_added += count;
    return true;
}

static bool is_working(const PatchSlot *slot)
{
    return slot->state >= SLOT_PROBING && slot->state <= SLOT_TRUSTED;
}

static void free_slot(Worker *worker, uint32_t index)
{
    PatchSlot *slot = &worker->slots[index];
    uint32_t *link = bucket_of(worker, slot->patch.tag);
    while (*link != index + 1)
        link = &worker->slots[*link - 1].next_alike;
    *link = slot->next_alike;
    worker->slots_working -= is_working(slot);
    slot->state = SLOT_FREE;
    for (int role = 0; role < ROLE_COUNT; role++) {
        walk_set_drop(&worker->sets[role], index);
        if (walk_set_slot_is_exhausted(&worker->sets[role], index))
            slot->state = SLOT_EXHAUSTED;
    }
    worker->lowest_free = SDL_min(worker->lowest_free, index);
}

void worker_drop(Worker *worker, uint32_t tag)
{
    for (uint32_t link = *bucket_of(worker, tag); link != 0; link = worker->slots[link - 1].next_alike) {
        if (worker->slots[link - 1].patch.tag == tag)
            free_slot(worker, link - 1);
    }
    for (size_t i = worker->unplaced.count; i-- > 0;) {
        if (((const Patch *)fifo_at(&worker->unplaced, i))->tag == tag)
            fifo_remove(&worker->unplaced, i);
    }
    for (size_t i = worker->finished.count; i-- > 0;) {
        if (*(const uint32_t *)fifo_at(&worker->finished, i) == tag)
            fifo_remove(&worker->finished, i);
    }
}

// A patch that could not keep all its walks starts them again, and the guard looks at the longer orbits.
static void resume_slot(Worker *worker, uint32_t index)
{
    PatchSlot *slot = &worker->slots[index];
    WalkSet *set = &worker->sets[slot->role];
    if (walk_set_tally(set, index).lost > 0) {
        bool replaces = slot->role == ROLE_PROMOTED || slot->patch.fill == FILL_ALL;
        walk_set_drop(set, index);
        queue_samples(worker, index, replaces && is_working(slot) ? FILL_ALL : FILL_UNDECIDED);
    }
    if (slot->state == SLOT_AT_LIMIT) {
        worker->slots_working++;
        worker->status.patches_finished--;
    }
    walk_set_drop(&worker->sets[ROLE_PROBE], index);
    walk_set_drop(&worker->sets[ROLE_CHECK], index);
    start_guard(worker, index);
}

bool worker_raise_limit(Worker *worker, uint64_t limit, Error *error)
{
    const WalkSetSetup *setup = &worker->sets[ROLE_MAIN].setup;
    if (!setup->interactive || !holds_counts(&setup->planes, limit))
        return error_set(error, ERROR_RUNNING, "the iteration limit cannot rise without starting again");
    if (limit <= worker->main_plan.method.limit)
        return true;
    worker->main_plan.method.limit = worker->fine_plan.method.limit = limit;
    for (uint32_t index = 0; index < worker->slots_used; index++) {
        if (is_working(&worker->slots[index]) || worker->slots[index].state == SLOT_AT_LIMIT)
            resume_slot(worker, index);
    }
    walk_set_resume(&worker->sets[ROLE_MAIN]);
    walk_set_resume(&worker->sets[ROLE_PROMOTED]);
    return true;
}

// A new minibrot, or a proof that the view is inside, is worth starting again for.
static bool starts_alike(const Method *a, const Method *b)
{
    return a->kind == b->kind && a->direct_length == b->direct_length &&
           a->transform.scale.exponent == b->transform.scale.exponent &&
           a->inside_exponent == b->inside_exponent;
}

bool worker_extend(Worker *worker, const Scene *scene, const Reference *earlier, Reference *reference,
                   Error *error)
{
    int32_t shared = reference_shared_points(reference, earlier);
    if (shared < 0 || !reference_serves(reference, scene))
        return error_set(error, ERROR_RUNNING, "the reference orbit does not extend the one in use");
    IterationPlan *const plans[] = {&worker->main_plan, worker->guarded ? &worker->fine_plan : NULL};
    for (size_t i = 0; i < SDL_arraysize(plans) && plans[i]; i++) {
        Method before = plans[i]->method;
        if (!make_plan(worker, plans[i], scene, reference, plans[i]->arithmetic,
                       before.statistics.settings.features, error))
            return false;
        plans[i]->method.limit = before.limit;
        for (int role = 0; role < ROLE_COUNT; role++) {
            if (worker->sets[role].setup.plan == plans[i])
                walk_set_extend(&worker->sets[role], starts_alike(&before, &plans[i]->method) ? shared : -1);
        }
    }
    worker->status.method = iteration_plan_method_name(&worker->main_plan);
    return true;
}

bool worker_is_busy(const Worker *worker)
{
    return worker->slots_working > 0 || worker->unplaced.count > 0;
}

size_t worker_backlog(const Worker *worker)
{
    return worker->unplaced.count + worker->sets[ROLE_MAIN].queued;
}

static bool promote(Worker *worker, uint32_t index, Error *error)
{
    if (!begin_promoted(worker, error))
        return false;
    walk_set_drop(&worker->sets[ROLE_MAIN], index);
    worker->slots[index].role = ROLE_PROMOTED;
    queue_samples(worker, index, FILL_ALL);
    worker->status.patches_promoted++;
    return true;
}

// Moves a patch on to its next state, if it is ready.
static bool review_slot(Worker *worker, uint32_t index, Error *error)
{
    PatchSlot *slot = &worker->slots[index];
    if (slot->state == SLOT_PROBING && !walk_set_is_working_on(&worker->sets[ROLE_PROBE], index)) {
        slot->state = SLOT_TRUSTED;
        if (walk_set_tally(&worker->sets[ROLE_PROBE], index).warnings > 0)
            queue_probes(worker, index, ROLE_CHECK);
    }
    if (slot->state == SLOT_CHECKING) {
        bool steps_up = guard_steps_up(walk_set_tally(&worker->sets[ROLE_CHECK], index));
        if (!steps_up && walk_set_is_working_on(&worker->sets[ROLE_CHECK], index))
            return true;
        slot->state = SLOT_TRUSTED;
        walk_set_drop(&worker->sets[ROLE_CHECK], index);
        if (steps_up && !promote(worker, index, error))
            return false;
    }
    if (slot->state != SLOT_TRUSTED || walk_set_is_working_on(&worker->sets[slot->role], index))
        return true;
    PatchTally tally = walk_set_tally(&worker->sets[slot->role], index);
    if (tally.parked > 0 || tally.lost > 0) {
        slot->state = SLOT_AT_LIMIT;
        worker->slots_working--;
    } else {
        free_slot(worker, index);
    }
    worker->status.patches_finished++;
    return fifo_append(&worker->finished, &slot->patch.tag, 1, error);
}

static bool run_sets(Worker *worker, WalkSet *const *sets, int count, Error *error)
{
    // The last set is the largest, and sets the length of the step where the others run beside it.
    const WalkSet *leader = sets[count - 1];
    bool in_turn = worker->device.ordinal == DEVICE_CPU ||
                   (count > 1 && sets[count - 2] == &worker->sets[ROLE_PROMOTED]);
    double ms = worker->options.step_ms / (in_turn ? SDL_min(count, 2) : 1);
    for (int i = count - 1; i >= 0; i--) {
        if (!walk_set_prepare(sets[i], error))
            return false;
    }
    LaunchYield yield = yield_wait(&worker->yield);
    // In a window, patches that stepped up already show their first samples, so the rest are more urgent.
    const WalkSet *deferred =
        worker->options.interactive && worker_backlog(worker) > 0 ? &worker->sets[ROLE_PROMOTED] : NULL;
    for (int i = 0; i < count; i++) {
        bool follows = sets[i] != leader && sets[i]->setup.purpose != PURPOSE_FILL;
        if (!walk_set_launch(sets[i], sets[i] == deferred ? ms / 4 : ms, follows ? leader : NULL, yield,
                             error))
            return false;
    }
    // While the device works; and far ahead, so that the guard's slow checks end before the last patches do.
    place_patches(worker, QUEUE_WINDOW);
    for (int i = 0; i < count; i++) {
        LaunchCounters counters;
        if (!walk_set_collect(sets[i], &counters, error))
            return false;
        worker->status.launches++;
        worker->status.steps += counters.steps;
        worker->status.phases |= counters.phases;
        worker->status.samples_started += sets[i]->setup.purpose == PURPOSE_FILL ? counters.started : 0;
    }
    return true;
}

bool worker_step(Worker *worker, Error *error)
{
    place_patches(worker, worker->options.step_patches);
    if (worker->slots_working == 0 && worker->unplaced.count > 0)
        return error_set(error, ERROR_RUNNING, "more than %d patches are waiting for a higher limit",
                         MAX_SLOTS);
    WalkSet *sets[ROLE_COUNT];
    int count = 0;
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (walk_set_has_work(&worker->sets[role]))
            sets[count++] = &worker->sets[role];
    }
    nvtx_begin("iterate");
    bool ok = count == 0 || run_sets(worker, sets, count, error);
    nvtx_end();
    if (!ok)
        return false;
    // From the top, where a bucket's chain usually starts.
    for (uint32_t index = worker->slots_used; index-- > 0;) {
        if (is_working(&worker->slots[index]) && !review_slot(worker, index, error))
            return false;
    }
    return true;
}

bool worker_take_finished(Worker *worker, uint32_t *tag)
{
    return fifo_take(&worker->finished, tag);
}

WorkerStatus worker_status(const Worker *worker)
{
    WorkerStatus status = worker->status;
    status.bytes_to_host = worker->callers_queue.bytes_to_host;
    for (int role = 0; role < ROLE_COUNT; role++) {
        status.bytes_to_host += worker->sets[role].queue.bytes_to_host;
        status.device_bytes += walk_set_device_bytes(&worker->sets[role]);
    }
    return status;
}
