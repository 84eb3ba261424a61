// Devices and disks that fail. The linker's --wrap puts the functions below between the export and the
// engine, where they pass off the CPU as card 0 and make that card misbehave.
#include "render/device/shade_kernels.h"
#include "render/engine/worker.h"
#include "render/formats/picture_writer.h"
#include "tests/export/support.h"
#include "tests/wrap.h"

#include <SDL_atomic.h>
#include <SDL_timer.h>
#include <errno.h>
#include <string.h>

enum { WIDTH = 100, HEIGHT = 640 };

typedef enum Fault {
    FAULT_NONE,
    FAULT_OPEN,     // no worker opens
    FAULT_MEMORY,   // no planes can be had
    FAULT_LOST,     // the card is gone after some bands
    FAULT_BLANK,    // after some bands, it reports samples done that it has not written
    FAULT_STALL,    // it takes work and never does any
    FAULT_ASSEMBLY, // it fails on one of a video's frames
    FAULT_DISK,     // the first flush fails, and later ones know nothing of it
} Fault;

static Fault fault;
static SDL_atomic_t calls_left; // before the fault strikes
static SDL_atomic_t strikes;
static void *cards[2];
static Location location;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
static bool is_card(const Worker *worker)
{
    return worker == SDL_AtomicGetPtr(&cards[0]) || worker == SDL_AtomicGetPtr(&cards[1]);
}

static bool strikes_now(Fault kind, Error *error)
{
    if (fault != kind || SDL_AtomicAdd(&calls_left, -1) > 0)
        return false;
    SDL_AtomicAdd(&strikes, 1);
    return !error_set(error, ERROR_RUNNING, "the card fell over");
}

WRAP(bool, devices_resolve, (DeviceList * list, Error *notice, Error *error))
{
    (void)error;
    *notice = (Error){0};
    if (list->count == 0)
        *list = (DeviceList){1, {0}};
    return true;
}

WRAP(Worker *, worker_open, (const WorkerOptions *options, Error *error))
{
    WorkerOptions on_cpu = *options;
    on_cpu.device = DEVICE_CPU;
    if (options->device == 0 && strikes_now(FAULT_OPEN, error))
        return NULL;
    Worker *worker = __real_worker_open(&on_cpu, error);
    if (options->device == 0 && !SDL_AtomicCASPtr(&cards[0], NULL, worker))
        SDL_AtomicSetPtr(&cards[1], worker);
    return worker;
}

WRAP(void, worker_close, (Worker * worker))
{
    SDL_AtomicCASPtr(&cards[0], worker, NULL);
    SDL_AtomicCASPtr(&cards[1], worker, NULL);
    __real_worker_close(worker);
}

static bool is_cards_queue(const Queue *queue, int card)
{
    Worker *worker = SDL_AtomicGetPtr(&cards[card]);
    return worker && queue == worker_queue(worker);
}

WRAP(bool, planes_create,
     (Queue * queue, size_t count, Features features, MemoryKind kind, SamplePlanes *planes, Error *error))
{
    return !((is_cards_queue(queue, 0) || is_cards_queue(queue, 1)) && strikes_now(FAULT_MEMORY, error)) &&
           __real_planes_create(queue, count, features, kind, planes, error);
}

WRAP(bool, worker_add, (Worker * worker, const Patch *patches, size_t count, Error *error))
{
    if (is_card(worker) && strikes_now(FAULT_LOST, error))
        return false;
    if (!is_card(worker) || !strikes_now(FAULT_BLANK, error))
        return __real_worker_add(worker, patches, count, error);
    Patch narrow = patches[0];
    narrow.width--;
    return __real_worker_add(worker, &narrow, 1, error) &&
           __real_worker_add(worker, patches + 1, count - 1, error);
}

// The CPU waits for the card to fail, so that it cannot finish the whole picture first.
WRAP(bool, worker_step, (Worker * worker, Error *error))
{
    bool waits = is_card(worker)
                     ? strikes_now(FAULT_STALL, error)
                     : fault != FAULT_NONE && fault != FAULT_ASSEMBLY && SDL_AtomicGet(&strikes) == 0;
    if (waits)
        SDL_Delay(1);
    return waits || __real_worker_step(worker, error);
}

WRAP(bool, device_open, (Device * device, const DeviceOptions *options, Error *error))
{
    DeviceOptions on_cpu = *options;
    on_cpu.ordinal = DEVICE_CPU;
    return __real_device_open(device, &on_cpu, error);
}

WRAP(bool, queue_run,
     (Queue * queue, const Kernel *kernel, const void *job, int width, int rows, Error *error))
{
    return !(kernel == &assemble_kernel && SDL_AtomicGet(&strikes) == 0 &&
             strikes_now(FAULT_ASSEMBLY, error)) &&
           __real_queue_run(queue, kernel, job, width, rows, error);
}

WRAP(bool, platform_flush, (FILE * file))
{
    Error ignored;
    if (SDL_AtomicGet(&strikes) > 0 || !strikes_now(FAULT_DISK, &ignored))
        return __real_platform_flush(file);
    errno = EIO;
    return false;
}
// NOLINTEND(bugprone-reserved-identifier)

static void arm(Fault kind)
{
    fault = kind;
    SDL_AtomicSet(&calls_left, kind == FAULT_LOST || kind == FAULT_BLANK || kind == FAULT_ASSEMBLY ? 4 : 0);
    SDL_AtomicSet(&strikes, 0);
}

static ExportRequest still_request(const char *name, const char *devices)
{
    ExportRequest request = request_for(&location, name, WIDTH, HEIGHT, devices);
    request.band_rows = 64;
    return request;
}

static int set_up(void **state)
{
    if (scratch_setup(state) != 0)
        return -1;
    init_sample_location(&location, true);
    ExportRequest sound = still_request("sound.npy", "cpu");
    make_still(&sound);
    return 0;
}

static int tear_down(void **state)
{
    location_clear(&location);
    return scratch_teardown(state);
}

static void assert_survives(Fault kind, const char *devices)
{
    ExportRequest request = still_request("survivor.npy", devices);
    arm(kind);
    make_still(&request);
    assert_true(SDL_AtomicGet(&strikes) > 0);
    assert_same_files(request.path, scratch_path("sound.npy"));
}

static void the_other_devices_finish_a_failed_ones_work(void **state)
{
    (void)state;
    for (Fault kind = FAULT_OPEN; kind <= FAULT_BLANK; kind++) {
        assert_survives(kind, "0,cpu");
        assert_survives(kind, "auto");
    }
}

static void a_stalled_device_holds_nothing_up(void **state)
{
    (void)state;
    assert_survives(FAULT_STALL, "0,cpu");
}

static void with_no_device_left_the_earlier_file_is_spared(void **state)
{
    (void)state;
    for (Fault kind = FAULT_OPEN; kind <= FAULT_BLANK; kind++) {
        ExportRequest request = still_request("spared.png", "0,0");
        scratch_file("spared.png", "earlier");
        int entries = count_folder_entries(scratch_folder());
        ExportReport report;
        Error error;
        arm(kind);
        assert_false(export_still(&request, NULL, &report, &error));
        assert_int_equal(error.kind, ERROR_RUNNING);
        assert_non_null(strstr(error.text, kind == FAULT_BLANK ? "blank" : "fell over"));
        assert_file_holds(request.path, "earlier");
        assert_int_equal(count_folder_entries(scratch_folder()), entries);
    }
}

static void a_long_export_keeps_its_parts_unasked(void **state)
{
    (void)state;
    ExportRequest request = still_request("long.npy", "0");
    request.long_seconds = 1e-9;
    ExportReport report;
    Error error;
    double share = 0.01;
    Progress progress = cancel_at(&share);
    arm(FAULT_NONE);
    request.height = SCENE_MAX_SIDE / 10;
    assert_false(export_still(&request, &progress, &report, &error));
    assert_int_equal(error.kind, ERROR_CANCELLED);
    assert_string_equal(report.work_folder, scratch_path("long.npy.parts"));
    assert_true(count_folder_entries(report.work_folder) > 1);
    assert_int_equal(platform_path_facts(request.path).kind, PATH_MISSING);
}

static void a_video_goes_on_from_the_frame_at_which_its_card_failed(void **state)
{
    (void)state;
    const Fault faults[] = {FAULT_NONE, FAULT_ASSEMBLY, FAULT_LOST};
    for (size_t i = 0; i < SDL_arraysize(faults); i++) {
        ExportRequest request = request_for(&location, i ? "troubled%d.png" : "calm%d.png", 32, 18, "auto");
        request.fps = 9;
        request.seconds = 1;
        arm(faults[i]);
        make_video(&request);
        assert_int_equal(SDL_AtomicGet(&strikes) > 0, i > 0);
        for (int frame = 0; i > 0 && frame < request.fps; frame++) {
            char calm[32];
            char troubled[32];
            snprintf(calm, sizeof calm, "calm%d.png", frame);
            snprintf(troubled, sizeof troubled, "troubled%d.png", frame);
            assert_same_files(scratch_path(calm), scratch_path(troubled));
            assert_true(platform_remove(scratch_path(troubled)));
        }
    }
}

static void a_flush_that_fails_in_the_background_fails_the_file(void **state)
{
    (void)state;
    enum { ACROSS = 1 << 18, BYTES = ACROSS * PIECE_ROWS * 4 };
    Raster raster = {ACROSS, PIECE_ROWS, pixel_format_make(PIXELS_COUNTS, FEATURE_NONE), 1, "", 0, 0};
    Piece piece = {.bytes = calloc(BYTES, 1), .size = BYTES};
    Writer writer;
    Error error;
    const char *path = scratch_file("unflushed.npy", "earlier");
    arm(FAULT_DISK);
    assert_ok(writer_open(&writer, path, &raster, &error) && writer_append(&writer, &piece, 1, &error),
              error);
    assert_true(writer.flush.active);
    assert_false(writer_commit(&writer, false, &error));
    writer_discard(&writer);
    free(piece.bytes);
    assert_non_null(strstr(error.text, strerror(EIO)));
    assert_file_holds(path, "earlier");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_other_devices_finish_a_failed_ones_work),
        cmocka_unit_test(a_stalled_device_holds_nothing_up),
        cmocka_unit_test(with_no_device_left_the_earlier_file_is_spared),
        cmocka_unit_test(a_long_export_keeps_its_parts_unasked),
        cmocka_unit_test(a_video_goes_on_from_the_frame_at_which_its_card_failed),
        cmocka_unit_test(a_flush_that_fails_in_the_background_fails_the_file),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
