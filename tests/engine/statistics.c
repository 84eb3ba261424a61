// Averages, traps, the final angle and cycles, in both walks and every number type.
#include "tests/engine/spots.h"
#include "tests/engine/statistics_oracle.h"

#include <math.h>
#include <stdlib.h>

#define SHIP_RE                                                 \
    "0.5335515935770385617697211614917025559627756801365954153" \
    "06315189524970818968817900068355227861158570104764433694"
#define SHIP_IM                                                 \
    "1.2617507457887031154772122387195536899025551305415518635" \
    "1034363459852900933566891849764050954410207620093433856"
#define CUBIC_RE "0.22882399199792911348511778347"
#define CUBIC_IM "-1.15668516894410087536635788782"

static const Spot formulas[] = {
    {"ship", .edit = {.iterations = "200", .formula = "ship"}},
    {"cubic Julia", .edit = {"0", "0", "1.5", "200", .julia = "0.4,0.1", .power = "3"}},
    {"hybrid", .edit = {.iterations = "200", .formula = "sqr add; absx store sqr mul rot{20} add"}},
    {"ship 1e101", .edit = {SHIP_RE, SHIP_IM, "1e101", "6000", .formula = "absx absy negy sqr add"}},
    {"cubic 1e20", .edit = {CUBIC_RE, CUBIC_IM, "1e20", "4000", .power = "3"}},
};

// Each statistic alone in each number type, and then all together with a reference from the picture's side.
static void compare_with_oracle(const Spot *spot, int columns)
{
    Location location;
    Scene scene = spot_open(spot, &location, 640, 360);
    StatisticsExam exam = statistics_exam_make(scene, columns, 4);
    View aside;
    view_init(&aside);
    view_copy(&aside, scene.view);
    view_pan(&aside, scene.height, 70, -40);
    Scene other = scene_with(&scene, &aside, scene.limit);
    Reference *references[] = {reference_for(&scene), reference_for(&other)};
    for (int run = 0; run <= TYPE_COUNT; run++) {
        Reference *reference = references[run == TYPE_COUNT && reference_serves(references[1], &scene)];
        for (int i = 0; i < STATISTIC_COUNT; i++) {
            StatisticsMark mark =
                statistics_exam_take(&exam, i, run == TYPE_COUNT ? FEATURE_FADED : FEATURE_NONE,
                                     (NumberType)(run % TYPE_COUNT), reference, 0.95);
            if (mark.judged < columns || !(mark.error < 0.01))
                fail_msg("%s, run %d: statistic %d errs by %g of its deviation in %d samples", spot->name,
                         run, i, mark.error, mark.judged);
        }
    }
    reference_release(references[0]);
    reference_release(references[1]);
    view_clear(&aside);
    free(exam.answers);
    location_clear(&location);
}

static void skipping_matches_the_oracle(void **state)
{
    (void)state;
    static const char *const names[] = {"home",      "valley",        "sheared",
                                        "tip 1e300", "minibrot 1e48", "minibrot 1e48, its embedded Julia set",
                                        "Julia",     "Julia 1e40"};
    for (size_t i = 0; i < SDL_arraysize(names); i++)
        compare_with_oracle(spot_named(names[i]), 10);
    compare_with_oracle(spot_named("flake 1e157"), 3);
    compare_with_oracle(spot_named("minibrot 1e720"), 2);
}

static void every_formula_matches_the_oracle(void **state)
{
    (void)state;
    for (size_t i = 0; i < SDL_arraysize(formulas); i++)
        compare_with_oracle(&formulas[i], 6);
}

// 64 samples in a row, from a screen offset.
static Rig row_of(const Spot *spot, NumberType type, Features features, double x, double y, double step)
{
    Location location;
    Scene scene = spot_open(spot, &location, 640, 360);
    scene.statistics.stripes = 4;
    Reference *reference = reference_for(&scene);
    Rig rig = rig_open(options_for(type), PATCH_SIZE, features);
    rig_begin(&rig, &scene, reference);
    rig_add(&rig, &(Patch){.x = x, .y = y, .step = step, .is_sparse = true, .width = PATCH_SIZE, .height = 1},
            1);
    rig_finish(&rig);
    reference_release(reference);
    location_clear(&location);
    return rig;
}

// Where the count steps, the averages bend no more than elsewhere, and the final angle doubles.
static void bands_leave_no_seam(void **state)
{
    (void)state;
    Rig rig = row_of(&(Spot){"", .edit = {"0.6", "0.7", "40", "99"}}, TYPE_FLOAT,
                     FEATURE_AVERAGES | FEATURE_ANGLE, -320, 0, 10);
    int edges = 0;
    for (size_t i = 1; i + 1 < PATCH_SIZE; i++) {
        Sample before = rig_sample(&rig, i - 1);
        Sample after = rig_sample(&rig, i);
        if (before.count == after.count)
            continue;
        edges++;
        Rig fine = row_of(&(Spot){"", .edit = {"0.6", "0.7", "40", "99"}}, TYPE_FLOAT,
                          FEATURE_AVERAGES | FEATURE_ANGLE, -330 + 10.0 * (double)i, 0, 10.0 / 63);
        for (size_t j = 1; j < PATCH_SIZE; j++) {
            Sample a = rig_sample(&fine, j - 1);
            Sample b = rig_sample(&fine, j);
            assert_true(fabsf(a.stripes - b.stripes) + fabsf(a.triangle - b.triangle) +
                            fabsf(a.curvature - b.curvature) <
                        4e-3);
            assert_near(remainder(ldexp(a.angle, b.count > a.count) - ldexp(b.angle, a.count > b.count), 1),
                        0, 5e-3);
        }
        rig_close(&fine);
    }
    assert_true(edges > 0);
    rig_close(&rig);
}

// A row through the cardioid and the disc, whose cycles have closed forms. A minibrot's are nearly the same.
static void cycles_have_their_period_multiplier_and_distance(void **state)
{
    (void)state;
    const Spot sets[] = {{"", .edit = {"-0.5", "0", "1.2", "3000"}, .period = 0},
                         {"", .edit = {"-0.5", "0", "1.2", "3000", .formula = "negx negy sqr add"}},
                         {"", .edit = {"-2", "0", "1e48", "120000"}, .period = 40, .within = {-0.5, 0, 1.2}}};
    double pixel = 4 / (1.2 * 360);
    for (int run = 0; run < 3 * TYPE_COUNT; run++) {
        const Spot *spot = &sets[run / TYPE_COUNT];
        Rig rig = row_of(spot, (NumberType)(run % TYPE_COUNT), FEATURE_CYCLE, -80, -5, 2.5);
        int judged = 0;
        for (size_t i = 0; i < PATCH_SIZE; i++) {
            double re = -0.5 + (-80 + 2.5 * (double)i) * pixel;
            double im = 5 * pixel;
            double size = hypot(1 - 4 * re, 4 * im); // of 1 - 4c, whose root is 1 less the multiplier
            double in_cardioid = sqrt(1 + size - 2 * sqrt((size + 1 - 4 * re) / 2));
            double in_disc = 4 * hypot(re + 1, im);
            double multiplier = fmin(in_cardioid, in_disc);
            if (multiplier > 0.9)
                continue;
            Sample sample = rig_sample(&rig, i);
            judged++;
            assert_true(sample.fraction == FRACTION_INSIDE);
            assert_near(sample.period, (in_disc < 1 ? 2 : 1) * SDL_max(spot->period, 1), 0);
            assert_near(sample.multiplier, multiplier, 2e-3);
            if (in_disc < 1)
                assert_near(log2(sample.inside_distance * pixel / ((1 - in_disc) / 4)), 0, 1.2);
        }
        assert_true(judged > 40);
        rig_close(&rig);
    }
}

int run_statistics_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipping_matches_the_oracle),
        cmocka_unit_test(every_formula_matches_the_oracle),
        cmocka_unit_test(bands_leave_no_seam),
        cmocka_unit_test(cycles_have_their_period_multiplier_and_distance),
    };
    return cmocka_run_group_tests_name("statistics", tests, NULL, NULL);
}
