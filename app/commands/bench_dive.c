#include "app/commands/bench_dive.h"

#include "app/commands/commands.h"
#include "app/commands/json.h"
#include "app/window/main_window.h"
#include "render/base/clock.h"
#include "render/base/file.h"
#include "render/view/home.h"

#include <inttypes.h>
#include <stdlib.h>

#define DEFAULT_FPS 60.0
#define DEFAULT_SPEED 2.0
#define DEFAULT_DOUBLINGS 30.0
#define CAPTURES_EACH_WAY 6

typedef struct Dive {
    MainWindow *window;
    double speed; // doublings a second
    double fps;
    bool captures;
    double *frame_ms;
    size_t frames, capacity;
    double seconds, sharpness_sum;
    int opening_frames, late_opening_frames; // until the first picture is complete
    SchedulerStatus before, after;
    uint64_t host_bytes_before,
        host_bytes_after; // the process's peak memory, at the turn or start and at the end
} Dive;

static double frame_period_ms(const Dive *dive)
{
    return 1e3 / dive->fps;
}

static bool run_frame(Dive *dive, Error *error)
{
    Explorer *explorer = dive->window->explorer;
    if (!main_window_frame(dive->window, error))
        return false;
    glFinish();
    const Error *refusal = &explorer->canvas->status.scheduler.refusal;
    if (refusal->kind != ERROR_NONE)
        *error = *refusal;
    else if (explorer->quitting)
        error_set(error, ERROR_CANCELLED, "cancelled");
    return refusal->kind == ERROR_NONE && !explorer->quitting;
}

static void sleep_until(double time_ms)
{
    double early = time_ms - clock_ms();
    if (early >= 1)
        SDL_Delay((Uint32)early);
}

static bool settle(Dive *dive, Error *error)
{
    do {
        if (!run_frame(dive, error))
            return false;
        double due = dive->window->explorer->frame_started_ms + frame_period_ms(dive);
        if (dive->frames == 0) {
            dive->opening_frames++;
            dive->late_opening_frames += clock_ms() >= due;
        }
        sleep_until(due);
    } while (!dive->window->explorer->canvas->status.complete ||
             screenshots_are_under_way(dive->window->explorer));
    return true;
}

static bool record_frame(Dive *dive, Error *error)
{
    if (dive->frames == dive->capacity) {
        double *grown = realloc(dive->frame_ms, (2 * dive->capacity + 4096) * sizeof *grown);
        if (!grown)
            return error_no_memory(error, "frame times");
        dive->frame_ms = grown;
        dive->capacity = 2 * dive->capacity + 4096;
    }
    dive->frame_ms[dive->frames++] = clock_ms() - dive->window->explorer->frame_started_ms;
    dive->sharpness_sum += dive->window->explorer->canvas->status.sharpness;
    return true;
}

// Flies at a steady speed, with frames due at a steady rate.
static bool fly(Dive *dive, const View *destination, Error *error)
{
    Explorer *explorer = dive->window->explorer;
    Transition *transition = &explorer->navigation.transition;
    const View *view = &explorer->navigation.location.view;
    double doublings = fabs(magnitude_log2(magnitude_divide(destination->zoom, view->zoom)));
    transition_start(transition, view, explorer->gl_window.height, destination, doublings / dive->speed,
                     false);
    int captured = 0;
    double due = clock_ms();
    do {
        if (dive->captures &&
            transition->elapsed * CAPTURES_EACH_WAY > (captured + 0.5) * transition->seconds) {
            explorer_act(explorer, ACTION_SCREENSHOT);
            captured++;
        }
        if (!run_frame(dive, error) || !record_frame(dive, error))
            return false;
        due = fmax(due + frame_period_ms(dive), clock_ms());
        sleep_until(due);
    } while (transition->active);
    dive->seconds += transition->seconds;
    return true;
}

// The location's centre so many doublings further out, or the home view if that is nearer.
static void find_start(const Location *location, double doublings, Location *start)
{
    view_copy(&start->view, &location->view);
    view_go_home(&start->view);
    Magnitude zoom = magnitude_multiply(location->view.zoom, magnitude_from_log2(-doublings));
    if (magnitude_less(start->view.zoom, zoom)) {
        view_copy(&start->view, &location->view);
        start->view.zoom = zoom;
    }
    start->view.matrix = location->view.matrix;
    start->limit = location->limit;
    start->escape_radius = location->escape_radius;
    start->colouring = location->colouring;
    start->colouring.fit = (ColourFit){0};
}

static bool measure(Dive *dive, const Options *options, const View *bottom, Location *start, Error *error)
{
    Explorer *explorer = dive->window->explorer;
    explorer->measure_sharpness = true;
    explorer->options.samples = 1;
    explorer->navigation.limit_source =
        start->limit != LOCATION_AUTOMATIC_LIMIT ? LIMIT_BY_HAND : LIMIT_AUTOMATIC;
    SDL_GL_SetSwapInterval(0);
    if (!settle(dive, error))
        return false;
    dive->before = explorer->canvas->status.scheduler;
    if (!fly(dive, bottom, error))
        return false;
    dive->host_bytes_before = platform_peak_memory();
    Magnitude top = start->view.zoom;
    view_copy(&start->view, bottom);
    start->view.zoom = top;
    if (options->dive_back && !fly(dive, &start->view, error))
        return false;
    dive->after = explorer->canvas->status.scheduler;
    dive->host_bytes_after = platform_peak_memory();
    return true;
}

typedef struct Figure {
    const char *key, *label;
    double value;
    int decimals;
} Figure;

static void print_figures(const Dive *dive, const char *name, const Figure *figures, size_t count, bool json)
{
    const Explorer *explorer = dive->window->explorer;
    static const char *const routes[] = {"interop", "pinned", "host"};
    const char *route = routes[explorer->canvas->pixels.route];
    if (json) {
        printf("  {\"view\": ");
        json_print_string(name);
        printf(", \"devices\": ");
        json_print_string(explorer->status.devices);
        printf(", \"route\": \"%s\", \"width\": %d, \"height\": %d", route, explorer->gl_window.width,
               explorer->gl_window.height);
    } else {
        printf("%s at %dx%d on %s (%s)\n", name, explorer->gl_window.width, explorer->gl_window.height,
               explorer->status.devices, route);
    }
    for (size_t i = 0; i < count; i++)
        if (json)
            printf(", \"%s\": %.*f", figures[i].key, figures[i].decimals, figures[i].value);
        else
            printf("  %-52s %10.*f\n", figures[i].label, figures[i].decimals, figures[i].value);
    printf(json ? "}" : "\n");
}

static void report(Dive *dive, const char *name, bool json)
{
    const double *times = dive->frame_ms, megabyte = 1e6;
    size_t count = dive->frames, on_time = 0;
    sort_times(dive->frame_ms, count);
    while (on_time < count && times[on_time] < frame_period_ms(dive))
        on_time++;
    const GlWindow *gl_window = &dive->window->explorer->gl_window;
    double redrawing = dive->seconds * dive->fps * gl_window->width * gl_window->height;
    const SchedulerStatus *before = &dive->before, *after = &dive->after;
    char on_time_label[64], samples_label[64];
    snprintf(on_time_label, sizeof on_time_label, "share of frames under %.1f ms", frame_period_ms(dive));
    snprintf(samples_label, sizeof samples_label, "samples, against %g whole frames a second", dive->fps);
    const Figure figures[] = {
        {"seconds", "seconds", dive->seconds, 1},
        {"frames", "frames", (double)count, 0},
        {"median_ms", "median frame, ms", times[count / 2], 2},
        {"p99_ms", "99th percentile, ms", times[(count - 1) * 99 / 100], 2},
        {"longest_ms", "longest frame, ms", times[count - 1], 2},
        {"on_time", on_time_label, (double)on_time / (double)count, 4},
        {"opening_frames", "frames before the flight, while the view opened", dive->opening_frames, 0},
        {"late_opening_frames", "those of them that were late", dive->late_opening_frames, 0},
        {"sharpness", "mean share of pixels that hold a sample", dive->sharpness_sum / (double)count, 4},
        {"sample_share", samples_label,
         (double)(after->samples_started - before->samples_started) / fmax(redrawing, 1), 4},
        {"references", "references made", (double)(after->references_made - before->references_made), 0},
        {"to_host_mb", "copied to the host, MB",
         (double)(after->bytes_to_host - before->bytes_to_host +
                  dive->window->explorer->canvas->pixels.gatherer.queue.bytes_to_host) /
             megabyte,
         1},
        {"store_start_mb", "store and workers at the start, MB", (double)before->store_bytes / megabyte, 0},
        {"store_end_mb", "store and workers at the end, MB", (double)after->store_bytes / megabyte, 0},
        {"peak_bottom_mb", "peak host memory at the bottom, MB", (double)dive->host_bytes_before / megabyte,
         0},
        {"peak_end_mb", "peak host memory at the end, MB", (double)dive->host_bytes_after / megabyte, 0},
    };
    print_figures(dive, name, figures, SDL_arraysize(figures), json);
}

// The panels store the view on closing, and a dive must not cost the user theirs.
static void close_window(MainWindow *window, const Location *users)
{
    if (window)
        location_copy(&window->explorer->navigation.location, users);
    main_window_close(window);
}

static bool dive_into(const Options *options, const char *path, const char *separator, Error *error)
{
    Location location, start, users;
    location_init(&users);
    panels_last_location(&users);
    location_init(&location);
    location_init(&start);
    Dive dive = {.speed = options->dive_speed > 0 ? options->dive_speed : DEFAULT_SPEED,
                 .fps = options->dive_fps > 0 ? options->dive_fps : DEFAULT_FPS,
                 .captures = options->capture_dir != NULL};
    bool ok = options_location_of(options, path, &location, error);
    if (ok) {
        find_start(&location, options->dive_doublings > 0 ? options->dive_doublings : DEFAULT_DOUBLINGS,
                   &start);
        ExplorerOptions wanted = explorer_options_from(options);
        dive.window = main_window_open(&wanted, &start, error);
        ok = dive.window && measure(&dive, options, &location.view, &start, error);
    }
    if (ok) {
        char name[PATH_CAPACITY];
        SDL_strlcpy(name, path ? path_name(path) : "options", sizeof name);
        name[path_extension(name) - name] = '\0';
        printf("%s", separator);
        report(&dive, name, options->json);
    }
    close_window(dive.window, &users);
    location_clear(&users);
    free(dive.frame_ms);
    location_clear(&start);
    location_clear(&location);
    return ok;
}

bool bench_dive(const Options *options, Error *error)
{
    if (!options_name_a_view(options))
        return error_set(error, ERROR_BAD_INPUT, "--dive needs a location to dive into: give a FILE");
    Options window = *options;
    window.size = options_size_or(options, 3840, 2160);
    for (int i = 0; i < SDL_max(options->file_count, 1); i++) {
        const char *separator = !options->json ? "" : i == 0 ? "[\n" : ",\n";
        if (!dive_into(&window, options->file_count ? options->files[i] : NULL, separator, error))
            return false;
    }
    if (options->json)
        printf("\n]\n");
    return true;
}
