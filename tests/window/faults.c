// Devices and OpenGL that fail under the window.
#include "tests/window/session.h"

#include "render/base/log.h"
#include "tests/wrap.h"

#include <string.h>

// Faults are injected between the scheduler and the engine, by the linker's --wrap.
static SDL_atomic_t steps_until_loss, planes_until_full;
// NOLINTBEGIN(bugprone-reserved-identifier)
static bool strikes(SDL_atomic_t *countdown)
{
    return SDL_AtomicGet(countdown) > 0 && SDL_AtomicAdd(countdown, -1) == 1;
}

WRAP(bool, worker_step, (Worker * worker, Error *error))
{
    return strikes(&steps_until_loss) ? error_set(error, ERROR_RUNNING, "the device is lost")
                                      : __real_worker_step(worker, error);
}

WRAP(bool, planes_create,
     (Queue * queue, size_t count, Features features, MemoryKind kind, SamplePlanes *planes, Error *error))
{
    return kind == MEMORY_DEVICE && strikes(&planes_until_full)
               ? error_no_memory(error, "samples")
               : __real_planes_create(queue, count, features, kind, planes, error);
}

// OpenGL reports `gl_fault` to as many checks as `gl_faults` says. A check reads until there is no error.
static GLenum gl_fault;
static int gl_faults;

WRAP(GLenum, glGetError, (void))
{
    static bool has_reported;
    has_reported = !has_reported && gl_faults > 0;
    gl_faults -= has_reported;
    return has_reported ? gl_fault : __real_glGetError();
}
// NOLINTEND(bugprone-reserved-identifier)

static void a_lost_or_full_device_leaves_the_work_to_the_others(void **state)
{
    (void)state;
    ExplorerOptions three = options;
    three.scheduler.devices = (DeviceList){3, {DEVICE_CPU, DEVICE_CPU, DEVICE_CPU}};
    open_with(three, AT_I("1e30"));
    driver_settle(explorer);
    SDL_AtomicSet(&steps_until_loss, 2);
    act("click 4 key ctrl+s");
    assert_int_equal(explorer->canvas->status.scheduler.devices.count, 2);
    SDL_AtomicSet(&planes_until_full, 1);
    act("search --name Mandelscope windowsize --sync 500 300");
    assert_int_equal(explorer->canvas->status.scheduler.devices.count, 1);
    assert_non_null(strstr(explorer->status.message, "carrying on"));
    assert_near(depth(), 30 * log2(10) + 0.5, 1e-9);
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.002);

    // With none left the window gives up, and says why.
    Error error = {0};
    SDL_AtomicSet(&steps_until_loss, 1);
    x_server_send("click 4");
    for (int frame = 0; main_window_frame(driver_window, &error); frame++)
        assert_true(frame < 20000);
    assert_string_equal(error.text, "the device is lost");
}

static void a_screenshot_that_cannot_be_saved_says_so(void **state)
{
    (void)state;
    char folder[PATH_CAPACITY];
    SDL_strlcpy(folder, scratch_file("a-file", "not a folder"), sizeof folder);
    ExplorerOptions blocked = options;
    blocked.capture_folder = folder;
    open_with(blocked, VALLEY);
    act("key F12");
    assert_true(explorer->status.message_is_error);
    assert_non_null(strstr(explorer->status.message, "a-file"));
}

static void notices_that_come_together_are_all_shown(void **state)
{
    (void)state;
    open_settled(VALLEY);
    log_notice("the first");
    log_notice("the second");
    driver_frame();
    assert_string_equal(explorer->status.message, "the first");
    driver_frame();
    assert_string_equal(explorer->status.message, "the second");
}

static void closing_a_canvas_under_the_panels_causes_no_gl_error(void **state)
{
    (void)state;
    open_settled(VALLEY);
    act("key Tab i");
    unsigned gl_errors = gl_error_count();
    Error error;
    assert_ok(explorer_draw(explorer, &error), error);
    canvas_close(explorer->inset.canvas);
    explorer->inset.canvas = NULL;
    explorer->inset.is_wanted = false;
    panels_draw(driver_window->panels);
    assert_ok(gl_check("drawing the panels", &error), error);
    act("key i i i");
    assert_true(explorer->inset.canvas->status.complete);
    assert_int_equal(gl_error_count(), gl_errors);
}

static void no_device_is_blamed_for_a_gl_error(void **state)
{
    (void)state;
    ExplorerOptions two = options;
    two.scheduler.devices = (DeviceList){2, {DEVICE_CPU, DEVICE_CPU}};
    open_with(two, VALLEY);
    driver_settle(explorer);
    gl_fault = GL_OUT_OF_MEMORY;
    gl_faults = 1;
    Error error;
    assert_ok(explorer_update(explorer, 0, &error), error);
    assert_int_equal(explorer->canvases_lost, 1);
    driver_settle(explorer);
    assert_true(explorer->status.complete);
    assert_int_equal(explorer->canvas->status.scheduler.devices.count, 2);
}

static void no_gl_error_ends_the_window_or_loses_the_view(void **state)
{
    (void)state;
    open_settled(AT_I("1e30"));
    const GLenum faults[] = {GL_INVALID_VALUE, GL_OUT_OF_MEMORY};
    for (size_t i = 0; i < SDL_arraysize(faults); i++) {
        gl_fault = faults[i];
        gl_faults = 1;
        act("click 4");
        assert_int_equal(gl_faults, 0);
        assert_true(explorer->status.complete);
    }
    glEnable(0); // a real one
    driver_settle(explorer);

    // Memory that stays short makes it wait for the user.
    for (int lost = explorer->canvases_lost; explorer->canvases_lost < 2; lost = explorer->canvases_lost) {
        Error error;
        gl_faults = 0;
        while (!explorer->canvas->status.is_current)
            assert_ok(explorer_update(explorer, 0, &error), error);
        explorer->canvases_lost = lost;
        gl_faults = 1;
        assert_ok(explorer_update(explorer, 0, &error), error);
        assert_int_equal(explorer->canvases_lost, lost + 1);
    }
    driver_settle(explorer);
    assert_true(explorer->status.message_is_error && explorer->navigation.paused);
    act("click 4");
    assert_near(depth(), 30 * log2(10) + 1.5, 1e-9);
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.002);
}

static int end_faults(void **state)
{
    gl_faults = 0;
    return close_window(state);
}

int run_faults_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_lost_or_full_device_leaves_the_work_to_the_others, end_faults),
        cmocka_unit_test_teardown(a_screenshot_that_cannot_be_saved_says_so, end_faults),
        cmocka_unit_test_teardown(notices_that_come_together_are_all_shown, end_faults),
        cmocka_unit_test_teardown(closing_a_canvas_under_the_panels_causes_no_gl_error, end_faults),
        cmocka_unit_test_teardown(no_device_is_blamed_for_a_gl_error, end_faults),
        cmocka_unit_test_teardown(no_gl_error_ends_the_window_or_loses_the_view, end_faults),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
