#include "render/formats/entry_list.h"

#include "render/base/file.h"
#include "render/formats/entry_readers.h"
#include "render/formats/file_formats.h"

#include <stdlib.h>

enum { MOST_ENTRIES = 1000000 };

typedef struct ListedEntry {
    Entry entry;
    EntryKind kind;
} ListedEntry;

struct EntryList {
    char *path, *text;
    const FileFormat *format;
    ListedEntry *entries;
    int count;
};

static Cursor start_of(const EntryList *list)
{
    return (Cursor){span_of(list->text), 1};
}

static bool fill(EntryList *list, const char *path, Error *error)
{
    list->text = read_text_file(path, error);
    if (!list->text)
        return false;
    blank_markup(list->text);
    list->format = format_of(path, list->text);
    if (!list->format->entries)
        return error_set(error, ERROR_BAD_INPUT, "%s: " NO_ENTRIES_TEXT, path);
    strip_comments(list->text);
    Entry entry;
    for (Cursor text = start_of(list); entry_next(&text, &entry);)
        if (++list->count > MOST_ENTRIES)
            return error_set(error, ERROR_BAD_INPUT, "%s: more entries than the limit of %d", path,
                             MOST_ENTRIES);
    list->path = SDL_strdup(path);
    list->entries = calloc((size_t)list->count + 1, sizeof *list->entries);
    if (!list->path || !list->entries)
        return error_no_memory(error, "the file's entries");
    ListedEntry *listed = list->entries;
    for (Cursor text = start_of(list); entry_next(&text, &entry);)
        *listed++ = (ListedEntry){entry, list->format->entries->kind_of(&entry, list->format->is_palette)};
    return true;
}

EntryList *entry_list_open(const char *path, Error *error)
{
    EntryList *list = calloc(1, sizeof *list);
    if (list ? fill(list, path, error) : error_no_memory(error, "the file's entries"))
        return list;
    entry_list_close(list);
    return NULL;
}

void entry_list_close(EntryList *list)
{
    if (!list)
        return;
    SDL_free(list->path);
    free(list->text);
    free(list->entries);
    free(list);
}

int entry_list_count(const EntryList *list)
{
    return list->count;
}

EntryName entry_list_name(const EntryList *list, int index)
{
    EntryName name;
    text_copy_line(name.text, sizeof name.text, list->entries[index].entry.name);
    return name;
}

EntryKind entry_list_kind(const EntryList *list, int index)
{
    return list->entries[index].kind;
}

int entry_list_find(const EntryList *list, const char *entry)
{
    Entry named;
    Error unused;
    bool is_named = entry && *entry;
    if (is_named && !entry_find(start_of(list), entry, &named, &unused))
        return -1;
    int best = -1;
    for (int i = 0; i < list->count; i++)
        if (is_named ? list->entries[i].entry.body.rest.at == named.body.rest.at
                     : best < 0 || list->entries[i].kind > list->entries[best].kind)
            best = i;
    return best;
}

static bool has_part(Span text, Span part)
{
    for (size_t start = 0; start + part.size <= text.size; start++)
        if (span_equal((Span){text.at + start, part.size}, part))
            return true;
    return false;
}

bool entry_list_matches(const EntryList *list, int index, const char *words)
{
    for (Span rest = span_trim(span_of(words)); rest.size;)
        if (!has_part(list->entries[index].entry.name, span_word(&rest)))
            return false;
    return true;
}

static bool read_listed(const EntryList *list, int index, bool tells, Location *location, Error *error)
{
    Reading reading = {.path = list->path, .colours_only = list->format->is_palette};
    reading_begin(&reading, &location->colouring);
    bool done = list->format->entries->read(&list->entries[index].entry, &reading, error) &&
                reading_hand_over(&reading, &location->colouring, location, error);
    if (done && tells)
        reading_tell(&reading);
    location_clear(&reading.location);
    return done || error_prefix(error, path_name(list->path));
}

bool entry_list_load(const EntryList *list, int index, Location *location, Error *error)
{
    return read_listed(list, index, true, location, error);
}

bool entry_list_read(const EntryList *list, int index, Location *location, Error *error)
{
    return read_listed(list, index, false, location, error);
}
