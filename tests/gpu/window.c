// The real window on a card, with SDL's offscreen driver. Copies are counted and faults injected where the
// program calls CUDA and OpenGL, by the linker's --wrap.
#include "render/base/log.h"
#include "tests/gpu/groups.h"
#include "tests/scratch.h"
#include "tests/window/driver.h"
#include "tests/wrap.h"

#include <cuda_runtime_api.h>
#include <string.h>

enum { WIDTH = 960, HEIGHT = 540, PICTURE_KILOBYTES = WIDTH * HEIGHT * 8 / 1024 };

static const ExplorerOptions options = {
    .width = WIDTH, .height = HEIGHT, .scheduler.devices = {1, {0}}, .scheduler.fp64 = FP64_OFF};
static Explorer *explorer;

static SDL_atomic_t kilobytes_crossed, largest_kilobytes, pixel_reads;
static SDL_atomic_t refuses_interop, fails_to_map, is_full;

static bool is_on_card(const void *pointer)
{
    struct cudaPointerAttributes attributes;
    return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
           attributes.type == cudaMemoryTypeDevice;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
WRAP(cudaError_t, cudaMemcpyAsync,
     (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream))
{
    int kilobytes = is_on_card(from) && !is_on_card(to) ? (int)((bytes + 1023) / 1024) : 0;
    SDL_AtomicAdd(&kilobytes_crossed, kilobytes);
    if (kilobytes > SDL_AtomicGet(&largest_kilobytes))
        SDL_AtomicSet(&largest_kilobytes, kilobytes);
    return __real_cudaMemcpyAsync(to, from, bytes, kind, stream);
}

WRAP(void, glReadPixels,
     (GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, void *to))
{
    SDL_AtomicAdd(&pixel_reads, 1);
    __real_glReadPixels(x, y, width, height, format, type, to);
}

WRAP(cudaError_t, cudaGraphicsGLRegisterBuffer,
     (cudaGraphicsResource_t * resource, GLuint buffer, unsigned flags))
{
    // A buffer that does not exist makes CUDA itself fail, and remember it.
    return __real_cudaGraphicsGLRegisterBuffer(resource, SDL_AtomicGet(&refuses_interop) ? 99999 : buffer,
                                               flags);
}

WRAP(cudaError_t, cudaGraphicsMapResources,
     (int count, cudaGraphicsResource_t *resources, cudaStream_t stream))
{
    return SDL_AtomicGet(&fails_to_map) ? cudaErrorLaunchFailure
                                        : __real_cudaGraphicsMapResources(count, resources, stream);
}

WRAP(cudaError_t, cudaMalloc, (void **pointer, size_t bytes))
{
    return SDL_AtomicGet(&is_full) ? cudaErrorMemoryAllocation : __real_cudaMalloc(pointer, bytes);
}
// NOLINTEND(bugprone-reserved-identifier)

static void open_settled(ExplorerOptions given)
{
    SDL_setenv("SDL_VIDEODRIVER", "offscreen", true);
    explorer = driver_open(given, AT_I("1e200"));
    driver_settle(explorer);
}

static int close_window(void **state)
{
    (void)state;
    SDL_AtomicSet(&refuses_interop, 0);
    SDL_AtomicSet(&fails_to_map, 0);
    SDL_AtomicSet(&is_full, 0);
    driver_close();
    explorer = NULL;
    return 0;
}

// Zooms, pans and turns, and comes to rest. Returns the number of frames in motion.
static int explore(void)
{
    const Action moves[] = {ACTION_ZOOM_IN, ACTION_PAN_LEFT, ACTION_ZOOM_IN, ACTION_TURN_LEFT};
    int frames = 0;
    SDL_AtomicSet(&kilobytes_crossed, 0);
    SDL_AtomicSet(&largest_kilobytes, 0);
    SDL_AtomicSet(&pixel_reads, 0);
    for (size_t i = 0; i < SDL_arraysize(moves); i++)
        panels_act(driver_window->panels, moves[i]);
    do {
        driver_frame();
        main_window_wait(driver_window);
        frames++;
    } while (!explorer->navigation.velocity.at_rest);
    driver_settle(explorer);
    return frames;
}

static void assert_matches_render(void)
{
    SDL_AtomicSet(&is_full, 0);
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.005);
}

static void no_picture_data_crosses_to_the_host(void **state)
{
    (void)state;
    ExplorerOptions smooth = options;
    smooth.samples = 4;
    open_settled(smooth);
    assert_int_equal(explorer->canvas->pixels.route, ROUTE_INTEROP);
    int frames = explore();
    print_message("%d kB reached the host in %d frames of %d kB; the largest copy was %d kB\n",
                  SDL_AtomicGet(&kilobytes_crossed), frames, PICTURE_KILOBYTES,
                  SDL_AtomicGet(&largest_kilobytes));
    // Progress counters and the 64x64 overviews: in all, far less than one picture.
    assert_in_range(SDL_AtomicGet(&kilobytes_crossed), 1, PICTURE_KILOBYTES / 2);
    assert_in_range(SDL_AtomicGet(&largest_kilobytes), 1, 64);
    assert_int_equal(SDL_AtomicGet(&pixel_reads), 0);
    explorer->options.samples = 1;
    assert_matches_render();
    assert_int_equal(SDL_AtomicGet(&pixel_reads), 1);
}

static void count_notice(void *count, const char *text)
{
    *(int *)count += strstr(text, "through host memory") != NULL;
}

// This also shows that the count above would notice pictures crossing.
static void failed_interop_falls_back_and_says_so_once(void **state)
{
    (void)state;
    static int notices;
    SDL_AtomicSet(&refuses_interop, 1);
    SDL_setenv("SDL_VIDEODRIVER", "offscreen", true);
    explorer = driver_open(options, AT_I("1e200"));
    log_listen(count_notice, &notices);
    driver_settle(explorer);
    panels_act(driver_window->panels, ACTION_JULIA_INSET);
    int frames = explore();
    assert_int_equal(explorer->canvas->pixels.route, ROUTE_PINNED);
    assert_int_equal(cudaPeekAtLastError(), cudaSuccess);
    assert_int_equal(notices, 1);
    assert_true(SDL_AtomicGet(&kilobytes_crossed) > frames / 2 * PICTURE_KILOBYTES);
    assert_matches_render();
}

static void further_devices_help_by_peer_copy_or_through_the_host(void **state)
{
    for (int route = 0; route < 3; route++) {
        ExplorerOptions several = options;
        several.scheduler.devices = (DeviceList){2, {0, route == 2 ? DEVICE_CPU : 0}};
        several.scheduler.via_host = route == 1;
        open_settled(several);
        uint64_t before = explorer->canvas->status.scheduler.secondary_tiles;
        explore();
        uint64_t tiles = explorer->canvas->status.scheduler.secondary_tiles - before;
        assert_true(tiles > 0);
        assert_int_equal(explorer->canvas->status.scheduler.devices.count, 2);
        if (route == 0)
            assert_in_range(SDL_AtomicGet(&largest_kilobytes), 1, 64);
        if (route == 1)
            assert_true((uint64_t)SDL_AtomicGet(&kilobytes_crossed) >= tiles * TILE_SAMPLES * 8 / 1024);
        assert_matches_render();
        close_window(state);
    }
}

static void a_lost_or_full_card_leaves_the_view_to_the_cpu(void **state)
{
    for (int fault = 0; fault < 2; fault++) {
        open_settled(options);
        SDL_AtomicSet(fault ? &is_full : &fails_to_map, 1);
        explorer_set_limit(explorer, UINT64_C(1) << 33); // which needs a larger store
        explore();
        assert_int_equal(explorer->canvas->pixels.route, ROUTE_HOST);
        assert_non_null(strstr(explorer->status.message, "carrying on with the CPU"));
        assert_near(magnitude_log2(explorer->navigation.location.view.zoom), 200 * log2(10) + 1, 1e-9);
        assert_matches_render();
        close_window(state);
    }
}

int run_window_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(no_picture_data_crosses_to_the_host, close_window),
        cmocka_unit_test_teardown(failed_interop_falls_back_and_says_so_once, close_window),
        cmocka_unit_test_teardown(further_devices_help_by_peer_copy_or_through_the_host, close_window),
        cmocka_unit_test_teardown(a_lost_or_full_card_leaves_the_view_to_the_cpu, close_window),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
