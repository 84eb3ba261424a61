// A named value from a file or an option. Each reader checks spelling and range, and its error names the key,
// the line and the value.
#pragma once

#include "render/formats/text.h"
#include "render/view/decimal.h"

typedef struct Field {
    const char *name;
    Span value; // `at` is NULL when the field is absent: readers then succeed and leave their result alone
    int line;   // 0 outside a file
} Field;

bool field_present(Field field);
Field field_part(Field field, Span part); // the same name and line

// Fails with "line 3: Name: 'value' " and the rest.
bool field_fail(Field field, Error *error, const char *format, ...) SDL_PRINTF_VARARG_FUNC(3);

bool field_decimal(Field field, Decimal *value, Error *error);
bool field_real(Field field, double least, double most, double *value, Error *error);
bool field_number(Field field, double *value, Error *error); // up to 1e300 either way
bool field_count(Field field, uint64_t least, uint64_t most, uint64_t *value, Error *error);
bool field_int(Field field, int least, int most, int *value, Error *error); // `least` is not negative
bool field_switch(Field field, bool *value, Error *error);         // 0 or 1, true or false, on or off
bool field_magnitude(Field field, Magnitude *value, Error *error); // above 0

// The index of the value among `names`.
bool field_choice(Field field, const char *const *names, int count, int *value, Error *error);

int field_parts(Field field, char separator);

// Cuts the value at each `separator` into `most` parts, the missing ones absent. Fails on fewer than `least`.
bool field_split(Field field, char separator, int least, int most, Field *parts, Error *error);

// Takes three bytes from `rest`, a part of the field's list of numbers and commas.
bool field_colour(Field field, Span *rest, uint8_t *first, uint8_t *second, uint8_t *third, Error *error);

// These put a place before the error's text, and return false. Line 0 adds nothing.
bool error_at_line(Error *error, int line);
bool error_prefix(Error *error, const char *prefix);
