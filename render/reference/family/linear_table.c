#include "render/reference/family/linear_table.h"

#include "render/base/thread_pool.h"

#include <stdlib.h>

enum {
    DIP_BITS = 3,         // by which a cut's step is less linear than those around it
    FIRST_STAGE_SPAN = 8, // the most inputs to a piece
    LATER_STAGE_SPAN = 4,
    TASK_PIECES = 256, // made by one thread at a time
    BATCH_TASKS = 256, // between chances to cancel
};

// A stage in the making, and the one before it. The inputs of the first stage are single points.
typedef struct LinearStage {
    const OrbitSteps *steps;
    int32_t input_count, count;
    int32_t *starts;     // of the inputs: the point of each one's exact step, and then the end of the last
    int32_t *weights;    // the exponent of that step's error
    LinearTerms *inputs; // their skips; NULL in the first stage
    int32_t *cuts;       // each piece's first input, and then the end of the last
    LinearTerms *pieces;
    int32_t batch_first;
} LinearStage;

static int32_t largest_weight(const LinearStage *stage, int32_t first, int32_t end)
{
    int32_t largest = INT32_MIN;
    for (int32_t i = first; i < end; i++)
        largest = SDL_max(largest, stage->weights[i]);
    return largest;
}

// A piece of one input makes a stage no shorter, so two such may not follow each other.
static int32_t end_of_piece(const LinearStage *stage, int32_t start, bool may_be_single)
{
    int32_t stop = SDL_min(start + (stage->inputs ? LATER_STAGE_SPAN : FIRST_STAGE_SPAN), stage->input_count);
    int32_t seen = SDL_min(stop + 1, stage->input_count);
    if (may_be_single && start + 2 < seen &&
        stage->weights[start + 1] - DIP_BITS > largest_weight(stage, start + 2, seen))
        return start + 1;
    for (int32_t end = start + 2; end < stop; end++) {
        if (stage->weights[end] - DIP_BITS > largest_weight(stage, start + 1, end))
            return end;
    }
    return stop;
}

static void choose_cuts(LinearStage *stage)
{
    stage->count = 0;
    for (int32_t start = 0, before = -2; start < stage->input_count;) {
        stage->cuts[stage->count++] = start;
        int32_t end = end_of_piece(stage, start, start - before > 1);
        before = start;
        start = end;
    }
    stage->cuts[stage->count] = stage->input_count;
}

static void make_pieces(void *context, int task)
{
    const LinearStage *stage = context;
    int32_t first = stage->batch_first + task * TASK_PIECES;
    for (int32_t piece = first; piece < SDL_min(first + TASK_PIECES, stage->count); piece++) {
        int32_t input = stage->cuts[piece];
        LinearTerms terms = stage->inputs ? stage->inputs[input] : linear_terms_none();
        while (++input < stage->cuts[piece + 1]) {
            linear_terms_add_steps(&terms, stage->steps, stage->starts[input], stage->starts[input] + 1);
            if (stage->inputs)
                linear_terms_extend(&terms, &stage->inputs[input]);
        }
        stage->pieces[piece] = terms;
    }
}

static void weigh_points(void *context, int task)
{
    const LinearStage *stage = context;
    int32_t first = task * TASK_PIECES * FIRST_STAGE_SPAN;
    for (int32_t i = first; i < SDL_min(first + TASK_PIECES * FIRST_STAGE_SPAN, stage->input_count); i++) {
        stage->starts[i] = i;
        stage->weights[i] = step_error(stage->steps, i).exponent;
    }
}

// Makes each new piece's skip the coarsest from its point.
static bool add_skips(LinearTable *table, const LinearStage *stage, Error *error)
{
    if (stage->count > table->capacity - table->count) {
        size_t capacity = (size_t)table->count + (size_t)stage->count / 2 * 3 + 16; // later stages mostly fit
        LinearSkip *skips = realloc(table->skips, capacity * sizeof *skips);
        if (!skips)
            return error_no_memory(error, "the skip table");
        table->skips = skips;
        table->capacity = (int32_t)capacity;
    }
    for (int32_t piece = 0; piece < stage->count; piece++) {
        if (stage->cuts[piece + 1] == stage->cuts[piece] + 1)
            continue;
        const LinearTerms *terms = &stage->pieces[piece];
        int32_t point = stage->starts[stage->cuts[piece]] + 1;
        int32_t *link = &stage->steps->points->extras[step_entry(stage->steps, point)].link;
        *link = *link == LINK_NONE ? LINK_UNUSABLE : *link;
        if (terms->is_unusable)
            continue;
        LinearLinks links = {.d_scale = terms->per_d.exponent,
                             .dc_scale = terms->per_dc.exponent,
                             .child = *link,
                             .length = terms->length,
                             .a_exponent = terms->a.exponent,
                             .b_exponent = terms->b.exponent,
                             .end_line = step_line(stage->steps, point + terms->length)};
        *link = table->count++;
        table->skips[*link] = (LinearSkip){links, terms->a.mantissa, terms->b.mantissa};
    }
    return true;
}

// Its pieces are then the inputs of the next.
static bool add_stage(LinearTable *table, LinearStage *stage, const Progress *progress, Error *error)
{
    choose_cuts(stage);
    stage->pieces = malloc(((size_t)stage->count + 1) * sizeof *stage->pieces);
    if (!stage->pieces)
        return error_no_memory(error, "the skip table");
    bool ok = true;
    for (stage->batch_first = 0; ok && stage->batch_first < stage->count;
         stage->batch_first += BATCH_TASKS * TASK_PIECES) {
        parallel_for(
            SDL_min((stage->count - stage->batch_first + TASK_PIECES - 1) / TASK_PIECES, BATCH_TASKS),
            make_pieces, stage);
        ok = progress_report(progress, "skip table", (double)stage->batch_first / stage->count, error);
    }
    ok = ok && add_skips(table, stage, error);
    for (int32_t piece = 0; piece <= stage->count; piece++) {
        stage->starts[piece] = stage->starts[stage->cuts[piece]];
        stage->weights[piece] = stage->weights[stage->cuts[piece]];
    }
    free(stage->inputs);
    stage->inputs = stage->pieces;
    stage->input_count = stage->count;
    return ok;
}

// Where one pass of the loop contracts, and is linear to within what it contracts by, d stays in a disc.
static void find_trap(const OrbitSteps *steps, OrbitSpan *span)
{
    LinearTerms pass = linear_terms_none();
    int32_t end = (int32_t)steps->orbit->length;
    linear_terms_add_steps(&pass, steps, end - (int32_t)steps->orbit->period, end);
    Size multiplier = jacobian_norm(pass.a);
    double slack = 1 - ldexp(multiplier.mantissa, multiplier.exponent);
    if (pass.is_unusable || !(slack > 0))
        return;
    int32_t share = rough_exponent(slack) - 4;
    span->trap_d_exponent = LOOSEST_SKIP_LIMIT + share - pass.per_d.exponent;
    span->trap_dc_exponent = SDL_min(LOOSEST_SKIP_LIMIT + share - pass.per_dc.exponent,
                                     span->trap_d_exponent + share - pass.b.exponent);
}

bool linear_table_append(LinearTable *table, const OrbitSteps *steps, OrbitSpan *span,
                         const Progress *progress, Error *error)
{
    int32_t length = (int32_t)steps->orbit->length;
    size_t size = (size_t)length + 1;
    int32_t *lists = calloc(3 * size, sizeof *lists);
    if (!lists)
        return error_no_memory(error, "the skip table");
    LinearStage stage = {.steps = steps,
                         .input_count = length,
                         .starts = lists,
                         .weights = lists + size,
                         .cuts = lists + 2 * size};
    parallel_for(length / (TASK_PIECES * FIRST_STAGE_SPAN) + 1, weigh_points, &stage);
    stage.starts[length] = length;
    bool ok = true;
    while (ok && stage.input_count > 1)
        ok = add_stage(table, &stage, progress, error);
    free(stage.inputs);
    free(lists);
    if (steps->orbit->cut == CUT_CYCLE)
        find_trap(steps, span);
    return ok;
}
