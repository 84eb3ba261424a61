// The choices that a video is exported with, on the Export panel and the Tour panel.
#include "app/panels/panels_state.h"

// In the order of SETTING_VIDEO_CODEC, which is stored. Numbered frames follow them in the list.
static const struct {
    const char *extension;
    Codec codec;
    int bits;
} formats[] = {{".mp4", CODEC_H264, 8},  {".mp4", CODEC_HEVC, 10},   {".mp4", CODEC_AV1, 10},
               {".webm", CODEC_AV1, 10}, {".mov", CODEC_PRORES, 10}, {".mkv", CODEC_FFV1, 10}};

enum { FRAMES = SDL_arraysize(formats) };

static const char *const format_labels[FRAMES + 1] = {
    "MP4 (H.264)",  "MP4 (HEVC, 10 bits)",  "MP4 (AV1, 10 bits)", "WebM (AV1, 10 bits)",
    "MOV (ProRes)", "MKV (FFV1, lossless)", "Numbered PNG frames"};

// In the order of SETTING_VIDEO_QUALITY.
static const struct {
    int samples, crf;
} qualities[] = {{1, 24}, {0, 18}, {0, 12}};

static const char *const quality_labels[] = {"Draft", "Good", "Best (large files)"};

const char *video_controls_extension(const Panels *panels)
{
    const int *values = panels->settings.values;
    return values[SETTING_VIDEO_FORMAT] ? ".png" : formats[values[SETTING_VIDEO_CODEC]].extension;
}

// A name that was typed with another extension decides, if that cannot hold the chosen codec.
void video_controls_fill(const Panels *panels, ExportRecord *record)
{
    const int *values = panels->settings.values;
    record->width = values[SETTING_VIDEO_WIDTH];
    record->height = values[SETTING_VIDEO_HEIGHT];
    record->seconds = values[SETTING_VIDEO_SECONDS];
    record->fps = values[SETTING_VIDEO_FPS];
    record->samples = qualities[values[SETTING_VIDEO_QUALITY]].samples;
    record->crf = qualities[values[SETTING_VIDEO_QUALITY]].crf;
    record->film = values[SETTING_VIDEO_IS_PACED] ? FILM_PACED_ZOOM : FILM_ZOOM;
    Codec codec = formats[values[SETTING_VIDEO_CODEC]].codec;
    int bits = formats[values[SETTING_VIDEO_CODEC]].bits;
    VideoFormat format;
    Error ignored;
    if (video_format_choose(&format, record->path, codec_names[codec], bits, 2, 2, &ignored)) {
        record->codec = 1 + (int)codec;
        record->bits = bits;
    }
}

bool video_controls_tour(const Panels *panels, const ExportRecord *record, Tour *tour, Error *error)
{
    if (record->film == FILM_TOUR)
        return tour_copy(tour, &panels->tour.tour, error);
    return record->film == FILM_ZOOM || (tour_insert(tour, 0, explorer_location(panels->explorer), error) &&
                                         tour_start_at_home(tour, error));
}

static void draw_rate_and_format(Panels *panels)
{
    int *values = panels->settings.values;
    int format = values[SETTING_VIDEO_FORMAT] ? FRAMES : values[SETTING_VIDEO_CODEC];
    edit_setting(panels, "Frame rate", SETTING_VIDEO_FPS);
    gui_choice("Format", &format, format_labels, SDL_arraysize(format_labels));
    values[SETTING_VIDEO_FORMAT] = format == FRAMES;
    values[SETTING_VIDEO_CODEC] = format == FRAMES ? values[SETTING_VIDEO_CODEC] : format;
    gui_choice("Quality", &values[SETTING_VIDEO_QUALITY], quality_labels, SDL_arraysize(quality_labels));
}

void video_format_draw(Panels *panels)
{
    export_size_draw(panels, SETTING_VIDEO_WIDTH);
    draw_rate_and_format(panels);
}

void video_controls_draw(Panels *panels)
{
    bool is_paced = panels->settings.values[SETTING_VIDEO_IS_PACED];
    export_size_draw(panels, SETTING_VIDEO_WIDTH);
    edit_setting(panels, "Seconds", SETTING_VIDEO_SECONDS);
    draw_rate_and_format(panels);
    gui_check("Slow down where shapes change", &is_paced);
    panels->settings.values[SETTING_VIDEO_IS_PACED] = is_paced;
    gui_paragraph(GUI_DIM, "A zoom from the whole set to this view. The Tour panel makes longer films.");
}
