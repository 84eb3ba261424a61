// The colour rule as GLSL gives the colours that it gives as C. Skips where there is no OpenGL.
#include "render/base/file.h"
#include "tests/colour/samples.h"

#include <GL/glew.h>
#include <SDL.h>
#include <stdlib.h>

enum { POINTS = 256, SKIPPED = 77 };

// A vertex shader whose output is captured, so that nothing is rounded to a pixel.
static const char shader_main[] =
    "layout(location = 0) in uvec2 count;\n"
    "layout(location = 1) in vec3 rest;\n"
    "out vec3 value;\n"
    "void main() {\n"
    "    Sample channels;\n"
    "    channels.count_low = count.x, channels.count_high = count.y, channels.fraction = rest.x;\n"
    "    channels.distance_x = rest.y, channels.distance_y = rest.z;\n"
    "    Rgb light = colour_of_sample(0, 0, channels);\n"
    "    Rgb pixel = colour_encode(0, light, gl_VertexID, 7);\n"
    "    value = vec3(pixel.r, pixel.g, pixel.b);\n"
    "}\n";

static Rgb table[COLOUR_TABLE_SIZE];

static void use_program(void)
{
    Error error;
    size_t size = 0;
    char *rule = file_read(SOURCE_DIR "/kernels/shade/colour.h", 1 << 20, &size, &error);
    assert_ok(rule, error);
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 4, (const char *[]){"#version 330 core\n", SAMPLE_IN_GLSL, rule, shader_main},
                   NULL);
    glCompileShader(shader);
    free(rule);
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
}

static void bind_objects(void)
{
    GLuint array, texture, buffers[3];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(3, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[1]);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[2]);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, POINTS * sizeof(Rgb), NULL, GL_STREAM_READ);
    glVertexAttribIPointer(0, 2, GL_UNSIGNED_INT, sizeof(Sample), NULL);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(Sample), (void *)offsetof(Sample, fraction));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_1D, texture);
    glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGB32F, COLOUR_TABLE_SIZE, 0, GL_RGB, GL_FLOAT, table);
    glEnable(GL_RASTERIZER_DISCARD);
}

static void compare(const ColourRule *rule, const Sample samples[POINTS])
{
    Rgb values[POINTS];
    glBufferData(GL_ARRAY_BUFFER, POINTS * sizeof *samples, samples, GL_STREAM_DRAW);
    glBufferData(GL_UNIFORM_BUFFER, sizeof *rule, rule, GL_STREAM_DRAW);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, POINTS);
    glEndTransformFeedback();
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof values, values);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    for (int i = 0; i < POINTS; i++) {
        Rgb expected = colour_encode(rule, colour_of_sample(rule, table, samples[i]), i, 7);
        assert_near(values[i].r, expected.r, 0.5 / 255);
        assert_near(values[i].g, expected.g, 0.5 / 255);
        assert_near(values[i].b, expected.b, 0.5 / 255);
    }
}

static void every_mapping_and_shading_agrees_at_every_count(void **state)
{
    (void)state;
    uint64_t seed = 11;
    Palette palette;
    palette_builtin(0, &palette);
    palette_bake(&palette, table);
    use_program();
    bind_objects();
    for (int round = 0; round < MAPPING_COUNT * BASE_COUNT; round++) {
        uint64_t base = test_bases[round % BASE_COUNT];
        Colouring colouring = fitted_colouring(base, 300, round / BASE_COUNT);
        colouring.interior = (Srgb){10, 20, 30};
        colouring.light = colouring.outline = round % 3 / 2.0;
        colouring.light_hard = round % 2;
        colouring.flat = round % 7 == 6;
        Sample samples[POINTS] = {{.fraction = FRACTION_INSIDE}};
        for (int i = 1; i < POINTS; i++) {
            samples[i] = sample_above(base, random_between(&seed, 0, 3000));
            samples[i].distance_x = (float)random_between(&seed, -9, 9);
            samples[i].distance_y = (float)random_between(&seed, -9, 9);
        }
        ColourRule rule;
        colouring_rule(&colouring, 640, 360, &rule);
        compare(&rule, samples);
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
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_mapping_and_shading_agrees_at_every_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
