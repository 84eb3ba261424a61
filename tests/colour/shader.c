// The colour rule as GLSL gives the colours that it gives as C. Skips where there is no OpenGL.
#include "render/base/file.h"
#include "render/colour/looks.h"
#include "tests/colour/samples.h"

#include <GL/glew.h>
#include <SDL.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS = 256, POINT_WORDS = 32, SKIPPED = 77 };

#define AS_READ(member, exr_name, type, feature) \
    "channels." #member " = as_" #type "(texelFetch(words, at++).r);\n"

// A vertex shader whose output is captured, so that nothing is rounded to a pixel.
static const char shader_main[] = "uniform usamplerBuffer words;\n"
                                  "#define as_uint32_t(word) word\n"
                                  "#define as_float(word) uintBitsToFloat(word)\n"
                                  "out vec3 value;\n"
                                  "void main() {\n"
                                  "    Sample channels;\n"
                                  "    int at = gl_VertexID * 32;\n" CHANNELS(
                                      AS_READ) "    Rgb light = colour_of_sample(0, 0, channels);\n"
                                               "    Rgb pixel = colour_encode(0, light, gl_VertexID, 7);\n"
                                               "    value = vec3(pixel.r, pixel.g, pixel.b);\n"
                                               "}\n";

static void use_program(void)
{
    static const char *const paths[] = {
        SOURCE_DIR "/kernels/shade/colour_rule.h", SOURCE_DIR "/kernels/shade/colour_mapping.h",
        SOURCE_DIR "/kernels/shade/colour_layers.h", SOURCE_DIR "/kernels/shade/colour.h"};
    char *rule[SDL_arraysize(paths)];
    for (size_t i = 0; i < SDL_arraysize(paths); i++) {
        Error error;
        size_t size = 0;
        rule[i] = file_read(paths[i], 1 << 20, &size, &error);
        assert_ok(rule[i], error);
    }
    const char *parts[] = {
        "#version 330 core\n", SAMPLE_IN_GLSL, rule[0], rule[1], rule[2], rule[3], shader_main};
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, SDL_arraysize(parts), parts, NULL);
    glCompileShader(shader);
    for (size_t i = 0; i < SDL_arraysize(paths); i++)
        free(rule[i]);
    GLuint program = glCreateProgram();
    glAttachShader(program, shader);
    glTransformFeedbackVaryings(program, 1, (const char *[]){"value"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    GLint linked = 0;
    char log[1024];
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!linked)
        fail_msg("%s", log);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "words"), 1);
}

static void bind_objects(void)
{
    GLuint array, textures[2], buffers[3];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(3, buffers);
    glBindBuffer(GL_TEXTURE_BUFFER, buffers[0]);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[1]);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[2]);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, POINTS * sizeof(Rgb), NULL, GL_STREAM_READ);
    glBufferData(GL_TEXTURE_BUFFER, sizeof(uint32_t[POINTS][POINT_WORDS]), NULL, GL_STREAM_DRAW);
    glGenTextures(2, textures);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_BUFFER, textures[1]);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, buffers[0]);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, textures[0]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glEnable(GL_RASTERIZER_DISCARD);
}

static void compare(const Colouring *colouring, const Sample samples[POINTS])
{
    Error error;
    ColourRule rule;
    colouring_rule(colouring, 640, 360, &rule);
    Rgb *table = colouring_bake(colouring, &error);
    assert_ok(table, error);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, COLOUR_TABLE_SIZE,
                 (GLsizei)(colouring_table_size(colouring) / COLOUR_TABLE_SIZE), 0, GL_RGB, GL_FLOAT, table);
    static uint32_t words[POINTS][POINT_WORDS];
    for (int i = 0; i < POINTS; i++)
        memcpy(words[i], &samples[i], sizeof *samples);
    Rgb values[POINTS];
    glBufferSubData(GL_TEXTURE_BUFFER, 0, sizeof words, words);
    glBufferData(GL_UNIFORM_BUFFER, sizeof rule, &rule, GL_STREAM_DRAW);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, POINTS);
    glEndTransformFeedback();
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof values, values);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    for (int i = 0; i < POINTS; i++) {
        Rgb expected = colour_encode(&rule, colour_of_sample(&rule, table, samples[i]), i, 7);
        assert_near(values[i].r, expected.r, 0.5 / 255);
        assert_near(values[i].g, expected.g, 0.5 / 255);
        assert_near(values[i].b, expected.b, 0.5 / 255);
    }
    free(table);
}

static void every_mapping_and_shading_agrees_at_every_count(void **state)
{
    (void)state;
    uint64_t seed = 11;
    for (int round = 0; round < MAPPING_COUNT * BASE_COUNT; round++) {
        uint64_t base = test_bases[round % BASE_COUNT];
        Colouring colouring = fitted_colouring(base, 300, round / BASE_COUNT);
        colouring.interior = (Srgb){10, 20, 30};
        colouring.light = colouring.outline = round % 3 / 2.0;
        colouring.light_hard = round % 2;
        colouring.layers[0].flat = round % 7 == 6;
        Sample samples[POINTS] = {{.fraction = FRACTION_INSIDE}};
        for (int i = 1; i < POINTS; i++) {
            samples[i] = sample_above(base, random_between(&seed, 0, 3000));
            samples[i].distance_x = (float)random_between(&seed, -9, 9);
            samples[i].distance_y = (float)random_between(&seed, -9, 9);
        }
        compare(&colouring, samples);
    }
}

static void every_source_blend_mode_and_look_agrees(void **state)
{
    (void)state;
    uint64_t seed = 12;
    Sample samples[POINTS];
    for (int i = 0; i < POINTS; i++)
        samples[i] = random_sample(&seed, i % 4 == 0);
    for (int round = 0; round < COLOUR_SOURCES + look_count(); round++) {
        Colouring colouring;
        colouring_init(&colouring);
        colouring_add_layer(&colouring);
        layer_set_source(&colouring.layers[0], round % COLOUR_SOURCES);
        colouring.layers[0].phase = round % 2;
        colouring.layers[1].blend_mode = round % BLEND_MODE_COUNT;
        colouring.layers[1].uses_waves = round % 3 == 0;
        colouring.layers[1].opacity = 0.8;
        colouring.hue = 10.0 * round;
        colouring.saturation = 0.7;
        if (round >= COLOUR_SOURCES)
            look_apply(round - COLOUR_SOURCES, &colouring);
        colouring_fit(&colouring, samples, POINTS, 1080);
        compare(&colouring, samples);
    }
}

static bool open_context(void)
{
#if !defined(_WIN32) // where the offscreen driver would be chosen, and then find no EGL
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
#endif
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("test", 0, 0, 16, 16, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    if (!window || !SDL_GL_CreateContext(window))
        return false;
    glewExperimental = GL_TRUE;
    GLenum result = glewInit();
    glGetError();
    return result == GLEW_OK || result == GLEW_ERROR_NO_GLX_DISPLAY;
}

int main(void)
{
    if (!open_context()) {
        print_message("skipped: no OpenGL 3.3: %s\n", SDL_GetError());
        return SKIPPED;
    }
    use_program();
    bind_objects();
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_mapping_and_shading_agrees_at_every_count),
                                       cmocka_unit_test(every_source_blend_mode_and_look_agrees)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
