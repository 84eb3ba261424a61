// What the automatic and histogram mappings know of a picture's counts, and of its averages and traps.
#pragma once

#include "kernels/sample.h"
#include "kernels/shade/colour_rule.h"

#include <stddef.h>

// Where most of a picture's values lie. A spread of 0 means "not fitted".
typedef struct ValueRange {
    double centre, spread;
} ValueRange;

// Plain data, saved with a picture. All-zero bytes mean "not fitted". It belongs to one view: forget it
// when an option changes the view that a file gave.
typedef struct ColourFit {
    uint64_t base;                    // the least count seen; 0 if not fitted
    float above[COLOUR_KNOTS];        // rising quantiles of count + fraction - base, at colour_knot_share()
    float turns[COLOUR_KNOTS];        // where the automatic mapping puts each, in turns of the palette
    ValueRange ranges[COLOUR_RANGES]; // of the sources from SOURCE_STRIPES on
} ColourFit;

enum { DISTANCE_RANGE = SOURCE_DISTANCE - SOURCE_STRIPES };

// The share of the escaped samples that lie below a knot.
double colour_knot_share(int knot);

// Fits a picture from samples spread evenly over it, such as a Survey's, in well under a millisecond.
// Pending and interior samples are skipped. If none escaped, the fit is left as it was and the result is
// false; an unfitted colouring still gives a picture. An average's or trap's range is fitted if the
// samples have its channel.
bool colour_fit_take(const Sample *samples, size_t count, ColourFit *fit);

// Adds the range of the distance's logarithm, for a picture of this height. That moves the mapping only as
// far as half of the picture lies within a pixel of the set, where it would otherwise show one colour.
void colour_fit_take_distances(const Sample *samples, size_t count, int height, ColourFit *fit);

// The fit, with a logarithmic one for counts that are not fitted, and a middling range for other values.
ColourFit colour_fit_or_default(const ColourFit *fit);

// Takes from `other` whatever is not fitted.
void colour_fit_complete(ColourFit *fit, const ColourFit *other);

// For a fit read from a file: unfitted, or finite and in order.
bool colour_fit_is_valid(const ColourFit *fit);

bool colour_fit_equal(const ColourFit *a, const ColourFit *b);

// `from` at share 0 and `to` at share 1, for the frames of a video between two fits.
ColourFit colour_fit_blend(const ColourFit *from, const ColourFit *to, double share);

// Moves `shown` toward `target` for a frame that lasted `seconds`, at a pace that does not depend on the
// frame rate. Returns false once they are equal, which they become exactly. An unfitted `shown` jumps.
bool colour_fit_ease(ColourFit *shown, const ColourFit *target, double seconds);
