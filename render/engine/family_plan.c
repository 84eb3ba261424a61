#include "render/engine/family_plan.h"

#include "render/engine/rounding.h"
#include "render/reference/reference_contents.h"

enum { LARGEST_POWER_EXPONENT = 96 }; // that a round may reach, which leaves room for the derivative

bool family_plan_make(IterationPlan *plan, const Scene *scene, const Reference *reference,
                      DeviceTables *tables, Queue *queue, Error *error)
{
    Method *method = &plan->method;
    const View *view = scene->view;
    CompiledFormula alone;
    const CompiledFormula *formula = &alone;
    int32_t first_point = 0;
    if (method->kind == METHOD_DIRECT) {
        formula_compile(&view->formula, &alone);
    } else {
        formula = &reference->family->formula;
        first_point = reference->family->spans[reference->family->centre].first;
    }
    if (!device_tables_load_lines(tables, queue, formula, error))
        return false;
    int32_t lines = formula->line_count;
    method->is_family = true;
    method->family = (FamilyMethod){.lines = tables->lines.memory,
                                    .extras = tables->extras,
                                    .spans = tables->spans,
                                    .shape = formula->shape,
                                    .line_count = lines,
                                    .round_steps = (CHUNK_STEPS * ROUND_CHUNKS + lines - 1) / lines * lines,
                                    .width = formula->width,
                                    .first_point = first_point,
                                    .seed = {number_round(plan->arithmetic, view->seed_re),
                                             number_round(plan->arithmetic, view->seed_im)}};
    double radius = fmin(scene->escape_radius, exp2((double)LARGEST_POWER_EXPONENT / formula->degree));
    method->direct_norm = number_round(plan->arithmetic, radius * radius);
    return true;
}
