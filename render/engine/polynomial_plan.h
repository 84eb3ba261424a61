// Decides where the skips' polynomials are worth their making. The limit has no say, since it may rise while
// walks go on.
#pragma once

#include "render/engine/iteration_plan.h"

// Whether samples would take many steps for want of longer skips.
bool polynomials_are_wanted(const Scene *scene, const Reference *reference);

// Sets `pay` if the orbit has a period that one polynomial can cross again and again, and that is long enough
// to outdo the plan's own steps. Without one, as beside the main cardioid, they only add to the work.
bool polynomials_pay(const Scene *scene, Reference *reference, const IterationPlan *plan, bool *pay,
                     Error *error);
