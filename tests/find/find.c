#include "render/find/minibrot.h"
#include "render/find/perturbed_orbit.h"
#include "render/reference/reference_contents.h"
#include "tests/check.h"

#include <string.h>

enum { WIDTH = 400, HEIGHT = 300, BITS = 8000, PLACES = 24 };

static void place_view(View *view, const char *re, const char *im, double log10_zoom)
{
    view_init(view);
    mpfr_set_prec(view->re, BITS);
    mpfr_set_prec(view->im, BITS);
    assert_int_equal(mpfr_set_str(view->re, re, 10, MPFR_RNDN), 0);
    assert_int_equal(mpfr_set_str(view->im, im, 10, MPFR_RNDN), 0);
    view->zoom = magnitude_from_log2(log10_zoom * log2(10));
}

static FindRequest whole(const View *view)
{
    return (FindRequest){
        .view = view, .height = HEIGHT, .half_width = WIDTH / 2.0, .half_height = HEIGHT / 2.0};
}

// The oracle: plain iteration, with far more digits than the finder uses, of the point (x0, y0) of
// the minibrot's own frame. Returns log2 |z_steps|, which is infinite after an escape.
static double orbit_end(const Minibrot *minibrot, double x0, double y0, uint64_t steps)
{
    mpfr_t re, im, x, y, t;
    mpfr_inits2(2 * mpfr_get_prec(minibrot->view.re), re, im, x, y, t, (mpfr_ptr)NULL);
    double radians = minibrot->degrees * acos(-1) / 180;
    mpfr_set_d(re, (x0 * cos(radians) - y0 * sin(radians)) * minibrot->size.mantissa, MPFR_RNDN);
    mpfr_set_d(im, (x0 * sin(radians) + y0 * cos(radians)) * minibrot->size.mantissa, MPFR_RNDN);
    mpfr_mul_2si(re, re, minibrot->size.exponent, MPFR_RNDN);
    mpfr_mul_2si(im, im, minibrot->size.exponent, MPFR_RNDN);
    mpfr_add(re, re, minibrot->view.re, MPFR_RNDN);
    mpfr_add(im, im, minibrot->view.im, MPFR_RNDN);
    mpfr_set_zero(x, 1);
    mpfr_set_zero(y, 1);
    bool escaped = false;
    for (uint64_t n = 0; n < steps && !escaped; n++) {
        mpfr_fmms(t, x, x, y, y, MPFR_RNDN);
        mpfr_fmma(y, x, y, x, y, MPFR_RNDN);
        mpfr_add(x, t, re, MPFR_RNDN);
        mpfr_add(y, y, im, MPFR_RNDN);
        escaped = hypot(mpfr_get_d(x, MPFR_RNDN), mpfr_get_d(y, MPFR_RNDN)) > 2;
    }
    mpfr_hypot(t, x, y, MPFR_RNDN);
    mpfr_log2(t, t, MPFR_RNDN);
    double result = escaped ? INFINITY : mpfr_get_d(t, MPFR_RNDN);
    mpfr_clears(re, im, x, y, t, (mpfr_ptr)NULL);
    return result;
}

// It is a nucleus in the rectangle, and its size and angle put the period-2 disc inside the set and a
// point beyond the cusp outside.
static void assert_true_minibrot(const FindRequest *request, const Minibrot *minibrot)
{
    double x, y;
    view_locate(request->view, HEIGHT, minibrot->view.re, minibrot->view.im, &x, &y);
    assert_near(x, request->x, request->half_width);
    assert_near(y, request->y, request->half_height);
    uint64_t period = minibrot->period;
    assert_true(orbit_end(minibrot, 0, 0, period) < orbit_end(minibrot, 0.1, 0, period) - 50);
    assert_true(orbit_end(minibrot, -1, 0, 30 * period) < 1);
    assert_true(orbit_end(minibrot, 0.6, 0.2, minibrot->limit) > 1);
    assert_near(magnitude_log2(minibrot->view.zoom), -magnitude_log2(minibrot->size), 1);
    assert_true(minibrot->limit >= 100 * period);
}

static uint64_t period_found(const FindRequest *request)
{
    Minibrot minibrot;
    Error error;
    assert_ok(minibrot_find(request, &minibrot, NULL, &error), error);
    assert_true_minibrot(request, &minibrot);
    uint64_t period = minibrot.period;
    minibrot_clear(&minibrot);
    return period;
}

static void finds_known_periods(void **state)
{
    (void)state;
    static const struct {
        const char *re, *im;
        double log10_zoom;
        uint64_t period;
    } cases[] = {
        {"-0.5", "0", 0, 1},
        {"0", "0", 40, 1},
        {"-1.76", "0.01", 1.5, 3},
        {"-0.16", "1.03", 2, 4},
        {"-0.743643887037158704752191506114774", "0.131825904205311970493132056385139", 12, 998},
        {"-2", "0", 300, 500},
        // FractalShark's view 5
        {"-0.548205748070475708458212567546733029376699274622882453824444834594995999680895",
         "-0.577570838903603842805108982201850558675551728458255317158378952895736909832155", 45.08, 16045},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        View view;
        place_view(&view, cases[i].re, cases[i].im, cases[i].log10_zoom);
        FindRequest request = whole(&view);
        assert_int_equal(period_found(&request), cases[i].period);
        view_clear(&view);
    }
}

static void measures_the_airship(void **state)
{
    (void)state;
    View view;
    place_view(&view, "-1.75", "0", 2);
    FindRequest request = whole(&view);
    Minibrot minibrot;
    Error error;
    assert_ok(minibrot_find(&request, &minibrot, NULL, &error), error);
    // The real root of c^3 + 2c^2 + c + 1.
    assert_near(mpfr_get_d(minibrot.view.re, MPFR_RNDN), -1.7548776662466927, 1e-15);
    assert_near(magnitude_to_double(minibrot.size), 0.019, 0.001);
    assert_near(minibrot.degrees, 0, 1e-9);
    Magnitude halfway = minibrot_zoom_part_way(&minibrot, magnitude_make(1, 0), 0.5);
    assert_near(magnitude_to_double(halfway), sqrt(magnitude_to_double(minibrot.view.zoom)), 1e-9);
    minibrot_clear(&minibrot);
    view_clear(&view);
}

static void looks_only_near_the_pointer_in_a_turned_view(void **state)
{
    (void)state;
    View view, target;
    view_init(&view);
    view.matrix = matrix_multiply(matrix_rotation(70), (Matrix){-1, 0.3, 0, 1});
    place_view(&target, "-0.1565", "1.0322", 0);
    FindRequest request = {.view = &view, .height = HEIGHT, .half_width = 6, .half_height = 6};
    view_locate(&view, HEIGHT, target.re, target.im, &request.x, &request.y);
    assert_int_equal(period_found(&request), 4);
    view_clear(&target);
    view_clear(&view);
}

// The lowest period in this view is the 3 of a bulb; the minibrot on its antenna has 4.
static void passes_over_bulbs(void **state)
{
    (void)state;
    View view;
    place_view(&view, "-0.12", "0.85", 0.9);
    FindRequest request = whole(&view);
    assert_int_equal(period_found(&request), 4);
    view_clear(&view);
}

static void finds_one_at_any_depth_around_a_boundary_point(void **state)
{
    (void)state;
    uint64_t seed = 7, previous = 0;
    for (int depth = 1; depth <= 512; depth *= 2) {
        View view;
        place_view(&view, "0", "1", depth + 0.5);
        view_pan(&view, HEIGHT, random_between(&seed, -120, 120), random_between(&seed, -120, 120));
        FindRequest request = whole(&view);
        uint64_t period = period_found(&request);
        assert_true(period > previous);
        previous = period;
        view_clear(&view);
    }
}

// Whatever is found in one view bounds the period in every other that holds it.
static void finds_no_higher_period_than_one_known_to_be_there(void **state)
{
    (void)state;
    uint64_t seed = 11;
    for (int place = 0; place < PLACES; place++) {
        View view;
        place_view(&view, place % 2 ? "-0.1010963638456" : "-0.77568377",
                   place % 2 ? "0.9562865108091" : "0.13646737", random_between(&seed, 1, 6));
        view_pan(&view, HEIGHT, random_between(&seed, -150, 150), random_between(&seed, -150, 150));
        FindRequest request = whole(&view);
        Minibrot known, found;
        Error error;
        assert_ok(minibrot_find(&request, &known, NULL, &error), error);
        Magnitude zoom = view.zoom;
        for (int i = 0; i < 4; i++) {
            view_copy(&view, &known.view);
            view.zoom = magnitude_scale(zoom, exp2(random_between(&seed, -1, 3)));
            view_pan(&view, HEIGHT, random_between(&seed, -199, 199), random_between(&seed, -149, 149));
            assert_ok(minibrot_find(&request, &found, NULL, &error), error);
            assert_in_range(found.period, 1, known.period);
            minibrot_clear(&found);
        }
        minibrot_clear(&known);
        view_clear(&view);
    }
}

static void finds_a_period_that_the_first_order_misses(void **state)
{
    (void)state;
    View view;
    place_view(&view, "-0.75", "0.01", 3);
    FindRequest request = {.view = &view, .height = 1080, .half_width = 960, .half_height = 540};
    Minibrot found;
    Error error;
    assert_ok(minibrot_find(&request, &found, NULL, &error), error);
    assert_in_range(found.period, 1, 263);
    minibrot_clear(&found);
    view_clear(&view);
}

// On the way to a minibrot, so that the orbit has repeats.
static Reference *reference_with_repeats(View *view)
{
    Error error;
    place_view(view, "-0.548205748070475708458212567546733029376699274622882453824444834594995999680895",
               "-0.577570838903603842805108982201850558675551728458255317158378952895736909832155", 44);
    Scene scene = {.view = view,
                   .width = WIDTH,
                   .height = HEIGHT,
                   .limit = 1000000,
                   .escape_radius = SCENE_DEFAULT_ESCAPE_RADIUS};
    Reference *reference = reference_create(&scene, NULL, &error);
    assert_ok(reference, error);
    assert_true(reference_facts(reference).stored < reference_facts(reference).length);
    return reference;
}

static void a_perturbed_orbit_ends_where_one_in_big_numbers_does(void **state)
{
    (void)state;
    Error error;
    View view;
    Reference *reference = reference_with_repeats(&view);
    KnownOrbit known = {
        &reference->orbits, &reference->critical, {view.re, view.im}, magnitude_log2(reference->radius)};
    Effort effort = {.error = &error, .orbits = orbits_make(1000000)};
    BigComplex c;
    big_init(&c, 400);
    uint64_t seed = 5;
    int cuts[CUT_LIMIT + 1] = {0};
    for (int i = 0; i < PLACES; i++) {
        double scale = exp2(known.log2_radius + (i % 2 ? 60 : 1));
        mpfr_add_d(c.re, view.re, scale * random_between(&seed, -1, 1), MPFR_RNDN);
        mpfr_add_d(c.im, view.im, scale * random_between(&seed, -1, 1), MPFR_RNDN);
        CriticalRequest request = {&c, log2(scale) - random_between(&seed, 2, 14), 1000000, false, "test"};
        CriticalOrbit big, perturbed;
        assert_ok(critical_orbit_follow(&big, &request, NULL, &effort), error);
        if (perturbed_orbit_follow(&perturbed, &request, &known, &effort) != PERTURBED_DONE) {
            assert_int_equal(big.cut, CUT_CYCLE);
            continue;
        }
        cuts[big.cut]++;
        assert_int_equal(perturbed.cut, big.cut);
        assert_in_range(perturbed.n, big.n, big.n + (big.cut == CUT_ESCAPED));
        assert_near(perturbed.least_distance, big.least_distance, 1);
    }
    assert_true(cuts[CUT_NUCLEUS] > 0 && cuts[CUT_ESCAPED] > 0);
    big_clear(&c);
    orbits_free(&effort.orbits);
    reference_release(reference);
    view_clear(&view);
}

static void a_reference_in_hand_changes_no_result(void **state)
{
    (void)state;
    View view;
    Reference *reference = reference_with_repeats(&view);
    for (int elsewhere = 0; elsewhere < 2; elsewhere++) {
        view.zoom.exponent -= elsewhere * 100;
        view_pan(&view, HEIGHT, 30, 10);
        FindRequest request = whole(&view);
        uint64_t period = period_found(&request);
        request.reference = reference;
        assert_int_equal(period_found(&request), period);
    }
    reference_release(reference);
    view_clear(&view);
}

static void assert_refused(const View *view, const Progress *progress, ErrorKind kind, const char *words)
{
    FindRequest request = whole(view);
    Minibrot minibrot;
    Error error;
    assert_false(minibrot_find(&request, &minibrot, progress, &error));
    assert_int_equal(error.kind, kind);
    assert_non_null(strstr(error.text, words));
}

static void says_when_there_is_none(void **state)
{
    (void)state;
    static const char *const places[][2] = {{"1", "1"}, {"-0.1", "0.1"}, {"-1", "0"}, {"1e300", "0"}};
    for (size_t i = 0; i < SDL_arraysize(places); i++) {
        View view;
        place_view(&view, places[i][0], places[i][1], 3);
        assert_refused(&view, NULL, ERROR_RUNNING, "no minibrot");
        view.is_julia = true;
        assert_refused(&view, NULL, ERROR_BAD_INPUT, "Julia");
        view_clear(&view);
    }
}

static bool allow_reports(void *remaining, const char *activity, double share)
{
    assert_true(activity[0] != '\0' && share >= 0 && share <= 1);
    return --*(int *)remaining > 0;
}

static void stops_at_the_report_that_cancels(void **state)
{
    (void)state;
    View view;
    place_view(&view, "-2", "0", 600);
    for (int allowed = 1; allowed <= 8; allowed *= 2) { // in either stage
        int remaining = allowed;
        assert_refused(&view, &(Progress){allow_reports, &remaining}, ERROR_CANCELLED, "cancelled");
        assert_int_equal(remaining, 0);
    }
    view_clear(&view);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_known_periods),
        cmocka_unit_test(measures_the_airship),
        cmocka_unit_test(looks_only_near_the_pointer_in_a_turned_view),
        cmocka_unit_test(passes_over_bulbs),
        cmocka_unit_test(finds_one_at_any_depth_around_a_boundary_point),
        cmocka_unit_test(finds_no_higher_period_than_one_known_to_be_there),
        cmocka_unit_test(finds_a_period_that_the_first_order_misses),
        cmocka_unit_test(a_perturbed_orbit_ends_where_one_in_big_numbers_does),
        cmocka_unit_test(a_reference_in_hand_changes_no_result),
        cmocka_unit_test(says_when_there_is_none),
        cmocka_unit_test(stops_at_the_report_that_cancels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
