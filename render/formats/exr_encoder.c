// Scan-line OpenEXR with Kalles Fraktaler's raw channels. The library lays out the file; the ZIP chunks are
// compressed here, because they are made apart from it, even by other processes.
#include "render/formats/compress.h"
#include "render/formats/exr_reader.h"
#include "render/formats/picture_writer.h"

#if MANDELSCOPE_EXR
#include <inttypes.h>
#include <openexr.h>
#include <string.h>

typedef struct ExrState {
    exr_context_t context;
    Output *output;
    uint64_t position;
    Error write_failure;
} ExrState;

// ZIP's preparation: the even bytes, then the odd ones, each as its difference from the one before.
static void predict(const uint8_t *bytes, size_t size, uint8_t *restrict out)
{
    size_t half = size / 2;
    out[0] = bytes[0];
    out[half] = (uint8_t)(bytes[1] - bytes[size - 2] + 128);
    for (size_t i = 1; i < half; i++) {
        out[i] = (uint8_t)(bytes[2 * i] - bytes[2 * i - 2] + 128);
        out[half + i] = (uint8_t)(bytes[2 * i + 1] - bytes[2 * i - 1] + 128);
    }
}

static bool encode(const Raster *raster, const uint8_t *rows, int row_count, Piece *piece, Error *error)
{
    size_t size = (size_t)row_count * raster_row_bytes(raster);
    uint8_t *predicted = malloc(size);
    if (!predicted)
        return error_no_memory(error, "the EXR's compressor");
    predict(rows, size, predicted);
    bool ok = compress_piece(piece, 0, predicted, size, FRAMING_ZLIB, error);
    free(predicted);
    if (ok && piece->size >= size) { // a chunk that does not shrink is stored as it is
        memcpy(piece->bytes, rows, size);
        piece->size = size;
    }
    return ok;
}

static int64_t write_at(exr_const_context_t context, void *data, const void *bytes, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    ExrState *state = data;
    if (offset != state->position && !platform_seek(state->output->stream, offset)) {
        file_write_failed(state->output->path, &state->write_failure);
        return -1;
    }
    state->position = offset + size;
    return output_write(state->output, bytes, (size_t)size, &state->write_failure) ? (int64_t)size : -1;
}

static bool check(const Writer *writer, exr_result_t result, Error *error)
{
    const ExrState *state = writer->state;
    if (state->write_failure.kind != ERROR_NONE) {
        *error = state->write_failure;
        return false;
    }
    return result == EXR_ERR_SUCCESS || error_set(error, ERROR_RUNNING, "cannot write %s: %s",
                                                  writer->output.path, exr_get_default_error_message(result));
}

static exr_result_t add_channel(exr_context_t context, const char *name, exr_pixel_type_t type)
{
    return exr_add_channel(context, 0, name, type, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
}

static exr_result_t add_channels(exr_context_t context, Features features)
{
    exr_result_t result = EXR_ERR_SUCCESS;
    for (int i = 0; i < 3 && result == EXR_ERR_SUCCESS; i++)
        result = add_channel(context, exr_colour_names[i], EXR_PIXEL_HALF);
    for (int i = 0; i < CHANNEL_COUNT && result == EXR_ERR_SUCCESS; i++)
        if (features_have_channel(features, i))
            result = add_channel(context, exr_channel_name(i, features),
                                 channel_is_count(i) ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT);
    return result;
}

static exr_result_t add_limit(exr_context_t context, uint64_t limit)
{
    if (limit <= INT32_MAX - EXR_COUNT_BIAS)
        return exr_attr_set_int(context, 0, EXR_LIMIT_NAME, (int32_t)limit);
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, limit);
    return exr_attr_set_string(context, 0, EXR_LIMIT_NAME, text);
}

static void stay_quiet(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context, (void)code, (void)message;
}

static bool begin(Writer *writer, Error *error)
{
    const Raster *raster = &writer->raster;
    ExrState *state = writer->state = calloc(1, sizeof *state);
    if (!state)
        return error_no_memory(error, "the EXR's header");
    state->output = &writer->output;
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = state;
    setup.write_fn = write_at;
    setup.error_handler_fn = stay_quiet;
    if (!check(writer,
               exr_start_write(&state->context, writer->output.aside, EXR_WRITE_FILE_DIRECTLY, &setup),
               error))
        return false;
    exr_context_t context = state->context;
    int part = 0;
    return check(writer, exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part), error) &&
           check(writer,
                 exr_initialize_required_attr_simple(context, 0, raster->width, raster->height,
                                                     EXR_COMPRESSION_ZIP),
                 error) &&
           check(writer, add_channels(context, raster->format.features), error) &&
           check(writer, add_limit(context, raster->limit), error) &&
           check(writer, exr_attr_set_int(context, 0, EXR_BIAS_NAME, EXR_COUNT_BIAS), error) &&
           check(writer, exr_attr_set_string(context, 0, EXR_KFR_NAME, raster->location_text), error) &&
           (!raster->dpi ||
            check(writer, exr_attr_set_float(context, 0, "xDensity", (float)raster->dpi), error)) &&
           check(writer, exr_write_header(context), error);
}

static bool append(Writer *writer, const Piece *piece, int row_count, Error *error)
{
    (void)row_count;
    const ExrState *state = writer->state;
    return check(writer,
                 exr_write_scanline_chunk(state->context, 0, writer->rows_written, piece->bytes, piece->size),
                 error);
}

static bool end(Writer *writer, Error *error)
{
    ExrState *state = writer->state;
    return check(writer, exr_finish(&state->context), error);
}

static void release(Writer *writer)
{
    ExrState *state = writer->state;
    if (state->context)
        exr_finish(&state->context);
    free(state);
    writer->state = NULL;
}

const Encoder exr_encoder = {encode, begin, append, end, release};

#else

static bool begin(Writer *writer, Error *error)
{
    (void)writer;
    return error_set(error, ERROR_BAD_INPUT, EXR_MISSING_TEXT);
}

const Encoder exr_encoder = {.begin = begin};

#endif
