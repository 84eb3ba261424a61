// The panels in the real window, under Xvfb, with input that xdotool sends through the X server.
#include "app/explorer/previews.h"
#include "app/panels/panels_state.h"
#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/colour/looks.h"
#include "render/formats/view_text.h"
#include "tests/panels/x_server.h"
#include "tests/scratch.h"
#include "tests/window/driver.h"
#include "tests/wrap.h"

#include <SDL_clipboard.h>
#include <string.h>

// Small, for speed; the panels are 372 points wide and lie 10 from the top right corner.
enum { WIDTH = 400, HEIGHT = 300, SKIPPED = 77, PATIENCE_MS = 120000 };

static Explorer *explorer;
static Location *shown;
static Error error;

// What the panels draw and decode is watched by the linker's --wrap.
static char drawn[8192]; // the last frame's text, and its sliders' labels and values
static SDL_atomic_t images_decoded;

static void note_drawn(const char *text)
{
    SDL_strlcat(drawn, text, sizeof drawn);
    SDL_strlcat(drawn, "\n", sizeof drawn);
}

// NOLINTBEGIN(bugprone-reserved-identifier)
WRAP(void, gui_begin_frame, (const GuiScreen *screen))
{
    drawn[0] = '\0';
    __real_gui_begin_frame(screen);
}

WRAP(void, gui_text, (uint32_t colour, const char *text))
{
    note_drawn(text);
    __real_gui_text(colour, text);
}

WRAP(void, gui_paragraph, (uint32_t colour, const char *text))
{
    note_drawn(text);
    __real_gui_paragraph(colour, text);
}

WRAP(bool, gui_slider, (const char *label, double *value, GuiRange range))
{
    char text[128];
    snprintf(text, sizeof text, "%s %.2f", label, *value);
    note_drawn(text);
    return __real_gui_slider(label, value, range);
}

WRAP(bool, image_decode, (const void *png, size_t size, Image *image, Error *failure))
{
    SDL_AtomicAdd(&images_decoded, 1);
    return __real_image_decode(png, size, image, failure);
}
// NOLINTEND(bugprone-reserved-identifier)

// Until the panels have used up their input; the picture may still be on its way.
static void run_frames(void)
{
    int frames = 0;
    explorer->frames_due = 2; // a swap waits for the X server, and so for the events that it has sent
    do {
        assert_true(frames++ < 10000);
        driver_frame();
    } while (explorer->frames_due > 0);
}

static void keys(const char *names)
{
    x_server_send("key --delay 8 %s", names);
    run_frames();
}

static void wait_for_message(const char *start)
{
    double began = clock_ms();
    while (strncmp(explorer->status.message, start, strlen(start)) != 0) {
        if (clock_ms() - began > PATIENCE_MS)
            fail_msg("'%s' never came after '%s'", start, explorer->status.message);
        SDL_Delay(10);
        driver_frame();
    }
}

#define wait_until(condition)                                                    \
    for (double began = clock_ms(); !(condition); SDL_Delay(10), driver_frame()) \
    assert_true(clock_ms() - began < PATIENCE_MS)

static void drop_file(const char *path)
{
    SDL_Event drop = {.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path)}};
    assert_int_equal(SDL_PushEvent(&drop), 1);
}

static void open_window(void)
{
    explorer = driver_open(
        (ExplorerOptions){.width = WIDTH, .height = HEIGHT, .scheduler.devices = {1, {DEVICE_CPU}}},
        (LocationEdit){.re = "-0.75", .im = "0.2", .zoom = "8", .iterations = "100"});
    shown = &explorer->navigation.location;
    SDL_SetWindowPosition(explorer->gl_window.window, 0, 0);
    driver_settle(explorer);
    x_server_send("mousemove 5 150 search --name Mandelscope windowfocus --sync");
    run_frames();
}

static int setup(void **state)
{
    int result = scratch_setup(state);
    open_window();
    return result;
}

static int teardown(void **state)
{
    driver_close();
    return scratch_teardown(state);
}

static void go_to_takes_thousands_of_digits(void **state)
{
    (void)state;
    static char digits[5003] = "-2.";
    memset(digits + 3, '0', sizeof digits - 4);
    digits[sizeof digits - 2] = '7';
    assert_int_equal(SDL_SetClipboardText(digits), 0);
    keys("g ctrl+v Tab 0 Tab 1 e 4 9 9 0 Return");
    ViewText text;
    assert_ok(view_text_make(&text, &shown->view, &error), error);
    assert_string_equal(text.re, digits);
    assert_near(magnitude_log2(shown->view.zoom), 4990 * log2(10), 1e-6);
    view_text_release(&text);
}

static void typing_never_reaches_the_picture_and_a_mistake_changes_nothing(void **state)
{
    (void)state;
    keys("g a w j Home Return");
    assert_false(explorer->status.autopilot || shown->view.is_julia);
    assert_near(mpfr_get_d(shown->view.re, MPFR_RNDN), -0.75, 0);
    assert_near(magnitude_to_double(shown->view.zoom), 8, 0);
    keys("period 2 5 Return");
    assert_near(mpfr_get_d(shown->view.re, MPFR_RNDN), 0.25, 0);
    keys("g 1 Escape p");
    assert_near(mpfr_get_d(shown->view.re, MPFR_RNDN), 0.25, 0);
    assert_string_equal(shown->colouring.layers[0].palette.name, palette_builtin_name(1));
}

static void the_limit_can_be_set_far_past_32_bits(void **state)
{
    (void)state;
    keys("g 5 Tab Tab Tab 5 e 1 3 Return");
    assert_int_equal(shown->limit, UINT64_C(50000000000000));
    assert_int_equal(explorer->status.limit_source, LIMIT_BY_HAND);
    keys("g Tab Tab Tab a u t o Return");
    assert_int_equal(explorer->status.limit_source, LIMIT_AUTOMATIC);
}

static void a_julia_constant_alone_shows_its_whole_set(void **state)
{
    (void)state;
    keys("g Tab Tab Tab Tab Tab 0 comma 1 Return");
    assert_true(shown->view.is_julia && mpfr_zero_p(shown->view.re));
    assert_int_equal(mpfr_cmp_si(shown->view.julia_im, 1), 0);
    assert_true(magnitude_to_double(shown->view.zoom) < 2);
}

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

static void an_export_matches_the_window_and_esc_cancels_one(void **state)
{
    (void)state;
    char window[PATH_CAPACITY];
    SDL_strlcpy(window, driver_screenshot(explorer), sizeof window);
    keys("ctrl+e Down Return Down Down Down Return 1 Return Down Down Left");
    explorer_say(explorer, false, "Ready");
    x_server_send("key --delay 8 Return search --name Mandelscope windowunmap --sync");
    wait_for_message("Saved ");
    assert_true(SDL_GetWindowFlags(explorer->gl_window.window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN));
    assert_true(agreement_of_files(window, driver_saved_path(explorer)) > 0.99);
    x_server_send("search --name Mandelscope windowmap --sync windowfocus --sync");
    run_frames();

    keys("Home Down Down Return 9 0 0 0 0 Tab 9 0 0 0 0 Return End Up Left Return");
    wait_until(driver_window->panels->exports.job);
    keys("Escape");
    assert_non_null(driver_window->panels->exports.job);
    driver_window->panels->exports.started_ms =
        INFINITY; // however slow this machine is, it has only just begun
    keys("Escape");
    wait_for_message("The export was cancelled");
    driver_close();
    assert_int_equal(count_folder_entries(scratch_path("captures")), 2);
    assert_int_equal(count_folder_entries(scratch_path("settings/exports")), 0);
}

// Starts one that would take hours, and that has worked for a while.
static void start_long_export(void)
{
    Panels *panels = driver_window->panels;
    panels->settings.values[SETTING_PICTURE_WIDTH] = 500;
    panels->settings.values[SETTING_PICTURE_HEIGHT] = 1000000;
    assert_ok(folder_make(scratch_path("captures"), &error), error);
    export_start(panels, scratch_path("captures/long.png"), true);
    wait_until(panels->exports.job);
    panels->exports.started_ms -= 10000;
}

static void esc_and_quitting_ask_before_they_end_a_long_export(void **state)
{
    (void)state;
    Panels *panels = driver_window->panels;
    start_long_export();
    keys("ctrl+e Escape");
    assert_int_equal(panels->page, PAGE_NONE);
    keys("Escape");
    assert_int_equal(panels->page, PAGE_ASK_TO_STOP);
    keys("Right Escape");
    keys("Escape Return"); // the first answer is always to go on
    keys("ctrl+q");
    assert_int_equal(panels->page, PAGE_ASK_TO_QUIT);
    keys("Return");
    assert_int_equal(SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT}), 1);
    run_frames();
    assert_int_equal(panels->page, PAGE_ASK_TO_QUIT);
    assert_false(explorer->quitting || panels->exports.is_cancelled);

    keys("Escape Escape Right Return");
    wait_for_message("The export was stopped");
    wait_until(panels->exports.records.count == 1);
    assert_int_equal(count_folder_entries(scratch_path("captures")), 0);
    keys("ctrl+e Right Return"); // Discard
    wait_until(panels->exports.records.count == 0);
    assert_int_equal(count_folder_entries(scratch_path("settings/exports")), 0);

    start_long_export();
    keys("ctrl+q Right Return");
    assert_true(explorer->quitting);
}

static void queued_exports_follow_in_turn_and_outlast_the_window(void **state)
{
    (void)state;
    Panels *panels = driver_window->panels;
    int *values = panels->settings.values;
    start_long_export();
    panels->exports.is_print = true;
    values[SETTING_PRINT_WIDTH] = 2 * 2540;
    values[SETTING_PRINT_HEIGHT] = 2540 / 2;
    values[SETTING_PRINT_DPI] = 20;
    export_start(panels, scratch_path("captures/dropped.png"), true);
    export_start(panels, scratch_path("captures/wide.jpg"), true);
    export_drop_waiting(panels, 0);
    keys("ctrl+e");
    assert_non_null(strstr(drawn, "wide.jpg, 40 x 10"));
    keys("Escape Home");
    export_stop(panels);
    wait_for_message("Saved ");
    assert_int_equal(count_folder_entries(scratch_path("captures")), 1);
    // It shows the view that it was queued at, as wide as the window did: 4:1 within 4:3.
    Location saved;
    location_init(&saved);
    assert_ok(location_load(&saved, scratch_path("captures/wide.jpg"), NULL, &error), error);
    assert_near(magnitude_to_double(saved.view.zoom), 8 * 3, 1e-9);
    location_clear(&saved);

    panels->exports.is_print = false;
    start_long_export();
    export_start(panels, scratch_path("captures/later.png"), true);
    driver_close();
    static ExportRecords records;
    export_records_list(&records);
    assert_int_equal(records.count, 3);
    assert_string_equal(path_name(records.stopped[0].path), "later.png");
}

static void the_picture_goes_to_the_clipboard(void **state)
{
    (void)state;
    char xclip[PATH_CAPACITY];
    if (!platform_find_program("xclip", xclip) || SDL_getenv("WAYLAND_DISPLAY"))
        skip();
    keys("ctrl+shift+c");
    wait_for_message("Copied the picture");
    static char png[1 << 20];
    const char *words[] = {xclip, "-o", "-selection", "clipboard", "-t", "image/png", NULL};
    Child *child = child_start(words, CHILD_OUTPUT, &error);
    assert_ok(child, error);
    size_t size = child_read(child, png, sizeof png);
    assert_ok(child_finish(child, &error) && file_write(scratch_path("pasted.png"), png, size, &error),
              error);
    assert_true(agreement_of_files(driver_screenshot(explorer), scratch_path("pasted.png")) == 1);
    assert_int_equal(count_folder_entries(scratch_path("captures")), 1);
}

static void note_resumed(void *was_resumed, const char *text)
{
    if (strstr(text, "parts are finished"))
        SDL_AtomicSet(was_resumed, 1);
}

static bool count_part(void *count, const char *name)
{
    *(int *)count += path_has_extension(name, ".part") && !strstr(name, "mandelscope-part-");
    return true;
}

static int count_parts(const ExportRecord *record)
{
    char name[128];
    int count = 0;
    SDL_snprintf(name, sizeof name, "settings/exports/%s/parts", record->name);
    platform_list_folder(scratch_path(name), count_part, &count);
    return count;
}

static void an_export_resumes_from_its_parts_after_a_restart(void **state)
{
    (void)state;
    static SDL_atomic_t was_resumed;
    Panels *panels = driver_window->panels;
    start_long_export();
    wait_until(count_parts(&panels->exports.record) > 0);
    driver_close();
    assert_int_equal(count_folder_entries(scratch_path("captures")), 0);

    open_window();
    panels = driver_window->panels;
    wait_until(strstr(drawn, "Ctrl+E to resume"));
    log_listen(note_resumed, &was_resumed);
    keys("p ctrl+e Return"); // the window's colours are no longer the export's
    wait_until(SDL_AtomicGet(&was_resumed));
    assert_string_equal(path_name(panels->exports.record.path), "long.png");
}

// A crash leaves a record that says it is running, as another window's does.
static void a_crashed_export_is_offered_and_finishes(void **state)
{
    (void)state;
    Panels *panels = driver_window->panels;
    char window[PATH_CAPACITY];
    SDL_strlcpy(window, driver_screenshot(explorer), sizeof window);
    ExportRecord record = {.width = WIDTH, .height = HEIGHT, .samples = 1, .is_running = true};
    SDL_strlcpy(record.path, scratch_path("captures/crashed.png"), sizeof record.path);
    assert_ok(export_record_create(&record, shown, &error) && export_record_save(&record, &error), error);
    keys("p ctrl+e");
    wait_until(panels->exports.records.count == 1);
    explorer_say(explorer, false, "Ready");
    keys("Home Left Return");
    wait_for_message("Saved ");
    assert_true(agreement_of_files(window, record.path) > 0.99);
    driver_close();
    assert_int_equal(count_folder_entries(scratch_path("settings/exports")), 0);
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

// A script stands in for zenity, and accepts the path that is suggested to it.
static void the_save_dialog_starts_in_the_capture_folder(void **state)
{
    (void)state;
    const char *chmod[] = {"/bin/chmod", "+x", scratch_file("zenity", "#!/bin/sh\necho \"${5#*=}\"\n"), NULL};
    Child *child = child_start(chmod, CHILD_OUTPUT, &error);
    assert_ok(child && child_finish(child, &error), error);
    char *programs = SDL_strdup(SDL_getenv("PATH"));
    SDL_setenv("PATH", scratch_folder(), true);
    panels_act(driver_window->panels, ACTION_SAVE_LOCATION);
    wait_for_message("Saved ");
    SDL_setenv("PATH", programs, true);
    SDL_free(programs);
    assert_ptr_equal(strstr(driver_saved_path(explorer), scratch_folder()), driver_saved_path(explorer));
    assert_int_equal(platform_path_facts(driver_saved_path(explorer)).kind, PATH_FILE);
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

#define panel_test(function) cmocka_unit_test_setup_teardown(function, setup, teardown)

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        panel_test(go_to_takes_thousands_of_digits),
        panel_test(typing_never_reaches_the_picture_and_a_mistake_changes_nothing),
        panel_test(the_limit_can_be_set_far_past_32_bits),
        panel_test(a_julia_constant_alone_shows_its_whole_set),
        panel_test(arrows_work_a_panel_until_f6_gives_them_back),
        panel_test(keys_work_a_list_that_the_mouse_opened),
        panel_test(a_panel_keeps_the_mouse_from_the_picture_unless_hidden),
        panel_test(an_edited_gradient_is_saved),
        panel_test(the_mouse_adds_and_drags_a_stop),
        panel_test(undo_and_redo_cover_keys_buttons_and_files),
        panel_test(a_frozen_fit_outlasts_motion_but_no_jump),
        panel_test(a_saved_look_is_shown_on_the_view_and_reached_by_key),
        panel_test(a_looks_thumbnail_has_its_own_stripes),
        panel_test(a_dropped_photograph_gives_the_palette_and_nothing_else),
        panel_test(the_gallery_and_a_bookmark_lead_to_their_places),
        panel_test(a_flight_to_a_bookmark_lands_on_it),
        panel_test(a_tour_is_made_dragged_scrubbed_played_saved_and_restored),
        panel_test(the_view_and_the_settings_outlast_the_window),
        panel_test(an_export_matches_the_window_and_esc_cancels_one),
        panel_test(esc_and_quitting_ask_before_they_end_a_long_export),
        panel_test(queued_exports_follow_in_turn_and_outlast_the_window),
        panel_test(the_picture_goes_to_the_clipboard),
        panel_test(an_export_resumes_from_its_parts_after_a_restart),
        panel_test(a_crashed_export_is_offered_and_finishes),
        panel_test(the_cost_of_bookmarks_follows_what_is_on_the_screen),
        panel_test(one_of_many_entries_is_found_and_chosen),
        panel_test(the_panels_tell_a_files_limit_and_density),
        panel_test(an_error_goes_with_the_next_success_and_not_with_a_notice),
        panel_test(the_save_dialog_starts_in_the_capture_folder),
        panel_test(cycling_turns_the_palette_until_it_is_stopped),
        panel_test(every_panel_draws_in_one_pixel),
    };
    Child *server = x_server_start();
    if (!server) {
        print_message("skipped: needs Xvfb and xdotool\n");
        return SKIPPED;
    }
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    child_kill(server);
    return failures;
}
