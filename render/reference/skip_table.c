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

// Bounds a skip's relative error by |q| * q + |dc| * dc: the sum, over the steps that it takes as linear,
// of the dropped d^2 in proportion to the kept 2Zd.
typedef struct Errors {
    Size q, dc;
} Errors;

typedef struct Piece {
    Wide z, a, b;
    Errors errors;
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

static inline Piece input_piece(const Inputs *inputs, int32_t i)
{
    if (!inputs->errors)
        return (Piece){input_z(inputs, i), wide_one(), wide_one(), {{0, WIDE_ZERO}, {0, WIDE_ZERO}}, 1};
    const Skip *skip = &inputs->table->skips[inputs->first + i];
    return (Piece){skip_z(skip), skip_a(skip), skip_b(skip), inputs->errors[i], skip->links.length};
}

static inline void extend(Piece *x, const Piece *y)
{
    Wide twice_z = wide_twice(y->z);
    Size factor = size_of(twice_z);
    Size per_d = size_add((Size){1 / factor.mantissa, -factor.exponent}, size_multiply(y->errors.q, factor));
    x->errors.q = size_add(x->errors.q, size_multiply(size_of(x->a), per_d));
    x->errors.dc = size_add(size_add(x->errors.dc, y->errors.dc), size_multiply(size_of(x->b), per_d));
    Wide growth = wide_multiply(twice_z, y->a);
    x->a = wide_product(x->a, growth);
    x->b = wide_sum(wide_multiply(x->b, growth), y->b);
    x->length += y->length;
}

// Where a stage starts new skips: at dips, since the step from a dip must be exact, and so that a whole
// period becomes one skip.
typedef struct Pace {
    int32_t dip_exponent; // an input below this is a dip
    int32_t span;         // the most inputs in a skip
} Pace;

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

static Skip make_skip(const Piece *piece, int32_t child, int32_t restart)
{
    // Even an exact skip wants a small q, for it does not test for escape.
    SkipLinks links = {.z_exponent = piece->z.exponent,
                       .q_error = exponent_max(piece->errors.q.exponent, 0),
                       .dc_error = exponent_max(piece->errors.dc.exponent, 0),
                       .child = child,
                       .a_exponent = piece->a.exponent,
                       .b_exponent = piece->b.exponent,
                       .length = piece->length,
                       .restart = restart};
    return (Skip){links, piece->z.mantissa, piece->a.mantissa, piece->b.mantissa};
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
            // Taking in a second input always makes each stage at most half the one before.
            if (next.z.exponent < pace.dip_exponent && i - start > 1)
                break;
            extend(&piece, &next);
        }
        piece.errors = (Errors){size_normalise(piece.errors.q), size_normalise(piece.errors.dc)};
        if (!reserve(table, errors, first, error) ||
            (table->count % 16384 == 0 &&
             !progress_report(progress, "skip table", (double)i / inputs->count, error)))
            return false;
        (*errors)[table->count - first] = piece.errors;
        table->skips[table->count++] =
            make_skip(&piece, inputs->errors ? inputs->first + start : ~(inputs->first + start), restart);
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
    while (last < orbit->end.index && complex_norm(orbits->points[last + 1]) <= escape_radius * escape_radius)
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
    Skip last = make_skip(&end, ~last_point, 0);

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
