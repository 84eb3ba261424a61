#include "tests/formats/fuzz_targets.h"

#include "app/commands/options.h"
#include "render/base/platform.h"
#include "render/export/shard.h"
#include "render/formats/jpeg_comment.h"
#include "render/formats/png_comment.h"
#include "render/formats/text_readers.h"
#include "render/formats/text_writers.h"
#include "render/tour/timeline.h"
#include "tests/formats/png_chunk.h"

#include <stdlib.h>
#include <string.h>

typedef bool (*Reader)(Reading *reading, Error *error);

void require(bool holds, const char *what, const char *detail)
{
    if (!holds) {
        fprintf(stderr, "broken: %s: %s\n", what, detail);
        abort();
    }
}

static void check_error(const Error *error)
{
    require(error->kind == ERROR_BAD_INPUT && error->text[0] && !strchr(error->text, '\n'),
            "a refusal is one line about the input", error->text);
}

// An exponent of 5 to 8 digits is a legal depth at which one input takes seconds.
static bool is_very_deep(const char *text)
{
    for (text = strpbrk(text, "eE"); text; text = strpbrk(text + 1, "eE")) {
        size_t digits = strspn(text + 1 + strspn(text + 1, "+-0 \n\\"), "0123456789");
        if (digits >= 5 && digits <= 8)
            return true;
    }
    return false;
}

// Whatever was read can be saved, and saves the same once it is opened again.
static void check_round_trip(const Location *location)
{
    Error error = {0};
    char *first = location_to_text(location, &error);
    Location again;
    location_init(&again);
    require(first && location_from_text(&again, first, &error), "a saved location opens", error.text);
    char *second = location_to_text(&again, &error);
    require(second && strcmp(first, second) == 0, "a location survives saving", first);
    require(formula_equal(&location->view.formula, &again.view.formula), "a formula survives saving", first);
    require(colouring_equal(&location->colouring, &again.colouring), "colours survive saving", first);
    location_clear(&again);
    free(first);
    free(second);
}

static void run_reader(Reader read, const char *entry, bool colours_only, const uint8_t *data, size_t size)
{
    Error error = {0};
    Reading reading = {
        .text = text_decode((const char *)data, size, &error), .entry = entry, .colours_only = colours_only};
    if (!reading.text) {
        check_error(&error);
        return;
    }
    location_init(&reading.location);
    if (!is_very_deep(reading.text)) {
        if (read(&reading, &error) && location_check(&reading.location, &error))
            check_round_trip(&reading.location);
        else
            check_error(&error);
    }
    location_clear(&reading.location);
    free(reading.text);
}

void fuzz_kfr(const uint8_t *data, size_t size)
{
    run_reader(kfr_read, NULL, size % 8 == 0, data, size);
}

void fuzz_toml(const uint8_t *data, size_t size)
{
    run_reader(toml_location_read, NULL, size % 8 == 0, data, size);
}

void fuzz_par(const uint8_t *data, size_t size)
{
    static const char *const entries[] = {NULL, NULL, "side", "Rabbit"};
    run_reader(par_read, entries[size % 4], size % 7 == 0, data, size);
}

void fuzz_upr(const uint8_t *data, size_t size)
{
    static const char *const entries[] = {NULL, NULL, "#2", "Packed"};
    run_reader(upr_read, entries[size % 4], size % 7 == 0, data, size);
}

void fuzz_fdn(const uint8_t *data, size_t size)
{
    run_reader(fdn_read, NULL, false, data, size);
}

void fuzz_xpf(const uint8_t *data, size_t size)
{
    run_reader(xpf_read, NULL, false, data, size);
}

void fuzz_palettes(const uint8_t *data, size_t size)
{
    run_reader(map_read, NULL, true, data, size);
    run_reader(ugr_read, size % 4 ? NULL : "Dawn", true, data, size);
    run_reader(ggr_read, NULL, true, data, size);
}

// With a chunk type, wraps the bytes in a comment whose checksum is right, as mutation alone never would.
static void run_png(const char *type, const uint8_t *data, size_t size)
{
    FILE *file = tmpfile();
    require(file != NULL, "a temporary file", "");
    bool written = type ? png_put_start(file) && png_put_chunk(file, type, "Comment", data, size)
                        : fwrite(data, 1, size, file) == size;
    require(written && platform_seek(file, 0), "a temporary file", "");
    Error error = {0};
    size_t length = 0;
    char *comment = png_comment_read(file, &length, &error);
    if (comment)
        free(text_decode(comment, length, &error));
    else
        check_error(&error);
    free(comment);
    fclose(file);
}

static void run_jpeg_comment(const uint8_t *data, size_t size)
{
    FILE *file = tmpfile();
    require(file && fwrite(data, 1, size, file) == size && platform_seek(file, 0), "a temporary file", "");
    Error error = {0};
    size_t length = 0;
    char *comment = jpeg_comment_read(file, &length, &error);
    if (!comment)
        check_error(&error);
    free(comment);
    fclose(file);
}

static bool read_pasted(Reading *reading, Error *error)
{
    return location_from_text(&reading->location, reading->text, error);
}

void fuzz_containers(const uint8_t *data, size_t size)
{
    static const char *const types[] = {NULL, "tEXt", "zTXt", "iTXt"};
    for (size_t i = 0; i < SDL_arraysize(types); i++)
        run_png(types[i], data, size);
    run_jpeg_comment(data, size);
    run_reader(read_pasted, NULL, false, data, size);
}

// The files that the options name are left unread.
static bool read_arguments(Reading *reading, Error *error)
{
    char *words[64];
    int count = 0;
    char *rest = NULL;
    for (char *word = SDL_strtokr(reading->text, "\n", &rest); word && count < (int)SDL_arraysize(words);
         word = SDL_strtokr(NULL, "\n", &rest))
        words[count++] = word;
    Options options;
    Shard shard = {0, 1};
    if (!options_parse(&options, FOR_WINDOW | FOR_RENDER | FOR_VIDEO | FOR_FIND | FOR_BENCH, count, words,
                       error) ||
        (options.shard && !shard_parse(options.shard, &shard, error)))
        return false;
    require(shard.index >= 0 && shard.index < shard.count && options.devices.count <= MAX_DEVICES &&
                options.samples <= EXPORT_MAX_SAMPLES &&
                (double)options.size.width * options.size.height <= OPTIONS_MAX_PIXELS,
            "options keep to their limits", "");
    options.file_count = 0;
    options.palette = NULL;
    return options_location(&options, &reading->location, error);
}

void fuzz_arguments(const uint8_t *data, size_t size)
{
    run_reader(read_arguments, NULL, false, data, size);
}

static void check_timeline(const Tour *tour)
{
    Error error = {0};
    Timeline timeline;
    Location location;
    location_init(&location);
    require(timeline_open(&timeline, tour, 0, 0, &error), "a tour can be laid out", error.text);
    for (int i = 0; i <= 8; i++) {
        timeline_location(&timeline, timeline.seconds * i / 8, &location);
        require(mpfr_number_p(location.view.re) && mpfr_number_p(location.view.im) &&
                    isfinite(magnitude_log2(location.view.zoom) + location.view.matrix.xx),
                "every moment has a view", "");
    }
    location_clear(&location);
    timeline_close(&timeline);
}

static void check_saved_tour(Tour *tour)
{
    Error error = {0};
    char *first = tour_to_text(tour, NULL, &error);
    require(first && tour_from_text(tour, first, strlen(first), NULL, &error), "a saved tour opens",
            error.text);
    char *second = tour_to_text(tour, NULL, &error);
    require(second && strcmp(first, second) == 0, "a tour survives saving", first);
    free(first);
    free(second);
}

// The files that it names are left unread.
void fuzz_tour(const uint8_t *data, size_t size)
{
    Error error = {0};
    char *text = text_decode((const char *)data, size, &error);
    bool is_slow = text && is_very_deep(text);
    free(text);
    if (is_slow)
        return;
    Tour tour = {0};
    if (!tour_from_text(&tour, (const char *)data, size, NULL, &error)) {
        check_error(&error);
        return;
    }
    if (tour.count > 0)
        check_timeline(&tour);
    check_saved_tour(&tour);
    tour_clear(&tour);
}
