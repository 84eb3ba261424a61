// One layer of a colouring, as plain data that may be copied by assignment.
#pragma once

#include "render/colour/fit.h"
#include "render/colour/palette.h"

typedef enum WavePart { WAVE_HUE, WAVE_SATURATION, WAVE_VALUE, WAVE_PART_COUNT } WavePart;

// Swings between 0 and 1. Hue, saturation and value are each the mean of their waves, or 0 if they have none.
typedef struct Wave {
    WavePart part;
    double length; // in turns, up to WAVE_MAX_LENGTH; 0 holds still at `level`
    double level;  // 0 to 1
} Wave;

#define WAVE_MAX_LENGTH 1e15

typedef struct Layer {
    int source; // a SOURCE_ value of kernels/shade/colour_rule.h; change it with layer_set_source

    // A sample lies at f(n) * density + offset on the palette's ring, where n is what the source reads, and
    // the mapping gives f. For the count, n is count + fraction + count_shift. From Kalles Fraktaler: density
    // is 1 / (1024 * IterDiv), or 1 / IterDiv for MAPPING_RANGE; offset is ColorOffset / 1024; count_shift is
    // -1.
    int mapping;     // a MAPPING_ value that the source accepts; change it with layer_set_mapping
    double density;  // COLOURING_MIN_DENSITY to COLOURING_MAX_DENSITY
    double offset;   // in turns; any finite value
    int count_shift; // -1 or 0; the fitted mappings ignore it
    bool flat;       // leaves the fraction out, which shows bands
    double phase;    // -1e6 to 1e6: turns of the palette that a turn of the final angle adds

    // For the counts of another program's file. A first count takes the place of count_shift: n is 1 there,
    // and no less below it.
    bool has_first_count;
    int first_count;
    // 0 or 1. The whole part of final_re Re z + final_im Im z is added to the count, where z is the orbit's
    // last point, for an escape radius and a power of 2.
    int final_re, final_im;

    Palette palette;
    bool uses_waves; // in place of the palette
    int wave_count;
    Wave waves[COLOUR_MAX_WAVES];

    int blend_mode; // a BLEND_MODE_ value
    double opacity; // 0 to 1; see colour_ground for what lies under the first layer
} Layer;

#define COLOURING_MIN_DENSITY 1e-18
#define COLOURING_MAX_DENSITY 1e18
// For the count's linear, root and log mappings, this value follows the fit, and the least count lies at the
// offset.
#define COLOURING_AUTOMATIC_DENSITY COLOURING_MIN_DENSITY

// The names that files and options hold, such as "stripes", "auto", "multiply" and "hue".
extern const char *const layer_source_names[COLOUR_SOURCES];
extern const char *const layer_mapping_names[MAPPING_COUNT];
extern const char *const layer_blend_mode_names[BLEND_MODE_COUNT];
extern const char *const wave_part_names[WAVE_PART_COUNT];

// The count through the default palette, opaque. It also has waves to start from, which it does not use.
void layer_init(Layer *layer);

bool layer_equal(const Layer *a, const Layer *b); // palettes' names aside
bool layer_waves_equal(const Layer *a, const Layer *b);

Features layer_features(const Layer *layer); // the optional channels that it reads

bool source_accepts_mapping(int source, int mapping);

// A new source brings the automatic mapping, at a density of 1 and an offset of 0.
void layer_set_source(Layer *layer, int source);

// Changes the mapping, and picks a density at which the fitted picture looks well with it: the automatic one,
// if there is no fit yet.
void layer_set_mapping(Layer *layer, const ColourFit *fit, int mapping);

double layer_density(const Layer *layer, const ColourFit *fit); // with the automatic one worked out

// The density at which the fitted picture looks well with this mapping.
double layer_suitable_density(const Layer *layer, const ColourFit *fit);

// Whether the two take the same n from a count.
bool layer_counts_alike(const Layer *a, const Layer *b);

// Whether the mapping is one that another program's file gave, which suits that file's counts alone.
bool layer_mapping_is_imported(const Layer *layer);

// Gives it the other's way from counts to turns: the mapping, the density and what an imported one has.
void layer_take_mapping(Layer *layer, const Layer *other);

// See colouring_leave_place.
void layer_leave_place(Layer *layer);

// Fills in the layer's part of a rule. `waves` has room for COLOUR_MAX_WAVES.
void layer_rule(const Layer *layer, const ColourFit *given, LayerRule *rule, WaveRule *waves);
