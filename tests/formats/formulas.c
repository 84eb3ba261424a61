// Formulas as text and in each format. What a formula means is checked by its steps, and not by its opcodes.
#include "render/formats/kf_hybrid.h"
#include "render/view/formula_text.h"
#include "render/view/named_formulas.h"
#include "tests/formats/reading.h"

#include <stdlib.h>
#include <string.h>

#define KFR "Re: 0.25\nIm: 0.5\nZoom: 8\n"
#define HYBRID KFR "UseHybridFormula: 1\nHybridFormula: "
#define ALONE ";0,0,0,0,0,0,0;0"
#define F3 "location.real = \"0.25\"\n"
#define PAR "a { reset center-mag=0.25/0.5/1 "
#define XPF "(initstate)(view 0.25 0.5 1 1)"

static Formula parsed(const char *text)
{
    Error error;
    Formula formula;
    assert_ok(formula_parse(text, strlen(text), &formula, &error), error);
    return formula;
}

static void assert_formula(const Formula *formula, const char *text)
{
    assert_string_equal(formula_text(formula).text, text);
}

static void assert_point_near(PlanePoint point, PlanePoint expected, double tolerance)
{
    assert_near(hypot(point.re - expected.re, point.im - expected.im), 0, tolerance);
}

static void assert_same_steps(const Formula *a, const Formula *b, double tolerance)
{
    assert_int_equal(a->line_count, b->line_count);
    for (int i = 0; i < a->line_count; i++) {
        for (int turn = 0; turn < 16; turn++) {
            PlanePoint z = {cos(0.4 * turn + 0.1), sin(0.4 * turn + 0.1)};
            PlanePoint c = {0, 0};
            assert_point_near(line_step(&a->lines[i], z, c), line_step(&b->lines[i], z, c), tolerance);
        }
    }
}

static void text_reads_as_people_type_it(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"  SQR\tadd ;", "sqr add"},
        {"sqr rot{ -1,5 } add;absy\nsqr add", "sqr rot{-1.5} add; absy sqr add"},
        {"ship", "absx absy sqr add"},
        {"Burning  Ship 3; celtic", "absx absy store sqr mul add; sqr absx add"},
        {"mandelbrot 6", "store sqr mul sqr add"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        Formula formula = parsed(cases[i][0]);
        assert_formula(&formula, cases[i][1]);
    }
}

static void faults_in_text_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "must end with add"},
        {"sheep", "'sheep' is neither a formula's name"},
        {"sqr add; sqr abs add", "in its line 2, 'abs' is not an opcode"},
        {"sqr add sqr add", "semicolon"},
        {"absx add", "degree of 2"},
        {"sqr sqr sqr sqr sqr mul add", "limit of 32"},
        {"sqr rot 30 add", "braces"},
        {"sqr rot{1e99} add", "more than"},
        {"ship 2.5", "whole number from 2 to 32"},
        {"mul mul mul mul mul mul mul mul mul mul mul mul mul mul mul mul mul mul mul mul mul mul mul mul "
         "mul add",
         "more than 24 opcodes"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        Error error;
        Formula formula = formula_quadratic();
        assert_false(formula_parse(cases[i][0], strlen(cases[i][0]), &formula, &error));
        assert_holds(error.text, cases[i][1]);
        assert_true(formula_is_quadratic(&formula));
    }
}

static void names_are_made_and_recognised_at_every_power(void **state)
{
    (void)state;
    for (int power = FORMULA_MIN_POWER; power <= FORMULA_MAX_POWER; power++) {
        FormulaLine plain = named_formula_line(0, power);
        assert_point_near(line_step(&plain, (PlanePoint){cos(1), sin(1)}, (PlanePoint){0, 0}),
                          (PlanePoint){cos(power), sin(power)}, 1e-13);
        for (int index = 0; index < named_formula_count(); index++) {
            Formula formula = named_formula_make(index, power);
            int found = 0;
            assert_int_equal(named_formula_of(&formula, &found), index);
            assert_int_equal(found, power);
        }
    }
    Formula formula = parsed("negx absy absx store mul mul add");
    assert_string_equal(formula_title(&formula).text, "Burning Ship, power 3");
    formula = parsed("absx absy mul add"); // the stored value is not folded
    assert_string_equal(formula_title(&formula).text, "absx absy mul add");
}

static void each_format_gives_its_formula(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {KFR "Power: 5\n", "store sqr sqr mul add"},
        {KFR "FractalType: 1\n", "absx absy sqr add"},
        {KFR "FractalType: 2\nPower: 4\n", "sqr sqr absx absy add"},
        {KFR "FractalType: 4\nPower: 2\n", "negy sqr add"},
        {KFR "FractalType: 4\nPower: 3\n", "negx store sqr mul add"},
        {KFR "FractalType: 10\n", "absx store sqr mul absy negy add"},
        {KFR "FractalType: 1\nMandelscopeFormula: sqr absx add\n", "absx absy sqr add"},
        {KFR "MandelscopeFormula: celtic\n", "sqr absx add"},
        {HYBRID "0/1|0,0,0,0,2,1,0" ALONE "|1,0,0,0,1,1,0" ALONE "\nFractalType: 77\n", "sqr absx add"},
        {HYBRID "0/2|0,0,0,0,2,1,0" ALONE "/1|0,1,0,1,2,1,0" ALONE, "sqr add; sqr add; absy negy sqr add"},
        {HYBRID "0/99|0,0,0,0,2,1,0" ALONE, "sqr add"},
        {HYBRID "0/1|0,0,0,0,0,0,0;0,0,0,0,2,1,0;1", "sqr negx negy add"},
        {HYBRID "0/1|0,0,0,0,2,0,1" ALONE, "sqr rot{90} add"},
        {HYBRID "0/1|0,0,0,0,3,1,0;1,1,0,0,2,1,0;2", "store absx absy sqr mul mul mul add"},
        {HYBRID "0/1|1,0,1,0,1,1,0;1,1,0,1,1,1,0;2", "absx negx store absy negx negy mul add"},
        {F3 "[[formula]]\nabs_x = true\nabs_y = true\n", "absx absy sqr add"},
        {F3 "[[Formula]]\nPOWER = 3\n", "store sqr mul add"},
        {F3 "[formula]\nneg_y = true\n", "negy sqr add"},
        {F3 "[[formula]]\n[[formula]]\nabs_y = true\n", "sqr add; absy sqr add"},
        {F3 "[[formula]]\n[[formula]]\n", "sqr add"},
        {F3 "[[formula]]\npower = 3\nopcodes = \"sqr rot{-1} add\"\n", "sqr rot{-1} add"},
        {PAR "type=mandel4 }", "sqr sqr add"},
        {PAR "type=manzpower }", "sqr add"},
        {PAR "type=manzpower params=0/0/3/0 }", "store sqr mul add"},
        {PAR "type=julzpower params=0.1/0.2/8/0 }", "sqr sqr sqr add"},
        {PAR "type=burning-ship params=0/0/2 }", "absx absy sqr add"},
        {XPF "(formula 'mandel9)", "store sqr sqr sqr mul add"},
        {XPF "(formula 'mbar)", "negy sqr add"},
        {XPF "(formula 'user)(usrform \"(ABS(re(z)) + i*abs(im(z)))^2 + c\")", "absx absy sqr add"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++)
        assert_formula(&open_text(cases[i][0])->view.formula, cases[i][1]);
    assert_julia(open_text(PAR "type=julia4 params=0.1/0.2 }"), "0.1", "0.2");
    assert_julia(open_text(XPF "(formula 'mandel3)(julia #t)(juliaseed 0.4 0.5)"), "0.4", "0.5");
}

static PlanePoint folded(int folds, PlanePoint z)
{
    FormulaLine line = {0};
    line_append_folds(&line, folds);
    return line_step(&line, z, (PlanePoint){0, 0});
}

static void a_hybrids_product_has_the_value_of_its_terms(void **state)
{
    (void)state;
    for (int pair = 0; pair < 256; pair++) {
        int a = pair / 16;
        int b = pair % 16;
        char text[200];
        snprintf(text, sizeof text, HYBRID "0/1|%d,%d,%d,%d,1,1,0;%d,%d,%d,%d,1,1,0;2", a & 1, a >> 1 & 1,
                 a >> 2 & 1, a >> 3, b & 1, b >> 1 & 1, b >> 2 & 1, b >> 3);
        if ((a & 3) * (b & 3) == FOLD_ABSX * FOLD_ABSY) {
            assert_text_refused(text, "product");
            continue;
        }
        const FormulaLine *line = &open_text(text)->view.formula.lines[0];
        for (int quadrant = 0; quadrant < 4; quadrant++) {
            PlanePoint z = {quadrant & 1 ? 2 : -2, quadrant & 2 ? 3 : -3};
            PlanePoint u = folded(a, z);
            PlanePoint v = folded(b, z);
            assert_point_near(line_step(line, z, (PlanePoint){0, 0}),
                              (PlanePoint){u.re * v.re - u.im * v.im, u.re * v.im + u.im * v.re}, 0);
        }
    }
}

static void ships_are_the_way_up_that_their_authors_saw(void **state)
{
    (void)state;
    assert_matrix(open_text(KFR "FractalType: 1\n"), 1, 0, 0, -1);
    assert_matrix(open_text("FractalType: 1\nColors: 1,2,3,\n"), 1, 0, 0, -1);
    assert_matrix(open_text(F3 "[[formula]]\nabs_x = true\nabs_y = true\n"), 1, 0, 0, 1);
    Location *location = open_text("a { type=burning-ship center-mag=0.25/0.5/1/1/90 }");
    assert_centre(location, "0.25", "-0.5");
    assert_matrix(location, 0, 1, 1, 0);
}

static PlanePoint seed_of(const char *text)
{
    const View *view = &open_text(text)->view;
    return (PlanePoint){view->seed_re, view->seed_im};
}

static void an_offset_of_c_becomes_the_seed_that_leads_there(void **state)
{
    (void)state;
    static const char *const offsets[] = {
        PAR "type=mandel params=-0.3/0.4 }", PAR "type=manzpower params=-0.3/0.4/5/0 initorbit=pixel }",
        XPF "(perturbation -0.3 0.4)", XPF "(formula 'mandel6)(perturbation -0.3 0.4)",
        XPF "(formula 'mbar)(perturbation -0.3 0.4)"};
    for (size_t i = 0; i < SDL_arraysize(offsets); i++) {
        PlanePoint seed = seed_of(offsets[i]);
        assert_point_near(line_step(&open_text(offsets[i])->view.formula.lines[0], seed, (PlanePoint){0, 0}),
                          (PlanePoint){-0.3, 0.4}, 1e-15);
    }
    assert_point_near(seed_of(PAR "initorbit=0.5/0 params=0/0.25 }"), (PlanePoint){0.5, 0.25}, 0);
    assert_point_near(seed_of(PAR "inside=bof60 params=0.5/0.25 }"), (PlanePoint){0.5, 0.25}, 0);
    assert_point_near(seed_of(KFR "SeedR: 0.5\nSeedI: 0.25\n"), (PlanePoint){0.5, 0.25}, 0);
}

static void other_formulas_are_refused_by_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {KFR "FractalType: 42\nPower: 3\n", "line 4: the formula is FractalType 42 with power 3"},
        {KFR "FractalType: 6\nPower: 3\n", "FractalType 6 with power 3"},
        {KFR "Power: 33\n", "power 33"},
        {KFR "UseHybridFormula: 1\n", "HybridFormula is missing"},
        {HYBRID "0/1|0,0,0,0,2,1,0;0,0,0,0,3,1,0;0", "line 5: the formula is a hybrid with a sum"},
        {HYBRID "0/1|0,0,0,0,3,1,0;0,0,0,0,1,1,0;3", "quotient"},
        {HYBRID "0/1|0,0,0,0,2,2,0" ALONE, "modulus"},
        {HYBRID "1/1|0,0,0,0,2,1,0" ALONE "/1|0,0,0,0,3,1,0" ALONE, "only once"},
        {HYBRID "0/32|0,0,0,0,2,1,0" ALONE "/1|0,0,0,0,3,1,0" ALONE, "more than 32"},
        {HYBRID "0/1|1,0,0,0,1,1,0" ALONE, "degree"},
        {HYBRID "0/1|0,0,0,0,2,1" ALONE, "7 numbers"},
        {F3 "[[formula]]\npower = 1\n", "line 3: power"},
        {F3 "[[formula]]\nopcodes = \"sqr exp add\"\n", "line 3: opcodes: 'exp'"},
        {PAR "type=newton }", "type=newton"},
        {PAR "type=manzpower params=0/0/2.5/0 }", "power 2.5+0i"},
        {PAR "type=julzpower params=0/0/2/1 }", "power 2+1i"},
        {PAR "type=burning-ship params=0.1/0/2 }", "offset"},
        {PAR "invert=1/0/0 }", "invert"},
        {PAR "passes=o }", "orbits"},
        {XPF "(formula 'barnsley)", "barnsley"},
        {XPF "(formula 'user)(usrform \"sin(z)+c\")", "sin(z)+c"},
        {XPF "(formula 'user)(usrformInit \"c*c\")", "usrformInit"},
        {XPF "(formula 'user)(perturbation 0 -1)", "perturbation"},
        {XPF "(plane 2)", "plane 2"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++)
        assert_text_refused(cases[i][0], cases[i][1]);
}

static FormulaLine random_line(uint64_t *seed)
{
    for (Error error;;) {
        FormulaLine line = {0};
        for (uint64_t left = 1 + random_bits(seed) % 7; left; left--) {
            Opcode opcode = (Opcode)(random_bits(seed) % (OPCODE_ROT + 1));
            line_append(&line, opcode, opcode == OPCODE_ROT ? (float)random_between(seed, -400, 400) : 0);
        }
        if (line_check(&line, &error) && strcmp(line_text(&line).text, "sqr add") != 0)
            return line;
    }
}

// Returns whether Kalles Fraktaler's keys hold the formula.
static bool check_saving(const Location *saved)
{
    Error error;
    const Formula *formula = &saved->view.formula;
    char *text = location_to_text(saved, &error);
    assert_ok(text, error);
    assert_true(view_same_set(&open_text(text)->view, &saved->view));
    assert_holds(text, view_is_quadratic(&saved->view) ? "MandelscopeFormat: 1" : "MandelscopeFormat: 2");
    for (char *key = strstr(text, "Mandelscope"); key; key = strstr(key, "Mandelscope"))
        *key = 'X';
    bool holds = kf_hybrid_holds(formula);
    if (holds) {
        const View *opened = &open_text(text)->view;
        assert_same_steps(&opened->formula, formula, formula_has_opcode(formula, OPCODE_ROT) ? 2e-5 : 1e-13);
        assert_true(opened->seed_re == saved->view.seed_re && opened->seed_im == saved->view.seed_im);
    } else {
        assert_text_refused(text, "Re and Im are missing");
    }
    free(text);
    const char *path = scratch_path("a.f3.toml");
    assert_int_equal(location_save(saved, path, &error), !view_has_seed(&saved->view));
    if (!view_has_seed(&saved->view))
        assert_true(formula_equal(&open_file(path, NULL)->view.formula, formula));
    return holds;
}

static void formulas_survive_saving_even_without_our_keys(void **state)
{
    (void)state;
    Location saved;
    location_init(&saved);
    saved.limit = 100;
    for (int i = 0; i < 4 * named_formula_count(); i++) {
        saved.view.formula = named_formula_make(i / 4, 2 + i % 4);
        assert_true(check_saving(&saved));
    }
    uint64_t seed = 1;
    int held = 0;
    for (int i = 0; i < 150; i++) {
        saved.view.formula.line_count = 1 + i % 3;
        for (int j = 0; j < saved.view.formula.line_count; j++)
            saved.view.formula.lines[j] = random_line(&seed);
        saved.view.seed_im = i % 2 ? random_between(&seed, -1, 1) : 0;
        held += check_saving(&saved);
    }
    assert_in_range(held, 100, 149);
    location_clear(&saved);
}

static void a_turn_comes_back_exactly_from_its_factor(void **state)
{
    (void)state;
    Formula formula = parsed("sqr rot{-1} add; absx sqr rot{137.508} add");
    Builder out = {0};
    builder_add(&out, HYBRID);
    kf_hybrid_write(&out, &formula);
    assert_true(formula_equal(&open_text(out.text)->view.formula, &formula));
    free(out.text);
}

static void a_changed_formula_forgets_the_period_and_the_fit(void **state)
{
    (void)state;
    static const LocationEdit edits[] = {
        {.formula = "mandelbrot"}, {.formula = "ship"}, {.power = "3"}, {.seed = "0,5;0"}};
    for (size_t i = 0; i < SDL_arraysize(edits); i++) {
        Error error;
        Location *location = open_text(KFR "Period: 7\n");
        location->colouring.fit.base = 9;
        assert_ok(location_edit(location, &edits[i], &error), error);
        assert_int_equal(location->period, i ? 0 : 7);
        assert_int_equal(location->colouring.fit.base, i ? 0 : 9);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_reads_as_people_type_it),
        cmocka_unit_test(faults_in_text_are_named),
        cmocka_unit_test(names_are_made_and_recognised_at_every_power),
        cmocka_unit_test(each_format_gives_its_formula),
        cmocka_unit_test(a_hybrids_product_has_the_value_of_its_terms),
        cmocka_unit_test(ships_are_the_way_up_that_their_authors_saw),
        cmocka_unit_test(an_offset_of_c_becomes_the_seed_that_leads_there),
        cmocka_unit_test(other_formulas_are_refused_by_name),
        cmocka_unit_test(formulas_survive_saving_even_without_our_keys),
        cmocka_unit_test(a_turn_comes_back_exactly_from_its_factor),
        cmocka_unit_test(a_changed_formula_forgets_the_period_and_the_fit),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
