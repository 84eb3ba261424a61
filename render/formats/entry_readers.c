#include "render/formats/entry_readers.h"

bool entries_read(const EntryReader *reader, Reading *reading, Error *error)
{
    strip_comments(reading->text);
    Cursor text = {span_of(reading->text), 1};
    Entry best = {span_of(""), text, true}; // pasted text may lack its name and braces
    if (reading->entry && *reading->entry)
        return entry_find(text, reading->entry, &best, error) && reader->read(&best, reading, error);
    EntryKind wanted = reading->colours_only ? ENTRY_PALETTE : ENTRY_LOCATION;
    int count = 0;
    int best_rank = -1;
    for (Entry entry; entry_next(&text, &entry); count++) {
        if (best_rank == ENTRY_LOCATION)
            continue;
        EntryKind kind = reader->kind_of(&entry, reading->colours_only);
        int rank = kind == wanted ? ENTRY_LOCATION : (int)kind;
        if (rank > best_rank) {
            best = entry;
            best_rank = rank;
        }
    }
    if (count > 1 && !reading->entry)
        reading_note(reading, "took '%s' of %d entries%s", span_excerpt(best.name).text, count,
                     reading->path ? " (--entry picks another)" : "");
    return reader->read(&best, reading, error);
}
