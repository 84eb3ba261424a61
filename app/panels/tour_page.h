// The Tour panel: the tour that is being made, and what its files offer each other.
#pragma once

#include "app/panels/gui.h"
#include "app/panels/panels.h"
#include "render/base/task.h"
#include "render/tour/timeline.h"

typedef enum TourTab { TAB_KEYFRAMES, TAB_SOUND, TAB_FILM, TOUR_TABS } TourTab;

// What takes too long for the UI thread: the pacing, and the length of the sound.
typedef struct TourSurvey {
    Task task;
    Tour tour;      // the task's copy
    unsigned edits; // of places or the sound, when that was made
    double sound_seconds;
    Error sound_problem;
} TourSurvey;

// Zeroed, it is empty.
typedef struct TourPage {
    Tour tour;
    Timeline timeline; // open if the tour has a keyframe
    int laid_out;      // the keyframes that it has
    Tour undone;       // as it was before the last change that lost something
    bool can_undo;
    char path[PATH_CAPACITY]; // that it came from or was saved to; "" for none
    TourTab tab;
    int chosen; // keyframe
    GuiText name, caption, audio;

    double seconds;     // where the playhead is
    bool wants_to_play; // once the survey has ended
    bool was_playing;   // in the last frame
    int dragged;        // the keyframe whose mark is held; -1 for the playhead
    double span;        // the seconds that the bar stands for

    TourSurvey survey;
    unsigned edits;   // of places or the sound
    bool has_failed;  // the survey of those
    bool knows_sound; // whose length or problem follows
    double sound_seconds;
    Error sound_problem;

    bool is_touched, is_unstored; // since the window opened; and since it was last kept for the next time
    double edited_ms;
} TourPage;

// tour_editing.c
void tour_page_tick(Panels *panels);
void tour_page_clear(TourPage *page);
void tour_note_edit(Panels *panels);       // call after any change to the tour
void tour_note_new_places(Panels *panels); // or this, where it may have left something to survey
void tour_set_sound(Panels *panels, const char *path);
void tour_choose(TourPage *page, int keyframe);
void tour_add(Panels *panels, const Location *location, const char *name); // after the chosen keyframe
void tour_replace(Panels *panels, Tour *tour, const char *path);           // takes it over
void tour_remember(Panels *panels);                                        // for tour_undo
void tour_undo(Panels *panels);
bool tour_is_playing(const Panels *panels);
void tour_toggle_playing(Panels *panels);
void tour_show_time(Panels *panels, double seconds);

// tour_files.c
void tour_restore(Panels *panels); // the one that the last window had
void tour_store(Panels *panels);   // for the next, if it has changed

// Each first keeps the present tour in the settings folder, unless its own file holds it.
void tour_new(Panels *panels);
void tour_open(Panels *panels, const char *path);

void tour_save_as(Panels *panels, const char *path);
void tour_add_bookmark(Panels *panels, const char *file, const char *title);

// tour_bar.c
void tour_bar_draw(Panels *panels);
void tour_overlay_draw(Panels *panels, float bottom); // the fades and the caption of whatever is playing
void time_describe(double seconds, char *text, size_t capacity);

// tour_page.c
void tour_page_draw(Panels *panels);
void tour_start_film(Panels *panels, const char *path, bool keep_existing);
