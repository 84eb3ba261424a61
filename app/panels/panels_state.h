// The panels' shared state, and what each of their files offers the others.
#pragma once

#include "app/explorer/instruments.h"
#include "app/panels/colour_page.h"
#include "app/panels/entries_tab.h"
#include "app/panels/event_routing.h"
#include "app/panels/export_records.h"
#include "app/panels/gallery.h"
#include "app/panels/gui.h"
#include "app/panels/io_queue.h"
#include "app/panels/panels.h"
#include "app/panels/settings_files.h"
#include "app/panels/thumbnails.h"
#include "app/panels/tour_page.h"
#include "render/formats/text.h"
#include "render/view/zoom_text.h"

#include <SDL_timer.h>

#define PANEL_MARGIN 10.0f // points between a panel and the window's edge

typedef enum Page {
    PAGE_NONE,
    PAGE_PLACES,
    PAGE_GO_TO,
    PAGE_FORMULA,
    PAGE_COLOUR,
    PAGE_TOUR,
    PAGE_EXPORT,
    PAGE_SETTINGS,
    PAGE_HELP,
    PAGE_ASK_TO_STOP, // these two have no tab
    PAGE_ASK_TO_QUIT,
    PAGE_COUNT,
} Page;

enum { MAX_TOASTS = 3 };

typedef struct Toast {
    char text[600];
    bool is_error;
    double ends_ms;
} Toast;

typedef struct Toasts {
    Toast shown[MAX_TOASTS]; // the newest first
    unsigned serial;         // of the explorer's last message
} Toasts;

typedef enum PlacesTab { TAB_GALLERY, TAB_BOOKMARKS, TAB_ENTRIES } PlacesTab;

typedef struct PlacesPage {
    PlacesTab tab;
    Image thumbnails[GALLERY_MAX_PLACES];
    ThumbnailCache bookmark_thumbnails;
    char chosen[LIBRARY_NAME_SIZE]; // the file of the bookmark last visited
    GuiText title;
} PlacesPage;

typedef enum GoToField { GO_RE, GO_IM, GO_ZOOM, GO_LIMIT, GO_ROTATION, GO_JULIA, GO_FIELDS } GoToField;

typedef struct GoToPage {
    Location shown; // what the fields were filled from
    GuiText fields[GO_FIELDS];
    bool edited[GO_FIELDS];
    int entered; // the field in which Enter was just pressed, where typing goes on; GO_FIELDS for none
    Error problem;
} GoToPage;

enum { MOST_NAMED_FORMULAS = 24 };

// A run of edits with one control, other than a button, is one step in the history.
typedef enum FormulaControl { CONTROL_BUTTON, CONTROL_POWER, CONTROL_SEED, CONTROL_OPCODES } FormulaControl;

typedef struct FormulaPage {
    View view;       // as edited
    bool is_pending; // the explorer has yet to get it
    bool adds_to_history;
    FormulaControl control; // of the last edit
    double shown_ms;        // when the explorer got the last one

    Image pictures[MOST_NAMED_FORMULAS];
    int picture_powers[MOST_NAMED_FORMULAS];

    int line; // of a hybrid, the one being edited
    GuiText opcodes;
    FormulaLine typed; // what `opcodes` says, or said when it last made sense
    Error problem;
    bool was_refused; // the opcodes, in the last frame
} FormulaPage;

typedef struct ExportRun {
    ExportKind kind; // that the page shows
    bool is_print;   // a still's size is given on paper
    IoTask *waiting; // the queue: those that follow the job, in order
    ExportJob *job;
    ExportRecord record; // the job's
    bool is_starting;    // its record is being written or read, and the job follows
    bool is_resumed, is_cancelled;
    double started_ms;

    ExportRecords records;
    int pending_listings;
    double listed_ms;
    bool has_offered; // the user has been told that there is one to resume
} ExportRun;

typedef enum DialogPurpose {
    FOR_OPENING,
    FOR_SAVING_LOCATION,
    FOR_EXPORTING,
    FOR_PHOTO,
    FOR_SAVING_TOUR,
    FOR_SOUND,
    FOR_FILMING,
} DialogPurpose;

// What is on the disk, or on its way there.
typedef struct Persistence {
    IoQueue *io_queue;
    Settings settings;
    Location view;
    double saved_ms;
    bool has_history; // the last run's is in the explorer's, so that may replace it
    UserLibrary libraries[LIBRARY_KINDS];
    unsigned listings[LIBRARY_KINDS]; // how often each has been read
} Persistence;

typedef struct ContextMenu {
    bool is_wanted, is_open;
} ContextMenu;

struct Panels {
    SDL_Window *window;
    Explorer *explorer;
    PanelInput input;
    char font[PATH_CAPACITY];

    bool hidden, is_closing;
    Page page;
    bool page_is_new;    // in the first frame that shows it
    bool takes_focus;    // in the next frame
    float width, height; // of the window, in points
    GuiRect toolbar;     // in this frame; zero if it is hidden
    double now_ms;
    double wake_ms; // when a frame is next needed; infinite for never
    SDL_TimerID timer;
    double timer_ms; // when it fires

    Settings settings;
    Persistence persistence;
    Dialog *dialog;
    DialogPurpose dialog_purpose;

    Toasts toasts;
    ContextMenu menu;
    PlacesPage places;
    EntriesTab entries;
    GoToPage go_to;
    FormulaPage formula;
    ColourPage colour;
    TourPage tour;
    ExportRun exports;
};

static inline void panels_wake_in(Panels *panels, double ms)
{
    panels->wake_ms = SDL_min(panels->wake_ms, panels->now_ms + ms);
}

// panels.c
void action_button(Panels *panels, const char *text, Action action, GuiButton look, float width);
void panels_show(Panels *panels, Page page, bool by_keyboard);

// status_line.c
float status_line_draw(Panels *panels); // returns its top edge
void toasts_add(Panels *panels, const char *text, bool is_error);
void toasts_draw(Panels *panels, float bottom, float width);
void set_describe(const View *view, char *text, size_t capacity); // empty for z^2 + c
void group_digits(uint64_t number, char text[32]);

// context_menu.c
void context_menu_draw(Panels *panels);
void context_menu_close(Panels *panels);

// instruments.c
void instruments_draw(const Panels *panels);
GuiPoint point_of_offset(const Panels *panels, double x, double y); // a screen offset, as in view.h

// stored_history.c
void stored_history_save(Panels *panels); // waits for the disk

// persistence.c
bool persistence_open(Panels *panels, Error *error);
void persistence_save(Panels *panels); // the settings and the view, if they have changed
void persistence_close(Panels *panels);
void persistence_tick(Panels *panels); // stores what has changed, now and then
void persistence_load_library(Panels *panels, LibraryKind kind);
void persistence_add_bookmark(Panels *panels);
void persistence_add_palette(Panels *panels, int layer, const char *title);
void persistence_add_look(Panels *panels, const char *title);
void persistence_rename(Panels *panels, LibraryKind kind, const char *file, const char *title);
void persistence_remove(Panels *panels, LibraryKind kind, const char *file);
void persistence_save_location(Panels *panels, const char *path);

// Names a new file in the folder for pictures, and makes that folder. `failure` is NULL unless that failed.
typedef void PathReceiver(Panels *panels, const char *path, const Error *failure);
void persistence_suggest_path(Panels *panels, const char *extension, PathReceiver *receiver);

// file_dialogs.c
void file_dialog_start(Panels *panels, DialogPurpose purpose, const char *extension); // none for opening
void file_dialog_tick(Panels *panels);

// The pages
void places_page_draw(Panels *panels);
void go_to_page_draw(Panels *panels);
void formula_page_draw(Panels *panels);
void colour_page_draw(Panels *panels);
void export_page_draw(Panels *panels);
void settings_page_draw(Panels *panels);
void help_page_draw(Panels *panels);

// thumbnail_grid.c
GuiArea grid_cell(int index, int columns);
void grid_cell_draw(const GuiArea *area, unsigned texture, const char *title, bool is_chosen);

// formula_page.c
void formula_page_init(FormulaPage *page);
void formula_page_clear(FormulaPage *page);
void formula_page_note_edit(FormulaPage *page, FormulaControl control);
void formula_page_tick(Panels *panels);            // hands an edit to the explorer
bool line_set_power(FormulaLine *line, int power); // false for a line that is not folds around a power
bool edit_power(int *power);

// hybrid_editor.c
void hybrid_editor_draw(FormulaPage *page);

// export_page.c
ExportRecord export_record_for(const Panels *panels, ExportKind kind, const char *path, bool keep_existing);
void export_start(Panels *panels, const char *path, bool keep_existing);
void export_progress_draw(Panels *panels);
void append_time_left(char *text, size_t size, double seconds); // such as ", 1:05 left"
void export_question_draw(Panels *panels);
void export_size_draw(Panels *panels, Setting width); // which is followed by the setting for the height

// picture_controls.c
void picture_controls_draw(Panels *panels);
const char *picture_controls_extension(const Panels *panels);
void picture_controls_fill(const Panels *panels, ExportRecord *record);
void picture_frame_apply(const Panels *panels, const ExportRecord *record,
                         View *view); // to the window's view

// video_controls.c
void video_controls_draw(Panels *panels);
void video_format_draw(Panels *panels); // those that a tour has too
const char *video_controls_extension(const Panels *panels);
void video_controls_fill(const Panels *panels, ExportRecord *record);
bool video_controls_tour(const Panels *panels, const ExportRecord *record, Tour *tour,
                         Error *error); // if it has one

// export_run.c
// Resumes one that has a name. While another is under way, it joins the queue.
void export_begin(Panels *panels, const ExportRecord *record);
const ExportRecord *export_waiting(const Panels *panels, int index); // NULL past the queue's end
void export_drop_waiting(Panels *panels, int index);
void export_keep_waiting(Panels *panels); // on closing: leaves the queue as exports to resume
bool export_is_under_way(const Panels *panels);
bool export_has_worked_long(const Panels *panels); // more than a few seconds
void export_stop(Panels *panels);
void export_tick(Panels *panels);
void export_finish(Panels *panels); // waits for the job, if there is one
void export_list_stopped(Panels *panels);
void export_discard(Panels *panels, const ExportRecord *record);

// settings_page.c
void settings_apply(Panels *panels);
void part_way_draw(Panels *panels);
bool edit_setting(Panels *panels, const char *label, Setting setting);
