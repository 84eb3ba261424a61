#include "render/export/background_export.h"
#include "render/export/video/shots.h"
#include "tests/export/support.h"

#include <SDL_timer.h>
#include <stdlib.h>

enum { WIDTH = 64, HEIGHT = 36, FPS = 2, FRAMES = 25 };

static ExportRequest video_request(const Location *location, const char *name, const char *devices)
{
    ExportRequest request = request_for(location, name, WIDTH, HEIGHT, devices);
    request.fps = FPS;
    request.samples = 1;
    request.seconds = (double)FRAMES / FPS;
    return request;
}

static void the_zoom_eases_from_the_home_view_to_the_location(void **state)
{
    (void)state;
    enum { MANY = 600 };
    Location location;
    Location frame;
    View home;
    Error error;
    init_sample_location(&location, true);
    location_init(&frame);
    view_init(&home);
    Film film = {.width = 1920, .height = 1080, .fps = 60, .asked_seconds = MANY / 60.0};
    assert_ok(tour_insert(&film.tour, 0, &location, &error) && film_lay_out(&film, &error), error);
    for (int is_last = 0; is_last < 2; is_last++) {
        const View *expected = is_last ? &location.view : &home;
        double x = 1;
        double y = 1;
        film_location(&film, is_last ? MANY - 1 : 0, &frame);
        view_locate(&frame.view, 1080, expected->re, expected->im, &x, &y);
        assert_near(hypot(x, y), 0, 1e-6);
        assert_near(magnitude_log2(frame.view.zoom), magnitude_log2(expected->zoom), 1e-9);
    }
    double mean_speed = -film_pose(&film, 0, 0).offset.depth / MANY;
    double speed = 0;
    for (int i = 1; i < MANY; i++) {
        double next = film_pose(&film, i, 0).offset.depth - film_pose(&film, i - 1, 0).offset.depth;
        assert_true(next > 0);
        assert_near(next, speed, mean_speed / 50);
        speed = next;
    }
    assert_near(speed, 0, mean_speed / 1000);
    film_clear(&film);
    view_clear(&home);
    location_clear(&frame);
    location_clear(&location);
}

static Placement random_placement(uint64_t *seed, double pixels, double depth)
{
    return (Placement){random_between(seed, -pixels, pixels), random_between(seed, -pixels, pixels),
                       random_between(seed, -depth, 0), random_between(seed, -400, 400)};
}

static void assert_reads_within(const Assembly *job, const MapGeometry *geometry, const BandRange *ranges,
                                int x, int y)
{
    int moments = assemble_moments(job, x, y);
    for (int i = 0; i < moments * MAP_COUNT; i++) {
        int map = i % MAP_COUNT;
        const MapRows *rows = &job->maps[map];
        MapPoint point = assemble_moment(job, x, y, i / MAP_COUNT, moments);
        if (point.coarse_share == (map == MAP_FINE ? 1 : 0))
            continue;
        Footprint print = assemble_footprint(job, rows, point, moments > 1 ? 0 : ASSEMBLE_FILTER_PIXELS);
        int band_rows = geometry->maps[map].band_rows;
        int first_in_ring = (int)((int64_t)ranges[map].first * band_rows % rows->ring_rows);
        const int ends[] = {(int)ceilf(print.row - print.reach), (int)ceilf(print.row + print.reach) - 1};
        for (int end = 0; end < 2; end++) {
            assert_true(ends[end] >= 0 && print.column - print.reach > -1);
            assert_true((print.column + print.reach) * (float)print.stride <= 2 * (float)rows->columns);
            assert_in_range((rows->ring_offset + ends[end] * print.stride - first_in_ring + rows->ring_rows) %
                                rows->ring_rows,
                            0, (ranges[map].last - ranges[map].first + 1) * band_rows - 1);
        }
    }
}

// Every row that a pixel reads must lie in the bands that its frame is said to need.
static void frames_read_only_their_own_bands(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int trial = 0; trial < 600; trial++) {
        int width = (int)exp2(random_between(&seed, 0, 12));
        int height = (int)exp2(random_between(&seed, 0, 12));
        MapFrame frame = {.middle = random_placement(&seed, height / 2.0, 1)};
        MapFrame wider = {.middle = random_placement(&seed, 0, exp2(random_between(&seed, -2, 24)))};
        if (trial % 2)
            frame.smear = random_placement(&seed, height / 8.0, 1);
        MapExtent extent = map_extent_empty(width, height);
        map_extent_add(&extent, &frame);
        map_extent_add(&extent, &wider);
        MapGeometry geometry = map_plan(&extent, 1 + trial % 4, trial % 3 == 0);
        BandRange ranges[MAP_COUNT];
        Assembly job = {0};
        for (int map = 0; map < MAP_COUNT; map++) {
            ranges[map] = map_frame_bands(&geometry, map, &frame);
            job.maps[map].ring_rows =
                (ranges[map].last - ranges[map].first + 5) * geometry.maps[map].band_rows;
        }
        map_place_frame(&geometry, &frame, &job);
        for (int i = 0; i < 44; i++) { // the corners, and then ever nearer to the pole
            double share = i < 4 ? 1 : exp2(-i / 4.0);
            double x = job.pole_x + ((float)(i % 2 * width) - job.pole_x) * share;
            double y = job.pole_y + ((float)(i / 2 % 2 * height) - job.pole_y) * share;
            assert_reads_within(&job, &geometry, ranges, (int)fmin(fmax(x, 0), width - 1),
                                (int)fmin(fmax(y, 0), height - 1));
        }
    }
}

// The step of the samples that a pixel is made from, in pixels.
static double spacing_at(const Assembly *job, double x, double y)
{
    MapPoint point = assemble_point(job, (float)x, (float)y, 0);
    const MapRows *map = &job->maps[point.coarse_share < 1 ? MAP_FINE : MAP_COARSE];
    Footprint print = assemble_footprint(job, map, point, ASSEMBLE_FILTER_PIXELS);
    return print.step * (float)print.stride;
}

// Returns the bytes of the bands that the frame is made from.
static double plan_4k_frame(const MapFrame *frame, size_t sample_bytes, Assembly *job)
{
    Shot shot = {.end = 1, .extent = map_extent_empty(3840, 2160), .travelled = 1};
    map_extent_add(&shot.extent, frame);
    MapGeometry geometry = map_plan(&shot.extent, shot_map_samples(&(Film){0}, &shot, sample_bytes), true);
    double samples = 0;
    for (int map = 0; map < MAP_COUNT; map++) {
        BandRange range = map_frame_bands(&geometry, map, frame);
        job->maps[map].ring_rows = (range.last - range.first + 2) * geometry.maps[map].band_rows;
        samples += (double)job->maps[map].ring_rows * geometry.maps[map].columns;
    }
    map_place_frame(&geometry, frame, job);
    return samples * (double)sample_bytes;
}

static void the_corners_have_as_many_samples_as_the_centre(void **state)
{
    (void)state;
    Assembly job = {0};
    plan_4k_frame(&(MapFrame){0}, 8, &job);
    for (int step = 0; step < 30; step++) {
        double share = exp2(-step / 3.0);
        assert_near(spacing_at(&job, 1920 * (1 + share), 1080 * (1 + share)), 0.375, 0.126);
    }
}

// The workers and CUDA itself need the rest of 12 GB.
static void the_maps_of_a_4k_film_stay_under_8_gb(void **state)
{
    (void)state;
    const MapFrame worst = {.middle = {.pole_x = 0.65 * 2160, .pole_y = 0.37 * 2160}, .smear = {.depth = 1}};
    for (size_t channels = 2; channels <= 13; channels++)
        assert_true(plan_4k_frame(&worst, 4 * channels, &(Assembly){0}) < 8e9);
}

static void frames_agree_with_stills(void **state)
{
    (void)state;
    Location location;
    Error error;
    init_sample_location(&location, true);
    assert_ok(location_edit(&location, &(LocationEdit){.rotate = "30"}, &error), error);
    location.colouring.light = 0.7; // which shows whether the distances point the right way
    location.colouring.cycle_speed = 0.1;
    ExportRequest request = video_request(&location, "agree.png", "cpu");
    request.samples = 2;
    request.seconds = 7.0 / FPS;
    assert_int_equal(make_video(&request).frames, 7);
    for (int frame = 0; frame < 7; frame++)
        assert_near(frame_error(frame_file("agree", frame), "cpu"), 0, 8);
    assert_true(png_difference(frame_file("agree", 3), frame_file("agree", 4)) > 24);
    location_clear(&location);
}

static void frames_do_not_depend_on_shards_or_workers(void **state)
{
    (void)state;
    Location location;
    init_sample_location(&location, true);
    ExportRequest whole = video_request(&location, "whole.png", "cpu");
    ExportRequest shared = video_request(&location, "shared-%05d.png", "cpu,cpu");
    make_video(&whole);
    shared.shard = (Shard){1, 3};
    int made = make_video(&shared).frames;
    assert_in_range(made, 1, FRAMES / 2);
    shared.shard = (Shard){0};
    assert_int_equal(make_video(&shared).frames, FRAMES - made);
    for (int frame = 0; frame < FRAMES; frame++)
        assert_same_files(frame_file("whole", frame), frame_file("shared", frame));
    assert_int_equal(platform_path_facts(scratch_path("shared-%05d.png.parts")).kind, PATH_MISSING);
    location_clear(&location);
}

static void a_job_spares_an_earlier_videos_frames(void **state)
{
    (void)state;
    Location location;
    init_sample_location(&location, false);
    ExportRequest request = video_request(&location, "taken.png", "cpu");
    request.seconds = 1;
    scratch_file("taken-00000.png", "earlier");
    Error error;
    ExportReport report;
    ExportJob *job = export_job_start(EXPORT_VIDEO, &request, &error);
    location_clear(&location);
    assert_ok(job && export_job_finish(job, &report, &error), error);
    assert_string_equal(report.path, frame_file("taken-2", 0));
    assert_file_holds(frame_file("taken", 0), "earlier");
}

#ifndef _WIN32
static void a_job_with_a_hung_ffmpeg_can_be_cancelled(void **state)
{
    (void)state;
    Error error;
    const char *chmod[] = {"/bin/chmod", "+x",
                           scratch_file("ffmpeg", "#!/bin/sh\n: >\"$0.hung\"\nexec /bin/sleep 1000\n"), NULL};
    Child *child = child_start(chmod, CHILD_OUTPUT, &error);
    assert_ok(child && child_finish(child, &error), error);
    SDL_setenv("PATH", scratch_folder(), 1);
    Location location;
    init_sample_location(&location, false);
    ExportRequest request = video_request(&location, "hung.mp4", "cpu");
    ExportJob *job = export_job_start(EXPORT_VIDEO, &request, &error);
    location_clear(&location);
    assert_ok(job, error);
    while (platform_path_facts(scratch_path("ffmpeg.hung")).kind == PATH_MISSING &&
           !export_job_status(job).is_done)
        SDL_Delay(1);
    export_job_cancel(job);
    bool has_hung = platform_path_facts(scratch_path("ffmpeg.hung")).kind == PATH_FILE;
    ExportReport report;
    assert_false(export_job_finish(job, &report, &error));
    assert_true(has_hung);
    assert_int_equal(error.kind, ERROR_CANCELLED);
    assert_int_equal(platform_path_facts(scratch_path("hung.mp4.parts")).kind, PATH_MISSING);
}
#endif

static void shards_are_read_from_text_and_from_launchers(void **state)
{
    (void)state;
    Shard shard;
    Error error;
    assert_ok(shard_parse("2/5", &shard, &error), error);
    assert_true(shard.index == 2 && shard.count == 5);
    assert_ok(shard_parse("5/5", &shard, &error), error);
    assert_int_equal(shard.index, 0);
    const char *bad[] = {"", "3", "6/5", "-1/5", "0/0", "1/2/3", "1/", "/2", "1/99999999999", "a/b"};
    for (size_t i = 0; i < SDL_arraysize(bad); i++)
        assert_false(shard_parse(bad[i], &shard, &error));

    SDL_setenv("SLURM_ARRAY_TASK_MIN", "1", 1);
    SDL_setenv("SLURM_ARRAY_TASK_ID", "4", 1);
    SDL_setenv("SLURM_ARRAY_TASK_COUNT", "4", 1);
    SDL_setenv("OMPI_COMM_WORLD_RANK", "1", 1);
    SDL_setenv("OMPI_COMM_WORLD_SIZE", "2", 1);
    assert_ok(shard_parse("auto", &shard, &error), error);
    assert_true(shard.index == 7 && shard.count == 8);
    SDL_setenv("SLURM_ARRAY_TASK_ID", "9", 1); // an array with gaps
    assert_false(shard_parse("auto", &shard, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_zoom_eases_from_the_home_view_to_the_location),
        cmocka_unit_test(frames_read_only_their_own_bands),
        cmocka_unit_test(the_corners_have_as_many_samples_as_the_centre),
        cmocka_unit_test(the_maps_of_a_4k_film_stay_under_8_gb),
        cmocka_unit_test(frames_agree_with_stills),
        cmocka_unit_test(frames_do_not_depend_on_shards_or_workers),
        cmocka_unit_test(a_job_spares_an_earlier_videos_frames),
#ifndef _WIN32
        cmocka_unit_test(a_job_with_a_hung_ffmpeg_can_be_cancelled),
#endif
        cmocka_unit_test(shards_are_read_from_text_and_from_launchers),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
