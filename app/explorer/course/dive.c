// Short legs toward the edge of the set.
#include "app/explorer/course/planner.h"

#include "app/explorer/skew.h"

#define LEAST_STAGE 2.2 // doublings
#define MOST_STAGE 3.0
#define REACH 0.42      // picture heights up or down, and WIDENING times that sideways
#define LATER_REACH 0.3 // in the stages after the first
#define WIDENING 1.3
#define OTHER_VALLEY 0.25 // picture heights from an earlier one
#define MOST_END_BLACK 0.35
#define MOST_FOLDED_NOISE 0.75
#define VALLEY_ENTRY 0.33    // the share of the count wished for that the second of three stages must reach
#define RISE_BEFORE_END 1.0  // doublings
#define LEAST_SKEW 1.5       // as a ratio; a picture's own shapes measure less
#define BUDGET 10            // for all the candidates, in sketches of the greatest cost
#define STEERING_HEADROOM 10 // of the limit over the count wished for
#define HEADROOM 6           // of the limit over a sketch's high count
enum {
    CANDIDATES = 7,
    FOLDED_CANDIDATES = 30,
    MOST_TRIES = 40,
    LEAST_EDGE_SAMPLES = 12,
    DRAWS = 48,
    AROUND = 1
};

static uint64_t limit_for_sketch(const Sketch *sketch, uint64_t least)
{
    double wanted = fmin(HEADROOM * sketch->high_count, (double)SCENE_MAX_LIMIT);
    return sketch->is_given_up || wanted <= (double)least ? least : (uint64_t)exp2(ceil(log2(wanted)));
}

// The samples within reach that lie nearest to the set. Returns how many.
static int list_edge(const Sketch *sketch, double reach, int indices[SKETCH_SAMPLES])
{
    int count = 0;
    for (int widening = 0; widening < 3 && count < LEAST_EDGE_SAMPLES && !sketch->is_given_up; widening++) {
        count = 0;
        for (int i = 0; i < sketch->rows * sketch->columns; i++) {
            double x, y;
            sketch_offset(sketch, i, &x, &y);
            if (hypot(x / WIDENING, y) <= reach && sketch_distance(sketch, i) < ldexp(0.004, 2 * widening))
                indices[count++] = i;
        }
    }
    return count;
}

// A sample's own count says more of how near it fell to the set than of the place.
static double least_count_around(const Sketch *sketch, int index)
{
    int row = index / sketch->columns, column = index % sketch->columns;
    uint64_t least = sketch->samples[index].count;
    for (int y = SDL_max(row - AROUND, 0); y <= SDL_min(row + AROUND, sketch->rows - 1); y++)
        for (int x = SDL_max(column - AROUND, 0); x <= SDL_min(column + AROUND, sketch->columns - 1); x++)
            if (sample_escaped(sketch->samples[y * sketch->columns + x]))
                least = SDL_min(least, sketch->samples[y * sketch->columns + x].count);
    return (double)least;
}

bool dive_draw_edge(Planner *planner, const Sketch *sketch, double count, double reach, double *x, double *y)
{
    int edge[SKETCH_SAMPLES], listed = list_edge(sketch, reach, edge);
    double least_miss = INFINITY;
    for (int i = 0; listed > 0 && i < (count > 0 ? DRAWS : 1); i++) {
        int index = edge[(int)random_draw(&planner->random, 0, listed)];
        double miss = count > 0 ? fabs(log2(least_count_around(sketch, index) / count)) : 0;
        if (miss < least_miss) {
            least_miss = miss;
            sketch_offset(sketch, index, x, y);
        }
    }
    return listed > 0;
}

static void find_edge_near(const Sketch *sketch, const double aim[2], double *x, double *y)
{
    int edge[SKETCH_SAMPLES], count = list_edge(sketch, INFINITY, edge);
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        double edge_x, edge_y;
        sketch_offset(sketch, edge[i], &edge_x, &edge_y);
        if (hypot(edge_x - aim[0], edge_y - aim[1]) < least) {
            least = hypot(edge_x - aim[0], edge_y - aim[1]);
            *x = edge_x;
            *y = edge_y;
        }
    }
}

// The inside of a valley's walls takes the whole limit, so a low one serves to find the way.
static uint64_t steering_limit(const DiveWish *wish, const Leg *leg)
{
    return wish->count > 0 ? (uint64_t)(STEERING_HEADROOM * wish->count) : leg->limit;
}

// Makes a candidate, and leaves the sketch of its end.
static bool descend(Planner *planner, const DiveWish *wish, View *view, Leg *leg, Sketch *sketch)
{
    view_copy(view, &planner->view);
    leg->limit = planner->limit;
    *sketch = planner->sketch;
    // One more stage leads away from a valley's wall.
    for (int stage = 0; stage < wish->stages || (stage == wish->stages && sketch->black > MOST_END_BLACK);
         stage++) {
        double x, y;
        if (!dive_draw_edge(planner, sketch, stage < wish->stages ? wish->count : 0,
                            stage == 0 ? REACH : LATER_REACH, &x, &y))
            return false;
        if (stage == 0 && wish->aim)
            find_edge_near(sketch, wish->aim, &x, &y);
        view_pan(view, 1, x, y);
        view_zoom_about(view, 1, 0, 0, exp2(random_draw(&planner->random, LEAST_STAGE, MOST_STAGE)));
        sketch_take(&planner->sketcher, view, steering_limit(wish, leg), SKETCH_FULL, sketch);
        // The tip of a branch reaches the same counts as a valley does, but only further down.
        bool misses_valley = stage == 1 && wish->stages > 2 && sketch->low_count < VALLEY_ENTRY * wish->count;
        if (sketch->is_given_up || misses_valley)
            return false;
        leg->limit = limit_for_sketch(sketch, leg->limit);
    }
    leg_join(leg, &planner->view, view);
    leg->first_limit = SDL_max(planner->limit, steering_limit(wish, leg));
    leg->limit = SDL_max(leg->limit, leg->first_limit);
    leg->rise_distance = leg->length - RISE_BEFORE_END;
    if (sketch->black > MOST_END_BLACK && (wish->count > 0 || (sketch->has_folds && !view->is_julia)))
        return false;
    Matrix stretch;
    bool is_stale = wish->count > 0;
    if (!formula_is_analytic(&view->formula) &&
        skew_measure(sketch->samples, SKETCH_SAMPLES, SKETCH_ROWS, &stretch) &&
        matrix_stretch_ratio(stretch) > LEAST_SKEW) {
        view_stretch_about(view, 1, 0, 0, stretch);
        leg->stretch = stretch_between(planner->view.matrix, view->matrix);
        is_stale = true;
    }
    if (is_stale)
        sketch_take(&planner->sketcher, view, leg->limit, SKETCH_FULL, sketch);
    return !sketch_is_unfit(sketch) &&
           !(sketch->has_folds && wish->valleys && sketch->noise > MOST_FOLDED_NOISE);
}

// From 0 to 1. A valley's mirror image counts as the same.
static double valley_novelty(const Valleys *valleys, const Leg *leg)
{
    double least = OTHER_VALLEY;
    for (int i = 0; i < SDL_min(valleys->count, REMEMBERED_VALLEYS); i++)
        least = fmin(least, hypot(leg->x - valleys->offsets[i].x, fabs(leg->y) - valleys->offsets[i].y));
    return least / OTHER_VALLEY;
}

bool dive_choose(Planner *planner, DiveWish wish, Leg *leg)
{
    Choice choice = {leg, 0};
    Sketch sketch;
    Leg candidate;
    View view;
    leg_init(&candidate);
    view_init(&view);
    candidate.kind = LEG_DIVE;
    int candidates = planner->sketch.has_folds ? FOLDED_CANDIDATES : CANDIDATES;
    double budget = planner_budget(planner, BUDGET);
    for (int tries = 0, found = 0;
         tries < MOST_TRIES && found < candidates && planner_can_spend(planner, budget); tries++) {
        if (!descend(planner, &wish, &view, &candidate, &sketch))
            continue;
        double novelty = wish.valleys ? valley_novelty(wish.valleys, &candidate) : 1;
        double thrift = 1 - 0.8 * sketch.cost / planner->sketcher.most_cost;
        double miss = wish.count > 0 ? log2(sketch.low_count / wish.count) : 0;
        double score = sketch_appeal(&sketch) * (0.4 + novelty) * thrift / (1 + 4 * miss * miss);
        if (score > choice.score && !wish.is_unseen && planner_check_way(planner, &candidate) == 0)
            continue;
        found++;
        choice_offer(&choice, &candidate, score);
    }
    view_clear(&view);
    leg_clear(&candidate);
    if (choice.score > 0 && wish.valleys) {
        int slot = wish.valleys->count++ % REMEMBERED_VALLEYS;
        wish.valleys->offsets[slot].x = leg->x;
        wish.valleys->offsets[slot].y = fabs(leg->y);
    }
    return choice.score > 0;
}
