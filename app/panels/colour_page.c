// The Colour page's frame: its tabs, undoing and cycling. Every change shows at the next frame.
#include "app/panels/panels_state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STANDARD_CYCLE_SPEED 0.1

static const struct {
    const char *title;
    void (*draw)(Panels *panels, Colouring *colouring);
} tabs[COLOUR_TABS] = {
    [TAB_LOOKS] = {"Looks", looks_tab_draw},
    [TAB_PALETTE] = {"Palette", palette_tab_draw},
    [TAB_LAYERS] = {"Layers", layers_tab_draw},
    [TAB_FINISH] = {"Finish", finish_tab_draw},
};

void colour_page_clear(ColourPage *page)
{
    for (int i = 0; i < MOST_PREVIEWS; i++)
        thumbnail_clear(&page->previews[i]);
    free(page->palette_title.data);
    free(page->look_title.data);
    colour_history_clear(&page->history);
}

void colour_toggle_cycling(Panels *panels)
{
    Colouring colouring = explorer_location(panels->explorer)->colouring;
    double resumed = panels->colour.paused_speed != 0 ? panels->colour.paused_speed : STANDARD_CYCLE_SPEED;
    panels->colour.paused_speed = colouring.cycle_speed;
    colouring.cycle_speed = colouring.cycle_speed != 0 ? 0 : resumed;
    explorer_set_colouring(panels->explorer, &colouring);
}

void colour_watch(Panels *panels)
{
    ColourPage *page = &panels->colour;
    const Colouring *shown = &explorer_location(panels->explorer)->colouring;
    unsigned edits = explorer_status(panels->explorer)->colouring_edits;
    // A tour or a flight blends colours in every frame, which would crowd the user's own steps out.
    bool is_held = gui_is_held() || gui_is_typing() || explorer_playback(panels->explorer)->active;
    colour_history_watch(&page->history, shown, edits != page->edits_seen, is_held);
    page->edits_seen = edits;
    page->layer = SDL_min(page->layer, shown->layer_count - 1);
    explorer_choose_layer(panels->explorer, page->layer);
}

void colour_undo(Panels *panels, bool forward)
{
    const Colouring *step = colour_history_go(&panels->colour.history, forward);
    if (step)
        explorer_set_colouring(panels->explorer, step);
    else
        explorer_say(panels->explorer, false, "There is no change of colour to %s.",
                     forward ? "redo" : "undo");
}

void colour_cycle(Panels *panels, double seconds)
{
    const Colouring *shown = &explorer_location(panels->explorer)->colouring;
    if (shown->cycle_speed == 0)
        return;
    Colouring colouring = *shown;
    double *offset = &colouring.layers[0].offset;
    *offset += colouring.cycle_speed * fmin(seconds, 0.25);
    *offset -= floor(*offset);
    explorer_set_colouring(panels->explorer, &colouring);
    panels_wake_in(panels, 0);
}

static void draw_bar(Panels *panels)
{
    ColourPage *page = &panels->colour;
    float width = gui_share_of_width(COLOUR_TABS + 2);
    for (ColourTab tab = TAB_LOOKS; tab < COLOUR_TABS; tab++) {
        if (gui_button(tabs[tab].title, tab == page->tab ? GUI_CHOSEN_TAB : GUI_TAB, width))
            page->tab = tab;
        gui_same_line();
    }
    action_button(panels, "Undo", ACTION_UNDO_COLOURS,
                  colour_history_can_go(&page->history, false) ? GUI_PLAIN : GUI_IDLE, width);
    gui_same_line();
    action_button(panels, "Redo", ACTION_REDO_COLOURS,
                  colour_history_can_go(&page->history, true) ? GUI_PLAIN : GUI_IDLE, width);
    gui_gap();
}

void colour_page_draw(Panels *panels)
{
    ColourPage *page = &panels->colour;
    if (panels->page_is_new) {
        persistence_load_library(panels, LIBRARY_PALETTES);
        persistence_load_library(panels, LIBRARY_LOOKS);
    }
    draw_bar(panels);
    const Colouring *shown = &explorer_location(panels->explorer)->colouring;
    Colouring colouring = *shown;
    gui_push_id((int)page->tab);
    tabs[page->tab].draw(panels, &colouring);
    gui_pop_id();
    if (!colouring_equal(&colouring, shown) ||
        strcmp(colouring.layers[page->layer].palette.name, shown->layers[page->layer].palette.name) != 0) {
        explorer_set_colouring(panels->explorer, &colouring);
        panels_wake_in(panels, 0);
    }
}

const char *edit_title_to_save(GuiText *title, const char *standard, const char *button)
{
    bool entered = gui_field("Name", title, standard) == GUI_ENTERED;
    if (!gui_button(button, GUI_PRIMARY, gui_share_of_width(1)) && !entered)
        return NULL;
    return title->data && title->data[0] ? title->data : standard;
}
