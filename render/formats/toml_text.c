#include "render/formats/toml_text.h"

#include <stdlib.h>
#include <string.h>

// toml++ does not limit these. It takes memory for each value, and stack for each dot of a key.
enum { MAX_VALUES = 50000, MAX_KEY_DOTS = 1000 };

static const char number_characters[] = "0123456789+-.,_eE \n\\";

static bool check_size(Span text, Error *error)
{
    int dots = 0;
    for (Span rest = text; rest.size;) {
        Span line = span_trim(span_cut(&rest, '\n'));
        while (line.size && !span_starts_with(line, "[") && line.at[line.size - 1] != '=')
            line.size--;
        dots += span_count(line, '.');
    }
    if (dots > MAX_KEY_DOTS)
        return error_set(error, ERROR_BAD_INPUT, "its keys have more dots than the limit of %d",
                         MAX_KEY_DOTS);
    return span_count(text, '=') + span_count(text, ',') + span_count(text, '[') <= MAX_VALUES ||
           error_set(error, ERROR_BAD_INPUT, "it has more values than the limit of %d", MAX_VALUES);
}

// Whether the words before an equals sign may be meant as a key: one word, or some with a dot among them.
static bool may_be_key(Span words)
{
    return words.size &&
           (!span_holds(words, ' ') || span_holds(words, '.') || span_starts_with(words, "location"));
}

// A damaged line of the location is no title: dropping it would leave a default in its place.
static bool is_title(Span line)
{
    Span code = span_trim(span_cut(&line, '#'));
    bool is_table = span_starts_with(code, "[") &&
                    (!span_holds(code, ' ') || span_starts_with(code, "[ ") || span_starts_with(code, "[["));
    if (is_table || span_starts_with(code, "location."))
        return false;
    return !span_holds(code, '=') || !may_be_key(span_trim(span_cut(&code, '=')));
}

static const char *drop_titles(const char *text, Builder *out)
{
    for (Span rest = span_of(text); rest.size; text = rest.at) {
        if (!is_title(span_cut(&rest, '\n')))
            break;
        builder_add_span(out, span_of("\n"));
    }
    return text;
}

// Finds a number, quoted or bare, at the start of a value. Returns where the value ends, or NULL.
static const char *find_number(const char *value, Span *number)
{
    value += strspn(value, " ");
    size_t quotes = strspn(value, *value == '"' ? "\"" : "'");
    *number = (Span){value + quotes, strspn(value + quotes, number_characters)};
    const char *end = number->at + number->size;
    if (quotes ? quotes % 2 == 0 || strncmp(end, value, quotes) != 0 : *value == '\n')
        return NULL;
    if (!quotes && *end && *end != '#')
        while (number->size && number->at[--number->size] != '\n')
            continue;
    *number = span_trim(*number);
    if (span_only_of(*number, number_characters + 10))
        return NULL;
    return quotes ? end + quotes : number->at + number->size;
}

static void add_on_one_line(Builder *out, Span number)
{
    for (Span rest = number; rest.size;) {
        Span line = span_trim(span_cut(&rest, '\n'));
        bool joined = line.size && line.at[line.size - 1] == '\\';
        builder_add_span(out, (Span){line.at, line.size - joined});
        builder_add_span(out, span_of(joined || rest.size == 0 ? "" : " "));
    }
}

// The line ends that the number had come after it.
static void add_quoted(Builder *out, Span number, int line_ends)
{
    builder_add_span(out, span_of("\""));
    add_on_one_line(out, number);
    builder_add_span(out, span_of("\""));
    for (int i = 0; i < line_ends; i++)
        builder_add_span(out, span_of("\n"));
}

static char *repair(const char *text, Error *error)
{
    Builder out = {0};
    const char *at = drop_titles(text, &out);
    for (const char *equals = strchr(at, '='); equals; equals = strchr(at, '=')) {
        builder_add_span(&out, span_between(at, equals + 1));
        at = equals + 1;
        Span number;
        const char *end = find_number(at, &number);
        if (!end)
            continue;
        size_t line_ends = (size_t)span_count(span_between(at, end), '\n');
        if (number.size > DECIMAL_MAX_DIGITS + 3 * line_ends + 100) { // before it is copied
            free(out.text);
            field_fail((Field){"number", number, 1 + span_count(span_between(text, at), '\n')}, error,
                       "has more digits than the limit of %d", DECIMAL_MAX_DIGITS);
            return NULL;
        }
        add_quoted(&out, number, (int)line_ends);
        at = end;
    }
    builder_add_span(&out, span_of(at));
    return builder_finish(&out, error);
}

TomlDocument *toml_read(const char *text, Error *error)
{
    char *repaired = check_size(span_of(text), error) ? repair(text, error) : NULL;
    if (!repaired)
        return NULL;
    TomlFault fault;
    TomlDocument *document = toml_open(repaired, &fault);
    free(repaired);
    if (document)
        return document;
    Span rest = span_of(text);
    Field field = {"TOML", rest, fault.line};
    for (int line = 1; line <= fault.line; line++)
        field.value = span_cut(&rest, '\n');
    char cause[sizeof fault.text];
    text_copy_line(cause, sizeof cause, span_of(fault.text));
    if (fault.line)
        field_fail(field, error, "is not valid (%s)", cause);
    else
        error_no_memory(error, "the TOML");
    return NULL;
}

static TomlValue find_value(const TomlDocument *document, const char *path)
{
    for (size_t i = 0; i < toml_count(document); i++)
        if (span_is(span_of(toml_value(document, i).path), path))
            return toml_value(document, i);
    return (TomlValue){0};
}

Field toml_find(const TomlDocument *toml, const char *path)
{
    TomlValue value = find_value(toml, path);
    return (Field){path, value.text ? span_of(value.text) : (Span){0}, value.line};
}

bool toml_check_exact(const TomlDocument *toml, const char *path, Error *error)
{
    return !find_value(toml, path).is_float ||
           field_fail(toml_find(toml, path), error, "must be a number in quotes");
}
