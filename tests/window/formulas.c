// Other formulas in the window: their page, and stretching and unskewing.
#include "tests/window/session.h"

#include "app/explorer/skew.h"
#include "render/view/formula_text.h"
#include "render/view/matrix_parts.h"

static const View *shown(void)
{
    return &explorer->navigation.location.view;
}

static double stretch_ratio(void)
{
    return matrix_stretch_ratio(shown()->matrix);
}

static void assert_formula(const char *opcodes)
{
    assert_string_equal(formula_text(&shown()->formula).text, opcodes);
}

// Returns once the keys have had their effect, without waiting for the picture.
static void press(const char *keys)
{
    x_server_send("key --delay 8 %s", keys);
    for (explorer->frames_due = 2; explorer->frames_due > 0; driver_frame())
        explorer_pause(explorer);
}

// As act, with transitions at several times their speed.
static void act_quickly(const char *command)
{
    x_server_send("%s", command);
    do {
        explorer->navigation.transition.elapsed += 0.15;
        main_window_wait(driver_window);
        driver_frame();
        explorer->frames_due = 0;
    } while (!explorer_is_idle(explorer));
}

// With room for the page's grid to be laid out as usual.
static void open_for_the_page(void)
{
    ExplorerOptions roomy = options;
    roomy.width = 400;
    roomy.height = 300;
    open_with(roomy, (LocationEdit){.re = "0", .im = "1", .zoom = "300", .iterations = "20"});
    x_server_send("mousemove 5 150");
}

static void the_page_chooses_a_formula_its_power_and_a_hybrid(void **state)
{
    (void)state;
    open_for_the_page();
    press("f Right Return");
    assert_formula("absx absy sqr add");
    assert_true(shown()->matrix.yy < 0 && depth() < 2);
    press("Down Down Down Down Right Right");
    assert_int_equal(line_degree(&shown()->formula.lines[0]), 4);
    press("End Return Down Left Left Return Down Down Down Return s q r space a d d Return");
    assert_formula("absx absy sqr sqr add; sqr add");
    press("Return s q r space a d Return"); // a mistake
    assert_formula("absx absy sqr sqr add; sqr add");
    assert_int_not_equal(driver_window->panels->formula.problem.kind, ERROR_NONE);

    press(
        "Escape BackSpace BackSpace BackSpace"); // the opcodes, the second line, and both steps of the power
    assert_formula("absx absy sqr add");
    press("BackSpace");
    assert_true(view_is_quadratic(shown()) && depth() > 8);
}

static void home_and_julia_sets_keep_the_formula_and_the_seed(void **state)
{
    (void)state;
    open_for_the_page();
    press("f Down Return Down Down Down Down Return period 2 Return Escape");
    press("plus j");
    assert_true(shown()->is_julia);
    assert_formula("sqr absx add");
    press("j Home");
    assert_formula("sqr absx add");
    assert_true(!shown()->is_julia && depth() < 2);
    assert_near(shown()->seed_re, 0.2, 0);
}

static void a_stretch_by_hand_follows_the_pointer_and_the_key_takes_it_out(void **state)
{
    (void)state;
    open_settled(AT_I("1e4"));
    View point;
    point_at_pixel(&point, 140, 70);
    act("mousemove 140 70 keydown ctrl keydown shift mousedown 1 mousemove 170 65 mousemove 220 20 mouseup 1 "
        "keyup shift keyup ctrl");
    assert_point_at(&point, 100.5, -59.5);
    assert_true(stretch_ratio() > 20);
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.002);
    act_quickly("key x");
    assert_near(stretch_ratio(), 1, 1e-9);
    view_clear(&point);
}

// The formula mirrors, so its skew must be measured. Its mirrors cancel, so the right answer is known.
static void open_stretched(double ratio)
{
    open_with(options, (LocationEdit){.re = "0", .im = "1", .zoom = "1e4", .iterations = "200"});
    Location *location = &explorer->navigation.location;
    location->view.formula = (Formula){1, {{3, {{OPCODE_NEGY, 0}, {OPCODE_SQR, 0}, {OPCODE_NEGY, 0}}}}};
    location->view.matrix =
        matrix_from_parts((MatrixParts){.stretch_log2 = log2(ratio) / 2, .stretch_angle = 30});
    explorer_jump(explorer, location);
    driver_settle(explorer);
}

static void the_key_measures_a_skew_and_takes_it_out(void **state)
{
    (void)state;
    open_stretched(300);
    act_quickly("key x");
    assert_near(stretch_ratio(), 1, 0.5);
    assert_near(agreement_with_render(driver_screenshot(explorer), 1, &options), 1, 0.002);
    act("key BackSpace");
    assert_near(stretch_ratio(), 300, 1e-6);
}

static void a_flight_unskews_about_the_pointer_if_it_is_set_to(void **state)
{
    (void)state;
    open_stretched(8);
    View point;
    point_at_pixel(&point, WIDTH / 2, HEIGHT / 2);
    driver_window->panels->settings.values[SETTING_UNSKEW_IN_FLIGHT] = 1;
    settings_apply(driver_window->panels);
    driver_settle(explorer);
    assert_near(stretch_ratio(), 8, 1e-6);
    for (int step = 0; step < 2; step++)
        act("click --repeat 5 --delay 1 4");
    assert_true(stretch_ratio() < 2);
    assert_point_at(&point, 0.5, 0.5);
    view_clear(&point);
}

int run_formulas_tests(void)
{
    const struct CMUnitTest tests[] = {
        window_test(the_page_chooses_a_formula_its_power_and_a_hybrid),
        window_test(home_and_julia_sets_keep_the_formula_and_the_seed),
        window_test(a_stretch_by_hand_follows_the_pointer_and_the_key_takes_it_out),
        window_test(the_key_measures_a_skew_and_takes_it_out),
        window_test(a_flight_unskews_about_the_pointer_if_it_is_set_to),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
