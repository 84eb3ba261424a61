// The part of an iteration plan that is particular to the family.
#pragma once

#include "render/engine/iteration_plan.h"

// Completes a method whose kind is chosen, and whose tables are loaded if it is not direct.
bool family_plan_make(IterationPlan *plan, const Scene *scene, const Reference *reference,
                      DeviceTables *tables, Queue *queue, Error *error);
