// A .par's picture has the colours that Fractint gives it. The oracle iterates as its manual says.
#include "render/base/file.h"
#include "tests/export/support.h"
#include "tests/formats/reading.h"

#include <stdlib.h>

#define PI 3.14159265358979323846
#define VALLEY "center-mag=-0.75/0.2/4 maxiter=1000 "

enum { WIDTH = 48, HEIGHT = 36, LIMIT = 1000, INSIDE = 0 };

typedef struct Orbit {
    int count; // INSIDE if it never escapes
    double re, im;
} Orbit;

// Colour i has the red level i.
static const char *write_ramp(const char *name)
{
    char text[256 * 12] = "";
    for (int i = 0; i < 256; i++)
        SDL_snprintf(text + SDL_strlen(text), 12, "%d 0 0\n", i);
    return scratch_file(name, text);
}

static Location *open_entry(const char *settings)
{
    char text[300];
    write_ramp("ramp.map");
    snprintf(text, sizeof text, "a { reset=2004 inside=0 colors=@ramp %s }", settings);
    return open_file(scratch_file("a.par", text), NULL);
}

static Image draw(const char *settings)
{
    ExportRequest request = request_for(open_entry(settings), "a.png", WIDTH, HEIGHT, "cpu");
    request.samples = 1;
    make_still(&request);
    return read_png(request.path);
}

// z starts at the pixel, in a Mandelbrot set too.
static Orbit iterate(int pixel, bool is_julia, double bailout)
{
    int column = pixel % WIDTH;
    int row = pixel / WIDTH;
    double x = -0.75 + (column + 0.5 - WIDTH / 2.0) / (2 * HEIGHT);
    double y = 0.2 - (row + 0.5 - HEIGHT / 2.0) / (2 * HEIGHT);
    Orbit z = {0, x, y};
    while (++z.count < LIMIT) {
        z = (Orbit){z.count, z.re * z.re - z.im * z.im + (is_julia ? 0.3 : x),
                    2 * z.re * z.im + (is_julia ? 0.6 : y)};
        if (z.re * z.re + z.im * z.im >= bailout)
            return z;
    }
    return (Orbit){INSIDE, 0, 0};
}

static int wrapped(int number)
{
    return number < 1 ? 1 : (number - 1) % 255 + 1;
}

static int by_count(Orbit z)
{
    return wrapped(z.count);
}

static int by_sum(Orbit z)
{
    return wrapped(z.count + (int)(z.re + z.im));
}

static int by_real_part(Orbit z)
{
    return wrapped(z.count + (int)z.re + 7);
}

static int by_log_from_12(Orbit z)
{
    int excess = SDL_max(z.count - 12, 1);
    return SDL_min(excess, 1 + (int)(254 * log(excess) / log(LIMIT - 12)));
}

static int by_old_log(Orbit z)
{
    return 1 + (int)(255 * log(z.count) / log(LIMIT));
}

static int by_root_from_12(Orbit z)
{
    int excess = SDL_max(z.count - 12, 0);
    return 1 + SDL_min(excess, (int)(254 * sqrt(excess / (LIMIT - 12.0))));
}

// ranges=0/10/30/-5/65/79/32000
static int by_ranges(Orbit z)
{
    return z.count <= 10   ? 1
           : z.count <= 30 ? 2
           : z.count <= 65 ? 3 + (z.count - 31) / 5 % 2
           : z.count <= 79 ? 5
                           : 6;
}

static int by_16_sectors(Orbit z)
{
    return 1 + (int)(16 * fmod(atan2(z.im, z.re) / (2 * PI) + 1, 1));
}

static int by_potential(Orbit z)
{
    double fall = 9000 * sqrt(log(z.re * z.re + z.im * z.im) / exp2(z.count + 2));
    return SDL_max((int)(254 - fall), 1);
}

static int as_colour_9(Orbit z)
{
    (void)z;
    return 9;
}

static void each_pixel_has_fractints_colour(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        int (*index_of)(Orbit z);
        double bailout;
        bool is_julia;
        int tolerance; // in indices
    } cases[] = {
        {VALLEY, by_count, 4, false, 0},
        {VALLEY "bailout=100", by_count, 100, false, 0},
        {VALLEY "type=julia params=0.3/0.6", by_count, 4, true, 0},
        {VALLEY "logmap=12", by_log_from_12, 4, false, 0},
        {VALLEY "logmap=old", by_old_log, 4, false, 1},
        {VALLEY "logmap=-12", by_root_from_12, 4, false, 1},
        {VALLEY "ranges=0/10/30/-5/65/79/32000", by_ranges, 4, false, 0},
        {VALLEY "outside=9", as_colour_9, 4, false, 0},
        {VALLEY "outside=summ", by_sum, 4, false, 0},
        {VALLEY "outside=real", by_real_part, 4, false, 0},
        {VALLEY "decomp=16", by_16_sectors, 4, false, 0},
        {VALLEY "potential=255/9000/500", by_potential, 500, false, 1},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        Image image = draw(cases[i].settings);
        int wrong = 0;
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            Orbit z = iterate(pixel, cases[i].is_julia, cases[i].bailout);
            int expected = z.count == INSIDE ? 0 : cases[i].index_of(z);
            wrong += abs((int)image.values[3 * pixel] - expected) > cases[i].tolerance;
        }
        free(image.values);
        if (wrong > WIDTH * HEIGHT / 25) // chaotic orbits differ with the rounding
            fail_msg("%d pixels are wrong with %s", wrong, cases[i].settings);
    }
}

static int index_in_middle(const char *settings)
{
    Image image = draw(settings);
    int index = (int)image.values[3 * (HEIGHT / 2 * WIDTH + WIDTH / 2)];
    free(image.values);
    return index;
}

static void the_inside_takes_a_colour_the_limit_or_the_period(void **state)
{
    (void)state;
    assert_int_equal(index_in_middle("center-mag=-1/0/1000 inside=77"), 77);
    assert_int_equal(index_in_middle("center-mag=-1/0/1000 inside=maxiter maxiter=300"), 45);
    assert_int_equal(index_in_middle("center-mag=-0.12/0.74/1000 inside=period"), 3);
}

// The point i is the tip of a filament.
static void distest_draws_the_edge(void **state)
{
    (void)state;
    assert_true(index_in_middle("center-mag=0/1/1e6 outside=9") == 9);
    assert_true(index_in_middle("center-mag=0/1/1e6 outside=9 inside=5 distest=1/9000") == 5);
    assert_true(index_in_middle("center-mag=0/1/1e6 outside=9 distest=-33/9000") == 33);
    assert_true(index_in_middle("center-mag=1/1/1e6 outside=9 distest=-33/9000") == 9);
}

static void the_colours_survive_saving_and_yield_to_another_mapping(void **state)
{
    (void)state;
    Location *location = open_entry(VALLEY "logmap=12 outside=imag distest=1");
    static Colouring colouring;
    colouring = location->colouring;
    Error error;
    assert_ok(location_save(location, scratch_path("a.kfr"), &error), error);
    assert_true(colouring_equal(&open_file(scratch_path("a.kfr"), NULL)->colouring, &colouring));
    colouring_leave_place(&colouring);
    assert_false(colouring.layers[0].has_first_count || colouring.layers[0].final_im ||
                 colouring.layers[0].flat);
}

static void an_entry_with_no_colours_has_the_vgas(void **state)
{
    (void)state;
    const Colouring *colouring = &open_text("a { reset type=mandel }")->colouring;
    assert_colour(colouring->interior, 0, 0, 170);
    assert_colour(colouring->layers[0].palette.stops[6 - 1].colour, 170, 85, 0);
    assert_colour(colouring->layers[0].palette.stops[42 - 1].colour, 255, 125, 0);
    assert_string_equal(open_text("center-mag=0/0/1")->colouring.layers[0].palette.name,
                        palette_builtin_name(0));
}

static void a_map_is_found_in_a_sibling_folder_in_any_letter_case(void **state)
{
    (void)state;
    Error error;
    assert_ok(folder_make(scratch_path("par"), &error) && folder_make(scratch_path("maps"), &error), error);
    write_ramp("maps/RED.MAP");
    const Palette *palette =
        &open_file(scratch_file("par/a.par", "a { reset colors=@c:\\fractint\\red.map }"), NULL)
             ->colouring.layers[0]
             .palette;
    assert_string_equal(palette->name, "red");
    assert_colour(palette->stops[9].colour, 10, 0, 0);
}

static void the_radius_holds_a_julia_constant(void **state)
{
    (void)state;
    assert_true(open_entry("type=julia params=-3/0")->escape_radius == 3);
}

static void a_slight_stretch_is_dropped(void **state)
{
    (void)state;
    assert_matrix(open_entry("corners=0/4.06/0/3"), 1, 0, 0, 1);
    assert_matrix(open_entry("corners=0/4.2/0/3"), 1.05, 0, 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_has_fractints_colour),
        cmocka_unit_test(the_inside_takes_a_colour_the_limit_or_the_period),
        cmocka_unit_test(distest_draws_the_edge),
        cmocka_unit_test(the_colours_survive_saving_and_yield_to_another_mapping),
        cmocka_unit_test(an_entry_with_no_colours_has_the_vgas),
        cmocka_unit_test(a_map_is_found_in_a_sibling_folder_in_any_letter_case),
        cmocka_unit_test(the_radius_holds_a_julia_constant),
        cmocka_unit_test(a_slight_stretch_is_dropped),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
