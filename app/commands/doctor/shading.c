// Compares the kernels that copy and colour samples, on every card, with their forms for the CPU.
#include "app/commands/doctor/pictures.h"
#include "app/commands/doctor/sections.h"
#include "render/device/shade_kernels.h"
#include "render/formats/pixel_layout.h"

#include <stdlib.h>

enum { SIDE = TILE_SIZE, SAMPLES = TILE_SAMPLES };

// All that the kernels read and write, in one block of a device's memory.
typedef struct Workspace {
    Sample samples[SAMPLES];
    uint32_t source[CHANNEL_COUNT * SAMPLES], tile[CHANNEL_COUNT * SAMPLES], picture[CHANNEL_COUNT * SAMPLES];
    uint32_t map[CHANNEL_COUNT * SAMPLES];
    Rgb table[COLOUR_TABLE_SIZE], sums[SAMPLES];
    TileSeed seed;
    int32_t page;
    uint32_t missing;
    uint8_t refined[SAMPLES], still[3 * SAMPLES], frame[3 * SAMPLES];
} Workspace;

static SamplePlanes planes_in(uint32_t *words)
{
    return planes_at(words, SAMPLES, FEATURE_DISTANCE);
}

// One tile of smooth rings, lit and outlined.
static void fill(Workspace *space, ColourRule *rule)
{
    Sample *samples = space->samples;
    SamplePlanes source = planes_in(space->source);
    for (int i = 0; i < SAMPLES; i++) {
        float x = (float)(i % SIDE) - 20.5F, y = floorf((float)i / SIDE) - 30.5F, radius = hypotf(x, y);
        samples[i] = (Sample){.count = 20 + (uint64_t)radius,
                              .fraction = radius - floorf(radius),
                              .distance_x = x / 8,
                              .distance_y = y / 8};
        sample_store(&source, (uint64_t)i, samples[i]);
    }
    Colouring colouring;
    colouring_init(&colouring);
    colouring.light = colouring.outline = 0.5;
    colour_fit_take(samples, SAMPLES, &colouring.fit);
    colouring_rule(&colouring, SIDE, SIDE, rule);
    palette_bake(&colouring.layers[0].palette, space->table);
    space->seed = (TileSeed){0, 0, NO_SLOT, 0, {NO_SLOT, NO_SLOT, NO_SLOT, NO_SLOT}};
}

static bool gather_picture(Queue *queue, Workspace *space, Error *error)
{
    GatherJob job = {.planes = planes_in(space->tile),
                     .output = planes_in(space->picture),
                     .pages = &space->page,
                     .limit = UINT32_MAX,
                     .width = SIDE,
                     .height = SIDE,
                     .lattice_count = 1,
                     .lattices = {{.u_x = 1, .v_y = 1, .x_u = 1, .y_v = 1, .columns = 1, .rows = 1}}};
    return queue_run(queue, &gather_kernel, &job, SIDE, SIDE, error);
}

// Seeds the tile, and gathers and colours it in two passes. Then it serves as the map of a video's frame.
static bool run_kernels(Queue *queue, Workspace *space, const ColourRule *rule, Error *error)
{
    SeedJob seed = {planes_in(space->source), planes_in(space->tile), &space->seed, 1};
    Shading first = {.rule = *rule,
                     .table = space->table,
                     .format = pixel_format_make(PIXELS_RGB8, FEATURE_DISTANCE),
                     .width = SIDE,
                     .rows = SIDE,
                     .passes = 2,
                     .planes = planes_in(space->picture),
                     .sums = space->sums,
                     .refined = space->refined,
                     .pixels = space->still,
                     .missing = &space->missing};
    Shading second = first, map = first;
    second.pass = 1;
    map.format = pixel_format_make(PIXELS_SAMPLES, FEATURE_DISTANCE);
    map.passes = 1;
    map.pixels = (uint8_t *)space->map;
    MapRows rows = {.ring = map.pixels,
                    .columns = SIDE,
                    .ring_rows = SIDE,
                    .twist = ASSEMBLE_TURN / SIDE,
                    .unit_row = 2 * SIDE};
    Assembly frame = {.rule = *rule,
                      .table = space->table,
                      .maps = {rows, rows},
                      .cosine = 1,
                      .sample_format = map.format,
                      .pole_x = SIDE / 2.0F,
                      .pole_y = SIDE / 2.0F,
                      .spacing = 1,
                      .pixels = space->frame,
                      .format = first.format,
                      .width = SIDE,
                      .height = SIDE};
    return queue_run(queue, &seed_kernel, &seed, SAMPLES, 1, error) && gather_picture(queue, space, error) &&
           queue_run(queue, &shade_accumulate_kernel, &first, SIDE, SIDE, error) &&
           queue_run(queue, &shade_choose_kernel, &first, SIDE, SIDE, error) &&
           gather_picture(queue, space, error) &&
           queue_run(queue, &shade_accumulate_kernel, &second, SIDE, SIDE, error) &&
           gather_picture(queue, space, error) &&
           queue_run(queue, &shade_accumulate_kernel, &map, SIDE, SIDE, error) &&
           queue_run(queue, &assemble_kernel, &frame, SIDE, SIDE, error);
}

// Leaves the results in `host`.
static bool run_on(int ordinal, Workspace *host, Error *error)
{
    ColourRule rule;
    SDL_zerop(host);
    fill(host, &rule);
    Device device;
    Queue queue = {0};
    Workspace *space = NULL;
    if (device_open(&device, &(DeviceOptions){.ordinal = ordinal}, error) &&
        queue_open(&queue, &device, PRIORITY_EXPORT, error))
        space = queue_allocate(&queue, sizeof *space, MEMORY_DEVICE, error);
    bool ok = space && queue_copy(&queue, space, host, sizeof *space, error) &&
              run_kernels(&queue, space, &rule, error) &&
              queue_copy(&queue, host, space, sizeof *space, error) && queue_wait(&queue, "colouring", error);
    queue_close(&queue);
    queue_release(&queue, space, MEMORY_DEVICE);
    return ok && (!host->missing || error_set(error, ERROR_RUNNING, "samples were lost on the way"));
}

void doctor_check_shading(Report *report, const DeviceList *cards)
{
    report_heading(report, "Gathering and colouring kernels, against the CPU's");
    Error error;
    Workspace *expected = malloc(sizeof *expected), *actual = malloc(sizeof *actual);
    bool ok = expected && actual;
    if (!ok)
        error_no_memory(&error, "the test pictures");
    ok = ok && run_on(DEVICE_CPU, expected, &error);
    report_check(report, "the CPU's run", ok, &error);
    for (int i = 0; ok && i < cards->count; i++) {
        char name[64];
        SDL_snprintf(name, sizeof name, "a still and a video frame on card %d", cards->devices[i]);
        bool passed = run_on(cards->devices[i], actual, &error) &&
                      pictures_agree(actual->still, expected->still, sizeof actual->still, &error) &&
                      pictures_agree(actual->frame, expected->frame, sizeof actual->frame, &error);
        report_check(report, name, passed, &error);
    }
    free(expected);
    free(actual);
}
