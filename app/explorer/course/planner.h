// What the parts of the course's choice share.
#pragma once

#include "app/explorer/course/leg.h"
#include "app/explorer/course/sketch.h"
#include "render/base/random.h"

#define USUAL_MOST_COST 16000.0 // of a sample, in direct steps

typedef struct Planner {
    Sketcher sketcher;
    uint64_t random;
    // Where the course has got to.
    View view;
    uint64_t limit;
    Sketch sketch;
    uint64_t period; // of the last minibrot passed, or 1 for the whole set
} Planner;

// The best leg so far. Start it with a score of 0, which no leg has.
typedef struct Choice {
    Leg *leg;
    double score;
} Choice;

// planner.c

void choice_offer(Choice *choice, const Leg *leg, double score);

// A budget is the cost of so many of the dearest usual sketches, from now on. It is counted in steps and
// never in time, so that a course is the same in every run.
double planner_budget(const Planner *planner, double sketches);
bool planner_can_spend(const Planner *planner, double budget);

void planner_sketch_at(Planner *planner, const Leg *leg, double distance, SketchSize size, Sketch *sketch);

// The mean appeal of the pictures along a leg, or 0 if any is unfit.
double planner_check_way(Planner *planner, const Leg *leg);

// dive.c

enum { REMEMBERED_VALLEYS = 8 };

// Where the last dives from a whole set or a minibrot went, in heights of a picture that frames it.
typedef struct Valleys {
    int count;
    struct {
        double x, y;
    } offsets[REMEMBERED_VALLEYS];
} Valleys;

typedef struct DiveWish {
    int stages;        // of about two and a half doublings each
    double count;      // the low count that it should end at, or 0 for any. Counts rise into a valley.
    Valleys *valleys;  // to keep away from, and to add to; NULL unless the view frames a set
    const double *aim; // NULL, or a screen offset in picture heights
    bool is_unseen;    // only its end will be shown
} DiveWish;

bool dive_choose(Planner *planner, DiveWish wish, Leg *leg); // false if it found none

// Draws the screen offset of a sample beside the set, within `reach` of the centre. A `count` other than 0
// favours the places where counts are like it.
bool dive_draw_edge(Planner *planner, const Sketch *sketch, double count, double reach, double *x, double *y);

// approach.c

// A leg toward a minibrot in the picture, of at most so many doublings. False if it found none.
bool approach_choose(Planner *planner, LegKind kind, double longest, Leg *leg);
