// The panels' life cycle, their actions, and the frame that holds a page.
#include "app/panels/panels_state.h"

#include "app/panels/scale_and_font.h"
#include "render/base/clock.h"
#include "render/base/embed.h"

#include <math.h>
#include <stdlib.h>

#define PAGE_WIDTH 372.0f
#define HELP_WIDTH 520.0f
#define TAB_PADDING 20.0f // about a title, with its share of the gaps

enum { TAB_COUNT = PAGE_HELP - PAGE_PLACES + 1 };

extern const EmbeddedFiles icon_files;

static const struct {
    const char *title;
    Action action;
    void (*draw)(Panels *panels);
} pages[PAGE_COUNT] = {
    [PAGE_PLACES] = {"Places", ACTION_PLACES, places_page_draw},
    [PAGE_GO_TO] = {"Go to", ACTION_GO_TO, go_to_page_draw},
    [PAGE_FORMULA] = {"Formula", ACTION_FORMULA, formula_page_draw},
    [PAGE_COLOUR] = {"Colour", ACTION_COLOURS, colour_page_draw},
    [PAGE_TOUR] = {"Tour", ACTION_TOUR, tour_page_draw},
    [PAGE_EXPORT] = {"Export", ACTION_EXPORT, export_page_draw},
    [PAGE_SETTINGS] = {"Settings", ACTION_SETTINGS, settings_page_draw},
    [PAGE_HELP] = {"Help", ACTION_HELP, help_page_draw},
    [PAGE_ASK_TO_STOP] = {"Stop?", ACTION_NONE, export_question_draw},
    [PAGE_ASK_TO_QUIT] = {"Quit?", ACTION_NONE, export_question_draw},
};

bool panels_last_location(Location *location)
{
    return settings_load().values[SETTING_RESTORE_VIEW] && last_view_load(location);
}

// The window does as well without an icon, so a failure passes in silence.
static void set_icon(SDL_Window *window)
{
    Image icon;
    Error error;
    if (!image_decode(icon_files.files[0].data, icon_files.files[0].size, &icon, &error))
        return;
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(icon.rgba, icon.width, icon.height, 32,
                                                              4 * icon.width, SDL_PIXELFORMAT_RGBA32);
    if (surface)
        SDL_SetWindowIcon(window, surface);
    SDL_FreeSurface(surface);
    free(icon.rgba);
}

Panels *panels_open(SDL_Window *window, Explorer *explorer, Error *error)
{
    Panels *panels = calloc(1, sizeof *panels);
    if (!panels || !gui_open()) {
        error_set(error, ERROR_RUNNING, "cannot set up the panels");
        free(panels);
        return NULL;
    }
    panels->window = window;
    panels->explorer = explorer;
    panels->now_ms = clock_ms();
    location_init(&panels->go_to.shown);
    formula_page_init(&panels->formula);
    if (!persistence_open(panels, error)) {
        panels_close(panels);
        return NULL;
    }
    if (!screen_find_font(panels->font))
        panels->font[0] = '\0';
    set_icon(window);
    settings_apply(panels);
    export_list_stopped(panels);
    tour_restore(panels);
    if (!panels->settings.values[SETTING_GREETED])
        toasts_add(panels,
                   "Drag to pan, scroll to zoom, or hold Space to fly. Right-click for more; F1 lists all.",
                   false);
    panels->settings.values[SETTING_GREETED] = 1;
    return panels;
}

void panels_close(Panels *panels)
{
    if (!panels)
        return;
    panels->is_closing = true;
    SDL_RemoveTimer(panels->timer);
    dialog_close(panels->dialog);
    entries_tab_close(panels);
    export_stop(panels);
    if (panels->persistence.io_queue) {
        persistence_save(panels); // first, as the export may be slow to end
        tour_store(panels);
        export_finish(panels);
        export_keep_waiting(panels);
        persistence_close(panels);
        stored_history_save(panels);
    }
    for (int i = 0; i < GALLERY_MAX_PLACES; i++)
        thumbnail_clear(&panels->places.thumbnails[i]);
    thumbnail_cache_clear(&panels->places.bookmark_thumbnails);
    for (int i = 0; i < GO_FIELDS; i++)
        free(panels->go_to.fields[i].data);
    free(panels->places.title.data);
    colour_page_clear(&panels->colour);
    location_clear(&panels->go_to.shown);
    tour_page_clear(&panels->tour);
    formula_page_clear(&panels->formula);
    gui_close();
    free(panels);
}

bool panels_event(Panels *panels, const SDL_Event *event)
{
    if (event->type == SDL_MOUSEBUTTONDOWN && event->button.button != SDL_BUTTON_LEFT)
        context_menu_close(panels);
    return panel_input_route(&panels->input, event) ||
           ((panels->menu.is_wanted || panels->menu.is_open) && event->type == SDL_MOUSEMOTION);
}

void panels_open_file(Panels *panels, const char *path)
{
    if (path_is_tour(path))
        tour_open(panels, path);
    else if (location_file_has_entries(path))
        entries_open(panels, path, "", ENTRIES_OPEN);
    else
        explorer_open_file(panels->explorer, path);
}

void panels_list_entries(Panels *panels, const char *path, const char *entry, bool brings_up)
{
    entries_open(panels, path, entry, brings_up ? ENTRIES_SHOW : ENTRIES_KEEP);
}

void panels_show(Panels *panels, Page page, bool by_keyboard)
{
    PanelInput *input = &panels->input;
    panels->page_is_new = page != panels->page;
    panels->page = page;
    panels->hidden = false;
    panels->takes_focus = page != PAGE_NONE;
    input->has_keyboard = page != PAGE_NONE && by_keyboard;
    input->pause_frames = page == PAGE_NONE ? 0 : FOCUS_FRAMES;
    input->escape_leaves_text = page != PAGE_GO_TO;
    gui_drop_focus();
}

static void toggle_page(Panels *panels, Page page, bool by_keyboard)
{
    panels_show(panels, page == panels->page && !panels->hidden ? PAGE_NONE : page, by_keyboard);
}

static void toggle_focus(Panels *panels)
{
    if (panels->input.has_keyboard) {
        panels->input.has_keyboard = false;
        gui_drop_focus();
    } else {
        panels_show(panels, panels->page == PAGE_NONE ? PAGE_PLACES : panels->page, true);
    }
}

static bool export_is_worth_a_question(const Panels *panels)
{
    return export_has_worked_long(panels) && !panels->exports.is_cancelled;
}

// One press stops one thing: what moves or searches, or else a panel, an export or the computing. So closing
// a panel never costs an export.
static void cancel(Panels *panels)
{
    if (explorer_stop_activity(panels->explorer))
        return;
    if (panels_show_a_page(panels))
        panels_show(panels, PAGE_NONE, false);
    else if (export_is_worth_a_question(panels))
        panels_show(panels, PAGE_ASK_TO_STOP, true);
    else if (export_is_under_way(panels))
        export_stop(panels);
    else
        explorer_pause(panels->explorer);
}

// Asking to quit again answers the question.
static void quit(Panels *panels)
{
    if (!export_is_worth_a_question(panels) || (panels->page == PAGE_ASK_TO_QUIT && !panels->hidden)) {
        explorer_act(panels->explorer, ACTION_QUIT);
        return;
    }
    if (SDL_GetWindowFlags(panels->window) & SDL_WINDOW_MINIMIZED)
        SDL_RestoreWindow(panels->window);
    panels_show(panels, PAGE_ASK_TO_QUIT, true);
}

void panels_act(Panels *panels, Action action)
{
    colour_watch(panels); // several keys may come in one frame
    if (action != ACTION_NONE)
        context_menu_close(panels);
    for (Page page = PAGE_PLACES; page <= PAGE_HELP; page++)
        if (pages[page].action == action) {
            toggle_page(panels, page, true);
            return;
        }
    switch (action) {
    case ACTION_CANCEL:
        cancel(panels);
        break;
    case ACTION_QUIT:
        quit(panels);
        break;
    case ACTION_MENU:
        panels_open_menu(panels, true);
        break;
    case ACTION_TOGGLE_PANELS:
        panels->hidden = !panels->hidden;
        panels->input.has_keyboard = false;
        gui_drop_focus();
        break;
    case ACTION_FOCUS_PANELS:
        toggle_focus(panels);
        break;
    case ACTION_BOOKMARK:
        persistence_add_bookmark(panels);
        break;
    case ACTION_NEXT_PALETTE:
    case ACTION_PREVIOUS_PALETTE:
        colour_step_palette(panels, action == ACTION_NEXT_PALETTE ? 1 : -1);
        break;
    case ACTION_NEXT_LOOK:
    case ACTION_PREVIOUS_LOOK:
        colour_step_look(panels, action == ACTION_NEXT_LOOK ? 1 : -1);
        break;
    case ACTION_UNDO_COLOURS:
    case ACTION_REDO_COLOURS:
        colour_undo(panels, action == ACTION_REDO_COLOURS);
        break;
    case ACTION_CYCLE_COLOURS:
        colour_toggle_cycling(panels);
        break;
    case ACTION_ADD_KEYFRAME:
        tour_add(panels, explorer_location(panels->explorer), "");
        if (panels->page != PAGE_TOUR)
            explorer_say(panels->explorer, false, "Keyframe %d of the tour. T shows it.",
                         panels->tour.chosen + 1);
        break;
    case ACTION_PLAY_TOUR:
        tour_toggle_playing(panels);
        break;
    case ACTION_OPEN:
        file_dialog_start(panels, FOR_OPENING, NULL);
        break;
    case ACTION_SAVE_LOCATION:
        file_dialog_start(panels, FOR_SAVING_LOCATION, ".kfr");
        break;
    default:
        explorer_act(panels->explorer, action);
    }
}

bool panels_show_a_page(const Panels *panels)
{
    return panels->page != PAGE_NONE && !panels->hidden;
}

static void show_key(Action action)
{
    char key[64];
    action_describe_key(action, key, sizeof key);
    gui_tooltip(key);
}

void action_button(Panels *panels, const char *text, Action action, GuiButton look, float width)
{
    if (gui_button(text, look, width))
        panels_act(panels, action);
    show_key(action);
}

// Returns its bottom edge.
static float draw_toolbar(Panels *panels, float room)
{
    float width = TAB_PADDING;
    for (Page page = PAGE_PLACES; page <= PAGE_HELP; page++)
        width += gui_text_width(pages[page].title) + TAB_PADDING;
    gui_begin(&(GuiWindow){"toolbar", GUI_BAR, panels->width - PANEL_MARGIN, PANEL_MARGIN, .pivot_x = 1,
                           .width = fminf(width, room)});
    float spare = 0;
    for (Page page = PAGE_PLACES; page <= PAGE_HELP; page++)
        spare += gui_share_of_width(TAB_COUNT) - gui_text_width(pages[page].title);
    for (Page page = PAGE_PLACES; page <= PAGE_HELP; page++) {
        if (page != PAGE_PLACES)
            gui_same_line();
        if (gui_button(pages[page].title, page == panels->page ? GUI_CHOSEN_TAB : GUI_TAB,
                       gui_text_width(pages[page].title) + spare / TAB_COUNT))
            toggle_page(panels, page, false);
        show_key(pages[page].action);
    }
    panels->toolbar = gui_end();
    return panels->toolbar.y + panels->toolbar.height;
}

static void draw_page(Panels *panels, float width, float top, float bottom)
{
    Page page = panels->page;
    bool offers_to_resume = page == PAGE_EXPORT && panels->exports.records.count > 0;
    if (page != PAGE_NONE) {
        gui_begin(&(GuiWindow){pages[page].title, GUI_PAGE, panels->width - PANEL_MARGIN, top, .pivot_x = 1,
                               .width = width, .max_height = fmaxf(bottom - top, 40),
                               .take_focus = panels->takes_focus,
                               .focuses_first = page > PAGE_HELP || offers_to_resume});
        panels->takes_focus = false;
        pages[page].draw(panels);
        panels->page_is_new &= panels->page != page;
        gui_end();
    } else if (panels->exports.job) {
        gui_begin(&(GuiWindow){"progress", GUI_BAR, panels->width - PANEL_MARGIN, top, .pivot_x = 1,
                               .width = width});
        export_progress_draw(panels);
        gui_end();
    }
}

static void draw_windows(Panels *panels)
{
    float room = fmaxf(panels->width - 2 * PANEL_MARGIN, 40);
    float width = fminf(PAGE_WIDTH, room);
    float bottom = panels->height - PANEL_MARGIN;
    bool has_room = panels->width >= 320 && panels->height >= 200;
    if (!panels->hidden && (has_room || panels->page != PAGE_NONE)) {
        bottom = status_line_draw(panels);
        float top = draw_toolbar(panels, room) + 6;
        if (panels->page == PAGE_HELP)
            width = fminf(HELP_WIDTH, room);
        draw_page(panels, width, top, bottom - 6);
        if (panels->page != PAGE_NONE)
            room = fmaxf(room - width - PANEL_MARGIN, room / 4);
    }
    tour_overlay_draw(panels, bottom);
    toasts_draw(panels, bottom, fminf(room, 640));
}

static Uint32 SDLCALL wake_by_timer(Uint32 interval, void *context)
{
    (void)interval;
    (void)context;
    wake_window();
    return 0;
}

// True if the next frame is due at once.
static bool schedule_wake(Panels *panels)
{
    double wait = panels->wake_ms - panels->now_ms;
    if (wait <= 0)
        return true;
    bool is_covered = panels->timer_ms > panels->now_ms && panels->timer_ms <= panels->wake_ms + 1;
    if (isinf(wait) || is_covered)
        return false;
    SDL_RemoveTimer(panels->timer);
    panels->timer = SDL_AddTimer((Uint32)wait + 2, wake_by_timer, NULL);
    panels->timer_ms = panels->wake_ms;
    return panels->timer == 0;
}

bool panels_draw(Panels *panels)
{
    double seconds = (clock_ms() - panels->now_ms) / 1000;
    panels->now_ms += 1000 * seconds;
    panels->wake_ms = INFINITY;
    file_dialog_tick(panels);
    if (panels->entries.queue)
        io_queue_collect(panels->entries.queue, panels);
    export_tick(panels);
    formula_page_tick(panels);
    tour_page_tick(panels);
    colour_cycle(panels, seconds);

    Action action = ACTION_NONE;
    if (panel_input_feed(&panels->input, &action) || gui_is_held())
        panels_wake_in(panels, 0);
    if (action != ACTION_NONE)
        panels_act(panels, action);
    GuiScreen screen = screen_measure(panels->window, panels->settings.values[SETTING_INTERFACE_PERCENT]);
    screen.seconds = seconds;
    screen.font = panels->font[0] ? panels->font : NULL;
    screen.shows_focus = panels->input.has_keyboard;
    panels->width = (float)screen.width / screen.scale;
    panels->height = (float)screen.height / screen.scale;
    gui_begin_frame(&screen);
    persistence_tick(panels);
    colour_watch(panels);
    panels->toolbar = (GuiRect){0};
    if (!explorer_status(panels->explorer)->is_screen_saver) {
        draw_windows(panels);
        instruments_draw(panels);
    }
    context_menu_draw(panels);
    if (gui_end_frame())
        panels_wake_in(panels, 0);
    return schedule_wake(panels);
}
