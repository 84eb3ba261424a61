#include "render/engine/patch_grid.h"
#include "render/export/background_export.h"
#include "render/export/screenshot.h"
#include "render/formats/picture_writer.h"
#include "tests/export/support.h"

#include <SDL_timer.h>
#include <string.h>

enum { WIDTH = 151, HEIGHT = 333, PIXELS = WIDTH * HEIGHT }; // neither fills its last patch

static Location shallow, deep;

static int set_up(void **state)
{
    init_sample_location(&shallow, false);
    init_sample_location(&deep, true);
    return scratch_setup(state);
}

static int tear_down(void **state)
{
    location_clear(&shallow);
    location_clear(&deep);
    return scratch_teardown(state);
}

// The whole picture's samples, with no bands.
static Sample *compute_whole(const Location *location, bool distance)
{
    Error error;
    Scene scene = location_scene(location, WIDTH, HEIGHT);
    Worker *worker = worker_open(&(WorkerOptions){.device = DEVICE_CPU, .fp64 = FP64_OFF}, &error);
    assert_ok(worker, error);
    Reference *reference = reference_create(&scene, NULL, &error);
    assert_ok(reference, error);
    SamplePlanes planes;
    assert_ok(planes_create(worker_queue(worker), PIXELS,
                            features_for_limit(scene.limit) | (distance ? FEATURE_DISTANCE : 0),
                            MEMORY_DEVICE, &planes, &error),
              error);
    assert_ok(picture_compute(worker, &scene, reference, &planes, NULL, NULL, &error), error);
    Sample *samples = calloc(PIXELS, sizeof *samples);
    for (size_t i = 0; i < PIXELS; i++)
        samples[i] = sample_load(&planes, i);
    planes_destroy(worker_queue(worker), MEMORY_DEVICE, &planes);
    worker_close(worker);
    reference_release(reference);
    return samples;
}

static void counts_are_the_engines_whatever_the_bands_and_workers(void **state)
{
    (void)state;
    const char *devices[] = {"cpu", "cpu,cpu,cpu", "cpu,cpu"};
    const int band_rows[] = {0, 64, 128};
    for (int is_deep = 0; is_deep < 2; is_deep++) {
        const Location *location = is_deep ? &deep : &shallow;
        Sample *whole = compute_whole(location, false);
        for (size_t i = 0; i < SDL_arraysize(devices); i++) {
            ExportRequest request = request_for(location, "counts.npy", WIDTH, HEIGHT, devices[i]);
            request.band_rows = band_rows[i];
            make_still(&request);
            uint64_t *counts = read_npy(request.path, WIDTH, HEIGHT, 4);
            for (int pixel = 0; pixel < PIXELS; pixel++)
                assert_int_equal(counts[pixel], whole[pixel].count);
            free(counts);
        }
        free(whole);
    }
}

static void a_png_holds_the_colour_rule_and_its_location(void **state)
{
    (void)state;
    ExportRequest request = request_for(&shallow, "rule.png", WIDTH, HEIGHT, "cpu");
    request.band_rows = 64;
    make_still(&request);
    Location saved;
    Error error;
    location_init(&saved);
    assert_ok(location_load(&saved, request.path, NULL, &error), error);
    assert_int_equal(saved.limit, shallow.limit);
    assert_int_not_equal(saved.colouring.fit.base, 0);

    static Rgb table[COLOUR_TABLE_SIZE];
    ColourRule rule;
    palette_bake(&saved.colouring.layers[0].palette, table);
    colouring_rule(&saved.colouring, WIDTH, HEIGHT, &rule);
    Sample *whole = compute_whole(&shallow, colouring_features(&saved.colouring));
    Image image = read_png(request.path);
    for (int i = 0; i < PIXELS; i++) {
        Rgb value = colour_encode(&rule, light_of_sample(&rule, table, whole[i], 1), i % WIDTH, i / WIDTH);
        assert_near(image.values[3 * i], value.r * 255, 0.501);
        assert_near(image.values[3 * i + 1], value.g * 255, 0.501);
        assert_near(image.values[3 * i + 2], value.b * 255, 0.501);
    }
    free(image.values);
    free(whole);
    location_clear(&saved);

    ExportRequest wide = request_for(&shallow, "wide.png", WIDTH, HEIGHT, "cpu");
    wide.bits = 16;
    make_still(&wide);
    double difference = png_difference(request.path, wide.path); // rounding and dither alone
    assert_true(difference > 0.1 && difference < 0.6);
}

// The average in linear light over squares of a larger picture.
static double error_against_average(const char *path, const Image *large, int scale)
{
    Image image = read_png(path);
    double sum = 0;
    for (int i = 0; i < 3 * image.width * image.height; i++) {
        int x = i / 3 % image.width * scale;
        int y = i / 3 / image.width * scale;
        float light = 0;
        for (int k = 0; k < scale * scale; k++)
            light += srgb_decode(large->values[3 * ((y + k / scale) * large->width + x + k % scale) + i % 3] /
                                 255);
        sum += pow(image.values[i] - 255 * srgb_encode(light / (float)(scale * scale)), 2);
    }
    free(image.values);
    return sqrt(sum / (3 * image.width * image.height));
}

static void antialiasing_approaches_the_average_with_fewer_samples(void **state)
{
    (void)state;
    enum { SIDE = 128, SCALE = 6, SAMPLES = 16 };
    Location location;
    Error error;
    location_init(&location);
    assert_ok(location_edit(&location, &(LocationEdit){.zoom = "1", .iterations = "60"}, &error), error);
    location.colouring.layers[0].mapping = MAPPING_LOG;
    location.colouring.layers[0].density = 0.2;
    location.colouring.light = location.colouring.outline = 0;
    ExportRequest large = request_for(&location, "large.png", SIDE * SCALE, SIDE * SCALE, "cpu");
    ExportRequest rough = request_for(&location, "rough.png", SIDE, SIDE, "cpu");
    ExportRequest smooth = request_for(&location, "smooth.png", SIDE, SIDE, "cpu");
    smooth.samples = SAMPLES;
    make_still(&large);
    make_still(&rough);
    uint64_t samples = make_still(&smooth).samples;
    assert_in_range(samples, 2 * SIDE * SIDE, SAMPLES * SIDE * SIDE / 2);
    Image truth = read_png(large.path);
    double rough_error = error_against_average(rough.path, &truth, SCALE);
    assert_near(error_against_average(smooth.path, &truth, SCALE), 0, rough_error / 3);
    free(truth.values);
    location_clear(&location);
}

static void antialiased_pictures_do_not_depend_on_bands_or_shards(void **state)
{
    (void)state;
    Location automatic;
    init_sample_location(&automatic, true);
    automatic.limit = LOCATION_AUTOMATIC_LIMIT;
    ExportRequest whole = request_for(&automatic, "whole.png", WIDTH, HEIGHT, "cpu");
    ExportRequest shared = request_for(&automatic, "shared.png", WIDTH, HEIGHT, "cpu,cpu");
    whole.samples = shared.samples = 3;
    shared.band_rows = 64;
    make_still(&whole);
    for (int index = 2; index >= 0; index--) {
        shared.shard = (Shard){index, 3};
        assert_string_equal(make_still(&shared).work_folder, scratch_path("shared.png.parts"));
        assert_int_equal(platform_path_facts(shared.path).kind, PATH_MISSING);
    }
    shared.shard = (Shard){0};
    assert_int_equal(make_still(&shared).samples, 0);
    assert_same_files(whole.path, shared.path);
    assert_int_equal(platform_path_facts(scratch_path("shared.png.parts")).kind, PATH_MISSING);
    location_clear(&automatic);
}

static bool damage_part(void *context, const char *name)
{
    char path[PATH_CAPACITY];
    Error error;
    if (!strstr(name, "-000002.part"))
        return true;
    assert_ok(path_join(path, context, name, &error), error);
    FILE *file = platform_open(path, "r+b");
    assert_true(file && platform_seek(file, 100) && fputs("damage", file) >= 0 && fclose(file) == 0);
    return false;
}

static void a_last_run_makes_the_parts_that_are_missing_or_damaged(void **state)
{
    (void)state;
    char folder[PATH_CAPACITY];
    SDL_strlcpy(folder, scratch_path("work/in/here"), sizeof folder);
    ExportRequest whole = request_for(&shallow, "whole.npy", WIDTH, HEIGHT, "cpu");
    ExportRequest resumed = request_for(&shallow, "resumed.npy", WIDTH, HEIGHT, "cpu");
    ExportRequest other = request_for(&deep, "resumed.npy", WIDTH, HEIGHT, "cpu");
    resumed.work_folder = other.work_folder = folder;
    resumed.band_rows = other.band_rows = 64;
    resumed.shard = (Shard){0, 2};
    other.shard = (Shard){1, 2}; // another view's parts, which must not be taken
    make_still(&resumed);
    make_still(&other);
    assert_true(platform_list_folder(folder, damage_part, folder));
    resumed.shard = (Shard){0};
    assert_int_equal(make_still(&resumed).samples, WIDTH * (HEIGHT - 2 * 64));
    make_still(&whole);
    assert_same_files(whole.path, resumed.path);
    assert_int_equal(count_folder_entries(folder), 4); // the other view's choices and three parts
}

static void parts_made_with_another_image_of_the_same_name_are_not_taken(void **state)
{
    (void)state;
    char folder[PATH_CAPACITY];
    SDL_strlcpy(folder, scratch_path("textured"), sizeof folder);
    Location textured;
    init_sample_location(&textured, false);
    layer_set_source(&textured.colouring.layers[0], SOURCE_TEXTURE);
    ExportRequest request = request_for(&textured, "textured.png", 16, 128, "cpu");
    request.work_folder = folder;
    request.band_rows = 64;
    // A shard with the first image; a last run with an edited one; and one with the first again.
    for (int round = 0; round < 3; round++) {
        Error error;
        const uint8_t pixel[4] = {round == 1 ? 200 : 0, 90, 90, 255};
        textured.colouring.texture = texture_make("image.png", pixel, 1, 1, &error);
        assert_non_null(textured.colouring.texture);
        request.shard = (Shard){0, round == 0 ? 2 : 0};
        assert_int_equal(make_still(&request).samples, 16 * (round == 1 ? 128 : 64));
    }
    location_clear(&textured);
}

typedef struct Rival {
    const ExportRequest *request;
    const char *activity; // of the first export, during which the rival runs from start to end
    bool has_run;
} Rival;

static bool run_rival(void *context, const char *activity, double share)
{
    Rival *rival = context;
    if (!rival->has_run && share > 0 && strcmp(activity, rival->activity) == 0) {
        rival->has_run = true;
        make_still(rival->request);
    }
    return true;
}

static void equal_exports_share_a_work_folder(void **state)
{
    (void)state;
    char folder[PATH_CAPACITY];
    SDL_strlcpy(folder, scratch_path("both"), sizeof folder);
    static const char *const activities[] = {"checking parts", "joining parts"};
    for (size_t i = 0; i < SDL_arraysize(activities); i++) {
        ExportRequest first = request_for(&shallow, "first.npy", WIDTH, HEIGHT, "cpu");
        ExportRequest second = request_for(&shallow, "second.npy", WIDTH, HEIGHT, "cpu");
        first.work_folder = second.work_folder = folder;
        first.band_rows = second.band_rows = 64;
        Rival rival = {&second, activities[i], false};
        ExportReport report;
        Error error;
        assert_ok(export_still(&first, &(Progress){run_rival, &rival}, &report, &error), error);
        assert_true(rival.has_run);
        assert_same_files(first.path, second.path);
        assert_int_equal(platform_path_facts(folder).kind, PATH_MISSING);
    }
}

static void bad_requests_are_refused_before_any_work(void **state)
{
    (void)state;
    ExportRequest good = request_for(&shallow, "refused.png", 8, 8, "cpu");
    ExportRequest bad[] = {good, good, good, good, good, good, good};
    bad[0].width = 0;
    bad[1].height = SCENE_MAX_SIDE + 1;
    bad[2].samples = -1;
    bad[3].bits = 12;
    bad[4].shard = (Shard){2, 2};
    bad[5].path = scratch_path("picture.gif");
    bad[6].path = scratch_path("no-such-folder/picture.png");
    for (size_t i = 0; i < SDL_arraysize(bad); i++) {
        ExportReport report;
        Error error;
        assert_false(export_still(&bad[i], NULL, &report, &error));
        assert_int_equal(error.kind, ERROR_BAD_INPUT);
        assert_true(report.start_ms == 0);
    }
}

static void a_job_runs_in_the_background_and_never_replaces_a_file(void **state)
{
    (void)state;
    ExportRequest direct = request_for(&shallow, "direct.png", WIDTH, HEIGHT, "cpu");
    ExportRequest request = request_for(&shallow, "job.png", WIDTH, HEIGHT, "cpu");
    request.keep_existing = true;
    scratch_file("job.png", "earlier");
    make_still(&direct);
    Error error;
    ExportJob *job = export_job_start(EXPORT_STILL, &request, &error);
    assert_ok(job, error);
    while (!export_job_status(job).is_done)
        SDL_Delay(1);
    ExportReport report;
    assert_ok(export_job_finish(job, &report, &error), error);
    assert_string_equal(path_name(report.path), "job-2.png");
    assert_same_files(report.path, direct.path);
    assert_file_holds(request.path, "earlier");
}

static void a_cancelled_job_leaves_nothing(void **state)
{
    (void)state;
    ExportRequest request = request_for(&deep, "endless.png", 1000, SCENE_MAX_SIDE, "cpu");
    request.band_rows = 64;
    scratch_file("endless.png", "earlier");
    int entries = count_folder_entries(scratch_folder());
    Error error;
    ExportJob *job = export_job_start(EXPORT_STILL, &request, &error);
    assert_ok(job, error);
    for (ExportStatus status = {0}; !status.is_done && !(status.seconds_left > 0); SDL_Delay(5))
        status = export_job_status(job);
    export_job_cancel(job);
    ExportReport report;
    assert_false(export_job_finish(job, &report, &error));
    assert_int_equal(error.kind, ERROR_CANCELLED);
    assert_file_holds(request.path, "earlier");
    assert_int_equal(count_folder_entries(scratch_folder()), entries);
}

static void screenshots_keep_their_pixels_and_never_collide(void **state)
{
    (void)state;
    enum { ACROSS = 37, DOWN = 35, SHOTS = 3 };
    uint8_t bytes[DOWN][ACROSS][4];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof bytes; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)random_bits(&seed);
    ScreenshotPixels pixels = {&bytes[0][0][0], ACROSS, DOWN, 4, true};
    Error error;
    Screenshot *shots[SHOTS];
    for (int i = 0; i < SHOTS; i++) {
        shots[i] = screenshot_start(&pixels, &deep, scratch_path("shots"), &error);
        assert_ok(shots[i], error);
    }
    char path[PATH_CAPACITY];
    for (int i = 0; i < SHOTS; i++)
        assert_ok(screenshot_finish(shots[i], path, &error), error);
    assert_int_equal(count_folder_entries(scratch_path("shots")), SHOTS);
    Image image = read_png(path);
    for (int i = 0; i < 3 * ACROSS * DOWN; i++)
        assert_int_equal((int)image.values[i], bytes[DOWN - 1 - i / 3 / ACROSS][i / 3 % ACROSS][i % 3]);
    free(image.values);

    Screenshot *doomed = screenshot_start(&pixels, &deep, scratch_file("not-a-folder", ""), &error);
    assert_ok(doomed, error);
    assert_false(screenshot_finish(doomed, path, &error));
    assert_non_null(strstr(error.text, "not-a-folder"));
}

static void an_exr_is_recoloured_without_iterating(void **state)
{
    (void)state;
    if (!MANDELSCOPE_EXR)
        skip();
    Location lit;
    init_sample_location(&lit, false);
    lit.colouring.light = lit.colouring.outline = 0.5;
    ExportRequest raw = request_for(&lit, "raw.exr", WIDTH, HEIGHT, "cpu");
    raw.samples = 2; // the raw channels hold the first
    make_still(&raw);
    Error error;
    assert_ok(location_load(&lit, raw.path, NULL, &error), error);
    palette_builtin(1, &lit.colouring.layers[0].palette);
    ExportRequest fresh = request_for(&lit, "fresh.png", WIDTH, HEIGHT, "cpu");
    ExportRequest recoloured = request_for(&lit, "recoloured.png", 1, 1, "cpu");
    recoloured.raw_path = raw.path;
    recoloured.band_rows = 128;
    make_still(&fresh);
    assert_true(make_still(&recoloured).start_ms == 0);
    assert_same_files(fresh.path, recoloured.path);

    ExportRequest in_place = recoloured;
    in_place.path = raw.path;
    make_still(&in_place);
    make_still(&recoloured);
    assert_same_files(fresh.path, recoloured.path);

    lit.colouring.fit = (ColourFit){0}; // as in another program's file
    make_still(&recoloured);
    assert_near(png_difference(fresh.path, recoloured.path), 0, 12);
    location_clear(&lit);
}

static void write_row(const char *path, const Raster *raster, const void *row)
{
    Writer writer;
    Piece piece = {0};
    Error error;
    assert_ok(raster_encode(raster, row, 1, 0, &piece, &error) &&
                  writer_open(&writer, path, raster, &error) && writer_append(&writer, &piece, 1, &error) &&
                  writer_commit(&writer, false, &error),
              error);
    writer_discard(&writer);
    free(piece.bytes);
}

static void an_exr_holds_the_channels_in_use_and_others_are_computed(void **state)
{
    (void)state;
    if (!MANDELSCOPE_EXR)
        skip();
    static const int sources[] = {SOURCE_STRIPES, SOURCE_TRAP_CROSS, SOURCE_PHASE, SOURCE_MULTIPLIER};
    Location layered;
    init_sample_location(&layered, false);
    Colouring *colouring = &layered.colouring;
    for (int i = 0; i < COLOUR_MAX_LAYERS; i++) {
        colouring_add_layer(colouring);
        layer_set_source(&colouring->layers[i], sources[i]);
    }
    ExportRequest raw = request_for(&layered, "layers.exr", 40, 150, "cpu");
    make_still(&raw);
    Error error;
    assert_ok(location_load(&layered, raw.path, NULL, &error), error);
    // As it was saved; with other stripes; and with a channel that it lacks.
    for (int round = 0; round < 3; round++) {
        Colouring before = *colouring;
        colouring->stripes += round == 1 ? 1 : round == 2 ? -1 : 0;
        layer_set_source(&colouring->layers[1], round == 2 ? SOURCE_TRIANGLE : SOURCE_TRAP_CROSS);
        colouring_inherit_fit(colouring, &before);
        ExportRequest fresh = request_for(&layered, "fresh.png", 40, 150, "cpu,cpu");
        ExportRequest again = request_for(&layered, "again.png", 1, 1, "cpu");
        fresh.band_rows = 64;
        again.raw_path = raw.path;
        make_still(&fresh);
        assert_int_equal(make_still(&again).samples > 0, round > 0);
        assert_true(png_difference(fresh.path, again.path) == 0);
    }
    location_clear(&layered);
}

// Its count is one lower, and its DEY points up.
static void kalles_fraktalers_exr_is_read_in_our_terms(void **state)
{
    (void)state;
    if (!MANDELSCOPE_EXR)
        skip();
    Location lit;
    init_sample_location(&lit, false);
    lit.colouring.light = 1;
    lit.colouring.light_angle = 90;
    lit.colouring.layers[0].mapping = MAPPING_LINEAR;
    lit.colouring.layers[0].density = 0.1;
    const char *const pictures[] = {"ours.png", "theirs.png"};
    for (int theirs = 0; theirs < 2; theirs++) {
        Raster raster = {1,
                         1,
                         pixel_format_make(PIXELS_EXR, FEATURE_DISTANCE),
                         100,
                         theirs ? "Re: 0\r\nIm: 0\r\nVersion: 2150200\r\n" : "MandelscopeFormat: 1\r\n",
                         0,
                         0};
        uint32_t row[8] = {0};
        put_sample(
            raster.format, (uint8_t *)row, 1, 0,
            (Sample){.count = theirs ? 6 : 7, .fraction = 0.5f, .distance_y = theirs ? -0.01f : 0.01f});
        write_row(scratch_path("lit.exr"), &raster, row);
        ExportRequest request = request_for(&lit, pictures[theirs], 1, 1, "cpu");
        request.raw_path = scratch_path("lit.exr");
        make_still(&request);
    }
    assert_true(png_difference(scratch_path(pictures[0]), scratch_path(pictures[1])) == 0);
    location_clear(&lit);
}

// Counts near the powers of two, which no test could wait for, are written as the kernels write them.
static void great_counts_survive_the_exr_and_its_bias(void **state)
{
    (void)state;
    if (!MANDELSCOPE_EXR)
        skip();
    const uint64_t top = UINT64_C(1) << 32;
    const uint64_t counts[] = {0,          1,       top / 2, top - 1026,     top - 1025,
                               top - 1024, top - 1, top,     SCENE_MAX_LIMIT};
    enum { COUNT = SDL_arraysize(counts), NARROW_COUNT = 4 };
    for (int wide = 0; wide < 2; wide++) {
        int width = wide ? COUNT : NARROW_COUNT;
        Raster raster = {width,
                         1,
                         pixel_format_make(PIXELS_EXR, FEATURE_DISTANCE | (wide ? FEATURE_WIDE_COUNT : 0)),
                         counts[width - 1],
                         "MandelscopeFormat: 1",
                         0,
                         0};
        uint32_t row[COUNT * 8] = {0};
        for (int x = 0; x < width; x++)
            put_sample(raster.format, (uint8_t *)row, width, x,
                       (Sample){.count = counts[x], .fraction = x ? 0.5f : FRACTION_INSIDE});
        write_row(scratch_path("great.exr"), &raster, row);

        ExportRequest request = request_for(&shallow, "great.npy", 1, 1, "cpu");
        request.raw_path = scratch_path("great.exr");
        make_still(&request);
        uint64_t *read = read_npy(request.path, width, 1, wide ? 8 : 4);
        assert_memory_equal(read, counts, (size_t)width * sizeof *read);
        free(read);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_the_engines_whatever_the_bands_and_workers),
        cmocka_unit_test(a_png_holds_the_colour_rule_and_its_location),
        cmocka_unit_test(antialiasing_approaches_the_average_with_fewer_samples),
        cmocka_unit_test(antialiased_pictures_do_not_depend_on_bands_or_shards),
        cmocka_unit_test(a_last_run_makes_the_parts_that_are_missing_or_damaged),
        cmocka_unit_test(parts_made_with_another_image_of_the_same_name_are_not_taken),
        cmocka_unit_test(equal_exports_share_a_work_folder),
        cmocka_unit_test(bad_requests_are_refused_before_any_work),
        cmocka_unit_test(a_job_runs_in_the_background_and_never_replaces_a_file),
        cmocka_unit_test(a_cancelled_job_leaves_nothing),
        cmocka_unit_test(screenshots_keep_their_pixels_and_never_collide),
        cmocka_unit_test(an_exr_is_recoloured_without_iterating),
        cmocka_unit_test(an_exr_holds_the_channels_in_use_and_others_are_computed),
        cmocka_unit_test(kalles_fraktalers_exr_is_read_in_our_terms),
        cmocka_unit_test(great_counts_survive_the_exr_and_its_bias),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
