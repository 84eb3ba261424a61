// What the readers of all formats share. Code outside this folder uses location.h and palette_file.h.
#pragma once

#include "render/formats/field.h"
#include "render/formats/left_out.h"
#include "render/formats/location.h"
#include "render/view/matrix_parts.h"

typedef struct Reading {
    char *text;         // decoded; a reader may rewrite it
    const char *path;   // NULL for pasted text
    const char *entry;  // the one wanted, or NULL
    bool wants_palette; // the user asked for the colours alone, and so misses nothing else
    bool colours_only;  // skips the view and its formula; a reader sets it on finding nothing but colours

    Location location; // as location_init leaves it, but for the colouring that is in use
    bool has_colours;
    char notice[400]; // something that the user should know, or ""
    LeftOut left_out; // every reader lists here what it does not use
} Reading;

// Initialises the location, for the caller to clear.
void reading_begin(Reading *reading, const Colouring *colouring);

// Checks what was read. Changes the colouring, and the rest of the location unless that is NULL or only
// colours were read.
bool reading_hand_over(Reading *reading, Colouring *colouring, Location *location, Error *error);

bool kfr_read(Reading *reading, Error *error);
bool toml_location_read(Reading *reading, Error *error); // Fraktaler 3's or rust-fractal's
bool fdn_read(Reading *reading, Error *error);
bool upr_read(Reading *reading, Error *error);
bool par_read(Reading *reading, Error *error);
bool xpf_read(Reading *reading, Error *error);
bool map_read(Reading *reading, Error *error);
bool ugr_read(Reading *reading, Error *error);
bool ggr_read(Reading *reading, Error *error);

// Fails, naming a formula that cannot be drawn. `line` may be 0.
bool refuse_formula(Error *error, int line, const char *format, ...) SDL_PRINTF_VARARG_FUNC(3);

// Makes z^2 + c of a hybrid that has no other line.
void formula_drop_plain_repeats(Formula *formula);

// The seed from which z^power + c goes to c + offset, where other programs start their orbits.
PlanePoint seed_of_offset(PlanePoint offset, int power);

// Call once the zoom is read. Says so if the rounding of such a seed is large enough to show.
void reading_note_rounded_seed(Reading *reading);

// Refuses the formula unless the exponent is a power that can be drawn.
bool read_whole_power(PlanePoint exponent, Field formula, int line, int *power, Error *error);

// A number, or "auto".
bool read_limit(Field field, uint64_t *limit, Error *error);

// Another program's escape radius, brought within our limits: it changes the bands, and not the set.
bool read_nearest_radius(Field field, Reading *reading, Error *error);
void reading_set_nearest_radius(Reading *reading, double given);

double julia_modulus(const View *view); // of its constant

// What no single field shows: that the escape radius holds the Julia constant.
bool location_check(const Location *location, Error *error);

// Adds to the notice.
void reading_note(Reading *reading, const char *format, ...) SDL_PRINTF_VARARG_FUNC(2);

// Logs the notice and what was left out, if there is anything to say.
void reading_tell(Reading *reading);

// Starts a new palette, with no stops yet. An empty name stands for the file's.
Palette *reading_begin_palette(Reading *reading, Span name, PaletteBlend blend);

// Gives a palette `count` colours, evenly spaced.
void palette_spread(Palette *palette, const Srgb *colours, int count);

enum { MAP_SIZE = 256 };

// The colours of a .map's text. Lists the other lines as left out.
bool map_read_colours(Reading *reading, const char *text, Srgb colours[MAP_SIZE], int *count, Error *error);

// The decoded text of a file, or of the location in a picture. The caller frees it.
char *read_text_file(const char *path, Error *error);
