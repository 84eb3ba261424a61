// A sketch is a few hundred samples of a view, with distances, and what they say of its picture.
//
// Sketches are computed on one thread of the CPU, for one shape of picture, so a course depends on neither
// the window nor its devices.
#pragma once

#include "render/engine/worker.h"

enum { SKETCH_ROWS = 27, SKETCH_COLUMNS = 48, SKETCH_SAMPLES = SKETCH_ROWS * SKETCH_COLUMNS };

enum { SHAPE_RINGS = 4, SHAPE_HARMONICS = 3 };

typedef enum SketchSize { SKETCH_SMALL, SKETCH_FULL } SketchSize;

typedef struct Sketch {
    int rows, columns;
    Sample samples[SKETCH_SAMPLES];
    bool is_given_up; // as too costly, and the rest is not set

    bool is_empty;
    bool has_folds; // in its formula

    // Shares of the picture.
    double black;  // did not escape
    double detail; // lies near the set
    double noise;  // lies so near that no pixel resolves it
    // From -1 to 1: how much more detail the middle has than its surroundings.
    double figure;
    // The shape of the samples with the highest counts: in each ring about the centre, their share, and how
    // much it varies twice and four times around. Turning the picture changes none of these.
    double shape[SHAPE_RINGS][SHAPE_HARMONICS];
    double concentration; // the share of them that lie in those rings
    double axis_degrees;  // along which they lie, counter-clockwise from the right
    double low_count, median_count, high_count;
    double cost; // of a sample, in direct steps
} Sketch;

typedef struct Sketcher {
    Worker *worker;
    SamplePlanes planes;
    Reference *reference; // the last one made
    double escape_radius;
    double most_cost; // beyond which a sketch is given up
    double spent;     // the costs of all the sketches, for each sample of a full one
    // Those of the call that is under way.
    const Progress *progress;
    Error *error;
    bool failed; // or was cancelled. Every sketch from then on is given up.
} Sketcher;

bool sketcher_open(Sketcher *sketcher, double escape_radius, Error *error);
void sketcher_close(Sketcher *sketcher); // accepts one that is zeroed or failed to open

// Makes one reference for this view and the wider ones about its centre. Sketches need no such call.
void sketcher_prepare(Sketcher *sketcher, const View *view, uint64_t limit);

// Of an orbit in the big numbers of a view, as `spent` counts it.
double orbit_cost(const View *view, double points);

void sketch_take(Sketcher *sketcher, const View *view, uint64_t limit, SketchSize size, Sketch *sketch);

// A sample's screen offset, and its distance from the set or INFINITY, all in picture heights.
void sketch_offset(const Sketch *sketch, int index, double *x, double *y);
double sketch_distance(const Sketch *sketch, int index);

// Whether the picture is too empty, too black or too costly to show.
bool sketch_is_unfit(const Sketch *sketch);

double sketch_shape_difference(const Sketch *a, const Sketch *b); // about 0.05 for like ones

// From 0 to 1. It is highest where much of the picture is detail that can be made out.
double sketch_appeal(const Sketch *sketch);
