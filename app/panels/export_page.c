// Pictures and videos of the view, rendered in the background.
#include "app/panels/panels_state.h"

#include <math.h>

typedef struct OutputFormat {
    const char *extension;
    int bits;
} OutputFormat;

// In the order of SETTING_PICTURE_FORMAT, which is stored.
static const OutputFormat picture_formats[] = {{".png", 8}, {".png", 16}, {".exr", 0}, {".npy", 0}};
static const char *const picture_labels[] = {"PNG", "PNG, 16 bits", "EXR with raw data", "NumPy counts"};

static OutputFormat chosen_format(const Panels *panels)
{
    const int *values = panels->settings.values;
    return panels->exports.kind == EXPORT_VIDEO ? (OutputFormat){video_controls_extension(panels), 0}
                                                : picture_formats[values[SETTING_PICTURE_FORMAT]];
}

void export_start(Panels *panels, const char *path, bool keep_existing)
{
    const int *values = panels->settings.values;
    bool lacks_extension = !*path_extension(path);
    ExportRecord record = {.kind = panels->exports.kind,
                           .fp64 = explorer_fp64(panels->explorer),
                           .keep_existing = keep_existing || lacks_extension};
    SDL_snprintf(record.path, sizeof record.path, "%s%s", path,
                 lacks_extension ? chosen_format(panels).extension : "");
    if (panels->exports.kind == EXPORT_VIDEO) {
        video_controls_fill(panels, &record);
    } else {
        record.width = values[SETTING_PICTURE_WIDTH];
        record.height = values[SETTING_PICTURE_HEIGHT];
        record.samples = values[SETTING_PICTURE_SAMPLES];
        record.bits = chosen_format(panels).bits;
    }
    export_begin(panels, &record);
}

static void draw_progress_bar(Panels *panels)
{
    ExportStatus status = export_job_status(panels->exports.job);
    char text[128];
    SDL_snprintf(text, sizeof text, "Export: %.40s %d%%", status.activity, (int)(100 * status.share));
    if (status.seconds_left >= 0)
        append_time_left(text, sizeof text, status.seconds_left);
    gui_progress(status.share, text);
}

void export_progress_draw(Panels *panels)
{
    draw_progress_bar(panels);
    if (gui_button("Stop", GUI_PLAIN, gui_share_of_width(1)))
        export_stop(panels);
}

void export_question_draw(Panels *panels)
{
    bool quits = panels->page == PAGE_ASK_TO_QUIT;
    if (!panels->exports.job) {
        panels_show(panels, PAGE_NONE, false);
        return;
    }
    gui_heading(quits ? "Quit during the export?" : "Stop the export?");
    draw_progress_bar(panels);
    gui_paragraph(GUI_DIM, panels->exports.record.name[0]
                               ? "The finished parts are kept, and the Export panel can resume from them."
                               : "All of its work will be lost.");
    bool goes_on = gui_button("Keep exporting", GUI_PRIMARY, gui_share_of_width(2));
    gui_same_line();
    bool stops = gui_button(quits ? "Quit" : "Stop", GUI_PLAIN, gui_share_of_width(2));
    if (stops)
        export_stop(panels);
    if (stops && quits)
        explorer_act(panels->explorer, ACTION_QUIT);
    if (stops || goes_on)
        panels_show(panels, PAGE_NONE, false);
}

static void draw_stopped(Panels *panels)
{
    const ExportRecords *records = &panels->exports.records;
    int shown = 0;
    for (int i = 0; i < records->count; i++) {
        const ExportRecord *record = &records->stopped[i];
        if (panels->exports.job && SDL_strcmp(record->name, panels->exports.record.name) == 0)
            continue; // the listing is out of date
        char text[64];
        SDL_snprintf(text, sizeof text, "%d x %d, stopped at %d%%", record->width, record->height,
                     record->percent);
        if (shown++ == 0)
            gui_heading("Unfinished");
        gui_paragraph(GUI_TEXT, path_name(record->path));
        gui_paragraph(GUI_DIM, text);
        gui_push_id(i);
        if (gui_button("Resume", GUI_PRIMARY, gui_share_of_width(2)))
            export_begin(panels, record);
        gui_same_line();
        if (gui_button("Discard", GUI_PLAIN, gui_share_of_width(2)))
            export_discard(panels, record);
        gui_pop_id();
    }
    if (shown > 0)
        gui_heading("New");
}

void export_size_draw(Panels *panels, Setting width)
{
    static const char *const labels[] = {"Window", "1080p", "4K", "8K"};
    const ExplorerStatus *status = explorer_status(panels->explorer);
    int even = width == SETTING_VIDEO_WIDTH ? ~1 : ~0; // as H.264 needs
    const int sizes[][2] = {
        {status->width & even, status->height & even}, {1920, 1080}, {3840, 2160}, {7680, 4320}};
    int *size = &panels->settings.values[width];
    for (int i = 0; i < (int)SDL_arraysize(labels); i++) {
        bool is_chosen = size[0] == sizes[i][0] && size[1] == sizes[i][1];
        if (i > 0)
            gui_same_line();
        if (gui_button(labels[i], is_chosen ? GUI_CHOSEN_TAB : GUI_PLAIN, gui_share_of_width(4)))
            SDL_memcpy(size, sizes[i], sizeof sizes[i]);
    }
    edit_setting(panels, "Width", width);
    edit_setting(panels, "Height", width + 1);
}

static void draw_request(Panels *panels)
{
    int *values = panels->settings.values;
    if (panels->exports.kind == EXPORT_VIDEO) {
        video_controls_draw(panels);
    } else {
        export_size_draw(panels, SETTING_PICTURE_WIDTH);
        edit_setting(panels, "Samples", SETTING_PICTURE_SAMPLES);
        gui_choice("Format", &values[SETTING_PICTURE_FORMAT], picture_labels, SDL_arraysize(picture_labels));
    }
}

static void start_at_suggestion(Panels *panels, const char *path, const Error *failure)
{
    if (failure)
        explorer_say(panels->explorer, true, "%s", failure->text);
    else if (!panels->is_closing)
        export_start(panels, path, true);
}

static void draw_start(Panels *panels)
{
    if (gui_button("Export", GUI_PRIMARY, gui_share_of_width(2)))
        persistence_suggest_path(panels, chosen_format(panels).extension, start_at_suggestion);
    gui_same_line();
    if (gui_button("Export as...", GUI_PLAIN, gui_share_of_width(2)))
        file_dialog_start(panels, FOR_EXPORTING, chosen_format(panels).extension);
}

void export_page_draw(Panels *panels)
{
    ExportKind *kind = &panels->exports.kind;
    if (panels->page_is_new)
        export_list_stopped(panels);
    draw_stopped(panels);
    if (gui_button("Picture", *kind == EXPORT_STILL ? GUI_CHOSEN_TAB : GUI_TAB, gui_share_of_width(2)))
        *kind = EXPORT_STILL;
    gui_same_line();
    if (gui_button("Video", *kind == EXPORT_VIDEO ? GUI_CHOSEN_TAB : GUI_TAB, gui_share_of_width(2)))
        *kind = EXPORT_VIDEO;
    draw_request(panels);
    gui_gap();
    if (panels->exports.job)
        export_progress_draw(panels);
    else
        draw_start(panels);
    action_button(panels, "Screenshot of the window", ACTION_SCREENSHOT, GUI_PLAIN, gui_share_of_width(1));
}
