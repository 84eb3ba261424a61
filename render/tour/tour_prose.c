#include "render/tour/tour_prose.h"

#include "render/formats/file_formats.h"

#include <stdlib.h>
#include <string.h>

#define MARK "\xee\x80\x80" // U+E000, which is for private use
#define PROSE_KEYS "audio caption entry file name palette place"

// Where the string that starts here ends, or NULL if it does not.
static const char *skip_string(const char *start)
{
    size_t quotes = start[1] == *start && start[2] == *start ? 3 : 1;
    for (const char *at = start + quotes; *at && (quotes == 3 || *at != '\n'); at++) {
        if (*start == '"' && *at == '\\' && at[1]) {
            at++;
        } else if (strncmp(at, start, quotes) == 0) {
            for (int extra = 0; quotes == 3 && extra < 2 && at[3] == *start; extra++)
                at++;
            return at + quotes;
        }
    }
    return NULL;
}

// Where the string on a line of prose starts, or NULL if it is no such line.
static const char *find_string(Span line)
{
    if (!span_is_among(span_trim(span_cut(&line, '=')), PROSE_KEYS))
        return NULL;
    line = span_trim(line);
    return line.size && (*line.at == '"' || *line.at == '\'') ? line.at : NULL;
}

static bool keep_string(TourProse *prose, Field quoted, Error *error)
{
    Builder alone = {0};
    builder_add(&alone, "text = ");
    builder_add_span(&alone, quoted.value);
    char *text = builder_finish(&alone, error);
    if (!text)
        return false;
    TomlFault fault;
    TomlDocument *document = toml_open(text, &fault);
    free(text);
    if (!document && fault.line == 0)
        return error_no_memory(error, "the tour");
    if (!document) {
        char cause[sizeof fault.text];
        text_copy_line(cause, sizeof cause, span_of(fault.text));
        return field_fail(quoted, error, "is not valid (%s)%s", cause,
                          span_holds(quoted.value, '\\') ? "; a \\ is plain between single quotes" : "");
    }
    const char *string = toml_value(document, 1).text;
    builder_add_span(&prose->strings, (Span){string, strlen(string) + 1});
    toml_close(document);
    return true;
}

// Each mark is followed by the line ends that its string had, so that messages name the right lines.
static bool lift_strings(TourProse *prose, const char *text, Builder *marked, Error *error)
{
    const char *copied = text;
    bool may_end = true; // a search that found no end is not made again from each later line
    int number = 1;
    for (Span rest = span_of(text); rest.size && may_end; number++) {
        const char *last = rest.at + rest.size;
        const char *start = find_string(span_cut(&rest, '\n'));
        const char *end = start ? skip_string(start) : NULL;
        may_end = !start || end || start[1] != *start;
        if (!end)
            continue;
        builder_add_span(marked, span_between(copied, start));
        builder_add(marked, "\"" MARK "%.0f\"", (double)prose->strings.size);
        if (!keep_string(prose, (Field){"TOML", span_between(start, end), number}, error))
            return false;
        for (int ends = span_count(span_between(start, end), '\n'); ends > 0; ends--, number++)
            builder_add(marked, "\n");
        copied = end;
        rest = span_between(end, last);
        span_cut(&rest, '\n');
    }
    builder_add_span(marked, span_of(copied));
    return !(marked->failed || prose->strings.failed) || error_no_memory(error, "the tour");
}

bool tour_prose_open(TourProse *prose, const char *bytes, size_t size, Error *error)
{
    *prose = (TourProse){0};
    Builder marked = {0};
    char *typed = text_decode_prose(bytes, size, error);
    char *plain = typed && lift_strings(prose, typed, &marked, error)
                      ? text_decode(marked.text ? marked.text : "", marked.size, error)
                      : NULL;
    if (plain)
        blank_markup(plain);
    prose->document = plain ? toml_read(plain, error) : NULL;
    free(plain);
    free(marked.text);
    free(typed);
    return prose->document != NULL;
}

void tour_prose_close(TourProse *prose)
{
    toml_close(prose->document);
    free(prose->strings.text);
}

const char *tour_prose_text(const TourProse *prose, const char *value)
{
    if (strncmp(value, MARK, strlen(MARK)) != 0)
        return value;
    uint64_t offset = strtoull(value + strlen(MARK), NULL, 10);
    return offset < prose->strings.size ? prose->strings.text + offset : value;
}
