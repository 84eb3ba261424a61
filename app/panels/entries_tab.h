// The entries of the file that was last opened, on the Places page.
#pragma once

#include "app/panels/gui.h"
#include "app/panels/io_queue.h"
#include "app/panels/panels.h"
#include "app/panels/thumbnails.h"
#include "render/formats/entry_list.h"

#include <SDL_atomic.h>

typedef enum PictureStage { STAGE_UNUSED, STAGE_BLANK, STAGE_SWATCH, STAGE_FINISHED } PictureStage;

typedef struct EntryPicture {
    int index;
    PictureStage stage;
    bool is_loading;
    uint64_t wanted_frame; // when it was last in view
    Image image;
} EntryPicture;

// Start it zeroed.
typedef struct EntriesTab {
    IoQueue
        *queue; // its own, since a thumbnail may take a second. It also frees a list, after those who use it.
    SDL_atomic_t interruptions; // a thumbnail gives up once this changes

    EntryList *list;
    char file_name[256];
    bool is_new; // it has yet to be drawn
    int chosen;

    GuiText search;
    bool shows_unusable;
    int unusable_count;
    int *matches, match_count;

    EntryPicture pictures[THUMBNAIL_SLOTS];
    int loading;
    uint64_t frame;
} EntriesTab;

// What follows once a list is read: nothing, its tab comes up, or its chosen entry is opened too.
typedef enum EntriesUse { ENTRIES_KEEP, ENTRIES_SHOW, ENTRIES_OPEN } EntriesUse;

// entries_tab.c
// Lists the file's entries in the background. `entry` is the chosen one, as location_load takes it.
void entries_open(Panels *panels, const char *path, const char *entry, EntriesUse use);
void entries_tab_draw(Panels *panels);
void entries_tab_close(Panels *panels);

// entry_pictures.c
unsigned entry_picture_texture(EntriesTab *tab, int index); // 0 while it is on its way
void entry_pictures_tend(EntriesTab *tab);                  // after each frame that shows them
void entry_pictures_forget(EntriesTab *tab);
