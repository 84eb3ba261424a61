// Exports on card 0, against the CPU and against each other.
#include "tests/export/support.h"
#include "tests/gpu/groups.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

enum { WIDTH = 701, HEIGHT = 500 };

static Location location;

static int set_up(void **state)
{
    init_sample_location(&location, true);
    location.colouring.light = location.colouring.outline = 0.5;
    return scratch_setup(state);
}

static int tear_down(void **state)
{
    location_clear(&location);
    return scratch_teardown(state);
}

static ExportRequest still_request(const char *name, const char *devices, int samples)
{
    ExportRequest request = request_for(&location, name, WIDTH, HEIGHT, devices);
    request.samples = samples;
    return request;
}

static void the_card_colours_as_the_cpu_does(void **state)
{
    (void)state;
    for (int bits = 8; bits <= 16; bits += 8) {
        const char *devices[] = {"0", "0,cpu"};
        ExportRequest on_cpu = still_request("cpu.png", "cpu", bits / 2 - 3);
        on_cpu.bits = bits;
        make_still(&on_cpu);
        for (size_t i = 0; i < SDL_arraysize(devices); i++) {
            ExportRequest on_card = still_request("card.png", devices[i], on_cpu.samples);
            on_card.bits = bits;
            on_card.band_rows = 64;
            make_still(&on_card);
            assert_near(png_difference(on_cpu.path, on_card.path), 0, 0.5);
        }
    }
}

static void files_do_not_depend_on_bands_workers_or_shards(void **state)
{
    (void)state;
    const char *names[][2] = {
        {"whole.npy", "shared.npy"}, {"whole.png", "shared.png"}, {"whole.exr", "shared.exr"}};
    for (int i = 0; i < 2 + MANDELSCOPE_EXR; i++) {
        ExportRequest whole = still_request(names[i][0], "0", 4);
        ExportRequest shared = still_request(names[i][1], "0,0", 4);
        shared.band_rows = 64;
        shared.shard = (Shard){1, 2};
        make_still(&shared);
        shared.shard = (Shard){0};
        make_still(&shared);
        make_still(&whole);
        assert_same_files(whole.path, shared.path);
    }
}

static ExportRequest video_request(const char *name, const char *devices)
{
    ExportRequest request = request_for(&location, name, 320, 180, devices);
    request.fps = 10;
    request.seconds = 1;
    return request;
}

static void the_cards_frames_agree_with_the_cpus_and_with_stills(void **state)
{
    (void)state;
    ExportRequest on_card = video_request("card%d.png", "0");
    ExportRequest on_cpu = video_request("cpu%d.png", "cpu");
    make_video(&on_card);
    make_video(&on_cpu);
    const char *frames[][2] = {
        {"card0.png", "cpu0.png"}, {"card5.png", "cpu5.png"}, {"card9.png", "cpu9.png"}};
    for (size_t i = 0; i < SDL_arraysize(frames); i++) {
        assert_near(png_difference(scratch_path(frames[i][0]), scratch_path(frames[i][1])), 0, 2);
        assert_near(frame_error(scratch_path(frames[i][0]), "0"), 0, 8);
    }
}

static void a_full_card_leaves_the_picture_to_the_cpu(void **state)
{
    (void)state;
#if defined(_WIN32)
    skip(); // Windows pages a full card's memory out instead
#endif
    enum { MAX_BLOCKS = 256, LEAST_BLOCK = 1 << 21 };
    ExportRequest on_cpu = still_request("cpu.npy", "cpu", 1);
    ExportRequest automatic = still_request("automatic.npy", "auto", 1);
    ExportRequest named = still_request("named.npy", "0", 1);
    make_still(&on_cpu);
    void *blocks[MAX_BLOCKS];
    int count = 0;
    assert_int_equal(cudaSetDevice(0), cudaSuccess);
    for (size_t size = (size_t)1 << 36; size >= LEAST_BLOCK; size /= 2)
        while (count < MAX_BLOCKS && cudaMalloc(&blocks[count], size) == cudaSuccess)
            count++;
    (void)cudaGetLastError();
    ExportReport report;
    Error error;
    Error refusal = {0};
    bool survived = export_still(&automatic, NULL, &report, &error);
    bool refused = !export_still(&named, NULL, &report, &refusal);
    while (count > 0)
        assert_int_equal(cudaFree(blocks[--count]), cudaSuccess);
    assert_ok(survived, error);
    if (devices_count_cards(&error) == 1)
        assert_same_files(on_cpu.path, automatic.path);
    assert_true(refused && refusal.kind == ERROR_RUNNING);
    assert_int_equal(platform_path_facts(named.path).kind, PATH_MISSING);
}

int run_export_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_card_colours_as_the_cpu_does),
        cmocka_unit_test(files_do_not_depend_on_bands_workers_or_shards),
        cmocka_unit_test(the_cards_frames_agree_with_the_cpus_and_with_stills),
        cmocka_unit_test(a_full_card_leaves_the_picture_to_the_cpu),
    };
    return cmocka_run_group_tests_name("export", tests, set_up, tear_down);
}
