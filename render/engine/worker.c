// Follows each patch from its queue to its last sample, through up to four queues.
#include "render/engine/worker.h"

#include "render/base/list.h"
#include "render/base/nvtx.h"
#include "render/device/planes.h"
#include "render/engine/guard.h"
#include "render/engine/rounding.h"
#include "render/engine/walk_queue.h"

// In the order of launching: the small queues go first, to find room on a card beside the large ones.
typedef enum QueueRole { ROLE_PROBE, ROLE_CHECK, ROLE_PROMOTED, ROLE_MAIN, ROLE_COUNT } QueueRole;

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
    QueueRole role;      // the queue that fills the planes
    uint32_t next_alike; // the next slot in its bucket, plus 1
} PatchSlot;

enum { SMALLEST_RING = 1 << 18, LARGEST_RING = 1 << 21, CPU_RING = 1 << 16 };

struct Worker {
    WorkerOptions options;
    Device *device;
    DeviceTables tables[3]; // by Arithmetic
    IterationPlan main_plan, fine_plan;
    bool guarded;
    WalkQueueSetup promoted_setup; // that queue begins when it is first needed
    bool has_promoted;
    SamplePlanes probes;
    WalkQueue queues[ROLE_COUNT];

    PatchSlot slots[MAX_SLOTS];
    uint32_t buckets[MAX_SLOTS]; // by tag: the first slot that holds a patch, plus 1
    uint32_t slots_used, lowest_free, slots_working;
    List unplaced; // Patch
    List finished; // tags
    WorkerStatus status;
};

Worker *worker_open(const WorkerOptions *options, Error *error)
{
    Worker *worker = calloc(1, sizeof *worker);
    if (!worker) {
        error_no_memory(error, "a worker");
        return NULL;
    }
    worker->device = device_open(options, error);
    if (!worker->device) {
        free(worker);
        return NULL;
    }
    worker->options = *options;
    if (options->step_ms <= 0)
        worker->options.step_ms = 8;
    for (int role = 0; role < ROLE_COUNT; role++)
        worker->queues[role] = (WalkQueue){.device = worker->device, .stream = role};
    worker->unplaced.item_bytes = sizeof(Patch);
    worker->finished.item_bytes = sizeof(uint32_t);
    worker->status.method = worker->status.arithmetic = "";
    return worker;
}

void worker_close(Worker *worker)
{
    if (!worker)
        return;
    for (int role = 0; role < ROLE_COUNT; role++)
        walk_queue_free(&worker->queues[role]);
    for (size_t i = 0; i < SDL_arraysize(worker->tables); i++)
        device_tables_free(&worker->tables[i], worker->device);
    planes_destroy(worker->device, false, &worker->probes);
    worker->device->functions->close(worker->device);
    free(worker->unplaced.items);
    free(worker->finished.items);
    free(worker);
}

int worker_device(const Worker *worker)
{
    return worker->device->ordinal;
}

bool worker_create_planes(Worker *worker, size_t count, PlaneOptions options, SamplePlanes *planes,
                          Error *error)
{
    return planes_create(worker->device, count, options, false, planes, error);
}

void worker_destroy_planes(Worker *worker, SamplePlanes *planes)
{
    planes_destroy(worker->device, false, planes);
}

bool worker_create_host_planes(Worker *worker, size_t count, PlaneOptions options, SamplePlanes *planes,
                               Error *error)
{
    return planes_create(worker->device, count, options, true, planes, error);
}

void worker_destroy_host_planes(Worker *worker, SamplePlanes *planes)
{
    planes_destroy(worker->device, true, planes);
}

bool worker_copy_out(Worker *worker, const SamplePlanes *from, const SamplePlanes *to, size_t first,
                     size_t count, Error *error)
{
    return planes_download(worker->device, from, to, first, count, error);
}

bool worker_wait_for_copies(Worker *worker, Error *error)
{
    return worker->device->functions->wait(worker->device, STREAM_COPIES, error);
}

static uint32_t *bucket_of(Worker *worker, uint32_t tag)
{
    return &worker->buckets[tag % MAX_SLOTS];
}

static Arithmetic fine_arithmetic(const Worker *worker)
{
    Fp64Mode mode = worker->options.fp64;
    return mode == FP64_ON || (mode == FP64_AUTO && worker->device->fp64_ratio <= FAST_FP64_RATIO)
               ? REAL_DOUBLE
               : REAL_PAIR;
}

// Even where FP64 is fast, it pays only if it spares the perturbation that FP32 would need.
static Arithmetic main_arithmetic(const Worker *worker, const Scene *scene)
{
    if (worker->options.stepped_up || (!worker->options.unguarded && guard_rejects(scene)))
        return fine_arithmetic(worker);
    bool direct_pays = scene_is_shallow(scene, DBL_MANT_DIG) && !scene_is_shallow(scene, FLT_MANT_DIG);
    bool wanted = worker->options.fp64 == FP64_ON || worker->device->ordinal == DEVICE_CPU || direct_pays;
    return wanted && fine_arithmetic(worker) == REAL_DOUBLE ? REAL_DOUBLE : REAL_FLOAT;
}

static uint32_t ring_capacity(const Worker *worker, uint64_t samples)
{
    if (worker->device->ordinal == DEVICE_CPU)
        return CPU_RING;
    uint32_t capacity = SMALLEST_RING;
    while (capacity < LARGEST_RING && capacity < samples / 6)
        capacity *= 2;
    return capacity;
}

static bool make_plan(Worker *worker, IterationPlan *plan, const Scene *scene, Reference *reference,
                      Arithmetic arithmetic, Error *error)
{
    return iteration_plan_make(plan, scene, reference, arithmetic, &worker->tables[arithmetic],
                               worker->device, error);
}

static bool begin_promoted(Worker *worker, Error *error)
{
    worker->has_promoted = worker->has_promoted ||
                           walk_queue_begin(&worker->queues[ROLE_PROMOTED], &worker->promoted_setup, error);
    return worker->has_promoted;
}

static bool begin_guard(Worker *worker, const Scene *scene, Reference *reference, const WalkQueueSetup *main,
                        Error *error)
{
    if (!make_plan(worker, &worker->fine_plan, scene, reference, fine_arithmetic(worker), error))
        return false;
    if (!worker->probes.count && !planes_create(worker->device, (size_t)MAX_SLOTS << PROBE_BITS,
                                                (PlaneOptions){true, true}, false, &worker->probes, error))
        return false;
    WalkQueueSetup check = {&worker->fine_plan,       worker->probes, PROBE_BITS,
                            ring_capacity(worker, 0), false,          PURPOSE_CHECK};
    WalkQueueSetup probe = check;
    probe.plan = &worker->main_plan;
    probe.planes.distance = NULL;
    probe.purpose = PURPOSE_PROBE;
    worker->promoted_setup = *main;
    worker->promoted_setup.plan = &worker->fine_plan;
    worker->promoted_setup.capacity = SDL_max(main->capacity / 4, probe.capacity);
    // A window should not have to allocate in flight.
    return (!main->interactive || begin_promoted(worker, error)) &&
           walk_queue_begin(&worker->queues[ROLE_PROBE], &probe, error) &&
           walk_queue_begin(&worker->queues[ROLE_CHECK], &check, error);
}

bool worker_begin(Worker *worker, const Scene *scene, Reference *reference, const SamplePlanes *planes,
                  Error *error)
{
    if (!reference_serves(reference, scene))
        return error_set(error, ERROR_RUNNING, "the reference orbit does not serve this view");
    if (scene->limit > UINT32_MAX && !planes->count_high)
        return error_set(error, ERROR_RUNNING, "the sample planes cannot hold counts up to this limit");
    for (int role = 0; role < ROLE_COUNT; role++)
        walk_queue_empty(&worker->queues[role]);
    for (uint32_t index = 0; index < worker->slots_used; index++)
        *bucket_of(worker, worker->slots[index].patch.tag) = 0;
    memset(worker->slots, 0, worker->slots_used * sizeof *worker->slots);
    worker->slots_used = worker->lowest_free = worker->slots_working = 0;
    worker->unplaced.count = worker->finished.count = 0;
    worker->has_promoted = false;

    Arithmetic arithmetic = main_arithmetic(worker, scene);
    worker->guarded = arithmetic == REAL_FLOAT && !worker->options.unguarded;
    WalkQueueSetup main = {
        &worker->main_plan,          *planes,
        PATCH_SAMPLE_BITS,           ring_capacity(worker, (uint64_t)scene->width * (uint64_t)scene->height),
        worker->options.interactive, PURPOSE_FILL};
    if (!make_plan(worker, &worker->main_plan, scene, reference, arithmetic, error) ||
        !walk_queue_begin(&worker->queues[ROLE_MAIN], &main, error) ||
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
    WalkQueue *queue = &worker->queues[slot->role];
    Patch patch = slot->patch;
    patch.fill = fill;
    walk_queue_add(queue, index, iteration_plan_patch(queue->setup.plan, &patch));
}

static void queue_probes(Worker *worker, uint32_t index, QueueRole role)
{
    WalkQueue *queue = &worker->queues[role];
    walk_queue_add(queue, index, guard_probes(queue->setup.plan, &worker->slots[index].patch, index));
    worker->slots[index].state = role == ROLE_PROBE ? SLOT_PROBING : SLOT_CHECKING;
}

static void start_guard(Worker *worker, uint32_t index)
{
    worker->slots[index].state = SLOT_TRUSTED;
    if (worker->guarded && worker->slots[index].role == ROLE_MAIN)
        queue_probes(worker, index, ROLE_PROBE);
}

// Places patches until the main queue has `queued` to start.
static void place_patches(Worker *worker, uint32_t queued)
{
    for (; worker->unplaced.count > 0 && worker->queues[ROLE_MAIN].queued < queued &&
           worker->lowest_free < MAX_SLOTS;
         worker->lowest_free++) {
        uint32_t index = worker->lowest_free;
        PatchSlot *slot = &worker->slots[index];
        if (slot->state != SLOT_FREE)
            continue;
        list_take(&worker->unplaced, &slot->patch);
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
    if (!list_append(&worker->unplaced, patches, count, error))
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
        walk_queue_drop(&worker->queues[role], index);
        if (walk_queue_slot_is_exhausted(&worker->queues[role], index))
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
        if (((const Patch *)list_at(&worker->unplaced, i))->tag == tag)
            list_remove(&worker->unplaced, i);
    }
    for (size_t i = worker->finished.count; i-- > 0;) {
        if (*(const uint32_t *)list_at(&worker->finished, i) == tag)
            list_remove(&worker->finished, i);
    }
}

// A patch that could not keep all its walks starts them again, and the guard looks at the longer orbits.
static void resume_slot(Worker *worker, uint32_t index)
{
    PatchSlot *slot = &worker->slots[index];
    WalkQueue *queue = &worker->queues[slot->role];
    if (walk_queue_tally(queue, index).lost > 0) {
        bool replaces = slot->role == ROLE_PROMOTED || slot->patch.fill == FILL_ALL;
        walk_queue_drop(queue, index);
        queue_samples(worker, index, replaces && is_working(slot) ? FILL_ALL : FILL_UNDECIDED);
    }
    if (slot->state == SLOT_AT_LIMIT) {
        worker->slots_working++;
        worker->status.patches_finished--;
    }
    walk_queue_drop(&worker->queues[ROLE_PROBE], index);
    walk_queue_drop(&worker->queues[ROLE_CHECK], index);
    start_guard(worker, index);
}

bool worker_raise_limit(Worker *worker, uint64_t limit, Error *error)
{
    const WalkQueueSetup *setup = &worker->queues[ROLE_MAIN].setup;
    if (!setup->interactive || (limit > UINT32_MAX && !setup->planes.count_high))
        return error_set(error, ERROR_RUNNING, "the iteration limit cannot rise without starting again");
    if (limit <= worker->main_plan.method.limit)
        return true;
    worker->main_plan.method.limit = worker->fine_plan.method.limit = limit;
    for (uint32_t index = 0; index < worker->slots_used; index++) {
        if (is_working(&worker->slots[index]) || worker->slots[index].state == SLOT_AT_LIMIT)
            resume_slot(worker, index);
    }
    walk_queue_resume(&worker->queues[ROLE_MAIN]);
    walk_queue_resume(&worker->queues[ROLE_PROMOTED]);
    return true;
}

bool worker_is_busy(const Worker *worker)
{
    return worker->slots_working > 0 || worker->unplaced.count > 0;
}

size_t worker_backlog(const Worker *worker)
{
    return worker->unplaced.count + worker->queues[ROLE_MAIN].queued + worker->queues[ROLE_PROMOTED].queued;
}

static bool promote(Worker *worker, uint32_t index, Error *error)
{
    if (!begin_promoted(worker, error))
        return false;
    walk_queue_drop(&worker->queues[ROLE_MAIN], index);
    worker->slots[index].role = ROLE_PROMOTED;
    queue_samples(worker, index, FILL_ALL);
    worker->status.patches_promoted++;
    return true;
}

// Moves a patch on to its next state, if it is ready.
static bool review_slot(Worker *worker, uint32_t index, Error *error)
{
    PatchSlot *slot = &worker->slots[index];
    if (slot->state == SLOT_PROBING && !walk_queue_is_working_on(&worker->queues[ROLE_PROBE], index)) {
        slot->state = SLOT_TRUSTED;
        if (walk_queue_tally(&worker->queues[ROLE_PROBE], index).warnings > 0)
            queue_probes(worker, index, ROLE_CHECK);
    }
    if (slot->state == SLOT_CHECKING) {
        bool steps_up = guard_steps_up(walk_queue_tally(&worker->queues[ROLE_CHECK], index));
        if (!steps_up && walk_queue_is_working_on(&worker->queues[ROLE_CHECK], index))
            return true;
        slot->state = SLOT_TRUSTED;
        walk_queue_drop(&worker->queues[ROLE_CHECK], index);
        if (steps_up && !promote(worker, index, error))
            return false;
    }
    if (slot->state != SLOT_TRUSTED || walk_queue_is_working_on(&worker->queues[slot->role], index))
        return true;
    PatchTally tally = walk_queue_tally(&worker->queues[slot->role], index);
    if (tally.parked > 0 || tally.lost > 0) {
        slot->state = SLOT_AT_LIMIT;
        worker->slots_working--;
    } else {
        free_slot(worker, index);
    }
    worker->status.patches_finished++;
    return list_append(&worker->finished, &slot->patch.tag, 1, error);
}

static bool run_queues(Worker *worker, WalkQueue *const *queues, int count, Error *error)
{
    // The last queue is the largest, and sets the length of the step where the others run beside it.
    const WalkQueue *leader = queues[count - 1];
    bool in_turn = worker->device->ordinal == DEVICE_CPU ||
                   (count > 1 && queues[count - 2] == &worker->queues[ROLE_PROMOTED]);
    double ms = worker->options.step_ms / (in_turn ? SDL_min(count, 2) : 1);
    for (int i = count - 1; i >= 0; i--) {
        if (!walk_queue_prepare(queues[i], error))
            return false;
    }
    for (int i = 0; i < count; i++) {
        bool follows = queues[i] != leader && queues[i]->setup.purpose != PURPOSE_FILL;
        if (!walk_queue_launch(queues[i], ms, follows ? leader : NULL, error))
            return false;
    }
    // While the device works; and far ahead, so that the guard's slow checks end before the last patches do.
    place_patches(worker, QUEUE_WINDOW);
    for (int i = 0; i < count; i++) {
        LaunchCounters counters;
        if (!walk_queue_collect(queues[i], &counters, error))
            return false;
        worker->status.launches++;
        worker->status.steps += counters.steps;
        worker->status.samples_started += queues[i]->setup.purpose == PURPOSE_FILL ? counters.started : 0;
    }
    return true;
}

bool worker_step(Worker *worker, Error *error)
{
    place_patches(worker, PATCHES_PER_LAUNCH);
    if (worker->slots_working == 0 && worker->unplaced.count > 0)
        return error_set(error, ERROR_RUNNING, "more than %d patches are waiting for a higher limit",
                         MAX_SLOTS);
    WalkQueue *queues[ROLE_COUNT];
    int count = 0;
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (walk_queue_has_work(&worker->queues[role]))
            queues[count++] = &worker->queues[role];
    }
    nvtx_begin("iterate");
    bool ok = count == 0 || run_queues(worker, queues, count, error);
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
    return list_take(&worker->finished, tag);
}

WorkerStatus worker_status(const Worker *worker)
{
    WorkerStatus status = worker->status;
    status.bytes_to_host = worker->device->bytes_to_host;
    for (int role = 0; role < ROLE_COUNT; role++)
        status.device_bytes += walk_queue_device_bytes(&worker->queues[role]);
    return status;
}
