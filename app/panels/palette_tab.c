// The choice of a layer's palette, and the tools that make one.
#include "app/panels/panels_state.h"

#include "render/colour/palette_tools.h"

#include <string.h>

enum { SWATCH_COLUMNS = 4 };

// Our own palettes, then the user's.
static int palette_count(const Panels *panels)
{
    return palette_builtin_count() + panels->persistence.libraries[LIBRARY_PALETTES].count;
}

static const LibraryItem *saved_palette(const Panels *panels, int index)
{
    int saved = index - palette_builtin_count();
    return saved < 0 ? NULL : &panels->persistence.libraries[LIBRARY_PALETTES].items[saved];
}

static void get_palette(const Panels *panels, int index, Palette *palette)
{
    if (saved_palette(panels, index))
        *palette = *saved_palette(panels, index)->palette;
    else
        palette_builtin(index, palette);
}

// -1 for one that has been edited, or that came with a file.
static int find_palette(const Panels *panels, const Palette *wanted)
{
    int found = -1;
    for (int i = 0; i < palette_count(panels); i++) {
        Palette builtin;
        const Palette *palette = saved_palette(panels, i) ? saved_palette(panels, i)->palette : &builtin;
        if (palette == &builtin)
            palette_builtin(i, &builtin);
        if (palette_equal(palette, wanted) && (found < 0 || strcmp(palette->name, wanted->name) == 0))
            found = i;
    }
    return found;
}

void colour_step_palette(Panels *panels, int step)
{
    Colouring colouring = explorer_location(panels->explorer)->colouring;
    Layer *layer = &colouring.layers[panels->colour.layer];
    int count = palette_count(panels);
    int index = find_palette(panels, &layer->palette);
    get_palette(panels, index < 0 ? 0 : (index + step + count) % count, &layer->palette);
    layer->uses_waves = false;
    explorer_set_colouring(panels->explorer, &colouring);
    explorer_say(panels->explorer, false, "Palette: %s", layer->palette.name);
}

// Returns the index of the one in use.
static int draw_swatches(Panels *panels, Palette *shown)
{
    int chosen = find_palette(panels, shown);
    for (int i = 0; i < palette_count(panels); i++) {
        if (i % SWATCH_COLUMNS)
            gui_same_line();
        gui_push_id(i);
        GuiArea area = gui_area(gui_share_of_width(SWATCH_COLUMNS), 38);
        gui_pop_id();
        if (!area.visible)
            continue;
        Palette palette;
        get_palette(panels, i, &palette);
        GuiRect ramp = {area.rect.x, area.rect.y, area.rect.width, 20};
        gradient_draw(&palette, ramp);
        if (i == chosen || area.hovered)
            gui_draw_frame(ramp, i == chosen ? GUI_ACCENT : GUI_TEXT);
        gui_draw_text((GuiRect){ramp.x + 1, ramp.y + 21, ramp.width - 1, 17},
                      i == chosen ? GUI_ACCENT : GUI_DIM, palette.name);
        if (area.activated)
            *shown = palette;
    }
    return chosen;
}

static void draw_tools(Panels *panels, Palette *palette)
{
    if (gui_button("Random", GUI_PLAIN, gui_share_of_width(2)))
        palette_random(SDL_GetPerformanceCounter(), palette);
    gui_same_line();
    if (gui_button("From a photograph...", GUI_PLAIN, gui_share_of_width(2)))
        file_dialog_start(panels, FOR_PHOTO, NULL);
    gui_tooltip("Or drop a PNG or a JPEG on the window");
    if (palette->stop_count <= PALETTE_EDITABLE_STOPS / 4)
        return;
    int most = SDL_min(PALETTE_EDITABLE_STOPS, palette->stop_count * 2 / 3);
    char text[64];
    SDL_snprintf(text, sizeof text, "Thin %d stops to %d###thin", palette->stop_count, most);
    if (gui_button(text, GUI_PLAIN, gui_share_of_width(1)))
        palette_thin(palette, most);
}

void palette_tab_draw(Panels *panels, Colouring *colouring)
{
    ColourPage *page = &panels->colour;
    if (colouring->layer_count > 1)
        layer_list_draw(colouring, &page->layer);
    Layer *layer = &colouring->layers[page->layer];
    Palette *palette = &layer->palette;
    if (layer->uses_waves)
        gui_paragraph(GUI_DIM, "This layer shows waves. Choosing a palette turns them off.");
    const LibraryItem *saved = saved_palette(panels, draw_swatches(panels, palette));
    draw_tools(panels, palette);
    gui_gap();
    gradient_editor_draw(palette, &page->stop);
    const char *title = edit_title_to_save(&page->palette_title, "My palette", "Save the palette");
    if (title)
        persistence_add_palette(panels, page->layer, title);
    if (saved && gui_button("Remove this palette", GUI_PLAIN, gui_share_of_width(1)))
        persistence_remove(panels, LIBRARY_PALETTES, saved->file);
    layer->uses_waves &=
        palette_equal(palette, &explorer_location(panels->explorer)->colouring.layers[page->layer].palette);
}
