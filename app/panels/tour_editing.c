// Changes to the Tour panel's tour, what must be measured again after them, and its preview.
#include "app/panels/panels_state.h"

#include "render/tour/interest.h"

#include <stdlib.h>

#define POLL_MS 50.0
#define STORE_AFTER_MS 1000.0

enum { SURVEY_THREADS = 2 };

static void report(Panels *panels, const Error *error)
{
    explorer_say(panels->explorer, true, "%s", error->text);
}

static double fitted_length(const TourPage *page)
{
    return page->tour.fits_audio && page->knows_sound ? page->sound_seconds : 0;
}

bool tour_is_playing(const Panels *panels)
{
    const Playback *playback = explorer_playback(panels->explorer);
    return playback->active && !playback->is_flight;
}

static void play(Panels *panels)
{
    TourPage *page = &panels->tour;
    explorer_play(panels->explorer, &page->tour, fitted_length(page), page->seconds);
    panels_wake_in(panels, 0);
}

static void lay_out(Panels *panels)
{
    TourPage *page = &panels->tour;
    Error error;
    bool is_at_keyframe = page->timeline.camera && page->chosen < page->laid_out &&
                          page->seconds == camera_arrival(page->timeline.camera, page->chosen);
    timeline_close(&page->timeline);
    if (page->tour.count > 0 &&
        !timeline_open(&page->timeline, &page->tour, fitted_length(page), 0, &error)) {
        timeline_close(&page->timeline);
        report(panels, &error);
    }
    page->laid_out = page->timeline.camera ? page->tour.count : 0;
    if (is_at_keyframe && page->chosen < page->laid_out)
        page->seconds = camera_arrival(page->timeline.camera, page->chosen);
    page->seconds = fmin(page->seconds, page->timeline.seconds);
    if (tour_is_playing(panels) && page->timeline.camera)
        play(panels);
    else if (tour_is_playing(panels))
        explorer_stop_activity(panels->explorer);
}

void tour_note_edit(Panels *panels)
{
    TourPage *page = &panels->tour;
    page->is_touched = page->is_unstored = true;
    page->edited_ms = panels->now_ms;
    lay_out(panels);
}

void tour_note_new_places(Panels *panels)
{
    TourPage *page = &panels->tour;
    page->edits++;
    page->has_failed = false;
    if (page->survey.task.active)
        task_cancel(&page->survey.task);
    tour_choose(page, page->chosen);
    tour_note_edit(panels);
}

static void forget_sound(TourPage *page)
{
    page->knows_sound = false;
    page->sound_problem = (Error){0};
}

void tour_set_sound(Panels *panels, const char *path)
{
    TourPage *page = &panels->tour;
    SDL_strlcpy(page->tour.audio, path, sizeof page->tour.audio);
    page->tour.fits_audio &= *path != '\0';
    forget_sound(page);
    tour_note_new_places(panels);
}

void tour_choose(TourPage *page, int keyframe)
{
    page->chosen = SDL_clamp(keyframe, 0, SDL_max(page->tour.count - 1, 0));
    gui_text_set(&page->name, page->tour.count ? page->tour.keyframes[page->chosen].name : "");
    gui_text_set(&page->caption, page->tour.count ? page->tour.keyframes[page->chosen].caption : "");
}

void tour_add(Panels *panels, const Location *location, const char *name)
{
    TourPage *page = &panels->tour;
    Error error;
    int index = page->tour.count ? page->chosen + 1 : 0;
    Keyframe *keyframe = tour_insert(&page->tour, index, location, &error);
    if (!keyframe) {
        report(panels, &error);
        return;
    }
    text_copy_line(keyframe->name, sizeof keyframe->name, span_of(name));
    page->chosen = index;
    tour_note_new_places(panels);
    if (page->timeline.camera)
        page->seconds = camera_arrival(page->timeline.camera, index);
}

void tour_remember(Panels *panels)
{
    TourPage *page = &panels->tour;
    Error error;
    tour_clear(&page->undone);
    page->can_undo = tour_copy(&page->undone, &page->tour, &error);
    if (!page->can_undo)
        report(panels, &error);
}

void tour_replace(Panels *panels, Tour *tour, const char *path)
{
    TourPage *page = &panels->tour;
    Tour next = *tour;
    *tour = (Tour){0};
    tour_clear(&page->undone);
    page->undone = page->tour;
    page->can_undo = page->undone.count > 0;
    page->tour = next;
    SDL_strlcpy(page->path, path, sizeof page->path);
    gui_text_set(&page->audio, page->tour.audio);
    forget_sound(page);
    tour_note_new_places(panels);
}

// The tour that comes back may be another file's, so Save must not write it over this one's.
void tour_undo(Panels *panels)
{
    tour_replace(panels, &panels->tour.undone, "");
}

void tour_toggle_playing(Panels *panels)
{
    TourPage *page = &panels->tour;
    if (tour_is_playing(panels))
        explorer_stop_activity(panels->explorer);
    else
        page->wants_to_play = !page->wants_to_play && page->timeline.seconds > 0;
    if (page->wants_to_play && page->seconds >= page->timeline.seconds)
        page->seconds = 0;
    panels_wake_in(panels, 0);
}

void tour_show_time(Panels *panels, double seconds)
{
    TourPage *page = &panels->tour;
    if (!page->timeline.camera)
        return;
    page->seconds = fmin(fmax(seconds, 0), page->timeline.seconds);
    if (tour_is_playing(panels))
        play(panels);
    else
        explorer_show_moment(panels->explorer, &page->timeline, page->seconds);
}

// The survey

static bool lacks_sound(const TourPage *page)
{
    return page->tour.audio[0] && !page->knows_sound;
}

static bool survey(void *context, const Progress *progress, Error *error)
{
    TourSurvey *self = context;
    self->sound_problem = (Error){0};
    if (self->tour.audio[0] &&
        !export_measure_sound(self->tour.audio, &self->sound_seconds, progress, &self->sound_problem))
        self->sound_seconds = 0;
    return tour_measure_interest(&self->tour, SURVEY_THREADS, progress, error);
}

static void start_survey(Panels *panels)
{
    TourPage *page = &panels->tour;
    TourSurvey *self = &page->survey;
    Error error;
    page->has_failed = !tour_copy(&self->tour, &page->tour, &error);
    if (page->has_failed) {
        tour_clear(&self->tour);
        report(panels, &error);
        return;
    }
    if (!lacks_sound(page))
        self->tour.audio[0] = '\0';
    self->edits = page->edits;
    task_start(&self->task, "tour survey", survey, self, false);
}

static void finish_survey(Panels *panels)
{
    TourPage *page = &panels->tour;
    TourSurvey *self = &page->survey;
    Error error;
    bool ok = task_finish(&self->task, &error);
    if (self->edits == page->edits) {
        for (int i = 0; i < page->tour.count; i++)
            page->tour.keyframes[i].interest = self->tour.keyframes[i].interest;
        if (self->tour.audio[0]) {
            page->knows_sound = true;
            page->sound_seconds = self->sound_seconds;
            page->sound_problem = self->sound_problem;
        }
        page->has_failed = !ok;
        if (!ok)
            report(panels, &error);
        lay_out(panels);
    }
    tour_clear(&self->tour);
}

static void tend_survey(Panels *panels)
{
    TourPage *page = &panels->tour;
    if (task_is_done(&page->survey.task))
        finish_survey(panels);
    bool is_wanted = (panels->page == PAGE_TOUR || page->wants_to_play) && !page->has_failed &&
                     (tour_lacks_interest(&page->tour) || (lacks_sound(page) && !gui_is_typing()));
    if (is_wanted && !page->survey.task.active)
        start_survey(panels);
    if (page->survey.task.active)
        panels_wake_in(panels, POLL_MS);
}

void tour_page_tick(Panels *panels)
{
    TourPage *page = &panels->tour;
    const Playback *playback = explorer_playback(panels->explorer);
    if (page->was_playing && !playback->is_flight)
        page->seconds = playback->seconds;
    tend_survey(panels);
    if (page->wants_to_play && !page->survey.task.active) {
        page->wants_to_play = false;
        if (page->timeline.camera)
            play(panels);
    }
    page->was_playing = tour_is_playing(panels);
    double wait = page->edited_ms + STORE_AFTER_MS - panels->now_ms;
    if (page->is_unstored && wait > 0)
        panels_wake_in(panels, wait);
    else
        tour_store(panels);
}

void tour_page_clear(TourPage *page)
{
    task_abandon(&page->survey.task);
    tour_clear(&page->survey.tour);
    timeline_close(&page->timeline);
    tour_clear(&page->tour);
    tour_clear(&page->undone);
    free(page->name.data);
    free(page->caption.data);
    free(page->audio.data);
}
