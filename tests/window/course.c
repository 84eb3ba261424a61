// The autopilot's courses, flown in simulated time and judged by small pictures from the engine.
//
//     test_course [N]    flies the two-minute test with each seed from 1 to N, in place of its usual one
#include "app/explorer/autopilot.h"
#include "render/view/home.h"
#include "tests/window/pictures.h"

#include <string.h>

enum { WIDTH = 32, HEIGHT = 18, PIXELS = WIDTH * HEIGHT, FPS = 30, SECONDS_APART = 20, MOST_SECONDS = 120 };

#define FLIGHT_SPEED 2.0

static int first_seed = 2, last_seed = 2;

typedef struct Run {
    Autopilot pilot;
    Location location;
    int reached[LEG_CUT + 1]; // the legs of each kind that it has started on
    int minibrots;            // that it has left behind
    double deepest;
} Run;

static void run_start(Run *run, LocationEdit edit, uint64_t seed)
{
    memset(run, 0, sizeof *run);
    location_make(&run->location, edit);
    if (!edit.zoom)
        view_go_home(&run->location.view);
    autopilot_init(&run->pilot);
    CourseStart start = {
        .view = &run->location.view, .escape_radius = run->location.escape_radius, .seed = seed};
    autopilot_start(&run->pilot, &start, true);
}

static void run_clear(Run *run)
{
    autopilot_clear(&run->pilot);
    location_clear(&run->location);
}

// Apart from cuts, a frame is always a small step from the last, as its velocity says.
static void fly_a_second(Run *run, double blur)
{
    View *view = &run->location.view, last;
    view_init(&last);
    for (int frame = 0; frame < FPS; frame++) {
        autopilot_tend(&run->pilot);
        assert_true(run->pilot.active);
        const Leg *before = autopilot_leg(&run->pilot);
        bool was_to_minibrot = before && (before->kind == LEG_MINIBROT || before->kind == LEG_ARRIVAL);
        ViewVelocity velocity = {0};
        view_copy(&last, view);
        AutopilotMove move = autopilot_step(&run->pilot, FLIGHT_SPEED, 1.0 / FPS, blur, 1, view, &velocity);
        const Leg *leg = autopilot_leg(&run->pilot);
        if (!leg)
            continue;
        run->location.limit = leg_limit(leg, run->pilot.flight.distance);
        run->reached[leg->kind] += leg != before;
        run->minibrots += leg != before && was_to_minibrot;
        run->deepest = fmax(run->deepest, magnitude_log2(view->zoom));
        if (move == AUTOPILOT_CUTS)
            continue;
        double x, y;
        view_locate(view, 1, last.re, last.im, &x, &y);
        assert_near(hypot(x, y), 0, 0.1);
        assert_near(magnitude_log2(magnitude_divide(view->zoom, last.zoom)), velocity.zoom_rate / FPS, 0.01);
        Matrix change = matrix_multiply(matrix_inverse(last.matrix), view->matrix);
        assert_near(fabs(change.xx - 1) + fabs(change.xy) + fabs(change.yx) + fabs(change.yy - 1), 0, 0.25);
    }
    view_clear(&last);
}

// Each pixel's rank among the counts, from 0 to 1, much as the automatic mapping colours it. Fails if the
// picture is black or has next to nothing in it.
static void look(const Run *run, float ranks[PIXELS])
{
    uint64_t *counts = counts_from_engine(&run->location, WIDTH, HEIGHT);
    int black = 0, peaks = 0;
    for (int i = 0; i < PIXELS; i++) {
        int below = 0;
        for (int other = 0; other < PIXELS; other++)
            below += counts[other] < counts[i];
        ranks[i] = (float)below / PIXELS;
        black += counts[i] == 0;
        peaks += i > 0 && i < PIXELS - 1 && counts[i] > counts[i - 1] && counts[i] > counts[i + 1];
    }
    free(counts);
    assert_in_range(black, 0, PIXELS * 85 / 100);
    assert_in_range(peaks, 6, PIXELS);
}

static void fly_and_look(Run *run, int seconds)
{
    float ranks[PIXELS];
    for (int second = 0; second < seconds; second++) {
        fly_a_second(run, 1);
        look(run, ranks);
    }
}

static double difference(const float a[PIXELS], const float b[PIXELS])
{
    double sum = 0;
    for (int i = 0; i < PIXELS; i++)
        sum += fabsf(a[i] - b[i]);
    return sum / PIXELS;
}

static void two_minutes_pass_minibrots_and_never_stand_still(void **state)
{
    (void)state;
    static float ranks[MOST_SECONDS][PIXELS];
    for (int seed = first_seed; seed <= last_seed; seed++) {
        Run run;
        run_start(&run, (LocationEdit){0}, (uint64_t)seed);
        double least = 1;
        for (int second = 0; second < MOST_SECONDS; second++) {
            fly_a_second(&run, 1);
            look(&run, ranks[second]);
            if (second >= SECONDS_APART)
                least = fmin(least, difference(ranks[second], ranks[second - SECONDS_APART]));
        }
        print_message(
            "seed %d: %d minibrots, %d Julia sets, %d morphs, %.0f doublings deep; least difference %.3f\n",
            seed, run.minibrots, run.reached[LEG_JULIA], run.reached[LEG_MORPH], run.deepest, least);
        assert_true(run.minibrots >= 3 && run.reached[LEG_JULIA] >= 1 && run.reached[LEG_CUT] >= 1);
        assert_true(least > 0.05); // unrelated pictures differ by a third
        run_clear(&run);
    }
}

static void a_seed_gives_one_course_however_the_picture_lags(void **state)
{
    (void)state;
    Run runs[3];
    for (int i = 0; i < 3; i++) {
        run_start(&runs[i], (LocationEdit){0}, i < 2 ? 2 : 3);
        for (int second = 0; second < (i == 1 ? 3 : 1); second++)
            fly_a_second(&runs[i], i == 1 ? 30 : 1);
        assert_int_equal(runs[i].pilot.count, AUTOPILOT_LEGS);
    }
    assert_true(runs[1].pilot.flight.distance < runs[0].pilot.flight.distance);
    for (int i = 0; i < AUTOPILOT_LEGS; i++) {
        assert_true(view_equal(&runs[0].pilot.legs[i].deep, &runs[1].pilot.legs[i].deep));
        assert_false(view_equal(&runs[0].pilot.legs[i].deep, &runs[2].pilot.legs[i].deep));
    }
    for (int i = 0; i < 3; i++)
        run_clear(&runs[i]);
}

static void a_folded_formula_reaches_a_mini_set(void **state)
{
    (void)state;
    Run run;
    run_start(&run, (LocationEdit){.formula = "ship"}, 1);
    fly_and_look(&run, 20);
    assert_true(run.minibrots >= 1);
    run_clear(&run);
}

static void a_julia_set_is_explored_in_and_out(void **state)
{
    (void)state;
    Run run;
    run_start(&run, (LocationEdit){.julia = "-0.8,0.156"}, 1);
    fly_and_look(&run, 45);
    assert_true(run.reached[LEG_OUT] >= 1 && run.reached[LEG_CUT] == 0 && run.deepest > 8);
    assert_near(mpfr_get_d(run.location.view.julia_re, MPFR_RNDN), -0.8, 1e-15);
    run_clear(&run);
}

static void it_leaves_a_place_with_nothing_in_it(void **state)
{
    (void)state;
    static const struct {
        LocationEdit place;
        LegKind first;
    } cases[] = {{{.re = "-0.1", .im = "0", .zoom = "100"}, LEG_OUT},
                 {{.re = "0.6", .im = "0", .zoom = "100"}, LEG_OUT},
                 {{.re = "-0.1", .im = "0", .zoom = "1e50"}, LEG_CUT},
                 {{.re = "30", .im = "0", .zoom = "1"}, LEG_CUT}};
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        Run run;
        run_start(&run, cases[i].place, 1);
        autopilot_tend(&run.pilot);
        autopilot_tend(&run.pilot);
        const Leg *leg = autopilot_leg(&run.pilot);
        assert_int_equal(leg->kind, cases[i].first);
        leg_view(leg, leg->length, &run.location.view);
        run.location.limit = leg->limit;
        float ranks[PIXELS];
        look(&run, ranks);
        run_clear(&run);
    }
}

static void it_stops_in_a_set_with_no_detail(void **state)
{
    (void)state;
    Run run;
    run_start(&run, (LocationEdit){.julia = "30,0"}, 1);
    for (int frame = 0; frame < 10 * FPS && run.pilot.active; frame++) {
        autopilot_step(&run.pilot, FLIGHT_SPEED, 1.0 / FPS, 1, 1, &run.location.view, &(ViewVelocity){0});
        autopilot_tend(&run.pilot);
    }
    assert_false(run.pilot.active);
    assert_non_null(strstr(run.pilot.failure.text, "too little detail"));
    run_clear(&run);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        first_seed = 1;
        last_seed = SDL_atoi(argv[1]);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_minutes_pass_minibrots_and_never_stand_still),
        cmocka_unit_test(a_seed_gives_one_course_however_the_picture_lags),
        cmocka_unit_test(a_folded_formula_reaches_a_mini_set),
        cmocka_unit_test(a_julia_set_is_explored_in_and_out),
        cmocka_unit_test(it_leaves_a_place_with_nothing_in_it),
        cmocka_unit_test(it_stops_in_a_set_with_no_detail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
