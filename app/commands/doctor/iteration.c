// Compares each iteration kernel, on every card and in the CPU's best instruction set, with plain C.
#include "app/commands/doctor/sections.h"
#include "app/commands/doctor/views.h"
#include "render/engine/patch_grid.h"

enum { WIDTH = 72, HEIGHT = 41, SAMPLES = WIDTH * HEIGHT };

// Between them, their samples go through every phase of a walk.
static const DoctorView views[] = {
    {"home", .edit = {.iterations = "300"}},
    {"spar-1e27", .is_on_ladder = true},
    {"minibrot-1e45", .is_on_ladder = true},
    {"dendrite-1e400", .edit = {.re = "0", .im = "1", .zoom = "1e400", .iterations = "1300"}},
    {"julia-1e40", .edit = {.re = "-0.61803398874989484820458683436563811772030917980576286215",
                            .im = "0",
                            .zoom = "1e40",
                            .iterations = "800",
                            .julia = "-1,0"}},
};

typedef struct NumberType {
    const char *name;
    Fp64Mode fp64;
    bool stepped_up;
} NumberType;

static const NumberType types[] = {
    {"FP32", FP64_OFF, false}, {"2xFP32", FP64_OFF, true}, {"FP64", FP64_ON, false}};

#define AS_FEATURES(name, features) features,
static const Features variants[] = {KERNEL_VARIANTS(AS_FEATURES)};

// One kernel's picture of a view.
typedef struct Trial {
    const Scene *scene;
    Reference *reference;
    const Progress *progress;
    Features features;
    uint32_t words[CHANNEL_COUNT * SAMPLES];
} Trial;

static bool compute(Worker *worker, Trial *trial, Error *error)
{
    SamplePlanes planes, host = planes_at(trial->words, SAMPLES, trial->features);
    bool ok = planes_create(worker_queue(worker), SAMPLES, trial->features, MEMORY_DEVICE, &planes, error) &&
              picture_compute(worker, trial->scene, trial->reference, &planes, &host, trial->progress, error);
    planes_destroy(worker_queue(worker), MEMORY_DEVICE, &planes);
    return ok;
}

// Counts are equal. The rest goes through a logarithm, which is rougher on a card.
static bool samples_agree(Sample a, Sample b)
{
    if (a.count != b.count || sample_is_pending(a) || sample_is_pending(b))
        return false;
    float distance = hypotf(b.distance_x, b.distance_y);
    float apart = hypotf(a.distance_x - b.distance_x, a.distance_y - b.distance_y);
    float drift = fabsf(a.stripes - b.stripes) + fabsf(a.triangle - b.triangle) +
                  fabsf(a.curvature - b.curvature) + fabsf(a.trap_point - b.trap_point);
    return a.count == 0 || (fabsf(a.fraction - b.fraction) <= 1e-3F && drift <= 0.01F &&
                            (!isfinite(distance) || apart <= 0.01F * distance + 1e-6F));
}

static bool compare(Trial *actual, Trial *expected, const char *view, Error *error)
{
    SamplePlanes found = planes_at(actual->words, SAMPLES, actual->features);
    SamplePlanes wanted = planes_at(expected->words, SAMPLES, expected->features);
    int differing = 0;
    for (uint64_t i = 0; i < SAMPLES; i++)
        differing += !samples_agree(sample_load(&found, i), sample_load(&wanted, i));
    return differing == 0 ||
           error_set(error, ERROR_RUNNING, "%d of %d samples differ in %s, with %d channels", differing,
                     SAMPLES, view, (int)features_count_channels(actual->features));
}

// A device under test. After its first failure it is left alone.
typedef struct Candidate {
    Worker *worker;
    Error failure;
} Candidate;

static bool check_view(Report *report, const DoctorView *view, Worker *plain, Candidate *candidates,
                       int count, Error *error)
{
    Location location;
    location_init(&location);
    bool ok = doctor_view_load(view, &location, error);
    Scene scene = location_scene(&location, WIDTH, HEIGHT);
    scene.statistics.stripes = location.colouring.stripes;
    Reference *reference = ok ? reference_create(&scene, &report->progress, error) : NULL;
    ok = reference != NULL;
    for (size_t variant = 0; ok && variant < SDL_arraysize(variants); variant++) {
        Trial expected = {&scene, reference, &report->progress, variants[variant], {0}};
        Trial actual = expected;
        ok = compute(plain, &expected, error);
        for (Candidate *next = candidates; ok && next < candidates + count; next++)
            if (next->failure.kind == ERROR_NONE && compute(next->worker, &actual, &next->failure))
                compare(&actual, &expected, view->name, &next->failure);
    }
    reference_release(reference);
    location_clear(&location);
    return ok;
}

static void check_type(Report *report, const NumberType *type, const DeviceList *cards)
{
    WorkerOptions options = {.fp64 = type->fp64, .unguarded = true, .stepped_up = type->stepped_up};
    Candidate candidates[MAX_DEVICES + 1] = {0};
    int count = cards->count + 1;
    for (int i = 0; i < count; i++) {
        options.device = i < cards->count ? cards->devices[i] : DEVICE_CPU;
        candidates[i].worker = worker_open(&options, &candidates[i].failure);
    }
    Error error;
    options.cpu_tier = CPU_TIER_PLAIN;
    Worker *plain = worker_open(&options, &error);
    bool ok = plain != NULL;
    for (size_t i = 0; ok && i < SDL_arraysize(views); i++)
        ok = check_view(report, &views[i], plain, candidates, count, &error);
    worker_close(plain);

    for (int i = 0; i < count; i++) {
        char name[64];
        if (i < cards->count)
            SDL_snprintf(name, sizeof name, "%s on card %d", type->name, cards->devices[i]);
        else
            SDL_snprintf(name, sizeof name, "%s on the CPU", type->name);
        bool has_failed = candidates[i].failure.kind != ERROR_NONE;
        report_check(report, name, ok && !has_failed, has_failed ? &candidates[i].failure : &error);
        worker_close(candidates[i].worker);
    }
}

void doctor_check_iteration(Report *report, const DeviceList *cards)
{
    report_heading(report, "Iteration kernels, against plain C");
    for (size_t i = 0; i < SDL_arraysize(types); i++)
        check_type(report, &types[i], cards);
}
