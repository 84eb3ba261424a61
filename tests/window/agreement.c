// What the window shows, against what `render` makes.
#include "render/colour/looks.h"
#include "tests/window/session.h"

#include <string.h>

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

// The second look has other stripes than the first, and the last has none.
static void looks_equal_render_and_hold_only_their_statistics(void **state)
{
    (void)state;
    static const char *const names[] = {"Peacock", "Gold", "Lanterns", "Ink"};
    open_settled((LocationEdit){.re = "-0.16", .im = "1.035", .zoom = "100", .iterations = "200"});
    for (size_t i = 0; i < SDL_arraysize(names); i++) {
        Colouring colouring = explorer->navigation.location.colouring;
        look_apply(look_index(names[i]), &colouring);
        explorer_set_colouring(explorer, &colouring);
        driver_settle(explorer);
        assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.005);
        const Store *store = scheduler_thread_store(explorer->canvas->scheduler_thread);
        assert_int_equal(planes_features(&store->planes) & FEATURE_STATISTICS,
                         colouring_statistics(&colouring).features);
    }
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
    assert_near(dive_sharpness("0.01", "0.02", "\"seconds\": 0.5,"), 1, 0.02);
    assert_near(dive_sharpness("15", "1000", "\"seconds\": 0.0,"), 0, 0.4);
}

int run_agreement_tests(void)
{
    const struct CMUnitTest tests[] = {
        window_test(a_screenshot_equals_render_and_reopens_to_the_same_view),
        window_test(antialiasing_converges_to_render_and_then_all_is_idle),
        window_test(panning_ten_screens_gives_the_picture_of_a_fresh_load),
        window_test(a_palette_change_shows_without_any_iteration),
        window_test(looks_equal_render_and_hold_only_their_statistics),
        window_test(synchronous_running_gives_the_same_picture),
        window_test(an_imported_mapping_stays_at_its_place),
        window_test(the_dive_benchmark_tells_sharp_frames_from_blurred),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
