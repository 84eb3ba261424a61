#include "render/colour/colouring.h"

#include "render/colour/spline.h"

#include <string.h>

enum { LAST_KNOT = COLOUR_KNOTS - 1 };

const char *const colouring_mapping_names[MAPPING_COUNT] = {
    "auto",    "histogram", "linear", "root",  "log",        "cube-root", "fourth-root",
    "log-log", "atan",      "range",  "slope", "slope-root", "slope-log", "slope-or-count"};

void colouring_init(Colouring *colouring)
{
    memset(colouring, 0, sizeof *colouring);
    palette_builtin(0, &colouring->palette);
    colouring->mapping = MAPPING_AUTO;
    colouring->density = 1;
    colouring->outline_width = 1;
    colouring->light_depth = 50;
    colouring->light_angle = 135;
    colouring->dither = true;
}

Features colouring_features(const Colouring *colouring)
{
    bool reads_distance =
        colouring->outline > 0 || colouring->light > 0 || colouring->mapping >= MAPPING_SLOPE;
    return reads_distance ? FEATURE_DISTANCE : FEATURE_NONE;
}

bool colouring_equal(const Colouring *a, const Colouring *b)
{
    return srgb_equal(a->interior, b->interior) && a->mapping == b->mapping && a->density == b->density &&
           a->offset == b->offset && a->count_shift == b->count_shift && a->flat == b->flat &&
           a->cycle_speed == b->cycle_speed && a->outline == b->outline &&
           a->outline_width == b->outline_width && a->light == b->light && a->light_depth == b->light_depth &&
           a->light_angle == b->light_angle && a->light_hard == b->light_hard && a->dither == b->dither &&
           colour_fit_equal(&a->fit, &b->fit) && palette_equal(&a->palette, &b->palette);
}

// The colouring's fit, or a logarithmic one if it has none.
static ColourFit fit_or_default(const Colouring *colouring)
{
    if (colouring->fit.base)
        return colouring->fit;
    ColourFit fit = {.base = 1};
    for (int i = 0; i < COLOUR_KNOTS; i++) {
        fit.above[i] = exp2f((float)i / 2) - 1;
        fit.turns[i] = (float)i / 16;
    }
    return fit;
}

static double root_power(int mapping)
{
    return mapping == MAPPING_ROOT          ? 1.0 / 2
           : mapping == MAPPING_CUBE_ROOT   ? 1.0 / 3
           : mapping == MAPPING_FOURTH_ROOT ? 1.0 / 4
                                            : 0;
}

// f(n) for the mappings that are plain functions of the count.
static double map_count(int mapping, double n)
{
    switch (mapping) {
    case MAPPING_LOG:
        return log(n);
    case MAPPING_LOG_LOG:
        return log1p(log1p(n));
    case MAPPING_ATAN:
        return atan(n);
    default:
        return root_power(mapping) > 0 ? pow(n, root_power(mapping)) : n;
    }
}

static bool is_function_of_count(int mapping)
{
    return mapping >= MAPPING_LINEAR && mapping <= MAPPING_ATAN;
}

// One turn from the least count to where the detail begins.
static double density_for_fit(const Colouring *colouring)
{
    ColourFit fit = fit_or_default(colouring);
    double low = (double)fit.base;
    double range = 1.0 + fit.above[LAST_KNOT * 3 / 4];
    double step = fmax(range, 1e-3 * low); // a difference that a double resolves
    double rise = map_count(colouring->mapping, low + step) - map_count(colouring->mapping, low);
    return fmin(fmax(step / (range * rise), 2 * COLOURING_MIN_DENSITY), COLOURING_MAX_DENSITY);
}

static bool density_follows_fit(const Colouring *colouring)
{
    return colouring->density == COLOURING_AUTOMATIC_DENSITY && is_function_of_count(colouring->mapping);
}

double colouring_density(const Colouring *colouring)
{
    return density_follows_fit(colouring) ? density_for_fit(colouring) : colouring->density;
}

double colouring_suitable_density(const Colouring *colouring)
{
    int mapping = colouring->mapping;
    if (is_function_of_count(mapping) || mapping == MAPPING_SLOPE_OR_COUNT)
        return density_for_fit(colouring);
    return mapping == MAPPING_SLOPE ? 1.0 / 64 : mapping > MAPPING_SLOPE ? 1.0 / 12 : 1;
}

void colouring_set_mapping(Colouring *colouring, int mapping)
{
    colouring->mapping = mapping;
    colouring->density = is_function_of_count(mapping) && !colouring->fit.base
                             ? COLOURING_AUTOMATIC_DENSITY
                             : colouring_suitable_density(colouring);
}

// Only other programs count from 0. The shift is saved with the colours, so this outlasts a restart.
bool colouring_mapping_is_imported(const Colouring *colouring)
{
    return colouring->count_shift != 0;
}

void colouring_leave_place(Colouring *colouring)
{
    colouring->fit = (ColourFit){0};
    if (colouring_mapping_is_imported(colouring)) {
        colouring->count_shift = 0;
        colouring_set_mapping(colouring, MAPPING_AUTO);
    } else if (is_function_of_count(colouring->mapping)) {
        colouring->density = COLOURING_AUTOMATIC_DENSITY;
    }
}

static float wrapped(double turns)
{
    return (float)(turns - floor(turns));
}

static void set_curve(const ColourFit *fit, bool histogram, ColourRule *rule)
{
    ColourKnot *knots = rule->knots;
    rule->spread_scale = 1 / fmaxf(fit->above[LAST_KNOT / 4], 1e-3f);
    for (int i = 0; i < COLOUR_KNOTS; i++) {
        // Equal counts would make a step, so the knots keep a little apart.
        float least = i > 0 ? knots[i - 1].spread + 1e-4f : 0;
        knots[i].spread = fmaxf(colour_spread(fit->above[i], rule->spread_scale), least);
        knots[i].turns = histogram ? (float)colour_knot_share(i) : fit->turns[i] - fit->turns[0];
    }
    for (int i = 1; i < LAST_KNOT; i++) {
        const ColourKnot *k = &knots[i - 1];
        knots[i].slope = (float)spline_slope(k[1].spread - k[0].spread, k[1].turns - k[0].turns,
                                             k[2].spread - k[1].spread, k[2].turns - k[1].turns);
    }
    // Counts beyond the fit go on round the palette, but never fast.
    for (int end = 0; end < 2; end++) {
        const ColourKnot *k = &knots[end * (LAST_KNOT - 1)];
        knots[end * LAST_KNOT].slope = fminf((k[1].turns - k[0].turns) / (k[1].spread - k[0].spread), 0.5f);
    }
}

static void set_linear_rate(const Colouring *colouring, ColourRule *rule)
{
    uint64_t rate = (uint64_t)ldexp(colouring->density - floor(colouring->density), 64);
    rule->rate_low = (uint32_t)rate;
    rule->rate_high = (uint32_t)(rate >> 32);
    rule->origin_turns = wrapped(colouring->offset + colouring->count_shift * colouring->density);
}

static void set_mapping(const Colouring *colouring, ColourRule *rule)
{
    int mapping = colouring->mapping;
    ColourFit fit = fit_or_default(colouring);
    bool fitted = mapping == MAPPING_AUTO || mapping == MAPPING_HISTOGRAM || mapping == MAPPING_RANGE;
    uint64_t origin = fitted || fit.base > 2 ? fit.base : 2; // so that n is positive there
    rule->mapping = mapping;
    rule->origin_low = (uint32_t)origin;
    rule->origin_high = (uint32_t)(origin >> 32);
    rule->density = rule->gain = (float)colouring_density(colouring);
    rule->offset = rule->origin_turns = wrapped(colouring->offset);
    if (mapping == MAPPING_RANGE) {
        rule->gain /= fmaxf(fit.above[LAST_KNOT], 1);
    } else if (fitted) {
        set_curve(&fit, mapping == MAPPING_HISTOGRAM, rule);
        if (mapping == MAPPING_AUTO)
            rule->origin_turns = wrapped(colouring->offset + fit.turns[0]);
    } else if (mapping == MAPPING_LINEAR && density_follows_fit(colouring)) {
        rule->mapping = MAPPING_RANGE; // which is linear from the origin
    } else if (mapping == MAPPING_LINEAR || mapping >= MAPPING_SLOPE) {
        set_linear_rate(colouring, rule);
    } else {
        double n = (double)origin + colouring->count_shift;
        double turns = map_count(mapping, n) * colouring_density(colouring);
        rule->origin = (float)n;
        if (!density_follows_fit(colouring))
            rule->origin_turns = wrapped(colouring->offset + turns);
        rule->power = (float)root_power(mapping);
        if (rule->power > 0)
            rule->gain = (float)turns;
    }
}

void colouring_rule(const Colouring *colouring, int width, int height, ColourRule *rule)
{
    double angle = colouring->light_angle * (3.14159265358979323846 / 180);
    Rgb interior = srgb_to_light(colouring->interior);
    *rule = (ColourRule){
        .flat_bands = colouring->flat,
        .hard_light = colouring->light_hard,
        .dither = colouring->dither,
        // The count rises by 1 / (distance * ln 2) in a pixel.
        .slope_scale = (float)(width / (640 * log(2))),
        .outline = (float)colouring->outline,
        .outline_width = (float)(colouring->outline_width * height / 1080),
        .light = (float)colouring->light,
        .light_depth = (float)colouring->light_depth,
        .light_x = (float)cos(angle),
        .light_y = (float)-sin(angle),
        .interior_r = interior.r,
        .interior_g = interior.g,
        .interior_b = interior.b,
    };
    set_mapping(colouring, rule);
}
