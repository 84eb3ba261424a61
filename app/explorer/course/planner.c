#include "app/explorer/course/planner.h"

#define CHECK_DOUBLINGS 1.0 // between the sketches of a leg, at the least
enum { MOST_CHECKS = 14 };

void choice_offer(Choice *choice, const Leg *leg, double score)
{
    if (score <= choice->score)
        return;
    choice->score = score;
    leg_copy(choice->leg, leg);
}

double planner_budget(const Planner *planner, double sketches)
{
    return planner->sketcher.spent + sketches * USUAL_MOST_COST;
}

bool planner_can_spend(const Planner *planner, double budget)
{
    return !planner->sketcher.failed && planner->sketcher.spent < budget;
}

void planner_sketch_at(Planner *planner, const Leg *leg, double distance, SketchSize size, Sketch *sketch)
{
    View view;
    view_init(&view);
    leg_view(leg, distance, &view);
    sketch_take(&planner->sketcher, &view, leg_limit(leg, distance), size, sketch);
    view_clear(&view);
}

double planner_check_way(Planner *planner, const Leg *leg)
{
    Sketch sketch;
    int checks = (int)fmin(ceil(leg->length / CHECK_DOUBLINGS), MOST_CHECKS);
    double appeal = 0;
    for (int i = 0; i < checks; i++) {
        planner_sketch_at(planner, leg, leg->length * (i + 0.5) / checks, SKETCH_SMALL, &sketch);
        if (sketch_is_unfit(&sketch))
            return 0;
        appeal += sketch_appeal(&sketch) / checks;
    }
    return appeal;
}
