#include "render/display/shader_programs.h"

#include "kernels/shade/colour.h"
#include "render/base/embed.h"
#include "render/base/file.h"
#include "render/base/log.h"

#include <stdlib.h>
#include <string.h>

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

static bool build_program(GLuint program, ProgramKind kind, const char *layer_kinds,
                          const char *const sources[FILE_COUNT], Error *error)
{
    static const char *const definitions[PROGRAM_COUNT] = {
        "#define PROGRAM_SHOW\n#define COLOUR_IS_LAYERED false\n",
        "#define PROGRAM_ADD\n#define COLOUR_IS_LAYERED false\n", "#define PROGRAM_RESOLVE\n",
        "#define PROGRAM_SHOW\n#define COLOUR_IS_LAYERED true\n",
        "#define PROGRAM_ADD\n#define COLOUR_IS_LAYERED true\n"};
    const char *version = "#version 330 core\n";
    const char *vertex[] = {version, sources[FILE_VERTEX]};
    const char *fragment[] = {version,
                              definitions[kind],
                              kind >= PROGRAM_SHOW_LAYERS ? layer_kinds : "",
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

// Replaces the programs from `first` on, but only if all of them build.
static bool build_from(Programs *programs, ProgramKind first, const char *const sources[FILE_COUNT],
                       Error *error)
{
    int end = programs->layer_kinds[0] ? PROGRAM_COUNT : PROGRAM_SHOW_LAYERS;
    GLuint built[PROGRAM_COUNT] = {0};
    bool ok = true;
    for (int kind = (int)first; ok && kind < end; kind++) {
        built[kind] = glCreateProgram();
        ok = build_program(built[kind], (ProgramKind)kind, programs->layer_kinds, sources, error);
    }
    for (int kind = (int)first; kind < end; kind++) {
        glDeleteProgram(ok ? programs->of_kind[kind] : built[kind]);
        if (ok)
            programs->of_kind[kind] = built[kind];
    }
    return ok;
}

static bool build_embedded(Programs *programs, ProgramKind first, Error *error)
{
    const char *sources[FILE_COUNT];
    for (int i = 0; i < FILE_COUNT; i++)
        sources[i] = shader_files.files[i].data;
    return build_from(programs, first, sources, error);
}

bool programs_build(Programs *programs, Error *error)
{
    return build_embedded(programs, PROGRAM_SHOW, error);
}

static void define_layer_kinds(const ColourRule *rule, char *text, size_t capacity)
{
    SDL_strlcpy(text, "#define LAYER_KIND(field) kinds[layer].field\n#define EACH_LAYER(statement)",
                capacity);
    for (int i = 0; i < rule->layer_count; i++)
        SDL_snprintf(text + strlen(text), capacity - strlen(text), " { int layer = %d; statement; }", i);
    SDL_strlcat(
        text, "\nstruct Kind { int source, mapping, blend_mode, wave_count; };\nconst Kind kinds[] = Kind[]",
        capacity);
    for (int i = 0; i < rule->layer_count; i++) {
        const LayerRule *layer = &rule->layers[i];
        SDL_snprintf(text + strlen(text), capacity - strlen(text), "%cKind(%d, %d, %d, %d)", i ? ',' : '(',
                     layer->source, layer->mapping, layer->blend_mode, layer->wave_count);
    }
    SDL_strlcat(text, ");\n", capacity);
}

bool programs_suit_layers(Programs *programs, const ColourRule *rule, Error *error)
{
    Programs suited = *programs;
    define_layer_kinds(rule, suited.layer_kinds, sizeof suited.layer_kinds);
    if (strcmp(suited.layer_kinds, programs->layer_kinds) == 0)
        return true;
    if (!build_embedded(&suited, PROGRAM_SHOW_LAYERS, error))
        return false;
    suited.sources_changed =
        suited.is_reloaded ? -1 : suited.sources_changed; // so that the files are read again
    *programs = suited;
    return true;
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
    ok = ok && build_from(programs, PROGRAM_SHOW, (const char *const *)sources, &error);
    programs->is_reloaded |= ok;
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
