// The user's bookmarks, palettes and looks: a folder of each, with one ordinary file for each item.
//
// A bookmark is a thumbnail PNG with the location inside, and a palette or a look is a .kfp. The file's name
// is the item's. No file is ever rewritten or deleted, so nothing can damage one. These functions wait for
// the disk.
#pragma once

#include "app/panels/image.h"
#include "render/base/file.h"
#include "render/formats/location.h"

enum { LIBRARY_NAME_SIZE = 256 };

typedef enum LibraryKind { LIBRARY_BOOKMARKS, LIBRARY_PALETTES, LIBRARY_LOOKS, LIBRARY_KINDS } LibraryKind;

typedef struct LibraryItem {
    char file[LIBRARY_NAME_SIZE]; // its name in the folder
    char title[LIBRARY_NAME_SIZE];
    int64_t modified;
    uint64_t size;
    Palette *palette; // of a palette
    Colouring *look;  // of a look
} LibraryItem;

typedef struct UserLibrary {
    LibraryItem *items; // the newest first
    int count;
} UserLibrary;

// Lists a library, and opens no bookmark. A palette or look that cannot be read is left out, and left where
// it is.
bool library_load(LibraryKind kind, UserLibrary *library, Error *error);
void library_clear(UserLibrary *library);

// A damaged bookmark is set aside.
bool library_load_thumbnail(const char *file, Image *thumbnail, Error *error);

bool library_path(LibraryKind kind, const char *file, char path[PATH_CAPACITY], Error *error);

// A title that is taken gets a number, and characters that a file's name cannot hold become '_'.
bool library_add_bookmark(const Location *location, const uint8_t *thumbnail_rgb, const char *title,
                          Error *error);
bool library_add_colours(LibraryKind kind, const Colouring *colouring, const char *title, Error *error);
bool library_rename(LibraryKind kind, const char *file, const char *title, Error *error);

// Moves the file to the library's subfolder "removed".
bool library_remove(LibraryKind kind, const char *file, Error *error);
