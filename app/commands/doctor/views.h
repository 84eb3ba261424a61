// The built-in views that the doctor computes.
#pragma once

#include "render/formats/location.h"

typedef struct DoctorView {
    const char *name;
    bool is_on_ladder; // then `name` is that of one of the benchmark's views, which `edit` changes
    LocationEdit edit;
} DoctorView;

// `location` is initialised.
bool doctor_view_load(const DoctorView *view, Location *location, Error *error);
