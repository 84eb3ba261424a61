// The sections of the doctor's report. Each records its own failures, and lets the rest go on.
#pragma once

#include "app/commands/doctor/report.h"
#include "app/commands/options.h"

// `cards` holds those that are to be checked, and may be empty.
void doctor_describe_machine(Report *report, const DeviceList *cards);
void doctor_check_display(Report *report, const Options *options);
void doctor_check_iteration(Report *report, const DeviceList *cards);
void doctor_check_shading(Report *report, const DeviceList *cards);
void doctor_check_steppers(Report *report, const DeviceList *cards);
void doctor_time_views(Report *report, const DeviceList *cards, Fp64Mode fp64);
