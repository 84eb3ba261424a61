// mandelscope doctor: checks this machine, and writes a report.
#include "app/commands/commands.h"
#include "app/commands/doctor/sections.h"

#define DEFAULT_REPORT "mandelscope-doctor.txt"

// Each card of --devices, once.
static bool choose_cards(DeviceList devices, DeviceList *cards, Error *error)
{
    Error notice; // the report gives the reason for having no card
    if (!devices_resolve(&devices, &notice, error))
        return false;
    *cards = (DeviceList){0};
    for (int i = 0; i < devices.count; i++) {
        devices_remove(cards, devices.devices[i]);
        if (devices.devices[i] != DEVICE_CPU)
            cards->devices[cards->count++] = devices.devices[i];
    }
    return true;
}

bool command_doctor(const Options *options, Error *error)
{
    const char *path = options->output ? options->output : DEFAULT_REPORT;
    DeviceList cards;
    Report report;
    if (!choose_cards(options->devices, &cards, error) || !report_open(&report, path, error))
        return false;
    doctor_describe_machine(&report, &cards);
    doctor_check_iteration(&report, &cards);
    doctor_check_steppers(&report, &cards);
    doctor_check_shading(&report, &cards);
    doctor_check_display(&report, options);
    doctor_time_views(&report, &cards, options->fp64);
    if (!report_close(&report, error))
        return false;
    printf("\nThis report is in %s.\n", path);
    if (platform_interrupted())
        return error_set(error, ERROR_CANCELLED, "cancelled");
    return report.failed == 0 || error_set(error, ERROR_RUNNING, "%d of the checks failed", report.failed);
}
