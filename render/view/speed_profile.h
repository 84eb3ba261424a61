// How a share runs from 0 to 1 in a given time: its speed eases from the first value to a cruising one, and
// then to the last.
#pragma once

// Speeds are in shares a second. The share never falls back while each is at most 2 / seconds, and the two
// ramps together are no longer than the whole.
typedef struct SpeedProfile {
    double seconds;
    double first_speed, last_speed;
    double first_ramp, last_ramp; // in seconds
} SpeedProfile;

double profile_share(const SpeedProfile *profile, double seconds);

// The inverse.
double profile_seconds(const SpeedProfile *profile, double share);

// From 0 to 1 as x goes from 0 to 1, starting and ending at rest; and the area under that.
double smooth_step(double x);
double smooth_step_area(double x);
