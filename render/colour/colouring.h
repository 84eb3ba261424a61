// Everything that decides a sample's colour, as plain data that may be copied by assignment.
//
//     colouring_init(&colouring);
//     if (!colouring.fit.base)
//         colour_fit_take(survey.samples, SURVEY_SIZE * SURVEY_SIZE, &colouring.fit);
//     palette_bake(&colouring.palette, table);
//     colouring_rule(&colouring, width, height, &rule);
//     light = colour_of_sample(&rule, table, ...); // kernels/shade/colour.h; average these to antialias
//     pixel = colour_encode(&rule, light, x, y);
#pragma once

#include "render/colour/fit.h"
#include "render/colour/palette.h"

typedef struct Colouring {
    Palette palette;
    Srgb interior;

    // A sample lies at f(n) * density + offset on the palette's ring, where n is its count plus its
    // fraction plus count_shift, and the mapping gives f. From Kalles Fraktaler: density is
    // 1 / (1024 * IterDiv), or 1 / IterDiv for MAPPING_RANGE; offset is ColorOffset / 1024; count_shift is
    // -1.
    int mapping;        // a MAPPING_ value of kernels/shade/colour.h
    double density;     // COLOURING_MIN_DENSITY to COLOURING_MAX_DENSITY
    double offset;      // in turns; any finite value
    int count_shift;    // -1 or 0; the fitted mappings ignore it
    bool flat;          // leaves the fraction out, which shows bands
    double cycle_speed; // turns a second that a window or video adds to the offset

    double outline;       // 0 to 1: how far points next to the set turn to the interior colour
    double outline_width; // 0.1 to 100, in pixels of a picture 1080 high

    double light;       // 0 to 1: the strength of slope lighting (SlopeRatio / 100)
    double light_depth; // 0 to 1e6: how steep the slopes are (SlopePower)
    double light_angle; // where the light comes from, in degrees counter-clockwise from the right
    bool light_hard;    // Kalles Fraktaler's slopes, which blend toward black and white

    bool dither;
    ColourFit fit; // every mapping is more exact with one, so fit whatever the mapping
} Colouring;

#define COLOURING_MIN_DENSITY 1e-18
#define COLOURING_MAX_DENSITY 1e18
// For the linear, root and log mappings, this value follows the fit, and the least count lies at the offset.
#define COLOURING_AUTOMATIC_DENSITY COLOURING_MIN_DENSITY

// The names that files and options hold, such as "auto", "histogram", "linear", "root" and "log".
extern const char *const colouring_mapping_names[MAPPING_COUNT];

void colouring_init(Colouring *colouring); // the defaults, not fitted

// The optional channels that it reads.
Features colouring_features(const Colouring *colouring);

bool colouring_equal(const Colouring *a, const Colouring *b);

// Changes the mapping, and picks a density at which the fitted picture looks well with it: the
// automatic one, if there is no fit yet.
void colouring_set_mapping(Colouring *colouring, int mapping);

double colouring_density(const Colouring *colouring); // with the automatic one worked out

// The density at which the fitted picture looks well with this mapping.
double colouring_suitable_density(const Colouring *colouring);

// Whether the mapping is one that another program's file gave, which suits that file's counts alone.
bool colouring_mapping_is_imported(const Colouring *colouring);

// Makes it fit for use at another place. It forgets the fit, an imported mapping becomes the automatic one,
// and a density that was set for this place's counts follows the picture.
void colouring_leave_place(Colouring *colouring);

// The rule for a whole picture of this size. Takes microseconds, so it may be made for every frame.
void colouring_rule(const Colouring *colouring, int width, int height, ColourRule *rule);
