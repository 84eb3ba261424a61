#include "render/export/band_worker.h"

#include "render/base/clock.h"

// A few slow samples keep a band open long after the rest, so a card needs many others to work on meanwhile.
enum { CARD_SAMPLES_IN_FLIGHT = 12 << 20, MAX_SLOTS = 32, CPU_SLOTS = 3 };

#define FIRST_PATIENCE_MS 500.0 // with another lane's band, until this one knows its own pace

// Room for one band in the making.
typedef struct Slot {
    int item; // -1 when free
    Shading job;
    int patch_count, open_patches;
    double claimed_ms;
    uint8_t *pixels;
    // A finished band leaves while the slot's next is computed.
    int leaving_item;
    HostBuffer *leaving; // NULL if there is none
} Slot;

typedef struct Lane {
    LanePlan plan;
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
    Slot slots[MAX_SLOTS];
} Lane;

static int count_slots(const LanePlan *plan)
{
    const Sheet *sheet = plan->sheet;
    if (sheet->zoom) // each band is a scene of its own
        return 1;
    size_t to_fill_card = CARD_SAMPLES_IN_FLIGHT / sheet_band_samples(sheet);
    int wanted =
        worker_device(plan->worker) == DEVICE_CPU ? CPU_SLOTS : (int)SDL_clamp(to_fill_card, 2, MAX_SLOTS);
    return SDL_min(wanted, (sheet->band_count + plan->lane_count - 1) / plan->lane_count);
}

static bool allocate(Lane *lane, Error *error)
{
    const Sheet *sheet = lane->plan.sheet;
    Processor *processor = &lane->processor;
    size_t samples = (size_t)lane->slot_count * sheet_band_samples(sheet);
    lane->patches = malloc((size_t)sheet_most_patches(sheet) * sizeof *lane->patches);
    if (!lane->patches)
        return error_no_memory(error, "a band's patches");
    if (!processor_open(processor, worker_device(lane->plan.worker), error) ||
        !worker_create_planes(lane->plan.worker, samples,
                              planes_for(sheet->scene.limit, sheet->format.distance), &lane->planes, error))
        return false;
    if (sheet->passes > 1) {
        lane->sums = processor_allocate(processor, samples * sizeof *lane->sums, error);
        lane->refined = lane->sums ? processor_allocate(processor, samples, error) : NULL;
        if (!lane->refined)
            return false;
    }
    lane->pixels = processor_allocate(processor, (size_t)lane->slot_count * sheet_item_bytes(sheet), error);
    lane->table = lane->pixels ? processor_bake(processor, &sheet->colouring->palette, error) : NULL;
    return lane->table != NULL;
}

static void count_samples(Lane *lane)
{
    if (lane->has_begun)
        lane->samples += worker_status(lane->plan.worker).samples_started;
    lane->has_begun = false;
}

static bool begin_scene(Lane *lane, int band, Error *error)
{
    const Sheet *sheet = lane->plan.sheet;
    if (lane->has_begun && !sheet->zoom)
        return true;
    count_samples(lane);
    Scene scene = sheet->scene;
    if (sheet->zoom)
        zoom_band_scene(sheet->zoom, band, &lane->band_view, &scene);
    lane->has_begun = worker_begin(lane->plan.worker, &scene, sheet->reference, &lane->planes, error);
    return lane->has_begun;
}

static bool begin_pass(Lane *lane, Slot *slot, Error *error)
{
    const Sheet *sheet = lane->plan.sheet;
    slot->patch_count = sheet_patches(sheet, sheet->bands[slot->item], slot->job.pass, lane->patches);
    slot->open_patches = slot->patch_count;
    for (int i = 0; i < slot->patch_count; i++) {
        lane->patches[i].first += (uint32_t)slot->job.first;
        lane->patches[i].tag = (uint32_t)(slot - lane->slots);
    }
    return worker_add(lane->plan.worker, lane->patches, (size_t)slot->patch_count, error);
}

static bool begin_band(Lane *lane, Slot *slot, Error *error)
{
    const Sheet *sheet = lane->plan.sheet;
    size_t index = (size_t)(slot - lane->slots);
    int band = sheet->bands[slot->item];
    slot->claimed_ms = clock_ms();
    slot->pixels = lane->pixels + index * sheet_item_bytes(sheet);
    slot->job = sheet_shading(sheet, band, slot->pixels);
    slot->job.table = lane->table;
    slot->job.planes = lane->planes;
    slot->job.first = index * sheet_band_samples(sheet);
    if (sheet->passes > 1) {
        slot->job.sums = lane->sums + slot->job.first;
        slot->job.refined = lane->refined + slot->job.first;
    }
    return begin_scene(lane, band, error) && begin_pass(lane, slot, error);
}

static bool claim_bands(Lane *lane, Error *error)
{
    for (Slot *slot = lane->slots; slot < lane->slots + lane->slot_count; slot++) {
        if (slot->item >= 0)
            continue;
        // The CPU needs little in hand, and what it holds a card would finish sooner.
        if (lane->processor.device == DEVICE_CPU && worker_backlog(lane->plan.worker) > 0)
            break;
        slot->item = conveyor_claim(lane->plan.conveyor, lane->plan.maker, lane->patience_ms);
        if (slot->item < 0)
            break;
        if (!begin_band(lane, slot, error))
            return false;
    }
    return true;
}

static bool submit_bands(Lane *lane, Error *error)
{
    if (!processor_wait(&lane->processor, error))
        return false;
    for (Slot *slot = lane->slots; slot < lane->slots + lane->slot_count; slot++) {
        if (!slot->leaving)
            continue;
        if (!sheet_item_is_whole(lane->plan.sheet, slot->leaving->bytes))
            return error_set(error, ERROR_RUNNING, "a device left part of the picture blank");
        conveyor_submit(lane->plan.conveyor, slot->leaving_item);
        slot->leaving = NULL;
    }
    return true;
}

// Also gives up the bands that another lane has finished first.
static void note_progress(Lane *lane)
{
    for (uint32_t tag; worker_take_finished(lane->plan.worker, &tag);)
        lane->slots[tag].open_patches--;
    for (Slot *slot = lane->slots; slot < lane->slots + lane->slot_count; slot++) {
        if (slot->item < 0)
            continue;
        double passes_done = slot->job.pass + 1 - (double)slot->open_patches / slot->patch_count;
        if (!conveyor_note(lane->plan.conveyor, slot->item, passes_done / slot->job.passes)) {
            worker_drop(lane->plan.worker, (uint32_t)(slot - lane->slots));
            lane->patience_ms = fmax(lane->patience_ms, 2 * (clock_ms() - slot->claimed_ms));
            slot->item = -1;
        }
    }
}

static bool send_band(Lane *lane, Slot *slot, Error *error)
{
    lane->patience_ms = 2 * (clock_ms() - slot->claimed_ms);
    slot->leaving = conveyor_reserve(lane->plan.conveyor, slot->item);
    slot->leaving_item = slot->item;
    slot->item = -1;
    return !slot->leaving || processor_download(&lane->processor, slot->leaving, slot->pixels, error);
}

static bool has_finished_pass(const Slot *slot)
{
    return slot->item >= 0 && slot->open_patches == 0;
}

static bool shade_bands(Lane *lane, Error *error)
{
    Slot *end = lane->slots + lane->slot_count;
    for (Slot *slot = lane->slots; slot < end; slot++)
        if (has_finished_pass(slot) && !processor_shade(&lane->processor, &slot->job, error))
            return false;
    if (!processor_wait(&lane->processor, error)) // before the worker has the planes again
        return false;
    for (Slot *slot = lane->slots; slot < end; slot++) {
        if (!has_finished_pass(slot))
            continue;
        bool is_last = ++slot->job.pass == slot->job.passes;
        if (!(is_last ? send_band(lane, slot, error) : begin_pass(lane, slot, error)))
            return false;
    }
    return true;
}

static bool work(Lane *lane, Error *error)
{
    while (conveyor_is_running(lane->plan.conveyor)) {
        if (!claim_bands(lane, error))
            return false;
        bool is_busy = worker_is_busy(lane->plan.worker);
        if ((is_busy && !worker_step(lane->plan.worker, error)) || !submit_bands(lane, error))
            return false;
        note_progress(lane);
        if (!shade_bands(lane, error))
            return false;
        if (!is_busy)
            conveyor_idle(lane->plan.conveyor);
    }
    return true;
}

static void release(Lane *lane, bool is_sound)
{
    const LanePlan *plan = &lane->plan;
    processor_close(&lane->processor); // no copy is under way after this
    for (int i = 0; i < lane->slot_count; i++) {
        const Slot *slot = &lane->slots[i];
        if (slot->leaving)
            conveyor_abandon(plan->conveyor, plan->maker, slot->leaving_item, true);
        if (slot->item >= 0)
            conveyor_abandon(plan->conveyor, plan->maker, slot->item, false);
        if (slot->item >= 0 && is_sound)
            worker_drop(plan->worker, (uint32_t)i);
    }
    processor_free(&lane->processor, lane->table);
    processor_free(&lane->processor, lane->pixels);
    processor_free(&lane->processor, lane->refined);
    processor_free(&lane->processor, lane->sums);
    if (lane->planes.count)
        worker_destroy_planes(plan->worker, &lane->planes);
    free(lane->patches);
    view_clear(&lane->band_view);
}

bool lane_run(const LanePlan *plan, uint64_t *samples, Error *error)
{
    Lane lane = {.plan = *plan, .patience_ms = FIRST_PATIENCE_MS, .slot_count = count_slots(plan)};
    for (int i = 0; i < MAX_SLOTS; i++)
        lane.slots[i].item = -1;
    view_init(&lane.band_view);
    bool ok = allocate(&lane, error) && work(&lane, error);
    if (ok)
        count_samples(&lane);
    *samples += lane.samples;
    release(&lane, ok);
    return ok;
}
