#include "render/view/speed_profile.h"

#include <math.h>

double smooth_step(double x)
{
    x = fmin(fmax(x, 0), 1);
    return x * x * (3 - 2 * x);
}

double smooth_step_area(double x)
{
    return x <= 0 ? 0 : x < 1 ? x * x * x * (1 - x / 2) : x - 0.5;
}

// The way covered in some seconds from one end.
static double way_from_end(double seconds, double end_speed, double cruise, double ramp)
{
    return end_speed * seconds + (cruise - end_speed) * ramp * smooth_step_area(seconds / ramp);
}

double profile_share(const SpeedProfile *profile, double seconds)
{
    if (seconds <= 0 || seconds >= profile->seconds)
        return seconds > 0;
    double in_ramps = profile->first_speed * profile->first_ramp + profile->last_speed * profile->last_ramp;
    double cruise = (1 - in_ramps / 2) / (profile->seconds - (profile->first_ramp + profile->last_ramp) / 2);
    double left = profile->seconds - seconds;
    return left > profile->last_ramp
               ? way_from_end(seconds, profile->first_speed, cruise, profile->first_ramp)
               : 1 - way_from_end(left, profile->last_speed, cruise, profile->last_ramp);
}

double profile_seconds(const SpeedProfile *profile, double share)
{
    double low = 0;
    double high = profile->seconds;
    for (int halving = 0; halving < 50; halving++) {
        double middle = (low + high) / 2;
        *(profile_share(profile, middle) < share ? &low : &high) = middle;
    }
    return low;
}
