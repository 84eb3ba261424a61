// Pictures and videos of the view, rendered in the background.
#include "app/panels/panels_state.h"

#include <math.h>

static const char *extension_of(const Panels *panels, ExportKind kind)
{
    return kind == EXPORT_VIDEO ? video_controls_extension(panels) : picture_controls_extension(panels);
}

static const char *chosen_extension(const Panels *panels)
{
    return extension_of(panels, panels->exports.kind);
}

ExportRecord export_record_for(const Panels *panels, ExportKind kind, const char *path, bool keep_existing)
{
    bool lacks_extension = !*path_extension(path);
    ExportRecord record = {.kind = kind,
                           .fp64 = explorer_fp64(panels->explorer),
                           .keep_existing = keep_existing || lacks_extension};
    SDL_snprintf(record.path, sizeof record.path, "%s%s", path,
                 lacks_extension ? extension_of(panels, kind) : "");
    if (kind == EXPORT_VIDEO)
        video_controls_fill(panels, &record);
    else
        picture_controls_fill(panels, &record);
    return record;
}

void export_start(Panels *panels, const char *path, bool keep_existing)
{
    ExportRecord record = export_record_for(panels, panels->exports.kind, path, keep_existing);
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
    if (export_waiting(panels, 0))
        gui_paragraph(GUI_DIM, quits ? "Those that are waiting are kept for the next time."
                                     : "The next in the queue then starts.");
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

// The listing may still hold the one that is running.
static bool is_running_or_waiting(const Panels *panels, const char *name)
{
    bool found = panels->exports.job && SDL_strcmp(name, panels->exports.record.name) == 0;
    for (int i = 0; !found && export_waiting(panels, i); i++)
        found = SDL_strcmp(name, export_waiting(panels, i)->name) == 0;
    return found;
}

static void draw_queue(Panels *panels)
{
    enum { FIRST_ID = MOST_EXPORT_RECORDS };
    if (export_waiting(panels, 0))
        gui_heading("Waiting");
    for (int i = 0; export_waiting(panels, i); i++) {
        const ExportRecord *record = export_waiting(panels, i);
        char text[PATH_CAPACITY];
        SDL_snprintf(text, sizeof text, "%s, %d x %d", path_name(record->path), record->width,
                     record->height);
        gui_push_id(FIRST_ID + i);
        bool removes = gui_button("Remove", GUI_PLAIN, 0);
        gui_same_line();
        gui_paragraph(GUI_DIM, text);
        gui_pop_id();
        if (removes)
            export_drop_waiting(panels, i);
    }
}

static void draw_stopped(Panels *panels)
{
    const ExportRecords *records = &panels->exports.records;
    int shown = 0;
    for (int i = 0; i < records->count; i++) {
        const ExportRecord *record = &records->stopped[i];
        if (is_running_or_waiting(panels, record->name))
            continue;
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

static void start_at_suggestion(Panels *panels, const char *path, const Error *failure)
{
    if (failure)
        explorer_say(panels->explorer, true, "%s", failure->text);
    else if (!panels->is_closing)
        export_start(panels, path, true);
}

// What follows ### is not shown. It names the button, which so keeps the focus when its text changes.
static void draw_start(Panels *panels)
{
    bool queues = export_is_under_way(panels);
    if (gui_button(queues ? "Add to the queue###start" : "Export###start", GUI_PRIMARY,
                   gui_share_of_width(2)))
        persistence_suggest_path(panels, chosen_extension(panels), start_at_suggestion);
    gui_same_line();
    if (gui_button(queues ? "Add as...###as" : "Export as...###as", GUI_PLAIN, gui_share_of_width(2)))
        file_dialog_start(panels, FOR_EXPORTING, chosen_extension(panels));
}

static void draw_tab(ExportRun *run, const char *title, ExportKind kind, bool is_print)
{
    bool is_chosen = run->kind == kind && run->is_print == is_print;
    if (gui_button(title, is_chosen ? GUI_CHOSEN_TAB : GUI_TAB, gui_share_of_width(3))) {
        run->kind = kind;
        run->is_print = is_print;
    }
}

void export_page_draw(Panels *panels)
{
    ExportRun *run = &panels->exports;
    if (panels->page_is_new)
        export_list_stopped(panels);
    draw_stopped(panels);
    draw_tab(run, "Picture", EXPORT_STILL, false);
    gui_same_line();
    draw_tab(run, "Print", EXPORT_STILL, true);
    gui_same_line();
    draw_tab(run, "Video", EXPORT_VIDEO, false);
    if (run->kind == EXPORT_VIDEO)
        video_controls_draw(panels);
    else
        picture_controls_draw(panels);
    gui_gap();
    draw_start(panels);
    if (run->job)
        export_progress_draw(panels);
    draw_queue(panels);
    action_button(panels, "Save a screenshot", ACTION_SCREENSHOT, GUI_PLAIN, gui_share_of_width(2));
    gui_same_line();
    action_button(panels, "Copy the picture", ACTION_COPY_PICTURE, GUI_PLAIN, gui_share_of_width(2));
}
