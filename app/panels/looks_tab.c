// Whole colourings to choose from, each shown on the present view.
#include "app/panels/panels_state.h"

#include "render/colour/looks.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 3 };

// Our own looks, then the user's.
static int count_looks(const Panels *panels)
{
    return look_count() + panels->persistence.libraries[LIBRARY_LOOKS].count;
}

static const LibraryItem *saved_look(const Panels *panels, int index)
{
    int saved = index - look_count();
    return saved < 0 ? NULL : &panels->persistence.libraries[LIBRARY_LOOKS].items[saved];
}

static const char *title_of(const Panels *panels, int index)
{
    return saved_look(panels, index) ? saved_look(panels, index)->title : look_name(index);
}

static void apply(const Panels *panels, int index, Colouring *colouring)
{
    if (saved_look(panels, index))
        *colouring = *saved_look(panels, index)->look;
    else
        look_apply(index, colouring);
}

// -1 for one that has been edited, or that came with a file. Of several alike, it is the one last chosen.
static int find_look(const Panels *panels, const Colouring *colouring)
{
    int found = look_of(colouring);
    Colouring unfitted = *colouring;
    colouring_leave_place(&unfitted);
    for (int i = look_count(); i < count_looks(panels); i++)
        if ((found < 0 || i == panels->colour.look) &&
            colouring_equal(saved_look(panels, i)->look, &unfitted))
            found = i;
    return found;
}

void colour_step_look(Panels *panels, int step)
{
    Colouring colouring = explorer_location(panels->explorer)->colouring;
    int count = count_looks(panels), found = find_look(panels, &colouring);
    int index = panels->colour.look = ((found < 0 ? panels->colour.look : found) + step + count) % count;
    apply(panels, index, &colouring);
    explorer_set_colouring(panels->explorer, &colouring);
    explorer_say(panels->explorer, false, "Look: %s", title_of(panels, index));
}

static void name_previews(Panels *panels)
{
    int count = SDL_min(count_looks(panels), MOST_PREVIEWS);
    Colouring *looks = malloc((size_t)count * sizeof *looks);
    if (!looks)
        return; // the cells stay plain
    for (int i = 0; i < count; i++) {
        colouring_init(&looks[i]);
        apply(panels, i, &looks[i]);
    }
    explorer_set_previews(panels->explorer, looks, count);
    panels->colour.previewed_listing = panels->persistence.listings[LIBRARY_LOOKS];
}

static unsigned preview_texture(Panels *panels, int index)
{
    ColourPage *page = &panels->colour;
    if (index >= MOST_PREVIEWS)
        return 0;
    Image *image = &page->previews[index];
    const uint8_t *rgba = explorer_preview(panels->explorer, index, &page->preview_serials[index]);
    if (rgba) {
        thumbnail_clear(image);
        *image = (Image){PREVIEW_WIDTH, PREVIEW_HEIGHT, malloc(PREVIEW_BYTES), 0};
        if (image->rgba)
            memcpy(image->rgba, rgba, PREVIEW_BYTES);
    }
    return thumbnail_texture(image);
}

void looks_tab_draw(Panels *panels, Colouring *colouring)
{
    ColourPage *page = &panels->colour;
    if (page->previewed_listing != panels->persistence.listings[LIBRARY_LOOKS])
        name_previews(panels);
    int chosen = find_look(panels, colouring);
    for (int i = 0; i < count_looks(panels); i++) {
        GuiArea area = grid_cell(i, COLUMNS);
        if (area.visible)
            grid_cell_draw(&area, preview_texture(panels, i), title_of(panels, i), i == chosen);
        if (area.activated) {
            apply(panels, i, colouring);
            page->look = i;
        }
    }
    const char *title = edit_title_to_save(&page->look_title, "My look", "Save this look");
    if (title)
        persistence_add_look(panels, title);
    if (saved_look(panels, chosen) && gui_button("Remove this look", GUI_PLAIN, gui_share_of_width(1)))
        persistence_remove(panels, LIBRARY_LOOKS, saved_look(panels, chosen)->file);
}
