#include "tests/window/driver.h"

#include "app/panels/image.h"
#include "render/export/export.h"
#include "tests/scratch.h"

#include <string.h>

enum { MOST_FRAMES = 100000 }; // so that a hang fails

MainWindow *driver_window;

Explorer *driver_open(ExplorerOptions options, LocationEdit edit)
{
    static char captures[PATH_CAPACITY];
    SDL_strlcpy(captures, scratch_path("captures"), sizeof captures);
    SDL_setenv("MANDELSCOPE_SETTINGS_DIR", scratch_path("settings"), true);
    options.capture_folder = options.capture_folder ? options.capture_folder : captures;
    options.samples = options.samples ? options.samples : 1;
    options.limit_by_hand = edit.iterations != NULL;
    Location location;
    location_make(&location, edit);
    Error error;
    status_listen_to_log();
    driver_window = main_window_open(&options, &location, &error);
    location_clear(&location);
    assert_ok(driver_window, error);
    return driver_window->explorer;
}

void driver_close(void)
{
    main_window_close(driver_window);
    driver_window = NULL;
}

void driver_frame(void)
{
    Error error;
    assert_ok(main_window_frame(driver_window, &error), error);
}

void driver_settle(Explorer *explorer)
{
    driver_frame();
    // The panels' fading messages are not worth waiting for.
    for (int frame = 0; explorer->frames_due = 0, !explorer_is_idle(explorer); frame++) {
        assert_true(frame < MOST_FRAMES);
        main_window_wait(driver_window);
        driver_frame();
    }
}

const char *driver_screenshot(Explorer *explorer)
{
    panels_act(driver_window->panels, ACTION_SCREENSHOT);
    driver_settle(explorer);
    return driver_saved_path(explorer);
}

const char *driver_saved_path(const Explorer *explorer)
{
    static char path[PATH_CAPACITY];
    const char *message = explorer->status.message, *prefix = "Saved ";
    if (strncmp(message, prefix, strlen(prefix)) != 0)
        fail_msg("no screenshot was saved: %s", message);
    SDL_strlcpy(path, message + strlen(prefix), sizeof path);
    return path;
}

static Image read_image(const char *path)
{
    Error error;
    Image image = {0};
    size_t size;
    char *png = file_read(path, 1 << 26, &size, &error);
    assert_ok(png && image_decode(png, size, &image, &error), error);
    assert_non_null(image.rgba);
    free(png);
    return image;
}

double agreement_of_files(const char *first, const char *second)
{
    Image a = read_image(first), b = read_image(second);
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    int pixels = a.width * a.height, near = 0, varied = 0;
    for (int i = 0; a.rgba && b.rgba && i < 4 * pixels; i += 4) {
        near += abs(a.rgba[i] - b.rgba[i]) <= 2 && abs(a.rgba[i + 1] - b.rgba[i + 1]) <= 2 &&
                abs(a.rgba[i + 2] - b.rgba[i + 2]) <= 2;
        varied += abs(a.rgba[i + 1] - a.rgba[1]) > 8;
    }
    assert_true(varied > pixels / 20); // two blank pictures agree too
    free(a.rgba);
    free(b.rgba);
    return (double)near / pixels;
}

double agreement_with_render(const char *path, int samples, const ExplorerOptions *options)
{
    Error error;
    Location location;
    location_init(&location);
    assert_ok(location_load(&location, path, NULL, &error), error);
    Image image = read_image(path);
    ExportRequest request = {.location = &location,
                             .path = scratch_path("render.png"),
                             .width = image.width,
                             .height = image.height,
                             .samples = samples,
                             .devices = options->scheduler.devices,
                             .fp64 = options->scheduler.fp64};
    ExportReport report;
    assert_ok(export_still(&request, NULL, &report, &error), error);
    free(image.rgba);
    location_clear(&location);
    return agreement_of_files(path, report.path);
}
