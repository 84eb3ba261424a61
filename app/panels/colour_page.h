// The Colour page's state, and what its files offer each other and the other panels.
#pragma once

#include "app/panels/colour_history.h"
#include "app/panels/gui.h"
#include "app/panels/image.h"
#include "app/panels/panels.h"

typedef enum ColourTab { TAB_LOOKS, TAB_PALETTE, TAB_LAYERS, TAB_FINISH, COLOUR_TABS } ColourTab;

typedef struct ColourPage {
    ColourTab tab;
    int layer, stop; // those being edited
    int look;        // the one last chosen
    GuiText palette_title, look_title;
    double paused_speed; // of cycling, while it is off
    ColourHistory history;
    unsigned edits_seen; // as ExplorerStatus counts them

    Image previews[MOST_PREVIEWS]; // of the looks, ours and then the user's
    unsigned preview_serials[MOST_PREVIEWS];
    unsigned previewed_listing; // of the user's looks
} ColourPage;

// colour_page.c
void colour_page_clear(ColourPage *page);
void colour_toggle_cycling(Panels *panels);
void colour_undo(Panels *panels, bool forward);
void colour_cycle(Panels *panels, double seconds);
void colour_watch(Panels *panels); // after anything that may have changed the colours

// A field and a button. Returns the title in the frame in which it is to be saved, and otherwise NULL.
const char *edit_title_to_save(GuiText *title, const char *standard, const char *button);

// Each tab edits a copy of the colouring on the screen.
void looks_tab_draw(Panels *panels, Colouring *colouring);
void palette_tab_draw(Panels *panels, Colouring *colouring);
void layers_tab_draw(Panels *panels, Colouring *colouring);
void finish_tab_draw(Panels *panels, Colouring *colouring);

// looks_tab.c
void colour_step_look(Panels *panels, int step);

// palette_tab.c
void colour_step_palette(Panels *panels, int step);

// layers_tab.c
void layer_list_draw(const Colouring *colouring, int *chosen);

// gradient_editor.c
void gradient_draw(const Palette *palette, GuiRect rect);
void gradient_editor_draw(Palette *palette, int *stop);
void edit_srgb(const char *label, Srgb *colour);
