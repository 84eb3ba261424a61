// A location: all that a file keeps of a picture. Read from any explorer's format, written as a .kfr.
#pragma once

#include "render/base/error.h"
#include "render/colour/colouring.h"
#include "render/view/scene.h"

#define LOCATION_AUTOMATIC_LIMIT 0

typedef struct Location {
    View view;
    uint64_t
        limit; // up to SCENE_MAX_LIMIT. Before saving a picture, put in the limit that it was drawn with.
    double escape_radius;
    uint64_t period; // of the minibrot at the centre; 0 when unknown
    Colouring colouring;
} Location;

void location_init(Location *location); // the home view, an automatic limit and the default colouring
void location_clear(Location *location);
void location_copy(Location *to, const Location *from); // both initialised

// A scene that borrows the location's view.
Scene location_scene(const Location *location, int width, int height);

// Reads any format of docs/files.md. `entry` names one of several in the file; NULL takes the first that can
// be shown, and so does "", with no notice. On success it replaces all of `location`, except that a file with
// no colours leaves the colouring alone, and a palette file changes only that. On failure it changes nothing.
bool location_load(Location *location, const char *path, const char *entry, Error *error);

// Whether the extension is that of a format with named entries.
bool location_file_has_entries(const char *path);

// As location_load, for pasted text in any format.
bool location_from_text(Location *location, const char *text, Error *error);

// The native .kfr text, which is ASCII. The caller frees it with free().
char *location_to_text(const Location *location, Error *error);

// Writes a .kfr, .f3.toml or (the colours alone) .kfp or .map, by the path's extension.
bool location_save(const Location *location, const char *path, Error *error);

// Fields as a user types them; NULL keeps what is there.
typedef struct LocationEdit {
    const char *re, *im, *zoom;
    const char *iterations; // a number or "auto"
    const char *escape_radius;
    const char *rotate;  // degrees; replaces the rotation, and keeps mirror and stretch
    const char *julia;   // "X,Y", or "off"
    const char *formula; // as formula_parse reads it
    const char *power;   // replaces that of every line, and keeps its folds
    const char *seed;    // "X,Y"
} LocationEdit;

// Applies every field, or on failure none.
bool location_edit(Location *location, const LocationEdit *edit, Error *error);
