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

bool shell_open(Shell *shell, int width, int height, bool debug, Error *error)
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
    shell->window =
        SDL_CreateWindow("Mandelscope", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!shell->window)
        return fail("open a window", error);
    shell->context = SDL_GL_CreateContext(shell->window);
    if (!shell->context)
        return fail("start OpenGL 3.3", error);
    SDL_GL_SetSwapInterval(1); // where this fails, the loop paces itself
    shell_measure(shell);
    return gl_start(error);
}

void shell_close(Shell *shell)
{
    if (shell->context)
        SDL_GL_DeleteContext(shell->context);
    if (shell->window)
        SDL_DestroyWindow(shell->window);
    SDL_Quit();
    *shell = (Shell){0};
}

void shell_measure(Shell *shell)
{
    int width, height;
    SDL_GetWindowSize(shell->window, &width, &height);
    SDL_GL_GetDrawableSize(shell->window, &shell->width, &shell->height);
    shell->width = SDL_max(shell->width, 1);
    shell->height = SDL_max(shell->height, 1);
    shell->scale_x = (double)shell->width / SDL_max(width, 1);
    shell->scale_y = (double)shell->height / SDL_max(height, 1);
    SDL_DisplayMode mode;
    int display = SDL_GetWindowDisplayIndex(shell->window);
    bool is_known = display >= 0 && SDL_GetDesktopDisplayMode(display, &mode) == 0 && mode.refresh_rate > 0;
    shell->frame_ms = 1e3 / (is_known ? mode.refresh_rate : USUAL_REFRESH_RATE);
}

bool shell_is_full_screen(const Shell *shell)
{
    return SDL_GetWindowFlags(shell->window) & SDL_WINDOW_FULLSCREEN;
}

bool shell_toggle_full_screen(Shell *shell, Error *error)
{
    Uint32 flags = shell_is_full_screen(shell) ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP;
    return SDL_SetWindowFullscreen(shell->window, flags) == 0 || fail("change the screen mode", error);
}
