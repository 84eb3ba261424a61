// Moving about: the pointer, the history, finding, Julia sets and the clipboard.
#include "tests/window/session.h"

#include <SDL_clipboard.h>
#include <string.h>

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
    x_server_send("mousemove 135 25 key a");
    for (int frame = 0; depth() < 9; frame++) {
        assert_true(frame < 20000);
        driver_frame();
        main_window_wait(driver_window);
    }
    act("key Escape");
    assert_false(explorer->status.autopilot);
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.05);
}

// With no window manager the window cannot fill the screen, but SDL takes it to.
static void the_autopilot_on_the_full_screen_is_a_screen_saver(void **state)
{
    (void)state;
    open_settled((LocationEdit){0});
    x_server_send("key F11 key a");
    for (int frame = 0; !explorer->status.is_screen_saver; frame++) {
        assert_true(frame < 100);
        driver_window->screen_saver.attended_ms -= 1000;
        driver_frame();
    }
    assert_true(SDL_ShowCursor(SDL_QUERY) == SDL_DISABLE && !SDL_IsScreenSaverEnabled());
    x_server_send("mousemove 30 30");
    driver_frame();
    assert_true(explorer->status.autopilot && !explorer->status.is_screen_saver);
    assert_true(SDL_ShowCursor(SDL_QUERY) == SDL_ENABLE && SDL_IsScreenSaverEnabled());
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

int run_navigation_tests(void)
{
    const struct CMUnitTest tests[] = {
        window_test(the_point_under_the_pointer_stays_put_at_1e300),
        window_test(a_view_far_out_can_be_saved_and_left),
        window_test(box_zoom_rotation_and_history),
        window_test(copy_and_paste_and_the_limit_keys),
        window_test(the_find_key_flies_to_the_minibrot),
        window_test(the_julia_inset_follows_the_pointer_and_can_be_entered),
        window_test(an_inset_that_comes_back_never_shows_the_old_constant),
        window_test(the_autopilot_stays_on_detail),
        window_test(the_autopilot_on_the_full_screen_is_a_screen_saver),
        window_test(letter_keys_work_on_a_cyrillic_keyboard),
        window_test(dropped_text_is_read_as_a_whole),
        window_test(each_limit_of_zoom_is_announced),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
