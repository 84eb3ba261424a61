// Whether the panels or the picture get the keyboard and the mouse.
#include "tests/panels/session.h"

#include <string.h>

static void arrows_work_a_panel_until_f6_gives_them_back(void **state)
{
    (void)state;
    keys("c Right Return Down Right Return Up Right Return Down Down Down Right Down Down Return "
         "period 4 Return");
    assert_string_equal(shown->colouring.layers[0].palette.name, palette_builtin_name(1));
    assert_int_equal(shown->colouring.layers[0].mapping, MAPPING_HISTOGRAM);
    assert_near(shown->colouring.layers[0].offset, 0.4, 1e-9);
    assert_near(mpfr_get_d(shown->view.re, MPFR_RNDN), -0.75, 0);
    keys("F6");
    keys("Right");
    driver_settle(explorer);
    assert_true(mpfr_get_d(shown->view.re, MPFR_RNDN) > -0.75);
}

static void keys_work_a_list_that_the_mouse_opened(void **state)
{
    (void)state;
    keys("c Right Right Return");
    x_server_send("mousemove 200 168 click 1");
    run_frames();
    keys("Down Down Return");
    assert_int_equal(shown->colouring.layers[0].mapping, MAPPING_LINEAR);
}

static void a_panel_keeps_the_mouse_from_the_picture_unless_hidden(void **state)
{
    (void)state;
    x_server_send("mousemove 200 28 click 1"); // Colour
    run_frames();
    x_server_send("mousemove 113 72 click 1"); // Palette
    run_frames();
    x_server_send("mousemove 160 105 click 1 click 4");
    run_frames();
    driver_settle(explorer);
    assert_string_equal(shown->colouring.layers[0].palette.name, palette_builtin_name(1));
    assert_near(magnitude_to_double(shown->view.zoom), 8, 0);
    keys("Tab");
    x_server_send("click 4");
    driver_settle(explorer);
    assert_true(magnitude_to_double(shown->view.zoom) > 8);
}

static void an_error_in_the_opcodes_takes_the_tooltips_place(void **state)
{
    (void)state;
    keys("f End Return Down Down Down Down Return");
    assert_non_null(strstr(drawn, "rot{degrees}, then add"));
    keys("s q Return");
    assert_non_null(strstr(drawn, "'sq' is neither"));
    assert_null(strstr(drawn, "rot{degrees}, then add"));
    keys("m u Return"); // the field still has the keyboard
    assert_non_null(strstr(drawn, "'mu' is neither"));
}

int run_input_tests(void)
{
    const struct CMUnitTest tests[] = {
        panel_test(arrows_work_a_panel_until_f6_gives_them_back),
        panel_test(keys_work_a_list_that_the_mouse_opened),
        panel_test(a_panel_keeps_the_mouse_from_the_picture_unless_hidden),
        panel_test(an_error_in_the_opcodes_takes_the_tooltips_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
