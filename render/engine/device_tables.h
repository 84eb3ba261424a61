// A reference's tables on a device, in one number type.
#pragma once

#include "render/device/device.h"
#include "render/reference/family/compiled_formula.h"
#include "render/reference/reference.h"

typedef struct DeviceTables {
    Reference *reference; // retained; NULL if none is loaded
    const void *orbit, *skips;
    const void *no_rebase_radii, *tiny_points; // for z^2 + c
    const void *extras, *spans;                // for the family
    DeviceBuffer buffer;                       // kept for the next reference

    PolynomialTable polynomial_table; // empty until it is asked for
    DeviceBuffer polynomial_buffer;

    DeviceBuffer lines; // of `formula`, which a shallow view of the family needs too
    CompiledFormula formula;

    DeviceBuffer skip_sums;
    StatisticsSettings summed; // what those hold for this reference; no features if nothing
} DeviceTables;

// These three do nothing if it is loaded already.
bool device_tables_load(DeviceTables *tables, Queue *queue, Reference *reference, Arithmetic arithmetic,
                        Error *error);
bool device_tables_load_lines(DeviceTables *tables, Queue *queue, const CompiledFormula *formula,
                              Error *error);
bool device_tables_load_sums(DeviceTables *tables, Queue *queue, const StatisticsMethod *method,
                             Error *error);

// For the reference that is loaded.
bool device_tables_load_polynomials(DeviceTables *tables, Queue *queue, Arithmetic arithmetic, Error *error);

void device_tables_free(DeviceTables *tables, Queue *queue);
