#include "render/view/pace.h"

#include <math.h>

#define MOST_SLOWNESS 4.0 // as a multiple of the least
#define CHANGE_SECONDS 0.5

static int nearest_knot(int knot, int count)
{
    return knot < 0 ? 0 : knot < count ? knot : count - 1;
}

// Widening each peak first keeps the blur from flattening it.
static void widen_and_blur(const Interest *interest, int reach, double *smooth)
{
    int count = interest->count;
    double wide[PACE_MAX_KNOTS] = {0};
    for (int knot = 0; knot < count; knot++)
        for (int i = -(reach + 1) / 2; i <= (reach + 1) / 2; i++)
            wide[knot] = fmax(wide[knot], interest->values[nearest_knot(knot + i, count)]);
    for (int knot = 0; knot < count; knot++) {
        smooth[knot] = 0;
        for (int i = -reach; i <= reach; i++)
            smooth[knot] += wide[nearest_knot(knot + i, count)] * (1 - fabs(i / (reach + 1.0))) / (reach + 1);
    }
}

void pace_plan(Pace *pace, const Interest *interest, double seconds)
{
    int count = pace->count = interest->count < 2 ? 0 : interest->count;
    if (count == 0)
        return;
    widen_and_blur(interest, (int)fmin(ceil(count * CHANGE_SECONDS / seconds), count), pace->slowness);
    double total = pace->elapsed[0] = 0;
    for (int knot = 0; knot < count; knot++) {
        pace->slowness[knot] = 1 + (MOST_SLOWNESS - 1) * pace->slowness[knot];
        if (knot > 0)
            pace->elapsed[knot] = total += (pace->slowness[knot - 1] + pace->slowness[knot]) / 2;
    }
    for (int knot = 0; knot < count; knot++) {
        pace->slowness[knot] *= (count - 1) / total;
        pace->elapsed[knot] /= total;
    }
}

// The slowness is linear between knots, so the time is quadratic.
double pace_distance(const Pace *pace, double elapsed)
{
    if (pace->count == 0 || elapsed >= 1)
        return elapsed;
    int knot = 0;
    for (int beyond = pace->count - 1; beyond - knot > 1;) {
        int middle = (knot + beyond) / 2;
        *(pace->elapsed[middle] <= elapsed ? &knot : &beyond) = middle;
    }
    double rest = (elapsed - pace->elapsed[knot]) * (pace->count - 1);
    double slowness = pace->slowness[knot];
    double change = pace->slowness[knot + 1] - slowness;
    return (knot + 2 * rest / (slowness + sqrt(slowness * slowness + 2 * change * rest))) / (pace->count - 1);
}

double pace_elapsed(const Pace *pace, double distance)
{
    if (pace->count == 0 || distance >= 1)
        return distance;
    int knot = (int)(distance * (pace->count - 1));
    double part = distance * (pace->count - 1) - knot;
    double change = pace->slowness[knot + 1] - pace->slowness[knot];
    return pace->elapsed[knot] + part * (pace->slowness[knot] + change * part / 2) / (pace->count - 1);
}

double pace_end_slowness(const Pace *pace, int end)
{
    return pace->count == 0 ? 1 : pace->slowness[end * (pace->count - 1)];
}
