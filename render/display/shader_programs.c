#include "render/display/shader_programs.h"

#include "kernels/shade/colour.h"
#include "render/base/embed.h"
#include "render/base/file.h"
#include "render/base/log.h"

#include <stdlib.h>

extern const EmbeddedFiles shader_files;

enum {
    FILE_VERTEX,
    FILE_RULE,
    FILE_MAPPING,
    FILE_LAYERS,
    FILE_COLOUR,
    FILE_FRAGMENT,
    FILE_COUNT
}; // their order in shader_files

#define AS_GLSL_READ(member, exr_name, type, feature) \
    " channels." #member " = read_" #type "(channel++, index);"
#define AS_GLSL_ONE(member, exr_name, type, feature) "+1"

static const char channel_definitions[] = SAMPLE_IN_GLSL //
    "#define READ_CHANNELS" CHANNELS(AS_GLSL_READ) "\n"  //
                                                   "#define CHANNEL_COUNT (0" CHANNELS(AS_GLSL_ONE) ")\n";

static bool fail_with_log(char *log, const char *what, Error *error)
{
    for (char *c = log; *c; c++)
        *c = *c == '\n' ? ' ' : *c;
    return error_set(error, ERROR_RUNNING, "cannot %s the shaders: %s", what, log);
}

static bool attach(GLuint program, GLenum kind, const char *const *parts, GLsizei count, Error *error)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, count, parts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[400] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || fail_with_log(log, "compile", error);
}

static bool build_program(GLuint program, ProgramKind kind, const char *const sources[FILE_COUNT],
                          Error *error)
{
    static const char *const definitions[PROGRAM_COUNT] = {
        "#define PROGRAM_SHOW\n#define COLOUR_IS_LAYERED false\n",
        "#define PROGRAM_ADD\n#define COLOUR_IS_LAYERED false\n", "#define PROGRAM_RESOLVE\n",
        "#define PROGRAM_SHOW\n", "#define PROGRAM_ADD\n"};
    const char *version = "#version 330 core\n";
    const char *vertex[] = {version, sources[FILE_VERTEX]};
    const char *fragment[] = {version,
                              definitions[kind],
                              channel_definitions,
                              sources[FILE_RULE],
                              sources[FILE_MAPPING],
                              sources[FILE_LAYERS],
                              sources[FILE_COLOUR],
                              "#line 1\n",
                              sources[FILE_FRAGMENT]};
    if (!attach(program, GL_VERTEX_SHADER, vertex, SDL_arraysize(vertex), error) ||
        !attach(program, GL_FRAGMENT_SHADER, fragment, SDL_arraysize(fragment), error))
        return false;
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    char log[400] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        return fail_with_log(log, "link", error);

    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "words"), UNIT_WORDS);
    glUniform1i(glGetUniformLocation(program, "colour_table"), UNIT_TABLE);
    glUniform1i(glGetUniformLocation(program, "sum"), UNIT_SUM);
    GLuint block = glGetUniformBlockIndex(program, "ColourBlock");
    if (block != GL_INVALID_INDEX)
        glUniformBlockBinding(program, block, BINDING_RULE);
    glUseProgram(0);
    return gl_check("preparing the shaders", error);
}

// Replaces the programs only if all of them build.
static bool build_from(Programs *programs, const char *const sources[FILE_COUNT], Error *error)
{
    Programs built = {.sources_changed = programs->sources_changed};
    bool ok = true;
    for (int kind = 0; ok && kind < PROGRAM_COUNT; kind++) {
        built.of_kind[kind] = glCreateProgram();
        ok = build_program(built.of_kind[kind], (ProgramKind)kind, sources, error);
    }
    programs_destroy(ok ? programs : &built);
    if (ok)
        *programs = built;
    return ok;
}

bool programs_build(Programs *programs, Error *error)
{
    const char *sources[FILE_COUNT];
    for (int i = 0; i < FILE_COUNT; i++)
        sources[i] = shader_files.files[i].data;
    return build_from(programs, sources, error);
}

void programs_destroy(Programs *programs)
{
    for (int kind = 0; kind < PROGRAM_COUNT; kind++)
        glDeleteProgram(programs->of_kind[kind]);
}

#if defined(MANDELSCOPE_SOURCE_DIR)

bool programs_reload(Programs *programs)
{
    char paths[FILE_COUNT][PATH_CAPACITY];
    int64_t changed = 0;
    Error error;
    for (int i = 0; i < FILE_COUNT; i++)
        if (path_join(paths[i], MANDELSCOPE_SOURCE_DIR, shader_files.files[i].path, &error))
            changed += platform_path_facts(paths[i]).modified;
    bool is_first = programs->sources_changed == 0;
    if (changed == programs->sources_changed)
        return false;
    programs->sources_changed = changed;
    if (is_first)
        return false;

    char *sources[FILE_COUNT] = {0};
    bool ok = true;
    for (int i = 0; ok && i < FILE_COUNT; i++) {
        size_t size;
        sources[i] = file_read(paths[i], 1 << 20, &size, &error);
        ok = sources[i] != NULL;
    }
    ok = ok && build_from(programs, (const char *const *)sources, &error);
    for (int i = 0; i < FILE_COUNT; i++)
        free(sources[i]);
    if (ok)
        log_debug("reloaded the shaders");
    else
        log_error("%s", error.text);
    return ok;
}

#else

bool programs_reload(Programs *programs)
{
    (void)programs;
    return false;
}

#endif
