// Everything that decides a sample's colour, as plain data that may be copied by assignment.
//
//     colouring_init(&colouring); // or look_apply, of looks.h
//     if (!colouring_is_fitted(&colouring))
//         colouring_fit(&colouring, survey.samples, SURVEY_SIZE * SURVEY_SIZE, height);
//     table = colouring_bake(&colouring, error);
//     colouring_rule(&colouring, width, height, &rule);
//     light = colour_of_sample(&rule, table, ...); // kernels/shade/colour.h; average these to antialias
//     pixel = colour_encode(&rule, light, x, y);
#pragma once

#include "render/colour/layer.h"
#include "render/colour/texture.h"

typedef struct Colouring {
    Layer layers[COLOUR_MAX_LAYERS]; // from the bottom up. Palette files and most options act on the first.
    int layer_count;                 // at least 1
    Srgb interior;
    double cycle_speed; // turns a second that a window or video adds to the first layer's offset

    // What the sources depend on. A change to the stripes or traps computes the picture again.
    int stripes;            // 1 to MAX_STRIPES, in a turn of z
    double trap_x, trap_y;  // -100 to 100
    double trap_radius;     // 0 to 100
    const Texture *texture; // NULL for a built-in pattern

    double outline;          // 0 to 1: how far points next to the set turn to the outline's colour
    double outline_width;    // 0.1 to 100, in pixels of a picture 1080 high
    bool outline_has_colour; // otherwise it takes the interior's
    Srgb outline_colour;

    double light;       // 0 to 1: the strength of slope lighting (SlopeRatio / 100)
    double light_depth; // 0 to 1e6: how steep the slopes are (SlopePower)
    double light_angle; // where the light comes from, in degrees counter-clockwise from the right
    bool light_hard;    // Kalles Fraktaler's slopes, which blend toward black and white
    double shine;       // 0 to 1: the strength of highlights
    double gloss;       // 1 to 1000: the higher, the smaller they are

    // For the whole picture, last of all.
    double hue;        // -360 to 360 degrees
    double saturation; // 0 to 4; this and the next two change nothing at 1
    double contrast;   // 0.1 to 4
    double gamma;      // 0.1 to 10; the higher, the lighter

    bool dither;
    ColourFit fit; // every mapping is more exact with one, so fit whatever the mapping
} Colouring;

void colouring_init(Colouring *colouring); // the defaults, not fitted

// The optional channels that it reads, and what those depend on.
Features colouring_features(const Colouring *colouring);
StatisticsSettings colouring_statistics(const Colouring *colouring);

// Whether these settings give the stripes and traps that it reads.
bool colouring_suits_statistics(const Colouring *colouring, StatisticsSettings statistics);

bool colouring_reads_texture(const Colouring *colouring);

bool colouring_equal(const Colouring *a, const Colouring *b);

// Puts a layer on top that shows at once: grey stripes as an overlay. False if there is no room.
bool colouring_add_layer(Colouring *colouring);
void colouring_remove_layer(Colouring *colouring, int index); // keeps the only one

bool colouring_fits_distance(const Colouring *colouring); // whether it needs the distance's range

// Whether the fit has the counts, and a range for each source that needs one.
bool colouring_is_fitted(const Colouring *colouring);

// Fits whatever is not fitted yet. The samples are as for colour_fit_take, of a picture this high.
void colouring_fit(Colouring *colouring, const Sample *samples, size_t count, int height);

// Gives it the fit that `before` had of the same picture, less the ranges that its own stripes and traps
// outdate.
void colouring_inherit_fit(Colouring *colouring, const Colouring *before);

// Makes it fit for use at another place. It forgets the fit, an imported mapping becomes the automatic one,
// and a density that was set for this place's counts follows the picture.
void colouring_leave_place(Colouring *colouring);

// `from` at share 0 and `to` at share 1. Numbers, palettes and fits move evenly. A layer that has no like in
// the other fades out in the first half, or in during the second; switches, stripes and traps change
// half-way. `blend` must be neither of the two.
void colouring_blend(const Colouring *from, const Colouring *to, double share, Colouring *blend);

// The table that the rule reads, and its entries: a multiple of COLOUR_TABLE_SIZE. The caller frees it.
Rgb *colouring_bake(const Colouring *colouring, Error *error);
size_t colouring_table_size(const Colouring *colouring);
bool colouring_same_table(const Colouring *a, const Colouring *b);

// The rule for a whole picture of this size. Takes microseconds, so it may be made for every frame.
void colouring_rule(const Colouring *colouring, int width, int height, ColourRule *rule);
