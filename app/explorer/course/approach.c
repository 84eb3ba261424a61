// Long legs toward a minibrot.
//
// On the way to a minibrot, whatever lay around it appears again twice at half of the depth, four times at
// three quarters, and so on. Near a larger minibrot, one of these figures is an embedded Julia set.
#include "app/explorer/course/planner.h"

#include "app/explorer/skew.h"
#include "render/find/minibrot.h"
#include "render/view/matrix_parts.h"

#define FRAME_SIZES 2.0         // half the height of a picture that frames a minibrot, in its size
#define SHORTEST 4.0            // doublings
#define LEAST_MORPH_OFFSET 0.18 // picture heights. About its own centre, a figure only becomes rounder.
#define REACH 0.4               // picture heights from the centre
#define MOST_DEGREES_A_DOUBLING 5.0
#define FIGURE_DOUBLINGS 0.75 // between the sketches that look for one
#define CLOSER 1.0            // doublings from where it stands out best to where it fills the picture
#define OTHER_SHAPE 0.18
#define BUDGET 25 // for all the candidates, in sketches of the greatest cost
#define RISE_DOUBLINGS 2.5
#define ESCAPE_PERIODS 4.0
#define LEAST_FIGURE 0.03
enum { CANDIDATES = 6, MOST_TRIES = 48, MOST_ORBITS = 24, LIMIT_PERIODS = 400, PERIOD_COUNTS = 4 };

static void turn_by(Leg *leg, double degrees)
{
    double most = MOST_DEGREES_A_DOUBLING * leg->length;
    leg->degrees = fmax(-most, fmin(degrees, most));
}

// Ends a search that has taken too many orbits, since another place may do as well.
typedef struct SearchWatch {
    Planner *planner;
    int orbits;
} SearchWatch;

// The finder reports a share of 0 as it starts each orbit.
static bool watch_search(void *context, const char *activity, double share)
{
    SearchWatch *watch = context;
    Sketcher *sketcher = &watch->planner->sketcher;
    if (share == 0) {
        watch->orbits++;
        sketcher->spent += orbit_cost(&watch->planner->view, watch->planner->sketch.median_count);
    }
    sketcher->failed |= !progress_report(sketcher->progress, activity, share, sketcher->error);
    return !sketcher->failed && watch->orbits <= MOST_ORBITS;
}

// Whether a minibrot is worth a closer look, as far as its place tells.
static bool place_suits(const Planner *planner, LegKind kind, MinibrotPlace place)
{
    // Those inside the last minibrot's own copy of the set have no Julia set about them.
    bool is_in_copy = planner->period > 1 && place.period % planner->period == 0;
    return place.period != 0 && (kind == LEG_MINIBROT || !is_in_copy) &&
           (kind != LEG_MORPH || hypot(place.x, place.y) >= LEAST_MORPH_OFFSET);
}

// Looks about a point drawn from the sketch, in an area that shrinks as the tries go by.
static bool draw_minibrot(Planner *planner, LegKind kind, int tries, FindRequest *request)
{
    double half = exp2(random_draw(&planner->random, -8, -4) - tries / 12.0);
    *request = (FindRequest){.view = &planner->view,
                             .height = 1,
                             .half_width = half,
                             .half_height = half,
                             .limit = PERIOD_COUNTS * (uint64_t)planner->sketch.high_count};
    bool is_centred = kind == LEG_ARRIVAL && tries == 0; // on the one that the last figure lay about
    // High counts lie on a figure, or far into a valley.
    double count = tries % 3 == 2      ? 0
                   : kind == LEG_MORPH ? planner->sketch.high_count
                   : kind == LEG_JULIA ? planner->sketch.median_count
                                       : 0;
    if (!is_centred && !dive_draw_edge(planner, &planner->sketch, count, REACH, &request->x, &request->y))
        return false;
    MinibrotPlace place;
    Error error;
    SearchWatch watch = {planner, 0};
    if (!minibrot_locate(request, &place, &(Progress){watch_search, &watch}, &error))
        return false;
    *request = find_request_at(request, place);
    return place_suits(planner, kind, place);
}

// The whole way to a minibrot, which ends unskewed and as near to upright as a slow turn gets.
static bool join_minibrot(Planner *planner, const FindRequest *request, Leg *leg)
{
    Minibrot minibrot;
    Error error;
    SearchWatch watch = {planner, 0};
    if (!minibrot_find(request, &minibrot, &(Progress){watch_search, &watch}, &error))
        return false;
    minibrot.view.zoom = magnitude_divide(magnitude_make(2 / FRAME_SIZES, 0), minibrot.size);
    leg_join(leg, &planner->view, &minibrot.view);
    leg->period = minibrot.period;
    leg->first_limit = planner->limit;
    leg->rise_distance = RISE_DOUBLINGS;
    leg->limit = SDL_max(planner->limit, minibrot.period * LIMIT_PERIODS);
    Matrix upright = minibrot.upright, from = planner->view.matrix;
    minibrot_clear(&minibrot);
    if (!matrix_is_usable(upright))
        return false;
    leg->stretch = stretch_between(from, upright);
    Matrix turn = matrix_multiply(matrix_inverse(matrix_multiply(from, leg->stretch)), upright);
    if (!ends_at_figure(leg->kind) && matrix_is_usable(turn))
        turn_by(leg, remainder(matrix_to_parts(turn).rotation, 360));
    return leg->length >= SHORTEST;
}

// An embedded Julia set is framed where most orbits take one period of its own minibrot to come back to 0,
// and then a few of the larger minibrot's to escape.
static double figure_appeal(const Planner *planner, const Leg *leg, const Sketch *sketch)
{
    if (sketch_is_unfit(sketch))
        return 0;
    double appeal = fmax(sketch->figure, LEAST_FIGURE);
    if (leg->kind != LEG_JULIA || planner->period == 1)
        return appeal;
    double periods = fmax(sketch->median_count - (double)leg->period, 1) / (double)planner->period;
    return appeal / (1 + pow(log2(periods / ESCAPE_PERIODS), 4));
}

// Where a figure stands out best, between two distances.
static double find_figure(Planner *planner, const Leg *leg, double first, double last)
{
    Sketch sketch;
    double best = -INFINITY, stop = first;
    for (int i = 0; first + i * FIGURE_DOUBLINGS <= last; i++) {
        planner_sketch_at(planner, leg, first + i * FIGURE_DOUBLINGS, SKETCH_SMALL, &sketch);
        double appeal = figure_appeal(planner, leg, &sketch);
        if (appeal > best) {
            best = appeal;
            stop = first + i * FIGURE_DOUBLINGS;
        }
        if (sketch.is_given_up || sketch.median_count > 2.5 * (double)leg->period)
            break;
    }
    return stop + CLOSER;
}

// 0 if any picture on the way is unfit. Turns a figure to lie along the picture.
static double score_leg(Planner *planner, Leg *leg)
{
    Sketch sketch;
    planner_sketch_at(planner, leg, leg->length, SKETCH_FULL, &sketch);
    if (sketch_is_unfit(&sketch))
        return 0;
    double end = sketch_appeal(&sketch) * (1 - 0.5 * sketch.cost / planner->sketcher.most_cost);
    if (ends_at_figure(leg->kind)) {
        end *= figure_appeal(planner, leg, &sketch) * pow(sketch.concentration, 2);
        turn_by(leg, -sketch.axis_degrees);
    }
    if (leg->kind == LEG_MORPH)
        end *= pow(fmin(sketch_shape_difference(&sketch, &planner->sketch), OTHER_SHAPE), 2);
    return end * planner_check_way(planner, leg) / sqrt(leg->length);
}

// Where between its start and the minibrot a leg of this kind may end.
static void find_stops(const Planner *planner, const Leg *leg, double *first, double *last)
{
    double doubled = leg->length * (1 - 1.0 / line_degree(&planner->view.formula.lines[0]));
    *first = *last = leg->length;
    if (leg->kind == LEG_JULIA) {
        *first = SHORTEST;
        *last = leg->length - SHORTEST;
    } else if (leg->kind == LEG_MORPH) {
        *first = fmax(doubled, SHORTEST);
        *last = doubled;
    }
}

// Fills in a leg that has its kind. Returns its score, or 0.
static double try_minibrot(Planner *planner, const FindRequest *request, double longest, Leg *leg)
{
    if (!join_minibrot(planner, request, leg))
        return 0;
    double first, last;
    find_stops(planner, leg, &first, &last);
    if (first > fmin(last, longest))
        return 0;
    View end;
    view_init(&end);
    leg_view(leg, fmin(leg->length, longest + CLOSER), &end);
    sketcher_prepare(&planner->sketcher, &end, leg->limit);
    view_clear(&end);
    leg_shorten(leg, first < last ? find_figure(planner, leg, first, fmin(last, longest)) : first);
    return score_leg(planner, leg);
}

bool approach_choose(Planner *planner, LegKind kind, double longest, Leg *leg)
{
    // Where one search could take half of the budget, the counts are beyond the course's means.
    if (MOST_ORBITS * orbit_cost(&planner->view, planner->sketch.median_count) > BUDGET * USUAL_MOST_COST / 2)
        return false;
    Choice choice = {leg, 0};
    uint64_t periods[MOST_TRIES];
    Leg candidate;
    leg_init(&candidate);
    candidate.kind = kind;
    double budget = planner_budget(planner, BUDGET);
    for (int tries = 0, seen = 0, found = 0;
         tries < MOST_TRIES && found < CANDIDATES && planner_can_spend(planner, budget); tries++) {
        FindRequest request;
        bool is_new = draw_minibrot(planner, kind, tries, &request);
        for (int i = 0; is_new && i < seen; i++)
            is_new = periods[i] != request.period;
        if (!is_new)
            continue;
        periods[seen++] = request.period;
        double score = try_minibrot(planner, &request, longest, &candidate);
        found += score > 0;
        choice_offer(&choice, &candidate, score);
    }
    leg_clear(&candidate);
    return choice.score > 0;
}
