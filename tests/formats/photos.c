// JPEG as it is written and read, and palettes from photographs.
#include "render/formats/palette_file.h"
#include "render/formats/photo.h"
#include "render/formats/picture_writer.h"
#include "render/formats/text.h"
#include "tests/formats/reading.h"

#include <string.h>

enum {
    WIDTH = 203,
    HEIGHT = 150
}; // more pieces than there are restart markers, and no whole block at the edges

static Error error;

static Srgb colour_at(int x, int y)
{
    return (Srgb){(uint8_t)(x + 40), (uint8_t)y, (uint8_t)(x % 2 ? 20 : 60)};
}

static const char *write_picture(const char *name, int quality, const char *text)
{
    static Srgb rows[HEIGHT][WIDTH];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        rows[i / WIDTH][i % WIDTH] = colour_at(i % WIDTH, i / WIDTH);
    Raster raster = {WIDTH, HEIGHT, pixel_format_make(PIXELS_RGB8, FEATURE_NONE), 1, text, 0, quality};
    Writer writer;
    Piece piece = {0};
    const char *path = scratch_path(name);
    assert_ok(writer_open(&writer, path, &raster, &error), error);
    for (int i = 0; i < pieces_in(HEIGHT); i++)
        assert_ok(raster_encode(&raster, (const uint8_t *)rows, HEIGHT, i, &piece, &error) &&
                      writer_append(&writer, &piece, 1, &error),
                  error);
    assert_ok(writer_commit(&writer, false, &error), error);
    writer_discard(&writer);
    free(piece.bytes);
    return path;
}

static void the_pieces_of_a_jpeg_make_one_picture(void **state)
{
    (void)state;
    const char *path = write_picture("a.jpg", 100, "");
    Photo photo;
    assert_ok(photo_load(path, HEIGHT, &photo, &error), error);
    assert_true(photo.width == WIDTH && photo.height == HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        Srgb colour = colour_at(i % WIDTH, i / WIDTH);
        const uint8_t *pixel = photo.rgba + (size_t)i * 4;
        assert_near(abs(pixel[0] - colour.r) + abs(pixel[1] - colour.g) + abs(pixel[2] - colour.b), 0, 8);
    }
    free(photo.rgba);
    assert_ok(photo_load(path, HEIGHT / 2, &photo, &error), error);
    assert_int_equal(photo.height, HEIGHT / 2);
    free(photo.rgba);
}

static void a_location_spans_several_comments(void **state)
{
    (void)state;
    static char re[140000] = "0.";
    memset(re + 2, '7', sizeof re - 3);
    Builder text = {0};
    builder_add(&text, "Re: %s\r\nIm: 1\r\nZoom: 8\r\nFractalType: 1\r\n", re);
    Location *location = open_file(write_picture("a.JPEG", 50, text.text), NULL);
    assert_centre(location, re, "1");
    assert_false(view_is_quadratic(&location->view));
    free(text.text);
}

static void a_photograph_gives_a_palette_and_no_location(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        const char *path = write_picture(i ? "Dusk.jpg" : "Dusk.png", i * 90, "Created with a camera");
        assert_file_refused(path, NULL, "not a location");
        Colouring colouring;
        colouring_init(&colouring);
        Palette palette;
        assert_ok(palette_from_photo_file(&palette, path, &error), error);
        assert_string_equal(palette.name, "Dusk");
        assert_in_range(palette.stop_count, 4, 8);
        for (int stop = 0; stop < palette.stop_count; stop++)
            assert_in_range(palette.stops[stop].colour.b, 15, 65);
        colouring.layers[0].uses_waves = true;
        assert_ok(palette_file_load(&colouring, path, NULL, &error), error);
        assert_false(colouring.layers[0].uses_waves);
        assert_true(palette_equal(&colouring.layers[0].palette, &palette));
    }
}

static void damage_is_named(void **state)
{
    (void)state;
    assert_file_refused(write_picture("a.jpg", 90, ""), NULL, "no comment with a location");
    assert_file_refused(scratch_file("b.jpg", "Re: 0"), NULL, "not a JPEG");
    for (int i = 0; i < 2; i++) {
        size_t size = 0;
        char *bytes =
            file_read(write_picture(i ? "a.jpg" : "a.png", i * 90, "Re: 0"), 1 << 20, &size, &error);
        assert_ok(bytes, error);
        for (size_t kept = 0; kept < size - 100; kept += 1 + kept / 3) {
            Photo photo;
            assert_false(photo_decode((const uint8_t *)bytes, kept, 1, &photo, &error));
            assert_true(error.kind == ERROR_BAD_INPUT && !photo.rgba);
        }
        assert_ok(file_write(scratch_path("cut.jpg"), bytes, 100, &error), error);
        assert_file_refused(scratch_path("cut.jpg"), NULL, i ? "cut short" : "not a JPEG");
        free(bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pieces_of_a_jpeg_make_one_picture),
        cmocka_unit_test(a_location_spans_several_comments),
        cmocka_unit_test(a_photograph_gives_a_palette_and_no_location),
        cmocka_unit_test(damage_is_named),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
