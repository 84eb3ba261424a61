// Palettes: their stops, their blends and the baked table.
#include "render/colour/palette.h"

#include "render/colour/palette_tools.h"
#include "tests/check.h"

#include <SDL_stdinc.h>

static Rgb table[COLOUR_TABLE_SIZE];

static void assert_colour(Srgb actual, Srgb expected, int tolerance)
{
    assert_near(actual.r, expected.r, tolerance);
    assert_near(actual.g, expected.g, tolerance);
    assert_near(actual.b, expected.b, tolerance);
}

static Palette black_and_white(PaletteBlend blend)
{
    Palette palette = {.blend = blend};
    palette_insert(&palette, 0.5, (Srgb){255, 255, 255});
    palette_insert(&palette, 0, (Srgb){0, 0, 0});
    return palette;
}

static void builtins_are_seamless_and_pass_through_their_stops(void **state)
{
    (void)state;
    assert_true(palette_builtin_count() >= 12);
    for (int i = 0; i < palette_builtin_count(); i++) {
        Palette palette;
        palette_builtin(i, &palette);
        assert_int_equal(palette_builtin_index(palette.name), i);
        for (int stop = 0; stop < palette.stop_count; stop++)
            assert_colour(palette_colour(&palette, palette.stops[stop].position), palette.stops[stop].colour,
                          0);
        palette_bake(&palette, table);
        for (int entry = 0; entry < COLOUR_TABLE_SIZE; entry++) {
            Rgb next = table[(entry + 1) % COLOUR_TABLE_SIZE];
            assert_near(srgb_encode(table[entry].r), srgb_encode(next.r), 1.5 / 255);
            assert_near(srgb_encode(table[entry].g), srgb_encode(next.g), 1.5 / 255);
            assert_near(srgb_encode(table[entry].b), srgb_encode(next.b), 1.5 / 255);
        }
    }
    assert_int_equal(palette_builtin_index("AURORA"), 0);
    assert_int_equal(palette_builtin_index("no such palette"), -1);
}

static void each_blend_gives_its_own_values_between_stops(void **state)
{
    (void)state;
    static const struct {
        PaletteBlend blend;
        double position;
        uint8_t grey;
    } cases[] = {
        {BLEND_SMOOTH, 0.25, 99}, // Oklab's lightness 0.5 is an eighth of white's light
        {BLEND_LINEAR, 0.125, 64},  {BLEND_LINEAR, -0.125, 64}, {BLEND_COSINE, 0.125, 37},
        {BLEND_COSINE, 7.625, 218}, {BLEND_STEPS, 0.49, 0},     {BLEND_STEPS, 0.99, 255},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Palette palette = black_and_white(cases[i].blend);
        uint8_t grey = cases[i].grey;
        assert_colour(palette_colour(&palette, cases[i].position), (Srgb){grey, grey, grey}, 0);
    }
}

static void two_stops_at_one_position_make_an_edge(void **state)
{
    (void)state;
    Palette palette = black_and_white(BLEND_SMOOTH);
    assert_int_equal(palette_insert(&palette, 1.5, (Srgb){255, 0, 0}), 2);
    assert_colour(palette_colour(&palette, 0.4999), (Srgb){255, 255, 255}, 0);
    assert_colour(palette_colour(&palette, 0.5), (Srgb){255, 0, 0}, 0);
}

static void a_palette_keeps_between_one_stop_and_the_limit(void **state)
{
    (void)state;
    Palette palette = black_and_white(BLEND_SMOOTH);
    palette_remove(&palette, 0);
    palette_remove(&palette, 0);
    assert_int_equal(palette.stop_count, 1);
    assert_colour(palette_colour(&palette, 0.1), (Srgb){255, 255, 255}, 0);

    uint64_t seed = 1;
    while (palette.stop_count < PALETTE_MAX_STOPS)
        assert_true(palette_insert(&palette, random_between(&seed, -3, 3), (Srgb){1, 2, 3}) >= 0);
    assert_int_equal(palette_insert(&palette, 0.3, (Srgb){0}), -1);
    for (int i = 1; i < palette.stop_count; i++)
        assert_true(palette.stops[i - 1].position <= palette.stops[i].position &&
                    palette.stops[i].position < 1);
}

static Oklab oklab_of(Srgb colour)
{
    return oklab_from_light(srgb_to_light(colour));
}

static void random_palettes_repeat_differ_and_have_contrast(void **state)
{
    (void)state;
    Palette last = {0};
    for (uint64_t seed = 0; seed < 100; seed++) {
        Palette palette;
        Palette again;
        palette_random(seed, &palette);
        palette_random(seed, &again);
        assert_true(palette_equal(&palette, &again) && !palette_equal(&palette, &last));
        double darkest = 1, lightest = 0, chroma = 0;
        for (int i = 0; i < palette.stop_count; i++) {
            Oklab colour = oklab_of(palette.stops[i].colour);
            darkest = fmin(darkest, colour.axes[0]);
            lightest = fmax(lightest, colour.axes[0]);
            chroma = fmax(chroma, hypot(colour.axes[1], colour.axes[2]));
        }
        assert_true(lightest - darkest > 0.55 && chroma > 0.08);
        last = palette;
    }
}

static void pixels_give_their_colours_with_like_next_to_like(void **state)
{
    (void)state;
    static const uint8_t colours[][4] = {
        {200, 0, 0, 255}, {0, 0, 200, 255}, {255, 90, 0, 255}, {0, 90, 255, 255}, {0, 255, 0, 0}};
    static uint8_t pixels[20000][4];
    for (size_t i = 0; i < SDL_arraysize(pixels); i++)
        SDL_memcpy(pixels[i], colours[i % SDL_arraysize(colours)], 4);
    Palette palette;
    assert_true(palette_from_pixels(pixels[0], SDL_arraysize(pixels), &palette));
    assert_int_equal(palette.stop_count, 4);
    assert_colour(palette.stops[0].colour, (Srgb){0, 0, 200}, 1);
    int changes = 0;
    for (int i = 0; i < 4; i++)
        changes += (palette.stops[i].colour.r > 99) != (palette.stops[(i + 1) % 4].colour.r > 99);
    assert_int_equal(changes, 2);
    assert_false(palette_from_pixels(colours[4], 1, &palette));
    assert_true(palette_from_pixels(colours[0], 1, &palette));
    assert_int_equal(palette.stop_count, 1);
}

static void thinning_keeps_the_look_and_the_edges(void **state)
{
    (void)state;
    Palette source;
    Palette dense = {.blend = BLEND_COSINE};
    palette_builtin(0, &source);
    for (int i = 0; i < 1000; i++)
        palette_insert(&dense, i / 1000.0,
                       i >= 300 && i < 320 ? (Srgb){255, 0, 255} : palette_colour(&source, i / 1000.0));
    Palette thin = dense;
    assert_true(palette_thin(&thin, PALETTE_EDITABLE_STOPS) < 0.01);
    assert_int_equal(thin.stop_count, PALETTE_EDITABLE_STOPS);
    for (int i = 0; i < 1000; i++)
        assert_near(oklab_distance_squared(oklab_of(palette_colour(&thin, i / 1000.0)),
                                           oklab_of(dense.stops[i].colour)),
                    0, 0.03 * 0.03);
    assert_true(palette_thin(&thin, 0) > 0.1);
    assert_int_equal(thin.stop_count, 1);
    thin = source;
    assert_true(palette_thin(&thin, PALETTE_EDITABLE_STOPS) == 0 && palette_equal(&thin, &source));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builtins_are_seamless_and_pass_through_their_stops),
        cmocka_unit_test(each_blend_gives_its_own_values_between_stops),
        cmocka_unit_test(two_stops_at_one_position_make_an_edge),
        cmocka_unit_test(a_palette_keeps_between_one_stop_and_the_limit),
        cmocka_unit_test(random_palettes_repeat_differ_and_have_contrast),
        cmocka_unit_test(pixels_give_their_colours_with_like_next_to_like),
        cmocka_unit_test(thinning_keeps_the_look_and_the_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
