// The Tour panel.
#include "tests/panels/session.h"

static void a_tour_is_made_dragged_scrubbed_played_saved_and_restored(void **state)
{
    (void)state;
    TourPage *page = &driver_window->panels->tour;
    keys("k g 0 Tab 1 Tab 3 2 Return p k t");
    assert_near(page->timeline.seconds, 4, 0);
    x_server_send("mousemove 346 100 mousedown 1");
    for (int frame = 0; frame < 12; frame++) {
        if (frame == 6)
            x_server_send("mousemove 112 100");
        driver_frame();
    }
    x_server_send("mouseup 1");
    run_frames();
    assert_near(page->timeline.seconds, 1, 0.11);
    x_server_send("mousemove 190 120 click 1");
    run_frames();
    assert_near(page->seconds / page->timeline.seconds, 0.5, 0.02);
    assert_true(mpfr_cmp_d(shown->view.re, -0.75) > 0 && mpfr_cmp_d(shown->view.re, 0) < 0);

    keys("shift+t");
    wait_until(page->seconds == page->timeline.seconds);
    assert_true(view_equal(&shown->view, &page->tour.keyframes[1].location.view));
    assert_string_equal(shown->colouring.layers[0].palette.name, palette_builtin_name(1));

    tour_save_as(driver_window->panels, scratch_path("mine"));
    wait_for_message("Saved ");
    driver_close();
    open_window();
    page = &driver_window->panels->tour;
    wait_until(page->tour.count == 2);
    panels_open_file(driver_window->panels, scratch_path("mine.tour.toml"));
    wait_until(driver_window->panels->page == PAGE_TOUR);
    assert_near(page->timeline.seconds, 1, 0.11);

    keys("k");
    tour_new(driver_window->panels);
    wait_for_message("The earlier tour is kept as ");
    char kept[PATH_CAPACITY];
    assert_true(platform_user_folder(FOLDER_SETTINGS, kept));
    SDL_strlcat(kept, "/unsaved-tours", sizeof kept);
    assert_int_equal(count_folder_entries(kept), 1); // the one with three keyframes, and not the saved one
}

int run_tours_tests(void)
{
    const struct CMUnitTest tests[] = {
        panel_test(a_tour_is_made_dragged_scrubbed_played_saved_and_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
