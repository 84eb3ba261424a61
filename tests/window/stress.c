// Input that comes fast, at random, or while the window is busy.
#include "tests/window/session.h"

#include "render/base/clock.h"
#include "tests/window/random_input.h"

#include <string.h>

enum { ROUNDS = 2 };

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
    explorer_set_preferences(explorer, (ExplorerPreferences){2, 1, false, 0.5});
    driver_settle(explorer);
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.005);
    close_window(NULL);
    assert_true(platform_remove(scratch_path("settings/settings.txt")));
}

static void waiting_in_an_idle_window_comes_to_an_end(void **state)
{
    (void)state;
    open_settled(VALLEY);
    while (main_window_wait(driver_window))
        driver_frame();
    assert_true(explorer_is_idle(explorer));
}

int run_stress_tests(void)
{
    const struct CMUnitTest tests[] = {
        window_test(fifty_wheel_steps_a_resize_storm_and_one_pixel),
        window_test(input_is_answered_during_a_long_reference_and_esc_stops_it),
        window_test(any_run_of_actions_settles_on_renders_picture),
        window_test(every_key_and_panel_at_real_speed_leaves_the_window_sound),
        window_test(waiting_in_an_idle_window_comes_to_an_end),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
