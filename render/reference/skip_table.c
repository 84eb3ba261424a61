#include "render/reference/skip_table.h"

#include "render/base/thread_pool.h"

#include <stdlib.h>

enum {
    DIP_BITS = 4,          // a dip is this far below every earlier point
    FIRST_STAGE_SPAN = 16, // inputs to a skip, where there are no dips to cut at
    LATER_STAGE_SPAN = 4,
    NEVER_USABLE = 1 << 30,
    TASK_SKIPS = 128,   // made by one thread at a time
    BATCH_TASKS = 1024, // between chances to cancel
};

// What a stage leaves for the next, besides each skip.
typedef struct SkipFacts {
    SkipErrors errors;
    bool is_repeat; // and nothing more
} SkipFacts;

// What a stage is made from: the orbit's points, or the stage before.
typedef struct StageInputs {
    Orbits *orbits;
    const SkipTable *table;
    const SkipFacts *facts; // NULL for points
    int32_t first, count;
    bool may_wait; // there are stages to spare for repeats that stand alone
} StageInputs;

static inline Wide input_z(const StageInputs *inputs, int32_t i)
{
    return inputs->facts ? skip_z(&inputs->table->skips[inputs->first + i])
                         : orbits_at(inputs->orbits, inputs->first + i);
}

static inline SkipTerms input_terms(const StageInputs *inputs, int32_t i)
{
    if (!inputs->facts)
        return orbits_terms_at(inputs->orbits, inputs->first + i);
    const Skip *skip = &inputs->table->skips[inputs->first + i];
    SkipTerms terms = {.z = skip_z(skip),
                       .a = skip_a(skip),
                       .b = skip_b(skip),
                       .errors = inputs->facts[i].errors,
                       .length = skip->links.length};
    for (int term = 0; term < SERIES_TERMS; term++)
        terms.series[term] = complex_make(skip->links.series[term].re, skip->links.series[term].im);
    return terms;
}

// A repeat is as long as the skips of some later stage. It stands alone until the stages have caught up with
// it, so that the first period, which is stored point by point, still becomes one skip.
static inline bool stands_alone(const StageInputs *inputs, int32_t i)
{
    if (inputs->orbits->repeat_count == 0)
        return false;
    if (!inputs->facts)
        return orbits_repeat_at(inputs->orbits, inputs->first + i) != NULL;
    const Skip *skips = inputs->table->skips + inputs->first;
    return inputs->may_wait && inputs->facts[i].is_repeat && skips[i].links.length > skips[0].links.length;
}

// Where a stage starts new skips: at dips, since the step from a dip must be exact, and so that a whole
// period becomes one skip.
typedef struct CutRule {
    int32_t dip_exponent; // an input below this is a dip
    int32_t span;         // the most inputs in a skip
} CutRule;

static inline bool is_dip(const StageInputs *inputs, int32_t i, int32_t dip_exponent)
{
    if (!inputs->facts && dip_exponent > TINY_EXPONENT) // quicker, for the many points
        return complex_size(inputs->orbits->points[inputs->first + i]) < rough_power_of_two(dip_exponent);
    return input_z(inputs, i).exponent < dip_exponent;
}

static int32_t count_dips(const StageInputs *inputs, int32_t dip_exponent)
{
    int32_t dips = 0;
    for (int32_t i = 1; i < inputs->count; i++)
        dips += is_dip(inputs, i, dip_exponent) && !stands_alone(inputs, i);
    return dips;
}

static CutRule find_cut_rule(const StageInputs *inputs)
{
    CutRule rule = {WIDE_ZERO, inputs->facts ? LATER_STAGE_SPAN : FIRST_STAGE_SPAN};
    if (inputs->count < 3)
        return rule;
    Wide least = input_z(inputs, 1);
    for (int32_t i = 2; i < inputs->count; i++) {
        Wide z = input_z(inputs, i);
        if (wide_is_below(z, least, -DIP_BITS)) {
            rule.dip_exponent = z.exponent + (least.exponent - z.exponent + 1) / 2;
            if (i <= 2 * rule.span)
                rule.span = SDL_max(i, rule.span);
            break;
        }
        if (wide_is_below(z, least, 0))
            least = z;
    }
    // Each stage must be well shorter than its inputs, so shallow dips that are too many do not count.
    int32_t count = inputs->count;
    for (int32_t i = 0; inputs->orbits->repeat_count > 0 && i < inputs->count; i++)
        count -= stands_alone(inputs, i) ? (inputs->facts ? 1 : REPEAT_ENTRIES) : 0;
    int32_t most = inputs->facts ? count / 2 + count / 16 : count / 8;
    for (int32_t lowering = 1; rule.dip_exponent > WIDE_ZERO && count_dips(inputs, rule.dip_exponent) > most;
         lowering *= 2)
        rule.dip_exponent -= lowering;
    return rule;
}

// Where the skip that starts at an input ends.
static int32_t end_of_skip(const StageInputs *inputs, CutRule rule, int32_t start)
{
    if (stands_alone(inputs, start))
        return start + (inputs->facts ? 1 : REPEAT_ENTRIES);
    int32_t stop = SDL_min(start + rule.span, inputs->count);
    int32_t end = start + 1;
    while (end < stop && !is_dip(inputs, end, rule.dip_exponent) && !stands_alone(inputs, end))
        end++;
    return end;
}

static Skip make_skip(const SkipTerms *terms, int32_t child, int32_t next, int32_t restart)
{
    SkipLinks links = {.z_exponent = terms->z.exponent,
                       .q_scale = terms->errors.q.exponent,
                       .dc_scale = terms->errors.dc.exponent,
                       .child = child,
                       .a_exponent = terms->a.exponent,
                       .b_exponent = terms->b.exponent,
                       .length = terms->length,
                       .next = next,
                       .restart = restart};
    for (int term = 0; term < SERIES_TERMS; term++) {
        Complex s = complex_size(terms->series[term]) > 0x1p-40 ? terms->series[term] : complex_make(0, 0);
        links.series[term] = (FloatComplex){(float)s.re, (float)s.im};
    }
    return (Skip){links, terms->z.mantissa, terms->a.mantissa, terms->b.mantissa};
}

// Leads each skip on to the coarsest one that starts where it ends. Skips that end together are found from
// the coarse end: each is the one before its successor's child.
static void link_upwards(SkipTable *table, const SkipStages *stages)
{
    for (int32_t at = table->count - 1; at > stages->first[0]; at--) {
        int32_t child = table->skips[at].links.child;
        const SkipLinks *before = &table->skips[at - 1].links;
        if (child > 0 && before->q_scale != NEVER_USABLE)
            table->skips[child - 1].links.next = before->next;
    }
    for (int32_t at = stages->first[0]; at < table->count;
         at++) { // a child of the same length is the same skip
        SkipLinks *links = &table->skips[at].links;
        if (links->child >= 0 && table->skips[links->child].links.length == links->length)
            links->child = table->skips[links->child].links.child;
    }
}

// A stage in the making.
typedef struct SkipStage {
    const StageInputs *inputs;
    Skip *skips;
    SkipFacts *facts;
    int32_t *starts; // each skip's first input, and then the end of the last
    int32_t first, count, restart;
    int32_t batch_first;
} SkipStage;

static void make_skips(void *context, int task)
{
    const SkipStage *stage = context;
    const StageInputs *inputs = stage->inputs;
    int32_t first = stage->batch_first + task * TASK_SKIPS;
    for (int32_t at = first; at < SDL_min(first + TASK_SKIPS, stage->count); at++) {
        int32_t start = stage->starts[at];
        SkipTerms terms = input_terms(inputs, start);
        int32_t end = stage->starts[at + 1];
        bool is_repeat =
            inputs->facts ? inputs->facts[start].is_repeat && end == start + 1 : terms.length > 1;
        for (int32_t i = start + 1; !is_repeat && i < end; i++) {
            SkipTerms next = input_terms(inputs, i);
            terms_extend(&terms, &next, !inputs->facts);
        }
        int32_t child = inputs->facts ? inputs->first + start
                        : is_repeat   ? CHILD_REBASE
                                      : ~(inputs->first + start);
        if (child == CHILD_REBASE)
            orbits_link_repeat(inputs->orbits, inputs->first + start, stage->first + at);
        stage->facts[at] = (SkipFacts){terms.errors, is_repeat};
        stage->skips[at] = make_skip(&terms, child, stage->first + at + 1, stage->restart);
    }
}

// Decides where the skips start, and makes room for them and for the entry that ends the stage.
static bool lay_out_stage(SkipTable *table, SkipStage *stage, Error *error)
{
    const StageInputs *inputs = stage->inputs;
    stage->starts = malloc(((size_t)inputs->count + 1) * sizeof *stage->starts);
    if (!stage->starts)
        return error_no_memory(error, "the skip table");
    CutRule rule = find_cut_rule(inputs);
    for (int32_t start = 0; start < inputs->count; start = end_of_skip(inputs, rule, start))
        stage->starts[stage->count++] = start;
    stage->starts[stage->count] = inputs->count;

    size_t entries = (size_t)stage->count + 1;
    if ((size_t)table->count + entries > table->capacity) {
        size_t capacity = (size_t)table->count + entries + entries / 2; // the later stages usually fit too
        Skip *skips = realloc(table->skips, capacity * sizeof *skips);
        if (!skips)
            return error_no_memory(error, "the skip table");
        table->skips = skips;
        table->capacity = capacity;
    }
    stage->skips = table->skips + table->count;
    stage->facts = malloc(entries * sizeof *stage->facts);
    return stage->facts || error_no_memory(error, "the skip table");
}

// Appends a stage that ends with `last`, and returns its skips' facts.
static bool add_stage(SkipTable *table, const StageInputs *inputs, Skip last, int32_t restart,
                      SkipFacts **facts, const Progress *progress, Error *error)
{
    SkipStage stage = {
        .inputs = inputs, .first = table->count, .restart = restart < 0 ? table->count : restart};
    bool ok = lay_out_stage(table, &stage, error);
    for (; ok && stage.batch_first < stage.count; stage.batch_first += BATCH_TASKS * TASK_SKIPS) {
        parallel_for(SDL_min((stage.count - stage.batch_first + TASK_SKIPS - 1) / TASK_SKIPS, BATCH_TASKS),
                     make_skips, &stage);
        ok = progress_report(progress, "skip table", (double)stage.batch_first / stage.count, error);
    }
    free(stage.starts);
    *facts = stage.facts;
    if (!ok)
        return false;
    last.links.restart = stage.restart;
    table->skips[stage.first + stage.count] = last;
    table->count += stage.count + 1;
    return true;
}

// Skips stop short of the first point at which a sample could have escaped.
static int32_t last_point_to_cover(const Orbits *orbits, const Orbit *orbit, double escape_radius)
{
    int32_t last = orbits->repeat_count > 0 ? orbits->repeats[orbits->repeat_count - 1].index + REPEAT_ENTRIES
                                            : orbit->first;
    double bound = fmax(escape_radius / 2, 2);
    while (last < orbit->end.index && complex_norm(orbits->points[last + 1]) <= bound * bound)
        last++;
    return last;
}

bool skip_table_append(SkipTable *table, Orbits *orbits, const Orbit *orbit, double escape_radius,
                       int32_t restart, SkipStages *stages, const Progress *progress, Error *error)
{
    int32_t last_point = last_point_to_cover(orbits, orbit, escape_radius);
    bool rebases = last_point == orbit->end.index && orbit->cut == CUT_NUCLEUS;
    SkipTerms end = {
        .z = orbits_at(orbits, last_point), .errors.q.exponent = NEVER_USABLE, .length = rebases ? 0 : 1};
    Skip last = make_skip(&end, ~last_point, 0, 0);

    StageInputs inputs = {orbits, table, NULL, orbit->first, last_point - orbit->first, true};
    SkipFacts *previous = NULL;
    bool ok = true;
    stages->count = 0;
    do {
        SkipFacts *facts = NULL;
        int32_t first = stages->first[stages->count++] = table->count;
        ok = add_stage(table, &inputs, last, restart, &facts, progress, error);
        free(previous);
        previous = facts;
        inputs = (StageInputs){
            orbits, table, facts, first, table->count - 1 - first, stages->count < MAX_STAGES / 2};
    } while (ok && inputs.count > 1);
    free(previous);
    if (ok)
        link_upwards(table, stages);
    return ok;
}
