#include "render/engine/survey.h"

#include "render/base/log.h"
#include "render/reference/orbit_points.h"

#include <string.h>

enum {
    SAMPLES = SURVEY_SIZE * SURVEY_SIZE,
    FIRST_LIMIT = 1 << 12,
    GROWTH = 8,
    FEW = SAMPLES / 1000,
    FRINGE = SAMPLES / 100,
    HEADROOM = 4,       // the picture has far more samples than the survey, and so slower ones
    WIDE_HEADROOM = 64, // the same, over the very slowest sample
    SKIP_COST = 16,     // of a step through the skip table, in plain steps
    RING_SAMPLES = 8,
    // Beside a parabolic point or a cascade of bulbs, a limit that is GROWTH squared times higher resolves up
    // to 14 more bits of zoom. On the way to a minibrot it resolves far more.
    SLOW_BITS = 16,
    ANY_ORBIT = 1 << 23,     // points, about 300 MB
    LONGEST_ORBIT = 1 << 26, // for a view that the rises are coming nearer to
};

// The plain steps that a rise may take for each sample of the survey, by what the last rise showed.
#define STEPS_FOR_NOTHING 3e4
#define STEPS_FOR_SOME 6e5
#define MOST_STEPS 4e6

typedef struct Surveyor {
    Worker *worker;
    Survey *survey;
    Scene scene; // at the limit being tried
    SamplePlanes planes, host;
    PatchFill fill; // FILL_ALL at first, and after a pass that was given up at some unknown point
    const Progress *progress;
} Surveyor;

// Computing the undecided samples of all the rows at one limit. A pass of one row tells, at a small cost,
// whether that is worth it.
typedef struct Pass {
    uint64_t limit;
    int first_row, rows;
    int started;          // samples
    int shown, undecided; // of them: those that needed more than limit / GROWTH, and those that need more yet
    double steps, step_cost;
} Pass;

typedef enum Outcome { OUTCOME_FAILED, OUTCOME_TOO_COSTLY, OUTCOME_DONE } Outcome;

static bool provide_reference(Survey *survey, const Scene *scene, const Progress *progress, Error *error)
{
    if (!survey->reference || !reference_serves(survey->reference, scene)) {
        Reference *earlier = survey->reference;
        SDL_AtomicSet(&survey->makes_reference, 1);
        survey->reference = reference_create_from(earlier, scene, progress, error);
        reference_release(earlier);
        SDL_AtomicSet(&survey->makes_reference, 0);
    }
    return survey->reference != NULL;
}

// Finishes the worker's patches, unless they take more than `most_steps`, and copies the samples to the host.
static Outcome finish_patches(Surveyor *self, double most_steps, Error *error)
{
    Worker *worker = self->worker;
    while (worker_is_busy(worker)) {
        WorkerStatus status = worker_status(worker);
        double share = (double)status.patches_finished / (double)status.patches_added;
        if (!worker_step(worker, error) || !progress_report(self->progress, "survey", share, error))
            return OUTCOME_FAILED;
        if ((double)worker_status(worker).steps > most_steps)
            return OUTCOME_TOO_COSTLY;
    }
    return planes_download(worker_queue(worker), &self->planes, &self->host, 0, SAMPLES + RING_SAMPLES,
                           error) &&
                   queue_wait(worker_queue(worker), "copying samples", error)
               ? OUTCOME_DONE
               : OUTCOME_FAILED;
}

// A patch is square, so each row is one. Shifting the rows keeps them off the axes of symmetry.
static bool add_row(Surveyor *self, int row, Error *error)
{
    const Scene *scene = &self->scene;
    double step = (double)scene->width / SURVEY_SIZE;
    Patch patch = {.x = step * (row % 2 ? 0.71 : 0.23) - scene->width / 2.0,
                   .y = scene->height * ((row + 0.43) / SURVEY_SIZE - 0.5),
                   .step = step,
                   .is_sparse = (planes_features(&self->planes) & ~FEATURE_WIDE_COUNT) != 0,
                   .width = SURVEY_SIZE,
                   .height = 1,
                   .first = (uint32_t)row * SURVEY_SIZE,
                   .fill = self->fill};
    return worker_add(self->worker, &patch, 1, error);
}

// Whether most steps are likely to have been skips, which are slow, rather than plain or transformed ones.
static bool mostly_skips(const char *method, double steps, double iterations)
{
    return strstr(method, "LA") && !strstr(method, "AT") && steps < iterations / 4;
}

static void measure_pass(const Surveyor *self, Pass *pass)
{
    double iterations = 0;
    for (int i = pass->first_row * SURVEY_SIZE; i < (pass->first_row + pass->rows) * SURVEY_SIZE; i++) {
        Sample sample = sample_load(&self->host, (uint64_t)i);
        bool is_undecided = sample.fraction == FRACTION_AT_LIMIT;
        pass->shown += sample.count > pass->limit / GROWTH;
        pass->undecided += is_undecided;
        iterations += (double)(is_undecided ? pass->limit : sample.count);
    }
    // The steps of a patch that the guard stepped up depend on when it did so. The iterations do not.
    WorkerStatus status = worker_status(self->worker);
    bool counts_iterations = status.patches_promoted > 0 && strcmp(status.method, "direct") == 0;
    pass->steps = counts_iterations ? iterations : (double)status.steps;
    pass->step_cost = mostly_skips(status.method, pass->steps, iterations) ? SKIP_COST : 1;
}

// Fills in the results of a pass that is done. Only one of all the rows changes the survey's samples.
static Outcome run_pass(Surveyor *self, Pass *pass, double most_steps, Error *error)
{
    Survey *survey = self->survey;
    self->scene.limit = pass->limit;
    bool ok = provide_reference(survey, &self->scene, self->progress, error) &&
              worker_begin(self->worker, &self->scene, survey->reference, &self->planes, error);
    for (int row = pass->first_row; ok && row < pass->first_row + pass->rows; row++)
        ok = add_row(self, row, error);
    Outcome outcome = ok ? finish_patches(self, most_steps, error) : OUTCOME_FAILED;
    if (outcome != OUTCOME_DONE) {
        self->fill = FILL_ALL;
        return outcome;
    }
    measure_pass(self, pass);
    log_debug("survey of %d rows at a limit of %.0f: %d shown, %d undecided, %.3g steps", pass->rows,
              (double)pass->limit, pass->shown, pass->undecided, pass->steps);
    if (pass->rows == SURVEY_SIZE) {
        self->fill = FILL_UNDECIDED;
        survey->limit = pass->limit;
        for (uint64_t i = 0; i < SAMPLES; i++)
            survey->samples[i] = sample_load(&self->host, i);
    }
    return OUTCOME_DONE;
}

static int count_slower(const Survey *survey, uint64_t count)
{
    int slower = 0;
    for (int i = 0; i < SAMPLES; i++)
        slower += survey->samples[i].count > count;
    return slower;
}

static int count_undecided(const Survey *survey, int first_row, int rows)
{
    int undecided = 0;
    for (int i = first_row * SURVEY_SIZE; i < (first_row + rows) * SURVEY_SIZE; i++)
        undecided += survey->samples[i].fraction == FRACTION_AT_LIMIT;
    return undecided;
}

// What the orbit may cost

// Whether any of a few samples about the scene's centre escapes.
static bool ring_escapes(Surveyor *self, const Scene *scene, bool *escapes, Error *error)
{
    Patch ring = {.x = 0.45 * scene->height,
                  .y = 0.15 * scene->height,
                  .twist = 2 * acos(-1) / RING_SAMPLES,
                  .width = RING_SAMPLES,
                  .height = 1,
                  .first = SAMPLES};
    *escapes = false;
    if (!reference_serves(self->survey->reference, scene))
        return true;
    if (!worker_begin(self->worker, scene, self->survey->reference, &self->planes, error) ||
        !worker_add(self->worker, &ring, 1, error))
        return false;
    Outcome outcome = finish_patches(self, MOST_STEPS * RING_SAMPLES, error);
    for (uint64_t i = 0; outcome == OUTCOME_DONE && i < RING_SAMPLES; i++)
        *escapes |= sample_escaped(sample_load(&self->host, SAMPLES + i));
    return outcome != OUTCOME_FAILED;
}

// The deepest zoom toward the centre, in bits, at which a limit shows anything.
static bool find_depth_shown(Surveyor *self, uint64_t limit, int32_t *bits, Error *error)
{
    View wider;
    view_init(&wider);
    view_copy(&wider, self->scene.view);
    Scene scene = scene_with(&self->scene, &wider, limit);
    bool ok = true;
    *bits = 0;
    for (int32_t beyond = wider.zoom.exponent + 1; ok && beyond - *bits > 1;) {
        int32_t middle = (*bits + beyond) / 2;
        bool escapes = false;
        wider.zoom = magnitude_make(1, middle);
        ok = ring_escapes(self, &scene, &escapes, error);
        *(escapes ? bits : &beyond) = middle;
    }
    view_clear(&wider);
    return ok;
}

// While nothing in the view escapes, only wider views can tell whether the rises are getting anywhere.
static bool rises_near_view(Surveyor *self, uint64_t limit, bool *nears, Error *error)
{
    int32_t before = 0;
    int32_t now = 0;
    if (!find_depth_shown(self, limit / GROWTH / GROWTH, &before, error) ||
        !find_depth_shown(self, limit, &now, error))
        return false;
    *nears = now - before > SLOW_BITS || now + (now - before) / 2 >= self->scene.view->zoom.exponent;
    return true;
}

// The picture's worker needs a copy of the tables too.
static bool count_points_that_fit(Worker *worker, uint64_t *points, Error *error)
{
    uint64_t bytes = UINT64_MAX;
    bool ok = worker_device(worker) == DEVICE_CPU ||
              device_free_memory(&worker_queue(worker)->device, &bytes, error);
    // A power of two, so that small changes in the free memory leave the limit alone.
    for (*points = LONGEST_ORBIT; *points > bytes / ORBIT_BYTES_PER_POINT / 2;)
        *points /= 2;
    return ok;
}

// The limit to try after that of `last`, or 0 if there is none, or its orbit would be too long.
static bool choose_next_limit(Surveyor *self, const Pass *last, uint64_t *next, Error *error)
{
    const Reference *reference = self->survey->reference;
    *next = 0;
    if (last->limit > SCENE_MAX_LIMIT / GROWTH)
        return true;
    for (*next = FIRST_LIMIT; *next <= last->limit;)
        *next *= GROWTH;
    Scene raised = scene_with(&self->scene, self->scene.view, *next);
    ReferenceFacts facts = reference_facts(reference);
    bool is_mostly_repeats = facts.stored * GROWTH < SDL_min(facts.length, ANY_ORBIT);
    if (reference_serves(reference, &raised) || facts.length < last->limit || is_mostly_repeats)
        return true;
    // The orbit has a point for about each iteration so far, and a Julia set has two orbits.
    uint64_t orbits = raised.view->is_julia ? 2 : 1;
    bool nears = false;
    if (last->limit * orbits >= ANY_ORBIT && last->limit * orbits < LONGEST_ORBIT &&
        !rises_near_view(self, last->limit, &nears, error))
        return false;
    uint64_t fitting = 0;
    if (!count_points_that_fit(self->worker, &fitting, error))
        return false;
    uint64_t most = SDL_min(fitting, nears ? LONGEST_ORBIT : ANY_ORBIT) / orbits;
    *next = most > last->limit ? SDL_min(*next, most) : 0;
    return true;
}

// What the samples may cost

static bool shows_much(const Pass *pass)
{
    return pass->shown * 3 >= pass->undecided && pass->shown * SURVEY_SIZE > FEW * pass->rows;
}

// For all the rows, after the pass `last`. Where they buy much of the picture, even slow steps are granted.
static double steps_allowed(const Pass *last)
{
    if (shows_much(last))
        return MOST_STEPS * SAMPLES;
    bool shows_some = last->shown * SURVEY_SIZE > FEW * last->rows || last->undecided == 0;
    return (shows_some ? STEPS_FOR_SOME : STEPS_FOR_NOTHING) * SAMPLES / last->step_cost;
}

static double steps_for_a_sample(const Pass *last, uint64_t limit)
{
    return last->steps / SDL_max(last->started, 1) * ((double)limit / (double)last->limit);
}

// Runs all the rows, if what the pass `last` showed is worth their cost. It is then the last.
static Outcome try_all_rows(Surveyor *self, Pass *last, uint64_t limit, Error *error)
{
    Pass pass = {
        .limit = limit, .rows = SURVEY_SIZE, .started = count_undecided(self->survey, 0, SURVEY_SIZE)};
    double allowed = steps_allowed(last);
    if (steps_for_a_sample(last, limit) * pass.started > allowed)
        return OUTCOME_TOO_COSTLY;
    Outcome outcome = run_pass(self, &pass, 2 * allowed, error); // the forecast is rough
    if (outcome == OUTCOME_DONE)
        *last = pass;
    return outcome;
}

// The same for the row with most undecided samples.
static Outcome try_one_row(Surveyor *self, Pass *last, uint64_t limit, Error *error)
{
    if (last->undecided == 0 || steps_for_a_sample(last, limit) * last->step_cost > MOST_STEPS)
        return OUTCOME_TOO_COSTLY;
    Pass pass = {.limit = limit, .rows = 1};
    for (int row = 0; row < SURVEY_SIZE; row++) {
        int undecided = count_undecided(self->survey, row, 1);
        if (undecided > pass.started) {
            pass.first_row = row;
            pass.started = undecided;
        }
    }
    Outcome outcome = run_pass(self, &pass, MOST_STEPS * SURVEY_SIZE, error);
    if (outcome == OUTCOME_DONE)
        *last = pass;
    return outcome;
}

// Takes the survey to the next limit that is worth its cost, given the pass of all the rows in `last`.
static Outcome raise_limit(Surveyor *self, Pass *last, Error *error)
{
    if (last->steps > MOST_STEPS * last->undecided && last->undecided > 0)
        return OUTCOME_TOO_COSTLY;
    for (;;) {
        uint64_t limit = 0;
        if (!choose_next_limit(self, last, &limit, error))
            return OUTCOME_FAILED;
        if (limit == 0)
            return OUTCOME_TOO_COSTLY;
        Outcome outcome = try_all_rows(self, last, limit, error);
        if (outcome != OUTCOME_TOO_COSTLY)
            return outcome;
        outcome = try_one_row(self, last, limit, error);
        if (outcome != OUTCOME_DONE)
            return outcome;
        outcome = try_all_rows(self, last, limit, error);
        if (outcome != OUTCOME_TOO_COSTLY)
            return outcome;
    }
}

// The choice

// Whether a higher limit would show little more.
static bool limit_suffices(const Survey *survey, const Pass *last)
{
    // Where the last rise showed next to nothing, what stays undecided is the slow fringe of the inside.
    if (last->limit > FIRST_LIMIT && last->shown <= FEW && last->undecided <= FRINGE)
        return true;
    return count_slower(survey, last->limit / HEADROOM) + last->undecided <= FEW;
}

// The undecided samples are taken for the inside. They cost the picture the whole limit, so the rises that
// showed nothing are taken back.
static void settle_for_what_shows(Survey *survey)
{
    int undecided = count_undecided(survey, 0, SURVEY_SIZE);
    bool is_blank = count_slower(survey, 0) == 0 && undecided > SAMPLES / 2;
    if (is_blank || SDL_min(count_slower(survey, survey->limit / GROWTH), undecided) > FRINGE)
        log_notice(
            "the automatic limit stopped rising, as it would cost too much; if too much is black, set a "
            "higher one (--iterations, or Page Up)");
    uint64_t limit = FIRST_LIMIT;
    while (limit < survey->limit && count_slower(survey, limit / WIDE_HEADROOM) > 0)
        limit *= GROWTH;
    survey->limit = SDL_min(limit, survey->limit);
}

static bool choose_limit(Surveyor *self, Pass last, Error *error)
{
    Survey *survey = self->survey;
    Outcome outcome = OUTCOME_DONE;
    while (outcome == OUTCOME_DONE && !limit_suffices(survey, &last))
        outcome = raise_limit(self, &last, error);
    if (outcome == OUTCOME_DONE)
        return true;
    // An orbit that does not fit in this machine's memory is too costly as well.
    if (outcome == OUTCOME_FAILED && (survey->reference || error->kind != ERROR_RUNNING))
        return false;
    settle_for_what_shows(survey);
    self->scene.limit = survey->limit;
    return provide_reference(survey, &self->scene, self->progress, error);
}

// Gives the surveyor new planes, and computes every sample at one limit.
static bool start_afresh(Surveyor *self, Features features, Pass *pass, Error *error)
{
    Queue *queue = worker_queue(self->worker);
    planes_destroy(queue, MEMORY_HOST, &self->host);
    planes_destroy(queue, MEMORY_DEVICE, &self->planes);
    features |= features_for_limit(SCENE_MAX_LIMIT);
    self->fill = FILL_ALL;
    return planes_create(queue, SAMPLES + RING_SAMPLES, features, MEMORY_DEVICE, &self->planes, error) &&
           planes_create(queue, SAMPLES + RING_SAMPLES, features, MEMORY_HOST, &self->host, error) &&
           run_pass(self, pass, HUGE_VAL, error) == OUTCOME_DONE;
}

bool survey_take(Worker *worker, const Scene *scene, Reference *reuse, Survey *survey,
                 const Progress *progress, Error *error)
{
    Surveyor self = {.worker = worker, .survey = survey, .scene = *scene, .progress = progress};
    Pass first = {.limit = FIRST_LIMIT, .rows = SURVEY_SIZE, .started = SAMPLES};
    survey->reference = reuse ? reference_retain(reuse) : NULL;
    Queue *queue = worker_queue(worker);
    // The limit is chosen without the optional channels, so that it does not depend on the colours.
    Features fitted = (scene->statistics.features & FEATURE_FADED) |
                      (scene->surveys_distance ? FEATURE_DISTANCE : FEATURE_NONE);
    bool ok = scene->limit != 0 ||
              (start_afresh(&self, FEATURE_NONE, &first, error) && choose_limit(&self, first, error));
    if (ok && (scene->limit != 0 || fitted)) {
        Pass last = {.limit = scene->limit ? scene->limit : survey->limit, .rows = SURVEY_SIZE};
        ok = start_afresh(&self, fitted, &last, error);
    }
    worker_drop(worker, 0);
    planes_destroy(queue, MEMORY_HOST, &self.host);
    planes_destroy(queue, MEMORY_DEVICE, &self.planes);
    if (!ok) {
        reference_release(survey->reference);
        survey->reference = NULL;
    }
    return ok;
}
