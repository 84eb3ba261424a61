// Motion, journeys, history and the key table, with no window.
#include "app/explorer/motion.h"
#include "app/explorer/history.h"
#include "app/explorer/transition.h"
#include "tests/window/pictures.h"

enum { HEIGHT = 600 };

static const MotionControls controls = {.flight_speed = 2, .pointer_x = 120, .pointer_y = -75};

// Holds the action for a time, then lets the motion die away.
static void hold(View *view, Action action, double seconds, int frames_a_second)
{
    Motion motion = {0};
    ViewVelocity velocity = {0};
    motion_press(&motion, action);
    for (int frame = 0; frame < (int)round(seconds * frames_a_second); frame++)
        assert_true(motion_step(&motion, &controls, 1.0 / frames_a_second, view, HEIGHT, &velocity));
    motion_release(&motion, action, &controls);
    for (int frame = 0; motion_step(&motion, &controls, 1.0 / frames_a_second, view, HEIGHT, &velocity);
         frame++)
        assert_true(frame < 2 * frames_a_second);
}

static void speed_does_not_depend_on_the_frame_rate(void **state)
{
    (void)state;
    const int rates[] = {5, 60, 240};
    for (size_t i = 0; i < SDL_arraysize(rates); i++) {
        Location start, here;
        location_make(&start, AT_I("1e300"));
        location_make(&here, AT_I("1e300"));
        double x, y;
        hold(&here.view, ACTION_PAN_RIGHT, 1, rates[i]);
        view_locate(&start.view, HEIGHT, here.view.re, here.view.im, &x, &y);
        assert_near(x, 0.8 * HEIGHT, 1e-6);
        hold(&here.view, ACTION_FLY_IN, 3, rates[i]);
        assert_near(magnitude_log2(magnitude_divide(here.view.zoom, start.view.zoom)), 6, 1e-9);
        location_clear(&start);
        location_clear(&here);
    }
}

static void a_tap_moves_one_whole_step(void **state)
{
    (void)state;
    View view;
    view_init(&view);
    double depth = magnitude_log2(view.zoom);
    hold(&view, ACTION_ZOOM_IN, 0, 60);
    hold(&view, ACTION_ZOOM_IN, 0.1, 60);
    assert_near(magnitude_log2(view.zoom), depth + 1, 1e-12);
    assert_near(mpfr_get_d(view.re, MPFR_RNDN), -0.5, 0);
    view_clear(&view);
}

static void zooming_to_either_limit_can_be_undone(void **state)
{
    (void)state;
    const struct {
        const char *start;
        bool inward;
        double end_log10;
    } cases[] = {{"1000", false, log10(0.25)}, {"1e-5", false, -5}, {"1e9999999", true, VIEW_MAX_ZOOM_LOG10}};
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        bool inward = cases[i].inward;
        Location here;
        location_make(&here, AT_I(cases[i].start));
        hold(&here.view, inward ? ACTION_ZOOM_IN : ACTION_ZOOM_OUT, 10, inward ? 1 : 60);
        double limit = magnitude_log2(here.view.zoom);
        assert_near(limit / log2(10), cases[i].end_log10, 1e-3);
        hold(&here.view, inward ? ACTION_ZOOM_OUT : ACTION_ZOOM_IN, 1, 1);
        assert_near(magnitude_log2(here.view.zoom), limit + (inward ? -2 : 2), 1e-6);
        assert_int_equal(mpfr_cmp_si(here.view.im, 1), 0);
        location_clear(&here);
    }
}

static void a_transition_keeps_its_goal_in_view_and_lands_on_it(void **state)
{
    (void)state;
    Location here, goal;
    location_init(&here);
    location_make(&goal, AT_I("1e500"));
    Transition transition;
    transition_init(&transition);
    transition_start(&transition, &here.view, HEIGHT, &goal.view, 3, true);
    while (transition.active) {
        double depth = magnitude_log2(here.view.zoom);
        ViewVelocity velocity;
        transition_step(&transition, 1.0 / 30, &here.view, HEIGHT, &velocity);
        double x, y;
        view_locate(&here.view, HEIGHT, goal.view.re, goal.view.im, &x, &y);
        assert_true(fabs(x) < HEIGHT / 2.0 && fabs(y) < HEIGHT / 2.0);
        assert_true(magnitude_log2(here.view.zoom) >= depth);
    }
    assert_true(view_equal(&here.view, &goal.view));
    transition_clear(&transition);
    location_clear(&here);
    location_clear(&goal);
}

static void history_goes_both_ways_and_forgets_the_oldest(void **state)
{
    (void)state;
    History history = {0};
    Location here;
    location_init(&here);
    for (here.limit = 1; here.limit <= HISTORY_DEPTH + 5; here.limit++) {
        history_leave(&history, &here);
        view_pan(&here.view, HEIGHT, 1, 0);
    }
    assert_false(history_go(&history, true, &here));
    while (history_go(&history, false, &here))
        continue;
    assert_int_equal(here.limit, 6);
    assert_true(history_go(&history, true, &here));
    assert_int_equal(here.limit, 7);
    history_leave(&history, &here);
    assert_false(history_go(&history, true, &here));
    history_clear(&history);
    location_clear(&here);
}

static void every_action_has_a_key_of_its_own(void **state)
{
    (void)state;
    for (int action = ACTION_PAN_LEFT; action <= ACTION_SETTINGS; action++) {
        char key[64];
        action_describe_key((Action)action, key, sizeof key);
        assert_true(key[0] != '\0');
    }
    for (size_t row = 0; row < binding_count; row++)
        for (const Chord *chord = bindings[row].chords; chord < bindings[row].chords + BINDING_KEYS; chord++)
            if (chord->key != SDLK_UNKNOWN)
                assert_int_equal(action_for_key(chord->key, chord->modifiers | KMOD_NUM),
                                 bindings[row].action);
    assert_int_equal(action_for_key(SDLK_EQUALS, KMOD_LSHIFT), ACTION_ZOOM_IN);
    assert_int_equal(action_for_key(SDLK_w, KMOD_RCTRL), ACTION_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speed_does_not_depend_on_the_frame_rate),
        cmocka_unit_test(a_tap_moves_one_whole_step),
        cmocka_unit_test(zooming_to_either_limit_can_be_undone),
        cmocka_unit_test(a_transition_keeps_its_goal_in_view_and_lands_on_it),
        cmocka_unit_test(history_goes_both_ways_and_forgets_the_oldest),
        cmocka_unit_test(every_action_has_a_key_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
