// Misiurewicz points, the minibrots all over a view, and the read-out of a point.
#include "render/find/misiurewicz.h"
#include "render/find/nearby.h"
#include "render/find/readout.h"
#include "render/formats/location.h"
#include "render/reference/family/big_line.h"
#include "render/reference/family/compiled_formula.h"
#include "tests/check.h"

enum { WIDTH = 400, HEIGHT = 300, BITS = 2000 };

static Location location;
static Error error;

static FindRequest look_at(LocationEdit edit)
{
    location_clear(&location);
    location_init(&location);
    assert_ok(location_edit(&location, &edit, &error), error);
    return (FindRequest){&location.view, HEIGHT, .half_width = WIDTH / 2.0, .half_height = HEIGHT / 2.0};
}

// The oracle: z_n of the view's centre, by plain iteration with digits to spare.
static void iterate(const View *view, uint64_t n, BigComplex *z)
{
    static CompiledFormula formula;
    formula_compile(&view->formula, &formula);
    BigOperand operand;
    BigComplex c;
    big_operand_init(&operand, BITS);
    big_init(&c, BITS);
    big_set(&c, view->is_julia ? view->julia_re : view->re, view->is_julia ? view->julia_im : view->im);
    mpfr_set_d(operand.z.re, view->seed_re, MPFR_RNDN);
    mpfr_set_d(operand.z.im, view->seed_im, MPFR_RNDN);
    if (view->is_julia)
        big_set(&operand.z, view->re, view->im);
    SiteValue sites[LINE_MAX_OPCODES + 1];
    for (uint64_t i = 0; i < n; i++)
        big_line_apply(&formula.lines[i % (uint64_t)formula.line_count], &operand, &c, -BITS, sites);
    big_init(z, BITS);
    big_set(z, operand.z.re, operand.z.im);
    big_clear(&c);
    big_operand_clear(&operand);
}

static double log10_gap(const View *view, uint64_t first, uint64_t period)
{
    BigComplex a, b;
    iterate(view, first, &a);
    iterate(view, first + period, &b);
    double gap = log2_modulus(big_difference(&a, &b)) * log10(2);
    big_clear(&a);
    big_clear(&b);
    return gap;
}

static void a_misiurewicz_point_closes_with_its_least_numbers(void **state)
{
    (void)state;
    static const struct {
        LocationEdit edit;
        uint64_t preperiod, period; // 0, 0 where only the oracle knows
    } cases[] = {
        {{.re = "-1.99", .im = "0.001", .zoom = "100"}, 2, 1},
        {{.re = "-0.1", .im = "0.955", .zoom = "100"}, 4, 1},
        {{.re = "-0.7756", .im = "0.1364", .zoom = "3000"}, 24, 1},
        {{.re = "3e-201", .im = "1", .zoom = "1e200"}, 2, 2},
        {{.re = "-0.52", .im = "0.07", .zoom = "30", .julia = "-0.8,0.156"}, 0, 1},
        {.edit = {.zoom = "1"}},
        {.edit = {.re = "-1.768778833", .im = "0.001738996", .zoom = "1e8"}},
        {.edit = {.re = "-1.76", .im = "-0.03", .zoom = "300", .formula = "ship"}},
        {.edit = {.re = "0.34", .im = "1.27", .zoom = "100", .power = "3"}},
        {.edit = {.re = "-1.6", .im = "0", .zoom = "20", .formula = "mandelbrot; ship", .seed = "0.1,0"}},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        FindRequest request = look_at(cases[i].edit);
        Misiurewicz point;
        assert_ok(misiurewicz_find(&request, &point, NULL, &error), error);
        if (cases[i].period != 0) {
            assert_int_equal(point.preperiod, cases[i].preperiod);
            assert_int_equal(point.period, cases[i].period);
        }
        double x, y;
        view_locate(&location.view, HEIGHT, point.view.re, point.view.im, &x, &y);
        assert_true(fabs(x) <= request.half_width && fabs(y) <= request.half_height);
        assert_true(log10_gap(&point.view, point.preperiod, point.period) < -MISIUREWICZ_DIGITS);
        assert_true(point.preperiod == 0 || log10_gap(&point.view, point.preperiod - 1, point.period) > -10);
        uint64_t lines = (uint64_t)point.view.formula.line_count;
        for (uint64_t period = lines; period < point.period; period += lines)
            assert_true(log10_gap(&point.view, point.preperiod, period) > -20);
        view_clear(&point.view);
    }
}

static void there_is_no_misiurewicz_point_inside_or_far_outside(void **state)
{
    (void)state;
    static const LocationEdit edits[] = {{.re = "-1", .im = "0", .zoom = "30"},
                                         {.re = "1", .im = "1", .zoom = "30"},
                                         {.re = "-0.17", .im = "0", .zoom = "30", .julia = "-0.2,0"}};
    for (size_t i = 0; i < SDL_arraysize(edits); i++) {
        FindRequest request = look_at(edits[i]);
        Misiurewicz point;
        assert_false(misiurewicz_find(&request, &point, NULL, &error));
        assert_int_equal(error.kind, ERROR_RUNNING);
    }
}

static void each_nearby_place_is_a_minibrot_of_its_period(void **state)
{
    (void)state;
    static const LocationEdit edits[] = {{.re = "0", .im = "1", .zoom = "1e40"},
                                         {.re = "-1.76", .im = "-0.03", .zoom = "60", .formula = "ship"}};
    for (size_t i = 0; i < SDL_arraysize(edits); i++) {
        FindRequest whole = look_at(edits[i]);
        static Nearby nearby;
        for (nearby_start(&nearby, &whole, 0, 0); nearby.cells_done < nearby.cell_count;)
            assert_ok(nearby_step(&nearby, NULL, &error), error);
        assert_in_range(nearby.count, 5, MOST_NEARBY);
        for (int k = 0; k < nearby.count; k++) {
            FindRequest request = find_request_at(&whole, nearby.places[k]);
            Minibrot minibrot;
            assert_ok(minibrot_find(&request, &minibrot, NULL, &error), error);
            assert_int_equal(minibrot.period, nearby.places[k].period);
            assert_true(log10_gap(&minibrot.view, 0, minibrot.period) < -15);
            minibrot_clear(&minibrot);
        }
    }
}

static void a_circle_gives_its_lowest_period_and_never_its_centre(void **state)
{
    (void)state;
    FindRequest request = look_at((LocationEdit){.re = "-1.7548776662", .im = "0", .zoom = "3"});
    request.y = 0.1859 / (4.0 / 3 / HEIGHT); // as far away as the minibrot of period 4
    Minibrot minibrot;
    assert_ok(minibrot_find_on_circle(&request, &minibrot, NULL, &error), error);
    assert_int_equal(minibrot.period, 4);
    minibrot_clear(&minibrot);
}

static const Readout *read_at(LocationEdit edit, double x, double y)
{
    static Readout readout;
    look_at(edit);
    location.limit = 5000;
    ReadoutEngine engine = {0};
    ReadoutRequest request = {location_scene(&location, WIDTH, HEIGHT), NULL, x, y, location.limit};
    assert_ok(readout_take(&engine, &request, &readout, NULL, &error), error);
    readout_engine_clear(&engine);
    return &readout;
}

static void the_readout_gives_the_least_period_of_a_cycle(void **state)
{
    (void)state;
    const Readout *readout = read_at((LocationEdit){.re = "-1.2", .im = "0", .zoom = "4"}, 0, 3);
    assert_string_equal(readout->re, "-1.200");
    assert_string_equal(readout->im, "-0.010");
    assert_true(readout->has_cycle && readout->sample.count == 0);
    assert_int_equal(readout->period, 2);
    readout = read_at((LocationEdit){.re = "0.1", .im = "0", .zoom = "4", .julia = "-0.12,0.74"}, 0, 0);
    assert_int_equal(readout->period, 3);
    assert_near(readout->points[1].re, -0.11, 1e-12);
}

static void the_readout_follows_a_deep_point_of_any_formula(void **state)
{
    (void)state;
    const Readout *readout = read_at((LocationEdit){.re = "-2", .im = "0", .zoom = "1e100"}, 0, -30);
    assert_string_equal(readout->re, "-2.000000 [86] 0000000000");
    assert_string_equal(readout->im, "0.000000 [86] 0000000040");
    assert_true(readout->sample.distance_y < -15 && readout->sample.distance_y > -120);

    readout = read_at((LocationEdit){.re = "-2", .im = "0", .zoom = "1e60", .formula = "ship"}, 90, 20);
    view_pan(&location.view, HEIGHT, 90, 20);
    double least = INFINITY;
    uint64_t nearest = 0, n = 0;
    for (double size = 0; size <= location.escape_radius;) {
        BigComplex z;
        iterate(&location.view, ++n, &z);
        Complex point = wide_at(big_to_wide(&z), 0);
        big_clear(&z);
        size = hypot(point.re, point.im);
        if (n < (uint64_t)readout->point_count)
            assert_near(readout->points[n].re, point.re, 1e-12);
        nearest = size < least ? n : nearest;
        least = fmin(least, size);
    }
    assert_int_equal(readout->sample.count, n);
    assert_int_equal(readout->period, nearest);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_misiurewicz_point_closes_with_its_least_numbers),
        cmocka_unit_test(there_is_no_misiurewicz_point_inside_or_far_outside),
        cmocka_unit_test(each_nearby_place_is_a_minibrot_of_its_period),
        cmocka_unit_test(a_circle_gives_its_lowest_period_and_never_its_centre),
        cmocka_unit_test(the_readout_gives_the_least_period_of_a_cycle),
        cmocka_unit_test(the_readout_follows_a_deep_point_of_any_formula),
    };
    location_init(&location);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    location_clear(&location);
    return failures;
}
