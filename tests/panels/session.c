#include "tests/panels/session.h"

#include "tests/wrap.h"

#include <string.h>

enum { SKIPPED = 77 };

Explorer *explorer;
Location *shown;
Error error;
char drawn[8192];
SDL_atomic_t images_decoded;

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

WRAP(void, gui_tooltip, (const char *text))
{
    note_drawn(text);
    __real_gui_tooltip(text);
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

void run_frames(void)
{
    int frames = 0;
    explorer->frames_due = 2; // a swap waits for the X server, and so for the events that it has sent
    do {
        assert_true(frames++ < 10000);
        driver_frame();
    } while (explorer->frames_due > 0);
}

void keys(const char *names)
{
    x_server_send("key --delay 8 %s", names);
    run_frames();
}

void wait_for_message(const char *start)
{
    double began = clock_ms();
    while (strncmp(explorer->status.message, start, strlen(start)) != 0) {
        if (clock_ms() - began > PATIENCE_MS)
            fail_msg("'%s' never came after '%s'", start, explorer->status.message);
        SDL_Delay(10);
        driver_frame();
    }
}

void drop_file(const char *path)
{
    SDL_Event drop = {.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path)}};
    assert_int_equal(SDL_PushEvent(&drop), 1);
}

void open_window(void)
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

int setup(void **state)
{
    int result = scratch_setup(state);
    open_window();
    return result;
}

int teardown(void **state)
{
    driver_close();
    return scratch_teardown(state);
}

int main(int count, char **arguments)
{
    Child *server = x_server_start();
    if (!server) {
        print_message("skipped: needs Xvfb and xdotool\n");
        return SKIPPED;
    }
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    int failures = run_go_to_tests();
    failures += run_input_tests();
    failures += run_colours_tests();
    failures += run_places_tests();
    failures += run_tours_tests();
    failures += run_exports_tests();
    failures += run_display_tests();
    child_kill(server);
    return failures;
}
