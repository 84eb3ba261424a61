#include "render/colour/layer.h"

#include <float.h>
#include <string.h>

enum { LAST_KNOT = COLOUR_KNOTS - 1 };

const char *const layer_source_names[COLOUR_SOURCES] = {
    "count", "stripes", "triangle",    "curvature", "trap",   "trap-cross", "trap-circle",    "distance",
    "phase", "binary",  "field-lines", "texture",   "period", "multiplier", "inside-distance"};

const char *const layer_mapping_names[MAPPING_COUNT] = {
    "auto",    "histogram", "linear", "root",  "log",        "cube-root", "fourth-root",
    "log-log", "atan",      "range",  "slope", "slope-root", "slope-log", "slope-or-count"};

const char *const layer_blend_mode_names[BLEND_MODE_COUNT] = {"normal",     "multiply", "screen", "overlay",
                                                              "soft-light", "add",      "darken", "lighten",
                                                              "difference", "colour"};

const char *const wave_part_names[WAVE_PART_COUNT] = {"hue", "saturation", "value"};

void layer_init(Layer *layer)
{
    static const Wave waves[] = {{WAVE_HUE, 2.3, 0},
                                 {WAVE_SATURATION, 0.7, 0},
                                 {WAVE_SATURATION, 0, 0.7},
                                 {WAVE_VALUE, 0.31, 0},
                                 {WAVE_VALUE, 0, 0.9}};
    memset(layer, 0, sizeof *layer);
    palette_builtin(0, &layer->palette);
    layer->density = layer->opacity = 1;
    layer->wave_count = sizeof waves / sizeof *waves;
    memcpy(layer->waves, waves, sizeof waves);
}

bool layer_waves_equal(const Layer *a, const Layer *b)
{
    bool equal = a->wave_count == b->wave_count;
    for (int i = 0; equal && i < a->wave_count; i++)
        equal = a->waves[i].part == b->waves[i].part && a->waves[i].length == b->waves[i].length &&
                a->waves[i].level == b->waves[i].level;
    return equal;
}

bool layer_counts_alike(const Layer *a, const Layer *b)
{
    return a->count_shift == b->count_shift && a->has_first_count == b->has_first_count &&
           a->first_count == b->first_count && a->final_re == b->final_re && a->final_im == b->final_im;
}

bool layer_equal(const Layer *a, const Layer *b)
{
    return a->source == b->source && a->mapping == b->mapping && a->density == b->density &&
           a->offset == b->offset && layer_counts_alike(a, b) && a->flat == b->flat && a->phase == b->phase &&
           a->blend_mode == b->blend_mode && a->opacity == b->opacity && a->uses_waves == b->uses_waves &&
           layer_waves_equal(a, b) && palette_equal(&a->palette, &b->palette);
}

Features layer_features(const Layer *layer)
{
    int source = layer->source;
    Features features =
        layer->phase != 0 || layer->final_re || layer->final_im ? FEATURE_ANGLE : FEATURE_NONE;
    if (source == SOURCE_ITERATIONS)
        return features | (layer->mapping >= MAPPING_SLOPE ? FEATURE_DISTANCE : FEATURE_NONE);
    if (source <= SOURCE_TRAP_CIRCLE)
        return features | FEATURE_STRIPES << (source - SOURCE_STRIPES);
    if (source == SOURCE_DISTANCE)
        return features | FEATURE_DISTANCE;
    return features | (source <= SOURCE_TEXTURE ? FEATURE_ANGLE | FEATURE_DISTANCE : FEATURE_CYCLE);
}

bool source_accepts_mapping(int source, int mapping)
{
    if (source == SOURCE_ITERATIONS || mapping == MAPPING_AUTO)
        return true;
    return mapping >= MAPPING_LINEAR && mapping <= MAPPING_LOG &&
           (source < SOURCE_PHASE || source > SOURCE_TEXTURE);
}

static void forget_imported_counts(Layer *layer)
{
    layer->has_first_count = false;
    layer->first_count = layer->final_re = layer->final_im = 0;
}

void layer_set_source(Layer *layer, int source)
{
    if (source == layer->source)
        return;
    layer->source = source;
    layer->mapping = MAPPING_AUTO;
    layer->density = 1;
    layer->offset = 0;
    layer->count_shift = 0;
    forget_imported_counts(layer);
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

static bool is_function_of_count(const Layer *layer)
{
    return layer->source == SOURCE_ITERATIONS && layer->mapping >= MAPPING_LINEAR &&
           layer->mapping <= MAPPING_ATAN;
}

// One turn from the least count to where the detail begins.
static double density_for_fit(const Layer *layer, const ColourFit *given)
{
    ColourFit fit = colour_fit_or_default(given);
    double low = (double)fit.base;
    double range = 1.0 + fit.above[LAST_KNOT * 3 / 4];
    double step = fmax(range, 1e-3 * low); // a difference that a double resolves
    double rise = map_count(layer->mapping, low + step) - map_count(layer->mapping, low);
    return fmin(fmax(step / (range * rise), 2 * COLOURING_MIN_DENSITY), COLOURING_MAX_DENSITY);
}

static bool density_follows_fit(const Layer *layer)
{
    return layer->density == COLOURING_AUTOMATIC_DENSITY && is_function_of_count(layer);
}

double layer_density(const Layer *layer, const ColourFit *fit)
{
    return density_follows_fit(layer) ? density_for_fit(layer, fit) : layer->density;
}

// Half a turn over the values that are typical of a source other than the count.
static double density_for_values(const Layer *layer, const ColourFit *fit)
{
    double low = 0.1;
    double high = 1;
    if (layer->source <= SOURCE_TRAP_CIRCLE) {
        ValueRange range = colour_fit_or_default(fit).ranges[layer->source - SOURCE_STRIPES];
        low = fmax(range.centre, 1e-3);
        high = low + fmax(3 * range.spread, 1e-5); // a fixed mapping reads one float of an average
    } else if (layer->source != SOURCE_MULTIPLIER) {
        low = 1;
        high = layer->source == SOURCE_PERIOD ? 6 : 100;
    }
    return 0.5 / (map_count(layer->mapping, high) - map_count(layer->mapping, low));
}

double layer_suitable_density(const Layer *layer, const ColourFit *fit)
{
    int mapping = layer->mapping;
    if (layer->source != SOURCE_ITERATIONS)
        return mapping == MAPPING_AUTO ? 1 : density_for_values(layer, fit);
    if (is_function_of_count(layer) || mapping == MAPPING_SLOPE_OR_COUNT)
        return density_for_fit(layer, fit);
    return mapping == MAPPING_SLOPE ? 1.0 / 64 : mapping > MAPPING_SLOPE ? 1.0 / 12 : 1;
}

void layer_set_mapping(Layer *layer, const ColourFit *fit, int mapping)
{
    layer->mapping = mapping;
    forget_imported_counts(layer);
    layer->density = is_function_of_count(layer) && !fit->base ? COLOURING_AUTOMATIC_DENSITY
                                                               : layer_suitable_density(layer, fit);
}

// Only other programs count from 0. The shift is saved with the colours, so this outlasts a restart.
bool layer_mapping_is_imported(const Layer *layer)
{
    return layer->count_shift != 0;
}

void layer_take_mapping(Layer *layer, const Layer *other)
{
    layer->mapping = other->mapping;
    layer->density = other->density;
    layer->count_shift = other->count_shift;
    layer->flat = other->has_first_count ? other->flat : layer->flat;
    layer->has_first_count = other->has_first_count;
    layer->first_count = other->first_count;
    layer->final_re = other->final_re;
    layer->final_im = other->final_im;
}

void layer_leave_place(Layer *layer)
{
    if (layer_mapping_is_imported(layer)) {
        layer->count_shift = 0;
        layer->flat = layer->flat && !layer->has_first_count;
        forget_imported_counts(layer);
        layer->mapping = MAPPING_AUTO;
        layer->density = 1;
    } else if (is_function_of_count(layer)) {
        layer->density = COLOURING_AUTOMATIC_DENSITY;
    }
}

static float wrapped(double turns)
{
    return (float)(turns - floor(turns));
}

// n, less the count.
static double shift_of(const Layer *layer)
{
    return layer->has_first_count ? 1.0 - layer->first_count : layer->count_shift;
}

static void set_linear_rate(const Layer *layer, LayerRule *rule)
{
    uint64_t rate = (uint64_t)ldexp(layer->density - floor(layer->density), 64);
    rule->rate_low = (uint32_t)rate;
    rule->rate_high = (uint32_t)(rate >> 32);
    rule->origin_turns = wrapped(layer->offset + shift_of(layer) * layer->density);
}

// Returns where the origin lies, whole turns included.
static double set_mapping(const Layer *layer, const ColourFit *fit, LayerRule *rule)
{
    int mapping = layer->mapping;
    bool fitted = mapping == MAPPING_AUTO || mapping == MAPPING_HISTOGRAM || mapping == MAPPING_RANGE;
    uint64_t least = (uint64_t)fmax(layer->has_first_count ? layer->first_count : 0, 2);
    uint64_t origin = fitted || fit->base > least ? fit->base : least; // so that n is positive there
    double n = (double)origin + shift_of(layer);
    double density = layer_density(layer, fit);
    double turns = 0;
    rule->origin_low = (uint32_t)origin;
    rule->origin_high = (uint32_t)(origin >> 32);
    rule->origin = (float)n;
    rule->least_since_origin = layer->has_first_count && !fitted ? (float)(1 - n) : -FLT_MAX;
    rule->density = rule->gain = (float)density;
    if (mapping == MAPPING_RANGE) {
        rule->gain /= fmaxf(fit->above[LAST_KNOT], 1);
    } else if (fitted) {
        turns = mapping == MAPPING_AUTO && layer->source == SOURCE_ITERATIONS ? fit->turns[0] : 0;
    } else if (mapping == MAPPING_LINEAR && density_follows_fit(layer)) {
        rule->mapping = MAPPING_RANGE; // which is linear from the origin
    } else if (mapping == MAPPING_LINEAR || mapping >= MAPPING_SLOPE) {
        set_linear_rate(layer, rule);
        return layer->offset +
               (mapping == MAPPING_LINEAR || mapping == MAPPING_SLOPE_OR_COUNT ? n * density : 0);
    } else {
        turns = map_count(mapping, n) * density;
        rule->power = (float)root_power(mapping);
        if (rule->power > 0)
            rule->gain = (float)turns;
        if (density_follows_fit(layer))
            turns = 0;
    }
    rule->origin_turns = wrapped(layer->offset + turns);
    return layer->offset + turns;
}

static void set_waves(const Layer *layer, double origin_turns, LayerRule *rule, WaveRule *waves)
{
    int counts[WAVE_PART_COUNT] = {0};
    float *means[WAVE_PART_COUNT] = {&rule->hue, &rule->saturation, &rule->value};
    for (int i = 0; i < layer->wave_count; i++)
        counts[layer->waves[i].part]++;
    rule->wave_count = 0;
    for (int i = 0; i < layer->wave_count; i++) {
        Wave wave = layer->waves[i];
        float share = 1.0f / (float)counts[wave.part];
        bool swings = wave.length > 1 / WAVE_MAX_LENGTH;
        *means[wave.part] += share * (swings ? 0.5f : (float)wave.level);
        if (swings)
            waves[rule->wave_count++] = (WaveRule){
                (float)(1 / wave.length), wrapped(origin_turns / wave.length), share / 2, (int)wave.part};
    }
}

void layer_rule(const Layer *layer, const ColourFit *given, LayerRule *rule, WaveRule *waves)
{
    ColourFit fit = colour_fit_or_default(given);
    *rule = (LayerRule){.source = layer->source,
                        .mapping = layer->mapping,
                        .flat_bands = layer->flat,
                        .blend_mode = layer->blend_mode,
                        .offset = wrapped(layer->offset),
                        .phase = (float)layer->phase,
                        .final_re = (float)layer->final_re,
                        .final_im = (float)layer->final_im,
                        .opacity = (float)layer->opacity,
                        .wave_count = -1};
    double origin_turns = set_mapping(layer, &fit, rule);
    if (layer->source >= SOURCE_STRIPES && layer->source <= SOURCE_DISTANCE) {
        ValueRange range = fit.ranges[layer->source - SOURCE_STRIPES];
        rule->centre = (float)range.centre;
        rule->centre_rest = (float)(range.centre - rule->centre);
        rule->inverse_spread = (float)(1 / range.spread);
    }
    if (layer->uses_waves)
        set_waves(layer, layer->source == SOURCE_ITERATIONS ? origin_turns : layer->offset, rule, waves);
}
