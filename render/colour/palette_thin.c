// Thinning, as for a polyline: the stop whose loss adds the least error goes first.
#include "render/colour/palette_tools.h"

#include <math.h>

enum { PROBES = 1024 };

// The stops that are left, as a linked ring, and the colours that they are to match.
typedef struct Thinning {
    const Palette *palette;
    int before[PALETTE_MAX_STOPS], after[PALETTE_MAX_STOPS];
    double costs[PALETTE_MAX_STOPS]; // infinite once a stop has gone
    Oklab wanted[PROBES];
} Thinning;

static double probe_position(int probe)
{
    return (probe + 0.5) / PROBES;
}

static Oklab colour_of(Srgb colour)
{
    return oklab_from_light(srgb_to_light(colour));
}

// Of the stretch between two stops, were there none between them.
static double stretch_error(const Thinning *thinning, int from, int to)
{
    const PaletteStop *stops = thinning->palette->stops;
    double start = stops[from].position;
    double end = (double)stops[to].position + (to <= from);
    Oklab a = colour_of(stops[from].colour);
    Oklab b = thinning->palette->blend == BLEND_STEPS ? a : colour_of(stops[to].colour);
    double sum = 0;
    for (int probe = (int)ceil(start * PROBES - 0.5); probe_position(probe) < end; probe++) {
        double share = (probe_position(probe) - start) / (end - start);
        Oklab mixed;
        for (int axis = 0; axis < 3; axis++)
            mixed.axes[axis] = a.axes[axis] + share * (b.axes[axis] - a.axes[axis]);
        sum += oklab_distance_squared(mixed, thinning->wanted[probe % PROBES]);
    }
    return sum;
}

static void update_cost(Thinning *thinning, int stop)
{
    int before = thinning->before[stop];
    int after = thinning->after[stop];
    thinning->costs[stop] = stretch_error(thinning, before, after) - stretch_error(thinning, before, stop) -
                            stretch_error(thinning, stop, after);
}

static void drop_cheapest(Thinning *thinning)
{
    int stop = 0;
    for (int i = 1; i < thinning->palette->stop_count; i++)
        stop = thinning->costs[i] < thinning->costs[stop] ? i : stop;
    int before = thinning->before[stop];
    int after = thinning->after[stop];
    thinning->after[before] = after;
    thinning->before[after] = before;
    thinning->costs[stop] = HUGE_VAL;
    update_cost(thinning, before);
    update_cost(thinning, after);
}

static double difference(const Palette *palette, const Oklab wanted[PROBES])
{
    double sum = 0;
    for (int i = 0; i < PROBES; i++)
        sum += oklab_distance_squared(colour_of(palette_colour(palette, probe_position(i))), wanted[i]);
    return sqrt(sum / PROBES);
}

static double take_nearest_blend(Palette *palette, const Oklab wanted[PROBES])
{
    PaletteBlend best = palette->blend;
    double least = HUGE_VAL;
    for (int blend = 0; blend < BLEND_COUNT; blend++) {
        palette->blend = (PaletteBlend)blend;
        double change = difference(palette, wanted);
        best = change < least ? palette->blend : best;
        least = fmin(least, change);
    }
    palette->blend = best;
    return least;
}

double palette_thin(Palette *palette, int most)
{
    int count = palette->stop_count;
    if (count <= most)
        return 0;
    Thinning thinning = {.palette = palette};
    for (int i = 0; i < PROBES; i++)
        thinning.wanted[i] = colour_of(palette_colour(palette, probe_position(i)));
    for (int i = 0; i < count; i++) {
        thinning.before[i] = (i + count - 1) % count;
        thinning.after[i] = (i + 1) % count;
        update_cost(&thinning, i);
    }
    for (int left = count; left > most && left > 1; left--)
        drop_cheapest(&thinning);
    palette->stop_count = 0;
    for (int i = 0; i < count; i++)
        if (thinning.costs[i] < HUGE_VAL)
            palette->stops[palette->stop_count++] = palette->stops[i];
    return take_nearest_blend(palette, thinning.wanted);
}
