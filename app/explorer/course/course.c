// The order of a descent's legs.
#include "app/explorer/course/course.h"

#include "app/explorer/course/planner.h"
#include "render/base/log.h"
#include "render/view/home.h"

#include <stdlib.h>

// In doublings.
#define LONGEST_PASS 32.0
#define LONGEST_JULIA 48.0
#define LONGEST_MORPH 50.0
#define LONGEST_ARRIVAL 70.0
#define LONGEST_OUT 32.0
#define OUT_STEP 2.0
#define SHALLOWEST_JULIA 12.0 // below home; above it, the course has yet to pass a minibrot

#define CLEAR_FIGURE 0.7     // the concentration of one that is worth a morph
#define SHALLOW_PERIODS 14.0 // the counts of a shallow valley, in periods of its set
#define JULIA_DEGREES 5.0    // in a doubling

enum { LEAST_LIMIT = 2048, LIMIT_GROWTH = 8, MOST_FIRST_LIMIT = 1 << 23 };
enum { MOST_LEGS = 14, MOST_DIVES_IN_A_ROW = 4, MOST_OUT_STEPS = 8, MOST_CUTS_IN_A_ROW = 4 };

static const char *const kind_names[] = {[LEG_DIVE] = "a dive",        [LEG_JULIA] = "a Julia set",
                                         [LEG_MORPH] = "a morph",      [LEG_MINIBROT] = "a minibrot",
                                         [LEG_ARRIVAL] = "an arrival", [LEG_OUT] = "a wider view",
                                         [LEG_CUT] = "a cut"};

typedef struct Descent {
    int legs, dives_in_a_row; // so far
    int passes, morphs;       // still to come
    // In a Julia set: the dives in all, and the turn in a doubling.
    int julia_dives;
    double degrees;
} Descent;

struct Course {
    Planner planner;
    Descent descent;
    Valleys valleys;
    bool is_at_start, lacks_limit;
    LegKind last_kind;
    int cuts_in_a_row;
    bool is_aimed;
    double aim[2];
    double escape_radius;
    View home;
};

Course *course_open(const CourseStart *start, Error *error)
{
    Course *course = calloc(1, sizeof *course);
    if (!course) {
        error_no_memory(error, "the autopilot");
        return NULL;
    }
    Planner *planner = &course->planner;
    view_init(&planner->view);
    view_init(&course->home);
    view_copy(&planner->view, start->view);
    planner->limit = SDL_max(start->limit, LEAST_LIMIT);
    planner->random = start->seed;
    course->is_at_start = true;
    course->lacks_limit = start->limit == 0;
    course->escape_radius = start->escape_radius;
    course->is_aimed = start->is_aimed;
    course->aim[0] = start->aim_x;
    course->aim[1] = start->aim_y;
    return course;
}

void course_close(Course *course)
{
    if (!course)
        return;
    sketcher_close(&course->planner.sketcher);
    view_clear(&course->planner.view);
    view_clear(&course->home);
    free(course);
}

static int draw_count(Course *course, int least, int most)
{
    return (int)random_draw(&course->planner.random, least, most + 1);
}

static void begin_descent(Course *course)
{
    course->descent = (Descent){0};
    course->planner.period = 1;
    // What comes after a second pass is slower to compute, and repeats more of what came before.
    course->descent.passes = draw_count(course, 1, 4) == 1 ? 2 : 1;
    course->descent.morphs = 3 - course->descent.passes;
    course->descent.julia_dives = draw_count(course, 2, 4);
    course->descent.degrees = random_draw(&course->planner.random, -JULIA_DEGREES, JULIA_DEGREES);
}

// The course is there already, so this sketch may cost more than a candidate's.
static void look_around(Planner *planner)
{
    double most_cost = planner->sketcher.most_cost;
    planner->sketcher.most_cost = 4 * most_cost;
    sketch_take(&planner->sketcher, &planner->view, planner->limit, SKETCH_FULL, &planner->sketch);
    planner->sketcher.most_cost = most_cost;
}

static double depth_below_home(const Course *course)
{
    return magnitude_log2(magnitude_divide(course->planner.view.zoom, course->home.zoom));
}

// An embedded Julia set takes its shape from the last valley, and its surroundings from those before. So a
// deep valley, which is dense with spirals, follows a shallow one, whose branches leave room around it.
static DiveWish wish_for_valley(Course *course)
{
    Planner *planner = &course->planner;
    if (planner->sketch.has_folds) // whose high counts are mere noise
        return (DiveWish){.stages = 2, .valleys = &course->valleys};
    bool is_deep = course->descent.passes == 0 || random_draw(&planner->random, 0, 1) < 0.33;
    double log2_periods =
        is_deep ? random_draw(&planner->random, 4.9, 5.9) : random_draw(&planner->random, 2.8, 4.4);
    return (DiveWish){.stages = is_deep ? 3 : 2,
                      .count = exp2(log2_periods) * (double)planner->period,
                      .valleys = &course->valleys};
}

// Asks for less and less: a deep valley gives way to a shallow one, and that to any detail.
static bool dive(Course *course, bool is_unseen, Leg *leg)
{
    bool frames_set = depth_below_home(course) < 1 || course->last_kind == LEG_MINIBROT;
    DiveWish wish = frames_set ? wish_for_valley(course) : (DiveWish){.stages = 2};
    wish.aim = course->is_aimed && !is_unseen ? course->aim : NULL;
    wish.is_unseen = is_unseen;
    double shallow_count = SHALLOW_PERIODS * (double)course->planner.period;
    while (wish.stages > 0 && !dive_choose(&course->planner, wish, leg)) {
        if (wish.stages > 2)
            wish = (DiveWish){2, shallow_count, wish.valleys, wish.aim, is_unseen};
        else if (wish.count > 0)
            wish.count = 0;
        else
            wish = (DiveWish){.stages = wish.stages - 1};
    }
    return wish.stages > 0;
}

// Cuts to a valley of the whole set, or to all of the set if it has none.
static void cut(Course *course, Leg *leg)
{
    Planner *planner = &course->planner;
    planner->sketcher.most_cost = USUAL_MOST_COST;
    planner->limit = LEAST_LIMIT;
    begin_descent(course);
    view_copy(&planner->view, &course->home);
    look_around(planner);
    if (dive(course, true, leg)) {
        leg_view(leg, leg->length, &planner->view);
        planner->limit = leg->limit;
    }
    leg_join(leg, &planner->view, &planner->view);
    leg->kind = LEG_CUT;
    leg->limit = planner->limit;
    leg->period = 0;
    course->descent.dives_in_a_row = 1;
}

static void join_outward(const Planner *planner, const View *wider, Leg *leg)
{
    leg_join(leg, wider, &planner->view);
    leg->kind = LEG_OUT;
    leg->limit = planner->limit;
    leg->period = 0;
}

// From a picture with nothing in it, to the first wider one that has something.
static bool back_out(Course *course, Leg *leg)
{
    Planner *planner = &course->planner;
    Sketch sketch;
    View wider;
    view_init(&wider);
    view_copy(&wider, &planner->view);
    bool found = false;
    int steps = (int)fmin(ceil(depth_below_home(course) / OUT_STEP), MOST_OUT_STEPS);
    for (int i = 0; i < steps && !found && !planner->sketch.is_given_up; i++) {
        view_zoom_about(&wider, 1, 0, 0, exp2(-OUT_STEP));
        sketch_take(&planner->sketcher, &wider, planner->limit, SKETCH_FULL, &sketch);
        found = !sketch_is_unfit(&sketch);
    }
    join_outward(planner, &wider, leg);
    view_clear(&wider);
    return found;
}

// False where the way is long, or the view is stretched.
static bool fly_home(Course *course, Leg *leg)
{
    Planner *planner = &course->planner;
    View home;
    view_init(&home);
    view_copy(&home, &course->home);
    home.matrix = planner->view.matrix;
    join_outward(planner, &home, leg);
    view_clear(&home);
    begin_descent(course);
    return leg->length > OUT_STEP && leg->length <= LONGEST_OUT && hypot(leg->x, leg->y) < 1 &&
           matrix_stretch_ratio(planner->view.matrix) < 1.01;
}

// Takes the next of the descent's legs toward a minibrot that can be had here.
static bool approach(Course *course, Leg *leg)
{
    Planner *planner = &course->planner;
    Descent *descent = &course->descent;
    if (ends_at_figure(course->last_kind))
        return (descent->morphs-- > 0 && planner->sketch.concentration > CLEAR_FIGURE &&
                approach_choose(planner, LEG_MORPH, LONGEST_MORPH, leg)) ||
               approach_choose(planner, LEG_ARRIVAL, LONGEST_ARRIVAL, leg);
    if (descent->passes > 0 && approach_choose(planner, LEG_MINIBROT, LONGEST_PASS, leg)) {
        descent->passes--;
        course->planner.period = leg->period;
        return true;
    }
    return depth_below_home(course) > SHALLOWEST_JULIA &&
           approach_choose(planner, LEG_JULIA, LONGEST_JULIA, leg);
}

// A Julia set is much the same at every depth, so its descents are short, and turn as they go.
static bool explore_julia_set(Course *course, Leg *leg)
{
    if (course->descent.legs >= course->descent.julia_dives || !dive(course, false, leg))
        return fly_home(course, leg);
    leg->degrees = course->descent.degrees * leg->length;
    return true;
}

// False once the descent is over.
static bool descend(Course *course, Leg *leg)
{
    const Descent *descent = &course->descent;
    if (course->planner.sketch.is_given_up || course->last_kind == LEG_ARRIVAL || descent->legs >= MOST_LEGS)
        return false;
    if (course->home.is_julia)
        return explore_julia_set(course, leg);
    if ((descent->dives_in_a_row > 0 || ends_at_figure(course->last_kind)) && approach(course, leg))
        return true;
    return descent->dives_in_a_row < MOST_DIVES_IN_A_ROW && dive(course, false, leg);
}

static bool needs_higher_limit(const Planner *planner)
{
    const Sketch *sketch = &planner->sketch;
    return !sketch->is_given_up && planner->limit < MOST_FIRST_LIMIT &&
           (sketch->black == 1 || LIMIT_GROWTH * sketch->high_count > (double)planner->limit);
}

// The user's own place may need a higher limit, and cost more than one that the course would choose.
static void start(Course *course)
{
    Planner *planner = &course->planner;
    planner->sketcher.most_cost = USUAL_MOST_COST;
    view_copy(&course->home, &planner->view);
    view_go_home(&course->home);
    look_around(planner);
    while (course->lacks_limit && needs_higher_limit(planner)) {
        planner->limit *= LIMIT_GROWTH;
        look_around(planner);
    }
    if (!planner->sketch.is_given_up)
        planner->sketcher.most_cost = fmax(USUAL_MOST_COST, 2 * planner->sketch.cost);
    begin_descent(course);
}

static void choose_leg(Course *course, Leg *leg)
{
    Descent *descent = &course->descent;
    if (!descend(course, leg) && !(course->is_at_start && back_out(course, leg))) {
        cut(course, leg);
        return;
    }
    descent->legs += leg->kind != LEG_OUT;
    descent->dives_in_a_row = leg->kind == LEG_DIVE ? descent->dives_in_a_row + 1 : 0;
}

bool course_next(Course *course, Leg *leg, const Progress *progress, Error *error)
{
    Planner *planner = &course->planner;
    if (course->is_at_start && !sketcher_open(&planner->sketcher, course->escape_radius, error))
        return false;
    planner->sketcher.progress = progress;
    planner->sketcher.error = error;
    if (course->is_at_start)
        start(course);
    choose_leg(course, leg);
    course->is_at_start = course->is_aimed = false;
    course->last_kind = leg->kind;
    leg_view(leg, leg->length, &planner->view);
    planner->limit = leg->limit;
    look_around(planner);
    log_debug("autopilot: %s, after %.1f doublings, at a depth of %.1f; period %.0f", kind_names[leg->kind],
              leg->length, depth_below_home(course), (double)leg->period);
    course->cuts_in_a_row = leg->kind == LEG_CUT ? course->cuts_in_a_row + 1 : 0;
    return !planner->sketcher.failed &&
           (course->cuts_in_a_row <= MOST_CUTS_IN_A_ROW ||
            error_set(error, ERROR_RUNNING, "this set has too little detail to explore"));
}
