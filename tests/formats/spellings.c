// Files as people save and type them give the same location as clean ones, or a message with key and line.
#include "render/base/log.h"
#include "render/formats/text.h"
#include "tests/formats/reading.h"

#include <stdlib.h>
#include <string.h>

#define SOFT_HYPHEN "\xc2\xad"

static const char *const samples[] = {SAMPLE("spiral.kfr"), SAMPLE("spiral.f3.toml"), SAMPLE("places.par"),
                                      SAMPLE("spiral.xpf"), SAMPLE("three.map"),      SAMPLE("two.ugr"),
                                      SAMPLE("halves.ggr"), SAMPLE("spiral.toml"),    SAMPLE("spiral.fdn"),
                                      SAMPLE("places.upr")};

typedef struct Change {
    const char *before;    // the whole text
    const char *from, *to; // everywhere
    int utf16;             // 1 for little-endian, 2 for big-endian
    bool other_case;       // of every key
} Change;

// The letters of a .par's colours, of a name and of TOML's `true` are values, and keep their case.
static bool is_in_key(const char *text, const char *at)
{
    size_t size = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.-");
    return at[size] == ':' || at[size] == '=' || strncmp(at + size, " =", 2) == 0 ||
           (at > text && at[-1] == '(');
}

static void add_byte(Builder *out, Change change, char c)
{
    char bytes[] = {0, c, 0};
    builder_add_span(out, (Span){bytes + (change.utf16 != 2), change.utf16 ? 2 : 1});
}

// Returns how many samples had the text to replace.
static int assert_no_effect(Change change)
{
    int changed = 0;
    for (size_t i = 0; i < SDL_arraysize(samples); i++) {
        char *text = read_whole(samples[i]);
        Builder out = {0};
        builder_add(&out, "%s", change.before ? change.before : "");
        changed += change.from && strstr(text, change.from);
        for (const char *at = text; *at; at++) {
            if (change.from && strncmp(at, change.from, strlen(change.from)) == 0) {
                for (const char *to = change.to; *to; to++)
                    add_byte(&out, change, *to);
                at += strlen(change.from) - 1;
            } else {
                bool flip = change.other_case && SDL_isalpha(*at) && is_in_key(text, at);
                add_byte(&out, change, (char)(flip ? *at ^ ' ' : *at));
            }
        }
        char name[64];
        snprintf(name, sizeof name, "\xc3\xa9t\xc3\xa9 \xe6\xb8\xa6%s", path_extension(samples[i]));
        for (char *c = strrchr(name, '.'); change.other_case && *c; c++)
            *c = (char)SDL_toupper(*c);
        Error error;
        Location clean;
        location_init(&clean);
        assert_ok(location_load(&clean, samples[i], NULL, &error), error);
        assert_ok(file_write(scratch_path(name), out.text, out.size, &error), error);
        assert_same_location(open_file(scratch_path(name), NULL), &clean);
        location_clear(&clean);
        free(out.text);
        free(text);
    }
    return changed;
}

static void assert_same_with(const char *from, const char *to, int samples_changed)
{
    assert_int_equal(assert_no_effect((Change){.from = from, .to = to}), samples_changed);
}

static void encodings_and_line_ends(void **state)
{
    (void)state;
    assert_no_effect((Change){.before = "\xef\xbb\xbf"});
    assert_no_effect((Change){"\xff\xfe", "\n", "\r\n", .utf16 = 1});
    assert_no_effect((Change){"\xfe\xff", .utf16 = 2});
    assert_no_effect((Change){.utf16 = 1});
    assert_same_with("\n", "\r\n", 10);
    assert_same_with("\n", "\r", 10);
}

// With `unit` in place of each '@'.
static const char *write_utf16(const char *text, unsigned unit)
{
    Builder out = {0};
    for (; *text; text++) {
        char bytes[] = {(char)(*text == '@' ? (int)(unit & 0xff) : *text),
                        (char)(*text == '@' ? unit >> 8 : 0)};
        builder_add_span(&out, (Span){bytes, sizeof bytes});
    }
    Error error;
    assert_ok(file_write(scratch_path("a.kfr"), out.text, out.size, &error), error);
    free(out.text);
    return scratch_path("a.kfr");
}

static void a_lone_surrogate_spoils_only_a_number_that_holds_it(void **state)
{
    (void)state;
    static const unsigned halves[] = {0xd83d, 0xde00};
    for (size_t i = 0; i < SDL_arraysize(halves); i++) {
        const char *titled = "Spiral @\r\nRe: -0.25\r\nIm: 1\r\nZoom: 2\r\nTitle: a@";
        assert_centre(open_file(write_utf16(titled, halves[i]), NULL), "-0.25", "1");
        assert_file_refused(write_utf16("Re: @0.25\r\nIm: 1\r\nZoom: 2\r\n", halves[i]), NULL,
                            "not a number");
    }
}

static void letter_case_in_keys_and_extensions(void **state)
{
    (void)state;
    assert_no_effect((Change){.other_case = true});
}

static void blanks_and_titles(void **state)
{
    (void)state;
    assert_same_with("\n", " \t\n\t ", 10);
    assert_same_with("\n", "\n\n", 10);
    assert_same_with(": ", "\xc2\xa0:  ", 3);
    assert_same_with("=", " = ", 6);
    assert_no_effect((Change){.before = "A caf\xe9 spiral (deep!)\n\n"});
    assert_no_effect((Change){.before = "Re: my new location\n"});
    assert_no_effect((Change){.before = "```\n"});
    assert_no_effect((Change){.before = "=== Spiral ===\n"});
    assert_no_effect((Change){.before = "A spiral (zoom = 1e14)\n"});
    assert_zoom(open_text("a { reset type = mandel center-mag = 0/0/4 }"), "8");
    assert_centre(open_text("[A spiral]\n[location] # of the centre\nreal = 0.25\n"), "0.25", "0");
    assert_zoom(open_text("Re: 0.25, Im: 0.5 Zoom = 3"), "3");
    assert_centre(open_text("[code]Re = 0.25 # right\nIm = \"0.5\"\nZoom = 2[/code]"), "0.25", "0.5");
}

static void wrapped_numbers(void **state)
{
    (void)state;
    assert_same_with("0.13182590420", "0.13182\n590420", 7);
    assert_same_with("0.13182590420", "0.13182\n\n  590420", 7);
    assert_same_with("0.13182590420", "0.13182\\\n590420", 7);
    assert_same_with("0.13182590420",
                     "0.13182\xe2\x80\x8b"
                     "590420",
                     7);
    assert_same_with("128,255,", "12\n8,255\n,", 1);
    assert_centre(open_text("Re:\n-0.743 643\n887\nIm: 0.1\nZoom: 1\n-----\nEnjoy!\n"), "-0.743643887",
                  "0.1");
    assert_text_refused("Re: 0.1\n234567890123456 and so on\nIm: 0\n", "line 1: Re");
    assert_centre(open_text("(view -0,74\n36\n0,13\n18 1 1)"), "-0.7436", "0.1318");
    assert_centre(open_text("(view -0.7436\n0\n1\n1)"), "-0.7436", "0");
    assert_text_refused("(view -0.7436\n0 1.2\n5 1.25)", "line 1: view");
}

static void the_end_of_a_wrapped_number_is_never_dropped(void **state)
{
    (void)state;
    assert_text_refused("Re: 0\nIm: 0.131825904205\n311i\n", "line 2: Im");
    assert_text_refused("Re: 0\nIm: 0\nZoom: 1.2345678901234E1\n57 Iterations: 500\n", "line 3: Zoom");
    assert_text_refused("Re: 0\nIm: 0\nZoom: 1.2345678901234\nE+157 (deep)\n", "line 3: Zoom");
    static const char *const remarks[] = {"\n4K took an hour", "Enjoy", "-- \nAnn"};
    for (size_t i = 0; i < SDL_arraysize(remarks); i++) {
        char text[100];
        snprintf(text, sizeof text, "Re: 0\nIm: 0\nZoom: 1.2345678901234\n%s\n", remarks[i]);
        assert_zoom(open_text(text), "1.2345678901234");
    }
}

static void a_minus_is_never_lost(void **state)
{
    (void)state;
    // Unicode's minus and en dash, then Windows-1252's two dashes.
    static const char *const signs[] = {"\xe2\x88\x92", "\xe2\x80\x93", "\x96", "\x97"};
    for (size_t i = 0; i < SDL_arraysize(signs); i++) {
        char number[16];
        snprintf(number, sizeof number, "%s0.74", signs[i]);
        assert_same_with("-0.74", number, 7);
    }
    assert_centre(open_text("Re: " SOFT_HYPHEN "0.7" SOFT_HYPHEN "5\nIm: 0\nZoom: 1\n"), "-0.75", "0");
}

static void signs_exponents_and_separators(void **state)
{
    (void)state;
    assert_same_with("-0.74", "-0,74", 7);
    assert_same_with("+0.13", "0.13", 1);
    assert_same_with(" 0.13", " +0.13", 2);
    assert_colour(
        open_file(scratch_file("a.map", "+1 +2 3\n"), NULL)->colouring.layers[0].palette.stops[0].colour, 1,
        2, 3);
    assert_same_with("1.00E014", "1E+014", 1);
    assert_same_with("1.00E014", "100000000000000", 1);
    assert_same_with("\"1e14\"", "100000000000000", 1);
    assert_same_with("\"" SPIRAL_IM "\"", SPIRAL_IM, 2);
    assert_same_with("1000000", "1,000,000", 7);
    assert_same_with("1000000", "1e6", 7);
    assert_same_with("0.5", "0,5", 5);
}

static void bad_values_name_key_and_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Re: 0\nIm: 0\nZoom: 1e6.12\n", "line 3: Zoom: '1e6.12' is not a number"},
        {"\nRe: nan\nIm: 0\n", "line 2: Re: 'nan'"},
        {"Re: 0\r\nIm: 0\r\nZoom: 0\r\n", "line 3: Zoom: '0' must be above 0"},
        {"Re: 0\rIm: 0\rZoom: -5\r", "line 3: Zoom"},
        {"Re: 0\nIm:\nZoom: 1\n", "line 2: Im"},
        {"Zoom: 1\nRe: 0.5\n", "line 2: Re is given, but Im is missing"},
        {"Zoom: 1e5\n", "Re is missing"},
        {"Re: 0\nIm: 0\nIterations: 1.000\n", "line 3: Iterations: '1.000' is ambiguous"},
        {"Re: 0\nIm: 0\nIterations: 0\n", "line 3: Iterations"},
        {"Re: 0\nIm: 0\nRe: 1\n", "line 3: Re was given another value on line 1"},
        {"location.real = \"\"\"\n0.1\\\n2\"\"\"\nlocation.zoom = \"1e6.12\"\n", "line 4: location.zoom"},
        {"location.real: 0.25\nlocation.zoom = 4\n", "line 1: TOML: 'location.real: 0.25'"},
        {"location real = 0.25\nlocation.zoom = 4\n", "line 1: TOML"},
        {"Try location.real = 0.25\nlocation.zoom = 4\n", "line 1: TOML"},
        {"location.zoom = 0\n", "line 1: location.zoom: '0'"},
        {"[location]\nimag = nan\n", "line 2: location.imag"},
        {"program = \"fraktaler-3\"\nlocation = {real = 0.12345678901234567890123}\n",
         "line 2: location.real"},
        {"a {\ncenter-mag=0.\\\n5/0/1\nmaxiter=many }", "line 4: maxiter"},
        {"a {\ncenter-mag=0/0/0 }", "line 2: center-mag: '0'"},
        {"a {\ncenter-mag=0/1 }", "line 2: center-mag"},
        {"(initstate)\n(view 0 nan 1 1)", "line 2: view: 'nan'"},
        {"(initstate)\n(view 0 1 1)", "line 2: view"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++)
        assert_text_refused(cases[i][0], cases[i][1]);
}

enum { NOTICE_SIZE = 200 };

static void keep_notice(void *notice, const char *text)
{
    SDL_strlcpy(notice, text, NOTICE_SIZE);
}

static void a_default_that_may_mislead_is_announced(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Re: 0\nIm: 0\nMagnification: 8\n", "no Zoom"},
        {"location.re = 0.25\nlocation.zoom = 8\n", "line 1: location.re is not a known key"},
        {"[location]\nreal = 0.25\nbailout.iterations = 9\n", "line 3: location.bailout.iterations"},
        {"a { reset type=mandel centre-mag=0.1/0.2/300 }", "no center-mag"},
        {"(initstate)\n(maxiter 500)\n", "no (view ...)"},
        {"1 1 1\n2 2 2\n3 3 3\n4 4 4\n5 5 5\n6 6 6\n7 7 7\n8 8 8\n; note\nl0 9 9\n0 0 0\n",
         "line 10: 'l0 9 9'"},
    };
    static char notice[NOTICE_SIZE];
    log_listen(keep_notice, notice);
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        open_text(cases[i][0]);
        assert_holds(notice, cases[i][1]);
    }
    log_listen(NULL, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodings_and_line_ends),
        cmocka_unit_test(a_lone_surrogate_spoils_only_a_number_that_holds_it),
        cmocka_unit_test(letter_case_in_keys_and_extensions),
        cmocka_unit_test(blanks_and_titles),
        cmocka_unit_test(wrapped_numbers),
        cmocka_unit_test(the_end_of_a_wrapped_number_is_never_dropped),
        cmocka_unit_test(a_minus_is_never_lost),
        cmocka_unit_test(signs_exponents_and_separators),
        cmocka_unit_test(bad_values_name_key_and_line),
        cmocka_unit_test(a_default_that_may_mislead_is_announced),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
