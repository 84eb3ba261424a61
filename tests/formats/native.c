// Saving, editing, the text in a PNG, and the limits.
#include "render/formats/kfr_keys.h"
#include "render/view/matrix_parts.h"
#include "tests/formats/png_chunk.h"
#include "tests/formats/reading.h"

#include <stdlib.h>

static void edit(Location *location, LocationEdit fields)
{
    Error error;
    assert_ok(location_edit(location, &fields, &error), error);
}

static char *text_of(const Location *location)
{
    Error error;
    char *text = location_to_text(location, &error);
    assert_ok(text, error);
    return text;
}

static void randomise_colouring(Colouring *colouring, uint64_t *seed)
{
    colouring->layers[0].mapping = (int)(random_bits(seed) % MAPPING_COUNT);
    colouring->layers[0].palette.blend = (PaletteBlend)(random_bits(seed) % BLEND_COUNT);
    colouring->layers[0].count_shift = -(int)(random_bits(seed) % 2);
    double *reals[] = {&colouring->layers[0].density, &colouring->layers[0].offset, &colouring->cycle_speed,
                       &colouring->outline,           &colouring->outline_width,    &colouring->light,
                       &colouring->light_depth,       &colouring->light_angle};
    for (size_t i = 0; i < SDL_arraysize(reals); i++)
        *reals[i] = random_between(seed, 0.1, 1);
    colouring->layers[0].flat = random_bits(seed) % 2;
    colouring->light_hard = random_bits(seed) % 2;
    colouring->dither = random_bits(seed) % 2;
    colouring->interior.g = (uint8_t)random_bits(seed);
    palette_insert(&colouring->layers[0].palette, random_between(seed, 0, 1), colouring->interior);
    SDL_strlcpy(colouring->layers[0].palette.name, " 5 #\"\xc3\xa9\" %41 ", PALETTE_NAME_SIZE);
    colouring->fit.base = 1 + random_bits(seed) % SCENE_MAX_LIMIT;
    for (int i = 1; i < COLOUR_KNOTS; i++) {
        colouring->fit.above[i] = colouring->fit.above[i - 1] + (float)random_between(seed, 0, 1e6);
        colouring->fit.turns[i] = colouring->fit.turns[i - 1] + (float)random_between(seed, 0, 1);
    }
}

// Flies somewhere as the window would, so that the numbers are binary ones.
static void wander(Location *location, uint64_t *seed)
{
    View *view = &location->view;
    do
        view->matrix = (Matrix){random_between(seed, -2, 2), random_between(seed, -2, 2),
                                random_between(seed, -2, 2), random_between(seed, -2, 2)};
    while (!matrix_is_usable(view->matrix));
    for (uint64_t step = random_bits(seed) % 200; step; step--)
        view_zoom_about(view, 1000, random_between(seed, -500, 500), random_between(seed, -500, 500),
                        random_between(seed, 1, 1000));
    location->limit = 1 + random_bits(seed) % SCENE_MAX_LIMIT;
    location->period = random_bits(seed) % 1000;
    location->escape_radius = random_between(seed, 2, 1e9);
}

static void assert_same_centre(const Location *a, const Location *b)
{
    double x, y;
    view_locate(&a->view, 1000, b->view.re, b->view.im, &x, &y);
    assert_near(hypot(x, y), 0, 1e-18);
}

static void any_location_survives_saving(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        Location saved;
        location_init(&saved);
        if (i % 3 == 0)
            edit(&saved, (LocationEdit){.julia = "-0.8,0.156"});
        wander(&saved, &seed);
        randomise_colouring(&saved.colouring, &seed);
        Error error;
        assert_ok(location_save(&saved, scratch_path("a.kfr"), &error), error);
        Location *opened = open_file(scratch_path("a.kfr"), NULL);
        assert_same_location(opened, &saved);
        assert_same_centre(opened, &saved);
        assert_string_equal(opened->colouring.layers[0].palette.name, saved.colouring.layers[0].palette.name);
        location_clear(&saved);
    }
}

static void assert_same_picture(const Location *opened, const Location *saved)
{
    double ratio = magnitude_to_double(magnitude_divide(opened->view.zoom, saved->view.zoom));
    Matrix m = saved->view.matrix;
    assert_matrix(opened, m.xx * ratio, m.xy * ratio, m.yx * ratio, m.yy * ratio);
    assert_same_centre(opened, saved);
    assert_true(opened->limit == saved->limit && opened->period == saved->period);
}

static void other_programs_keys_show_the_same_picture(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 30; i++) {
        Location saved;
        location_init(&saved);
        wander(&saved, &seed);
        char *text = text_of(&saved);
        for (char *key = strstr(text, "Mandelscope"); key; key = strstr(key, "Mandelscope"))
            *key = 'X';
        Location *opened = open_text(text);
        free(text);
        assert_same_picture(opened, &saved);
        assert_true(srgb_equal(palette_colour(&opened->colouring.layers[0].palette, 0.25),
                               palette_colour(&saved.colouring.layers[0].palette, 0.25)));
        Error error;
        assert_ok(location_save(&saved, scratch_path("a.f3.toml"), &error), error);
        assert_same_picture(open_file(scratch_path("a.f3.toml"), NULL), &saved);
        location_clear(&saved);
    }
}

static void files_are_as_other_programs_need_them(void **state)
{
    (void)state;
    Location *location =
        open_text("Re: 0.25\nIm: -1\nZoom: 8\nImagPointsUp: 1\nIterations: 5000\nRotateAngle: 30\n");
    char *text = text_of(location);
    assert_ptr_equal(strstr(text, "Re: 0.25\r\nIm: -1\r\nZoom: 8\r\nIterations: 5000\r\n"), text);
    assert_holds(text, "\r\nImagPointsUp: 1\r\nRotateAngle: 30\r\n");
    assert_holds(text, "\r\nMandelscopeFormat: 1\r\n");
    assert_int_equal(span_count(span_of(text), '\r'), span_count(span_of(text), '\n'));
    free(text);

    Error error;
    assert_ok(location_save(location, scratch_path("a.f3.toml"), &error), error);
    text = read_whole(scratch_path("a.f3.toml"));
    assert_holds(text, "bailout.maximum_perturb_iterations = 5000\n");
    assert_holds(text, "bailout.escape_radius = 256.0\n");
    assert_holds(text, "transform.rotate = -30.0\n");
    free(text);
}

static void a_julia_view_is_no_mandelbrot_location(void **state)
{
    (void)state;
    Location *location = open_file(SAMPLE("places.par"), "Rabbit");
    char *text = text_of(location);
    Keys keys;
    Error error;
    assert_ok(keys_read(&keys, text, &error), error);
    assert_false(field_present(keys_find(&keys, "Re")) || field_present(keys_find(&keys, "Im")) ||
                 field_present(keys_find(&keys, "Zoom")));
    keys_release(&keys);
    free(text);
    assert_false(location_save(location, scratch_path("j.f3.toml"), &error));
    assert_holds(error.text, "Julia");
    assert_int_equal(platform_path_facts(scratch_path("j.f3.toml")).kind, PATH_MISSING);
}

static void an_edit_to_the_common_keys_takes_effect(void **state)
{
    (void)state;
    char *text = text_of(open_text("center-mag=0/0/8/4"));
    assert_holds(text, "MandelscopeTransform: 0.25, 0, 0, 1, 16\r\n");
    strstr(text, "Zoom: 32")[6] = '9';
    Location *location = open_text(text);
    free(text);
    assert_zoom(location, "92");
    assert_matrix(location, 0.5, 0, 0, 2);
}

static void a_deeper_zoom_keeps_typed_decimals_exact(void **state)
{
    (void)state;
    Location *location = open_text("Re: 0.1\nIm: 0\nZoom: 1\n");
    edit(location, (LocationEdit){.julia = "0,1; -0,7"});
    edit(location, (LocationEdit){.zoom = "1e1000"});
    assert_centre(location, "0.1", "0");
    assert_julia(location, "0.1", "-0.7");
    assert_true(mpfr_get_prec(location->view.re) > 3322 && mpfr_get_prec(location->view.julia_re) > 6644);
}

static void edits_apply_whole_or_not_at_all(void **state)
{
    (void)state;
    Location *location = open_text("Re: 1\nIm: 0\nZoom: 2\nPeriod: 3\nRotateAngle: 30\nIterations: 9\n");
    location->colouring.fit.base = 7;
    edit(location, (LocationEdit){.rotate = "90"});
    assert_matrix(location, 0, 1, 1, 0);
    assert_true(location->period == 3 && location->colouring.fit.base == 7);
    static const LocationEdit refused[] = {{.re = "2", .zoom = "0"},
                                           {.re = "8e5", .im = "8e5"},
                                           {.julia = "-0,75"},
                                           {.julia = "3,0", .escape_radius = "2"},
                                           {.julia = "2e6,0", .escape_radius = "1e9"},
                                           {.escape_radius = "1.9"},
                                           {.iterations = "4611686018427387905"},
                                           {.rotate = "inf"}};
    for (size_t i = 0; i < SDL_arraysize(refused); i++) {
        Error error;
        assert_false(location_edit(location, &refused[i], &error));
        assert_centre(location, "1", "0");
        assert_false(location->view.is_julia);
    }
    edit(location, (LocationEdit){.im = "\xe2\x88\x92"
                                        "0.5",
                                  .iterations = "auto"});
    assert_centre(location, "1", "-0.5");
    assert_true(location->period == 0 && location->colouring.fit.base == 0 && location->limit == 0);
}

// With the comment after the pixels.
static const char *write_png(const char *type, const char *keyword, const void *data, size_t size)
{
    const char *path = scratch_path("a.png");
    FILE *file = platform_open(path, "wb");
    assert_true(file && png_put_start(file) && png_put_chunk(file, type, keyword, data, size) &&
                png_put_chunk(file, "IEND", "", "", 0) && fclose(file) == 0);
    return path;
}

static void a_png_holds_any_format_in_any_text_chunk(void **state)
{
    (void)state;
    static const char kfr[] = "Re: 0.25\r\nIm: 1\r\nZoom: 2\r\n";
    static const char toml[] = "location.real = \"0.25\"\nlocation.imag = \"1\"\n";
    assert_centre(open_file(write_png("tEXt", "Comment", kfr, strlen(kfr)), NULL), "0.25", "1");
    assert_centre(open_file(write_png("tEXt", "comment", toml, strlen(toml)), NULL), "0.25", "1");
    Bytef packed[100] = {1, 0, 0, 0};
    uLongf size = sizeof packed - 4;
    assert_int_equal(compress(packed + 4, &size, (const Bytef *)kfr, (uLong)strlen(kfr)), Z_OK);
    assert_centre(open_file(write_png("iTXt", "Comment", packed, size + 4), NULL), "0.25", "1");
    assert_centre(open_file(write_png("zTXt", "Comment", packed + 3, size + 1), NULL), "0.25", "1");

    assert_file_refused(write_png("zTXt", "Comment", packed + 3, size - 5), NULL, "damaged");
    assert_file_refused(write_png("tEXt", "Title", kfr, strlen(kfr)), NULL, "no Comment");
    assert_file_refused(write_png("tEXt", "Comment", "Made with a brush", 17), NULL, "not a location");
    assert_file_refused(scratch_file("b.png", kfr), NULL, "not a PNG");

    FILE *file = platform_open(write_png("tEXt", "Comment", kfr, strlen(kfr)), "r+b");
    assert_true(file && fseek(file, -20, SEEK_END) == 0 && fputc('_', file) != EOF && fclose(file) == 0);
    assert_file_refused(scratch_path("a.png"), NULL, "damaged");
}

static void a_png_opens_whatever_its_size_pixels_and_other_texts(void **state)
{
    (void)state;
    static const char kfr[] = "Re: 0.25\nIm: 1\nZoom: 2\n";
    static const uint8_t header[] = {0, 0x20, 0, 0, 0, 0x20, 0, 0, 8, 0, 0, 0, 0}; // 2^21 pixels a side
    enum { PIXEL_BYTES = 33 << 20 }; // in one chunk, which is longer than any text may be
    void *pixels = calloc(1, PIXEL_BYTES);
    FILE *file = platform_open(scratch_path("a.png"), "wb");
    assert_true(pixels && file && fputs(PNG_SIGNATURE, file) >= 0 &&
                png_put_chunk(file, "IHDR", "", header, sizeof header));
    for (int i = 0; i < 1200; i++)
        assert_true(png_put_chunk(file, "tEXt", "Title", "x", 1));
    assert_true(png_put_chunk(file, "IDAT", "", pixels, PIXEL_BYTES) &&
                png_put_chunk(file, "tEXt", "Comment", kfr, strlen(kfr)) && fclose(file) == 0);
    free(pixels);
    assert_centre(open_file(scratch_path("a.png"), NULL), "0.25", "1");
}

static void assert_long_text_refused(const char *start, const char *unit, size_t count, const char *end,
                                     const char *expected)
{
    Builder out = {0};
    builder_add_span(&out, span_of(start));
    Span repeated = span_of(unit);
    for (size_t i = 0; i <= count; i++)
        builder_add_span(&out, repeated);
    builder_add(&out, "%s", end);
    assert_text_refused(out.text, expected);
    free(out.text);
}

static void limits_are_named(void **state)
{
    (void)state;
    assert_long_text_refused("Im: 0\nRe: 0.", "1234567890", DECIMAL_MAX_DIGITS / 10, "", "limit of 10100000");
    assert_long_text_refused("Im: 0\n", "          ", TEXT_MAX_BYTES / 10, "", "limit of 32 MiB");
    FILE *file = platform_open(scratch_path("large.kfr"), "wb");
    assert_true(file && platform_seek(file, TEXT_MAX_BYTES) && fputc('\n', file) != EOF && fclose(file) == 0);
    assert_file_refused(scratch_path("large.kfr"), NULL, "limit of 32 MiB");
    assert_long_text_refused("Im: 0\n", "Key: 1\n", MAX_KEY_LINES, "", "more keys");
    assert_long_text_refused("[location]\n", "a.", 5000, "a = 1", "more dots");
    assert_long_text_refused("[location]\na = [", "[],", 50000, "]", "more values");
    assert_long_text_refused("location.real = \"0.", "12345678", 1 << 19, "\"\nlocation.zoom = 9e-7",
                             "line 2: location.zoom");
    assert_long_text_refused("location.real = 0\nlocation.imag = 0.5.", "1", 99, "",
                             "line 2: location.imag: '0.5.111");
    assert_text_refused("Re: 0\nIm: 0\nZoom: 1.1e10000000\n", "limits of zoom");
    assert_text_refused("Re: 0\nIm: 0\nZoom: 9e-7\n", "limits of zoom");
    assert_text_refused("Re: 1e7\nIm: 0\n", "modulus");
    assert_text_refused("Re: 0\nIm: 0\nMandelscopeFormat: 3\n", "newer format version");
    assert_true(open_text("Re: 0\nIm: 1\nZoom: 1e100000\nIterations: 4611686018427387904\n")->limit ==
                SCENE_MAX_LIMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_location_survives_saving),
        cmocka_unit_test(other_programs_keys_show_the_same_picture),
        cmocka_unit_test(files_are_as_other_programs_need_them),
        cmocka_unit_test(a_julia_view_is_no_mandelbrot_location),
        cmocka_unit_test(an_edit_to_the_common_keys_takes_effect),
        cmocka_unit_test(a_deeper_zoom_keeps_typed_decimals_exact),
        cmocka_unit_test(edits_apply_whole_or_not_at_all),
        cmocka_unit_test(a_png_holds_any_format_in_any_text_chunk),
        cmocka_unit_test(a_png_opens_whatever_its_size_pixels_and_other_texts),
        cmocka_unit_test(limits_are_named),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
