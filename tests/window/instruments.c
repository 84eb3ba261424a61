// The double-click, the menu, the read-out, the marks, morphs, Misiurewicz points and the stored history.
#include "tests/window/session.h"

#include "render/base/clock.h"
#include "tests/wrap.h"

#include <string.h>

static char drawn[4096]; // the last frame's text, with a semicolon after each piece
static GuiPoint path[READOUT_POINTS];
static int path_count;
static bool path_is_in_window;

static void note_drawn(const char *text)
{
    SDL_strlcat(drawn, text, sizeof drawn);
    SDL_strlcat(drawn, ";", sizeof drawn);
}

// NOLINTBEGIN(bugprone-reserved-identifier)
WRAP(void, gui_begin_frame, (const GuiScreen *screen))
{
    drawn[0] = '\0';
    path_count = 0;
    __real_gui_begin_frame(screen);
}

WRAP(void, gui_text, (uint32_t colour, const char *text))
{
    note_drawn(text);
    __real_gui_text(colour, text);
}

WRAP(void, gui_figure, (const char *label, const char *value, float label_width))
{
    note_drawn(label);
    note_drawn(value);
    __real_gui_figure(label, value, label_width);
}

WRAP(void, gui_draw_mark, (GuiPoint point, const char *text, bool is_chosen))
{
    note_drawn(is_chosen ? "chosen" : "mark");
    note_drawn(text);
    __real_gui_draw_mark(point, text, is_chosen);
}

WRAP(void, gui_draw_path, (const GuiPoint *points, int count, bool is_in_window))
{
    memcpy(path, points, (size_t)count * sizeof *points);
    path_count = count;
    path_is_in_window = is_in_window;
    __real_gui_draw_path(points, count, is_in_window);
}
// NOLINTEND(bugprone-reserved-identifier)

#define assert_drawn(text)    \
    if (!strstr(drawn, text)) \
    fail_msg("'%s' is not in '%s'", text, drawn)

static const Location *shown(void)
{
    return &explorer->navigation.location;
}

// As act, until the panels too have used their input, and with no time for flights or easing.
static void work(const char *command)
{
    x_server_send("%s", command);
    explorer->frames_due = 1;
    for (int calm = 0; calm < 2; calm = explorer_is_idle(explorer) ? calm + 1 : 0) {
        explorer->navigation.transition.elapsed += 100;
        if (calm == 0)
            main_window_wait(driver_window);
        explorer->frame_started_ms -= 500;
        driver_frame();
        const PanelInput *input = &driver_window->panels->input;
        explorer->frames_due = input->count + input->pause_frames;
    }
}

static void open_with_status_line(LocationEdit edit)
{
    ExplorerOptions roomy = options;
    roomy.width = 360;
    roomy.height = 200;
    open_with(roomy, edit);
    work("key Tab");
}

static void a_double_click_zooms_about_the_pointer(void **state)
{
    (void)state;
    open_settled(AT_I("1e4"));
    View point;
    point_at_pixel(&point, 170, 50);
    double start = depth();
    work("mousemove 170 50 click --repeat 2 --delay 1 1");
    assert_near(depth(), start + 2, 1e-9);
    assert_point_at(&point, 50.5, -29.5);
    work("mousemove 20 20 keydown shift click --repeat 2 --delay 1 1 keyup shift");
    assert_near(depth(), start, 1e-9);
    work("mousemove 90 90 mousedown 1 mousemove 99 90 mouseup 1 click 1"); // a drag and a click are no pair
    assert_near(depth(), start, 1e-9);
    view_clear(&point);
}

static void the_menu_acts_where_it_was_opened(void **state)
{
    (void)state;
    open_with_status_line((LocationEdit){.re = "-0.3", .im = "0.5", .zoom = "1.5", .iterations = "30"});
    double start = depth();
    work("mousemove 191 60 click 3"); // on the minibrot of period 4
    assert_true(driver_window->panels->menu.is_open);
    assert_near(depth(), start, 0);
    work("mousemove 100 24");
    work("click 1");
    assert_false(driver_window->panels->menu.is_open);
    assert_near(mpfr_get_d(shown()->view.im, MPFR_RNDN), 1.0322471089228318, 1e-14);
    assert_drawn("Period;4;");

    work("mousemove 180 100 key shift+F10");
    work("key Home Down Down Down Down Down Return");
    assert_true(shown()->view.is_julia);
    assert_drawn("Julia set of;-0.156");
    work("click 3");
    work("key Escape");
    assert_false(driver_window->panels->menu.is_open || driver_window->panels->input.has_keyboard);
}

static void the_readout_and_the_orbit_follow_the_pointer(void **state)
{
    (void)state;
    open_settled((LocationEdit){.re = "-0.0125", .im = "0.0125", .zoom = "1", .iterations = "100"});
    assert_null(strstr(drawn, "Count"));
    work("key o mousemove 80 80");
    assert_drawn("Re;-1.00;Im;0.00;Count;never escapes;Distance;none;Period;2;");
    work("mousemove 160 80"); // 0, 1, 2, 5, 26, 677
    assert_drawn("Re;1.00;Im;0.00;Count;5;Distance;about ");
    assert_true(path_count >= 4 && !path_is_in_window);
    assert_near(path[2].x, 200.5, 0.01);
    work("key o");
    assert_true(path_count == 0 && !strstr(drawn, "Count"));
}

static void the_readout_works_deep_in_the_ship(void **state)
{
    (void)state;
    open_settled(
        (LocationEdit){.re = "-2", .im = "0", .zoom = "1e100", .iterations = "200", .formula = "ship"});
    work("key o mousemove 200 40");
    assert_drawn("Re;-1.999999 [86] 9999999799;");
    assert_drawn("Count;171;");
    assert_true(path_count > 160 && path_is_in_window);
}

static void a_mark_shows_where_the_key_or_a_click_will_go(void **state)
{
    (void)state;
    open_settled((LocationEdit){.re = "0", .im = "1", .zoom = "1e16", .iterations = "100"});
    assert_int_equal(explorer_marks(explorer).count, 0);
    work("key ctrl+m");
    for (int by_click = 0; by_click < 2; by_click++) {
        VisibleMarks marks = explorer_marks(explorer);
        assert_true(marks.count > 3);
        MinibrotPlace place = marks.places[1 + by_click];
        char text[64];
        snprintf(text, sizeof text, "mousemove %d %d", (int)place.x + WIDTH / 2, (int)place.y + HEIGHT / 2);
        work(text);
        snprintf(text, sizeof text, "chosen;%d;", (int)place.period);
        assert_drawn(text);
        work(by_click ? "click --repeat 2 --delay 1 1" : "key m");
        assert_int_equal(shown()->period, place.period);
        assert_true(depth() > 90);
        work("key BackSpace");
    }
    work("key ctrl+m");
    assert_null(strstr(drawn, "mark"));
}

static void a_morph_stops_at_the_chosen_share_and_repeats(void **state)
{
    (void)state;
    open_settled((LocationEdit){.re = "0", .im = "1", .zoom = "1e4", .iterations = "150"});
    double start = depth();
    work("key ctrl+m");
    MinibrotPlace place = explorer_marks(explorer).places[2];
    x_server_send("key ctrl+m mousemove %d %d", (int)place.x + WIDTH / 2, (int)place.y + HEIGHT / 2);
    work("key m");
    double whole_way = depth() - start;
    work("key BackSpace shift+F10");
    work("key Home Down Down Return");
    work("key 7 5 Return");
    work("key Escape");
    work("key shift+m");
    assert_near(depth(), start + 0.75 * whole_way, 1e-6);
    start = depth();
    work("mousemove 0 0 key r");
    assert_true(shown()->period > place.period && depth() > start + 5);
}

static void the_key_lands_on_a_misiurewicz_point(void **state)
{
    (void)state;
    open_with_status_line((LocationEdit){.re = "0.0005", .im = "1.0002", .zoom = "1e3", .iterations = "60"});
    work("mousemove 157 112 key z");
    assert_true(mpfr_zero_p(shown()->view.re) && mpfr_cmp_si(shown()->view.im, 1) == 0);
    assert_drawn("Preperiod;2;\xc2\xb7;Period;2;");
    work("key Left");
    assert_null(strstr(drawn, "eriod"));
}

static void reopen(LocationEdit edit)
{
    driver_close();
    open_with(options, edit);
    panels_restore_history(driver_window->panels);
    for (double began = clock_ms(); !driver_window->panels->persistence.has_history; driver_frame())
        assert_true(clock_ms() - began < 60000);
}

static void back_and_forward_survive_a_restart(void **state)
{
    (void)state;
    reopen(AT_I("1e20"));
    double deep = depth();
    work("key Home j BackSpace");
    driver_close();
    open_with(options, AT_I("5")); // as a benchmark does, which must change nothing
    reopen((LocationEdit){0});     // at home, where it was closed
    work("key shift+BackSpace");
    assert_true(shown()->view.is_julia);
    work("key BackSpace BackSpace");
    assert_near(depth(), deep, 1e-9);

    reopen(AT_I("100")); // elsewhere, so Back leads to where it was closed
    assert_false(explorer->navigation.history.forward.count > 0);
    work("key BackSpace");
    assert_near(depth(), deep, 1e-9);

    driver_close();
    scratch_file("settings/history.txt", "not a history");
    reopen(AT_I("100"));
    assert_int_equal(explorer->navigation.history.back.count, 0);
    assert_int_equal(platform_path_facts(scratch_path("settings/history.txt.damaged")).size, 13);
}

int run_instruments_tests(void)
{
    const struct CMUnitTest tests[] = {
        window_test(a_double_click_zooms_about_the_pointer),
        window_test(the_menu_acts_where_it_was_opened),
        window_test(the_readout_and_the_orbit_follow_the_pointer),
        window_test(the_readout_works_deep_in_the_ship),
        window_test(a_mark_shows_where_the_key_or_a_click_will_go),
        window_test(a_morph_stops_at_the_chosen_share_and_repeats),
        window_test(the_key_lands_on_a_misiurewicz_point),
        window_test(back_and_forward_survive_a_restart),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
