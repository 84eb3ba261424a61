// Reads GIMP's .ggr.
#include "render/formats/text_readers.h"

#include <math.h>

enum { SAMPLES = 256, MAX_SEGMENTS = 10000 };
enum { SHAPE_LINEAR, SHAPE_CURVED, SHAPE_SINE, SHAPE_RISING_ARC, SHAPE_FALLING_ARC, SHAPE_STEP };
enum { MODE_RGB, MODE_HUE_RISES, MODE_HUE_FALLS };

typedef struct GgrSegment {
    double left, middle, right;
    double from[4], to[4]; // red, green, blue, opacity
    int shape, mode;
    bool follows_gimp; // an end takes GIMP's foreground or background colour
} GgrSegment;

static bool read_segment(Field field, GgrSegment *segment, Error *error)
{
    enum { REALS = 11 };
    Span rest = field.value;
    Field parts[REALS + 2];
    for (int i = 0; i < REALS + 2; i++) {
        parts[i] = field_part(field, span_word(&rest));
        if (parts[i].value.size == 0)
            return field_fail(field, error, "must be %d numbers or more", REALS + 2);
    }
    for (int end = 0; end < 2; end++)
        segment->follows_gimp |= !span_only_of(span_word(&rest), "0");
    double *positions[] = {&segment->left, &segment->middle, &segment->right};
    for (int i = 0; i < REALS; i++) {
        double *target = i < 3 ? positions[i] : i < 7 ? &segment->from[i - 3] : &segment->to[i - 7];
        if (!field_real(parts[i], -10, 10, target, error))
            return false;
        *target = fmin(fmax(*target, 0), 1);
    }
    return field_int(parts[REALS], SHAPE_LINEAR, SHAPE_STEP, &segment->shape, error) &&
           field_int(parts[REALS + 1], MODE_RGB, MODE_HUE_FALLS, &segment->mode, error);
}

// How much of the right-hand colour shows at a position in the segment.
static double share_at(const GgrSegment *segment, double position)
{
    double width = segment->right - segment->left;
    double t = (position - segment->left) / width;
    double middle = fmin(fmax((segment->middle - segment->left) / width, 1e-9), 1 - 1e-9);
    double line = t <= middle ? t / middle / 2 : 0.5 + (t - middle) / (1 - middle) / 2;
    switch (segment->shape) {
    case SHAPE_CURVED:
        return pow(t, log(0.5) / log(middle));
    case SHAPE_SINE:
        return (1 - cos(acos(-1) * line)) / 2;
    case SHAPE_RISING_ARC:
        return sqrt(fmax(1 - (line - 1) * (line - 1), 0));
    case SHAPE_FALLING_ARC:
        return 1 - sqrt(fmax(1 - line * line, 0));
    case SHAPE_STEP:
        return t >= middle;
    default:
        return line;
    }
}

// Hue is in sixths of a turn, from 0 to 6.
static void to_hsv(const double rgb[3], double hsv[3])
{
    int top = rgb[0] >= rgb[1] && rgb[0] >= rgb[2] ? 0 : rgb[1] >= rgb[2] ? 1 : 2;
    double range = rgb[top] - fmin(rgb[0], fmin(rgb[1], rgb[2]));
    hsv[0] = range > 0 ? fmod(6 + 2 * top + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / range, 6) : 0;
    hsv[1] = range > 0 ? range / rgb[top] : 0;
    hsv[2] = rgb[top];
}

static double channel_of_hsv(const double hsv[3], int channel)
{
    double away = fabs(remainder(hsv[0] - 2 * channel, 6));
    return hsv[2] * (1 - hsv[1] * fmin(fmax(away - 1, 0), 1));
}

static Srgb colour_at(GgrSegment segment, double position)
{
    double share = share_at(&segment, position);
    if (segment.mode != MODE_RGB) {
        GgrSegment rgb = segment;
        to_hsv(rgb.from, segment.from);
        to_hsv(rgb.to, segment.to);
        double turn = segment.mode == MODE_HUE_RISES ? 6 : -6;
        if ((segment.to[0] - segment.from[0]) * turn <= 0)
            segment.to[0] += turn;
    }
    double mixed[3];
    uint8_t bytes[3];
    for (int i = 0; i < 3; i++)
        mixed[i] = segment.from[i] + (segment.to[i] - segment.from[i]) * share;
    for (int i = 0; i < 3; i++)
        bytes[i] = (uint8_t)(255 * (segment.mode == MODE_RGB ? mixed[i] : channel_of_hsv(mixed, i)) + 0.5);
    return (Srgb){bytes[0], bytes[1], bytes[2]};
}

// The next line that is not blank; it is empty at the end.
static Field next_line(const char *name, Span *rest, int *line)
{
    Span text = *rest;
    while (rest->size) {
        ++*line;
        text = span_trim(span_cut(rest, '\n'));
        if (text.size)
            break;
    }
    return (Field){name, text, *line};
}

bool ggr_read(Reading *reading, Error *error)
{
    Span rest = span_of(reading->text);
    int line = 0;
    while (!span_starts_with(next_line("", &rest, &line).value, "GIMP Gradient"))
        if (rest.size == 0)
            return error_set(error, ERROR_BAD_INPUT, "not a .ggr: the line 'GIMP Gradient' is missing");
    Field count_field = next_line("segment count", &rest, &line);
    Span name = span_of("");
    if (span_starts_with(count_field.value, "Name")) {
        name = count_field.value;
        span_cut(&name, ':');
        count_field = next_line(count_field.name, &rest, &line);
    }
    int count = 0;
    if (!field_int(count_field, 1, MAX_SEGMENTS, &count, error))
        return false;
    Srgb colours[SAMPLES];
    int done = 0;
    for (int i = 0; i < count; i++) {
        Field field = next_line("segment", &rest, &line);
        GgrSegment segment = {0};
        if (field.value.size == 0)
            return field_fail(count_field, error, "is more than the file holds");
        if (!read_segment(field, &segment, error))
            return false;
        if (segment.from[3] < 1 || segment.to[3] < 1)
            left_out_add_text(&reading->left_out, "opacity");
        if (segment.follows_gimp)
            left_out_add_text(&reading->left_out, "GIMP's foreground and background colours");
        for (; segment.right > segment.left && done < segment.right * SAMPLES; done++)
            colours[done] = colour_at(segment, fmax((double)done / SAMPLES, segment.left));
    }
    if (done < SAMPLES)
        return field_fail(count_field, error, "leaves the end of the gradient uncovered");
    if (next_line("", &rest, &line).value.size && !reading->wants_palette)
        left_out_add_text(&reading->left_out, "all from line %d on", line);
    palette_spread(reading_begin_palette(reading, span_trim(name), BLEND_LINEAR), colours, SAMPLES);
    return true;
}
