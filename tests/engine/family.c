// The other formulas against the oracle.
#include "render/find/minibrot.h"
#include "render/view/formula_text.h"
#include "render/view/named_formulas.h"
#include "tests/engine/examinations.h"
#include "tests/engine/spots.h"

enum { DIVE_LEVELS = 12, RANDOM_FORMULAS = 32 };

static Error error;

// Returns the samples that were judged.
static int dive_into(const Formula *formula, const char *start, uint64_t seed)
{
    FormulaText text = formula_text(formula);
    Spot spot = {.edit = {.iterations = "200", .formula = text.text, .seed = start}};
    Dive done = dive(&spot, seed, DIVE_LEVELS);
    if (done.wrong > 0)
        fail_msg("wrong in %s", text.text);
    return done.judged;
}

static void every_named_formula_matches_the_oracle(void **state)
{
    (void)state;
    static const int powers[] = {3, 4, 5, 7, 16, 32};
    for (int i = 0; i < named_formula_count(); i++) {
        Formula square = named_formula_make(i, 2);
        Formula higher = named_formula_make(i, powers[i % (int)SDL_arraysize(powers)]);
        assert_true(dive_into(&square, i % 4 == 0 ? "0.25,-0.125" : NULL, 2 * (uint64_t)i) >=
                    3 * DIVE_LEVELS);
        assert_true(dive_into(&higher, NULL, (uint64_t)i) >= 3 * DIVE_LEVELS);
    }
}

// Half of them are folded powers, which have loops of their own.
static FormulaLine random_line(uint64_t *seed, bool is_power, int most_degree)
{
    if (is_power)
        return line_of_folded_power((FoldedPower){(int)(random_bits(seed) % 16),
                                                  2 + (int)(random_bits(seed) % (uint64_t)(most_degree - 1)),
                                                  (int)(random_bits(seed) % 16)});
    for (;;) {
        FormulaLine line = {0};
        for (uint64_t count = 2 + random_bits(seed) % 6; count > 0; count--) {
            Opcode opcode = (Opcode)(random_bits(seed) % (OPCODE_ROT + 1));
            line_append(&line, opcode, opcode == OPCODE_ROT ? (float)(random_bits(seed) % 360) : 0);
        }
        if (line_degree(&line) >= 2 && line_degree(&line) <= most_degree)
            return line;
    }
}

static void random_hybrids_match_the_oracle(void **state)
{
    (void)state;
    uint64_t seed = 1;
    int judged = 0;
    for (uint64_t i = 0; i < RANDOM_FORMULAS; i++) {
        Formula formula = {.line_count = i % 8 == 7 ? 17 : 1 + (int)(random_bits(&seed) % 4)};
        for (int line = 0; line < formula.line_count; line++)
            formula.lines[line] = random_line(&seed, i % 4 < 2, i % 3 == 0 ? 2 : 5);
        judged += dive_into(&formula, i % 5 == 0 ? "-0.2,0.1" : NULL, i);
    }
    assert_true(judged >= 4 * DIVE_LEVELS * RANDOM_FORMULAS);
}

// There Im z is far below Re z, and then below the range of each number type.
static void the_needle_matches_the_oracle(void **state)
{
    (void)state;
    sweep(&(Spot){.edit = {"-2", "0", "1", "300", .formula = "ship"}}, 5, 30);
    sweep(&(Spot){.edit = {"-1.9", "-1e-50", "1e44", "700", .formula = "ship"}}, 4, 10);
    sweep(&(Spot){.edit = {"-1.9", "1e-330", "1e325", "2200", .formula = "buffalo"}}, 20, 3);
    sweep(&(Spot){.edit = {"-1.95", "0", "1e40", "500", .formula = "sqr add; absy sqr add"}}, 7, 4);
}

// A sample that passes beside 0 has its d raised to the power, far out of a float's range.
static void the_centres_of_julia_sets_match_the_oracle(void **state)
{
    (void)state;
    sweep(&(Spot){.edit = {"0", "0", "1", "400", .julia = QUARTIC_TIP ",0", .formula = "sqr sqr add"}}, 3,
          15);
    sweep(&(Spot){.edit = {"0", "0", "1", "600", .julia = "-2,0", .formula = "ship"}}, 9, 16);
}

static const Spot beside_minibrots[] = {
    {.edit = {"-2", "0", "1e13", .formula = "ship"}},
    {.edit = {"-1.99", "0", "1e12", .formula = "celtic"}},
    {.edit = {QUARTIC_TIP, "0", "1e15", .formula = "sqr sqr add"}},
    {.edit = {"-1.9", "0", "1e9", .formula = "sqr add; absx absy sqr add"}},
};

// Whole periods are skipped there, and the samples inside settle on cycles.
static void minibrots_match_the_oracle(void **state)
{
    (void)state;
    for (size_t i = 0; i < SDL_arraysize(beside_minibrots); i++) {
        Location location;
        Scene scene = spot_open(&beside_minibrots[i], &location, EXAM_WIDTH, EXAM_HEIGHT);
        FindRequest request = {
            .view = scene.view, .height = EXAM_HEIGHT, .half_width = 100, .half_height = 70};
        Minibrot minibrot;
        assert_ok(minibrot_find(&request, &minibrot, NULL, &error), error);
        scene = scene_with(&scene, &minibrot.view, 25 * minibrot.period);
        examine_scene(&scene, true);

        scene.limit = 1000 * minibrot.period;
        scene.width = scene.height = 24;
        Reference *reference = reference_for(&scene);
        assert_int_equal(reference_facts(reference).period, minibrot.period);
        Rig rig = rig_with_picture(options_for(TYPE_FLOAT), &scene, reference);
        assert_true(rig_count_fraction(&rig, FRACTION_INSIDE) >= 4);
        assert_true(worker_status(rig.worker).steps < rig.count * minibrot.period * 100);
        rig_close(&rig);
        reference_release(reference);
        minibrot_clear(&minibrot);
        location_clear(&location);
    }
}

static void a_deep_view_of_the_inside_ends_at_any_limit(void **state)
{
    (void)state;
    const Spot spots[] = {
        {.edit = {"-0.3", "-0.2", "1e60", "4000000000", .formula = "ship"}},
        {.edit = {"0.1", "0.3", "1e60", "4000000000", .formula = "sqr add; store sqr mul add",
                  .seed = "0.1,0"}},
        {.edit = {"0.3", "0.1", "1e60", "4000000000", .julia = "-0.3,-0.2", .formula = "ship"}},
    };
    for (size_t i = 0; i < SDL_arraysize(spots); i++) {
        Location location;
        Scene scene = spot_open(&spots[i], &location, 8, 8);
        Reference *reference = reference_for(&scene);
        assert_true(reference_facts(reference).length < 20000);
        for (int type = 0; type < TYPE_COUNT; type++) {
            Rig rig = rig_with_picture(options_for((NumberType)type), &scene, reference);
            assert_int_equal(rig_count_fraction(&rig, FRACTION_INSIDE), rig.count);
            rig_close(&rig);
        }
        reference_release(reference);
        location_clear(&location);
    }
}

int run_family_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_named_formula_matches_the_oracle),
        cmocka_unit_test(random_hybrids_match_the_oracle),
        cmocka_unit_test(the_needle_matches_the_oracle),
        cmocka_unit_test(the_centres_of_julia_sets_match_the_oracle),
        cmocka_unit_test(minibrots_match_the_oracle),
        cmocka_unit_test(a_deep_view_of_the_inside_ends_at_any_limit),
    };
    int failures = cmocka_run_group_tests_name("family", tests, NULL, NULL);
    examinations_end();
    return failures;
}
