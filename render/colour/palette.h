// Palettes: rings of colour stops, as plain data that may be copied by assignment.
#pragma once

#include "kernels/shade/colour_rule.h"

#include <stddef.h>

enum { PALETTE_MAX_STOPS = 1024, PALETTE_NAME_SIZE = 64 };

typedef struct Srgb {
    uint8_t r, g, b;
} Srgb;

typedef struct PaletteStop {
    float position; // in [0, 1); two stops at one position make a hard edge
    Srgb colour;
} PaletteStop;

// How the colours between stops are found.
typedef enum PaletteBlend {
    BLEND_SMOOTH, // a spline in Oklab that never overshoots a stop
    BLEND_LINEAR, // straight lines in sRGB
    BLEND_COSINE, // eased lines in sRGB, as in Kalles Fraktaler
    BLEND_STEPS,  // each stop's colour holds until the next
    BLEND_COUNT,
} PaletteBlend;

typedef struct Palette {
    char name[PALETTE_NAME_SIZE]; // UTF-8; may be empty
    PaletteBlend blend;
    int stop_count;                       // 1 to PALETTE_MAX_STOPS
    PaletteStop stops[PALETTE_MAX_STOPS]; // in order of position; the last blends into the first
} Palette;

// The names that files hold: "smooth", "linear", "cosine" and "steps".
extern const char *const palette_blend_names[BLEND_COUNT];

// A palette as the tables in assets/ write it. Its stops end where a percentage after the first is 0.
typedef struct PaletteRecipe {
    const char *name;
    struct {
        int percent;
        uint32_t colour; // 0xRRGGBB
    } stops[16];
} PaletteRecipe;

void palette_from_recipe(const PaletteRecipe *recipe, Palette *palette);

// Our own palettes. Number 0 is the default.
int palette_builtin_count(void);
const char *palette_builtin_name(int index);
void palette_builtin(int index, Palette *palette);
int palette_builtin_index(const char *name); // in any letter case; -1 if there is none

// Adds a stop in its place, after any at the same position, and returns its index: -1 if the palette is
// full. Any finite position is wrapped onto the ring.
int palette_insert(Palette *palette, double position, Srgb colour);
void palette_remove(Palette *palette, int index); // keeps the only stop

bool palette_equal(const Palette *a, const Palette *b); // names aside

// The colour at any finite position.
Srgb palette_colour(const Palette *palette, double position);

// The table that the colour rule reads.
void palette_bake(const Palette *palette, Rgb table[COLOUR_TABLE_SIZE]);

Rgb srgb_to_light(Srgb colour);
Srgb light_to_srgb(Rgb light);

// Oklab (Bjorn Ottosson, 2020): lightness and two opponent axes, in which equal steps look equal.
typedef struct Oklab {
    double axes[3];
} Oklab;

Oklab oklab_from_light(Rgb c);
Rgb oklab_to_light(Oklab colour); // clipped to what sRGB can show
double oklab_distance_squared(Oklab a, Oklab b);

static inline Srgb srgb_from_hex(uint32_t colour)
{
    return (Srgb){(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour};
}

static inline bool srgb_equal(Srgb a, Srgb b)
{
    return a.r == b.r && a.g == b.g && a.b == b.b;
}
