#include "render/reference/skip_table.h"

#include "render/base/thread_pool.h"

#include <stdlib.h>

enum {
    DIP_BITS = 4,          // a dip is this far below every earlier point
    FIRST_STAGE_SPAN = 16, // inputs to a skip, where there are no dips to cut at
    LATER_STAGE_SPAN = 4,
    NEVER_USABLE = 1 << 30,
    TASK_SKIPS = 512,  // made by one thread at a time
    BATCH_TASKS = 256, // between chances to cancel
};

// A non-negative real, like Magnitude but inline and normalised only on request.
typedef struct Size {
    double mantissa;
    int32_t exponent;
} Size;

// A skip's nonlinearity is at most |q| * q + |dc| * dc: the sum, over its steps after the first, of d^2 in
// proportion to 2Zd. The k-th coefficient of its series is at most the k-th power of `q`.
typedef struct SkipErrors {
    Size q, dc;
} SkipErrors;

typedef struct SkipTerms {
    Wide z, a, b;
    SkipErrors errors;
    Complex series[SERIES_TERMS]; // in x = q * 2^errors.q.exponent
    uint32_t length;
} SkipTerms;

// What a stage is made from: the orbit's points, or the stage before.
typedef struct StageInputs {
    const Orbits *orbits;
    const SkipTable *table;
    const SkipErrors *errors; // NULL for points
    int32_t first, count;
} StageInputs;

static inline Size size_of(Wide a)
{
    return (Size){sqrt(complex_norm(a.mantissa)), a.exponent};
}

static inline Size size_multiply(Size a, Size b)
{
    return (Size){a.mantissa * b.mantissa, exponent_max(a.exponent + b.exponent, WIDE_ZERO)};
}

static inline Size size_add(Size a, Size b)
{
    int32_t exponent = exponent_max(a.exponent, b.exponent);
    return (Size){a.mantissa * rough_power_of_two(a.exponent - exponent) +
                      b.mantissa * rough_power_of_two(b.exponent - exponent),
                  exponent};
}

static inline Size size_normalise(Size a)
{
    Wide wide = wide_normalise(wide_make(complex_make(a.mantissa, 0), a.exponent));
    return (Size){wide.mantissa.re, wide.exponent};
}

static inline Wide input_z(const StageInputs *inputs, int32_t i)
{
    return inputs->errors ? skip_z(&inputs->table->skips[inputs->first + i])
                          : orbits_at(inputs->orbits, inputs->first + i);
}

// Even a single step counts as nonlinear by 1, so that it too wants a small q: skips do not test for escape.
static inline SkipTerms input_terms(const StageInputs *inputs, int32_t i)
{
    if (!inputs->errors)
        return (SkipTerms){.z = input_z(inputs, i),
                           .a = wide_one(),
                           .b = wide_one(),
                           .errors = {{1, 0}, {1, 0}},
                           .length = 1};
    const Skip *skip = &inputs->table->skips[inputs->first + i];
    SkipTerms terms = {.z = skip_z(skip),
                       .a = skip_a(skip),
                       .b = skip_b(skip),
                       .errors = inputs->errors[i],
                       .length = skip->links.length};
    for (int term = 0; term < SERIES_TERMS; term++)
        terms.series[term] = complex_make(skip->links.series[term][0], skip->links.series[term][1]);
    return terms;
}

// Follows w = x (1 + s1 x + s2 x^2 + s3 x^3) by w (1 + g1 w + g2 w^2 + g3 w^3). NULL `higher` means g2 = g3 =
// 0.
static inline void compose(Complex *s, Complex g1, const Complex *higher)
{
    s[2] = complex_fma(g1, complex_square_plus(s[0], complex_add(s[1], s[1])), s[2]);
    s[1] = complex_fma(complex_add(g1, g1), s[0], s[1]);
    if (higher) {
        s[2] = complex_add(complex_fma(higher[0], complex_twice_plus(s[0], s[0]), s[2]), higher[1]);
        s[1] = complex_add(s[1], higher[0]);
    }
    s[0] = complex_add(s[0], g1);
}

// `y_is_point` says that y is a single step, with A = B = 1 and no series.
static inline void extend(SkipTerms *x, const SkipTerms *y, bool y_is_point)
{
    Wide twice_z = wide_twice(y->z);
    double inverse_norm = 1 / complex_norm(twice_z.mantissa);
    Size per_d = {sqrt(inverse_norm), -twice_z.exponent};
    if (!y_is_point) {
        per_d = size_add(per_d, size_multiply(y->errors.q, size_of(twice_z)));
        x->errors.dc = size_add(x->errors.dc, y->errors.dc);
    }
    int32_t old_scale = x->errors.q.exponent;
    x->errors.q = size_normalise(size_add(x->errors.q, size_multiply(size_of(x->a), per_d)));
    x->errors.dc = size_normalise(size_add(x->errors.dc, size_multiply(size_of(x->b), per_d)));

    int32_t scale = x->errors.q.exponent;
    for (int term = 0; term < SERIES_TERMS; term++)
        x->series[term] = complex_shift(x->series[term], (old_scale - scale) * (term + 1));
    Complex inverse = complex_make(twice_z.mantissa.re * inverse_norm, -twice_z.mantissa.im * inverse_norm);
    compose(x->series, wide_at(wide_multiply(x->a, wide_make(inverse, -twice_z.exponent)), scale), NULL);
    x->a = wide_multiply(x->a, twice_z);
    x->b = wide_multiply(x->b, twice_z);
    if (!y_is_point) {
        Complex ratio = wide_at(x->a, scale - y->errors.q.exponent); // of y's x to this one's
        Complex square = complex_multiply(ratio, ratio);
        Complex higher[] = {complex_multiply(y->series[1], square),
                            complex_multiply(y->series[2], complex_multiply(square, ratio))};
        compose(x->series, complex_multiply(y->series[0], ratio), higher);
        x->a = wide_multiply(x->a, y->a);
        x->b = wide_multiply(x->b, y->a);
    }
    x->a = wide_normalise(x->a);
    x->b = wide_sum(x->b, y->b);
    x->length += y->length;
}

// Where a stage starts new skips: at dips, since the step from a dip must be exact, and so that a whole
// period becomes one skip.
typedef struct CutRule {
    int32_t dip_exponent; // an input below this is a dip
    int32_t span;         // the most inputs in a skip
} CutRule;

static inline bool is_dip(const StageInputs *inputs, int32_t i, int32_t dip_exponent)
{
    if (!inputs->errors && dip_exponent > TINY_EXPONENT) // quicker, for the many points
        return complex_size(inputs->orbits->points[inputs->first + i]) < rough_power_of_two(dip_exponent);
    return input_z(inputs, i).exponent < dip_exponent;
}

static int32_t count_dips(const StageInputs *inputs, int32_t dip_exponent)
{
    int32_t dips = 0;
    for (int32_t i = 1; i < inputs->count; i++)
        dips += is_dip(inputs, i, dip_exponent);
    return dips;
}

static CutRule find_cut_rule(const StageInputs *inputs)
{
    CutRule rule = {WIDE_ZERO, inputs->errors ? LATER_STAGE_SPAN : FIRST_STAGE_SPAN};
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
    int32_t most = inputs->errors ? inputs->count / 2 + inputs->count / 16 : inputs->count / 8;
    for (int32_t lowering = 1; rule.dip_exponent > WIDE_ZERO && count_dips(inputs, rule.dip_exponent) > most;
         lowering *= 2)
        rule.dip_exponent -= lowering;
    return rule;
}

// Where the skip that starts at an input ends.
static int32_t end_of_skip(const StageInputs *inputs, CutRule rule, int32_t start)
{
    int32_t stop = SDL_min(start + rule.span, inputs->count);
    int32_t end = start + 1;
    while (end < stop && !is_dip(inputs, end, rule.dip_exponent))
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
        links.series[term][0] = (float)s.re;
        links.series[term][1] = (float)s.im;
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
}

// A stage in the making.
typedef struct SkipStage {
    const StageInputs *inputs;
    Skip *skips;
    SkipErrors *errors;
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
        for (int32_t i = start + 1; i < stage->starts[at + 1]; i++) {
            SkipTerms next = input_terms(inputs, i);
            extend(&terms, &next, !inputs->errors);
        }
        int32_t child = inputs->errors ? inputs->first + start : ~(inputs->first + start);
        stage->errors[at] = terms.errors;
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
    stage->errors = malloc(entries * sizeof *stage->errors);
    return stage->errors || error_no_memory(error, "the skip table");
}

// Appends a stage that ends with `last`, and returns its errors in `errors`.
static bool add_stage(SkipTable *table, const StageInputs *inputs, Skip last, int32_t restart,
                      SkipErrors **errors, const Progress *progress, Error *error)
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
    *errors = stage.errors;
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
    int32_t last = orbit->first;
    double bound = fmax(escape_radius / 2, 2);
    while (last < orbit->end.index && complex_norm(orbits->points[last + 1]) <= bound * bound)
        last++;
    return last;
}

bool skip_table_append(SkipTable *table, const Orbits *orbits, const Orbit *orbit, double escape_radius,
                       int32_t restart, SkipStages *stages, const Progress *progress, Error *error)
{
    int32_t last_point = last_point_to_cover(orbits, orbit, escape_radius);
    bool rebases = last_point == orbit->end.index && orbit->cut == CUT_NUCLEUS;
    SkipTerms end = {
        .z = orbits_at(orbits, last_point), .errors.q.exponent = NEVER_USABLE, .length = rebases ? 0 : 1};
    Skip last = make_skip(&end, ~last_point, 0, 0);

    StageInputs inputs = {orbits, table, NULL, orbit->first, last_point - orbit->first};
    SkipErrors *previous = NULL;
    bool ok = true;
    stages->count = 0;
    do {
        SkipErrors *errors = NULL;
        int32_t first = stages->first[stages->count++] = table->count;
        ok = add_stage(table, &inputs, last, restart, &errors, progress, error);
        free(previous);
        previous = errors;
        inputs = (StageInputs){orbits, table, errors, first, table->count - 1 - first};
    } while (ok && inputs.count > 1);
    free(previous);
    if (ok)
        link_upwards(table, stages);
    return ok;
}
