#include "render/display/gl.h"

#include "render/base/log.h"

enum { MOST_HELD_ERRORS = 16 };

static unsigned error_count;

static void GLAPIENTRY log_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                   const GLchar *text, const void *context)
{
    (void)source, (void)type, (void)id, (void)length, (void)context;
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION)
        log_debug("OpenGL: %s", text);
}

bool gl_start(Error *error)
{
    glewExperimental = GL_TRUE;
    GLenum result = glewInit();
    // On Wayland and EGL, GLEW loads everything and then fails to find GLX.
    if (result != GLEW_OK && result != GLEW_ERROR_NO_GLX_DISPLAY)
        return error_set(error, ERROR_RUNNING, "cannot load OpenGL: %s",
                         (const char *)glewGetErrorString(result));
    if (!GLEW_VERSION_3_3)
        return error_set(error, ERROR_RUNNING, "the window needs OpenGL 3.3; update the graphics driver");
    glGetError(); // GLEW may ask a core context for its extensions in the old way
    log_debug("OpenGL %s on %s", (const char *)glGetString(GL_VERSION),
              (const char *)glGetString(GL_RENDERER));
    if (GLEW_KHR_debug) {
        glDebugMessageCallback(log_message, NULL);
#if !defined(NDEBUG)
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS); // so that a breakpoint in log_message shows the call
#endif
    }
    glDisable(GL_DITHER);
    return gl_check("starting", error);
}

// The gravest of the errors that OpenGL holds, which it then forgets. A lost context may report without end.
static GLenum take_errors(void)
{
    GLenum gravest = GL_NO_ERROR, code;
    for (int i = 0; i < MOST_HELD_ERRORS && (code = glGetError()) != GL_NO_ERROR; i++)
        if (gravest != GL_OUT_OF_MEMORY)
            gravest = code;
    error_count += gravest != GL_NO_ERROR;
    return gravest;
}

static bool fail(GLenum code, const char *doing, Error *error)
{
    if (code == GL_OUT_OF_MEMORY)
        return error_set(error, ERROR_RUNNING, "OpenGL ran out of memory while %s", doing);
    return error_set(error, ERROR_RUNNING, "OpenGL failed while %s: error 0x%04x", doing, code);
}

bool gl_check(const char *doing, Error *error)
{
    GLenum code = take_errors();
    return code == GL_NO_ERROR || fail(code, doing, error);
}

bool gl_check_memory(const char *doing, Error *error)
{
    GLenum code = take_errors();
    if (code == GL_NO_ERROR)
        return true;
    if (code == GL_OUT_OF_MEMORY)
        return fail(code, doing, error);
    Error refusal;
    fail(code, doing, &refusal);
    log_notice("%s", refusal.text);
    return true;
}

unsigned gl_error_count(void)
{
    return error_count;
}

void gl_fill(Viewport area, float grey)
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(area.x, area.y, area.width, area.height);
    glClearColor(grey, grey, grey, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static void fill_border(Viewport area, int inner, int outer, float grey)
{
    int thickness = outer - inner, width = area.width + 2 * outer, height = area.height + 2 * outer;
    gl_fill((Viewport){area.x - outer, area.y - outer, width, thickness}, grey);
    gl_fill((Viewport){area.x - outer, area.y + area.height + inner, width, thickness}, grey);
    gl_fill((Viewport){area.x - outer, area.y - outer, thickness, height}, grey);
    gl_fill((Viewport){area.x + area.width + inner, area.y - outer, thickness, height}, grey);
}

void gl_frame(Viewport area, int thickness)
{
    fill_border(area, 0, thickness, 0.92f);
    fill_border(area, thickness, 2 * thickness, 0.06f);
}
