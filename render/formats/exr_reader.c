#include "render/formats/exr_reader.h"

#include "render/base/file.h"
#include "render/formats/pixel_layout.h"
#include "render/view/scene.h"

#include <stdlib.h>
#include <string.h>

#if MANDELSCOPE_EXR
#include <float.h>
#include <math.h>
#include <openexr.h>

enum { MAX_CHUNK_BYTES = 1 << 30 };

struct ExrFile {
    exr_context_t context;
    ExrFacts facts;
    int first_row;
    int tile_width; // 0 for scan lines
    int32_t bias;
    bool is_kalles_fraktalers; // its counts are one lower than ours, and its DEY points up
    char path[PATH_CAPACITY];
};

static void stay_quiet(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context, (void)code, (void)message;
}

static bool check(const ExrFile *file, exr_result_t result, Error *error)
{
    return result == EXR_ERR_SUCCESS || error_set(error, ERROR_BAD_INPUT, "cannot read %s as an EXR: %s",
                                                  file->path, exr_get_default_error_message(result));
}

static bool has_words(const exr_attr_chlist_t *channels, const char *name)
{
    for (int i = 0; i < channels->num_channels; i++)
        if (strcmp(channels->entries[i].name.str, name) == 0)
            return channels->entries[i].pixel_type == EXR_PIXEL_UINT;
    return false;
}

static Features features_of(const exr_attr_chlist_t *channels)
{
#define AS_FEATURE_IF_NAMED(member, exr_name, type, feature) \
    features |= strcmp(channels->entries[i].name.str, exr_name) == 0 ? (feature) : 0;
    Features features = FEATURE_NONE;
    for (int i = 0; i < channels->num_channels; i++) {
        VALUE_CHANNELS(AS_FEATURE_IF_NAMED)
    }
    return features;
}

static bool is_subsampled(const exr_attr_chlist_t *channels)
{
    for (int i = 0; i < channels->num_channels; i++)
        if (channels->entries[i].x_sampling != 1 || channels->entries[i].y_sampling != 1)
            return true;
    return false;
}

static const char *find_text(const ExrFile *file, const char *name)
{
    const char *text = NULL;
    int32_t length = 0;
    return exr_attr_get_string(file->context, 0, name, &length, &text) == EXR_ERR_SUCCESS ? text : NULL;
}

static bool read_facts(ExrFile *file, Error *error)
{
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_attr_box2i_t box = {0};
    const exr_attr_chlist_t *channels = NULL;
    uint64_t chunk_bytes = 0;
    ExrFacts *facts = &file->facts;
    if (!check(file, exr_get_storage(file->context, 0, &storage), error) ||
        !check(file, exr_get_data_window(file->context, 0, &box), error) ||
        !check(file, exr_get_channels(file->context, 0, &channels), error))
        return false;
    bool is_tiled = storage == EXR_STORAGE_TILED;
    if ((storage != EXR_STORAGE_SCANLINE && !is_tiled) || is_subsampled(channels))
        return error_set(error, ERROR_BAD_INPUT, "%s is deep or subsampled, not plain scan lines or tiles",
                         file->path);
    if (!check(file,
               is_tiled ? exr_get_tile_sizes(file->context, 0, 0, 0, &file->tile_width, &facts->chunk_rows)
                        : exr_get_scanlines_per_chunk(file->context, 0, &facts->chunk_rows),
               error) ||
        !check(file, exr_get_chunk_unpacked_size(file->context, 0, &chunk_bytes), error))
        return false;
    if (chunk_bytes > MAX_CHUNK_BYTES)
        return error_set(error, ERROR_BAD_INPUT, "%s has chunks of more than 1 GiB", file->path);

    file->first_row = box.min.y;
    facts->width = box.max.x - box.min.x + 1;
    facts->height = box.max.y - box.min.y + 1;
    facts->is_wide = has_words(channels, "N0") && has_words(channels, "N1");
    facts->has_counts = facts->is_wide || has_words(channels, "N");
    facts->features = features_of(channels);
    facts->location_text = find_text(file, EXR_KFR_NAME);
    file->is_kalles_fraktalers = facts->location_text && !strstr(facts->location_text, "MandelscopeFormat");
    if (!facts->location_text)
        facts->location_text = find_text(file, "Fraktaler3");
    if (exr_attr_get_int(file->context, 0, EXR_BIAS_NAME, &file->bias) != EXR_ERR_SUCCESS || file->bias < 0)
        file->bias = 0;
    return true;
}

ExrFile *exr_file_open(const char *path, Error *error)
{
    FILE *stream = file_open(path, error); // for its clearer messages
    if (!stream)
        return NULL;
    fclose(stream);
    ExrFile *file = calloc(1, sizeof *file);
    if (!file) {
        error_no_memory(error, "an EXR's header");
        return NULL;
    }
    SDL_strlcpy(file->path, path, sizeof file->path);
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = stay_quiet;
    setup.max_image_width = setup.max_image_height = SCENE_MAX_SIDE;
    if (check(file, exr_start_read(&file->context, path, &setup), error) && read_facts(file, error))
        return file;
    exr_file_close(file);
    return NULL;
}

void exr_file_close(ExrFile *file)
{
    if (file && file->context)
        exr_finish(&file->context);
    free(file);
}

const ExrFacts *exr_file_facts(const ExrFile *file)
{
    return &file->facts;
}

// Tells the decoder where a channel goes, if anywhere.
static void route_channel(const ExrFile *file, exr_coding_channel_info_t *channel, const SamplePlanes *planes,
                          size_t first)
{
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = 4;
    channel->user_pixel_stride = 4;
    channel->decode_to_ptr = NULL;
    Features features = file->facts.is_wide ? FEATURE_ALL : ~FEATURE_WIDE_COUNT;
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        if (features_have_channel(features, i) &&
            strcmp(channel->channel_name, exr_channel_name(i, features)) == 0) {
            channel->decode_to_ptr = (uint8_t *)((uint32_t *)planes->of_channel[i] + first);
            channel->user_data_type = channel_is_count(i) ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT;
        }
    }
    channel->user_line_stride = channel->user_pixel_stride * file->facts.width;
}

static Sample sample_from_channels(const ExrFile *file, Sample sample)
{
    uint64_t bias = (uint64_t)file->bias;
    // A feature with a value that is not finite counts as absent.
#define AS_BROKEN_FEATURE(member, exr_name, type, feature) broken |= isfinite(sample.member) ? 0 : (feature);
#define AS_CLEARING(member, exr_name, type, feature) sample.member = broken & (feature) ? 0 : sample.member;
    Features broken = FEATURE_NONE;
    VALUE_CHANNELS(AS_BROKEN_FEATURE)
    VALUE_CHANNELS(AS_CLEARING)
    if (sample.count == 0 || sample.count == (file->facts.is_wide ? UINT64_MAX : UINT32_MAX))
        return (Sample){.fraction = FRACTION_AT_LIMIT,
                        .period = sample.period,
                        .multiplier = sample.multiplier,
                        .inside_distance = sample.inside_distance};
    if (file->is_kalles_fraktalers) {
        sample.count++;
        sample.distance_y = -sample.distance_y;
    }
    sample.count = sample.count > bias ? sample.count - bias : 1;
    sample.fraction = sample.fraction > 0 ? fminf(sample.fraction, 1) : FLT_MIN;
    return sample;
}

// Of a tiled file with several levels, it takes the largest.
static bool decode_chunk(ExrFile *file, int left, int top, const SamplePlanes *planes, size_t first,
                         Error *error)
{
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t found = file->tile_width
                             ? exr_read_tile_chunk_info(file->context, 0, left / file->tile_width,
                                                        top / file->facts.chunk_rows, 0, 0, &chunk)
                             : exr_read_scanline_chunk_info(file->context, 0, file->first_row + top, &chunk);
    if (!check(file, found, error))
        return false;
    if (chunk.width > file->facts.width - left ||
        chunk.height > SDL_min(file->facts.chunk_rows, file->facts.height - top))
        return check(file, EXR_ERR_BAD_CHUNK_LEADER, error);
    if (!check(file, exr_decoding_initialize(file->context, 0, &chunk, &decoder), error))
        return false;
    for (int i = 0; i < decoder.channel_count; i++)
        route_channel(file, &decoder.channels[i], planes, first);
    bool ok = check(file, exr_decoding_choose_default_routines(file->context, 0, &decoder), error) &&
              check(file, exr_decoding_run(file->context, 0, &decoder), error);
    exr_decoding_destroy(file->context, &decoder);
    return ok;
}

bool exr_file_read(ExrFile *file, int top, const SamplePlanes *planes, size_t first, Error *error)
{
    size_t end =
        first + (size_t)file->facts.width * (size_t)SDL_min(file->facts.chunk_rows, file->facts.height - top);
    for (size_t i = first; i < end; i++) // for the channels that the file lacks
        sample_store(planes, i, (Sample){0});

    bool ok = true;
    int width = file->tile_width ? file->tile_width : file->facts.width;
    for (int left = 0; ok && left < file->facts.width; left += width)
        ok = decode_chunk(file, left, top, planes, first + (size_t)left, error);
    for (size_t i = first; ok && i < end; i++)
        sample_store(planes, i, sample_from_channels(file, sample_load(planes, i)));
    return ok;
}

#else

// No file opens, so the other functions are never reached with one.
ExrFile *exr_file_open(const char *path, Error *error)
{
    error_set(error, ERROR_BAD_INPUT, "%s: " EXR_MISSING_TEXT, path);
    return NULL;
}

void exr_file_close(ExrFile *file)
{
    (void)file;
}

const ExrFacts *exr_file_facts(const ExrFile *file)
{
    (void)file;
    return NULL;
}

bool exr_file_read(ExrFile *file, int top, const SamplePlanes *planes, size_t first, Error *error)
{
    (void)file, (void)top, (void)planes, (void)first;
    return error_set(error, ERROR_BAD_INPUT, EXR_MISSING_TEXT);
}

#endif

char *exr_file_read_location(const char *path, size_t *size, Error *error)
{
    ExrFile *file = exr_file_open(path, error);
    if (!file)
        return NULL;
    const char *text = exr_file_facts(file)->location_text;
    *size = text ? strlen(text) : 0;
    char *copy = text ? malloc(*size + 1) : NULL;
    if (copy)
        memcpy(copy, text, *size + 1);
    else if (text)
        error_no_memory(error, "the EXR's location");
    else
        error_set(error, ERROR_BAD_INPUT, "%s: this EXR holds no location", path);
    exr_file_close(file);
    return copy;
}
