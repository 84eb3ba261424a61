// Reads Fractint's .par.
#include "render/formats/par.h"

#include "render/formats/entry_readers.h"
#include "render/formats/view_text.h"
#include "render/view/home.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    size_t offset;
} keys[] = {
    {"type", offsetof(ParEntry, type)},       {"params", offsetof(ParEntry, params)},
    {"invert", offsetof(ParEntry, invert)},   {"passes", offsetof(ParEntry, passes)},
    {"3d", offsetof(ParEntry, three_d)},      {"center-mag", offsetof(ParEntry, view)},
    {"corners", offsetof(ParEntry, view)},    {"maxiter", offsetof(ParEntry, maxiter)},
    {"colors", offsetof(ParEntry, colors)},   {"map", offsetof(ParEntry, map)},
    {"inside", offsetof(ParEntry, inside)},   {"initorbit", offsetof(ParEntry, init_orbit)},
    {"outside", offsetof(ParEntry, outside)}, {"logmap", offsetof(ParEntry, logmap)},
    {"ranges", offsetof(ParEntry, ranges)},   {"decomp", offsetof(ParEntry, decomp)},
    {"distest", offsetof(ParEntry, distest)}, {"potential", offsetof(ParEntry, potential)},
    {"bailout", offsetof(ParEntry, bailout)}, {"biomorph", offsetof(ParEntry, biomorph)},
};

// A bare `reset` is from before releases were named. Iterated Dynamics counts its own from 1.
static int release_of(KeyValue reset)
{
    int release = 0;
    Error unused;
    if (!field_int((Field){"reset", reset.value, reset.line}, 0, PAR_NEWEST_RELEASE, &release, &unused))
        return PAR_NEWEST_RELEASE;
    return release == 0 ? 1730 : release < 1000 ? PAR_NEWEST_RELEASE : release;
}

static ParEntry gather(Cursor body)
{
    ParEntry entry = {0};
    for (KeyValue pair; pair_next(&body, &pair);) {
        bool known = span_is(pair.key, "reset");
        if (known)
            entry.release = release_of(pair);
        for (size_t i = 0; i < SDL_arraysize(keys) && !known; i++) {
            known = span_is(pair.key, keys[i].name);
            if (known && pair.value.at)
                *(Field *)((char *)&entry + keys[i].offset) = (Field){keys[i].name, pair.value, pair.line};
        }
        if (!known && !pair.value.at && !field_present(entry.stray))
            entry.stray = (Field){"entry", pair.key, pair.line};
    }
    entry.is_picture = entry.release || field_present(entry.view) || field_present(entry.type) ||
                       field_present(entry.three_d);
    return entry;
}

void par_leave_out(Field field, Reading *reading)
{
    left_out_add_text(&reading->left_out, "%s=%s", field.name, span_excerpt(field.value).text);
}

// Whether a setting is read, or leaves the picture as it is drawn here.
static bool is_accounted_for(KeyValue pair, const Reading *reading)
{
    static const char no_effect[] =
        "reset float periodicity symmetry sound hertz volume attack decay sustain srelease "
        "polyphony wavetype attenuate scalemap orbitdelay showorbit showdot video savename "
        "mathtolerance cyclerange cyclelimit logmode";
    static const char *const defaults[][2] = {
        {"logmap", "0 n no"},   {"potential", "0"}, {"decomp", "0"},       {"distest", "0 0/0"},
        {"outside", "iter -1"}, {"biomorph", "-1"}, {"bailoutest", "mod"}, {"fillcolor", "normal"},
    };
    for (size_t i = 0; i < SDL_arraysize(defaults); i++)
        if (span_is(pair.key, defaults[i][0]) && span_is_among(pair.value, defaults[i][1]))
            return true;
    if (span_is_among(pair.key, "inside outside logmap ranges decomp distest potential bailout"))
        return reading->has_colours && !reading->colours_only; // whose reader lists what it leaves out
    if (span_is_among(pair.key, "maxiter params invert initorbit"))
        return !reading->colours_only;
    return span_is_among(pair.key, "type passes 3d center-mag corners colors map") ||
           span_is_among(pair.key, no_effect);
}

static void list_left_out(Cursor body, Reading *reading)
{
    for (KeyValue pair; pair_next(&body, &pair);)
        if (!is_accounted_for(pair, reading))
            par_leave_out((Field){span_excerpt(pair.key).text, pair.value, pair.line}, reading);
}

// x/y/mag[/xmag[/rotation[/skew]]], where the half-height is 1/mag.
static bool read_centre_mag(Field field, PointFields julia, View *view, Error *error)
{
    Field parts[6];
    Magnitude mag = {0};
    double x_mag = 0;
    double rotation = 0;
    double skew = 0;
    if (!field_split(field, '/', 3, 6, parts, error))
        return false;
    Span size = span_trim(parts[2].value);
    bool is_negative =
        span_starts_with(size, "-") && !span_starts_with(size, "--"); // which turns it half round
    if (is_negative)
        parts[2].value = (Span){size.at + 1, size.size - 1};
    if (!field_magnitude(parts[2], &mag, error) || !field_number(parts[3], &x_mag, error) ||
        !field_number(parts[4], &rotation, error) || !field_number(parts[5], &skew, error))
        return false;
    double sign = is_negative ? -1 : 1;
    Matrix shear = {sign / (x_mag == 0 ? 1 : x_mag), sign * tan(skew * acos(-1) / 180), 0, sign};
    return view_set_zoom(view, magnitude_scale(mag, 2), parts[2], error) &&
           view_set_matrix(view, matrix_multiply(matrix_rotation(rotation), shear), field, error) &&
           view_read_points(view, (PointFields){parts[0], parts[1]}, julia, error);
}

enum { LEFT, RIGHT, BOTTOM, TOP, THIRD_X, THIRD_Y, CORNER_NUMBERS };

// The picture's sides run from the third corner, the bottom left, to the other two. The screen was 4:3.
static bool read_sides(Field field, mpfr_t corners[CORNER_NUMBERS], View *view, Error *error)
{
    mpfr_t sides[4], height; // in the order of a Matrix
    mpfr_inits2(128, sides[0], sides[1], sides[2], sides[3], height, (mpfr_ptr)NULL);
    mpfr_sub(sides[0], corners[RIGHT], corners[THIRD_X], MPFR_RNDN);
    mpfr_sub(sides[1], corners[LEFT], corners[THIRD_X], MPFR_RNDN);
    mpfr_sub(sides[2], corners[BOTTOM], corners[THIRD_Y], MPFR_RNDN);
    mpfr_sub(sides[3], corners[TOP], corners[THIRD_Y], MPFR_RNDN);
    mpfr_hypot(height, sides[1], sides[3], MPFR_RNDN);
    double m[4];
    for (int i = 0; i < 4; i++) {
        mpfr_div(sides[i], sides[i], height, MPFR_RNDN);
        mpfr_mul_d(sides[i], sides[i], i % 2 ? 1 : 0.75, MPFR_RNDN);
        m[i] = mpfr_get_d(sides[i], MPFR_RNDN);
    }
    mpfr_exp_t exponent = 0;
    mpfr_ui_div(height, 4, height, MPFR_RNDN);
    double mantissa = mpfr_get_d_2exp(&exponent, height, MPFR_RNDN);
    mpfr_clears(sides[0], sides[1], sides[2], sides[3], height, (mpfr_ptr)NULL);
    return view_set_matrix(view, (Matrix){m[0], m[1], m[2], m[3]}, field, error) &&
           view_set_zoom(view, magnitude_make(mantissa, (int32_t)exponent), field, error);
}

// Keeps fewer bits than the corners have, so that the middle of two decimals is a short decimal too.
static void set_middle(mpfr_ptr middle, mpfr_srcptr a, mpfr_srcptr b)
{
    mpfr_set_prec(middle, mpfr_get_prec(a) - 64);
    mpfr_add(middle, a, b, MPFR_RNDN);
    mpfr_div_2ui(middle, middle, 1, MPFR_RNDN);
}

// xmin/xmax/ymin/ymax[/x3/y3]
static bool read_corners(Field field, PointFields julia, View *view, Error *error)
{
    Field parts[CORNER_NUMBERS];
    if (!field_split(field, '/', 4, field_parts(field, '/') > 4 ? CORNER_NUMBERS : 4, parts, error))
        return false;
    if (field_parts(field, '/') == 5)
        return field_fail(field, error, "gives only half of its third corner");
    if (field_parts(field, '/') == 4) {
        parts[THIRD_X] = parts[LEFT];
        parts[THIRD_Y] = parts[BOTTOM];
    }
    Decimal numbers[CORNER_NUMBERS];
    size_t digits = 0;
    for (int i = 0; i < CORNER_NUMBERS; i++) {
        if (!field_decimal(parts[i], &numbers[i], error))
            return false;
        digits = SDL_max(digits, numbers[i].digits);
    }
    mpfr_t corners[CORNER_NUMBERS];
    bool done = true;
    for (int i = 0; i < CORNER_NUMBERS; i++) {
        mpfr_init(corners[i]);
        done = done && (decimal_to_mpfr(&numbers[i], (mpfr_prec_t)(digits * 10 / 3 + 192), corners[i]) ||
                        error_no_memory(error, "a coordinate"));
    }
    done = done && read_sides(field, corners, view, error);
    if (done) {
        set_middle(view->re, corners[LEFT], corners[RIGHT]);
        set_middle(view->im, corners[BOTTOM], corners[TOP]);
    }
    for (int i = 0; i < CORNER_NUMBERS; i++)
        mpfr_clear(corners[i]);
    Field absent = field_part(field, (Span){0});
    return done && view_check_point(view->re, view->im, field, error) &&
           view_read_points(view, (PointFields){absent, absent}, julia, error);
}

// Fractint makes the pixels square again where zooming has let them drift by up to 2 %.
static void drop_drift(Matrix *m)
{
    double squeeze = fabs(m->xx * m->yy - m->xy * m->yx) / (m->xx * m->xx + m->yx * m->yx);
    if (fabs(squeeze - 1) <= 0.02 && fabs(squeeze - 1) > 1e-12) {
        m->xx *= squeeze;
        m->yx *= squeeze;
    }
}

static void conjugate(View *view)
{
    if (!mpfr_zero_p(view->im))
        mpfr_neg(view->im, view->im, MPFR_RNDN);
    view->matrix = matrix_multiply((Matrix){1, 0, 0, -1}, view->matrix);
}

static bool read_view(const ParEntry *entry, ParFormula formula, Location *location, Error *error)
{
    const ParType *type = par_type(entry);
    View *view = &location->view;
    view->formula.lines[0] = line_of_folded_power(formula.parts);
    view->seed_re = formula.seed.re;
    view->seed_im = formula.seed.im;
    Field params[4] = {0};
    if (type->julia_constant) {
        Field usual = {"params", span_of(type->julia_constant), 0};
        if (!field_split(field_present(entry->params) ? entry->params : usual, '/', 1, 4, params, error))
            return false;
    }
    Field place = entry->view;
    if (!field_present(place))
        place = (Field){"corners", span_of(type->julia_constant ? "-2/2/-1.5/1.5" : "-2.5/1.5/-1.5/1.5"), 0};
    bool is_corners = place.name && strcmp(place.name, "corners") == 0;
    PointFields julia = {params[0], params[1]};
    location->limit = PAR_DEFAULT_LIMIT;
    if (!read_limit(entry->maxiter, &location->limit, error) ||
        !(is_corners ? read_corners(place, julia, view, error) : read_centre_mag(place, julia, view, error)))
        return false;
    drop_drift(&view->matrix);
    if (type->is_conjugate)
        conjugate(view);
    if (!field_present(entry->view) && !view_is_quadratic(view))
        view_go_home(view);
    return true;
}

static bool read_entry(const Entry *source, Reading *reading, Error *error)
{
    ParEntry entry = gather(source->body);
    ParFormula formula = {0};
    reading->colours_only |= !entry.is_picture;
    if (!entry_check_closed(source, error) ||
        (!reading->colours_only && !par_read_formula(&entry, &formula, error)))
        return false;
    if (field_present(entry.stray))
        return field_fail(entry.stray, error, "is not key=value");
    if (!reading->colours_only && !field_present(entry.view))
        reading_note(reading, "it has no center-mag and no corners, so the view is the whole set");
    if ((!reading->colours_only && !read_view(&entry, formula, &reading->location, error)) ||
        !par_read_colours(&entry, reading, error))
        return false;
    if (!reading->wants_palette)
        list_left_out(source->body, reading);
    reading_note_rounded_seed(reading);
    return true;
}

static EntryKind kind_of(const Entry *source, bool colours_only)
{
    ParEntry entry = gather(source->body);
    ParFormula formula;
    Error unused;
    if (colours_only || !entry.is_picture)
        return field_present(entry.colors) || field_present(entry.map) ? ENTRY_PALETTE : ENTRY_EMPTY;
    return par_read_formula(&entry, &formula, &unused) ? ENTRY_LOCATION : ENTRY_REFUSED;
}

const EntryReader par_entries = {kind_of, read_entry};

bool par_read(Reading *reading, Error *error)
{
    return entries_read(&par_entries, reading, error);
}
