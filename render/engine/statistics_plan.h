// The part of an iteration plan that the statistics need.
#pragma once

#include "render/engine/iteration_plan.h"

// Completes a plan that is otherwise made, if the scene wants statistics.
bool statistics_plan_make(IterationPlan *plan, const Scene *scene, const Reference *reference,
                          DeviceTables *tables, Queue *queue, Error *error);
