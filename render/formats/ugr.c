// Reads Ultra Fractal's .ugr.
#include "render/formats/par_entries.h"
#include "render/formats/text_readers.h"

enum { RING_SIZE = 400 };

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
    Srgb srgb = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16)};
    return palette_insert(palette, position / RING_SIZE, srgb) >= 0 ||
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

static bool read_entry(Entry entry, Reading *reading, Error *error)
{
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

bool ugr_read(Reading *reading, Error *error)
{
    strip_comments(reading->text);
    Cursor text = {span_of(reading->text), 1};
    Entry first = {0};
    if (reading->entry)
        return entry_find(text, reading->entry, &first, error) && read_entry(first, reading, error);
    int count = 0;
    for (Entry entry; entry_next(&text, &entry);) {
        Cursor body = entry.body;
        if (find_gradient(&body) && count++ == 0)
            first = entry;
    }
    if (count == 0)
        return error_set(error, ERROR_BAD_INPUT, "not a .ugr: no entry holds a gradient");
    reading_note_entry(reading, first.name, count);
    return read_entry(first, reading, error);
}
