#include "render/display/painter.h"

#include <stdlib.h>

static void bind_texture(GLenum unit, GLenum kind, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, texture);
}

static GLuint make_texture(GLenum kind)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(kind, texture);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

bool painter_init(Painter *painter, Error *error)
{
    glGenVertexArrays(1, &painter->vertex_array);
    glGenBuffers(1, &painter->rule);
    glGenFramebuffers(1, &painter->sum_target);
    painter->table = make_texture(GL_TEXTURE_2D);
    painter->sum = make_texture(GL_TEXTURE_2D);
    return programs_build(&painter->programs, error);
}

void painter_destroy(Painter *painter)
{
    programs_destroy(&painter->programs);
    glDeleteVertexArrays(1, &painter->vertex_array);
    glDeleteBuffers(1, &painter->rule);
    glDeleteFramebuffers(1, &painter->sum_target);
    glDeleteTextures(1, &painter->table);
    glDeleteTextures(1, &painter->sum);
}

static bool set_table(Painter *painter, const Colouring *colouring, Error *error)
{
    Rgb *table = colouring_bake(colouring, error);
    if (!table)
        return false;
    for (int i = 0; i < COLOUR_TABLE_SIZE; i++)
        painter->mean_light =
            rgb_mix(painter->mean_light, painter->is_layered ? rgb_decode(table[i]) : table[i],
                    1.0f / (float)(i + 1));
    glBindTexture(GL_TEXTURE_2D, painter->table);
    // Sixteen bits hold the layers' sRGB values well, and are fetched at twice the rate.
    glTexImage2D(GL_TEXTURE_2D, 0, painter->is_layered ? GL_RGBA16 : GL_RGB32F, COLOUR_TABLE_SIZE,
                 (GLsizei)(colouring_table_size(colouring) / COLOUR_TABLE_SIZE), 0, GL_RGB, GL_FLOAT, table);
    free(table);
    painter->baked = *colouring;
    return true;
}

bool painter_set_colouring(Painter *painter, const Colouring *colouring, int width, int height, Error *error)
{
    ColourRule rule;
    colouring_rule(colouring, width, height, &rule);
    painter->is_layered = rule.is_layered;
    if (painter->is_layered && !programs_suit_layers(&painter->programs, &rule, error))
        return false;
    if (!colouring_same_table(&painter->baked, colouring) && !set_table(painter, colouring, error))
        return false;
    glBindBuffer(GL_UNIFORM_BUFFER, painter->rule);
    glBufferData(GL_UNIFORM_BUFFER, sizeof rule, &rule, GL_STREAM_DRAW);
    return gl_check_memory("setting the colours", error);
}

// Runs a program over the viewport. `placement` is as in the shader.
static void run_program(const Painter *painter, const PixelBuffers *pixels, ProgramKind kind,
                        const float placement[4], float gain)
{
    GLuint program = painter->programs.of_kind[kind];
    GLint starts[CHANNEL_COUNT];
    for (int channel = 0, used = 0; channel < CHANNEL_COUNT; channel++)
        starts[channel] =
            features_have_channel(pixels->features, channel) ? pixels->width * pixels->height * used++ : -1;
    Rgb mean = painter->mean_light;
    glUseProgram(program);
    glUniform1iv(glGetUniformLocation(program, "plane_starts"), CHANNEL_COUNT, starts);
    glUniform2i(glGetUniformLocation(program, "size"), pixels->width, pixels->height);
    glUniform4fv(glGetUniformLocation(program, "placement"), 1, placement);
    glUniform1f(glGetUniformLocation(program, "gain"), gain);
    glUniform3f(glGetUniformLocation(program, "unknown_light"), mean.r / 2, mean.g / 2, mean.b / 2);
    bind_texture(UNIT_SUM, GL_TEXTURE_2D, kind == PROGRAM_RESOLVE ? painter->sum : 0);
    bind_texture(UNIT_TABLE, GL_TEXTURE_2D, painter->table);
    bind_texture(UNIT_WORDS, GL_TEXTURE_BUFFER, pixels->textures[pixels->front]);
    glBindBufferBase(GL_UNIFORM_BUFFER, BINDING_RULE, painter->rule);
    glBindVertexArray(painter->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glUseProgram(0);
}

bool painter_add_pass(Painter *painter, const PixelBuffers *pixels, Error *error)
{
    glBindFramebuffer(GL_FRAMEBUFFER, painter->sum_target);
    if (painter->sum_width != pixels->width || painter->sum_height != pixels->height) {
        glBindTexture(GL_TEXTURE_2D, painter->sum);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, pixels->width, pixels->height, 0, GL_RGBA, GL_FLOAT, NULL);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, painter->sum, 0);
        painter->sum_width = pixels->width;
        painter->sum_height = pixels->height;
    }
    glViewport(0, 0, pixels->width, pixels->height);
    if (painter->passes > 0)
        glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    run_program(painter, pixels, painter->is_layered ? PROGRAM_ADD_LAYERS : PROGRAM_ADD,
                (const float[]){0, 0, 1, 1}, 1);
    glDisable(GL_BLEND);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    painter->passes++;
    return gl_check_memory("antialiasing", error);
}

bool painter_draw(const Painter *painter, const PixelBuffers *pixels, Viewport area, float brightness,
                  Error *error)
{
    float width = (float)pixels->width, height = (float)pixels->height;
    float scale = fminf(width / (float)area.width, height / (float)area.height);
    float middle_x = (float)area.x + (float)area.width / 2, middle_y = (float)area.y + (float)area.height / 2;
    const float placement[] = {width / 2 - scale * middle_x, height / 2 + scale * middle_y, scale, -scale};
    glViewport(area.x, area.y, area.width, area.height);
    if (painter->passes > 0)
        run_program(painter, pixels, PROGRAM_RESOLVE, placement, brightness / (float)painter->passes);
    else
        run_program(painter, pixels, painter->is_layered ? PROGRAM_SHOW_LAYERS : PROGRAM_SHOW, placement,
                    brightness);
    return gl_check_memory("drawing the picture", error);
}
