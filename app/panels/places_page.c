// The gallery, the bookmarks and a file's entries, as grids of thumbnails.
#include "app/panels/panels_state.h"

#include <string.h>

enum { COLUMNS = 2 };

static void visit_gallery(Panels *panels, const GalleryPlace *place)
{
    Location location;
    Error error;
    location_init(&location);
    if (gallery_location(place, &location, &error)) {
        explorer_go_to(panels->explorer, &location);
        explorer_say(panels->explorer, false, "%s. %s", place->title, place->credit);
    } else {
        explorer_say(panels->explorer, true, "%s", error.text);
    }
    location_clear(&location);
}

static void draw_gallery(Panels *panels)
{
    for (int i = 0; i < gallery_count(); i++) {
        GuiArea area = grid_cell(i, COLUMNS);
        if (!area.visible)
            continue;
        GalleryPlace place = gallery_place(i);
        Image *thumbnail = &panels->places.thumbnails[i];
        Error error;
        if (!thumbnail->rgba) // a failure leaves the tile plain
            image_decode(place.thumbnail_png, place.thumbnail_size, thumbnail, &error);
        grid_cell_draw(&area, thumbnail_texture(thumbnail), place.title, false);
        gui_tooltip(place.credit);
        if (area.activated)
            visit_gallery(panels, &place);
    }
}

static void visit_bookmark(Panels *panels, const LibraryItem *item)
{
    char path[PATH_CAPACITY];
    Error error;
    SDL_strlcpy(panels->places.chosen, item->file, sizeof panels->places.chosen);
    gui_text_set(&panels->places.title, item->title);
    if (library_path(LIBRARY_BOOKMARKS, item->file, path, &error))
        (panels->settings.values[SETTING_FLY_TO_BOOKMARKS] ? explorer_fly_to_file
                                                           : explorer_open_file)(panels->explorer, path);
    else
        explorer_say(panels->explorer, true, "%s", error.text);
}

static void draw_chosen_bookmark(Panels *panels)
{
    PlacesPage *page = &panels->places;
    bool entered = gui_field("Name", &page->title, "") == GUI_ENTERED;
    if ((gui_button("Rename", GUI_PLAIN, gui_share_of_width(2)) || entered) && page->title.data) {
        persistence_rename(panels, LIBRARY_BOOKMARKS, page->chosen, page->title.data);
        page->chosen[0] = '\0';
    }
    gui_same_line();
    if (gui_button("Remove", GUI_PLAIN, gui_share_of_width(2))) {
        persistence_remove(panels, LIBRARY_BOOKMARKS, page->chosen);
        page->chosen[0] = '\0';
    }
    gui_gap();
}

static void draw_bookmarks(Panels *panels)
{
    const UserLibrary *library = &panels->persistence.libraries[LIBRARY_BOOKMARKS];
    ThumbnailCache *cache = &panels->places.bookmark_thumbnails;
    cache->frame++;
    action_button(panels, "Bookmark this view", ACTION_BOOKMARK, GUI_PRIMARY, gui_share_of_width(2));
    bool flies = panels->settings.values[SETTING_FLY_TO_BOOKMARKS];
    gui_same_line();
    gui_check("Fly to bookmarks", &flies);
    panels->settings.values[SETTING_FLY_TO_BOOKMARKS] = flies;
    if (library->count == 0)
        gui_paragraph(GUI_DIM, "The views that you bookmark appear here.");
    bool row_has_chosen = false;
    for (int i = 0; i < library->count; i++) {
        const LibraryItem *item = &library->items[i];
        bool is_chosen = strcmp(item->file, panels->places.chosen) == 0;
        GuiArea area = grid_cell(i, COLUMNS);
        if (area.visible)
            grid_cell_draw(&area, thumbnail_cache_texture(cache, panels->persistence.io_queue, item),
                           item->title, is_chosen);
        if (area.activated)
            visit_bookmark(panels, item);
        row_has_chosen |= is_chosen;
        if (row_has_chosen && (i % 2 || i + 1 == library->count)) {
            draw_chosen_bookmark(panels);
            row_has_chosen = false;
        }
    }
}

void places_page_draw(Panels *panels)
{
    PlacesPage *page = &panels->places;
    if (panels->page_is_new || page->bookmark_thumbnails.listing_is_stale)
        persistence_load_library(panels, LIBRARY_BOOKMARKS);
    page->bookmark_thumbnails.listing_is_stale = false;
    static const char *const titles[] = {"Gallery", "Bookmarks", "In the file"};
    int count = panels->entries.list ? TAB_ENTRIES + 1 : TAB_ENTRIES;
    for (int i = 0; i < count; i++) {
        if (i > 0)
            gui_same_line();
        if (gui_button(titles[i], i == (int)page->tab ? GUI_CHOSEN_TAB : GUI_TAB, gui_share_of_width(count)))
            page->tab = (PlacesTab)i;
    }
    if (page->tab == TAB_ENTRIES)
        entries_tab_draw(panels);
    else if (page->tab == TAB_BOOKMARKS)
        draw_bookmarks(panels);
    else
        draw_gallery(panels);
}
