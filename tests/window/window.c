// The real window on the CPU, under Xvfb, with input that xdotool sends through the X server.
#include "app/panels/panels_state.h"
#include "render/base/clock.h"
#include "render/base/log.h"
#include "tests/panels/x_server.h"
#include "tests/scratch.h"
#include "tests/window/driver.h"
#include "tests/window/random_input.h"
#include "tests/wrap.h"

#include <SDL_clipboard.h>
#include <string.h>

enum { WIDTH = 240, HEIGHT = 160, ROUNDS = 2, SKIP = 77 };

static const ExplorerOptions options = {
    .width = WIDTH, .height = HEIGHT, .scheduler.devices = {1, {DEVICE_CPU}}};
static Explorer *explorer;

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

// With no window manager the window stays in the screen's corner, so that their coordinates are the same.
static void open_with(ExplorerOptions given, LocationEdit edit)
{
    explorer = driver_open(given, edit);
    SDL_SetWindowPosition(explorer->gl_window.window, 0, 0);
    panels_act(driver_window->panels, ACTION_TOGGLE_PANELS);
    driver_frame();
    x_server_send("mousemove 1 1 mousemove %d %d search --name Mandelscope windowfocus --sync", WIDTH / 2,
                  HEIGHT / 2);
    driver_frame();
}

static void open_settled(LocationEdit edit)
{
    open_with(options, edit);
    driver_settle(explorer);
    assert_true(explorer->status.complete);
}

static int close_window(void **state)
{
    (void)state;
    gl_faults = 0;
    driver_close();
    explorer = NULL;
    return 0;
}

static void act(const char *command)
{
    x_server_send("%s", command);
    driver_settle(explorer);
}

static double depth(void)
{
    return magnitude_log2(explorer->navigation.location.view.zoom);
}

static void assert_point_at(const View *point, double x, double y)
{
    double found_x, found_y;
    view_locate(&explorer->navigation.location.view, explorer->gl_window.height, point->re, point->im,
                &found_x, &found_y);
    assert_near(found_x, x, 1e-4);
    assert_near(found_y, y, 1e-4);
}

// The point in the middle of a pixel. The caller clears it.
static void point_at_pixel(View *point, int x, int y)
{
    view_init(point);
    view_copy(point, &explorer->navigation.location.view);
    view_pan(point, HEIGHT, x + 0.5 - WIDTH / 2.0, y + 0.5 - HEIGHT / 2.0);
}

static void the_point_under_the_pointer_stays_put_at_1e300(void **state)
{
    (void)state;
    open_settled(AT_I("1e300"));
    View point;
    point_at_pixel(&point, 170, 50);
    double start = depth();
    act("mousemove 170 50 click --repeat 6 --delay 1 4");
    assert_near(depth(), start + 3, 1e-9);
    assert_point_at(&point, 50.5, -29.5);

    x_server_send("mousedown 3");
    while (depth() < start + 4)
        driver_frame();
    act("mouseup 3");
    assert_point_at(&point, 50.5, -29.5);

    act("mousedown 1 mousemove 100 120 mouseup 1");
    assert_point_at(&point, -19.5, 40.5);
    view_clear(&point);
}

static void a_screenshot_equals_render_and_reopens_to_the_same_view(void **state)
{
    (void)state;
    open_settled(AT_I("1e100"));
    act("click 4 key Left key plus key q");
    act("key ctrl+s");
    const char *path = driver_saved_path(explorer);
    assert_near(agreement_with_render(path, 1, &options), 1, 0.002);

    View here;
    view_init(&here);
    view_copy(&here, &explorer->navigation.location.view);
    act("key Home");
    assert_near(depth(), log2(1.6), 1e-9);
    SDL_Event drop = {.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path)}};
    assert_int_equal(SDL_PushEvent(&drop), 1);
    driver_settle(explorer);
    assert_point_at(&here, 0, 0);
    assert_near(depth(), magnitude_log2(here.zoom), 1e-9);
    assert_near(explorer->navigation.location.view.matrix.xy, sin(7.5 * acos(-1) / 180), 1e-9);
    view_clear(&here);
}

static void antialiasing_converges_to_render_and_then_all_is_idle(void **state)
{
    (void)state;
    ExplorerOptions smooth = options;
    smooth.samples = 5;
    open_with(smooth, VALLEY);
    driver_settle(explorer);
    assert_int_equal(explorer->canvas->painter.passes, 5);
    uint64_t iterations = explorer->canvas->status.scheduler.iterations;
    const char *path = driver_screenshot(explorer);
    assert_int_equal(explorer->canvas->status.scheduler.iterations, iterations);
    double smoothed = agreement_with_render(path, 5, &options);
    assert_near(smoothed, 1, 0.03); // `render` passes over pixels that look flat
    assert_true(agreement_with_render(path, 1, &options) < smoothed - 0.1);
}

static void panning_ten_screens_gives_the_picture_of_a_fresh_load(void **state)
{
    (void)state;
    open_settled((LocationEdit){.re = "0", .im = "1", .zoom = "1e60"});
    // Start ten screens to the left of the detail, and end on it.
    Location start;
    location_init(&start);
    view_copy(&start.view, &explorer->navigation.location.view);
    view_pan(&start.view, HEIGHT, -10 * WIDTH, 0);
    explorer_go_to(explorer, &start);
    location_clear(&start);
    driver_settle(explorer);
    for (int drag = 0; drag < 12; drag++) {
        x_server_send("mousemove 220 80 mousedown 1 mousemove 20 80 mouseup 1");
        driver_frame();
    }
    driver_settle(explorer);
    char panned[PATH_CAPACITY];
    SDL_strlcpy(panned, driver_screenshot(explorer), sizeof panned);
    uint64_t limit = explorer->navigation.location.limit;

    close_window(NULL);
    open_settled((LocationEdit){.re = "0", .im = "1", .zoom = "1e60"});
    assert_int_equal(explorer->navigation.location.limit, limit);
    assert_near(agreement_of_files(panned, driver_screenshot(explorer)), 1, 0.002);
}

static void a_palette_change_shows_without_any_iteration(void **state)
{
    (void)state;
    open_settled(VALLEY);
    char before[PATH_CAPACITY];
    SDL_strlcpy(before, driver_screenshot(explorer), sizeof before);
    uint64_t iterations = explorer->canvas->status.scheduler.iterations;
    act("key p");
    const char *after = driver_screenshot(explorer);
    assert_int_equal(explorer->canvas->status.scheduler.iterations, iterations);
    assert_true(agreement_of_files(before, after) < 0.5);
    assert_near(agreement_with_render(after, 1, &options), 1, 0.002);
}

static void fifty_wheel_steps_a_resize_storm_and_one_pixel(void **state)
{
    (void)state;
    open_settled(AT_I("1e10"));
    double start = depth();
    act("click --repeat 50 --delay 0 4");
    assert_near(depth(), start + 25, 1e-9);
    act("click --repeat 50 --delay 0 5");

    uint64_t seed = 5;
    for (int i = 0; i < 10; i++) {
        int sides[4];
        for (int j = 0; j < 4; j++)
            sides[j] = (int)random_between(&seed, 1, 400);
        x_server_send("search --name Mandelscope windowsize %%1 %d %d windowsize %%1 %d %d", sides[0],
                      sides[1], sides[2], sides[3]);
        driver_frame();
    }
    act("search --name Mandelscope windowsize --sync 1 1");
    assert_int_equal(explorer->status.width * explorer->status.height, 1);
    assert_true(explorer->status.complete);

    // Another size than the program asked for.
    act("search --name Mandelscope windowsize --sync 301 97");
    assert_int_equal(explorer->status.width, 301);
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.002);
}

static void a_view_far_out_can_be_saved_and_left(void **state)
{
    (void)state;
    open_settled((LocationEdit){.zoom = "1e-6"});
    act("mousemove 230 10 mousedown 1 mousemove 10 150 mouseup 1");
    act("key j");
    Location reopened;
    Error error;
    location_init(&reopened);
    assert_ok(location_load(&reopened, driver_screenshot(explorer), NULL, &error), error);
    act("key j");
    assert_ok(location_load(&reopened, driver_screenshot(explorer), NULL, &error), error);
    assert_near(magnitude_log2(reopened.view.zoom), VIEW_MIN_ZOOM_LOG10 * log2(10), 1e-6);
    location_clear(&reopened);
    act("key BackSpace key BackSpace key BackSpace");
    assert_near(mpfr_get_d(explorer->navigation.location.view.re, MPFR_RNDN), -0.5, 0);
}

static void input_is_answered_during_a_long_reference_and_esc_stops_it(void **state)
{
    (void)state;
    // A chaotic real orbit never escapes, and at this depth takes minutes to come round.
    open_with(options,
              (LocationEdit){.re = "-1.9999", .im = "0", .zoom = "1e100000", .iterations = "1000000000"});
    while (!explorer->status.activity || strcmp(explorer->status.activity, "Reference") != 0)
        driver_frame();
    double start = depth();
    x_server_send("click 5");
    driver_frame();
    assert_true(depth() < start);
    while (!explorer->navigation.velocity.at_rest)
        driver_frame();

    panels_act(driver_window->panels, ACTION_SCREENSHOT);
    assert_non_null(strstr(explorer->status.message, "once the picture is finished"));

    x_server_send("key Escape");
    double pressed = clock_ms();
    driver_settle(explorer);
    print_message("idle %.0f ms after Esc\n", clock_ms() - pressed);
    assert_false(explorer->status.complete);
    assert_int_equal(explorer->canvas->status.scheduler.references_made, 0);
    act("key Home");
    assert_true(explorer->status.complete);
}

static void box_zoom_rotation_and_history(void **state)
{
    (void)state;
    open_settled(VALLEY);
    View point;
    point_at_pixel(&point, 60, 50);
    double start = depth();
    act("mousemove 30 40 keydown shift mousedown 1 mousemove 90 60 mouseup 1 keyup shift");
    assert_near(depth(), start + 2, 1e-9);
    assert_point_at(&point, 0, 0);
    act("key alt+Left");
    assert_near(depth(), start, 1e-9);
    act("click 1 key u"); // neither moves the view, so the way forward stays
    act("key alt+Right");
    assert_point_at(&point, 0, 0);
    view_clear(&point);

    point_at_pixel(&point, 180, 79);
    act("mousemove 180 79 keydown ctrl mousedown 1 mousemove 119 19 mouseup 1 keyup ctrl");
    assert_point_at(&point, -0.5, -60.5);
    view_clear(&point);
}

static void copy_and_paste_and_the_limit_keys(void **state)
{
    (void)state;
    open_settled(AT_I("1e50"));
    act("key Prior key ctrl+c key Home");
    assert_int_equal(explorer->status.limit_source, LIMIT_AUTOMATIC);
    act("key ctrl+v");
    assert_near(depth(), 50 * log2(10), 1e-9);
    assert_int_equal(explorer->navigation.location.limit, 10000);

    assert_int_equal(SDL_SetClipboardText("not a location"), 0);
    act("key ctrl+v");
    assert_true(explorer->status.message_is_error);
    assert_near(depth(), 50 * log2(10), 1e-9);
}

static void the_find_key_flies_to_the_minibrot(void **state)
{
    (void)state;
    open_settled((LocationEdit){.re = "-1.755", .im = "0", .zoom = "10"});
    act("key m");
    assert_int_equal(explorer->navigation.location.period, 3);
    assert_near(mpfr_get_d(explorer->navigation.location.view.re, MPFR_RNDN), -1.7548776662466927, 1e-9);
    assert_true(depth() > log2(20));
}

static void the_julia_inset_follows_the_pointer_and_can_be_entered(void **state)
{
    (void)state;
    open_settled((LocationEdit){0});
    View point;
    point_at_pixel(&point, 100, 70);
    act("key i");
    act("mousemove 100 70");
    assert_true(explorer->inset.canvas->status.complete);
    assert_true(mpfr_equal_p(explorer->inset.canvas->view.julia_re, point.re));
    act("key j");
    assert_true(explorer->navigation.location.view.is_julia &&
                mpfr_equal_p(explorer->navigation.location.view.julia_im, point.im));
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.002);
    act("key j");
    assert_false(explorer->navigation.location.view.is_julia);
    assert_point_at(&point, -19.5, -9.5);
    view_clear(&point);
}

static void an_inset_that_comes_back_never_shows_the_old_constant(void **state)
{
    (void)state;
    open_settled((LocationEdit){0});
    View point;
    point_at_pixel(&point, 100, 70);
    act("key i");
    act("key i mousemove 100 70");
    explorer_act(explorer, ACTION_JULIA_INSET);
    const Canvas *canvas = explorer->inset.canvas;
    do {
        driver_frame();
        assert_true(mpfr_equal_p(canvas->view.julia_re, point.re));
        assert_int_equal(canvas->pixels.width > 0, canvas->status.is_current);
    } while (!canvas->status.complete);
    view_clear(&point);
}

static void the_autopilot_stays_on_detail(void **state)
{
    (void)state;
    open_settled((LocationEdit){0});
    explorer->preferences.flight_speed = 4;
    explorer->navigation.autopilot.seed = 1;
    x_server_send("mousemove 135 25 key a");
    for (int frame = 0; depth() < 12; frame++) {
        assert_true(frame < 20000);
        driver_frame();
        main_window_wait(driver_window);
    }
    act("key Escape");
    assert_false(explorer->status.autopilot);
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.05);
}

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

static void synchronous_running_gives_the_same_picture(void **state)
{
    (void)state;
    ExplorerOptions synchronous = options;
    synchronous.scheduler.synchronous = true;
    open_with(synchronous, AT_I("1e30"));
    act("click 4");
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.002);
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

static void letter_keys_work_on_a_cyrillic_keyboard(void **state)
{
    (void)state;
    open_settled(VALLEY);
    SDL_Event press = {.key = {.type = SDL_KEYDOWN, .keysym = {.scancode = SDL_SCANCODE_P, .sym = 0x437}}};
    assert_int_equal(SDL_PushEvent(&press), 1);
    driver_settle(explorer);
    assert_string_equal(explorer->navigation.location.colouring.layers[0].palette.name,
                        palette_builtin_name(1));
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

static void any_run_of_actions_settles_on_renders_picture(void **state)
{
    (void)state;
    const Action actions[] = {
        ACTION_PAN_LEFT, ACTION_PAN_UP,     ACTION_PAN_RIGHT,  ACTION_PAN_DOWN,        ACTION_ZOOM_IN,
        ACTION_ZOOM_OUT, ACTION_FLY_IN,     ACTION_TURN_LEFT,  ACTION_UPRIGHT,         ACTION_BACK,
        ACTION_FORWARD,  ACTION_LIMIT_UP,   ACTION_LIMIT_DOWN, ACTION_LIMIT_AUTOMATIC, ACTION_NEXT_PALETTE,
        ACTION_CANCEL,   ACTION_JULIA_INSET};
    uint64_t seed = 1;
    open_with(options, AT_I("1e25"));
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 12; i++) {
            panels_act(driver_window->panels, actions[random_bits(&seed) % SDL_arraysize(actions)]);
            for (uint64_t frames = random_bits(&seed) % 4; frames > 0; frames--)
                driver_frame();
        }
        assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.005);
    }
}

static bool send_every_key(void *context, const Progress *progress, Error *error)
{
    (void)progress;
    RandomInput *input = context;
    bool ok = true;
    while (ok && input->passes == 0) {
        char *line = random_input_next(input, error);
        ok = line && xdotool_run(line, NULL, 0, error);
        free(line);
    }
    return ok;
}

// The input comes from another thread, so that it waits for no frame.
static void every_key_and_panel_at_real_speed_leaves_the_window_sound(void **state)
{
    (void)state;
    Error error;
    assert_ok(folder_make(scratch_path("settings"), &error), error);
    scratch_file("settings/settings.txt", RANDOM_INPUT_SETTINGS);
    ExplorerOptions large = options;
    large.width = 480;
    large.height = 360;
    open_with(large, AT_I("1e25"));
    panels_act(driver_window->panels, ACTION_TOGGLE_PANELS);
    unsigned gl_errors = gl_error_count();
    RandomInput input = {.seed = 2, .width = large.width, .height = large.height};
    Task sender = {0};
    task_start(&sender, "input", send_every_key, &input, false);
    bool ok = true;
    while (ok && !task_is_done(&sender)) {
        ok = main_window_frame(driver_window, &error);
        main_window_wait(driver_window);
    }
    assert_ok(task_finish(&sender, &error) && ok, error);
    do
        driver_frame();
    while (driver_window->panels->input.count > 0);
    assert_false(explorer->quitting);
    assert_int_equal(gl_error_count(), gl_errors);

    Location valley;
    location_make(&valley, VALLEY);
    explorer_go_to(explorer, &valley);
    location_clear(&valley);
    explorer_set_preferences(explorer, (ExplorerPreferences){2, 1, false});
    driver_settle(explorer);
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.005);
    close_window(NULL);
    assert_true(platform_remove(scratch_path("settings/settings.txt")));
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

static void waiting_in_an_idle_window_comes_to_an_end(void **state)
{
    (void)state;
    open_settled(VALLEY);
    while (main_window_wait(driver_window))
        driver_frame();
    assert_true(explorer_is_idle(explorer));
}

static void dropped_text_is_read_as_a_whole(void **state)
{
    (void)state;
    open_settled(VALLEY);
    const char *lines[] = {"Re: -1.25", "Im: 0.125", "Zoom: 64"};
    for (size_t i = 0; i < SDL_arraysize(lines); i++) {
        SDL_Event drop = {.drop = {.type = SDL_DROPTEXT, .file = SDL_strdup(lines[i])}};
        assert_int_equal(SDL_PushEvent(&drop), 1);
        driver_frame();
        assert_false(explorer->status.message_is_error);
    }
    assert_int_equal(SDL_PushEvent(&(SDL_Event){.type = SDL_DROPCOMPLETE}), 1);
    driver_settle(explorer);
    assert_near(mpfr_get_d(explorer->navigation.location.view.re, MPFR_RNDN), -1.25, 0);
    assert_near(mpfr_get_d(explorer->navigation.location.view.im, MPFR_RNDN), 0.125, 0);
    assert_near(depth(), 6, 1e-9);
}

static void each_limit_of_zoom_is_announced(void **state)
{
    (void)state;
    open_settled((LocationEdit){.zoom = "0.5"});
    act("click 5");
    assert_null(strstr(explorer->status.message, "limit"));
    act("click --repeat 3 5");
    act("key minus");
    assert_non_null(strstr(explorer->status.message, "limit of zooming out"));

    explorer_paste(explorer, "Re: 1\nIm: 0\nZoom: 1E10000000\n");
    x_server_send("key plus");
    do
        driver_frame();
    while (!explorer->navigation.velocity.at_rest);
    assert_string_equal(explorer->status.message, "This is the limit of zoom, 1e10000000.");
}

// As Kalles Fraktaler writes it for a place with a million iterations.
#define IMPORTED                                                                \
    "Re: 0\nIm: 1\nZoom: 1E30\nIterations: 5000\nIterDiv: 18\nColorMethod: 0\n" \
    "Colors: 255,255,255,0,0,128,0,128,255,0,0,0,\n"

static void go_to_imported(void)
{
    explorer_paste(explorer, IMPORTED);
    driver_settle(explorer);
    assert_int_equal(explorer->navigation.location.colouring.layers[0].mapping, MAPPING_LINEAR);
}

static void an_imported_mapping_stays_at_its_place(void **state)
{
    (void)state;
    open_settled(VALLEY);
    const Colouring *colouring = &explorer->navigation.location.colouring;
    const char *const ways[][2] = {{"key Home", "key BackSpace"}, {"key j", "key j"}};
    go_to_imported();
    for (size_t i = 0; i < SDL_arraysize(ways); i++) {
        act(ways[i][0]);
        assert_int_equal(colouring->layers[0].mapping, MAPPING_AUTO);
        assert_int_equal(colouring->layers[0].palette.stop_count, 4);
        act(ways[i][1]);
        assert_near(colouring->layers[0].density, 1.0 / (18 * 1024), 1e-15);
    }
    explorer_open_file(explorer, scratch_file("two.map", "0 0 0\n255 255 255\n"));
    act("click --repeat 4 --delay 1 5");
    assert_near(colouring->layers[0].density, 1.0 / (18 * 1024), 1e-15);

    explorer_open_file(explorer, scratch_file("plain.kfr", "Re: -1\nIm: 0.3\nZoom: 8\n"));
    driver_settle(explorer);
    assert_int_equal(colouring->layers[0].mapping, MAPPING_AUTO);
    go_to_imported();
    explorer_paste(explorer, "Re: -1\nIm: 0.3\nZoom: 8\n");
    assert_int_equal(colouring->layers[0].mapping, MAPPING_AUTO);
    go_to_imported();
    act("click --repeat 190 --delay 0 5");
    driver_settle(explorer);
    assert_int_equal(colouring->layers[0].mapping, MAPPING_AUTO);
}

// Runs a dive in the program, and returns its sharpness.
static double dive_sharpness(const char *doublings, const char *speed, const char *seconds)
{
    const char *words[] = {PROGRAM,   "bench",        "--dive",    "--json", "--re",
                           "0",       "--im",         "1",         "--zoom", "1e30",
                           "--size",  "640x400",      "--devices", "cpu",    "--dive-doublings",
                           doublings, "--dive-speed", speed,       NULL};
    Error error;
    char text[2048] = "";
    SDL_setenv("MANDELSCOPE_SETTINGS_DIR", scratch_path("settings"), true);
    Child *child = child_start(words, CHILD_OUTPUT, &error);
    assert_ok(child, error);
    child_read(child, text, sizeof text - 1);
    assert_ok(child_finish(child, &error), error);
    assert_non_null(strstr(text, seconds));
    const char *sharpness = strstr(text, "\"sharpness\": ");
    return sharpness ? SDL_atof(strchr(sharpness, ' ')) : -1;
}

// One dive stays within its first samples, and the other outruns all of them in its only frame.
static void the_dive_benchmark_tells_sharp_frames_from_blurred(void **state)
{
    (void)state;
    assert_near(dive_sharpness("0.01", "0.02", "\"seconds\": 0.5,"), 0.99, 0.01);
    assert_near(dive_sharpness("15", "1000", "\"seconds\": 0.0,"), 0.2, 0.2);
}

#define window_test(function) cmocka_unit_test_teardown(function, close_window)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        window_test(the_point_under_the_pointer_stays_put_at_1e300),
        window_test(a_screenshot_equals_render_and_reopens_to_the_same_view),
        window_test(antialiasing_converges_to_render_and_then_all_is_idle),
        window_test(panning_ten_screens_gives_the_picture_of_a_fresh_load),
        window_test(a_palette_change_shows_without_any_iteration),
        window_test(fifty_wheel_steps_a_resize_storm_and_one_pixel),
        window_test(a_view_far_out_can_be_saved_and_left),
        window_test(input_is_answered_during_a_long_reference_and_esc_stops_it),
        window_test(box_zoom_rotation_and_history),
        window_test(copy_and_paste_and_the_limit_keys),
        window_test(the_find_key_flies_to_the_minibrot),
        window_test(the_julia_inset_follows_the_pointer_and_can_be_entered),
        window_test(an_inset_that_comes_back_never_shows_the_old_constant),
        window_test(the_autopilot_stays_on_detail),
        window_test(a_lost_or_full_device_leaves_the_work_to_the_others),
        window_test(letter_keys_work_on_a_cyrillic_keyboard),
        window_test(notices_that_come_together_are_all_shown),
        window_test(any_run_of_actions_settles_on_renders_picture),
        window_test(every_key_and_panel_at_real_speed_leaves_the_window_sound),
        window_test(closing_a_canvas_under_the_panels_causes_no_gl_error),
        window_test(no_device_is_blamed_for_a_gl_error),
        window_test(no_gl_error_ends_the_window_or_loses_the_view),
        window_test(waiting_in_an_idle_window_comes_to_an_end),
        window_test(dropped_text_is_read_as_a_whole),
        window_test(each_limit_of_zoom_is_announced),
        window_test(an_imported_mapping_stays_at_its_place),
        window_test(the_dive_benchmark_tells_sharp_frames_from_blurred),
        window_test(synchronous_running_gives_the_same_picture),
        window_test(a_screenshot_that_cannot_be_saved_says_so),
    };
    Child *server = x_server_start();
    if (!server) {
        print_message("skipped: needs Xvfb and xdotool\n");
        return SKIP;
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failures = cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
    child_kill(server);
    return failures;
}
