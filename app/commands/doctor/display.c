// Opens a window, and compares what it draws from the chosen devices with what it draws from the CPU.
#include "app/commands/doctor/pictures.h"
#include "app/commands/doctor/sections.h"
#include "app/commands/doctor/views.h"
#include "app/explorer/gl_window.h"
#include "render/display/capture.h"

#include <SDL.h>

enum { WIDTH = 320, HEIGHT = 180, SMALL_WIDTH = WIDTH / 4, SMALL_HEIGHT = HEIGHT / 4, FRAME_MS = 5 };

typedef struct Drawing {
    Route route;
    int device;
    uint8_t rgb[3 * SMALL_WIDTH * SMALL_HEIGHT];
} Drawing;

static const char *const route_names[] = {
    [ROUTE_INTEROP] = "CUDA writes into OpenGL's buffers",
    [ROUTE_PINNED] = "through pinned host memory, since OpenGL and CUDA cannot share buffers",
    [ROUTE_HOST] = "from host memory, since the CPU computes",
};

static bool complete(Report *report, Canvas *canvas, const Location *location, Error *error)
{
    RenderRequest request = {.scene = location_scene(location, WIDTH, HEIGHT),
                             .features = colouring_features(&location->colouring),
                             .velocity = {.at_rest = true},
                             .jump = 1};
    Appearance appearance = {.colouring = &location->colouring, .samples = 1};
    while (!canvas->status.complete) {
        SDL_PumpEvents();
        SDL_Delay(FRAME_MS);
        if (!progress_report(&report->progress, "Drawing", 0, error) ||
            !canvas_update(canvas, &request, &appearance, error))
            return false;
    }
    return true;
}

// In doubles, so that every device finds the same counts.
static bool draw(Report *report, DeviceList devices, Drawing *drawing, Error *error)
{
    static const DoctorView home = {"home", .edit = {.iterations = "300"}};
    SchedulerOptions options = {.devices = devices, .fp64 = FP64_ON};
    Location location;
    location_init(&location);
    Canvas *canvas = NULL;
    if (doctor_view_load(&home, &location, error) && canvas_choose_devices(&options, error))
        canvas = canvas_open(&options, error);
    int first = canvas ? canvas->options.devices.devices[0] : DEVICE_CPU;
    bool ok = canvas && complete(report, canvas, &location, error) &&
              capture_thumbnail(canvas, SMALL_WIDTH, SMALL_HEIGHT, drawing->rgb, error);
    if (ok) {
        drawing->route = canvas->pixels.route;
        drawing->device = canvas->options.devices.devices[0];
        ok = drawing->device == first || error_set(error, ERROR_RUNNING, "the window gave up card %d", first);
    }
    canvas_close(canvas);
    location_clear(&location);
    return ok;
}

static bool check_drawing(Report *report, const Options *options, Error *error)
{
    Drawing actual, expected;
    if (!draw(report, options->devices, &actual, error))
        return false;
    report_line(report, "route: %s", route_names[actual.route]);
    if (actual.device != DEVICE_CPU)
        report_line(report, "the window's samples are on card %d", actual.device);
    return draw(report, (DeviceList){1, {DEVICE_CPU}}, &expected, error) &&
           pictures_agree(actual.rgb, expected.rgb, sizeof actual.rgb, error);
}

static const char *gl_text(GLenum name)
{
    const GLubyte *text = glGetString(name);
    return text ? (const char *)text : "unknown";
}

void doctor_check_display(Report *report, const Options *options)
{
    report_heading(report, "Display");
    GlWindow window = {0};
    Error error;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); // Ctrl-C stays the report's
    if (gl_window_open(&window, WIDTH, HEIGHT, options->verbose, &error)) {
        report_line(report, "video driver: %s, at %.0f Hz", SDL_GetCurrentVideoDriver(),
                    1e3 / window.frame_ms);
        report_line(report, "OpenGL renderer: %s (%s)", gl_text(GL_RENDERER), gl_text(GL_VENDOR));
        report_line(report, "OpenGL version: %s", gl_text(GL_VERSION));
        report_check(report, "the window's picture", check_drawing(report, options, &error), &error);
    } else {
        report_line(report, "no window: %s", error.text);
    }
    gl_window_close(&window);
}
