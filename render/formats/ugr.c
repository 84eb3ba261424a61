// Reads Ultra Fractal's .ugr.
#include "render/formats/entry_readers.h"

#include <string.h>

// Leaves the cursor after the entry's `gradient:` heading.
static bool find_gradient(Cursor *body)
{
    for (KeyValue pair; pair_next(body, &pair);)
        if (span_is(pair.key, "gradient:"))
            return true;
    return false;
}

static bool add_stop(Field index, Field colour, Palette *palette, Error *error)
{
    double position = 0;
    uint64_t value = 0;
    if (!field_present(index))
        return field_fail(colour, error, "has no index before it");
    if (!field_real(index, -1e6, 1e6, &position, error) || !field_count(colour, 0, UINT32_MAX, &value, error))
        return false;
    return palette_insert(palette, position / UGR_RING_SIZE, ugr_colour(value)) >= 0 ||
           field_fail(colour, error, "is past the limit of %d stops", PALETTE_MAX_STOPS);
}

// Opacity counts only where it is not full.
static void list_left_out(Cursor body, Reading *reading)
{
    Span section = span_of("");
    for (KeyValue pair; pair_next(&body, &pair);) {
        if (span_holds(pair.key, ':')) {
            section = pair.key;
            if (!span_is_among(section, "gradient: opacity: alpha:") && !reading->wants_palette)
                left_out_add(&reading->left_out, section);
        } else if (span_is(section, "gradient:")) {
            if (!span_is_among(pair.key, "title smooth index color numnodes linked") &&
                !(span_is(pair.key, "rotation") && span_is(pair.value, "0")))
                left_out_add(&reading->left_out, pair.key);
        } else if (span_is_among(section, "opacity: alpha:") && span_is_among(pair.key, "opacity alpha") &&
                   !span_is(pair.value, "255")) {
            left_out_add_text(&reading->left_out, "opacity");
        }
    }
}

static bool read_entry(const Entry *source, Reading *reading, Error *error)
{
    Entry entry = *source;
    Field whole = {"entry", entry.name, entry.body.line};
    if (!entry_check_closed(&entry, error))
        return false;
    list_left_out(entry.body, reading);
    Palette *palette = reading_begin_palette(reading, entry.name, BLEND_LINEAR);
    Field index = {0};
    bool smooth = false;
    bool found = find_gradient(&entry.body);
    for (KeyValue pair; found && pair_next(&entry.body, &pair) && !span_holds(pair.key, ':');) {
        if (!pair.value.at)
            return field_fail((Field){"gradient", pair.key, pair.line}, error, "is not key=value");
        if (span_is(pair.key, "index"))
            index = (Field){"index", pair.value, pair.line};
        if (span_is(pair.key, "smooth") &&
            !field_switch((Field){"smooth", pair.value, pair.line}, &smooth, error))
            return false;
        if (span_is(pair.key, "color") &&
            !add_stop(index, (Field){"color", pair.value, pair.line}, palette, error))
            return false;
    }
    palette->blend = smooth ? BLEND_SMOOTH : BLEND_LINEAR;
    return palette->stop_count || field_fail(whole, error, "holds no gradient");
}

static EntryKind kind_of(const Entry *entry, bool colours_only)
{
    (void)colours_only;
    Cursor body = entry->body;
    return find_gradient(&body) ? ENTRY_PALETTE : ENTRY_EMPTY;
}

const EntryReader ugr_entries = {kind_of, read_entry};

bool ugr_read(Reading *reading, Error *error)
{
    if (!strchr(reading->text, ':'))
        return error_set(error, ERROR_BAD_INPUT, "not a .ugr: no entry holds a gradient");
    return entries_read(&ugr_entries, reading, error);
}
