// The build, the system, the driver and the cards.
#include "app/commands/doctor/sections.h"
#include "render/device/peer_copy.h"

#include <SDL_platform.h>
#include <SDL_version.h>

#define GIBIBYTE 1073741824.0

static void describe_software(Report *report)
{
    SDL_version sdl;
    SDL_GetVersion(&sdl);
    report_line(report, "Mandelscope %s on %s", MANDELSCOPE_VERSION, SDL_GetPlatform());
#if defined(_MSC_VER)
    report_line(report, "compiler: MSVC %d", _MSC_VER);
#elif defined(__clang__)
    report_line(report, "compiler: %s", __VERSION__);
#else
    report_line(report, "compiler: GCC %s", __VERSION__);
#endif
    report_line(report, "libraries: SDL %d.%d.%d, GMP %s, MPFR %s (%s)", sdl.major, sdl.minor, sdl.patch,
                gmp_version, mpfr_get_version(), mpfr_buildopt_tls_p() ? "thread-safe" : "not thread-safe");
    char path[PATH_CAPACITY];
    report_line(report, "ffmpeg: %s",
                platform_find_program("ffmpeg", path) ? "found" : "missing; videos need it");
}

static void describe_driver(Report *report)
{
    int runtime = 0, driver = 0;
    devices_cuda_versions(&runtime, &driver);
    if (runtime > 0)
        report_line(report, "CUDA: built with %d.%d", runtime / 1000, runtime % 1000 / 10);
    if (driver > 0)
        report_line(report, "driver: supports CUDA %d.%d", driver / 1000, driver % 1000 / 10);
    Error why_none;
    if (devices_count_cards(&why_none) == 0)
        report_line(report, "no card: %s", why_none.text);
}

static bool describe_device(Report *report, int ordinal, Error *error)
{
    DeviceInfo info;
    if (!devices_describe(ordinal, &info, error))
        return false;
    double memory = (double)info.memory_bytes / GIBIBYTE;
    if (ordinal == DEVICE_CPU) {
        report_line(report, "%s: %d threads, %.1f GiB", info.name, info.processors, memory);
        return true;
    }
    report_line(report, "card %d: %s, sm_%d, %d multiprocessors, %.1f GiB, FP64 at 1/%d, watchdog %s",
                ordinal, info.name, info.compute_capability, info.processors, memory, info.fp64_ratio,
                info.has_watchdog ? "on" : "off");
    Device device;
    uint64_t available = 0;
    if (!device_open(&device, &(DeviceOptions){.ordinal = ordinal}, error) ||
        !device_free_memory(&device, &available, error))
        return false;
    report_line(report, "card %d: %.1f GiB are free", ordinal, (double)available / GIBIBYTE);
    return true;
}

static bool copy_between(const int ordinals[2], Error *error)
{
    Queue queues[2] = {0};
    bool ok = true, arrives = false;
    for (int i = 0; ok && i < 2; i++) {
        Device device;
        ok = device_open(&device, &(DeviceOptions){.ordinal = ordinals[i]}, error) &&
             queue_open(&queues[i], &device, PRIORITY_EXPORT, error);
    }
    ok = ok && peer_copy_check(&queues[0], &queues[1], &arrives, error);
    queue_close(&queues[0]);
    queue_close(&queues[1]);
    return ok &&
           (arrives || error_set(error, ERROR_RUNNING, "it does not arrive; the IOMMU may be the cause"));
}

static void check_link(Report *report, int to, int from)
{
    if (!devices_link(to, from)) {
        report_line(report, "card %d has no peer access to card %d; the window needs --via-host to use both",
                    from, to);
        return;
    }
    char name[64];
    Error error;
    SDL_snprintf(name, sizeof name, "a peer copy from card %d to card %d", from, to);
    report_check(report, name, copy_between((const int[]){to, from}, &error), &error);
}

void doctor_describe_machine(Report *report, const DeviceList *cards)
{
    report_heading(report, "Software");
    describe_software(report);
    report_heading(report, "Devices");
    describe_driver(report);
    for (int i = -1; i < cards->count; i++) {
        Error error;
        if (!describe_device(report, i < 0 ? DEVICE_CPU : cards->devices[i], &error))
            report_check(report, "opening the device", false, &error);
    }
    for (int i = 1; i < cards->count; i++) {
        check_link(report, cards->devices[0], cards->devices[i]);
        check_link(report, cards->devices[i], cards->devices[0]);
    }
}
