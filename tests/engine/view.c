// Seeded properties of magnitudes, matrices and views.
#include "render/view/home.h"
#include "render/view/scene.h"
#include "tests/check.h"

enum { TRIALS = 500, WIDTH = 1920, HEIGHT = 1080 };

static uint64_t seed = 3;

static double random_offset(void)
{
    return random_between(&seed, -1000, 1000);
}

static void open_random_view(View *view)
{
    view_init(view);
    view->zoom = magnitude_from_log2(exp2(random_between(&seed, 0, 16)) - 4);
    Matrix skew = {random_bits(&seed) % 2 ? 1 : -1, random_between(&seed, -3, 3), 0,
                   exp2(random_between(&seed, -3, 3))};
    view->matrix = matrix_multiply(matrix_rotation(random_offset()), skew);
    view_pan(view, HEIGHT, random_offset(), random_offset());
}

static void assert_shows_centre_at(const View *view, const View *other, double x, double y)
{
    double found_x = 0;
    double found_y = 0;
    view_locate(view, HEIGHT, other->re, other->im, &found_x, &found_y);
    assert_near(found_x, x, 1e-7);
    assert_near(found_y, y, 1e-7);
}

static void magnitudes_agree_with_doubles_at_any_scale(void **state)
{
    (void)state;
    for (int i = 0; i < 10 * TRIALS; i++) {
        double a = exp2(random_between(&seed, -70, 70));
        double b = i % 10 ? exp2(random_between(&seed, -70, 70)) : a;
        int32_t shift = (int32_t)random_between(&seed, -1e8, 1e8);
        Magnitude x = magnitude_make(a, shift);
        Magnitude y = magnitude_make(b, shift);
        Magnitude unit = magnitude_make(1, shift);
        assert_true(x.mantissa >= 0.5 && x.mantissa < 1);
        assert_true(magnitude_less(x, y) == (a < b));
        assert_true(magnitude_to_double(magnitude_divide(x, y)) == a / b);
        assert_true(magnitude_to_double(magnitude_divide(magnitude_add(x, y), unit)) == a + b);
        assert_true(magnitude_to_double(magnitude_divide(magnitude_scale(x, b), unit)) == a * b);
        assert_true(magnitude_to_double(magnitude_multiply(x, magnitude_make(b, -shift))) == a * b);
        assert_near(magnitude_log2(x), log2(a) + shift, 1e-7);
        assert_near(magnitude_to_double(magnitude_divide(magnitude_from_log2(magnitude_log2(x)), x)), 1,
                    1e-7);
    }
}

static void a_zero_magnitude_is_below_every_other(void **state)
{
    (void)state;
    Magnitude zero = magnitude_make(0, 77);
    Magnitude tiny = magnitude_make(1, -5000);
    assert_true(magnitude_less(zero, tiny) && !magnitude_less(tiny, zero) && !magnitude_less(zero, zero));
    assert_int_equal(magnitude_add(zero, tiny).exponent, tiny.exponent);
    assert_int_equal(magnitude_multiply(zero, tiny).exponent, 0);
    assert_true(magnitude_to_double(tiny) == 0 && magnitude_to_double(magnitude_make(1, 5000)) == INFINITY);
}

static void the_screen_has_re_to_the_right_and_im_up(void **state)
{
    (void)state;
    View view;
    view_init(&view);
    view.zoom = magnitude_make(4, 0);
    view_pan(&view, 100, 25, -50);
    assert_near(mpfr_get_d(view.re, MPFR_RNDN), -0.25, 1e-15);
    assert_near(mpfr_get_d(view.im, MPFR_RNDN), 0.5, 1e-15);
    view.matrix = matrix_rotation(90); // what was to the right is now above
    view_pan(&view, 100, 0, -25);
    assert_near(mpfr_get_d(view.re, MPFR_RNDN), 0, 1e-15);
    assert_near(mpfr_get_d(view.im, MPFR_RNDN), 0.5, 1e-15);
    view_clear(&view);
}

static void panning_and_zooming_keep_points_in_place(void **state)
{
    (void)state;
    for (int i = 0; i < TRIALS; i++) {
        View view, target;
        open_random_view(&view);
        view_init(&target);
        view_copy(&target, &view);
        double x = random_offset();
        double y = random_offset();
        view_pan(&target, HEIGHT, x, y);
        assert_shows_centre_at(&view, &target, x, y);
        assert_shows_centre_at(&target, &view, -x, -y);
        double factor = exp2(random_between(&seed, -8, 8));
        view_zoom_about(&view, HEIGHT, x, y, factor);
        assert_shows_centre_at(&view, &target, x, y);
        assert_near(magnitude_to_double(magnitude_divide(view.zoom, target.zoom)), factor, factor * 1e-14);
        assert_true(mpfr_get_prec(view.re) >= mpfr_get_prec(target.re));
        view_clear(&target);
        view_clear(&view);
    }
}

static void the_zoom_stops_at_its_limits(void **state)
{
    (void)state;
    View view;
    view_init(&view);
    view_zoom_about(&view, HEIGHT, 0, 0, 1e-300);
    assert_near(magnitude_log2(view.zoom) / log2(10), VIEW_MIN_ZOOM_LOG10, 1e-6);
    view.zoom = magnitude_from_log2((VIEW_MAX_ZOOM_LOG10 - 1) * log2(10));
    view_zoom_about(&view, HEIGHT, 0, 0, 1e300);
    assert_near(magnitude_log2(view.zoom) / log2(10), VIEW_MAX_ZOOM_LOG10 - 1e-5, 1e-5);
    view_clear(&view);
}

static void a_scene_bounds_its_pixels_and_its_corners(void **state)
{
    (void)state;
    for (int i = 0; i < TRIALS; i++) {
        View view;
        open_random_view(&view);
        Scene scene = {.view = &view, .width = WIDTH, .height = HEIGHT};
        Magnitude pixel = view_pixel_size(&view, HEIGHT);
        double shortest = INFINITY;
        double longest = 0;
        for (int degrees = 0; degrees < 1800; degrees++) {
            Matrix turned = matrix_multiply(view.matrix, matrix_rotation(degrees / 10.0));
            shortest = fmin(shortest, hypot(turned.xx, turned.yx));
            longest = fmax(longest, hypot(turned.xx, turned.yx));
        }
        assert_near(magnitude_to_double(magnitude_divide(scene_pixel_size(&scene), pixel)) / shortest, 1,
                    0.01);
        assert_near(magnitude_to_double(magnitude_divide(scene_extent(&scene), pixel)) / longest,
                    hypot(WIDTH, HEIGHT) / 2, 0.1);
        view_clear(&view);
    }
}

static void views_show_the_same_set_only_with_the_same_constant(void **state)
{
    (void)state;
    View a, b;
    open_random_view(&a);
    open_random_view(&b);
    mpfr_set_d(a.julia_im, 0.25, MPFR_RNDN);
    assert_true(view_same_set(&a, &b));
    a.is_julia = true;
    assert_false(view_same_set(&a, &b));
    b.is_julia = true;
    assert_false(view_same_set(&a, &b));
    view_copy(&b, &a);
    assert_true(view_same_set(&a, &b) && mpfr_equal_p(a.re, b.re) && mpfr_equal_p(a.im, b.im));
    view_clear(&a);
    view_clear(&b);
}

static void the_usual_home_is_the_first_view(void **state)
{
    (void)state;
    View view, first;
    open_random_view(&view);
    view_init(&first);
    view_go_home(&view);
    assert_true(view_equal(&view, &first));
    view_clear(&view);
    view_clear(&first);
}

static FormulaLine random_line(void)
{
    FormulaLine line = {0};
    for (Opcode fold = OPCODE_ABSX; fold <= OPCODE_NEGY; fold++)
        if (random_bits(&seed) % 2)
            line.operations[line.count++].opcode = fold;
    line.operations[line.count++].opcode = OPCODE_STORE;
    for (uint64_t products = 1 + random_bits(&seed) % 4; products > 0; products--)
        line.operations[line.count++].opcode = OPCODE_MUL;
    return line;
}

static bool stays_bounded(const View *view, PlanePoint point)
{
    PlanePoint z = view->is_julia ? point : (PlanePoint){view->seed_re, view->seed_im};
    PlanePoint c = view->is_julia ? (PlanePoint){mpfr_get_d(view->julia_re, MPFR_RNDN), 0} : point;
    for (int n = 0; n < 30 && hypot(z.re, z.im) < 10; n++)
        z = line_step(&view->formula.lines[n % view->formula.line_count], z, c);
    return hypot(z.re, z.im) < 10;
}

static void home_holds_any_set_and_little_else(void **state)
{
    (void)state;
    enum { POINTS = 4000 };
    for (int trial = 0; trial < 60; trial++) {
        View view;
        open_random_view(&view);
        view.formula = (Formula){1 + trial % 3, {random_line(), random_line(), random_line()}};
        view.is_julia = trial % 4 == 1;
        mpfr_set_d(view.julia_re, random_between(&seed, -0.2, 0.2), MPFR_RNDN);
        view.seed_re = trial % 4 == 2 ? random_between(&seed, -0.6, 0.6) : 0;
        view_go_home(&view);
        assert_true((view.matrix.yy < 0) == formula_has_opcode(&view.formula, OPCODE_ABSY));
        double half = 2 / magnitude_to_double(view.zoom), reach = 0;
        int inside = 0, left_out = 0;
        for (int i = 0; i < POINTS; i++) {
            PlanePoint point = {random_between(&seed, -2.2, 2.2), random_between(&seed, -2.2, 2.2)};
            if (!stays_bounded(&view, point))
                continue;
            double share = fmax(fabs(point.re - mpfr_get_d(view.re, MPFR_RNDN)) * 0.75,
                                fabs(point.im - mpfr_get_d(view.im, MPFR_RNDN))) /
                           half;
            reach = fmax(reach, share);
            inside++;
            left_out += share > 1;
        }
        assert_true(left_out <= inside / 50); // small, distant islands
        assert_true(reach > 0.5);
        view_clear(&view);
    }
}

// Views, references and searches use MPFR on several threads at once.
static void mpfr_is_built_for_threads(void **state)
{
    (void)state;
    assert_true(mpfr_buildopt_tls_p());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mpfr_is_built_for_threads),
        cmocka_unit_test(magnitudes_agree_with_doubles_at_any_scale),
        cmocka_unit_test(a_zero_magnitude_is_below_every_other),
        cmocka_unit_test(the_screen_has_re_to_the_right_and_im_up),
        cmocka_unit_test(panning_and_zooming_keep_points_in_place),
        cmocka_unit_test(the_zoom_stops_at_its_limits),
        cmocka_unit_test(a_scene_bounds_its_pixels_and_its_corners),
        cmocka_unit_test(views_show_the_same_set_only_with_the_same_constant),
        cmocka_unit_test(the_usual_home_is_the_first_view),
        cmocka_unit_test(home_holds_any_set_and_little_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
