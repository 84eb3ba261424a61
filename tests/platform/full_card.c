// A real canvas whose first device runs out of memory. Two workers on the CPU stand in for two cards.
#include "app/explorer/gl_window.h"
#include "render/device/backend.h"
#include "render/display/canvas.h"
#include "render/formats/location.h"
#include "tests/check.h"
#include "tests/wrap.h"

#include <SDL_timer.h>

enum { SIDE = 96, MOST_FRAMES = 60000, SKIPPED = 77 };

static Error error;
static SDL_atomic_t refusals_left;

// NOLINTBEGIN(bugprone-reserved-identifier)
WRAP(bool, store_grow, (Store * store, int32_t capacity, Features features, Error *failure))
{
    if (SDL_AtomicGet(&refusals_left) == 0)
        return __real_store_grow(store, capacity, features, failure);
    SDL_AtomicAdd(&refusals_left, -1);
    return error_set(failure, ERROR_RUNNING, "out of memory" CURE_FOR_A_FULL_CARD);
}
// NOLINTEND(bugprone-reserved-identifier)

// Jumps to the home view, and returns how many devices finished its picture.
static int draw(Canvas *canvas, uint32_t jump)
{
    Location location;
    location_init(&location);
    location.limit = 100;
    RenderRequest request = {
        .scene = location_scene(&location, SIDE, SIDE), .velocity = {.at_rest = true}, .jump = jump};
    Appearance appearance = {.colouring = &location.colouring, .samples = 1};
    int frame = 0;
    do {
        assert_true(frame++ < MOST_FRAMES);
        SDL_Delay(1);
        assert_ok(canvas_update(canvas, &request, &appearance, &error), error);
    } while (!canvas->status.complete);
    location_clear(&location);
    return canvas->status.scheduler.devices.count;
}

static Canvas *open_refusing(int refusals)
{
    SDL_AtomicSet(&refusals_left, refusals);
    Canvas *canvas = canvas_open(&(SchedulerOptions){.devices = {2, {DEVICE_CPU, DEVICE_CPU}}}, &error);
    assert_ok(canvas, error);
    return canvas;
}

static void one_failed_allocation_loses_no_device(void **state)
{
    (void)state;
    Canvas *canvas = open_refusing(1);
    assert_int_equal(draw(canvas, 1), 2);
    assert_int_equal(SDL_AtomicGet(&refusals_left), 0);
    canvas_close(canvas);
}

static void a_device_that_stays_full_is_left_until_a_later_jump(void **state)
{
    (void)state;
    Canvas *canvas = open_refusing(2);
    assert_int_equal(draw(canvas, 1), 1);
    canvas->failed_ms = -INFINITY; // its rest is over
    assert_int_equal(draw(canvas, 1), 1);
    assert_int_equal(draw(canvas, 2), 2);
    canvas_close(canvas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_failed_allocation_loses_no_device),
        cmocka_unit_test(a_device_that_stays_full_is_left_until_a_later_jump),
    };
    GlWindow window = {0};
    SDL_setenv("SDL_VIDEODRIVER", "offscreen", true);
    int result = SKIPPED;
    if (gl_window_open(&window, SIDE, SIDE, false, &error))
        result = cmocka_run_group_tests(tests, NULL, NULL);
    else
        print_message("skipped: %s\n", error.text);
    gl_window_close(&window);
    return result;
}
