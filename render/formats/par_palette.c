// The 256 colours of a .par entry: its own, those of a .map that it names, or the VGA's.
#include "render/formats/par.h"

#include "render/base/file.h"

#include <stdlib.h>
#include <string.h>

enum { UNSET_LEVEL = 40, UNSET_BYTE = 160 };

typedef struct Levels {
    int of[MAP_SIZE][3]; // 6 bits each
    int count;
} Levels;

// The next character that is not a blank, or 0.
static char take_character(Span *rest)
{
    *rest = span_trim(*rest);
    if (rest->size == 0)
        return 0;
    rest->size--;
    return *rest->at++;
}

static bool take_levels(Span *rest, int levels[3])
{
    static const char alphabet[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz";
    for (int i = 0; i < 3; i++) {
        char c = take_character(rest);
        const char *found = c ? strchr(alphabet, c) : NULL;
        if (!found)
            return false;
        levels[i] = (int)(found - alphabet);
    }
    return true;
}

// Takes "<n>", if it is next. Returns n, 0 when there is none, or -1 when it is damaged.
static int take_gap(Span *rest)
{
    Span ahead = *rest;
    if (take_character(&ahead) != '<')
        return 0;
    int gap = 0;
    char c = take_character(&ahead);
    for (; c >= '0' && c <= '9' && gap < MAP_SIZE; c = take_character(&ahead))
        gap = gap * 10 + c - '0';
    *rest = ahead;
    return c == '>' ? gap : -1;
}

static bool decode(Field field, Levels *levels, Error *error)
{
    levels->count = 0;
    for (Span rest = span_trim(field.value); rest.size || levels->count == 0;) {
        int gap = take_gap(&rest);
        int last = levels->count + gap;
        if (gap < 0 || (gap && levels->count == 0) || last >= MAP_SIZE ||
            !take_levels(&rest, levels->of[last]))
            return field_fail(field, error, "is damaged after colour %d", levels->count);
        for (int step = 1; step <= gap; step++)
            for (int i = 0; i < 3; i++)
                levels->of[levels->count + step - 1][i] =
                    (levels->of[levels->count - 1][i] * (gap + 1 - step) + levels->of[last][i] * step +
                     (gap + 1) / 2) /
                    (gap + 1);
        levels->count = last + 1;
    }
    return true;
}

static void widen(const Levels *levels, Srgb colours[MAP_SIZE])
{
    for (int i = 0; i < MAP_SIZE; i++) {
        uint8_t bytes[3];
        for (int channel = 0; channel < 3; channel++)
            bytes[channel] =
                (uint8_t)(((i < levels->count ? levels->of[i][channel] : UNSET_LEVEL) * 255 + 31) / 63);
        colours[i] = (Srgb){bytes[0], bytes[1], bytes[2]};
    }
}

// A VGA card starts with 16 colours for text, 16 greys, nine wheels of 24 hues, and black.
static void make_vga_levels(Levels *levels)
{
    enum { BROWN = 6, GREYS = 16, WHEELS = 32, HUES = 24 };
    static const int greys[] = {0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63};
    static const int ramps[][5] = {{0, 16, 31, 47, 63}, {31, 39, 47, 55, 63}, {45, 49, 54, 58, 63},
                                   {0, 7, 14, 21, 28},  {14, 17, 21, 24, 28}, {20, 22, 24, 26, 28},
                                   {0, 4, 8, 12, 16},   {8, 10, 12, 14, 16},  {11, 12, 13, 15, 16}};
    *levels = (Levels){.count = MAP_SIZE};
    for (int channel = 0; channel < 3; channel++) {
        for (int i = 0; i < GREYS; i++) {
            levels->of[i][channel] = 42 * (i >> (2 - channel) & 1) + 21 * (i >> 3);
            levels->of[GREYS + i][channel] = greys[i];
        }
        for (int i = 0; i < HUES * (int)SDL_arraysize(ramps); i++) {
            int from_peak = abs((i + 4 + 16 * channel) % HUES - HUES / 2);
            levels->of[WHEELS + i][channel] = ramps[i / HUES][SDL_clamp(8 - from_peak, 0, 4)];
        }
    }
    levels->of[BROWN][1] = 21;
}

// Files that come from DOS have names in either letter case.
typedef struct MapSearch {
    char name[256];
    bool is_found;
} MapSearch;

static bool match_name(void *context, const char *name)
{
    MapSearch *search = context;
    search->is_found = SDL_strcasecmp(name, search->name) == 0;
    if (search->is_found)
        SDL_strlcpy(search->name, name, sizeof search->name);
    return !search->is_found;
}

static bool find_in_folder(const char *folder, const char *name, char path[PATH_CAPACITY])
{
    MapSearch search = {0};
    SDL_strlcpy(search.name, name, sizeof search.name);
    SDL_snprintf(path, PATH_CAPACITY, "%s/%s", folder, name);
    if (platform_path_facts(path).kind == PATH_MISSING) {
        platform_list_folder(folder, match_name, &search);
        SDL_snprintf(path, PATH_CAPACITY, "%s/%s", folder, search.name);
    }
    return platform_path_facts(path).kind == PATH_FILE;
}

static bool find_map(const char *par_path, const char *name, char path[PATH_CAPACITY])
{
    static const char *const folders[] = {".", "map", "maps", "../map", "../maps", "../MAP", "../MAPS"};
    for (size_t i = 0; par_path && i < SDL_arraysize(folders); i++) {
        char folder[PATH_CAPACITY];
        SDL_snprintf(folder, sizeof folder, "%.*s%s", (int)(path_name(par_path) - par_path), par_path,
                     folders[i]);
        if (find_in_folder(folder, name, path))
            return true;
    }
    return false;
}

// Any folder in the name was on the author's machine, and is ignored.
static void read_named_map(Span given, Reading *reading, ParPalette *palette)
{
    const char *end = given.at + given.size;
    const char *start = end;
    while (start > given.at && !strchr("@/\\:", start[-1]))
        start--;
    char name[200];
    char path[PATH_CAPACITY];
    text_copy_line(name, sizeof name - strlen(".map"), span_between(start, end));
    if (!path_has_extension(name, ".map"))
        SDL_strlcat(name, ".map", sizeof name);
    Error unused;
    char *text = find_map(reading->path, name, path) ? read_text_file(path, &unused) : NULL;
    if (!text || !map_read_colours(reading, text, palette->colours, &palette->count, &unused)) {
        palette->count = 0;
        reading_note(reading, "its palette, %s, is unreadable or not in its folder, ../map or ../maps",
                     span_excerpt(span_of(name)).text);
    }
    free(text);
    text_copy_line(palette->name, sizeof palette->name, span_between(name, path_extension(name)));
    for (int i = palette->count; i < MAP_SIZE; i++)
        palette->colours[i] = (Srgb){UNSET_BYTE, UNSET_BYTE, UNSET_BYTE};
}

bool par_read_palette(const ParEntry *entry, Reading *reading, ParPalette *palette, Error *error)
{
    Field field = field_present(entry->colors) ? entry->colors : entry->map;
    Levels levels;
    *palette = (ParPalette){0};
    if (field_present(entry->colors) && !span_starts_with(field.value, "@")) {
        if (!decode(field, &levels, error))
            return false;
    } else if (field_present(field)) {
        read_named_map(field.value, reading, palette);
        return true;
    } else if (entry->release && !reading->colours_only) {
        make_vga_levels(&levels);
        SDL_strlcpy(palette->name, "VGA", sizeof palette->name);
    } else {
        return true;
    }
    widen(&levels, palette->colours);
    palette->count = MAP_SIZE;
    return true;
}
