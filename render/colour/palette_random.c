#include "render/colour/palette_tools.h"

#include "render/base/random.h"

#include <SDL_stdinc.h>
#include <math.h>
#include <stdio.h>

// Hues are in turns of Oklab's circle.
#define WARM_HUE 0.25
#define COOL_HUE 0.76

// With as much of the chroma as sRGB can show.
static Srgb colour_in_gamut(double lightness, double chroma, double hue)
{
    double angle = 2 * acos(-1) * hue;
    for (;;) {
        Oklab wanted = {{lightness, chroma * cos(angle), chroma * sin(angle)}};
        Rgb light = oklab_to_light(wanted);
        if (chroma < 1e-3 || oklab_distance_squared(wanted, oklab_from_light(light)) < 1e-6)
            return light_to_srgb(light);
        chroma *= 0.93;
    }
}

static double hue_towards(double hue, double goal, double turns)
{
    double gap = remainder(goal - hue, 1);
    return hue + SDL_clamp(gap, -turns, turns);
}

// As painters do, it cools the shadows and warms the lights. Yellow is muddy when dark, so its shadows
// turn further, to red or to teal.
static Srgb shade(double hue, double lightness, double chroma, double shift)
{
    double from_middle = lightness - 0.6;
    double turns = shift * fabs(from_middle);
    bool is_yellow = fabs(remainder(hue - 0.28, 1)) < 0.08;
    if (is_yellow && from_middle < 0)
        return colour_in_gamut(lightness, chroma, hue_towards(hue, hue < 0.31 ? 0 : 0.55, 0.1 + turns));
    return colour_in_gamut(lightness, chroma, hue_towards(hue, from_middle > 0 ? WARM_HUE : COOL_HUE, turns));
}

void palette_random(uint64_t seed, Palette *palette)
{
    // The hues of the four slopes: analogous, complementary, split complementary, triadic and with an accent.
    static const double schemes[][4] = {{0, 0.09, 0.18, -0.08},
                                        {0, 0.5, 0.04, 0.54},
                                        {0, 0.42, 0.03, 0.58},
                                        {0, 0.33, 0.67, 0.06},
                                        {0, 0.07, 0.5, -0.07}};
    *palette = (Palette){.blend = BLEND_SMOOTH};
    snprintf(palette->name, sizeof palette->name, "Random %u", (unsigned)(seed % 100000));
    const double *scheme = schemes[(int)random_draw(&seed, 0, (double)SDL_arraysize(schemes))];
    double base = random_draw(&seed, 0, 1);
    double chroma = random_draw(&seed, 0.11, 0.2);
    double shift = random_draw(&seed, 0.08, 0.25);
    double split = random_draw(&seed, 0.42, 0.58); // where the second rise starts
    for (int slope = 0; slope < 4; slope++) {
        double hue = base + scheme[slope] - floor(base + scheme[slope]);
        double width = (slope < 2 ? split : 1 - split) / 2;
        double start = (slope < 2 ? 0 : split) + (slope % 2) * width;
        double end = slope % 2 ? random_draw(&seed, 0.88, 0.97) : random_draw(&seed, 0.15, 0.3);
        double yellowness = fmax(0, 1 - fabs(remainder(hue - 0.28, 1)) / 0.14);
        double middle = fmin(0.84, random_draw(&seed, 0.55, 0.72) + 0.24 * yellowness);
        palette_insert(palette, start, shade(hue, end, chroma * 0.4, shift));
        palette_insert(palette, start + width * random_draw(&seed, 0.42, 0.58),
                       shade(hue, middle, chroma, shift));
    }
}
