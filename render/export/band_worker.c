#include "render/export/band_worker.h"

#include "render/base/clock.h"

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
    Processor processor;
    SamplePlanes planes;
    Rgb *table, *sums;
    uint8_t *refined, *pixels;
    Patch *patches;
    View band_view;
    double patience_ms;
    uint64_t samples;
    bool has_begun;
    int slot_count;
    BandSlot slots[MAX_SLOTS];
} BandWorker;

static int count_slots(const BandWorkerSetup *setup)
{
    const BandPlan *band_plan = setup->band_plan;
    if (band_plan->zoom) // each band is a scene of its own
        return 1;
    size_t to_fill_card = CARD_SAMPLES_IN_FLIGHT / band_plan_band_samples(band_plan);
    int wanted =
        worker_device(setup->worker) == DEVICE_CPU ? CPU_SLOTS : (int)SDL_clamp(to_fill_card, 2, MAX_SLOTS);
    return SDL_min(wanted, (band_plan->band_count + setup->band_worker_count - 1) / setup->band_worker_count);
}

static bool allocate(BandWorker *band_worker, Error *error)
{
    const BandPlan *band_plan = band_worker->setup.band_plan;
    Processor *processor = &band_worker->processor;
    size_t samples = (size_t)band_worker->slot_count * band_plan_band_samples(band_plan);
    band_worker->patches = malloc((size_t)band_plan_most_patches(band_plan) * sizeof *band_worker->patches);
    if (!band_worker->patches)
        return error_no_memory(error, "a band's patches");
    if (!processor_open(processor, worker_device(band_worker->setup.worker), error) ||
        !worker_create_planes(band_worker->setup.worker, samples,
                              planes_for(band_plan->scene.limit, band_plan->format.distance),
                              &band_worker->planes, error))
        return false;
    if (band_plan->passes > 1) {
        band_worker->sums = processor_allocate(processor, samples * sizeof *band_worker->sums, error);
        band_worker->refined = band_worker->sums ? processor_allocate(processor, samples, error) : NULL;
        if (!band_worker->refined)
            return false;
    }
    band_worker->pixels = processor_allocate(
        processor, (size_t)band_worker->slot_count * band_plan_item_bytes(band_plan), error);
    band_worker->table =
        band_worker->pixels ? processor_bake(processor, &band_plan->colouring->palette, error) : NULL;
    return band_worker->table != NULL;
}

static void count_samples(BandWorker *band_worker)
{
    if (band_worker->has_begun)
        band_worker->samples += worker_status(band_worker->setup.worker).samples_started;
    band_worker->has_begun = false;
}

static bool begin_scene(BandWorker *band_worker, int band, Error *error)
{
    const BandPlan *band_plan = band_worker->setup.band_plan;
    if (band_worker->has_begun && !band_plan->zoom)
        return true;
    count_samples(band_worker);
    Scene scene = band_plan->scene;
    if (band_plan->zoom)
        zoom_band_scene(band_plan->zoom, band, &band_worker->band_view, &scene);
    band_worker->has_begun =
        worker_begin(band_worker->setup.worker, &scene, band_plan->reference, &band_worker->planes, error);
    return band_worker->has_begun;
}

static bool begin_pass(BandWorker *band_worker, BandSlot *slot, Error *error)
{
    const BandPlan *band_plan = band_worker->setup.band_plan;
    slot->patch_count =
        band_plan_patches(band_plan, band_plan->bands[slot->item], slot->job.pass, band_worker->patches);
    slot->open_patches = slot->patch_count;
    for (int i = 0; i < slot->patch_count; i++) {
        band_worker->patches[i].first += (uint32_t)slot->job.first;
        band_worker->patches[i].tag = (uint32_t)(slot - band_worker->slots);
    }
    return worker_add(band_worker->setup.worker, band_worker->patches, (size_t)slot->patch_count, error);
}

static bool begin_band(BandWorker *band_worker, BandSlot *slot, Error *error)
{
    const BandPlan *band_plan = band_worker->setup.band_plan;
    size_t index = (size_t)(slot - band_worker->slots);
    int band = band_plan->bands[slot->item];
    slot->claimed_ms = clock_ms();
    slot->pixels = band_worker->pixels + index * band_plan_item_bytes(band_plan);
    slot->job = band_plan_shading(band_plan, band, slot->pixels);
    slot->job.table = band_worker->table;
    slot->job.planes = band_worker->planes;
    slot->job.first = index * band_plan_band_samples(band_plan);
    if (band_plan->passes > 1) {
        slot->job.sums = band_worker->sums + slot->job.first;
        slot->job.refined = band_worker->refined + slot->job.first;
    }
    return begin_scene(band_worker, band, error) && begin_pass(band_worker, slot, error);
}

static bool claim_bands(BandWorker *band_worker, Error *error)
{
    for (BandSlot *slot = band_worker->slots; slot < band_worker->slots + band_worker->slot_count; slot++) {
        if (slot->item >= 0)
            continue;
        // The CPU needs little in hand, and what it holds a card would finish sooner.
        if (band_worker->processor.device == DEVICE_CPU && worker_backlog(band_worker->setup.worker) > 0)
            break;
        slot->item = pipeline_claim(band_worker->setup.pipeline, band_worker->setup.producer,
                                    band_worker->patience_ms);
        if (slot->item < 0)
            break;
        if (!begin_band(band_worker, slot, error))
            return false;
    }
    return true;
}

static bool submit_bands(BandWorker *band_worker, Error *error)
{
    if (!processor_wait(&band_worker->processor, error))
        return false;
    for (BandSlot *slot = band_worker->slots; slot < band_worker->slots + band_worker->slot_count; slot++) {
        if (!slot->leaving)
            continue;
        if (!band_plan_item_is_whole(band_worker->setup.band_plan, slot->leaving->bytes))
            return error_set(error, ERROR_RUNNING, "a device left part of the picture blank");
        pipeline_submit(band_worker->setup.pipeline, slot->leaving_item);
        slot->leaving = NULL;
    }
    return true;
}

// Also gives up the bands that another band worker has finished first.
static void note_progress(BandWorker *band_worker)
{
    for (uint32_t tag; worker_take_finished(band_worker->setup.worker, &tag);)
        band_worker->slots[tag].open_patches--;
    for (BandSlot *slot = band_worker->slots; slot < band_worker->slots + band_worker->slot_count; slot++) {
        if (slot->item < 0)
            continue;
        double passes_done = slot->job.pass + 1 - (double)slot->open_patches / slot->patch_count;
        if (!pipeline_note(band_worker->setup.pipeline, slot->item, passes_done / slot->job.passes)) {
            worker_drop(band_worker->setup.worker, (uint32_t)(slot - band_worker->slots));
            band_worker->patience_ms = fmax(band_worker->patience_ms, 2 * (clock_ms() - slot->claimed_ms));
            slot->item = -1;
        }
    }
}

static bool send_band(BandWorker *band_worker, BandSlot *slot, Error *error)
{
    band_worker->patience_ms = 2 * (clock_ms() - slot->claimed_ms);
    slot->leaving = pipeline_reserve(band_worker->setup.pipeline, slot->item);
    slot->leaving_item = slot->item;
    slot->item = -1;
    return !slot->leaving || processor_download(&band_worker->processor, slot->leaving, slot->pixels, error);
}

static bool has_finished_pass(const BandSlot *slot)
{
    return slot->item >= 0 && slot->open_patches == 0;
}

static bool shade_bands(BandWorker *band_worker, Error *error)
{
    BandSlot *end = band_worker->slots + band_worker->slot_count;
    for (BandSlot *slot = band_worker->slots; slot < end; slot++)
        if (has_finished_pass(slot) && !processor_shade(&band_worker->processor, &slot->job, error))
            return false;
    if (!processor_wait(&band_worker->processor, error)) // before the worker has the planes again
        return false;
    for (BandSlot *slot = band_worker->slots; slot < end; slot++) {
        if (!has_finished_pass(slot))
            continue;
        bool is_last = ++slot->job.pass == slot->job.passes;
        if (!(is_last ? send_band(band_worker, slot, error) : begin_pass(band_worker, slot, error)))
            return false;
    }
    return true;
}

static bool work(BandWorker *band_worker, Error *error)
{
    while (pipeline_is_running(band_worker->setup.pipeline)) {
        if (!claim_bands(band_worker, error))
            return false;
        bool is_busy = worker_is_busy(band_worker->setup.worker);
        if ((is_busy && !worker_step(band_worker->setup.worker, error)) || !submit_bands(band_worker, error))
            return false;
        note_progress(band_worker);
        if (!shade_bands(band_worker, error))
            return false;
        if (!is_busy)
            pipeline_idle(band_worker->setup.pipeline);
    }
    return true;
}

static void release(BandWorker *band_worker, bool is_sound)
{
    const BandWorkerSetup *setup = &band_worker->setup;
    processor_close(&band_worker->processor); // no copy is under way after this
    for (int i = 0; i < band_worker->slot_count; i++) {
        const BandSlot *slot = &band_worker->slots[i];
        if (slot->leaving)
            pipeline_abandon(setup->pipeline, setup->producer, slot->leaving_item, true);
        if (slot->item >= 0)
            pipeline_abandon(setup->pipeline, setup->producer, slot->item, false);
        if (slot->item >= 0 && is_sound)
            worker_drop(setup->worker, (uint32_t)i);
    }
    processor_free(&band_worker->processor, band_worker->table);
    processor_free(&band_worker->processor, band_worker->pixels);
    processor_free(&band_worker->processor, band_worker->refined);
    processor_free(&band_worker->processor, band_worker->sums);
    if (band_worker->planes.count)
        worker_destroy_planes(setup->worker, &band_worker->planes);
    free(band_worker->patches);
    view_clear(&band_worker->band_view);
}

bool band_worker_run(const BandWorkerSetup *setup, uint64_t *samples, Error *error)
{
    BandWorker band_worker = {
        .setup = *setup, .patience_ms = FIRST_PATIENCE_MS, .slot_count = count_slots(setup)};
    for (int i = 0; i < MAX_SLOTS; i++)
        band_worker.slots[i].item = -1;
    view_init(&band_worker.band_view);
    bool ok = allocate(&band_worker, error) && work(&band_worker, error);
    if (ok)
        count_samples(&band_worker);
    *samples += band_worker.samples;
    release(&band_worker, ok);
    return ok;
}
