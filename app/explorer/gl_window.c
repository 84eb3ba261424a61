#include "app/explorer/gl_window.h"

#include "render/display/gl.h"

#include <SDL.h>

#define SHARE_OF_SCREEN 0.75
enum { LARGEST_SIDE = 16384, USUAL_REFRESH_RATE = 60 };

static bool fail(const char *what, Error *error)
{
    return error_set(error, ERROR_RUNNING, "cannot %s: %s", what, SDL_GetError());
}

static bool start_video(Error *error)
{
    SDL_SetHint("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_TIMER) != 0)
        return fail("open a display ('mandelscope render' needs none)", error);
    // With no display, SDL falls back on drivers whose windows nobody can see.
    const char *driver = SDL_GetCurrentVideoDriver();
    if (!SDL_getenv("SDL_VIDEODRIVER") &&
        (SDL_strcmp(driver, "offscreen") == 0 || SDL_strcmp(driver, "dummy") == 0))
        return error_set(error, ERROR_RUNNING,
                         "there is no display to open a window on; 'mandelscope render' needs none");
    return true;
}

bool gl_window_open(GlWindow *gl_window, int width, int height, bool debug, Error *error)
{
    if (width > LARGEST_SIDE || height > LARGEST_SIDE)
        return error_set(error, ERROR_BAD_INPUT,
                         "a window is at most %d pixels a side; use 'mandelscope render'", LARGEST_SIDE);
    if (!start_video(error))
        return false;
    if (width == 0) {
        SDL_Rect screen;
        if (SDL_GetDisplayUsableBounds(0, &screen) != 0)
            screen = (SDL_Rect){0, 0, 1280, 800};
        height = (int)(screen.h * SHARE_OF_SCREEN);
        width = SDL_min((int)(screen.w * SHARE_OF_SCREEN), 2 * height);
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, debug ? SDL_GL_CONTEXT_DEBUG_FLAG : 0);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    gl_window->window =
        SDL_CreateWindow("Mandelscope", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!gl_window->window)
        return fail("open a window", error);
    gl_window->context = SDL_GL_CreateContext(gl_window->window);
    if (!gl_window->context)
        return fail("start OpenGL 3.3", error);
    SDL_GL_SetSwapInterval(1); // where this fails, the loop paces itself
    gl_window_measure(gl_window);
    return gl_start(error);
}

void gl_window_close(GlWindow *gl_window)
{
    if (gl_window->context)
        SDL_GL_DeleteContext(gl_window->context);
    if (gl_window->window)
        SDL_DestroyWindow(gl_window->window);
    SDL_Quit();
    *gl_window = (GlWindow){0};
}

void gl_window_measure(GlWindow *gl_window)
{
    int width, height;
    SDL_GetWindowSize(gl_window->window, &width, &height);
    SDL_GL_GetDrawableSize(gl_window->window, &gl_window->width, &gl_window->height);
    gl_window->width = SDL_max(gl_window->width, 1);
    gl_window->height = SDL_max(gl_window->height, 1);
    gl_window->scale_x = (double)gl_window->width / SDL_max(width, 1);
    gl_window->scale_y = (double)gl_window->height / SDL_max(height, 1);
    SDL_DisplayMode mode;
    int display = SDL_GetWindowDisplayIndex(gl_window->window);
    bool is_known = display >= 0 && SDL_GetDesktopDisplayMode(display, &mode) == 0 && mode.refresh_rate > 0;
    gl_window->frame_ms = 1e3 / (is_known ? mode.refresh_rate : USUAL_REFRESH_RATE);
}

bool gl_window_is_full_screen(const GlWindow *gl_window)
{
    return SDL_GetWindowFlags(gl_window->window) & SDL_WINDOW_FULLSCREEN;
}

bool gl_window_toggle_full_screen(GlWindow *gl_window, Error *error)
{
    Uint32 flags = gl_window_is_full_screen(gl_window) ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP;
    return SDL_SetWindowFullscreen(gl_window->window, flags) == 0 || fail("change the screen mode", error);
}
