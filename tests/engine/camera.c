#include "render/view/camera.h"
#include "render/view/matrix_parts.h"
#include "tests/check.h"

enum { WAYPOINTS = 4, MOTIONS = 6 };

#define DEEPEST_DOUBLINGS 33219.0 // 1e10000

typedef struct Trial {
    View views[WAYPOINTS];
    Waypoint waypoints[WAYPOINTS];
    Interest interest;
    Camera *camera;
} Trial;

// A place that branches off the last at some depth: far from it, beside it, straight above it or the same.
static void choose_view(uint64_t *seed, View *view, const View *last)
{
    view_copy(view, last);
    double depth = magnitude_log2(last->zoom);
    uint64_t kind = random_bits(seed) % 6;
    double branch = kind == 0 ? 0 : kind == 1 ? depth : random_between(seed, 0, depth);
    view->zoom = magnitude_from_log2(branch);
    if (kind < 4)
        view_pan(view, 1, random_between(seed, -1, 1), random_between(seed, -1, 1));
    double room = random_bits(seed) % 2 ? DEEPEST_DOUBLINGS - branch : 3;
    view->zoom = kind == 5 ? last->zoom : magnitude_from_log2(branch + random_between(seed, 0, room));
    bool is_stretched = random_bits(seed) % 4 == 0;
    view->matrix =
        matrix_from_parts((MatrixParts){.stretch_log2 = is_stretched ? random_between(seed, 0, 2) : 0,
                                        .stretch_angle = random_between(seed, -90, 90),
                                        .rotation = random_between(seed, -180, 180)});
    if (view->is_julia && random_bits(seed) % 2)
        mpfr_set_d(view->julia_re, random_between(seed, -1, 1), MPFR_RNDN);
}

static void trial_open(Trial *trial, uint64_t *seed)
{
    trial->interest.count = 40;
    for (int i = 0; i < trial->interest.count; i++)
        trial->interest.values[i] = random_bits(seed) % 6 == 0;
    for (int i = 0; i < WAYPOINTS; i++) {
        View *view = &trial->views[i];
        view_init(view);
        view->is_julia = random_bits(seed) % 3 == 0;
        choose_view(seed, view, i ? view - 1 : view);
        double length = i ? path_between(view - 1, view).length : 0;
        trial->waypoints[i] = (Waypoint){.view = view,
                                         .seconds = 2 + length / random_between(seed, 1, 8),
                                         .hold = random_bits(seed) % 3 ? 0 : 1,
                                         .easing = (Easing)(random_bits(seed) % EASING_COUNT),
                                         .turns = (int)(random_bits(seed) % 3) - 1,
                                         .interest = random_bits(seed) % 2 ? &trial->interest : NULL};
    }
    Error error;
    trial->camera = camera_open(trial->waypoints, WAYPOINTS, &error);
    assert_ok(trial->camera, error);
}

static void trial_close(Trial *trial)
{
    camera_close(trial->camera);
    for (int i = 0; i < WAYPOINTS; i++)
        view_clear(&trial->views[i]);
}

static void view_at(const Camera *camera, double seconds, View *view)
{
    Pose pose = camera_pose(camera, seconds);
    camera_view(camera, &pose, view);
}

// Speeds from the views alone: across and down in heights, doublings, turns, the stretch and the constant.
static void measure_speeds(const Camera *camera, double seconds, double step, double speeds[MOTIONS])
{
    View from;
    View to;
    view_init(&from);
    view_init(&to);
    view_at(camera, seconds, &from);
    view_at(camera, seconds + step, &to);
    view_locate(&from, 1, to.re, to.im, &speeds[0], &speeds[1]);
    speeds[2] = magnitude_log2(magnitude_divide(to.zoom, from.zoom));
    Matrix change = matrix_multiply(matrix_inverse(from.matrix), to.matrix);
    speeds[3] = atan2(change.yx - change.xy, change.xx + change.yy) / (2 * acos(-1));
    speeds[4] = change.xx - change.yy + change.xy + change.yx;
    speeds[5] = mpfr_get_d(to.julia_re, MPFR_RNDN) - mpfr_get_d(from.julia_re, MPFR_RNDN);
    for (int i = 0; i < MOTIONS; i++)
        speeds[i] /= step;
    view_clear(&to);
    view_clear(&from);
}

// A jump in a value would show as a huge speed on one side.
static void assert_smooth_at(const Camera *camera, double seconds)
{
    const double step = 1e-5;
    double before[MOTIONS];
    double after[MOTIONS];
    measure_speeds(camera, seconds, -step, before);
    measure_speeds(camera, seconds, step, after);
    for (int i = 0; i < MOTIONS; i++)
        assert_near(after[i], before[i], 5e-3);
}

// Where the pose passes from one anchor or source to the other, if it does.
static double find_handover(const Camera *camera, double low, double high, bool of_source)
{
    Pose first = camera_pose(camera, low);
    while (high - low > 1e-7) {
        Pose pose = camera_pose(camera, (low + high) / 2);
        bool is_same = of_source ? pose.source == first.source : pose.anchor == first.anchor;
        *(is_same ? &low : &high) = (low + high) / 2;
    }
    return low;
}

static void the_camera_hits_its_waypoints_and_never_jumps(void **state)
{
    (void)state;
    uint64_t seed = 15;
    View view;
    view_init(&view);
    for (int round = 0; round < 60; round++) {
        Trial trial;
        trial_open(&trial, &seed);
        for (int i = 0; i < WAYPOINTS; i++) {
            double arrival = camera_arrival(trial.camera, i);
            view_at(trial.camera, arrival, &view);
            assert_true(view_equal(&view, &trial.views[i]));
            assert_smooth_at(trial.camera, arrival);
            assert_smooth_at(trial.camera, arrival + trial.waypoints[i].hold);
            if (i == 0)
                continue;
            double start = arrival - trial.waypoints[i].seconds + 1e-6;
            assert_smooth_at(trial.camera, find_handover(trial.camera, start, arrival, false));
            assert_smooth_at(trial.camera, find_handover(trial.camera, start, arrival, true));
            for (int sample = 0; sample < 8; sample++) {
                assert_smooth_at(trial.camera, random_between(&seed, start, arrival));
                assert_smooth_at(trial.camera, arrival + random_between(&seed, -2, 2));
            }
        }
        trial_close(&trial);
    }
    view_clear(&view);
}

static void a_path_keeps_its_nearer_end_in_view(void **state)
{
    (void)state;
    uint64_t seed = 16;
    for (int round = 0; round < 40; round++) {
        Trial trial;
        trial_open(&trial, &seed);
        trial.views[0].matrix = trial.views[1].matrix = matrix_rotation(round);
        Path path = path_between(&trial.views[0], &trial.views[1]);
        for (int sample = 0; sample < 50; sample++) {
            double distance = path_summit(&path) + random_between(&seed, -8, 8);
            PathOffset offset = path_point(&path, fmin(fmax(distance, 0), path.length)).offset;
            assert_true(hypot(offset.re, offset.im) < 0.5 + 1e-9);
            assert_true(offset.depth < 1e-9);
        }
        trial_close(&trial);
    }
}

static void only_a_hold_stops_a_dive_and_a_cut_is_dark(void **state)
{
    (void)state;
    View views[3];
    Waypoint waypoints[3];
    for (int i = 0; i < 3; i++) {
        view_init(&views[i]);
        views[i].zoom = magnitude_from_log2(20 * i);
        views[i].is_julia = i == 0;
        waypoints[i] = (Waypoint){.view = &views[i], .seconds = 10};
    }
    for (int hold = 0; hold < 2; hold++) {
        Error error;
        double speeds[MOTIONS];
        waypoints[1].hold = hold;
        Camera *camera = camera_open(waypoints, 3, &error);
        assert_ok(camera, error);
        assert_near(camera_seconds(camera), 20 + hold, 0);
        measure_speeds(camera, 10, 1e-3, speeds);
        assert_near(speeds[2], hold ? 0 : 2, 1e-3);
        assert_near(camera_pose(camera, find_handover(camera, 0, 10, true)).dimming, 1, 1e-6);
        assert_near(camera_pose(camera, 5).dimming + camera_pose(camera, 0).dimming, 0, 0);
        camera_close(camera);
    }
    for (int i = 0; i < 3; i++)
        view_clear(&views[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_hits_its_waypoints_and_never_jumps),
        cmocka_unit_test(a_path_keeps_its_nearer_end_in_view),
        cmocka_unit_test(only_a_hold_stops_a_dive_and_a_cut_is_dark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
