// Fractint's .map: a colour a line, as R G B.
#include "render/formats/text_readers.h"
#include "render/formats/text_writers.h"

#include <string.h>

static const char digits[] = "0123456789";

// Real files have values of 256, which mean 255, and comments that touch the last number.
static bool take_byte(Span *rest, uint8_t *byte)
{
    size_t start = 0;
    while (start < rest->size && strchr(" ,;+", rest->at[start]))
        start++;
    size_t end = start;
    for (*byte = 0; end < rest->size && strchr(digits, rest->at[end]); end++)
        *byte = (uint8_t)SDL_min(*byte * 10 + (rest->at[end] - '0'), UINT8_MAX);
    *rest = (Span){rest->at + end, rest->size - end};
    return end > start;
}

// Whether a fraction or an exponent follows the digits that were taken.
static bool number_goes_on(Span rest)
{
    return rest.size > 1 && strchr(".eE", rest.at[0]) && strchr("0123456789+-", rest.at[1]);
}

bool map_read_colours(Reading *reading, const char *text, Srgb colours[MAP_SIZE], int *count, Error *error)
{
    *count = 0;
    Span rest = span_of(text);
    for (int line = 1; rest.size; line++) {
        Field field = {"colour", span_trim(span_cut(&rest, '\n')), line};
        Span numbers = field.value;
        if (numbers.size == 0 || strchr(";#", *numbers.at))
            continue;
        if (*count == MAP_SIZE) {
            left_out_add_text(&reading->left_out, "all from line %d on (a .map has %d colours)", line,
                              MAP_SIZE);
            break;
        }
        Srgb *colour = &colours[*count];
        bool is_number = strchr("0123456789+-", *numbers.at) != NULL;
        if (is_number && take_byte(&numbers, &colour->r) && take_byte(&numbers, &colour->g) &&
            take_byte(&numbers, &colour->b) && !number_goes_on(numbers))
            ++*count;
        else if (is_number && *count)
            return field_fail(field, error, "must be three whole numbers from 0 to 255");
        else
            left_out_add_text(&reading->left_out, "line %d: '%s'", line, span_excerpt(field.value).text);
    }
    return *count || error_set(error, ERROR_BAD_INPUT, "not a .map: no line holds a colour as R G B");
}

bool map_read(Reading *reading, Error *error)
{
    Srgb colours[MAP_SIZE];
    int count;
    if (!map_read_colours(reading, reading->text, colours, &count, error))
        return false;
    palette_spread(reading_begin_palette(reading, span_of(""), BLEND_LINEAR), colours, count);
    return true;
}

void map_write(Builder *out, const Palette *palette)
{
    for (int i = 0; i < MAP_SIZE; i++) {
        Srgb colour = palette_colour(palette, (double)i / MAP_SIZE);
        builder_add(out, "%3d %3d %3d\r\n", colour.r, colour.g, colour.b);
    }
}
