// Reads Ultra Fractal's .upr. Of an entry's layers, it takes one.
#include "render/formats/entry_readers.h"
#include "render/formats/upr_packed.h"
#include "render/formats/view_text.h"
#include "render/view/named_formulas.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_LIMIT = 100, DEFAULT_BAILOUT = 128 };

typedef enum Section {
    FRACTAL,
    LAYER,
    MAPPING,
    TRANSFORM,
    FORMULA,
    INSIDE,
    OUTSIDE,
    GRADIENT,
    OPACITY,
    SECTIONS
} Section;

// Where each section's keys start. One that is absent is empty.
typedef struct UprLayer {
    Cursor sections[SECTIONS];
    Cursor whole_gradient; // from its heading to the layer's end
} UprLayer;

static Section section_of(KeyValue pair)
{
    static const char *const headings[SECTIONS] = {
        "fractal:", "layer:",   "mapping:",  "transform:",     "formula:",
        "inside:",  "outside:", "gradient:", "opacity: alpha:"};
    Section section = 0;
    while (section < SECTIONS && (pair.value.at || !span_is_among(pair.key, headings[section])))
        section++;
    return section;
}

// False after the last. The layer keeps its `fractal:` section from one to the next.
static bool next_layer(Cursor *body, UprLayer *layer)
{
    *layer = (UprLayer){.sections[FRACTAL] = layer->sections[FRACTAL]};
    Cursor before = *body;
    for (KeyValue pair; pair_next(body, &pair); before = *body) {
        Section section = section_of(pair);
        if (section == LAYER && layer->sections[MAPPING].rest.at) {
            *body = before;
            break;
        }
        if (section == GRADIENT)
            layer->whole_gradient = before;
        if (section < SECTIONS)
            layer->sections[section] = *body;
    }
    if (layer->whole_gradient.rest.at)
        layer->whole_gradient.rest = span_between(layer->whole_gradient.rest.at, body->rest.at);
    return layer->sections[MAPPING].rest.at || layer->sections[FORMULA].rest.at ||
           layer->sections[GRADIENT].rest.at;
}

static bool next_key(Cursor *section, KeyValue *pair)
{
    return pair_next(section, pair) && section_of(*pair) == SECTIONS;
}

// An animated value is taken at its first key, which ends at an '@'.
static Field find(const UprLayer *layer, Section section, const char *name)
{
    Cursor keys = layer->sections[section];
    for (KeyValue pair; next_key(&keys, &pair);)
        if (pair.value.at && span_is(pair.key, name))
            return (Field){name, span_cut(&pair.value, '@'), pair.line};
    return (Field){.name = name};
}

static bool is_standard(const UprLayer *layer, Section section, const char *entries)
{
    Field file = find(layer, section, "filename");
    return span_starts_with(file.value, "Standard.") &&
           span_is_among(find(layer, section, "entry").value, entries);
}

static bool read_complex(Field field, PlanePoint *point, Error *error)
{
    Field parts[2];
    return field_split(field, '/', 1, 2, parts, error) &&
           field_real(parts[0], -VIEW_MAX_MODULUS, VIEW_MAX_MODULUS, &point->re, error) &&
           field_real(parts[1], -VIEW_MAX_MODULUS, VIEW_MAX_MODULUS, &point->im, error);
}

static bool read_formula(const UprLayer *layer, Formula *formula, Error *error)
{
    Field name = find(layer, FORMULA, "entry");
    Field power = find(layer, FORMULA, "p_power");
    Field transform = find(layer, TRANSFORM, "entry");
    PlanePoint exponent = {2, 0};
    if (!field_present(name))
        return error_set(error, ERROR_BAD_INPUT, "line %d: this Ultra Fractal layer names no formula",
                         layer->sections[MAPPING].line);
    if (!is_standard(layer, FORMULA, "Mandelbrot FastMandel Julia FastJulia"))
        return refuse_formula(error, name.line, "Ultra Fractal's '%s' of %s", span_excerpt(name.value).text,
                              span_excerpt(find(layer, FORMULA, "filename").value).text);
    if (field_present(transform))
        return refuse_formula(error, transform.line, "seen through the transformation '%s'",
                              span_excerpt(transform.value).text);
    int whole = 0;
    if (!read_complex(power, &exponent, error) ||
        !read_whole_power(exponent, name, power.line, &whole, error))
        return false;
    *formula = named_formula_make(0, whole);
    return true;
}

// At a magnification of 1, the picture just holds a rectangle 4 wide and 3 high.
static bool read_zoom(const UprLayer *layer, View *view, Error *error)
{
    Field magn = find(layer, MAPPING, "magn");
    Magnitude magnification = magnitude_make(1, 0);
    int width = 4;
    int height = 3;
    return field_int(find(layer, FRACTAL, "width"), 1, INT32_MAX, &width, error) &&
           field_int(find(layer, FRACTAL, "height"), 1, INT32_MAX, &height, error) &&
           field_magnitude(magn, &magnification, error) &&
           view_set_zoom(view, magnitude_scale(magnification, fmin(4.0 / 3, (double)width / height)), magn,
                         error);
}

static bool read_matrix(const UprLayer *layer, View *view, Error *error)
{
    Field stretch = find(layer, MAPPING, "stretch");
    double angle = 0;
    double factor = 1;
    return field_number(find(layer, MAPPING, "angle"), &angle, error) &&
           field_number(stretch, &factor, error) &&
           view_set_matrix(view, matrix_multiply(matrix_rotation(-angle), (Matrix){1 / factor, 0, 0, 1}),
                           stretch, error);
}

static bool split_point(Field field, const char *usual, PointFields *point, Error *error)
{
    Field parts[2];
    if (!field_split(field_present(field) ? field : field_part(field, span_of(usual)), '/', 2, 2, parts,
                     error))
        return false;
    *point = (PointFields){parts[0], parts[1]};
    return true;
}

static bool read_view(const UprLayer *layer, Reading *reading, Error *error)
{
    Location *location = &reading->location;
    View *view = &location->view;
    bool is_julia = is_standard(layer, FORMULA, "Julia FastJulia");
    Field centre_field = find(layer, MAPPING, "center");
    PointFields centre, julia = {0}, seed = {0};
    double bailout = DEFAULT_BAILOUT; // of the squared modulus
    location->limit = DEFAULT_LIMIT;
    if (!field_present(centre_field))
        reading_note(reading, "it has no center");
    if (!read_formula(layer, &view->formula, error) ||
        !read_limit(find(layer, FORMULA, "maxiter"), &location->limit, error) ||
        !field_real(find(layer, FORMULA, "p_bailout"), 0, 1e300, &bailout, error) ||
        !split_point(centre_field, "0/0", &centre, error) ||
        !(is_julia ? split_point(find(layer, FORMULA, "p_seed"), "-1.25/0", &julia, error)
                   : split_point(find(layer, FORMULA, "p_start"), "0/0", &seed, error)))
        return false;
    reading_set_nearest_radius(reading, sqrt(bailout));
    return view_read_seed(view, seed, error) && read_zoom(layer, view, error) &&
           read_matrix(layer, view, error) && view_read_points(view, centre, julia, error);
}

// A sample lies at transfer(density * rate * count) + offset, where the colouring algorithm gives the rate.
static bool read_mapping(const UprLayer *layer, Reading *reading, Error *error)
{
    static const struct {
        const char *name;
        int mapping;
        double power;
    } transfers[] = {{"linear", MAPPING_LINEAR, 1},
                     {"sqrt", MAPPING_ROOT, 1.0 / 2},
                     {"cuberoot", MAPPING_CUBE_ROOT, 1.0 / 3},
                     {"log", MAPPING_LOG, 0}};
    Field algorithm = find(layer, OUTSIDE, "entry");
    Field transfer = find(layer, OUTSIDE, "transfer");
    bool is_smooth = is_standard(layer, OUTSIDE, "Smooth");
    double density = 1;
    double offset = 0;
    if (!field_real(find(layer, OUTSIDE, "density"), 1e-12, 1e12, &density, error) ||
        !field_real(find(layer, OUTSIDE, "offset"), -1e6, 1e6, &offset, error))
        return false;
    if (!is_smooth && field_present(algorithm) && !is_standard(layer, OUTSIDE, "Default")) {
        left_out_add_text(&reading->left_out, "the colouring '%s'", span_excerpt(algorithm.value).text);
        return true;
    }
    double rate = density * (is_smooth ? 0.05 : 0.01);
    Layer *ours = &reading->location.colouring.layers[0];
    for (size_t i = 0; i < SDL_arraysize(transfers); i++)
        if (!field_present(transfer) || span_is(transfer.value, transfers[i].name)) {
            double turns = offset / UGR_RING_SIZE + (transfers[i].mapping == MAPPING_LOG ? log(rate) : 0);
            ours->mapping = transfers[i].mapping;
            ours->density = pow(rate, transfers[i].power);
            ours->offset = turns - floor(turns);
            ours->count_shift = -1;
            ours->flat = !is_smooth;
            return true;
        }
    left_out_add_text(&reading->left_out, "transfer=%s", span_excerpt(transfer.value).text);
    return true;
}

static bool read_inside(const UprLayer *layer, Reading *reading, Error *error)
{
    Field transfer = find(layer, INSIDE, "transfer");
    uint64_t solid = 0;
    if (!field_count(find(layer, INSIDE, "solid"), 0, UINT32_MAX, &solid, error))
        return false;
    reading->location.colouring.interior = ugr_colour(solid);
    if (field_present(transfer) && !span_is(transfer.value, "none"))
        left_out_add_text(&reading->left_out, "the inside's colouring");
    return true;
}

// The keys that are read, or leave the picture as it is drawn here; and the settings that are off.
static void list_left_out(const UprLayer *layer, LeftOut *left_out)
{
    static const char *const known[SECTIONS] = {
        [MAPPING] = "center magn angle stretch transforms",
        [FORMULA] =
            "filename entry maxiter p_start p_seed p_power p_bailout percheck adjust method precision",
    };
    for (Section section = MAPPING; section <= OUTSIDE; section++) {
        Cursor keys = layer->sections[section];
        for (KeyValue pair; next_key(&keys, &pair);) {
            if (span_holds(pair.value, '@'))
                left_out_add_text(left_out, "the animation");
            else if (known[section] ? !span_is_among(pair.key, known[section]) && !span_is(pair.value, "0")
                                    : span_is(pair.key, "repeat") && span_is(pair.value, "no"))
                left_out_add(left_out, pair.key);
        }
    }
}

// A layer that can be drawn is best, and of those one that is shown, and is not merged with another.
static int rank_layer(const UprLayer *layer)
{
    Formula formula;
    Error unused;
    Field merge = find(layer, LAYER, "mergemode");
    return 4 * read_formula(layer, &formula, &unused) +
           2 * !span_is(find(layer, LAYER, "visible").value, "no") +
           (!field_present(merge) || span_is(merge.value, "normal"));
}

// Returns the number of layers.
static int choose_layer(Cursor body, UprLayer *best)
{
    int count = 0;
    int best_rank = -1;
    for (UprLayer layer = {0}; next_layer(&body, &layer); count++) {
        int rank = rank_layer(&layer);
        if (rank > best_rank) {
            *best = layer;
            best_rank = rank;
        }
    }
    return count;
}

static bool read_body(const Entry *entry, Reading *reading, Error *error)
{
    UprLayer layer = {0};
    int count = choose_layer(entry->body, &layer);
    if (count == 0 && entry->name.size == 0)
        return error_set(error, ERROR_BAD_INPUT, "not an Ultra Fractal location: it has no mapping: section");
    if (count == 0)
        return field_fail((Field){"entry", entry->name, entry->body.line}, error,
                          "holds no layer of an Ultra Fractal picture");
    bool has_gradient = layer.whole_gradient.rest.at != NULL;
    Entry gradient = {entry->name, layer.whole_gradient, true};
    if (reading->colours_only)
        return !has_gradient || ugr_entries.read(&gradient, reading, error);
    if (!read_view(&layer, reading, error))
        return false;
    if (count > 1)
        left_out_add_text(&reading->left_out, "%d of its %d layers", count - 1, count);
    list_left_out(&layer, &reading->left_out);
    if (!has_gradient)
        return true;
    colouring_init(&reading->location.colouring);
    return ugr_entries.read(&gradient, reading, error) && read_mapping(&layer, reading, error) &&
           read_inside(&layer, reading, error);
}

// Gives the entry a plain body. `unpacked` then holds its text, if that had to be made, for the caller to
// free.
static bool unpack(Entry *entry, char **unpacked, Error *error)
{
    *unpacked = NULL;
    if (!entry_check_closed(entry, error))
        return false;
    if (!entry_is_packed(entry))
        return true;
    *unpacked = entry_unpack(entry, error);
    if (*unpacked)
        entry->body.rest = span_of(*unpacked);
    return *unpacked != NULL;
}

static bool read_entry(const Entry *source, Reading *reading, Error *error)
{
    Entry entry = *source;
    char *unpacked;
    bool done = unpack(&entry, &unpacked, error) && read_body(&entry, reading, error);
    free(unpacked);
    return done;
}

static EntryKind kind_of(const Entry *source, bool colours_only)
{
    Entry entry = *source;
    UprLayer layer = {0};
    Formula formula;
    Error unused;
    char *unpacked;
    EntryKind kind = !unpack(&entry, &unpacked, &unused)       ? ENTRY_REFUSED
                     : choose_layer(entry.body, &layer) == 0   ? ENTRY_EMPTY
                     : colours_only                            ? ENTRY_PALETTE
                     : read_formula(&layer, &formula, &unused) ? ENTRY_LOCATION
                                                               : ENTRY_REFUSED;
    free(unpacked);
    return kind;
}

const EntryReader upr_entries = {kind_of, read_entry};

bool upr_read(Reading *reading, Error *error)
{
    return entries_read(&upr_entries, reading, error);
}
