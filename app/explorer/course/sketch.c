#include "app/explorer/course/sketch.h"

#include "render/reference/host_wide.h"
#include "render/view/speed_profile.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_ROWS = 12, SMALL_COLUMNS = 21, PICTURE_WIDTH = 480, PICTURE_HEIGHT = 270 };

// In picture heights: distances from the set, and radii about the centre.
#define DETAIL_DISTANCE 0.02
#define NOISE_DISTANCE 1e-4
#define MIDDLE_RADIUS 0.36
#define SURROUNDINGS_RADIUS 0.55

// Shares of the picture.
#define LEAST_DETAIL 0.04
#define LEAST_JULIA_DETAIL 0.008 // some have no more than a line or dust anywhere
#define AMPLE_DETAIL 0.45
#define HARMLESS_NOISE 0.1
#define MOST_NOISE 0.7
#define HARMLESS_BLACK 0.08
#define UNSIGHTLY_BLACK 0.6
#define MOST_BLACK 0.72
#define LOW_QUANTILE 0.1
#define SHAPE_QUANTILE 0.85
#define HIGH_QUANTILE 0.97

// Folds make wide fields of dust, which would otherwise win over the shapes between them.
#define FOLDED_NOISE_DISTANCE 1.5e-3
#define FOLDED_AMPLE_DETAIL 0.2
#define LEAST_PEAKS 0.01
#define RANDOM_PEAKS 0.2

#define ORBIT_POINT_COST 60 // in short numbers
#define REPEAT_ALLOWANCE 8
#define DEEP_STEP_COST 8 // of a perturbed step or a skip

bool sketcher_open(Sketcher *sketcher, double escape_radius, Error *error)
{
    *sketcher = (Sketcher){.escape_radius = escape_radius, .most_cost = INFINITY};
    sketcher->worker = worker_open(
        &(WorkerOptions){.device = DEVICE_CPU, .fp64 = FP64_ON, .step_ms = 2, .cpu_threads = 1}, error);
    return sketcher->worker && planes_create(worker_queue(sketcher->worker), SKETCH_SAMPLES,
                                             features_for_limit(SCENE_MAX_LIMIT) | FEATURE_DISTANCE,
                                             MEMORY_DEVICE, &sketcher->planes, error);
}

void sketcher_close(Sketcher *sketcher)
{
    if (sketcher->worker)
        planes_destroy(worker_queue(sketcher->worker), MEMORY_DEVICE, &sketcher->planes);
    worker_close(sketcher->worker);
    reference_release(sketcher->reference);
    *sketcher = (Sketcher){0};
}

static Scene scene_of(const Sketcher *sketcher, const View *view, uint64_t limit)
{
    return (Scene){.view = view,
                   .width = PICTURE_WIDTH,
                   .height = PICTURE_HEIGHT,
                   .limit = limit,
                   .escape_radius = sketcher->escape_radius};
}

double orbit_cost(const View *view, double points)
{
    double words = fmax(view->zoom.exponent, 0) / 64.0;
    return points * (ORBIT_POINT_COST + 3 * pow(words, 1.6)) / SKETCH_SAMPLES;
}

void sketcher_prepare(Sketcher *sketcher, const View *view, uint64_t limit)
{
    Scene scene = scene_of(sketcher, view, limit);
    if (sketcher->failed || (sketcher->reference && reference_serves(sketcher->reference, &scene)))
        return;
    reference_release(sketcher->reference);
    sketcher->reference = reference_create(&scene, sketcher->progress, sketcher->error);
    sketcher->failed = !sketcher->reference;
    if (sketcher->failed)
        return;
    // Repeats store no points, yet take some work to cross.
    ReferenceFacts facts = reference_facts(sketcher->reference);
    sketcher->spent += orbit_cost(view, fmin((double)facts.length, REPEAT_ALLOWANCE * (double)facts.stored));
}

// The grid lies a little off the picture's axes, along which a filament often runs.
void sketch_offset(const Sketch *sketch, int index, double *x, double *y)
{
    int column = index % sketch->columns, row = index / sketch->columns;
    *x = (column + 0.37 - sketch->columns / 2.0) / sketch->rows;
    *y = (row + 0.29 - sketch->rows / 2.0) / sketch->rows;
}

double sketch_distance(const Sketch *sketch, int index)
{
    const Sample *sample = &sketch->samples[index];
    double steps = hypot((double)sample->distance_x, (double)sample->distance_y);
    return sample_escaped(*sample) && !isnan(steps) ? steps / sketch->rows : INFINITY;
}

static int compare_counts(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void measure_shape(Sketch *sketch, double least_count)
{
    Complex sums[SHAPE_RINGS][SHAPE_HARMONICS] = {0}, axis = {0};
    int in_ring[SHAPE_RINGS] = {0}, high = 0, high_in_rings = 0;
    for (int i = 0; i < sketch->rows * sketch->columns; i++) {
        double x, y;
        sketch_offset(sketch, i, &x, &y);
        int ring = (int)(hypot(x, y) * 2 * SHAPE_RINGS);
        high += (double)sketch->samples[i].count >= least_count;
        if (ring >= SHAPE_RINGS)
            continue;
        in_ring[ring]++;
        if ((double)sketch->samples[i].count < least_count)
            continue;
        high_in_rings++;
        axis.re += x * x - y * y;
        axis.im -= 2 * x * y;
        for (int harmonic = 0; harmonic < SHAPE_HARMONICS; harmonic++) {
            sums[ring][harmonic].re += cos(2 * harmonic * atan2(y, x));
            sums[ring][harmonic].im += sin(2 * harmonic * atan2(y, x));
        }
    }
    for (int ring = 0; ring < SHAPE_RINGS; ring++)
        for (int harmonic = 0; harmonic < SHAPE_HARMONICS; harmonic++)
            sketch->shape[ring][harmonic] = sqrt(complex_norm(sums[ring][harmonic])) / in_ring[ring];
    sketch->concentration = (double)high_in_rings / SDL_max(high, 1);
    sketch->axis_degrees = atan2(axis.im, axis.re) * (90 / acos(-1));
}

static double quantile(const uint64_t *sorted, int count, double share)
{
    return count > 0 ? (double)sorted[(int)(count * share)] : 0;
}

static void measure_counts(Sketch *sketch)
{
    uint64_t counts[SKETCH_SAMPLES];
    int total = sketch->rows * sketch->columns, escaped = 0;
    for (int i = 0; i < total; i++)
        if (sample_escaped(sketch->samples[i]))
            counts[escaped++] = sketch->samples[i].count;
    qsort(counts, (size_t)escaped, sizeof *counts, compare_counts);
    sketch->black = 1 - (double)escaped / total;
    sketch->low_count = quantile(counts, escaped, LOW_QUANTILE);
    sketch->median_count = quantile(counts, escaped, 0.5);
    sketch->high_count = quantile(counts, escaped, HIGH_QUANTILE);
    measure_shape(sketch, quantile(counts, escaped, SHAPE_QUANTILE));
}

static void measure_distances(Sketch *sketch)
{
    int total = sketch->rows * sketch->columns, detail = 0, noise = 0, in_middle = 0, around = 0;
    double middle = 0, surroundings = 0;
    for (int i = 0; i < total; i++) {
        double x, y, distance = sketch_distance(sketch, i);
        sketch_offset(sketch, i, &x, &y);
        detail += distance < DETAIL_DISTANCE;
        noise += distance < (sketch->has_folds ? FOLDED_NOISE_DISTANCE : NOISE_DISTANCE);
        double nearness =
            fmax(0, fmin(log(DETAIL_DISTANCE / distance) / log(DETAIL_DISTANCE / NOISE_DISTANCE), 1));
        if (hypot(x, y) < MIDDLE_RADIUS) {
            middle += nearness;
            in_middle++;
        } else if (hypot(x, y) > SURROUNDINGS_RADIUS) {
            surroundings += nearness;
            around++;
        }
    }
    sketch->detail = (double)detail / total;
    sketch->noise = (double)noise / total;
    sketch->figure = middle / in_middle - surroundings / around;
}

// The share of the samples whose counts are above their four neighbours'.
static double count_peaks(const Sketch *sketch)
{
    int peaks = 0, columns = sketch->columns;
    for (int row = 1; row < sketch->rows - 1; row++)
        for (int column = 1; column < columns - 1; column++) {
            const Sample *at = &sketch->samples[row * columns + column];
            const Sample *around[] = {at - 1, at + 1, at - columns, at + columns};
            bool is_peak = true;
            for (size_t i = 0; i < SDL_arraysize(around); i++)
                is_peak &= sample_escaped(*around[i]) &&
                           (double)at->count + at->fraction > (double)around[i]->count + around[i]->fraction;
            peaks += is_peak;
        }
    return (double)peaks / ((sketch->rows - 2) * (columns - 2));
}

// With folds, distances tell neither smooth streaks from detail nor chaos from shapes. Peaks do.
static void correct_for_folds(Sketch *sketch)
{
    double peaks = count_peaks(sketch);
    sketch->is_empty |= peaks < LEAST_PEAKS;
    sketch->noise = fmax(sketch->noise, pow(fmin(peaks / RANDOM_PEAKS, 1), 2));
}

// Stops once the cost has passed the most allowed.
static bool compute(Sketcher *sketcher, const Scene *scene, const Patch *patch, double *cost)
{
    Worker *worker = sketcher->worker;
    Error *error = sketcher->error;
    bool ok = worker_begin(worker, scene, sketcher->reference, &sketcher->planes, error) &&
              worker_add(worker, patch, 1, error);
    for (*cost = 0; ok && worker_is_busy(worker) && *cost <= sketcher->most_cost;) {
        ok = worker_step(worker, error) && progress_report(sketcher->progress, "sketching", 0, error);
        WorkerStatus status = worker_status(worker);
        double step_cost = ok && strstr(status.method, "direct") ? 1 : DEEP_STEP_COST;
        *cost = (double)status.steps * step_cost / (patch->width * patch->height);
    }
    return ok;
}

void sketch_take(Sketcher *sketcher, const View *view, uint64_t limit, SketchSize size, Sketch *sketch)
{
    sketch->rows = size == SKETCH_FULL ? SKETCH_ROWS : SMALL_ROWS;
    sketch->columns = size == SKETCH_FULL ? SKETCH_COLUMNS : SMALL_COLUMNS;
    int total = sketch->rows * sketch->columns;
    Patch patch = {.step = (double)PICTURE_HEIGHT / sketch->rows,
                   .width = sketch->columns,
                   .height = sketch->rows,
                   .pitch = (uint32_t)sketch->columns};
    sketch_offset(sketch, 0, &patch.x, &patch.y);
    patch.x *= PICTURE_HEIGHT;
    patch.y *= PICTURE_HEIGHT;

    Scene scene = scene_of(sketcher, view, limit);
    sketcher_prepare(sketcher, view, limit);
    sketcher->failed = sketcher->failed || !compute(sketcher, &scene, &patch, &sketch->cost);
    sketch->is_given_up = sketcher->failed || sketch->cost > sketcher->most_cost;
    sketcher->spent += fmin(sketch->cost, sketcher->most_cost) * total / SKETCH_SAMPLES;
    if (sketch->is_given_up)
        return;
    for (int i = 0; i < total; i++)
        sketch->samples[i] = sample_load(&sketcher->planes, (uint64_t)i);
    sketch->has_folds = !formula_is_analytic(&view->formula);
    measure_counts(sketch);
    measure_distances(sketch);
    sketch->is_empty = sketch->detail < (view->is_julia ? LEAST_JULIA_DETAIL : LEAST_DETAIL);
    if (sketch->has_folds && !view->is_julia)
        correct_for_folds(sketch);
}

bool sketch_is_unfit(const Sketch *sketch)
{
    return sketch->is_given_up || sketch->is_empty || sketch->black > MOST_BLACK;
}

double sketch_shape_difference(const Sketch *a, const Sketch *b)
{
    double sum = 0;
    for (int ring = 0; ring < SHAPE_RINGS; ring++)
        for (int harmonic = 0; harmonic < SHAPE_HARMONICS; harmonic++)
            sum += pow(a->shape[ring][harmonic] - b->shape[ring][harmonic], 2);
    return sqrt(sum / (SHAPE_RINGS * SHAPE_HARMONICS));
}

static double ramp(double value, double from, double to)
{
    return smooth_step((value - from) / (to - from));
}

double sketch_appeal(const Sketch *sketch)
{
    if (sketch_is_unfit(sketch))
        return 0;
    return fmin(sketch->detail / (sketch->has_folds ? FOLDED_AMPLE_DETAIL : AMPLE_DETAIL), 1) *
           (1 - 0.95 * ramp(sketch->noise, HARMLESS_NOISE, MOST_NOISE)) *
           (1 - 0.9 * ramp(sketch->black, HARMLESS_BLACK, UNSIGHTLY_BLACK));
}
