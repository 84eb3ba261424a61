#include "render/formats/field.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

bool field_present(Field field)
{
    return field.value.at != NULL;
}

Field field_part(Field field, Span part)
{
    return (Field){field.name, part, field.line};
}

bool field_fail(Field field, Error *error, const char *format, ...)
{
    char fault[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    error_set(error, ERROR_BAD_INPUT, "%s: '%s' %s", field.name, span_excerpt(field.value).text, fault);
    return error_at_line(error, field.line);
}

static bool scan(Field field, DecimalKind kind, Decimal *value, Error *error)
{
    const char *fault = decimal_scan(field.value.at, field.value.size, kind, value);
    return !fault || field_fail(field, error, "%s", fault);
}

bool field_decimal(Field field, Decimal *value, Error *error)
{
    return !field_present(field) || scan(field, DECIMAL_REAL, value, error);
}

static bool read_signed(Field field, Magnitude *size, bool *negative, Error *error)
{
    Decimal decimal;
    if (!scan(field, DECIMAL_REAL, &decimal, error))
        return false;
    *negative = decimal.negative;
    return decimal_to_magnitude(&decimal, size) || error_no_memory(error, "a number");
}

bool field_real(Field field, double least, double most, double *value, Error *error)
{
    if (!field_present(field))
        return true;
    Magnitude size;
    bool negative;
    if (!read_signed(field, &size, &negative, error))
        return false;
    double number = negative ? -magnitude_to_double(size) : magnitude_to_double(size);
    if (number < least || number > most)
        return field_fail(field, error, "must be from %s to %s", decimal_rounded(least, 6).text,
                          decimal_rounded(most, 6).text);
    *value = number;
    return true;
}

bool field_number(Field field, double *value, Error *error)
{
    return field_real(field, -1e300, 1e300, value, error);
}

bool field_count(Field field, uint64_t least, uint64_t most, uint64_t *value, Error *error)
{
    if (!field_present(field))
        return true;
    Decimal decimal;
    uint64_t count;
    if (!scan(field, DECIMAL_COUNT, &decimal, error))
        return false;
    if (!decimal_to_count(&decimal, &count) || count < least || count > most)
        return field_fail(field, error, "must be a whole number from %" PRIu64 " to %" PRIu64, least, most);
    *value = count;
    return true;
}

bool field_int(Field field, int least, int most, int *value, Error *error)
{
    uint64_t count = 0;
    if (!field_count(field, (uint64_t)least, (uint64_t)most, &count, error))
        return false;
    if (field_present(field))
        *value = (int)count;
    return true;
}

static int index_among(Span word, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (span_is(span_trim(word), names[i]))
            return i;
    return -1;
}

bool field_switch(Field field, bool *value, Error *error)
{
    static const char *const names[] = {"0", "1", "false", "true", "off", "on", "no", "yes", "#f", "#t"};
    if (!field_present(field))
        return true;
    int index = index_among(field.value, names, SDL_arraysize(names));
    if (index < 0)
        return field_fail(field, error, "must be on or off (1 or 0, true or false)");
    *value = index % 2;
    return true;
}

bool field_magnitude(Field field, Magnitude *value, Error *error)
{
    if (!field_present(field))
        return true;
    Magnitude size;
    bool negative;
    if (!read_signed(field, &size, &negative, error))
        return false;
    if (negative || size.mantissa == 0)
        return field_fail(field, error, "must be above 0");
    *value = size;
    return true;
}

bool field_choice(Field field, const char *const *names, int count, int *value, Error *error)
{
    if (!field_present(field))
        return true;
    int index = index_among(field.value, names, count);
    if (index >= 0) {
        *value = index;
        return true;
    }
    char list[200] = "";
    for (int i = 0; i < count; i++) {
        SDL_strlcat(list, i == 0 ? "" : i + 1 < count ? ", " : " or ", sizeof list);
        SDL_strlcat(list, names[i], sizeof list);
    }
    return field_fail(field, error, "must be %s", list);
}

int field_parts(Field field, char separator)
{
    return field.value.size ? span_count(field.value, separator) + 1 : 0;
}

bool field_split(Field field, char separator, int least, int most, Field *parts, Error *error)
{
    Span rest = field.value;
    int count = field_parts(field, separator);
    for (int i = 0; i < most; i++)
        parts[i] = field_part(field, i < count ? span_cut(&rest, separator) : (Span){0});
    if (!field_present(field) || (count >= least && count <= most))
        return true;
    if (least == most)
        return field_fail(field, error, "must be %d numbers separated by '%c'", least, separator);
    return field_fail(field, error, "must be %d to %d numbers separated by '%c'", least, most, separator);
}

bool field_colour(Field field, Span *rest, uint8_t *first, uint8_t *second, uint8_t *third, Error *error)
{
    uint8_t *bytes[] = {first, second, third};
    for (int i = 0; i < 3; i++) {
        Span digits = span_trim(span_cut(rest, ','));
        int value = digits.size && span_only_of(digits, "0123456789 \n") ? 0 : INT32_MAX;
        for (size_t j = 0; j < digits.size && value <= UINT8_MAX; j++)
            if (digits.at[j] >= '0')
                value = value * 10 + digits.at[j] - '0';
        if (value > UINT8_MAX)
            return field_fail(field_part(field, digits.size ? digits : field.value), error,
                              "must give each colour as three numbers from 0 to 255");
        *bytes[i] = (uint8_t)value;
    }
    return true;
}

bool error_at_line(Error *error, int line)
{
    char place[32];
    snprintf(place, sizeof place, "line %d", line);
    return line && error_prefix(error, place);
}

bool error_prefix(Error *error, const char *prefix)
{
    enum { MOST = 160 }; // of a long path only the end is kept, so that the cause still fits
    size_t size = strlen(prefix);
    const char *kept = prefix + (size > MOST ? size - MOST : 0);
    while ((*kept & 0xc0) == 0x80)
        kept++;
    Error inner = *error;
    return error_set(error, inner.kind, "%s%s: %s", size > MOST ? "..." : "", kept, inner.text);
}
