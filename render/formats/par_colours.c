// The colours of a .par entry.
#include "render/formats/par.h"

#include "render/base/file.h"

#include <stdlib.h>
#include <string.h>

enum { UNSET_LEVEL = 40 };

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

static uint8_t widen(const Levels *levels, int index, int channel)
{
    return (uint8_t)(((index < levels->count ? levels->of[index][channel] : UNSET_LEVEL) * 255 + 31) / 63);
}

// Looks only beside the .par, whatever folder the name gives. Returns 0 colours when it is not there.
static int read_named_map(Span name, Reading *reading, Srgb colours[MAP_SIZE])
{
    char given[256];
    char path[PATH_CAPACITY];
    text_copy_line(given, sizeof given, name);
    const char *bare = given + strlen(given);
    while (bare > given && !strchr("@/\\:", bare[-1]))
        bare--;
    int count = 0;
    Error unused;
    if (reading->path) {
        snprintf(path, sizeof path, "%.*s%s%s", (int)(path_name(reading->path) - reading->path),
                 reading->path, bare, path_has_extension(bare, ".map") ? "" : ".map");
        char *text = platform_path_facts(path).kind == PATH_FILE ? read_text_file(path, &unused) : NULL;
        if (!text || !map_read_colours(reading, text, colours, &count, &unused))
            count = 0;
        free(text);
    }
    if (count == 0)
        reading_note(reading, "its palette, %s, is missing from its folder or unreadable",
                     span_excerpt(span_of(bare)).text);
    return count;
}

// Colour 0 is the background, and counts go round the others. The interior takes colour 1 unless told.
static void take_mapping(const ParEntry *entry, const Srgb *colours, int count, Colouring *colouring)
{
    int inside = field_present(entry->inside) ? 0 : 1;
    Error unused;
    field_int(entry->inside, 0, MAP_SIZE - 1, &inside, &unused); // the other values name methods
    colouring->interior = colours[inside % count];
    if (!entry->plain_mapping)
        return;
    colouring->layers[0].mapping = MAPPING_LINEAR;
    colouring->layers[0].density = 1.0 / colouring->layers[0].palette.stop_count;
    colouring->layers[0].count_shift = -1;
    colouring->outline = 0;
    colouring->light = 0;
}

bool par_read_colours(const ParEntry *entry, Reading *reading, Error *error)
{
    Field field = field_present(entry->colors) ? entry->colors : entry->map;
    if (!field_present(field))
        return true;
    Srgb colours[MAP_SIZE];
    int count = MAP_SIZE;
    if (field_present(entry->colors) && !span_starts_with(field.value, "@")) {
        Levels levels;
        if (!decode(field, &levels, error))
            return false;
        for (int i = 0; i < MAP_SIZE; i++)
            colours[i] = (Srgb){widen(&levels, i, 0), widen(&levels, i, 1), widen(&levels, i, 2)};
    } else {
        count = read_named_map(field.value, reading, colours);
    }
    if (count == 0)
        return true;
    if (!reading->colours_only)
        colouring_init(&reading->location.colouring);
    int first = count > 1;
    palette_spread(reading_begin_palette(reading, span_of(""), BLEND_LINEAR), colours + first, count - first);
    if (!reading->colours_only)
        take_mapping(entry, colours, count, &reading->location.colouring);
    return true;
}
