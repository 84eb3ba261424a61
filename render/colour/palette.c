#include "render/colour/palette.h"

#include "kernels/shade/colour_mapping.h"
#include "render/colour/spline.h"

#include <SDL_stdinc.h>
#include <string.h>

const char *const palette_blend_names[BLEND_COUNT] = {"smooth", "linear", "cosine", "steps"};

static const PaletteRecipe builtins[] = {
#include "assets/palettes.inc"
};

int palette_builtin_count(void)
{
    return (int)SDL_arraysize(builtins);
}

const char *palette_builtin_name(int index)
{
    return builtins[index].name;
}

void palette_from_recipe(const PaletteRecipe *recipe, Palette *palette)
{
    memset(palette, 0, sizeof *palette);
    SDL_strlcpy(palette->name, recipe->name, sizeof palette->name);
    for (size_t i = 0; i < SDL_arraysize(recipe->stops) && (i == 0 || recipe->stops[i].percent); i++)
        palette_insert(palette, recipe->stops[i].percent / 100.0, srgb_from_hex(recipe->stops[i].colour));
}

void palette_builtin(int index, Palette *palette)
{
    palette_from_recipe(&builtins[index], palette);
}

int palette_builtin_index(const char *name)
{
    for (int i = 0; i < palette_builtin_count(); i++)
        if (SDL_strcasecmp(name, builtins[i].name) == 0)
            return i;
    return -1;
}

static float wrap(double position)
{
    float wrapped = (float)(position - floor(position));
    return wrapped < 1 ? wrapped : 0;
}

// The number of stops at or before a position.
static int stops_up_to(const Palette *palette, float position)
{
    int low = 0;
    int high = palette->stop_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (palette->stops[middle].position <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int palette_insert(Palette *palette, double position, Srgb colour)
{
    if (palette->stop_count == PALETTE_MAX_STOPS)
        return -1;
    int index = stops_up_to(palette, wrap(position));
    PaletteStop *stop = &palette->stops[index];
    memmove(stop + 1, stop, (size_t)(palette->stop_count++ - index) * sizeof *stop);
    *stop = (PaletteStop){wrap(position), colour};
    return index;
}

void palette_remove(Palette *palette, int index)
{
    PaletteStop *stop = &palette->stops[index];
    if (palette->stop_count > 1)
        memmove(stop, stop + 1, (size_t)(--palette->stop_count - index) * sizeof *stop);
}

bool palette_equal(const Palette *a, const Palette *b)
{
    if (a->blend != b->blend || a->stop_count != b->stop_count)
        return false;
    for (int i = 0; i < a->stop_count; i++)
        if (a->stops[i].position != b->stops[i].position ||
            !srgb_equal(a->stops[i].colour, b->stops[i].colour))
            return false;
    return true;
}

static Rgb srgb_values(Srgb colour)
{
    return rgb_make((float)colour.r / 255, (float)colour.g / 255, (float)colour.b / 255);
}

static Rgb decode(Rgb values)
{
    return rgb_make(srgb_decode(values.r), srgb_decode(values.g), srgb_decode(values.b));
}

Rgb srgb_to_light(Srgb colour)
{
    return decode(srgb_values(colour));
}

Oklab oklab_from_light(Rgb c)
{
    double l = cbrt(0.4122214708 * c.r + 0.5363325363 * c.g + 0.0514459929 * c.b);
    double m = cbrt(0.2119034982 * c.r + 0.6806995451 * c.g + 0.1073969566 * c.b);
    double s = cbrt(0.0883024619 * c.r + 0.2817188376 * c.g + 0.6299787005 * c.b);
    return (Oklab){{0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
                    1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
                    0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s}};
}

static double cube(double x)
{
    return x * x * x;
}

Rgb oklab_to_light(Oklab colour)
{
    const double *c = colour.axes;
    double l = cube(c[0] + 0.3963377774 * c[1] + 0.2158037573 * c[2]);
    double m = cube(c[0] - 0.1055613458 * c[1] - 0.0638541728 * c[2]);
    double s = cube(c[0] - 0.0894841775 * c[1] - 1.2914855480 * c[2]);
    return rgb_make(colour_clamp((float)(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s), 0, 1),
                    colour_clamp((float)(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s), 0, 1),
                    colour_clamp((float)(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s), 0, 1));
}

double oklab_distance_squared(Oklab a, Oklab b)
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum += (a.axes[axis] - b.axes[axis]) * (a.axes[axis] - b.axes[axis]);
    return sum;
}

// The stretch of the ring from one stop to the next.
typedef struct PaletteSegment {
    int first; // -1 for the stretch before the first stop
    PaletteStop from, to;
    Oklab ends[2], slopes[2]; // for BLEND_SMOOTH; the slopes are for a segment of length 1
} PaletteSegment;

// A stop of the ring unrolled, for an index from -2 on.
static PaletteStop unrolled_stop(const Palette *palette, int index)
{
    int shifted = index + 2 * palette->stop_count;
    int laps = shifted / palette->stop_count - 2;
    PaletteStop stop = palette->stops[shifted % palette->stop_count];
    stop.position += (float)laps;
    return stop;
}

static PaletteSegment segment_from(const Palette *palette, int first)
{
    PaletteSegment segment = {
        .first = first, .from = unrolled_stop(palette, first), .to = unrolled_stop(palette, first + 1)};
    double positions[4];
    Oklab colours[4];
    for (int i = 0; i < 4; i++) {
        PaletteStop stop = unrolled_stop(palette, first - 1 + i);
        positions[i] = stop.position;
        colours[i] = oklab_from_light(srgb_to_light(stop.colour));
    }
    for (int end = 0; end < 2; end++) {
        const double *x = &positions[end];
        const Oklab *y = &colours[end];
        segment.ends[end] = y[1];
        for (int axis = 0; axis < 3; axis++)
            segment.slopes[end].axes[axis] =
                (positions[2] - positions[1]) * spline_slope(x[1] - x[0], y[1].axes[axis] - y[0].axes[axis],
                                                             x[2] - x[1], y[2].axes[axis] - y[1].axes[axis]);
    }
    return segment;
}

static Rgb segment_light(const PaletteSegment *segment, PaletteBlend blend, float position)
{
    float length = segment->to.position - segment->from.position;
    float t = blend == BLEND_STEPS || length <= 0 ? 0 : (position - segment->from.position) / length;
    if (blend == BLEND_COSINE)
        t = (1 - cosf(3.14159265f * t)) / 2;
    if (blend != BLEND_SMOOTH)
        return decode(rgb_mix(srgb_values(segment->from.colour), srgb_values(segment->to.colour), t));
    Oklab colour;
    for (int axis = 0; axis < 3; axis++)
        colour.axes[axis] =
            colour_cubic((float)segment->ends[0].axes[axis], (float)segment->slopes[0].axes[axis],
                         (float)segment->ends[1].axes[axis], (float)segment->slopes[1].axes[axis], t);
    return oklab_to_light(colour);
}

static uint8_t to_byte(float light)
{
    return (uint8_t)lrintf(255 * srgb_encode(light));
}

Srgb light_to_srgb(Rgb light)
{
    return (Srgb){to_byte(light.r), to_byte(light.g), to_byte(light.b)};
}

Srgb palette_colour(const Palette *palette, double position)
{
    PaletteSegment segment = segment_from(palette, stops_up_to(palette, wrap(position)) - 1);
    return light_to_srgb(segment_light(&segment, palette->blend, wrap(position)));
}

void palette_bake(const Palette *palette, Rgb table[COLOUR_TABLE_SIZE])
{
    PaletteSegment segment = segment_from(palette, -1);
    for (int i = 0; i < COLOUR_TABLE_SIZE; i++) {
        float position = (float)i / COLOUR_TABLE_SIZE;
        int first = stops_up_to(palette, position) - 1;
        if (first != segment.first)
            segment = segment_from(palette, first);
        table[i] = segment_light(&segment, palette->blend, position);
    }
}
