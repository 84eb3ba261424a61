#include "render/export/band_worker.h"

#include "render/base/clock.h"
#include "render/export/shading.h"

// A few slow samples keep a band open long after the rest, so a card needs many others to work on meanwhile.
enum { CARD_SAMPLES_IN_FLIGHT = 12 << 20, MAX_SLOTS = 32, CPU_SLOTS = 3 };

#define FIRST_PATIENCE_MS 500.0 // with another band worker's band, until this one knows its own pace

// Room for one band in the making.
typedef struct BandSlot {
    int item; // -1 when free
    Shading job;
    int patch_count, open_patches;
    double claimed_ms;
    uint8_t *pixels;
    // A finished band leaves while the slot's next is computed.
    int leaving_item;
    HostBuffer *leaving; // NULL if there is none
} BandSlot;

typedef struct BandWorker {
    BandWorkerSetup setup;
    Queue queue;
    SamplePlanes planes;
    ChangingTable table;
    Rgb *sums;
    uint8_t *refined, *pixels;
    Patch *patches;
    Location location; // of a video's band
    double patience_ms;
    uint64_t samples;
    bool has_begun;
    int slot_count;
    BandSlot slots[MAX_SLOTS];
} BandWorker;

static int count_slots(const BandWorkerSetup *setup)
{
    const BandPlan *plan = setup->plan;
    if (plan->source) // each band is a scene of its own
        return 1;
    size_t to_fill_card = CARD_SAMPLES_IN_FLIGHT / band_plan_band_samples(plan);
    int wanted =
        worker_device(setup->worker) == DEVICE_CPU ? CPU_SLOTS : (int)SDL_clamp(to_fill_card, 2, MAX_SLOTS);
    return SDL_min(wanted, (plan->band_count + setup->band_worker_count - 1) / setup->band_worker_count);
}

static bool allocate(BandWorker *self, Error *error)
{
    const BandPlan *plan = self->setup.plan;
    Queue *queue = &self->queue;
    size_t samples = (size_t)self->slot_count * band_plan_band_samples(plan);
    self->patches = malloc((size_t)band_plan_most_patches(plan) * sizeof *self->patches);
    if (!self->patches)
        return error_no_memory(error, "a band's patches");
    if (!queue_open(queue, &worker_queue(self->setup.worker)->device, PRIORITY_EXPORT, error) ||
        !planes_create(worker_queue(self->setup.worker), samples,
                       features_for_limit(plan->scene.limit) | plan->format.features, MEMORY_DEVICE,
                       &self->planes, error))
        return false;
    if (plan->passes > 1) {
        self->sums = queue_allocate(queue, samples * sizeof *self->sums, MEMORY_DEVICE, error);
        self->refined = self->sums ? queue_allocate(queue, samples, MEMORY_DEVICE, error) : NULL;
        if (!self->refined)
            return false;
    }
    self->pixels =
        queue_allocate(queue, (size_t)self->slot_count * band_plan_item_bytes(plan), MEMORY_DEVICE, error);
    return self->pixels != NULL;
}

static void count_samples(BandWorker *self)
{
    if (self->has_begun)
        self->samples += worker_status(self->setup.worker).samples_started;
    self->has_begun = false;
}

static bool is_still_wanted(void *pipeline, const char *activity, double share)
{
    (void)activity, (void)share;
    return pipeline_is_running(pipeline);
}

static bool begin_video_scene(BandWorker *self, const BandSlot *slot, Error *error)
{
    const BandPlan *plan = self->setup.plan;
    int scale = 1;
    bool has_moved =
        plan->source->move(plan->source->context, slot->item, &slot->job, &self->location.view, &scale);
    if (!has_moved && slot->job.pass > 0)
        return true;
    count_samples(self);
    Scene scene = location_scene(&self->location, plan->scene.width * scale, plan->scene.height * scale);
    Progress progress = {is_still_wanted, self->setup.pipeline};
    Reference *reference = plan->reference && reference_serves(plan->reference, &scene)
                               ? reference_retain(plan->reference)
                               : reference_create(&scene, &progress, error);
    self->has_begun = reference && worker_begin(self->setup.worker, &scene, reference, &self->planes, error);
    reference_release(reference);
    return self->has_begun;
}

static bool begin_scene(BandWorker *self, const BandSlot *slot, Error *error)
{
    const BandPlan *plan = self->setup.plan;
    if (plan->source)
        return begin_video_scene(self, slot, error);
    if (!self->has_begun)
        self->has_begun =
            worker_begin(self->setup.worker, &plan->scene, plan->reference, &self->planes, error);
    return self->has_begun;
}

static bool begin_pass(BandWorker *self, BandSlot *slot, Error *error)
{
    const BandPlan *plan = self->setup.plan;
    if (!begin_scene(self, slot, error))
        return false;
    slot->patch_count = band_plan_patches(plan, slot->item, &slot->job, self->patches);
    slot->open_patches = slot->patch_count;
    for (int i = 0; i < slot->patch_count; i++) {
        self->patches[i].first += (uint32_t)slot->job.first;
        self->patches[i].tag = (uint32_t)(slot - self->slots);
    }
    return worker_add(self->setup.worker, self->patches, (size_t)slot->patch_count, error);
}

static bool begin_band(BandWorker *self, BandSlot *slot, Error *error)
{
    const BandPlan *plan = self->setup.plan;
    size_t index = (size_t)(slot - self->slots);
    slot->claimed_ms = clock_ms();
    slot->pixels = self->pixels + index * band_plan_item_bytes(plan);
    slot->job = plan->source ? band_plan_describe(plan, slot->item, slot->pixels, &self->location)
                             : band_plan_shading(plan, plan->bands[slot->item], slot->pixels);
    slot->job.table = changing_table_update(
        &self->table, &self->queue, plan->source ? &self->location.colouring : plan->colouring, error);
    slot->job.planes = self->planes;
    slot->job.first = index * band_plan_band_samples(plan);
    if (plan->passes > 1) {
        slot->job.sums = self->sums + slot->job.first;
        slot->job.refined = self->refined + slot->job.first;
    }
    return slot->job.table && begin_pass(self, slot, error);
}

static bool claim_bands(BandWorker *self, Error *error)
{
    for (BandSlot *slot = self->slots; slot < self->slots + self->slot_count; slot++) {
        if (slot->item >= 0)
            continue;
        // The CPU needs little in hand, and what it holds a card would finish sooner.
        if (self->queue.device.ordinal == DEVICE_CPU && worker_backlog(self->setup.worker) > 0)
            break;
        slot->item = pipeline_claim(self->setup.pipeline, self->setup.producer, self->patience_ms);
        if (slot->item < 0)
            break;
        if (!begin_band(self, slot, error))
            return false;
    }
    return true;
}

static bool submit_bands(BandWorker *self, Error *error)
{
    if (!queue_wait(&self->queue, MAKING_PIXELS, error))
        return false;
    for (BandSlot *slot = self->slots; slot < self->slots + self->slot_count; slot++) {
        if (!slot->leaving)
            continue;
        if (!band_plan_item_is_whole(self->setup.plan, slot->leaving->bytes))
            return error_set(error, ERROR_RUNNING, "a device left part of the picture blank");
        pipeline_submit(self->setup.pipeline, slot->leaving_item);
        slot->leaving = NULL;
    }
    return true;
}

// Also gives up the bands that another band worker has finished first.
static void note_progress(BandWorker *self)
{
    for (uint32_t tag; worker_take_finished(self->setup.worker, &tag);)
        self->slots[tag].open_patches--;
    for (BandSlot *slot = self->slots; slot < self->slots + self->slot_count; slot++) {
        if (slot->item < 0)
            continue;
        double passes_done = slot->job.pass + 1 - (double)slot->open_patches / slot->patch_count;
        if (!pipeline_note(self->setup.pipeline, slot->item, passes_done / slot->job.passes)) {
            worker_drop(self->setup.worker, (uint32_t)(slot - self->slots));
            self->patience_ms = fmax(self->patience_ms, 2 * (clock_ms() - slot->claimed_ms));
            slot->item = -1;
        }
    }
}

static bool send_band(BandWorker *self, BandSlot *slot, Error *error)
{
    self->patience_ms = 2 * (clock_ms() - slot->claimed_ms);
    slot->leaving = pipeline_reserve(self->setup.pipeline, slot->item);
    slot->leaving_item = slot->item;
    slot->item = -1;
    return !slot->leaving || host_buffer_download(slot->leaving, &self->queue, slot->pixels, error);
}

static bool has_finished_pass(const BandSlot *slot)
{
    return slot->item >= 0 && slot->open_patches == 0;
}

static bool shade_bands(BandWorker *self, Error *error)
{
    BandSlot *end = self->slots + self->slot_count;
    for (BandSlot *slot = self->slots; slot < end; slot++)
        if (has_finished_pass(slot) && !shading_run(&self->queue, &slot->job, error))
            return false;
    if (!queue_wait(&self->queue, MAKING_PIXELS, error)) // before the worker has the planes again
        return false;
    for (BandSlot *slot = self->slots; slot < end; slot++) {
        if (!has_finished_pass(slot))
            continue;
        bool is_last = ++slot->job.pass == slot->job.passes;
        if (!(is_last ? send_band(self, slot, error) : begin_pass(self, slot, error)))
            return false;
    }
    return true;
}

static bool work(BandWorker *self, Error *error)
{
    while (pipeline_is_running(self->setup.pipeline)) {
        if (!claim_bands(self, error))
            return false;
        bool is_busy = worker_is_busy(self->setup.worker);
        if ((is_busy && !worker_step(self->setup.worker, error)) || !submit_bands(self, error))
            return false;
        note_progress(self);
        if (!shade_bands(self, error))
            return false;
        if (!is_busy)
            pipeline_idle(self->setup.pipeline);
    }
    return true;
}

static void release(BandWorker *self, bool is_sound)
{
    const BandWorkerSetup *setup = &self->setup;
    queue_close(&self->queue); // no copy is under way after this
    for (int i = 0; i < self->slot_count; i++) {
        const BandSlot *slot = &self->slots[i];
        if (slot->leaving)
            pipeline_abandon(setup->pipeline, setup->producer, slot->leaving_item, true);
        if (slot->item >= 0)
            pipeline_abandon(setup->pipeline, setup->producer, slot->item, false);
        if (slot->item >= 0 && is_sound)
            worker_drop(setup->worker, (uint32_t)i);
    }
    changing_table_release(&self->table, &self->queue);
    queue_release(&self->queue, self->pixels, MEMORY_DEVICE);
    queue_release(&self->queue, self->refined, MEMORY_DEVICE);
    queue_release(&self->queue, self->sums, MEMORY_DEVICE);
    planes_destroy(worker_queue(setup->worker), MEMORY_DEVICE, &self->planes);
    free(self->patches);
    location_clear(&self->location);
}

bool band_worker_run(const BandWorkerSetup *setup, uint64_t *samples, Error *error)
{
    BandWorker self = {.setup = *setup, .patience_ms = FIRST_PATIENCE_MS, .slot_count = count_slots(setup)};
    for (int i = 0; i < MAX_SLOTS; i++)
        self.slots[i].item = -1;
    location_init(&self.location);
    bool ok = allocate(&self, error) && work(&self, error);
    if (ok)
        count_samples(&self);
    *samples += self.samples;
    release(&self, ok);
    return ok;
}
