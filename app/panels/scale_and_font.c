#include "app/panels/scale_and_font.h"

#include <math.h>

// Windows alone reports the scale that the user chose; X11 gives the monitor's physical density.
static float desktop_scale(SDL_Window *window)
{
    float dpi = 96;
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "windows") != 0 ||
        SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(window), NULL, &dpi, NULL) != 0)
        return 1;
    return dpi / 96;
}

GuiScreen screen_measure(SDL_Window *window, int percent)
{
    GuiScreen screen = {0};
    int units = 0;
    SDL_GL_GetDrawableSize(window, &screen.width, &screen.height);
    SDL_GetWindowSize(window, &units, NULL);
    float width = (float)screen.width;
    float height = (float)screen.height;
    screen.pixel_ratio = units > 0 ? width / (float)units : 1;
    float natural =
        fmaxf(fmaxf(screen.pixel_ratio, desktop_scale(window)), fminf(width / 1920, height / 1080));
    float largest = fmaxf(fminf(width / 560, height / 400), 1); // that leaves room for the panels
    screen.scale = roundf(4 * fminf(fmaxf(natural, 1) * (float)percent / 100, largest)) / 4;
    return screen;
}

bool screen_find_font(char path[PATH_CAPACITY])
{
    static const char *const fonts[] = {
        "opentype/inter/Inter-Regular.otf",
        "inter/Inter-Regular.ttf",
        "rsms-inter-fonts/Inter-Regular.ttf",
        "truetype/noto/NotoSans-Regular.ttf",
        "noto/NotoSans-Regular.ttf",
        "truetype/liberation/LiberationSans-Regular.ttf",
        "truetype/dejavu/DejaVuSansCondensed.ttf",
        "truetype/dejavu/DejaVuSans.ttf",
        "TTF/DejaVuSans.ttf",
        "Fonts/segoeui.ttf",
        "Fonts/tahoma.ttf",
    };
    const char *folder = SDL_getenv("WINDIR") ? SDL_getenv("WINDIR") : "/usr/share/fonts";
    for (size_t i = 0; i < SDL_arraysize(fonts); i++) {
        Error error;
        FILE *file = path_join(path, folder, fonts[i], &error) ? platform_open(path, "rb") : NULL;
        if (file) {
            fclose(file);
            return true;
        }
    }
    return false;
}
