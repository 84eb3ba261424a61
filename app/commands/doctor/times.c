// Times a shallow, a middling and a deep view on each device, as `bench` does.
#include "app/commands/doctor/sections.h"
#include "app/commands/doctor/views.h"
#include "render/engine/bench_timing.h"

static const DoctorView views[] = {{"valley", .is_on_ladder = true},
                                   {"spar-1e27", .is_on_ladder = true},
                                   {"flake-1e157", .is_on_ladder = true}};

static bool time_view(Report *report, WorkerOptions options, const DoctorView *view, PictureSize size,
                      Error *error)
{
    Location location;
    location_init(&location);
    bool ok = doctor_view_load(view, &location, error);
    Scene scene = location_scene(&location, size.width, size.height);
    Timing timing;
    ok = ok && timing_measure(options, &scene, &timing, &report->progress, error);
    if (ok)
        report_line(report, "  %-12s %8.2f ms for the reference, %8.2f ms for the pixels; %s, %s", view->name,
                    timing.reference_ms + timing.table_ms, timing.pixels_ms, timing.status.arithmetic,
                    timing.status.method);
    location_clear(&location);
    return ok;
}

static void time_device(Report *report, int device, Fp64Mode fp64)
{
    PictureSize size = device == DEVICE_CPU ? (PictureSize){256, 144} : (PictureSize){1920, 1080};
    if (device == DEVICE_CPU)
        report_line(report, "the CPU, at %dx%d:", size.width, size.height);
    else
        report_line(report, "card %d, at %dx%d:", device, size.width, size.height);
    Error error;
    WorkerOptions options = {.device = device, .fp64 = fp64};
    bool ok = true;
    for (size_t i = 0; ok && i < SDL_arraysize(views); i++)
        ok = time_view(report, options, &views[i], size, &error);
    if (!ok)
        report_check(report, "timing", false, &error);
}

void doctor_time_views(Report *report, const DeviceList *cards, Fp64Mode fp64)
{
    report_heading(report, "Times");
    for (int i = 0; i < cards->count; i++)
        time_device(report, cards->devices[i], fp64);
    time_device(report, DEVICE_CPU, fp64);
}
