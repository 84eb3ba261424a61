#include "render/reference/skip_table.h"

#include <stdlib.h>

enum {
    DIP_BITS = 4,          // a dip is this far below every earlier point
    FIRST_STAGE_SPAN = 16, // inputs to a skip, where no dips set the pace
    LATER_STAGE_SPAN = 4,
    NEVER_USABLE = 1 << 30,
};

// A non-negative real, like Magnitude but inline and normalised only on request.
typedef struct Size {
    double mantissa;
    int32_t exponent;
} Size;

// A skip's nonlinearity is at most |q| * q + |dc| * dc: the sum, over its steps after the first, of d^2 in
// proportion to 2Zd. The k-th coefficient of its series is at most the k-th power of `q`.
typedef struct Errors {
    Size q, dc;
} Errors;

typedef struct Piece {
    Wide z, a, b;
    Errors errors;
    Complex series[SERIES_TERMS]; // in x = q * 2^errors.q.exponent
    uint32_t length;
} Piece;

// What a stage is made from: the orbit's points, or the stage before.
typedef struct Inputs {
    const Orbits *orbits;
    const SkipTable *table;
    const Errors *errors; // NULL for points
    int32_t first, count;
} Inputs;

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

static inline Wide input_z(const Inputs *inputs, int32_t i)
{
    return inputs->errors ? skip_z(&inputs->table->skips[inputs->first + i])
                          : orbits_at(inputs->orbits, inputs->first + i);
}

// Even a single step counts as nonlinear by 1, so that it too wants a small q: skips do not test for escape.
static inline Piece input_piece(const Inputs *inputs, int32_t i)
{
    if (!inputs->errors)
        return (Piece){.z = input_z(inputs, i),
                       .a = wide_one(),
                       .b = wide_one(),
                       .errors = {{1, 0}, {1, 0}},
                       .length = 1};
    const Skip *skip = &inputs->table->skips[inputs->first + i];
    Piece piece = {.z = skip_z(skip),
                   .a = skip_a(skip),
                   .b = skip_b(skip),
                   .errors = inputs->errors[i],
                   .length = skip->links.length};
    for (int term = 0; term < SERIES_TERMS; term++)
        piece.series[term] = complex_make(skip->links.series[term][0], skip->links.series[term][1]);
    return piece;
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
static inline void extend(Piece *x, const Piece *y, bool y_is_point)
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
typedef struct Pace {
    int32_t dip_exponent; // an input below this is a dip
    int32_t span;         // the most inputs in a skip
} Pace;

static int32_t count_dips(const Inputs *inputs, int32_t dip_exponent)
{
    int32_t dips = 0;
    for (int32_t i = 1; i < inputs->count; i++)
        dips += input_z(inputs, i).exponent < dip_exponent;
    return dips;
}

static Pace find_pace(const Inputs *inputs)
{
    Pace pace = {WIDE_ZERO, inputs->errors ? LATER_STAGE_SPAN : FIRST_STAGE_SPAN};
    Wide least = input_z(inputs, 1);
    for (int32_t i = 2; i < inputs->count; i++) {
        Wide z = input_z(inputs, i);
        if (wide_is_below(z, least, -DIP_BITS)) {
            pace.dip_exponent = z.exponent + (least.exponent - z.exponent + 1) / 2;
            if (i <= 2 * pace.span)
                pace.span = SDL_max(i, pace.span);
            break;
        }
        if (wide_is_below(z, least, 0))
            least = z;
    }
    // Each stage must be well shorter than its inputs, so shallow dips that are too many do not count.
    int32_t most = inputs->errors ? inputs->count / 2 + inputs->count / 16 : inputs->count / 8;
    for (int32_t lowering = 1; pace.dip_exponent > WIDE_ZERO && count_dips(inputs, pace.dip_exponent) > most;
         lowering *= 2)
        pace.dip_exponent -= lowering;
    return pace;
}

static bool reserve(SkipTable *table, Errors **errors, int32_t stage_first, Error *error)
{
    if (table->count < table->capacity && *errors)
        return true;
    size_t capacity = SDL_min((size_t)table->count + (size_t)table->count / 2 + 256, INT32_MAX);
    Skip *skips = capacity > (size_t)table->count ? realloc(table->skips, capacity * sizeof *skips) : NULL;
    if (skips) {
        table->skips = skips;
        table->capacity = (int32_t)capacity;
    }
    Errors *grown = skips ? realloc(*errors, (capacity - (size_t)stage_first) * sizeof *grown) : NULL;
    if (!grown)
        return error_no_memory(error, "the skip table");
    *errors = grown;
    return true;
}

static Skip make_skip(const Piece *piece, int32_t child, int32_t next, int32_t restart)
{
    SkipLinks links = {.z_exponent = piece->z.exponent,
                       .q_scale = piece->errors.q.exponent,
                       .dc_scale = piece->errors.dc.exponent,
                       .child = child,
                       .a_exponent = piece->a.exponent,
                       .b_exponent = piece->b.exponent,
                       .length = piece->length,
                       .next = next,
                       .restart = restart};
    for (int term = 0; term < SERIES_TERMS; term++) {
        Complex s = complex_size(piece->series[term]) > 0x1p-40 ? piece->series[term] : complex_make(0, 0);
        links.series[term][0] = (float)s.re;
        links.series[term][1] = (float)s.im;
    }
    return (Skip){links, piece->z.mantissa, piece->a.mantissa, piece->b.mantissa};
}

// Leads each skip on to the coarsest one that starts where it ends. Skips that end together are found from
// the coarse end: each is the one before its successor's child.
static void link_upwards(SkipTable *table, const Stages *stages)
{
    for (int32_t at = table->count - 1; at > stages->first[0]; at--) {
        int32_t child = table->skips[at].links.child;
        const SkipLinks *before = &table->skips[at - 1].links;
        if (child > 0 && before->q_scale != NEVER_USABLE)
            table->skips[child - 1].links.next = before->next;
    }
}

// Appends a stage that ends with `last`, and returns its errors in `errors`.
static bool add_stage(SkipTable *table, const Inputs *inputs, Skip last, int32_t restart, Errors **errors,
                      const Progress *progress, Error *error)
{
    int32_t first = table->count;
    Pace pace = find_pace(inputs);
    if (restart < 0)
        restart = first;
    for (int32_t i = 0; i < inputs->count;) {
        int32_t start = i;
        Piece piece = input_piece(inputs, i++);
        for (; i < inputs->count && i - start < pace.span; i++) {
            Piece next = input_piece(inputs, i);
            if (next.z.exponent < pace.dip_exponent)
                break;
            if (inputs->errors)
                extend(&piece, &next, false);
            else
                extend(&piece, &next, true);
        }
        if (!reserve(table, errors, first, error) ||
            (table->count % 16384 == 0 &&
             !progress_report(progress, "skip table", (double)i / inputs->count, error)))
            return false;
        (*errors)[table->count - first] = piece.errors;
        int32_t child = inputs->errors ? inputs->first + start : ~(inputs->first + start);
        table->skips[table->count] = make_skip(&piece, child, table->count + 1, restart);
        table->count++;
    }
    if (!reserve(table, errors, first, error))
        return false;
    last.links.restart = restart;
    table->skips[table->count++] = last;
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
                       int32_t restart, Stages *stages, const Progress *progress, Error *error)
{
    int32_t last_point = last_point_to_cover(orbits, orbit, escape_radius);
    bool rebases = last_point == orbit->end.index && orbit->cut == CUT_NUCLEUS;
    Piece end = {
        .z = orbits_at(orbits, last_point), .errors.q.exponent = NEVER_USABLE, .length = rebases ? 0 : 1};
    Skip last = make_skip(&end, ~last_point, 0, 0);

    Inputs inputs = {orbits, table, NULL, orbit->first, last_point - orbit->first};
    Errors *previous = NULL;
    bool ok = true;
    stages->count = 0;
    do {
        Errors *errors = NULL;
        int32_t first = stages->first[stages->count++] = table->count;
        ok = add_stage(table, &inputs, last, restart, &errors, progress, error);
        free(previous);
        previous = errors;
        inputs = (Inputs){orbits, table, errors, first, table->count - 1 - first};
    } while (ok && inputs.count > 1);
    free(previous);
    if (ok)
        link_upwards(table, stages);
    return ok;
}

enum { CALM_BLOCK = 1024 };

// No rebase is due while |d| < 0.35 |Z|, and until then |d| grows by less than 2.35 |Z| a step, plus |dc|.
static void calm_block(const float *modulus, const float *inverse, float *calm, int count)
{
    for (int i = 0; i < count; i++) {
        float growth = 1;
        float worst = 0;
        for (int k = 0; k < CHUNK_STEPS; k++) {
            float share = growth * inverse[i + k];
            worst = share > worst ? share : worst;
            growth = 2.35F * modulus[i + k] * growth + 1;
        }
        calm[i] = 0.35F * 0.7F / worst; // a modulus is up to sqrt(2) times the size that the kernels test
    }
}

void calm_radii(const Orbits *orbits, const Orbit *orbit, float *calm)
{
    float modulus[CALM_BLOCK + CHUNK_STEPS];
    float inverse[CALM_BLOCK + CHUNK_STEPS];
    int32_t stop = orbit->end.index + 1 + ORBIT_PADDING;
    for (int32_t first = orbit->first; first < stop; first += CALM_BLOCK) {
        for (int32_t i = 0; i < CALM_BLOCK + CHUNK_STEPS; i++) {
            modulus[i] =
                first + i < orbit->end.index ? sqrtf((float)complex_norm(orbits->points[first + i])) : 0;
            inverse[i] = modulus[i] > 0 ? 1 / modulus[i] : INFINITY;
        }
        calm_block(modulus, inverse, calm + first, SDL_min(CALM_BLOCK, stop - first));
    }
}
