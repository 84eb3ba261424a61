// The Colour panel: gradients, looks, undo and cycling.
#include "app/explorer/previews.h"
#include "render/colour/looks.h"
#include "tests/panels/session.h"

static void an_edited_gradient_is_saved(void **state)
{
    (void)state;
    int stops = shown->colouring.layers[0].palette.stop_count;
    keys("c Right Return End Up Up Up Return"); // adds or removes a stop
    assert_int_not_equal(shown->colouring.layers[0].palette.stop_count, stops);
    keys("Down Down Return m i n e Return");
    wait_for_message("Saved the palette mine");
    UserLibrary library;
    assert_ok(library_load(LIBRARY_PALETTES, &library, &error), error);
    assert_int_equal(library.count, 1);
    assert_true(palette_equal(library.items[0].palette, &shown->colouring.layers[0].palette));
    library_clear(&library);
}

static void the_mouse_adds_and_drags_a_stop(void **state)
{
    (void)state;
    SDL_SetWindowSize(explorer->gl_window.window, WIDTH, 600);
    keys("c Right Return");
    const Palette *palette = &shown->colouring.layers[0].palette;
    int stops = palette->stop_count;
    float second = palette->stops[1].position;
    x_server_send("mousemove 78 333 mousedown 1 mousemove 101 333");
    for (int frame = 0; frame < 6; frame++)
        driver_frame();
    x_server_send("mouseup 1");
    run_frames();
    assert_near(palette->stops[1].position, second + 23.0 / 338, 0.02);
    x_server_send("mousemove 300 310 click --repeat 2 --delay 20 1");
    run_frames();
    assert_int_equal(palette->stop_count, stops + 1);
    keys("ctrl+z ctrl+z"); // the whole drag is one step
    assert_int_equal(palette->stop_count, stops);
    assert_near(palette->stops[1].position, second, 0);
}

static void undo_and_redo_cover_keys_buttons_and_files(void **state)
{
    (void)state;
    static Palette random;
    const Palette *palette = &shown->colouring.layers[0].palette;
    SDL_SetWindowSize(explorer->gl_window.window, WIDTH, 120);
    driver_window->panels->colour.tab = TAB_PALETTE;
    keys("c Down Down Down Down Return Escape"); // Random
    random = *palette;
    assert_int_equal(palette_builtin_index(random.name), -1);
    keys("p p");
    explorer_paste(explorer, "Re: 0\nIm: 1\nZoom: 100\nIterDiv: 18\nColors: 9,9,9,0,0,128,\n");
    run_frames();
    keys("Home"); // changes the mapping, which is no step
    keys("ctrl+z ctrl+z ctrl+z");
    assert_true(palette_equal(palette, &random));
    keys("ctrl+z ctrl+z");
    assert_string_equal(palette->name, palette_builtin_name(0));
    keys("ctrl+y");
    assert_true(palette_equal(palette, &random));
    keys("p ctrl+y"); // a new change ends redoing
    assert_string_equal(palette->name, palette_builtin_name(0));
}

static void a_frozen_fit_outlasts_motion_but_no_jump(void **state)
{
    (void)state;
    driver_window->panels->colour.tab = TAB_LAYERS;
    keys("c End Up Right Return Escape");
    ColourFit fit = shown->colouring.fit;
    keys("minus");
    driver_settle(explorer);
    assert_true(explorer->status.fit_is_frozen && colour_fit_equal(&shown->colouring.fit, &fit));
    keys("Home");
    driver_settle(explorer);
    assert_false(explorer->status.fit_is_frozen || colour_fit_equal(&shown->colouring.fit, &fit));
}

static void a_saved_look_is_shown_on_the_view_and_reached_by_key(void **state)
{
    (void)state;
    SDL_SetWindowSize(explorer->gl_window.window, WIDTH, WIDTH * PREVIEW_HEIGHT / PREVIEW_WIDTH);
    keys("p p c End Up Return m i n e Return");
    wait_for_message("Saved the look mine");
    keys("End Up Up Up");
    const Image *preview = &driver_window->panels->colour.previews[look_count()];
    wait_until(preview->rgba);
    static uint8_t window[PREVIEW_WIDTH * PREVIEW_HEIGHT * 3];
    assert_true(explorer_thumbnail(explorer, PREVIEW_WIDTH, PREVIEW_HEIGHT, window));
    double difference = 0;
    for (size_t i = 0; i < sizeof window; i++)
        difference += abs(window[i] - preview->rgba[i / 3 * 4 + i % 3]) / (double)sizeof window;
    assert_near(difference, 0, 10);

    keys("Escape n");
    assert_int_equal(look_of(&shown->colouring), 0);
    keys("shift+n");
    assert_string_equal(explorer->status.message, "Look: mine");
    assert_string_equal(shown->colouring.layers[0].palette.name, palette_builtin_name(2));
}

static void a_looks_thumbnail_has_its_own_stripes(void **state)
{
    (void)state;
    static Location striped;
    location_init(&striped);
    location_copy(&striped, shown);
    colouring_init(&striped.colouring);
    look_apply(look_index("Gold"), &striped.colouring);
    uint8_t *wanted = preview_of_location(&striped, NULL, &error);
    Colouring *look = malloc(sizeof *look);
    assert_true(wanted && look);
    *look = striped.colouring;
    explorer_set_previews(explorer, look, 1);
    unsigned serial = 0;
    const uint8_t *made;
    wait_until((made = explorer_preview(explorer, 0, &serial)) != NULL);
    double difference = 0;
    for (size_t i = 0; i < PREVIEW_BYTES; i++)
        difference += abs(made[i] - wanted[i]) / (double)PREVIEW_BYTES;
    assert_near(difference, 0, 2);
    free(wanted);
    location_clear(&striped);
}

static void a_dropped_photograph_gives_the_palette_and_nothing_else(void **state)
{
    (void)state;
    GalleryPlace place = gallery_place(1); // whose thumbnail has no location inside
    assert_ok(file_write(scratch_path("photo.png"), place.thumbnail_png, place.thumbnail_size, &error),
              error);
    drop_file(scratch_path("photo.png"));
    wait_for_message("Palette: the colours of photo.png");
    assert_string_equal(shown->colouring.layers[0].palette.name, "photo");
    assert_near(magnitude_to_double(shown->view.zoom), 8, 0);
    explorer_open_file(explorer, scratch_file("broken.png", "no picture"));
    wait_until(explorer->status.message_is_error);
    assert_string_equal(shown->colouring.layers[0].palette.name, "photo");
}

static void cycling_turns_the_palette_until_it_is_stopped(void **state)
{
    (void)state;
    x_server_send("key y");
    for (int frame = 0; frame < 10; frame++)
        driver_frame();
    assert_true(shown->colouring.layers[0].offset > 0);
    keys("y");
    double offset = shown->colouring.layers[0].offset;
    run_frames();
    assert_near(shown->colouring.layers[0].offset, offset, 0);
}

int run_colours_tests(void)
{
    const struct CMUnitTest tests[] = {
        panel_test(an_edited_gradient_is_saved),
        panel_test(the_mouse_adds_and_drags_a_stop),
        panel_test(undo_and_redo_cover_keys_buttons_and_files),
        panel_test(a_frozen_fit_outlasts_motion_but_no_jump),
        panel_test(a_saved_look_is_shown_on_the_view_and_reached_by_key),
        panel_test(a_looks_thumbnail_has_its_own_stripes),
        panel_test(a_dropped_photograph_gives_the_palette_and_nothing_else),
        panel_test(cycling_turns_the_palette_until_it_is_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
