// The gallery, bookmarks, a file's entries and the last view.
#include "tests/panels/session.h"

#include <string.h>

static void the_gallery_and_a_bookmark_lead_to_their_places(void **state)
{
    (void)state;
    keys("ctrl+d");
    wait_for_message("Bookmarked: View (8.0)");
    keys("b Down Return");
    wait_for_message(gallery_place(0).title);
    assert_true(magnitude_to_double(shown->view.zoom) > 8);
    keys("Up Right Return Down Down Return");
    driver_settle(explorer);
    assert_near(magnitude_to_double(shown->view.zoom), 8, 0);
    assert_int_equal(shown->limit, 100);
}

static void a_flight_to_a_bookmark_lands_on_it(void **state)
{
    (void)state;
    keys("ctrl+d");
    wait_for_message("Bookmarked");
    keys("p g 1 Return b Right Return");
    wait_until(driver_window->panels->persistence.libraries[LIBRARY_BOOKMARKS].count == 1);
    keys("Down Return Left Down Return");
    assert_true(driver_window->panels->settings.values[SETTING_FLY_TO_BOOKMARKS]);
    wait_until(explorer_playback(explorer)->is_flight && !explorer_playback(explorer)->active);
    assert_near(mpfr_get_d(shown->view.re, MPFR_RNDN), -0.75, 0);
    assert_near(magnitude_to_double(shown->view.zoom), 8, 0);
    keys("Escape ctrl+z"); // the whole flight's change of colour is one step
    assert_string_equal(shown->colouring.layers[0].palette.name, palette_builtin_name(1));
}

static void the_view_and_the_settings_outlast_the_window(void **state)
{
    (void)state;
    keys("p ctrl+comma Return 7 Return");
    assert_int_equal(explorer_preferences(explorer).samples, 1); // as --samples says
    driver_close();
    Location last;
    location_init(&last);
    assert_true(panels_last_location(&last));
    assert_near(magnitude_to_double(last.view.zoom), 8, 0);
    assert_string_equal(last.colouring.layers[0].palette.name, palette_builtin_name(1));
    location_clear(&last);
    open_window();
    assert_near(explorer_preferences(explorer).flight_speed, 7, 0);
}

static void the_cost_of_bookmarks_follows_what_is_on_the_screen(void **state)
{
    (void)state;
    enum { MANY = 2000 };
    Panels *panels = driver_window->panels;
    keys("ctrl+d");
    wait_for_message("Bookmarked");
    size_t size = 0;
    char *png = file_read(scratch_path("settings/bookmarks/View (8.0).png"), 1 << 20, &size, &error);
    assert_ok(png, error);
    for (int i = 0; i < MANY; i++) {
        char name[64];
        SDL_snprintf(name, sizeof name, "settings/bookmarks/%d.png", i);
        FILE *file = platform_open(scratch_path(name), "wb");
        assert_true(file && fwrite(png, size, 1, file) == 1 && fclose(file) == 0);
    }
    free(png);
    SDL_AtomicSet(&images_decoded, 0);
    explorer_say(explorer, false, "Ready");
    keys("ctrl+d");
    wait_for_message("Bookmarked");
    assert_int_equal(SDL_AtomicGet(&images_decoded), 0);

    panels->places.tab = TAB_BOOKMARKS;
    keys("b ctrl+d");
    wait_until(panels->persistence.libraries[LIBRARY_BOOKMARKS].count == MANY + 3);
    keys("End");
    const ThumbnailCache *cache = &panels->places.bookmark_thumbnails;
    wait_until(cache->loading == 0 && cache->slots[0].image.texture);
    assert_in_range(SDL_AtomicGet(&images_decoded), 2, 20);
}

static int count_pictures(const EntriesTab *tab, PictureStage stage)
{
    int count = 0;
    for (int i = 0; i < THUMBNAIL_SLOTS; i++)
        count += tab->pictures[i].stage >= stage;
    return count;
}

// Each entry's limit tells which it is.
static void one_of_many_entries_is_found_and_chosen(void **state)
{
    (void)state;
    const EntriesTab *tab = &driver_window->panels->entries;
    Builder text = {0};
    builder_add(&text, "Rings { reset type=newton }\n");
    for (int i = 0; i < 10000; i++)
        builder_add(&text, "Place_%d { reset center-mag=1/1/9 maxiter=%d }\n", i, 20000 + i);
    drop_file(scratch_file("many.par", text.text));
    free(text.text);
    wait_until(shown->limit == 20000 && count_pictures(tab, STAGE_FINISHED) >= 3);
    assert_non_null(strstr(drawn, "10000 of the 10001 entries in many.par"));
    assert_null(strstr(drawn, "--entry"));
    assert_in_range(count_pictures(tab, STAGE_BLANK), 3, 9);

    x_server_send("mousemove 200 220 click 1");
    wait_until(shown->limit == 20001);
    keys("F6 End Return");
    wait_until(shown->limit == 29999);
    keys("Home Down Return 7 7 7 7 space P L Return");
    wait_until(shown->limit == 27777);
    assert_int_equal(tab->match_count, 1);

    drop_file(
        scratch_file("two.ugr", "a {\ngradient:\nindex=0 color=255\n}\nb {\ngradient:\nindex=0 color=9\n}"));
    wait_until(shown->colouring.layers[0].palette.stop_count == 1);
    x_server_send("mousemove 200 190 click 1");
    wait_until(shown->colouring.layers[0].palette.stops[0].colour.r == 9);
    assert_int_equal(shown->limit, 27777);
}

int run_places_tests(void)
{
    const struct CMUnitTest tests[] = {
        panel_test(the_gallery_and_a_bookmark_lead_to_their_places),
        panel_test(a_flight_to_a_bookmark_lands_on_it),
        panel_test(the_view_and_the_settings_outlast_the_window),
        panel_test(the_cost_of_bookmarks_follows_what_is_on_the_screen),
        panel_test(one_of_many_entries_is_found_and_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
