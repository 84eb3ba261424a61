// What the panels show of the state, and that they draw at any size.
#include "render/base/log.h"
#include "tests/panels/session.h"

#include <string.h>

static void the_panels_tell_a_files_limit_and_density(void **state)
{
    (void)state;
    explorer_paste(explorer,
                   "Re: 0\nIm: 1\nZoom: 100\nIterations: 1234\nIterDiv: 18\nColors: 9,9,9,0,0,128,\n");
    driver_settle(explorer);
    keys("c Right Right Return");
    assert_non_null(strstr(drawn, "Saved limit\n1,234\n"));
    assert_non_null(strstr(drawn, "Density 0.00\nThat is 5.43e-05, imported"));
    keys("g 1 Return");
    driver_settle(explorer);
    assert_non_null(strstr(drawn, "Auto limit\n"));
    keys("c");
    assert_non_null(strstr(drawn, "Density 1.00\n"));
    assert_int_equal(shown->colouring.layers[0].mapping, MAPPING_AUTO);
}

static void an_error_goes_with_the_next_success_and_not_with_a_notice(void **state)
{
    (void)state;
    for (int success = 0; success < 2; success++) {
        explorer_say(explorer, true, "It failed");
        driver_frame();
        log_notice("notice %d", success);
        driver_frame();
        assert_non_null(strstr(drawn, "It failed"));
        panels_act(driver_window->panels, success ? ACTION_COPY : ACTION_HOME);
        driver_frame();
        assert_null(strstr(drawn, "It failed"));
    }
}

static void every_panel_draws_in_one_pixel(void **state)
{
    (void)state;
    SDL_SetWindowSize(explorer->gl_window.window, 1, 1);
    static const char *const openers[] = {"b", "f", "c", "ctrl+e", "ctrl+comma", "F1", "g"};
    for (size_t i = 0; i < SDL_arraysize(openers); i++)
        keys(openers[i]);
    assert_int_equal(explorer->status.width, 1);
    assert_false(explorer->status.message_is_error);
}

int run_display_tests(void)
{
    const struct CMUnitTest tests[] = {
        panel_test(the_panels_tell_a_files_limit_and_density),
        panel_test(an_error_goes_with_the_next_success_and_not_with_a_notice),
        panel_test(every_panel_draws_in_one_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
