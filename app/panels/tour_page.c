// The Tour panel: a film's keyframes, its look and sound, and its export.
#include "app/panels/panels_state.h"

#include <stdlib.h>

#define USUAL_SHUTTER 0.5

// Keyframes

static void draw_bookmark_choice(Panels *panels)
{
    const UserLibrary *library = &panels->persistence.libraries[LIBRARY_BOOKMARKS];
    if (!gui_menu_begin("Add a bookmark", gui_share_of_width(2)))
        return;
    if (library->count == 0)
        gui_text(GUI_DIM, "Ctrl+D bookmarks a view.");
    for (int i = 0; i < library->count; i++)
        if (gui_row(i, library->items[i].title, false))
            tour_add_bookmark(panels, library->items[i].file, library->items[i].title);
    gui_menu_end();
}

static void draw_list(Panels *panels)
{
    TourPage *page = &panels->tour;
    for (int i = 0; i < page->tour.count; i++) {
        const Keyframe *keyframe = &page->tour.keyframes[i];
        char time[32];
        char zoom[32];
        char text[TOUR_TEXT_SIZE + 96];
        time_describe(camera_arrival(page->timeline.camera, i), time, sizeof time);
        zoom_describe(keyframe->location.view.zoom, zoom, sizeof zoom);
        if (keyframe->name[0])
            SDL_snprintf(text, sizeof text, "%s   %s", time, keyframe->name);
        else
            SDL_snprintf(text, sizeof text, "%s   %s (%s)", time,
                         keyframe->location.view.is_julia ? "Julia set" : "View", zoom);
        if (gui_row(i, text, i == page->chosen)) {
            tour_choose(page, i);
            tour_show_time(panels, camera_arrival(page->timeline.camera, i));
        }
    }
}

static bool edit_seconds(const char *label, double *seconds, double least)
{
    double typed = *seconds;
    if (!gui_number(label, &typed))
        return false;
    *seconds = fmin(fmax(typed, least), TOUR_MAX_SECONDS);
    return true;
}

static bool edit_line(const char *label, GuiText *typed, const char *hint, char text[TOUR_TEXT_SIZE])
{
    if (gui_field(label, typed, hint) == GUI_UNTOUCHED)
        return false;
    if (!text_copy_line(text, TOUR_TEXT_SIZE, span_of(typed->data)))
        gui_paragraph(GUI_ERROR, "That is too long, and its end is left out.");
    return true;
}

static bool edit_leg(TourPage *page, Keyframe *keyframe)
{
    static const char *const easings[EASING_COUNT] = {[EASING_CRUISE] = "Cruise",
                                                      [EASING_SMOOTH] = "Smooth",
                                                      [EASING_IN] = "Speed up",
                                                      [EASING_OUT] = "Slow down",
                                                      [EASING_LINEAR] = "Linear"};
    double seconds = tour_leg_seconds(&page->tour, page->chosen);
    double length = path_between(&keyframe[-1].location.view, &keyframe->location.view).length;
    double speed = length / seconds;
    int easing = (int)keyframe->easing;
    bool is_timed = edit_seconds("Travel, s", &seconds, TOUR_LEAST_SECONDS);
    keyframe->seconds = is_timed ? seconds : keyframe->seconds;
    bool has_speed = gui_number("Doublings/s", &speed) && speed > 0;
    if (has_speed) {
        keyframe->seconds = 0;
        keyframe->speed = fmin(fmax(speed, TOUR_LEAST_SPEED), TOUR_MAX_SPEED);
    }
    bool is_eased = gui_choice("Easing", &easing, easings, EASING_COUNT);
    keyframe->easing = (Easing)easing;
    return gui_integer("Spin, turns", &keyframe->turns, -TOUR_MAX_TURNS, TOUR_MAX_TURNS) || is_timed ||
           has_speed || is_eased;
}

static void take_from_window(Panels *panels, bool colours_only)
{
    TourPage *page = &panels->tour;
    const Location *shown = explorer_location(panels->explorer);
    Location *location = &page->tour.keyframes[page->chosen].location;
    tour_remember(panels);
    if (colours_only) {
        Colouring before = location->colouring;
        location->colouring = shown->colouring;
        colouring_inherit_fit(&location->colouring, &before);
    } else {
        location_copy(location, shown);
        tour_forget_interest(&page->tour, page->chosen);
    }
    tour_note_new_places(panels);
}

static void draw_keyframe_buttons(Panels *panels)
{
    TourPage *page = &panels->tour;
    for (int colours_only = 0; colours_only < 2; colours_only++) {
        if (colours_only)
            gui_same_line();
        if (gui_button(colours_only ? "Use these colours" : "Use this view", GUI_PLAIN,
                       gui_share_of_width(2)))
            take_from_window(panels, colours_only);
    }
    for (int step = -1; step <= 1; step += 2) {
        bool can_move = page->chosen + step >= 0 && page->chosen + step < page->tour.count;
        if (gui_button(step < 0 ? "Earlier" : "Later", can_move ? GUI_PLAIN : GUI_IDLE,
                       gui_share_of_width(3)) &&
            can_move) {
            tour_swap(&page->tour, SDL_min(page->chosen, page->chosen + step));
            page->chosen += step;
            tour_note_new_places(panels);
        }
        gui_same_line();
    }
    if (gui_button("Remove", GUI_PLAIN, gui_share_of_width(3))) {
        tour_remember(panels);
        tour_remove(&page->tour, page->chosen);
        tour_note_new_places(panels);
    }
}

static void draw_keyframes(Panels *panels)
{
    TourPage *page = &panels->tour;
    action_button(panels, "Add this view", ACTION_ADD_KEYFRAME,
                  page->tour.count < 2 ? GUI_PRIMARY : GUI_PLAIN, gui_share_of_width(2));
    gui_same_line();
    draw_bookmark_choice(panels);
    if (page->tour.count < 2)
        gui_paragraph(GUI_DIM, "Add two places or more. The camera finds its own way from each to the next.");
    if (!page->timeline.camera)
        return;
    draw_list(panels);
    gui_gap();
    Keyframe *keyframe = &page->tour.keyframes[page->chosen];
    gui_push_id(TOUR_MAX_KEYFRAMES + page->chosen); // so that a field being typed in never passes to another
    bool is_edited = page->chosen > 0 && edit_leg(page, keyframe);
    is_edited |= edit_seconds("Hold, s", &keyframe->hold, 0);
    is_edited |= edit_line("Caption", &page->caption, "shown on arrival", keyframe->caption);
    is_edited |= edit_line("Name", &page->name, "for this list", keyframe->name);
    gui_pop_id();
    if (is_edited)
        tour_note_edit(panels);
    draw_keyframe_buttons(panels);
}

// The whole film

static bool draw_sound(Panels *panels)
{
    TourPage *page = &panels->tour;
    if (gui_field("Sound", &page->audio, "a file's path") != GUI_UNTOUCHED)
        tour_set_sound(panels, page->audio.data);
    if (gui_button("Choose a sound...", GUI_PLAIN, gui_share_of_width(1)))
        file_dialog_start(panels, FOR_SOUND, NULL);
    if (!page->tour.audio[0])
        return false;
    char length[32];
    char text[96];
    time_describe(page->sound_seconds, length, sizeof length);
    SDL_snprintf(text, sizeof text, "It lasts %s, and is heard only in the film.", length);
    bool is_edited = gui_check("Make the film as long as the sound", &page->tour.fits_audio);
    if (page->sound_problem.kind != ERROR_NONE)
        gui_paragraph(GUI_ERROR, page->sound_problem.text);
    else if (page->knows_sound)
        gui_paragraph(GUI_DIM, text);
    return is_edited;
}

static void draw_pace_and_sound(Panels *panels)
{
    Tour *tour = &panels->tour.tour;
    bool is_paced = tour->pace == PACE_AUTOMATIC;
    bool blurs = tour->shutter > 0;
    bool is_edited = gui_check("Slow down where shapes change", &is_paced);
    tour->pace = is_paced ? PACE_AUTOMATIC : PACE_EVEN;
    if (gui_check("Motion blur", &blurs)) {
        tour->shutter = blurs ? USUAL_SHUTTER : 0;
        is_edited = true;
    }
    is_edited |= gui_check("Show the depth", &tour->shows_depth);
    is_edited |= edit_seconds("Fade in, s", &tour->fade_in, 0);
    is_edited |= edit_seconds("Fade out, s", &tour->fade_out, 0);
    if (draw_sound(panels) || is_edited)
        tour_note_edit(panels);
}

// Exporting

void tour_start_film(Panels *panels, const char *path, bool keep_existing)
{
    ExportRecord record = export_record_for(panels, EXPORT_VIDEO, path, keep_existing);
    record.film = FILM_TOUR;
    record.seconds = 0;
    export_begin(panels, &record);
}

static void start_at_suggestion(Panels *panels, const char *path, const Error *failure)
{
    if (failure)
        explorer_say(panels->explorer, true, "%s", failure->text);
    else if (!panels->is_closing)
        tour_start_film(panels, path, true);
}

static void draw_film(Panels *panels)
{
    video_format_draw(panels);
    gui_gap();
    bool is_ready = panels->tour.tour.count > 1;
    bool queues = export_is_under_way(panels);
    if (gui_button(queues ? "Add to the queue###start" : "Export###start", is_ready ? GUI_PRIMARY : GUI_IDLE,
                   gui_share_of_width(2)) &&
        is_ready)
        persistence_suggest_path(panels, video_controls_extension(panels), start_at_suggestion);
    gui_same_line();
    if (gui_button(queues ? "Add as...###as" : "Export as...###as", is_ready ? GUI_PLAIN : GUI_IDLE,
                   gui_share_of_width(2)) &&
        is_ready)
        file_dialog_start(panels, FOR_FILMING, video_controls_extension(panels));
    if (!is_ready)
        gui_paragraph(GUI_DIM, "A film needs two keyframes.");
    if (panels->exports.job)
        export_progress_draw(panels);
}

// The page

static void save_at_suggestion(Panels *panels, const char *path, const Error *failure)
{
    if (failure)
        explorer_say(panels->explorer, true, "%s", failure->text);
    else
        tour_save_as(panels, path);
}

static void draw_files(Panels *panels)
{
    TourPage *page = &panels->tour;
    float width = gui_share_of_width(5);
    if (gui_button("Save", GUI_PLAIN, width)) {
        if (page->path[0])
            tour_save_as(panels, page->path);
        else
            persistence_suggest_path(panels, TOUR_EXTENSION, save_at_suggestion);
    }
    gui_same_line();
    if (gui_button("Save as", GUI_PLAIN, width))
        file_dialog_start(panels, FOR_SAVING_TOUR, TOUR_EXTENSION);
    gui_same_line();
    action_button(panels, "Open", ACTION_OPEN, GUI_PLAIN, width);
    gui_same_line();
    if (gui_button("New", GUI_PLAIN, width) && page->tour.count > 0)
        tour_new(panels);
    gui_same_line();
    if (gui_button("Undo", page->can_undo ? GUI_PLAIN : GUI_IDLE, width) && page->can_undo)
        tour_undo(panels);
}

void tour_page_draw(Panels *panels)
{
    static const struct {
        const char *title;
        void (*draw)(Panels *panels);
    } tabs[TOUR_TABS] = {[TAB_KEYFRAMES] = {"Keyframes", draw_keyframes},
                         [TAB_SOUND] = {"Pace and sound", draw_pace_and_sound},
                         [TAB_FILM] = {"Film", draw_film}};
    TourPage *page = &panels->tour;
    if (panels->page_is_new)
        persistence_load_library(panels, LIBRARY_BOOKMARKS);
    for (TourTab tab = TAB_KEYFRAMES; tab < TOUR_TABS; tab++) {
        if (tab != TAB_KEYFRAMES)
            gui_same_line();
        if (gui_button(tabs[tab].title, tab == page->tab ? GUI_CHOSEN_TAB : GUI_TAB,
                       gui_share_of_width(TOUR_TABS)))
            page->tab = tab;
    }
    if (page->timeline.seconds > 0)
        tour_bar_draw(panels);
    gui_gap();
    tabs[page->tab].draw(panels);
    gui_gap();
    draw_files(panels);
}
