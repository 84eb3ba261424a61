// Whatever a reader does not use is named, and a file that is read whole opens without a word.
#include "render/base/log.h"
#include "render/formats/palette_file.h"
#include "render/formats/text.h"
#include "tests/formats/reading.h"

#include <stdlib.h>
#include <string.h>

#define KFR "Re: 0\nIm: 0\nZoom: 2\n"
#define PAR "a { reset=2004 type=mandel center-mag=0/0/1 float=y "
#define XPF "(initstate)\n(view 0 0 1 1)\n"
#define F3 "location.real = \"0\"\n"
#define UGR "a {\ngradient:\n title=\"a\" index=0 color=255 "
#define GGR "GIMP Gradient\n1\n0 0.5 1 0 0 0 1 1 1 1 "
#define UPR "a {\nmapping:\n center=0/0 magn=2\nformula:\n filename=\"Standard.ufm\" entry=\"Mandelbrot\"\n"
#define FCT "gnofract4d parameter file\nx=-1.76\n@_gradient=[\n" GGR "1 0 0\n]\n"

static char said[1024];

static void keep_message(void *context, const char *text)
{
    (void)context;
    SDL_strlcpy(said, text, sizeof said);
}

static const char *said_of(const char *name, const char *text)
{
    said[0] = '\0';
    open_file(scratch_file(name, text), NULL);
    return said;
}

static void every_reader_names_what_it_leaves_out(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a.kfr", KFR "BailoutNormPreset: 2\nreal: 0.5\nNovelty: 1\n",
         "BailoutNormPreset: 2, real: 0.5, Novelty"},
        {"a.kfr", KFR "Colors: 0,0,0,\nColorPhaseStrength: 9\nSmooth: 0\n", "Smooth: 0"},
        {"a.kfr", KFR "Colors: 0,0,0,\nColorMethod: 7\nMultiColor: 1\n", "Differences: 0"},
        {"a.kfr", KFR "Slopes: 1\nMultiColor: 1\n", "Slopes: 1, MultiColor: 1"},
        {"a.kfr", KFR "SmoothMethod: 1\n", "linear smoothing"},
        {"a.kfr", KFR "RotateAngle: 0\nRotate: 1\n", "Rotate: 1"},
        {"a.kfr", KFR "MandelscopePalette: 0,1,2,3\nMandelscopeNovelty: 1\n", "MandelscopeNovelty"},
        {"a.kfr", KFR "BailoutRadiusPreset: 3\nBailoutRadiusCustom: 1\n", "1, becomes 2"},
        {"a.kfr", "FractalType: 0\n", "the whole set"},
        {"a.kfr", "Colors: 0,0,0,\n", "only colours"},
        {"a.kfp", KFR "Colors: 0,0,0,\n", "its view"},
        {"a.toml", F3 "transform.exponential_map = true\n", "transform.exponential_map"},
        {"a.toml", F3 "image.width = 9\n[colour]\nshader = \"x\"\n", "[colour], image.width"},
        {"a.toml", F3 "location.a = 1\nlocation.b = 1\n[[formula]]\nc = 1\n", "formula.0.c, location.b"},
        {"a.par", PAR "inside=bof60 decomp=256 biomorph=0 bailoutest=real colors=000z00 }",
         "inside=bof60, biomorph=0, bailoutest=real"},
        {"a.par", PAR "inside=3 bailout=100 colors=@absent }", "inside=3, bailout=100"},
        {"a.par", PAR "outside=mult logmap=2 decomp=x }", "decomp=x, logmap=2, outside=mult"},
        {"a.par", PAR "outside=real bailout=100 }", "outside=real"},
        {"a.par", "a { colors=000z00 maxiter=9 }", "view is unchanged; left out: maxiter=9"},
        {"a.xpf", XPF "(palette 1 2 0)(outcoloring 9)(filter 'edge #t)(filter 'anti #t)(view 0 0 2 2)",
         "(palette), (outcoloring), (filter), every (view) but the last"},
        {"a.toml", "real = \"0\"\nimag = \"0\"\nzoom = \"1\"\njitter = true\n", "jitter"},
        {"a.fdn", "center_re=0\ncenter_im=0\nzoom=1\ncycle=0.2\n", "cycle"},
        {"a.upr", UPR "outside:\n entry=\"Lighting\"\ngradient:\n index=0 color=1\nlayer:\nmapping:\n}",
         "1 of its 2 layers, the colouring 'Lighting'"},
        {"a.map", "12 34\n1 2 3\nend\n", "line 1: '12 34', line 3: 'end'"},
        {"a.ugr", UGR "rotation=9\nopacity:\n index=0 opacity=7\n}", "rotation, opacity"},
        {"a.ugr", UGR "\nformula:\n maxiter=9\n}", "formula:"},
        {"a.ggr", GGR "0.5 0 0 1 0\nmore\n",
         "opacity, GIMP's foreground and background colours, all from line 4"},
        {"a.txt", "x=1\n" GGR "1 0 0\n", "only colours"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++)
        for (int again = 0; again < 2; again++)
            assert_holds(said_of(cases[i][0], cases[i][1]), cases[i][2]);
}

static const char *said_of_many(const char *name, const char *start, const char *part, int count)
{
    Builder builder = {0};
    builder_add(&builder, "%s", start);
    for (int i = 0; i < count; i++)
        builder_add(&builder, "%s", part);
    Error error;
    char *text = builder_finish(&builder, &error);
    assert_ok(text, error);
    said_of(name, text);
    free(text);
    return said;
}

static void what_lies_past_a_limit_is_named(void **state)
{
    (void)state;
    assert_string_equal(said_of_many("a.map", "", "1 2 3\n", 256), "");
    assert_holds(said_of_many("a.map", "", "1 2 3\n", 257), "all from line 257");
    assert_string_equal(said_of_many("a.kfp", "Colors: ", "1,2,3,", 1024), "");
    assert_holds(said_of_many("a.kfp", "Colors: ", "1,2,3,", 1025), "after the first 1024");
    assert_holds(said_of_many("a.map", "1 2 3\n", "word\n", 200), " more");
}

static void a_file_that_loses_nothing_is_silent(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a.kfr", KFR "Colors: 0,0,0,\nSmooth: 1\nMultiColor: 0\nMultiColors: \nreal: 1\nRatio: 360.000\n"},
        {"a.toml",
         F3 "transform.exponential_map = false\nbailout.maximum_bla_steps = 9\n[[formula]]\npower = 2"},
        {"a.par", PAR "inside=0 outside=iter logmap=yes bailout=9 passes=1 colors=000z00 }"},
        {"a.xpf", XPF "(outcoloring 0)(filter 'edge #f)"},
        {"a.map", "; a comment\n1 2 3 a name\n"},
        {"a.ugr", UGR "rotation=0\nopacity:\n smooth=no index=0 opacity=255\n}"},
        {"a.ggr", GGR "1 0 0 0 0\n"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++)
        assert_string_equal(said_of(cases[i][0], cases[i][1]), "");
    static const char *const saved[] = {"saved.kfr", "saved.f3.toml", "saved.kfp", "saved.map"};
    for (size_t i = 0; i < SDL_arraysize(saved); i++) {
        Error error;
        assert_ok(location_save(open_file(SAMPLE("spiral.kfr"), NULL), scratch_path(saved[i]), &error),
                  error);
        said[0] = '\0';
        open_file(scratch_path(saved[i]), NULL);
        assert_string_equal(said, "");
    }
    open_file(SAMPLE("julia.kfr"), NULL);
    open_file(SOURCE_DIR "/tests/formats/fixtures/0.1.0/picture.png", NULL);
    assert_string_equal(said, "");
}

static void a_location_that_is_not_read_is_refused_by_name(void **state)
{
    (void)state;
    assert_file_refused(scratch_file("a.FCT", FCT), NULL, "Gnofract 4D");
    assert_file_refused(scratch_file("a.ggr", FCT), NULL, "Gnofract 4D");
    assert_text_refused(FCT, "Gnofract 4D");
    Colouring colouring;
    Error error;
    colouring_init(&colouring);
    assert_ok(palette_file_load(&colouring, scratch_path("a.FCT"), NULL, &error), error);
    assert_file_refused(scratch_file("a.frm", "a { z = 0: z = z * z + pixel, |z| < 4 }"), NULL, "Fractint");
    assert_file_refused(scratch_file("a.kfb", "KFB\x01\x02"), NULL, "Kalles Fraktaler");
    assert_file_refused(scratch_file("a.txt", "<flame name=\"a\">\n"), NULL, "fractal flames");
}

static void a_fourth_root_is_not_saved_as_the_method_that_kalles_fraktaler_misreads(void **state)
{
    (void)state;
    Error error;
    char *text = location_to_text(open_text(KFR "Colors: 0,0,0,\nColorMethod: 11\n"), &error);
    assert_ok(text, error);
    assert_holds(text, "ColorMethod: 2\r\n");
    assert_int_equal(open_text(text)->colouring.layers[0].mapping, MAPPING_FOURTH_ROOT);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reader_names_what_it_leaves_out),
        cmocka_unit_test(what_lies_past_a_limit_is_named),
        cmocka_unit_test(a_file_that_loses_nothing_is_silent),
        cmocka_unit_test(a_location_that_is_not_read_is_refused_by_name),
        cmocka_unit_test(a_fourth_root_is_not_saved_as_the_method_that_kalles_fraktaler_misreads),
    };
    log_listen(keep_message, NULL);
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
