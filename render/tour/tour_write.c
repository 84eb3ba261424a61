// Writes a .tour.toml. What has its default value is left out.
#include "render/base/file.h"
#include "render/formats/text.h"
#include "render/tour/tour.h"
#include "render/view/decimal.h"

#include <stdlib.h>
#include <string.h>

static void add_escaped(Builder *out, Span text)
{
    for (size_t i = 0, plain = 0; i <= text.size; i++) {
        unsigned char c = i < text.size ? (unsigned char)text.at[i] : 0;
        if (c >= ' ' && c != '"' && c != '\\' && c != 0x7f)
            continue;
        builder_add_span(out, span_between(text.at + plain, text.at + i));
        if (c)
            builder_add(out, c == '"' || c == '\\' ? "\\%c" : "\\u%04X", c);
        plain = i + 1;
    }
}

static void write_text(Builder *out, const char *key, const char *text)
{
    if (!*text)
        return;
    builder_add(out, "%s = \"", key);
    add_escaped(out, span_of(text));
    builder_add(out, "\"\n");
}

static void write_number(Builder *out, const char *key, double value)
{
    if (value != 0)
        builder_add(out, "%s = %s\n", key, decimal_of_double(value).text);
}

static void write_switch(Builder *out, const char *key, bool is_on)
{
    if (is_on)
        builder_add(out, "%s = true\n", key);
}

// A .kfr, less the long table of colours that only Kalles Fraktaler reads.
static bool write_place(Builder *out, const Location *location, Error *error)
{
    char *text = location_to_text(location, error);
    if (!text)
        return false;
    builder_add(out, "place = \"\"\"\n");
    for (Span rest = span_of(text); rest.size;) {
        Span line = span_cut(&rest, '\n');
        if (span_starts_with(line, "Colors:"))
            continue;
        add_escaped(out, span_cut(&line, '\r'));
        builder_add(out, "\n");
    }
    builder_add(out, "\"\"\"\n");
    free(text);
    return true;
}

static bool write_keyframe(Builder *out, const Keyframe *keyframe, Error *error)
{
    builder_add(out, "\n[[keyframe]]\n");
    write_text(out, "name", keyframe->name);
    write_number(out, "seconds", keyframe->seconds);
    write_number(out, "speed", keyframe->seconds > 0 ? 0 : keyframe->speed);
    write_text(out, "easing", keyframe->easing == EASING_CRUISE ? "" : easing_names[keyframe->easing]);
    write_number(out, "turns", keyframe->turns);
    write_number(out, "hold", keyframe->hold);
    write_text(out, "caption", keyframe->caption);
    return write_place(out, &keyframe->location, error);
}

// Sound that lies in or below the tour's folder is named from there, so that the two can move together.
static void write_audio(Builder *out, const char *audio, const char *path)
{
    char full[PATH_CAPACITY];
    char place[PATH_CAPACITY];
    if (!*audio || !platform_full_path(audio, full)) {
        write_text(out, "audio", audio);
        return;
    }
    size_t folder = path && platform_full_path(path, place) ? (size_t)(path_name(place) - place) : 0;
    write_text(out, "audio", folder && strncmp(full, place, folder) == 0 ? full + folder : full);
}

char *tour_to_text(const Tour *tour, const char *path, Error *error)
{
    Builder out = {0};
    write_number(&out, TOUR_FORMAT_KEY, TOUR_FORMAT);
    write_text(&out, "pace", tour_pace_names[tour->pace]);
    write_number(&out, "blur", tour->shutter);
    write_number(&out, "fade_in", tour->fade_in);
    write_number(&out, "fade_out", tour->fade_out);
    write_switch(&out, "show_depth", tour->shows_depth);
    write_audio(&out, tour->audio, path);
    write_switch(&out, "fit_audio", tour->fits_audio);
    bool ok = true;
    for (int i = 0; ok && i < tour->count; i++)
        ok = write_keyframe(&out, &tour->keyframes[i], error) &&
             (out.size <= TEXT_MAX_BYTES || text_too_long(error));
    if (ok)
        return builder_finish(&out, error);
    free(out.text);
    return NULL;
}

bool tour_save(const Tour *tour, const char *path, Error *error)
{
    char *text = tour_to_text(tour, path, error);
    bool ok = text && file_write(path, text, strlen(text), error);
    free(text);
    return ok;
}
