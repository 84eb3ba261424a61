// Colours a .par entry as Fractint does. That gives each pixel a number, by default its count, and makes an
// index into 256 colours of it. Here the steps between indices become the stops of a palette.
#include "render/formats/par.h"

#include <math.h>
#include <stdlib.h>

enum { LAST_INDEX = MAP_SIZE - 1, SCREEN_HEIGHT = 768, RULE_HEIGHT = 1080, MOST_RANGES = 256 };

#define PI 3.14159265358979323846
// Of the ring, left free at each end where a mapping must not wrap.
#define MARGIN (1.0 / 256)

typedef enum Compression {
    COMPRESS_NONE,
    COMPRESS_LOG,
    COMPRESS_OLD_LOG,
    COMPRESS_ROOT,
    COMPRESS_RANGES
} Compression;

typedef struct Settings {
    const Srgb *colours;
    int release;
    double limit;
    int uncounted; // steps that Fractint does not count: it starts a Mandelbrot set's orbits at c

    Compression compression;
    double skipped; // numbers up to this one take colour 1
    int range_count;
    double ranges[MOST_RANGES];

    double potential_top, potential_slope, log_radius;
    int sectors;         // of a decomposition
    int angle_colours;   // in half a turn, for outside=atan
    double count_at_one; // which lies at 1 on the mapping
} Settings;

// Reads numbers that slashes separate, and leaves those that are missing alone. Returns how many it read.
static int take_numbers(Field field, double *numbers, int most)
{
    Error unused;
    int count = 0;
    for (Span rest = field.value; rest.size && count < most; count++)
        if (!field_real(field_part(field, span_cut(&rest, '/')), INT32_MIN / 2, INT32_MAX / 2,
                        &numbers[count], &unused))
            break;
    return count;
}

// Whether the setting is on: its first number is not 0. One that holds no number is listed.
static bool take_setting(Field field, double *numbers, int most, Reading *reading)
{
    if (field_present(field) && take_numbers(field, numbers, most) == 0)
        par_leave_out(field, reading);
    return numbers[0] != 0;
}

static void read_compression(const ParEntry *entry, Settings *settings, Reading *reading)
{
    Span word = entry->logmap.value;
    double value = span_starts_with(word, "y") ? 1 : span_starts_with(word, "o") ? -1 : 0;
    if (value == 0 && !span_starts_with(word, "n"))
        take_setting(entry->logmap, &value, 1, reading);
    if (fabs(value) == 2) // which starts at the least count on the edge of the author's screen
        par_leave_out(entry->logmap, reading);
    settings->compression = value > 0    ? COMPRESS_LOG
                            : value < -1 ? COMPRESS_ROOT
                            : value < 0  ? COMPRESS_OLD_LOG
                                         : COMPRESS_NONE;
    settings->skipped = fabs(value) > 1 ? fmax(fmin(floor(fabs(value)), settings->limit - 2), 0) : 0;
    settings->range_count = take_numbers(entry->ranges, settings->ranges, MOST_RANGES);
    if (settings->range_count) {
        settings->compression = COMPRESS_RANGES;
        settings->skipped = 0;
    } else if (field_present(entry->ranges)) {
        par_leave_out(entry->ranges, reading);
    }
}

// Each value ends a colour's range. A negative one is the width of stripes, of two colours, in the next
// range.
static double index_in_ranges(const Settings *settings, double number)
{
    double index = 0;
    double done = 0;
    for (int i = 0; i < settings->range_count; i++) {
        bool is_striped = settings->ranges[i] < 0 && i + 1 < settings->range_count;
        double width = is_striped ? -settings->ranges[i++] : INFINITY;
        if (number <= settings->ranges[i] || i + 1 == settings->range_count)
            return index + fmod(floor(fmax(number - done - 1, 0) / width), 2);
        done = settings->ranges[i];
        index += 1 + is_striped;
    }
    return index;
}

// The curves span the colours once between `skipped` and the limit, and never climb faster than the number.
static double compress(const Settings *settings, double number)
{
    double excess = number - settings->skipped;
    double range = fmax(settings->limit - settings->skipped, 2);
    bool skips = settings->skipped > 0;
    switch (settings->compression) {
    case COMPRESS_LOG:
        return excess <= 1 ? 1
                           : fmin(excess + (skips && settings->release < 2002),
                                  1 + (LAST_INDEX - skips) * log(excess) / log(range));
    case COMPRESS_OLD_LOG:
        return 1 + LAST_INDEX * log(fmax(excess, 1)) / log(range);
    case COMPRESS_ROOT:
        return excess <= 0 ? 1 : 1 + fmin(excess, (LAST_INDEX - 1) * sqrt(excess / range));
    case COMPRESS_RANGES:
        return index_in_ranges(settings, number);
    default:
        return number;
    }
}

// Past the last colour, indices go round all but colour 0.
static Srgb colour_at(const Settings *settings, double index)
{
    return settings->colours[index < 1 ? 0 : 1 + (int)fmod(index - 1, LAST_INDEX)];
}

static Srgb colour_of_number(const Settings *settings, double number)
{
    double index = compress(settings, settings->compression ? fmin(number, settings->limit) : number);
    return colour_at(settings, settings->compression ? fmin(index, LAST_INDEX) : index);
}

// The ring of colours 1 to 255, with the value 1 in the middle of the first.
static void use_ring(const Settings *settings, Layer *layer)
{
    palette_spread(&layer->palette, settings->colours + 1, LAST_INDEX);
    layer->palette.blend = BLEND_STEPS;
    layer->mapping = MAPPING_LINEAR;
    layer->density = 1.0 / LAST_INDEX;
    layer->offset = 1 - 0.5 / LAST_INDEX;
}

typedef double NumberAt(const Settings *settings, const Layer *layer, double position);

// Gives the palette a stop wherever the colour changes. False if there is no room for them all.
static bool tabulate(const Settings *settings, NumberAt *number_at, Layer *layer)
{
    Palette *palette = &layer->palette;
    palette->stop_count = 0;
    for (int i = 0; i < COLOUR_TABLE_SIZE; i++) {
        double position = (double)i / COLOUR_TABLE_SIZE;
        Srgb colour = colour_of_number(settings, number_at(settings, layer, position));
        if ((i == 0 || !srgb_equal(colour, palette->stops[palette->stop_count - 1].colour)) &&
            palette_insert(palette, position, colour) < 0)
            return false;
    }
    return true;
}

// Spreads a mapping's values from `low` to `high` once round the ring.
static void span_ring(Layer *layer, int mapping, double low, double high)
{
    layer->mapping = mapping;
    layer->density = (1 - 2 * MARGIN) / (high - low);
    layer->offset = MARGIN - low * layer->density;
}

static double mapped_value(const Layer *layer, double position)
{
    return (SDL_clamp(position, MARGIN, 1 - MARGIN) - layer->offset) / layer->density;
}

static double count_at(const Settings *settings, const Layer *layer, double position)
{
    double value = mapped_value(layer, position);
    return round(layer->mapping == MAPPING_ROOT ? value * value : exp(value)) - 1 + settings->count_at_one;
}

// outside=real and imag add 7, so that the sum stays positive.
static void use_counts(const ParEntry *entry, Settings *settings, Layer *layer, Reading *reading)
{
    Span outside = entry->outside.value;
    layer->final_re = span_is_among(outside, "real summ -2 -5");
    layer->final_im = span_is_among(outside, "imag summ -3 -5");
    settings->count_at_one = fmax(settings->skipped, 1);
    layer->has_first_count = true;
    layer->first_count =
        (int)settings->count_at_one + settings->uncounted - 7 * (layer->final_re != layer->final_im);
    if (settings->compression == COMPRESS_NONE)
        return;
    double last = fmax(settings->limit - settings->count_at_one + 1, 2);
    if (settings->compression == COMPRESS_ROOT)
        span_ring(layer, MAPPING_ROOT, 1, sqrt(last));
    else
        span_ring(layer, MAPPING_LOG, 0, log(last));
    if (!tabulate(settings, count_at, layer))
        left_out_add_text(&reading->left_out, "the stripes of ranges after the first %d", PALETTE_MAX_STOPS);
}

// The colour falls from the top by the slope times the root of ln|z|^2 / 2^(count + 2).
static double potential_at(const Settings *settings, const Layer *layer, double position)
{
    double count = tan(mapped_value(layer, position)) - 1 + settings->count_at_one;
    double fall = settings->potential_slope * sqrt(settings->log_radius * exp2(-count));
    return floor(fmin(fmax((float)(settings->potential_top - 1 - fall), 1), LAST_INDEX));
}

static void use_potential(Settings *settings, Layer *layer)
{
    double ratio = settings->potential_slope / fmax(settings->potential_top - 2, 1);
    settings->count_at_one = floor(log2(fmax(settings->log_radius * ratio * ratio, 1)));
    layer->has_first_count = true;
    layer->first_count = (int)settings->count_at_one + settings->uncounted;
    layer->flat = false;
    span_ring(layer, MAPPING_ATAN, PI / 4, PI / 2 - 1e-6);
    tabulate(settings, potential_at, layer);
}

static double angle_at(const Settings *settings, const Layer *layer, double position)
{
    (void)layer;
    if (settings->angle_colours) {
        double number = floor(2 * fmin(position, 1 - position) * settings->angle_colours);
        return number < 1 || number > settings->limit ? 1 : number;
    }
    if (settings->sectors == 2 && settings->release < 1827) // when it took the quadrants in turn
        return 1 + fmod(floor(4 * position), 2);
    return floor(position * settings->sectors) + (settings->sectors < MAP_SIZE);
}

// A whole turn for each count leaves only the angle.
static void use_angle(const Settings *settings, Layer *layer)
{
    layer->density = layer->phase = 1;
    layer->offset = 0;
    tabulate(settings, angle_at, layer);
}

static void add_edge_layer(Colouring *colouring, double width, int blend_mode, Srgb near, Srgb far)
{
    const double density = 1.0 / 64; // so that one turn holds every distance
    Layer *layer = &colouring->layers[colouring->layer_count++];
    layer->source = SOURCE_DISTANCE;
    layer->mapping = MAPPING_LOG;
    layer->density = density;
    layer->offset = 0.5 - density * log(width);
    layer->blend_mode = blend_mode;
    layer->palette = (Palette){"Edge", BLEND_STEPS, 2, {{0, near}, {0.5f, far}}};
}

// The width is a percentage of a pixel, or if negative its reciprocal. Fractint's estimate is twice ours.
static void add_edge(Colouring *colouring, double percent, Srgb colour)
{
    const Srgb black = {0, 0, 0};
    double pixels = fmin(fmax((percent < 0 ? -1 / percent : percent) / 100, 1e-4), 1e4);
    double width = pixels / 2 * RULE_HEIGHT / SCREEN_HEIGHT;
    add_edge_layer(colouring, width, BLEND_MODE_MULTIPLY, black, (Srgb){255, 255, 255});
    if (!srgb_equal(colour, black))
        add_edge_layer(colouring, width, BLEND_MODE_ADD, colour, black);
}

static bool is_index(Field field, int *index)
{
    Error unused;
    return field_present(field) && field_int(field, 0, INT32_MAX, index, &unused);
}

static void read_inside(const ParEntry *entry, const Settings *settings, Reading *reading)
{
    Colouring *colouring = &reading->location.colouring;
    Span inside = entry->inside.value;
    int index = 1;
    if (!field_present(entry->inside) || is_index(entry->inside, &index)) {
        colouring->interior = colour_at(settings, index);
    } else if (span_is_among(inside, "maxiter -1 period -102")) {
        colouring->interior = settings->potential_top > 0
                                  ? colour_at(settings, fmin(settings->potential_top, LAST_INDEX))
                                  : colour_of_number(settings, settings->limit);
    } else {
        colouring->interior = settings->colours[0];
        par_leave_out(entry->inside, reading);
    }
    if (span_is_among(inside, "period -102")) {
        Layer *layer = &colouring->layers[colouring->layer_count++];
        layer->source = SOURCE_PERIOD;
        SDL_strlcpy(layer->palette.name, colouring->layers[0].palette.name, sizeof layer->palette.name);
        use_ring(settings, layer);
    }
}

// The first that is on decides: potential, a single colour, distance contours, decomposition, and `outside`.
static void read_outside(const ParEntry *entry, Settings *settings, double contours, Reading *reading)
{
    Layer *layer = &reading->location.colouring.layers[0];
    Span outside = entry->outside.value;
    int index = 0;
    use_ring(settings, layer);
    layer->count_shift = -1;
    layer->flat = true;
    if (settings->potential_top > 0) {
        use_potential(settings, layer);
    } else if (is_index(entry->outside, &index)) {
        Srgb colour = colour_at(settings, index);
        palette_spread(&layer->palette, &colour, 1);
    } else if (contours > 1) {
        layer->source = SOURCE_DISTANCE;
        layer->density *= contours / RULE_HEIGHT;
        layer->offset = 0;
        left_out_add_text(&reading->left_out, "the exact spacing of distest's contours");
    } else if (settings->sectors) {
        use_angle(settings, layer);
    } else if (span_is_among(outside, "atan -6")) {
        settings->angle_colours = settings->release > 2002 ? MAP_SIZE : 180;
        use_angle(settings, layer);
    } else {
        use_counts(entry, settings, layer, reading);
        bool is_known = !field_present(entry->outside) || span_is_among(outside, "iter -1");
        bool is_exact = reading->location.escape_radius == 2 &&
                        line_degree(&reading->location.view.formula.lines[0]) == 2;
        if (!is_exact)
            layer->final_re = layer->final_im = 0;
        if (!is_known && layer->final_re == 0 && layer->final_im == 0)
            par_leave_out(entry->outside, reading);
    }
}

// Fractint's bailout is the radius squared.
static void read_radius(const ParEntry *entry, double potential_bailout, bool has_contours, Reading *reading)
{
    const View *view = &reading->location.view;
    double biomorph = -1;
    double bailout = 0;
    Error unused;
    take_numbers(entry->biomorph, &biomorph, 1);
    if (!field_real(entry->bailout, 0, 1e300, &bailout, &unused))
        par_leave_out(entry->bailout, reading);
    bailout = potential_bailout > 0 ? potential_bailout : bailout > 0 ? bailout : biomorph >= 0 ? 100 : 4;
    reading_set_nearest_radius(reading, sqrt(has_contours ? fmax(bailout, 535.5) : bailout));
    double least = view->is_julia ? julia_modulus(view) : 0;
    if (reading->location.escape_radius < least) {
        reading->location.escape_radius = least;
        reading_note(reading, "its escape radius is raised to the Julia constant's modulus");
    }
}

static void read_picture(const ParEntry *entry, const Srgb *colours, Reading *reading)
{
    Location *location = &reading->location;
    Settings settings = {.colours = colours,
                         .release = entry->release ? entry->release : PAR_NEWEST_RELEASE,
                         .limit = location->limit ? (double)location->limit : PAR_DEFAULT_LIMIT,
                         .uncounted = !location->view.is_julia};
    double potential[3] = {0};
    double distest[2] = {0, 71};
    double sectors = 0;
    bool has_potential = take_setting(entry->potential, potential, 3, reading);
    bool has_edge = take_setting(entry->distest, distest, 2, reading) && !has_potential;
    if (take_setting(entry->decomp, &sectors, 1, reading) && sectors > 0)
        settings.sectors = sectors == 2 ? 2 : 1 << (int)log2(SDL_clamp(sectors, 4, MAP_SIZE));
    read_compression(entry, &settings, reading);
    read_radius(entry, has_potential ? potential[2] : 0, has_edge && distest[0] != 1, reading);
    settings.potential_top = potential[0];
    settings.potential_slope = potential[1];
    settings.log_radius = log(location->escape_radius);

    location->colouring.outline = location->colouring.light = 0;
    read_outside(entry, &settings, distest[0], reading);
    read_inside(entry, &settings, reading);
    if (has_edge)
        add_edge(&location->colouring, distest[1] != 0 ? distest[1] : 1,
                 distest[0] < 0 ? colour_at(&settings, -distest[0]) : location->colouring.interior);
}

bool par_read_colours(const ParEntry *entry, Reading *reading, Error *error)
{
    ParPalette palette;
    if (!par_read_palette(entry, reading, &palette, error))
        return false;
    if (palette.count == 0)
        return true;
    if (!reading->colours_only)
        colouring_init(&reading->location.colouring);
    int first = palette.count > 1; // colour 0 is the background
    palette_spread(reading_begin_palette(reading, span_of(palette.name), BLEND_LINEAR),
                   palette.colours + first, palette.count - first);
    if (!reading->colours_only)
        read_picture(entry, palette.colours, reading);
    return true;
}
