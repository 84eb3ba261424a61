// The choices that a video is exported with.
#include "app/panels/panels_state.h"

// In the order of SETTING_VIDEO_FORMAT, which is stored.
static const char *const extensions[] = {".mp4", ".png"};
static const char *const labels[] = {"MP4 (H.264)", "Numbered PNG frames"};

const char *video_controls_extension(const Panels *panels)
{
    return extensions[panels->settings.values[SETTING_VIDEO_FORMAT]];
}

void video_controls_fill(const Panels *panels, ExportRecord *record)
{
    const int *values = panels->settings.values;
    record->width = values[SETTING_VIDEO_WIDTH];
    record->height = values[SETTING_VIDEO_HEIGHT];
    record->seconds = values[SETTING_VIDEO_SECONDS];
    record->fps = values[SETTING_VIDEO_FPS];
}

void video_controls_draw(Panels *panels)
{
    export_size_draw(panels, SETTING_VIDEO_WIDTH);
    edit_setting(panels, "Seconds", SETTING_VIDEO_SECONDS);
    edit_setting(panels, "Frame rate", SETTING_VIDEO_FPS);
    gui_choice("Format", &panels->settings.values[SETTING_VIDEO_FORMAT], labels, SDL_arraysize(labels));
    gui_paragraph(GUI_DIM, "A zoom from the whole set to this view.");
}
