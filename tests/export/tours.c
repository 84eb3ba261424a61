// Tours laid out in time, and their frames.
#include "render/export/video/shots.h"
#include "render/tour/interest.h"
#include "tests/export/support.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 48, HEIGHT = 28, FPS = 4, FRAMES = 52 };

// Slowly out, fast across to another place, and through a cut to a Julia set whose constant then moves.
static const char journey[] =
    "pace = 'even'\n"
    "[[keyframe]]\nre = '0'\nim = '1'\nzoom = '1e9'\niterations = 150\n"
    "[[keyframe]]\nzoom = '8e8'\nseconds = 3\nturns = 1\nhold = 1\npalette = 'Ember'\n"
    "caption = 'Here'\n"
    "[[keyframe]]\nre = '-2'\nim = '0'\nzoom = '1e4'\nseconds = 4\n"
    "[[keyframe]]\nre = '0'\nzoom = '1.3'\njulia = '0.4,0.3'\nseconds = 3\n"
    "[[keyframe]]\njulia = '0.5,0.2'\nseconds = 2\n";

static Tour tour;
static Timeline timeline;
static Error error;

static void open_tour(const char *text)
{
    assert_ok(tour_from_text(&tour, text, strlen(text), NULL, &error), error);
}

static void lay_out(double seconds)
{
    timeline_close(&timeline);
    assert_ok(timeline_open(&timeline, &tour, seconds, 0, &error), error);
}

static int clear_tour(void **state)
{
    (void)state;
    timeline_close(&timeline);
    tour_clear(&tour);
    return 0;
}

static ExportRequest tour_request(const char *name, const char *devices)
{
    ExportRequest request = request_for(NULL, name, WIDTH, HEIGHT, devices);
    request.tour = &tour;
    request.fps = FPS;
    request.samples = 4; // even where the film is fast
    return request;
}

static void a_length_stretches_the_legs_and_spares_the_holds(void **state)
{
    (void)state;
    open_tour(journey);
    lay_out(0);
    assert_near(timeline.seconds, 13, 0);
    lay_out(25);
    assert_near(camera_arrival(timeline.camera, 1), 6, 1e-12);
    assert_near(camera_departure(timeline.camera, 1), 7, 1e-12);
    lay_out(0.5); // less than the hold
    assert_near(timeline.seconds, 0.5, 1e-12);
}

static void captions_and_fades_come_at_their_times(void **state)
{
    (void)state;
    open_tour(journey);
    tour.fade_in = tour.fade_out = 1;
    lay_out(0);
    double opacity = 0;
    assert_string_equal(timeline_caption(&timeline, 3.5, &opacity), "Here");
    assert_near(opacity, 1, 0);
    assert_null(timeline_caption(&timeline, 1, &opacity));
    assert_null(timeline_caption(&timeline, 6, &opacity));
    assert_near(timeline_dimming(&timeline, 0) + timeline_dimming(&timeline, 13), 2, 0);
    assert_near(timeline_dimming(&timeline, 1), 0, 0);
}

static double speed_at_zoom(double zoom)
{
    double depth = log2(zoom) - magnitude_log2(tour.keyframes[0].location.view.zoom);
    double seconds = 0;
    while (camera_pose(timeline.camera, seconds).travelled < depth)
        seconds += 0.01;
    return camera_pose(timeline.camera, seconds + 0.01).travelled -
           camera_pose(timeline.camera, seconds).travelled;
}

// The way runs down the spiral at i, and turns aside at 1e12 to a minibrot of period 33.
static void automatic_pacing_hurries_down_a_spiral_and_slows_at_a_minibrot(void **state)
{
    (void)state;
    open_tour("[[keyframe]]\nre = '4.0868430802549174079e-13'\nim = '0.99999999999877724896381398540727'\n"
              "iterations = 3000\n[[keyframe]]\nzoom = '2.66e23'\nseconds = 100\neasing = 'linear'\n");
    assert_ok(tour_measure_interest(&tour, 1, NULL, &error), error);
    lay_out(0);
    assert_near(timeline.seconds, 100, 0);
    assert_true(speed_at_zoom(1e6) > 2 * speed_at_zoom(1e23));
    tour.pace = PACE_EVEN;
    lay_out(0);
    assert_near(speed_at_zoom(1e6), speed_at_zoom(1e23), 1e-9);
}

// Returns how many times the way of making frames changes.
static int compare_both_sides_of_each_join(const char *stem)
{
    Film film = {.tour = tour, .width = WIDTH, .height = HEIGHT, .fps = FPS};
    Shots shots = {0};
    assert_ok(film_lay_out(&film, &error) && shots_plan(&shots, &film, &error), error);
    int changes = 0;
    for (const Shot *shot = shots.list; shot < shots.list + shots.count; shot++) {
        changes += shot > shots.list && shot->uses_map != shot[-1].uses_map;
        const int frames[] = {shot->first, (shot->first + shot->end) / 2, shot->end - 1};
        for (size_t i = 0; i < SDL_arraysize(frames); i++)
            if (film_dimming(&film, frames[i]) == 0)
                assert_near(frame_error(frame_file(stem, frames[i]), "cpu"), 0, 12);
    }
    shots_clear(&shots);
    timeline_close(&film.timeline);
    return changes;
}

static void assert_frame_shows(const char *path, const Location *keyframe)
{
    Location location;
    location_init(&location);
    assert_ok(location_load(&location, path, NULL, &error), error);
    double x = 1;
    double y = 1;
    view_locate(&location.view, HEIGHT, keyframe->view.re, keyframe->view.im, &x, &y);
    assert_near(hypot(x, y), 0, 1e-6);
    assert_near(magnitude_log2(location.view.zoom), magnitude_log2(keyframe->view.zoom), 1e-9);
    assert_true(view_same_set(&location.view, &keyframe->view));
    assert_true(palette_equal(&location.colouring.layers[0].palette, &keyframe->colouring.layers[0].palette));
    location_clear(&location);
}

static void frames_agree_with_stills_however_the_work_is_shared(void **state)
{
    (void)state;
    open_tour(journey);
    ExportRequest whole = tour_request("whole.png", "cpu");
    assert_int_equal(make_video(&whole).frames, FRAMES);
    assert_true(compare_both_sides_of_each_join("whole") > 0);
    const int arrivals[] = {0, 3 * FPS, 8 * FPS, 11 * FPS, FRAMES - 1};
    for (int i = 0; i < tour.count; i++)
        assert_frame_shows(frame_file("whole", arrivals[i]), &tour.keyframes[i].location);

    ExportRequest shared = tour_request("shared.png", "cpu,cpu");
    shared.shard = (Shard){1, 3};
    int made = make_video(&shared).frames;
    shared.shard = (Shard){0};
    assert_int_equal(make_video(&shared).frames, FRAMES - made);
    assert_in_range(made, 1, FRAMES / 2);
    for (int frame = 0; frame < FRAMES; frame++)
        assert_same_files(frame_file("whole", frame), frame_file("shared", frame));

    ExportRequest range = tour_request("range.png", "cpu");
    range.from_seconds = 2;
    range.to_seconds = 6;
    assert_int_equal(make_video(&range).frames, 4 * FPS);
    for (int frame = 2 * FPS; frame < 6 * FPS; frame++)
        assert_same_files(frame_file("whole", frame), frame_file("range", frame));
}

static void stripes_look_as_they_do_in_a_still(void **state)
{
    (void)state;
    open_tour("[[keyframe]]\nre = '0'\nim = '1'\nzoom = 1000\niterations = 40\n");
    layer_set_source(&tour.keyframes[0].location.colouring.layers[0], SOURCE_STRIPES);
    ExportRequest request = tour_request("stripes.png", "cpu");
    request.seconds = 0.5;
    make_video(&request);
    assert_near(frame_error(frame_file("stripes", 1), "cpu"), 0, 8);
}

static void blur_on_a_straight_leg_costs_no_iteration(void **state)
{
    (void)state;
    open_tour("[[keyframe]]\nre = '0'\nim = '1'\nzoom = 1000\niterations = 100\n"
              "[[keyframe]]\nzoom = 1500\nseconds = 3\nturns = 1\n");
    ExportRequest sharp = tour_request("sharp.png", "cpu");
    ExportRequest blurred = tour_request("blurred.png", "cpu");
    uint64_t samples = make_video(&sharp).samples;
    tour.shutter = 0.5;
    assert_near((double)make_video(&blurred).samples / (double)samples, 1, 0.05);
    assert_true(png_difference(frame_file("sharp", 6), frame_file("blurred", 6)) > 10);
    assert_near(png_difference(frame_file("sharp", 0), frame_file("blurred", 0)), 0, 1); // at rest
}

#define tour_test(test) cmocka_unit_test_teardown(test, clear_tour)

int main(void)
{
    const struct CMUnitTest tests[] = {
        tour_test(a_length_stretches_the_legs_and_spares_the_holds),
        tour_test(captions_and_fades_come_at_their_times),
        tour_test(automatic_pacing_hurries_down_a_spiral_and_slows_at_a_minibrot),
        tour_test(frames_agree_with_stills_however_the_work_is_shared),
        tour_test(stripes_look_as_they_do_in_a_still),
        tour_test(blur_on_a_straight_leg_costs_no_iteration),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
