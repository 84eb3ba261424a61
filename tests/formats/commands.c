// The real program: its output, messages and exit codes.
#include "tests/formats/reading.h"

#include <stdlib.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){MANDELSCOPE_PROGRAM, __VA_ARGS__, NULL})

static char output[16384];

static bool run(const char *const *words, Error *error)
{
    Child *child = child_start(words, CHILD_OUTPUT, error);
    assert_ok(child, *error);
    output[child_read(child, output, sizeof output - 1)] = 0;
    return child_finish(child, error);
}

static const char *output_of(const char *const *words)
{
    Error error;
    assert_ok(run(words, &error), error);
    return output;
}

static void assert_bad_input(const char *const *words, const char *expected)
{
    Error error;
    if (run(words, &error))
        fail_msg("it ran, where \"%s\" was expected", expected);
    assert_holds(error.text, "exit code 2: mandelscope: ");
    assert_holds(error.text, expected);
    assert_string_equal(output, "");
}

static void prints_help_and_version(void **state)
{
    (void)state;
    assert_holds(output_of(WORDS("--version")), "mandelscope " MANDELSCOPE_VERSION);
    assert_holds(output_of(WORDS("--help")), "mandelscope convert [FILE]");
    assert_holds(output, "--capture-dir DIR");
    assert_holds(output, palette_builtin_name(0));
    assert_holds(output_of(WORDS("info", "-h")), "--zoom Z");
    assert_null(strstr(output, "--fps"));
}

static void info_prints_the_file_with_options_over_it(void **state)
{
    (void)state;
    const char *path = SAMPLE("spiral.kfr");
    assert_holds(output_of(WORDS("info", path)), "\"re\": \"" SPIRAL_RE "\",");
    assert_holds(output, "\"zoom\": \"1e14\",");
    assert_holds(output, "\"iterations\": 1000000,");
    assert_holds(output, "\"period\": 998,");
    assert_holds(output_of(WORDS("info", "--re", "-2", path, "--zoom=1E+300", "--iterations", "5e13")),
                 "\"re\": \"-2\",");
    assert_holds(output, "\"im\": \"" SPIRAL_IM "\",");
    assert_holds(output, "\"zoom\": \"1e300\",");
    assert_holds(output, "\"iterations\": 50000000000000,");
    assert_null(strstr(output, "period"));
    assert_holds(output_of(WORDS("info", "--julia", "-1,0.25", "--rotate", "-30")),
                 "\"julia\": {\"re\": \"-1\", \"im\": \"0.25\"},");
    assert_holds(output, "\"re\": \"0\",");
    assert_holds(output, "\"rotate\": -30,");
}

static void a_formula_with_no_place_opens_on_its_home(void **state)
{
    (void)state;
    assert_holds(output_of(WORDS("info")), "\"formula\": [\"sqr add\"],");
    assert_null(strstr(output, "seed"));
    assert_holds(output_of(WORDS("info", "--formula", "ship", "--zoom", "3")), "\"mirrored\": true,");
    assert_holds(output, "\"zoom\": \"3\",");
    assert_holds(output, "\"im\": \"-0.");
    assert_holds(output_of(WORDS("info", "--formula", "ship", "--re", "0", "--im", "1", "--rotate", "30")),
                 "\"mirrored\": true,");
    assert_holds(output, "\"rotate\": 30,");
    const char *place = scratch_file("up.kfr", "Re: 0\nIm: 1\nZoom: 1\nImagPointsUp: 1\n");
    assert_holds(output_of(WORDS("info", place, "--formula", "ship")), "\"mirrored\": false,");
    assert_holds(
        output_of(WORDS("info", "--power", "4", "--formula", "mandelbrot; celtic", "--seed", "0.1,-2")),
        "\"formula\": [\"sqr sqr add\", \"sqr sqr absx add\"],");
    assert_holds(output, "\"seed\": {\"re\": \"0.1\", \"im\": \"-2\"},");
    assert_bad_input(WORDS("info", "--formula", "sheep"), "--formula: 'sheep'");
    assert_bad_input(WORDS("info", "--formula", "sqr rot{1} add", "--power", "3"), "--power: '3' needs");
    assert_bad_input(WORDS("info", "--julia", "0,1", "--seed", "1,0"), "--seed: '1,0' does not apply");
}

static void a_gallery_file_opens_in_the_palette_that_it_names(void **state)
{
    (void)state;
    const char *path = SOURCE_DIR "/assets/gallery/02-elephants.kfr";
    assert_holds(output_of(WORDS("info", path)), "\"palette\": \"Ember\"");
    assert_holds(output_of(WORDS("info", path, "--palette", "Moss")), "\"palette\": \"Moss\"");
}

static void text_from_a_file_stays_text_in_json(void **state)
{
    (void)state;
    const char *path = scratch_file("a.kfr", "Re: 0\nIm: 0\nZoom: 1\nMandelscopePalette: "
                                             "0,1,2,3\nMandelscopePaletteName: a\", \"re\": \\%0A%1B%s%FF\n");
    assert_holds(output_of(WORDS("info", path)), "\"palette\": \"a\\\", \\\"re\\\": \\\\  %s\xc3\xbf\"");
}

static void entry_goes_to_the_file_that_has_entries(void **state)
{
    (void)state;
    const char *kfr = SAMPLE("spiral.kfr");
    const char *par = SAMPLE("places.par");
    const char *ugr = SAMPLE("two.ugr");
    assert_holds(output_of(WORDS("info", kfr, "--palette", ugr, "--entry", "Dawn")), "\"Dawn\"");
    assert_holds(
        output_of(WORDS("info", par, "--entry", "Rabbit", "--palette", ugr, "--palette-entry", "Dawn")),
        "\"Dawn\"");
    assert_holds(output, "\"julia\"");
    assert_bad_input(WORDS("info", "--entry", "Dawn"), "--entry needs a .par, a .upr or a .ugr");
    assert_holds(output_of(WORDS("info", "--entries", par)),
                 "{\"number\": 3, \"name\": \"Side on\", \"kind\": \"location\"},");
    assert_bad_input(WORDS("info", "--entries", kfr), "has entries");
    assert_bad_input(WORDS("info", "--entries"), "needs a FILE");
}

static void convert_writes_each_format(void **state)
{
    (void)state;
    const char *source = SAMPLE("spiral.xpf");
    static const char *const names[] = {"b.f3.toml", "b.KFR"};
    for (size_t i = 0; i < SDL_arraysize(names); i++) {
        output_of(WORDS("convert", source, "-o", scratch_path(names[i]), "--density", "2,5", "--mapping",
                        "log", "--interior", "#0a0B0c"));
        assert_centre(open_file(scratch_path(names[i]), NULL), SPIRAL_RE, SPIRAL_IM);
    }
    const Colouring *colouring = &open_file(scratch_path("b.KFR"), NULL)->colouring;
    assert_true(colouring->layers[0].mapping == MAPPING_LOG && colouring->layers[0].density == 2.5);
    assert_colour(colouring->interior, 10, 11, 12);
    const char *ggr = SAMPLE("halves.ggr");
    output_of(WORDS("convert", "--palette", ggr, "-o", scratch_path("b.map")));
    assert_colour(open_file(scratch_path("b.map"), NULL)->colouring.layers[0].palette.stops[192].colour, 0,
                  255, 0);
}

static void a_failure_spares_the_earlier_file(void **state)
{
    (void)state;
    const char *path = scratch_file("kept.f3.toml", "earlier");
    assert_bad_input(WORDS("convert", "--julia", "0,1", "-o", path), "Julia");
    char *text = read_whole(path);
    assert_string_equal(text, "earlier");
    free(text);
}

static void bad_input_exits_with_2_and_its_cause(void **state)
{
    (void)state;
    assert_bad_input(WORDS("rendr"), "'rendr' is neither a command nor a file");
    assert_bad_input(WORDS("rendr", "-o", "a.png"), "'rendr' is neither a command nor a file");
    assert_bad_input(WORDS("--devices", "cpu", "render", "-o", "a.png"),
                     "render, must come before its options");
    assert_bad_input(WORDS("info", "--zom", "3"), "unknown option --zom");
    assert_bad_input(WORDS("info", "--fps", "3"), "--fps is an option of another command");
    assert_bad_input(WORDS("info", "--re", "--im", "0"), "--re needs a value");
    assert_bad_input(WORDS("info", "--json=1"), "--json takes no value");
    assert_bad_input(WORDS("info", "--zoom", "1e6.12"), "--zoom: '1e6.12' is not a number");
    assert_bad_input(WORDS("info", "--size", "640"), "--size: '640'");
    assert_bad_input(WORDS("info", "--size", "0x480"), "--size: '0'");
    assert_bad_input(WORDS("info", "--size", "1000000x1000000"), "more pixels than the limit");
    assert_bad_input(WORDS("info", "--samples", "4097"), "--samples");
    assert_bad_input(WORDS("info", "--fp64", "maybe"), "must be auto, on or off");
    assert_bad_input(WORDS("info", "--devices", "gpu"), "gpu");
    assert_bad_input(WORDS("info", "--palette", "nonesuch"), "--palette: 'nonesuch'");
    assert_bad_input(WORDS("info", "--light", "2"), "--light: '2' must be from 0 to 1");
    assert_bad_input(WORDS("info", "a.kfr", "b.kfr"), "unexpected argument 'b.kfr'");
    assert_bad_input(WORDS("info", "--", "--absent.kfr"), "--absent.kfr");
    assert_bad_input(WORDS("info", scratch_folder()), "cannot read");
    assert_bad_input(WORDS("convert"), "needs -o");
    assert_bad_input(WORDS("convert", "-o", scratch_path("a.jpg")), ".kfr or .f3.toml");
    assert_bad_input(WORDS("convert", "-o", scratch_path("absent/a.kfr")), "a.kfr");
}

static void errors_are_one_line_and_a_full_disk_exits_with_1(void **state)
{
    (void)state;
    if (platform_path_facts("/dev/full").kind != PATH_OTHER ||
        !strncmp(path_extension(MANDELSCOPE_PROGRAM), ".exe", 4))
        skip();
    const char *const odd_name[] = {"/bin/sh",           "-c",           "\"$0\" info \"$1\" 2>&1; echo $?",
                                    MANDELSCOPE_PROGRAM, "a\nb\033.kfr", NULL};
    assert_holds(output_of(odd_name), "a b .kfr");
    assert_string_equal(strchr(output, '\n'), "\n2\n");
    const char *const full[] = {"/bin/sh", "-c", "\"$0\" info 2>&1 >/dev/full; echo $?", MANDELSCOPE_PROGRAM,
                                NULL};
    assert_holds(output_of(full), "cannot write to standard output");
    assert_string_equal(strchr(output, '\n'), "\n1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_help_and_version),
        cmocka_unit_test(info_prints_the_file_with_options_over_it),
        cmocka_unit_test(a_formula_with_no_place_opens_on_its_home),
        cmocka_unit_test(a_gallery_file_opens_in_the_palette_that_it_names),
        cmocka_unit_test(text_from_a_file_stays_text_in_json),
        cmocka_unit_test(entry_goes_to_the_file_that_has_entries),
        cmocka_unit_test(convert_writes_each_format),
        cmocka_unit_test(a_failure_spares_the_earlier_file),
        cmocka_unit_test(bad_input_exits_with_2_and_its_cause),
        cmocka_unit_test(errors_are_one_line_and_a_full_disk_exits_with_1),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
