#include "tests/engine/examinations.h"

#include <string.h>

enum { TIERS = CPU_TIER_AVX512 + 1, OTHER_REFERENCES = 3, USES = 2 * TIERS + OTHER_REFERENCES };

// Workers last the whole group. Each use has its own, so that none finds the right answers in its planes.
static Rig kept_rigs[USES][TYPE_COUNT];

static Rig *kept_rig(int use, NumberType type, CpuTier tier, bool distance)
{
    Rig *rig = &kept_rigs[use][type];
    WorkerOptions options = options_for(type);
    options.cpu_tier = tier;
    if (!rig->worker)
        *rig = rig_open(options, EXAM_SAMPLES, distance ? FEATURE_DISTANCE : 0);
    return rig;
}

static Marks take_in(const Exam *exam, int use, NumberType type, Reference *reference)
{
    return exam_take(exam, kept_rig(use, type, CPU_TIER_BEST, true), type, reference);
}

static int take_everywhere(const Exam *exam, Reference *reference, NumberType type)
{
    int wrong = 0;
    for (int tier = CPU_TIER_BEST; tier < TIERS; tier++) {
        for (int distance = 0; distance < 2 && has_tier((CpuTier)tier); distance++) {
            Rig *rig = kept_rig(OTHER_REFERENCES + 2 * tier + distance, type, (CpuTier)tier, distance);
            Marks marks = exam_take(exam, rig, type, reference);
            assert_true(marks.judged >= 3);
            if (marks.wrong > 0)
                print_error("%d wrong in tier %d, %s distances\n", marks.wrong, tier,
                            distance ? "with" : "without");
            wrong += marks.wrong;
        }
    }
    return wrong;
}

// With the reference of the view that has this screen offset as its centre, and `factor` times the zoom.
static int take_with_another_reference(const Exam *exam, int use, double x, double y, double factor)
{
    View view;
    view_init(&view);
    view_copy(&view, exam->scene.view);
    view_pan(&view, EXAM_HEIGHT, x, y);
    view_zoom_about(&view, EXAM_HEIGHT, 0, 0, factor);
    Scene other = exam->scene;
    other.view = &view;
    Reference *reference = reference_for(&other);
    bool serves = reference_serves(reference, &exam->scene);
    assert_true(serves || factor < 1);
    int wrong = 0;
    for (int type = 0; serves && type < TYPE_COUNT; type++)
        wrong += take_in(exam, use, (NumberType)type, reference).wrong;
    if (wrong > 0)
        print_error("%d wrong with a reference at (%g, %g), %g times as deep\n", wrong, x, y, factor);
    reference_release(reference);
    view_clear(&view);
    return wrong;
}

void examine_scene(const Scene *scene, bool is_costly)
{
    Exam exam = {.scene = *scene};
    exam_add_lattice(&exam, is_costly ? 5 : 12);
    exam_add(&exam, (Patch){.step = 0.75, .width = 2, .height = 1}); // the very centre
    exam_add(&exam, (Patch){.x = 60, .y = -35, .twist = 0.7, .width = is_costly ? 2 : 9, .height = 2});
    Reference *reference = reference_for(&exam.scene);
    int wrong = 0;
    for (int type = 0; type < TYPE_COUNT; type++)
        wrong += take_everywhere(&exam, reference, (NumberType)type);
    reference_release(reference);
    wrong += take_with_another_reference(&exam, 0, 120, -65, 1);
    wrong += take_with_another_reference(&exam, 1, -31, 17, 1e9);
    wrong += take_with_another_reference(&exam, 2, 3, 2, 1e-5);
    assert_int_equal(wrong, 0);
}

void examine_spot(const Spot *spot)
{
    Location location;
    Scene scene = spot_open(spot, &location, EXAM_WIDTH, EXAM_HEIGHT);
    examine_scene(&scene, spot->is_costly);
    location_clear(&location);
}

int sweep(const Spot *spot, int bits, int views)
{
    Location location;
    Scene scene = spot_open(spot, &location, EXAM_WIDTH, EXAM_HEIGHT);
    const char *methods[TYPE_COUNT] = {NULL};
    int changes = 0;
    int judged = 0;
    for (int i = 0; i < views; i++, location.view.zoom.exponent += bits) {
        Exam exam = {.scene = scene};
        exam_add_lattice(&exam, 3);
        Reference *reference = reference_for(&scene);
        for (int type = 0; type < TYPE_COUNT; type++) {
            Marks marks = take_in(&exam, 0, (NumberType)type, reference);
            if (marks.wrong > 0)
                fail_msg("wrong at a zoom of 2^%d", location.view.zoom.exponent);
            changes += methods[type] && strcmp(methods[type], marks.status.method) != 0;
            methods[type] = marks.status.method;
            judged += marks.judged;
        }
        reference_release(reference);
    }
    assert_true(judged > 3 * TYPE_COUNT * views);
    location_clear(&location);
    return changes;
}

Dive dive(const Spot *spot, uint64_t seed, uint64_t levels)
{
    static const double radii[] = {2, 3, 256, 256, 1e9};
    uint64_t random = seed;
    Location location;
    Scene scene = spot_open(spot, &location, EXAM_WIDTH, EXAM_HEIGHT);
    View *view = &location.view;
    scene.escape_radius = radii[random_bits(&random) % SDL_arraysize(radii)];
    view->matrix = matrix_rotation(random_between(&random, 0, 360));
    uint64_t turns_to_julia = seed % 2 ? random_bits(&random) % (levels / 2) : UINT64_MAX;
    int wrong = 0;
    int judged[TYPE_COUNT] = {0};
    uint64_t level = 0;
    for (; level < levels && wrong == 0; level++) {
        Exam exam = {.scene = scene};
        exam_add_lattice(&exam, 6);
        Reference *reference = reference_for(&scene);
        for (int type = 0; type < TYPE_COUNT; type++) {
            Marks marks = take_in(&exam, 0, (NumberType)type, reference);
            wrong += marks.wrong;
            judged[type] += marks.judged;
        }
        reference_release(reference);
        if (wrong > 0)
            print_error("seed %d, zoom 2^%d, radius %g\n", (int)seed, view->zoom.exponent,
                        scene.escape_radius);
        int nearest = -1;
        for (int i = 0; i < (int)exam.count; i++) {
            if (exam.answers[i].count &&
                (nearest < 0 || exam.answers[i].clearance < exam.answers[nearest].clearance))
                nearest = i;
        }
        if (nearest < 0)
            break;
        Patch patch = exam.patches[0];
        int row = nearest / patch.width;
        view_pan(view, EXAM_HEIGHT, patch.x + nearest % patch.width * patch.step, patch.y + row * patch.step);
        view_zoom_about(view, EXAM_HEIGHT, 0, 0, fmin(fmax(16 / exam.answers[nearest].clearance, 2), 1e4));
        if (level == turns_to_julia) {
            view->is_julia = true;
            mpfr_swap(view->julia_re, view->re);
            mpfr_swap(view->julia_im, view->im);
            mpfr_set_d(view->re, view->seed_re, MPFR_RNDN);
            mpfr_set_d(view->im, view->seed_im, MPFR_RNDN);
            view->zoom = magnitude_make(1, view->zoom.exponent / formula_degree(&view->formula));
        }
    }
    location_clear(&location);
    return (Dive){wrong, (int)level,
                  SDL_min(judged[TYPE_FLOAT], SDL_min(judged[TYPE_PAIR], judged[TYPE_DOUBLE]))};
}

void examinations_end(void)
{
    for (int use = 0; use < USES; use++) {
        for (int type = 0; type < TYPE_COUNT && kept_rigs[use][type].worker; type++)
            rig_close(&kept_rigs[use][type]);
    }
    memset(kept_rigs, 0, sizeof kept_rigs);
}
