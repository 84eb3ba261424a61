// The user's bookmarks and palettes: a folder of each, with one ordinary file for each item.
//
// A bookmark is a thumbnail PNG with the location inside, and a palette is a .kfp. The file's name is the
// item's. No file is ever rewritten or deleted, so nothing can damage one. These functions wait for the disk.
#pragma once

#include "app/panels/image.h"
#include "render/base/file.h"
#include "render/formats/location.h"

enum { SHELF_NAME_SIZE = 256 };

typedef enum ShelfKind { SHELF_BOOKMARKS, SHELF_PALETTES, SHELF_KINDS } ShelfKind;

typedef struct ShelfItem {
    char file[SHELF_NAME_SIZE]; // its name in the folder
    char title[SHELF_NAME_SIZE];
    int64_t modified;
    Image thumbnail;  // of a bookmark
    Palette *palette; // of a palette
} ShelfItem;

typedef struct Shelf {
    ShelfItem *items; // the newest first
    int count;
} Shelf;

// Lists a shelf. A damaged bookmark is set aside; a palette that cannot be read is left where it is.
bool shelf_load(ShelfKind kind, Shelf *shelf, Error *error);
void shelf_clear(Shelf *shelf);

bool shelf_path(ShelfKind kind, const char *file, char path[PATH_CAPACITY], Error *error);

// A title that is taken gets a number, and characters that a file's name cannot hold become '_'.
bool shelf_add_bookmark(const Location *location, const uint8_t *thumbnail_rgb, const char *title,
                        Error *error);
bool shelf_add_palette(const Colouring *colouring, const char *title, Error *error);
bool shelf_rename(ShelfKind kind, const char *file, const char *title, Error *error);

// Moves the file to the shelf's subfolder "removed".
bool shelf_remove(ShelfKind kind, const char *file, Error *error);
