#include "render/view/formula_text.h"

#include "render/view/decimal.h"
#include "render/view/named_formulas.h"

#include <string.h>

enum { WORD_SIZE = 64, MAX_DEGREES = 1000000 };

static const char *const opcode_names[] = {
    [OPCODE_STORE] = "store", [OPCODE_SQR] = "sqr",   [OPCODE_MUL] = "mul",   [OPCODE_ABSX] = "absx",
    [OPCODE_ABSY] = "absy",   [OPCODE_NEGX] = "negx", [OPCODE_NEGY] = "negy", [OPCODE_ROT] = "rot",
};

const char *opcode_name(Opcode opcode)
{
    return opcode_names[opcode];
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && is_blank(*at))
        at++;
    return at;
}

// Copies the next word, which braces hold together, and returns its end. Bytes outside ASCII become '?'.
static const char *take_word(const char *at, const char *end, char word[WORD_SIZE])
{
    size_t size = 0;
    bool in_braces = false;
    for (at = skip_blanks(at, end); at < end && (in_braces || !is_blank(*at)); at++) {
        in_braces = *at == '{' || (in_braces && *at != '}');
        if (size + 1 < WORD_SIZE && !is_blank(*at))
            word[size++] = (char)(*at > ' ' && *at <= '~' ? *at : '?');
    }
    word[size] = 0;
    return at;
}

static bool read_angle(const char *word, float *degrees, Error *error)
{
    const char *braces = word + strlen(opcode_names[OPCODE_ROT]);
    size_t size = strlen(braces);
    Decimal decimal;
    Magnitude magnitude;
    if (size < 2 || braces[0] != '{' || braces[size - 1] != '}' ||
        decimal_scan(braces + 1, size - 2, DECIMAL_REAL, &decimal))
        return error_set(error, ERROR_BAD_INPUT, "'%s' needs its degrees in braces, as in rot{30}", word);
    if (!decimal_to_magnitude(&decimal, &magnitude))
        return error_no_memory(error, "an angle");
    double angle = magnitude_to_double(magnitude);
    if (angle > MAX_DEGREES)
        return error_set(error, ERROR_BAD_INPUT, "'%s' turns by more than %d degrees", word, MAX_DEGREES);
    *degrees = (float)(decimal.negative ? -angle : angle);
    return true;
}

static bool read_operation(const char *word, FormulaLine *line, Error *error)
{
    int opcode = 0;
    while (opcode < OPCODE_ROT && SDL_strcasecmp(word, opcode_names[opcode]) != 0)
        opcode++;
    if (opcode == OPCODE_ROT && SDL_strncasecmp(word, "rot", 3) != 0)
        return error_set(error, ERROR_BAD_INPUT,
                         "'%s' is %s an opcode (store, sqr, mul, absx, absy, negx, negy, rot{DEGREES}, add)",
                         word, line->count ? "not" : "neither a formula's name nor");
    float degrees = 0;
    return (opcode != OPCODE_ROT || read_angle(word, &degrees, error)) &&
           (line_append(line, (Opcode)opcode, degrees) ||
            error_set(error, ERROR_BAD_INPUT, "a line has more than %d opcodes before add",
                      LINE_MAX_OPCODES));
}

static bool read_opcodes(const char *at, const char *end, FormulaLine *line, Error *error)
{
    char word[WORD_SIZE];
    for (at = take_word(at, end, word); SDL_strcasecmp(word, "add") != 0; at = take_word(at, end, word)) {
        if (!*word)
            return error_set(error, ERROR_BAD_INPUT, "a line must end with add, as in 'sqr add'");
        if (!read_operation(word, line, error))
            return false;
    }
    take_word(at, end, word);
    return !*word ||
           error_set(error, ERROR_BAD_INPUT, "'%s' follows add: put a semicolon between two lines", word);
}

// The index of the name that the text starts with, or -1. `*at` is left on the power, if there is one.
static int take_name(const char **at, const char *end)
{
    char name[WORD_SIZE] = "";
    for (*at = skip_blanks(*at, end); *at < end && !SDL_isdigit(**at); *at = skip_blanks(*at, end)) {
        char word[WORD_SIZE];
        *at = take_word(*at, end, word);
        SDL_strlcat(name, *name ? " " : "", sizeof name);
        SDL_strlcat(name, word, sizeof name);
    }
    return named_formula_index(name);
}

static bool read_named(int index, const char *at, const char *end, FormulaLine *line, Error *error)
{
    uint64_t power = FORMULA_MIN_POWER;
    Decimal decimal;
    if (at < end &&
        (decimal_scan(at, (size_t)(end - at), DECIMAL_COUNT, &decimal) ||
         !decimal_to_count(&decimal, &power) || power < FORMULA_MIN_POWER || power > FORMULA_MAX_POWER))
        return error_set(error, ERROR_BAD_INPUT, "the power after '%s' must be a whole number from %d to %d",
                         named_formula_at(index)->name, FORMULA_MIN_POWER, FORMULA_MAX_POWER);
    *line = named_formula_line(index, (int)power);
    return true;
}

bool line_check(const FormulaLine *line, Error *error)
{
    int degree = line_degree(line);
    if (degree > LINE_MAX_DEGREE)
        return error_set(error, ERROR_BAD_INPUT, "a line's degree is above the limit of %d", LINE_MAX_DEGREE);
    return degree >= FORMULA_MIN_POWER ||
           error_set(error, ERROR_BAD_INPUT, "a line needs a sqr or a mul, for a degree of 2 or more");
}

bool line_parse(const char *text, size_t size, FormulaLine *line, Error *error)
{
    const char *power = text;
    const char *end = text + size;
    int index = take_name(&power, end);
    FormulaLine read = {0};
    if (index >= 0 ? !read_named(index, power, end, &read, error)
                   : !read_opcodes(text, end, &read, error) || !line_check(&read, error))
        return false;
    *line = read;
    return true;
}

bool formula_parse(const char *text, size_t size, Formula *formula, Error *error)
{
    Formula read = {0};
    const char *end = text + size;
    do {
        const char *stop = memchr(text, ';', (size_t)(end - text));
        if (read.line_count == FORMULA_MAX_LINES)
            return error_set(error, ERROR_BAD_INPUT, "a formula has at most %d lines", FORMULA_MAX_LINES);
        if (!line_parse(text, (size_t)((stop ? stop : end) - text), &read.lines[read.line_count++], error)) {
            Error inner = *error;
            if (stop || read.line_count > 1)
                error_set(error, inner.kind, "in its line %d, %s", read.line_count, inner.text);
            return false;
        }
        text = stop ? skip_blanks(stop + 1, end) : end;
    } while (text < end);
    *formula = read;
    return true;
}

LineText line_text(const FormulaLine *line)
{
    LineText out = {""};
    for (int i = 0; i < line->count; i++) {
        Operation operation = line->operations[i];
        size_t used = strlen(out.text);
        if (operation.opcode == OPCODE_ROT)
            SDL_snprintf(out.text + used, sizeof out.text - used, "rot{%s} ",
                         decimal_of_float(operation.degrees).text);
        else
            SDL_snprintf(out.text + used, sizeof out.text - used, "%s ", opcode_name(operation.opcode));
    }
    SDL_strlcat(out.text, "add", sizeof out.text);
    return out;
}

FormulaText formula_text(const Formula *formula)
{
    FormulaText out = {""};
    for (int i = 0; i < formula->line_count; i++) {
        SDL_strlcat(out.text, i ? "; " : "", sizeof out.text);
        SDL_strlcat(out.text, line_text(&formula->lines[i]).text, sizeof out.text);
    }
    return out;
}

LineText formula_title(const Formula *formula)
{
    LineText out = line_text(&formula->lines[0]);
    int power = 0;
    int index = named_formula_of(formula, &power);
    if (formula->line_count > 1)
        snprintf(out.text, sizeof out.text, "Hybrid of %d lines", formula->line_count);
    else if (index >= 0 && power > FORMULA_MIN_POWER)
        snprintf(out.text, sizeof out.text, "%s, power %d", named_formula_at(index)->title, power);
    else if (index >= 0)
        snprintf(out.text, sizeof out.text, "%s", named_formula_at(index)->title);
    return out;
}
