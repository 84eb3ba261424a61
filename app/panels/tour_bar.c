// The Tour panel's timeline, and what a tour that plays puts over the picture.
#include "app/panels/panels_state.h"

#define BAR_HEIGHT 40.0f
#define MARK_HEIGHT 18.0f // the row of marks, above the strip that scrubs
#define MARK_WIDTH 10.0f
#define SPARE_SHARE 0.08 // of the bar, into which the last mark can be dragged
#define LEAST_LEG_SECONDS 0.1
#define CAPTION_PADDING 22.0f

void time_describe(double seconds, char *text, size_t capacity)
{
    double tenths = round(10 * seconds);
    SDL_snprintf(text, capacity, "%.0f:%04.1f", floor(tenths / 600), fmod(tenths, 600) / 10);
}

static float x_at(const TourPage *page, GuiRect bar, double seconds)
{
    return bar.x + MARK_WIDTH / 2 + (bar.width - MARK_WIDTH) * (float)fmin(seconds / page->span, 1);
}

static double seconds_at(const TourPage *page, const GuiArea *area)
{
    return page->span * (area->pointer_x * area->rect.width - MARK_WIDTH / 2) /
           (area->rect.width - MARK_WIDTH);
}

// The keyframe whose mark is under the pointer, or -1.
static int find_mark(const TourPage *page, const GuiArea *area)
{
    float x = area->rect.x + area->pointer_x * area->rect.width;
    float nearest = MARK_WIDTH;
    int found = -1;
    for (int i = 0; i < page->tour.count && area->pointer_y * BAR_HEIGHT < MARK_HEIGHT; i++) {
        float distance = fabsf(x_at(page, area->rect, camera_arrival(page->timeline.camera, i)) - x);
        if (distance <= nearest) {
            nearest = distance;
            found = i;
        }
    }
    return found;
}

// The leg that follows gives up what this one gains, so the other keyframes stay where they are.
static void retime(Panels *panels, int index, double arrival)
{
    TourPage *page = &panels->tour;
    const Camera *camera = page->timeline.camera;
    Keyframe *keyframe = &page->tour.keyframes[index];
    double own = tour_leg_seconds(&page->tour, index);
    double shown =
        camera_arrival(camera, index) - camera_departure(camera, index - 1); // once fitted to the sound
    bool has_next = index + 1 < page->tour.count;
    double both = has_next ? own + tour_leg_seconds(&page->tour, index + 1) : TOUR_MAX_SECONDS;
    if (both < 2 * LEAST_LEG_SECONDS || both > TOUR_MAX_SECONDS)
        return;
    double wanted = round(10 * (arrival - camera_departure(camera, index - 1)) * own / shown) / 10;
    keyframe->seconds = fmin(fmax(wanted, LEAST_LEG_SECONDS), both - LEAST_LEG_SECONDS);
    if (has_next)
        keyframe[1].seconds = round(1000 * (both - keyframe->seconds)) / 1000;
    tour_note_edit(panels);
    if (page->timeline.camera)
        page->seconds = camera_arrival(page->timeline.camera, index);
}

static void follow_pointer(Panels *panels, const GuiArea *area)
{
    TourPage *page = &panels->tour;
    if (area->pressed) {
        page->dragged = find_mark(page, area);
        if (page->dragged >= 0) {
            tour_choose(page, page->dragged);
            tour_show_time(panels, camera_arrival(page->timeline.camera, page->dragged));
        }
    }
    double seconds = seconds_at(page, area);
    if (area->dragged && page->dragged > 0 && page->dragged < page->tour.count)
        retime(panels, page->dragged, seconds);
    else if ((area->pressed || area->dragged) && page->dragged < 0 &&
             fmin(fmax(seconds, 0), page->timeline.seconds) != page->seconds)
        tour_show_time(panels, seconds);
    int step = gui_arrow();
    if (step)
        tour_show_time(panels, page->seconds + step * page->timeline.seconds / 100);
}

static void draw_marks(const TourPage *page, GuiRect bar)
{
    const Camera *camera = page->timeline.camera;
    GuiRect strip = {bar.x, bar.y + MARK_HEIGHT + 2, 0, BAR_HEIGHT - MARK_HEIGHT - 2};
    strip.width = x_at(page, bar, page->timeline.seconds) + MARK_WIDTH / 2 - bar.x;
    gui_draw_box(strip, 0xffffff22);
    for (int i = 0; i < page->tour.count; i++) {
        float x = x_at(page, bar, camera_arrival(camera, i));
        float held = x_at(page, bar, camera_departure(camera, i)) - x;
        gui_draw_box((GuiRect){x, strip.y, fmaxf(held, 1), strip.height}, 0xffffff48);
        gui_draw_box((GuiRect){x - MARK_WIDTH / 2, bar.y + 2, MARK_WIDTH, MARK_HEIGHT - 2},
                     i == page->chosen ? GUI_ACCENT : GUI_DIM);
    }
    gui_draw_box((GuiRect){x_at(page, bar, page->seconds) - 1.5f, strip.y, 3, strip.height}, GUI_ACCENT);
}

void tour_bar_draw(Panels *panels)
{
    TourPage *page = &panels->tour;
    GuiArea area = gui_area(gui_share_of_width(1), BAR_HEIGHT);
    if (!area.dragged) // so that a mark stays under the pointer
        page->span = page->timeline.seconds / (1 - SPARE_SHARE);
    follow_pointer(panels, &area);
    if (page->timeline.camera)
        draw_marks(page, area.rect);

    bool is_playing = tour_is_playing(panels) || page->wants_to_play;
    action_button(panels, is_playing ? "Pause###play" : "Play###play", ACTION_PLAY_TOUR, GUI_PRIMARY,
                  gui_share_of_width(4));
    gui_same_line();
    if (gui_button("Rewind", GUI_PLAIN, gui_share_of_width(4)))
        tour_show_time(panels, 0);
    char now[32];
    char all[32];
    char text[80];
    time_describe(page->seconds, now, sizeof now);
    time_describe(page->timeline.seconds, all, sizeof all);
    SDL_snprintf(text, sizeof text, "%s of %s%s", now, all, page->survey.task.active ? ", pacing" : "");
    gui_same_line();
    gui_text(GUI_DIM, text);
}

void tour_overlay_draw(Panels *panels, float bottom)
{
    const Playback *playback = explorer_playback(panels->explorer);
    if (!playback->active)
        return;
    double shown = timeline_fade(&playback->timeline, playback->seconds);
    gui_draw_veil((float)(1 - shown * (1 - playback->pose.dimming)));
    double opacity = 0;
    const char *caption = timeline_caption(&playback->timeline, playback->seconds, &opacity);
    if (!caption)
        return;
    gui_begin(&(GuiWindow){"caption", GUI_NOTE, panels->width / 2, bottom - 2 * PANEL_MARGIN, 0.5f, 1,
                           .width = fminf(gui_text_width(caption) + CAPTION_PADDING, 0.8f * panels->width),
                           .faded = (float)(1 - opacity * shown)});
    gui_paragraph(GUI_TEXT, caption);
    gui_end();
}
