#include "app/window/screen_saver.h"

#include "render/base/clock.h"

#define UNATTENDED_MS 2000

void screen_saver_event(ScreenSaver *saver, const SDL_Event *event)
{
    if (event->type == SDL_KEYDOWN || event->type == SDL_MOUSEMOTION || event->type == SDL_MOUSEBUTTONDOWN ||
        event->type == SDL_MOUSEWHEEL)
        saver->attended_ms = clock_ms();
}

void screen_saver_update(ScreenSaver *saver, Explorer *explorer, const Panels *panels)
{
    ExplorerStatus *status = &explorer->status;
    if (!explorer->navigation.autopilot.active || !status->full_screen || panels_show_a_page(panels))
        saver->attended_ms = clock_ms();
    bool is_on = clock_ms() - saver->attended_ms > UNATTENDED_MS;
    if (is_on == status->is_screen_saver)
        return;
    status->is_screen_saver = is_on;
    SDL_ShowCursor(is_on ? SDL_DISABLE : SDL_ENABLE);
    if (is_on)
        SDL_DisableScreenSaver();
    else
        SDL_EnableScreenSaver();
}
