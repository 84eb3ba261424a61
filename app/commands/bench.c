// mandelscope bench: times the parts of some views, or of the ladder.
#include "app/commands/bench_dive.h"
#include "app/commands/commands.h"
#include "app/commands/json.h"
#include "render/base/embed.h"
#include "render/base/file.h"
#include "render/base/log.h"
#include "render/base/terminal.h"
#include "render/engine/baseline.h"
#include "render/engine/bench_timing.h"
#include "render/engine/survey.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

extern const EmbeddedFiles ladder_files;

enum { FMAS_PER_STEP = 4 }; // the fewest that any step of z^2 + c takes

typedef struct Bench {
    const Options *options;
    PictureSize size;
    WorkerOptions worker_options;
    DeviceInfo device;
    double ceilings[2]; // multiply-adds a second in FP32 and FP64
    int printed;
} Bench;

static void name_view(const char *path, char name[256])
{
    SDL_strlcpy(name, path_name(path), 256);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
}

static double steps_per_second(const Timing *timing)
{
    return 1e3 * (double)timing->status.steps / timing->pixels_ms;
}

static double ceiling_share(const Bench *bench, const Timing *timing)
{
    double ceiling = bench->ceilings[strcmp(timing->status.arithmetic, "FP64") == 0];
    return ceiling > 0 ? FMAS_PER_STEP * steps_per_second(timing) / ceiling : 0;
}

static double promoted_share(const Timing *timing)
{
    return (double)timing->status.patches_promoted / (double)timing->status.patches_added;
}

static void print_json(const Bench *bench, const char *name, const Timing *timing)
{
    printf("%s\n  {\"view\": ", bench->printed ? "," : "[");
    json_print_string(name);
    printf(", \"device\": ");
    json_print_string(bench->device.name);
    printf(", \"reference_ms\": %.3f, \"table_ms\": %.3f, \"pixels_ms\": %.3f, \"runs\": %d, \"method\": "
           "\"%s\", "
           "\"arithmetic\": \"%s\", \"promoted_share\": %.4f, \"orbit_points\": %" PRIu64
           ", \"steps\": %" PRIu64 ", \"launches\": %" PRIu64 ", \"unescaped\": %" PRIu64,
           timing->reference_ms, timing->table_ms, timing->pixels_ms, timing->runs, timing->status.method,
           timing->status.arithmetic, promoted_share(timing), timing->reference.length, timing->status.steps,
           timing->status.launches, timing->unescaped);
    printf(", \"wait_ms\": %.3f", timing->wait_ms);
    printf(", \"engine_bytes\": %" PRIu64, timing->status.device_bytes);
    if (ceiling_share(bench, timing) > 0)
        printf(", \"ceiling_share\": %.4f", ceiling_share(bench, timing));
    if (timing->textbook_ms > 0)
        printf(", \"textbook_ms\": %.3f", timing->textbook_ms);
    printf("}");
}

static void print_heading(const Bench *bench)
{
    printf("%s, %dx%d, medians in ms\n", bench->device.name, bench->size.width, bench->size.height);
    if (bench->ceilings[0] > 0)
        printf("Multiply-adds a second: %.1f T in FP32, %.2f T in FP64. The ceiling counts %d to a step.\n",
               bench->ceilings[0] / 1e12, bench->ceilings[1] / 1e12, FMAS_PER_STEP);
    printf("\n%-16s %9s %8s %9s %11s %9s %7s  %s\n", "view", "reference", "table", "pixels", "steps/pixel",
           "Gsteps/s", "ceiling", "arithmetic and method");
}

static void print_row(const Bench *bench, const char *name, const Timing *timing)
{
    if (!bench->printed)
        print_heading(bench);
    printf("%-16s %9.2f %8.2f %9.2f %11.0f %9.1f ", name, timing->reference_ms, timing->table_ms,
           timing->pixels_ms, (double)timing->status.steps / bench->size.width / bench->size.height,
           steps_per_second(timing) / 1e9);
    if (ceiling_share(bench, timing) > 0)
        printf("%6.1f%%  %s", 100 * ceiling_share(bench, timing), timing->status.arithmetic);
    else
        printf("%7s  %s", "-", timing->status.arithmetic);
    if (timing->status.patches_promoted > 0)
        printf(" (%.1f%% %s)", 100 * promoted_share(timing), timing->status.step_up);
    printf("; %s", timing->status.method);
    if (timing->textbook_ms > 0)
        printf("; the textbook kernel takes %.2f", timing->textbook_ms);
    printf("\n");
}

static bool choose_limit(const WorkerOptions *options, Scene *scene, const Progress *progress, Error *error)
{
    Survey *survey = calloc(1, sizeof *survey);
    if (!survey)
        return error_no_memory(error, "the survey");
    Worker *worker = worker_open(options, error);
    bool ok = worker && survey_take(worker, scene, NULL, survey, progress, error);
    worker_close(worker);
    scene->limit = survey->limit;
    reference_release(survey->reference);
    free(survey);
    return ok;
}

static bool bench_location(Bench *bench, const Location *location, const char *path, Error *error)
{
    TerminalProgress terminal;
    Progress progress = terminal_progress_begin(&terminal);
    Scene scene = location_scene(location, bench->size.width, bench->size.height);
    Timing timing;
    bool ok = (scene.limit != LOCATION_AUTOMATIC_LIMIT ||
               choose_limit(&bench->worker_options, &scene, &progress, error)) &&
              timing_measure(bench->worker_options, &scene, &timing, &progress, error);
    terminal_progress_end();
    if (!ok)
        return false;
    char name[256];
    name_view(path, name);
    (bench->options->json ? print_json : print_row)(bench, name, &timing);
    bench->printed++;
    return fflush(stdout) == 0 || error_set(error, ERROR_RUNNING, "cannot write to the standard output");
}

// `rung` is one of the ladder's views, or NULL for the one that `path` and the options give.
static bool bench_view(Bench *bench, const char *path, const EmbeddedFile *rung, Error *error)
{
    Location location;
    location_init(&location);
    bool ok =
        rung ? location_from_text(&location, rung->data, error) &&
                   location_edit(&location, &bench->options->edit, error) &&
                   options_colour(bench->options, bench->options->palette_entry, &location.colouring, error)
             : options_location_of(bench->options, path, &location, error);
    ok = ok && bench_location(bench, &location, path ? path : "view", error);
    location_clear(&location);
    return ok;
}

static bool bench_views(Bench *bench, Error *error)
{
    const Options *options = bench->options;
    bool ok = true;
    for (int i = 0; ok && i < options->file_count; i++)
        ok = bench_view(bench, options->files[i], NULL, error);
    if (options->file_count == 0 && options_name_a_view(options))
        ok = bench_view(bench, NULL, NULL, error);
    for (size_t i = 0; ok && !options_name_a_view(options) && i < ladder_files.count; i++)
        ok = bench_view(bench, ladder_files.files[i].name, &ladder_files.files[i], error);
    if (options->json && bench->printed)
        printf("\n]\n");
    return ok;
}

bool command_bench(const Options *options, Error *error)
{
    if (options->samples > 1)
        log_notice("bench times one sample a pixel, whatever --samples says");
    if (options->dive)
        return bench_dive(options, error);
    DeviceList devices = options->devices;
    Error notice;
    if (!devices_resolve(&devices, &notice, error))
        return false;
    if (notice.kind != ERROR_NONE)
        log_notice("%s", notice.text);
    int device = devices.devices[0];
    if (devices.count > 1)
        log_notice("bench times one device, the first; choose another with --devices");

    Bench bench = {.options = options, .size = options_size_or(options, 3840, 2160)};
    bench.worker_options = (WorkerOptions){.device = device, .fp64 = options->fp64};
    return devices_describe(device, &bench.device, error) &&
           baseline_ceiling(device, false, &bench.ceilings[0], error) &&
           baseline_ceiling(device, true, &bench.ceilings[1], error) && bench_views(&bench, error);
}
