#include "render/formats/par_entries.h"

#include <string.h>

Span cursor_take(Cursor *cursor, size_t size)
{
    Span taken = {cursor->rest.at, size};
    cursor->rest = (Span){taken.at + size, cursor->rest.size - size};
    cursor->line += span_count(taken, '\n');
    return taken;
}

// The part of a line before its comment.
static Span without_comment(Span line)
{
    bool quoted = false;
    for (size_t i = 0; i < line.size; i++) {
        quoted ^= line.at[i] == '"';
        if (line.at[i] == ';' && !quoted)
            return (Span){line.at, i};
    }
    return line;
}

void strip_comments(char *text)
{
    char *out = text;
    int owed = 0; // line ends taken out of the word being written
    bool joining = false;
    for (Span rest = span_of(text); rest.size;) {
        Span whole = span_cut(&rest, '\n');
        bool has_end = whole.at[whole.size] == '\n';
        Span line = span_trim(without_comment(whole));
        if (!joining && line.size)
            line = span_between(whole.at, line.at + line.size);
        joining = line.size ? line.at[line.size - 1] == '\\' : joining;
        for (size_t i = 0; i + joining < line.size; i++) {
            for (; owed && line.at[i] == ' '; owed--)
                *out++ = '\n';
            *out++ = line.at[i];
        }
        for (owed += has_end; owed && !joining; owed--)
            *out++ = '\n';
    }
    *out = 0;
}

static Span last_line(Span text)
{
    text = span_trim(text);
    size_t start = text.size;
    while (start && text.at[start - 1] != '\n')
        start--;
    return span_trim((Span){text.at + start, text.size - start});
}

static size_t size_before(Span span, const char *stops)
{
    size_t size = 0;
    while (size < span.size && !strchr(stops, span.at[size]))
        size++;
    return size;
}

// Whether there was one to pass.
static bool pass_character(Cursor *cursor)
{
    return cursor->rest.size && cursor_take(cursor, 1).size;
}

static bool take_entry(Cursor *cursor, Entry *entry)
{
    entry->name = last_line(cursor_take(cursor, size_before(cursor->rest, "{")));
    if (!pass_character(cursor))
        return false;
    entry->body.line = cursor->line;
    entry->body.rest = cursor_take(cursor, size_before(cursor->rest, "}"));
    entry->closed = pass_character(cursor);
    return true;
}

// Fractint marks such an entry as in "frm:Name", and Ultra Fractal as in "File.ufm:Name".
static bool is_formula_or_comment(Span name)
{
    Span rest = name;
    Span mark = span_cut(&rest, ':');
    if (mark.size == name.size)
        return span_is(name, "comment");
    size_t extension = strlen(".ufm");
    return span_is_among(mark, "frm ifs lsys") ||
           (mark.size > extension &&
            span_is_among((Span){mark.at + mark.size - extension, extension}, ".ufm .ucl .uxf .ulb"));
}

bool entry_next(Cursor *cursor, Entry *entry)
{
    while (take_entry(cursor, entry))
        if (!is_formula_or_comment(entry->name))
            return true;
    return false;
}

static bool has_word(Span text, const char *word)
{
    while (text.size)
        if (span_is(span_word(&text), word))
            return true;
    return false;
}

bool entry_find(Cursor text, const char *name, Entry *entry, Error *error)
{
    char names[200] = "";
    Entry partial = {0};
    int partial_count = 0;
    int wanted = *name == '#' && span_only_of(span_of(name + 1), "0123456789") && strlen(name) < 10
                     ? SDL_atoi(name + 1)
                     : 0;
    for (int number = 1; entry_next(&text, entry); number++) {
        if (wanted ? number == wanted : span_is(entry->name, name))
            return true;
        if (has_word(entry->name, name) && partial_count++ == 0)
            partial = *entry;
        if (strlen(names) + 1 < sizeof names) {
            SDL_strlcat(names, *names ? ", " : "; it has ", sizeof names);
            SDL_strlcat(names, span_excerpt(entry->name).text, sizeof names);
        }
    }
    if (partial_count == 1) {
        *entry = partial;
        return true;
    }
    return error_set(error, ERROR_BAD_INPUT, "no entry is named '%s'%s%s", span_excerpt(span_of(name)).text,
                     names, strlen(names) + 1 < sizeof names ? "" : "...");
}

bool entry_check_closed(const Entry *entry, Error *error)
{
    return entry->closed || field_fail((Field){"entry", entry->name, entry->body.line}, error,
                                       "is cut short: its closing brace is missing");
}

static void pass_blanks(Cursor *cursor)
{
    while (cursor->rest.size && strchr(" \n", *cursor->rest.at))
        cursor_take(cursor, 1);
}

// Takes a word, and the '=' after it if there is one.
static Span take_word(Cursor *cursor, bool *is_key)
{
    pass_blanks(cursor);
    Span word = cursor_take(cursor, size_before(cursor->rest, " \n="));
    pass_blanks(cursor);
    *is_key = span_starts_with(cursor->rest, "=") && pass_character(cursor);
    return word;
}

bool pair_next(Cursor *body, KeyValue *pair)
{
    pass_blanks(body);
    if (body->rest.size == 0)
        return false;
    bool is_key;
    *pair = (KeyValue){.line = body->line};
    pair->key = take_word(body, &is_key);
    if (!is_key)
        return true;
    pass_blanks(body);
    if (span_starts_with(body->rest, "\"")) {
        pass_character(body);
        pair->value = cursor_take(body, size_before(body->rest, "\"\n"));
        pass_character(body);
        return true;
    }
    pair->value = (Span){body->rest.at, 0};
    for (Cursor ahead = *body;; *body = ahead) {
        Span word = take_word(&ahead, &is_key);
        bool belongs =
            pair->value.size == 0 || span_is(pair->key, "colors") || span_only_of(word, "0123456789+-.,/eE");
        if (is_key || word.size == 0 || !belongs)
            return true;
        pair->value = span_between(pair->value.at, word.at + word.size);
    }
}
