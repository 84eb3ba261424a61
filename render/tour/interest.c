#include "render/tour/interest.h"

#include "render/engine/survey.h"

#include <stdlib.h>

enum { WIDTH = 256, HEIGHT = 144, GRID = 8, SAMPLES = GRID * GRID };

#define KNOT_DOUBLINGS 2.0  // at the least
#define TREND_DOUBLINGS 4.0 // over which a rate is taken, to even out a spiral's arms
#define LEAST_RATE 2.0      // counts a doubling
#define CALM_CHANGE 0.2     // doublings of the rate
#define FULL_CHANGE 0.8
#define FULL_SHARE 0.05  // of the knots
#define FULL_INSIDE 0.05 // of the samples
#define ACTIVITY "pacing"

// One end of a leg, whose set and limit serve the knots on its side of the summit.
typedef struct LegEnd {
    const Location *location; // NULL until it is needed
    Scene scene;
    Reference *reference;
} LegEnd;

typedef struct Measurer {
    Worker *worker;
    SamplePlanes planes;
    Survey survey;
    LegEnd ends[2];
    View view;
    Progress progress; // of all the legs, whatever is being done for one
    const Progress *outer;
    double share;
    double medians[PACE_MAX_KNOTS]; // of the counts; negative where nothing escaped
} Measurer;

static bool report(void *context, const char *activity, double share)
{
    (void)activity, (void)share;
    const Measurer *self = context;
    return !self->outer || self->outer->report(self->outer->context, ACTIVITY, self->share);
}

static bool prepare_end(Measurer *self, LegEnd *end, const Location *location, Error *error)
{
    if (end->location == location)
        return true;
    reference_release(end->reference);
    *end = (LegEnd){location, location_scene(location, WIDTH, HEIGHT), NULL};
    if (location->limit != LOCATION_AUTOMATIC_LIMIT) {
        end->reference = reference_create(&end->scene, &self->progress, error);
    } else if (survey_take(self->worker, &end->scene, NULL, &self->survey, &self->progress, error)) {
        end->reference = self->survey.reference;
        end->scene.limit = self->survey.limit;
    }
    return end->reference != NULL;
}

// The picture stays centred on the end: the sideways part of the way is marked by its summit.
static bool sample_knot(Measurer *self, const LegEnd *end, double depth, Error *error)
{
    const double step = (double)HEIGHT / GRID;
    Patch patch = {.x = step * 0.37 - HEIGHT / 2.0,
                   .y = step * 0.43 - HEIGHT / 2.0,
                   .step = step,
                   .width = GRID,
                   .height = GRID,
                   .pitch = GRID};
    view_copy(&self->view, &end->location->view);
    view_move(&self->view, (PathOffset){.depth = depth});
    Scene scene = scene_with(&end->scene, &self->view, end->scene.limit);
    Reference *reference = reference_serves(end->reference, &scene)
                               ? reference_retain(end->reference)
                               : reference_create(&scene, &self->progress, error);
    bool ok = reference && worker_begin(self->worker, &scene, reference, &self->planes, error) &&
              worker_add(self->worker, &patch, 1, error);
    while (ok && worker_is_busy(self->worker))
        ok = worker_step(self->worker, error) && progress_report(&self->progress, ACTIVITY, 0, error);
    reference_release(reference);
    return ok;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Returns the share of the samples that did not escape.
static double summarise(const SamplePlanes *planes, double *median)
{
    double counts[SAMPLES];
    size_t escaped = 0;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        Sample sample = sample_load(planes, i);
        if (sample_escaped(sample))
            counts[escaped++] = (double)sample.count + sample.fraction;
    }
    qsort(counts, escaped, sizeof *counts, compare_doubles);
    *median = escaped ? counts[escaped / 2] : -1;
    return 1 - (double)escaped / SAMPLES;
}

static double change_of_rate(const double *median, int reach, double spacing)
{
    if (median[-reach] < 0 || median[0] < 0 || median[reach] < 0)
        return 0;
    double least = LEAST_RATE * reach * spacing;
    return fabs(log2((fabs(median[reach] - median[0]) + least) / (fabs(median[0] - median[-reach]) + least)));
}

// On a leg whose shapes change all the way, only the greatest changes count in full.
static void mark_changes_of_rate(const double *medians, double spacing, Interest *interest)
{
    int reach = (int)ceil(TREND_DOUBLINGS / spacing);
    double sorted[PACE_MAX_KNOTS] = {0};
    for (int knot = reach; knot + reach < interest->count; knot++)
        sorted[knot] = change_of_rate(medians + knot, reach, spacing);
    qsort(sorted, (size_t)interest->count, sizeof *sorted, compare_doubles);
    double calm = fmax(CALM_CHANGE, sorted[interest->count / 2]);
    double full = fmax(calm + FULL_CHANGE - CALM_CHANGE, sorted[(int)(interest->count * (1 - FULL_SHARE))]);
    for (int knot = reach; knot + reach < interest->count; knot++) {
        double share = (change_of_rate(medians + knot, reach, spacing) - calm) / (full - calm);
        interest->values[knot] = fmaxf(interest->values[knot], (float)fmin(share, 1));
    }
}

static bool measure_leg(Measurer *self, Tour *tour, int index, Error *error)
{
    Keyframe *keyframe = &tour->keyframes[index];
    Path path = path_between(&keyframe[-1].location.view, &keyframe->location.view);
    Interest interest = {.count = 1 + (int)fmin(path.length / KNOT_DOUBLINGS, PACE_MAX_KNOTS - 1)};
    double spacing = path.length / SDL_max(interest.count - 1, 1);
    for (int knot = 0; knot < interest.count && interest.count > 1; knot++) {
        self->share = (index - 1 + (double)knot / interest.count) / (tour->count - 1);
        PathPoint point = path_point(&path, knot * spacing);
        int anchor = point.is_from_end ? index : index - 1;
        LegEnd *end = &self->ends[anchor % 2];
        if (!prepare_end(self, end, &tour->keyframes[anchor].location, error) ||
            !sample_knot(self, end, point.offset.depth, error))
            return false;
        interest.values[knot] = (float)fmin(summarise(&self->planes, &self->medians[knot]) / FULL_INSIDE, 1);
    }
    if (interest.count > 1) {
        mark_changes_of_rate(self->medians, spacing, &interest);
        interest.values[0] = interest.values[interest.count - 1] = 1; // the places were chosen to be seen
        if (!path.is_straight)
            interest.values[lround(path_summit(&path) / spacing)] = 1;
    }
    keyframe->interest = interest;
    return true;
}

bool tour_lacks_interest(const Tour *tour)
{
    for (int i = 1; tour->pace == PACE_AUTOMATIC && i < tour->count; i++)
        if (tour->keyframes[i].interest.count == 0)
            return true;
    return false;
}

bool tour_measure_interest(Tour *tour, int threads, const Progress *progress, Error *error)
{
    if (!tour_lacks_interest(tour))
        return true;
    Measurer *self = calloc(1, sizeof *self);
    if (!self)
        return error_no_memory(error, "the tour's pacing");
    self->outer = progress;
    self->progress = (Progress){report, self};
    view_init(&self->view);
    self->worker =
        worker_open(&(WorkerOptions){.device = DEVICE_CPU, .fp64 = FP64_ON, .cpu_threads = threads}, error);
    bool ok = self->worker &&
              planes_create(worker_queue(self->worker), SAMPLES, features_for_limit(SCENE_MAX_LIMIT),
                            MEMORY_DEVICE, &self->planes, error);
    for (int i = 1; ok && i < tour->count; i++)
        ok = tour->keyframes[i].interest.count > 0 || measure_leg(self, tour, i, error);
    if (self->worker)
        planes_destroy(worker_queue(self->worker), MEMORY_DEVICE, &self->planes);
    worker_close(self->worker);
    for (int i = 0; i < 2; i++)
        reference_release(self->ends[i].reference);
    view_clear(&self->view);
    free(self);
    return ok;
}
