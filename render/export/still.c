// A still picture. Its bands go straight into the file, or into the work folder while that keeps them; the
// file then takes those at the end.
#include "render/base/log.h"
#include "render/export/export_context.h"
#include "render/export/recolour.h"
#include "render/formats/photo.h"
#include "render/formats/picture_writer.h"

enum { BAND_PIXELS = 1 << 19, WINDOW_BYTES = 192 << 20, MAX_WINDOW = 256 };

typedef struct Still {
    ExportContext export_context;
    ExrFile *raw; // NULL unless recolouring
    Raster raster;
    BandPlan band_plan;
    int all_bands;
    int pieces_a_band;
    Piece *stored; // one band's, from the work folder
    Writer writer;
    bool is_writing;
} Still;

static bool choose_kind(const ExportRequest *request, PixelKind *kind, Error *error)
{
    if (path_is_photo(request->path))
        *kind = request->bits == 16 ? PIXELS_RGB16 : PIXELS_RGB8;
    else if (path_has_extension(request->path, ".npy"))
        *kind = PIXELS_COUNTS;
    else if (path_has_extension(request->path, ".exr"))
        *kind = PIXELS_EXR;
    else
        return error_set(error, ERROR_BAD_INPUT, "cannot tell the format of %s: use .png, .jpg, .exr or .npy",
                         request->path);
    return *kind != PIXELS_EXR || MANDELSCOPE_EXR || error_set(error, ERROR_BAD_INPUT, EXR_MISSING_TEXT);
}

// Once the size is known.
static bool check_print(ExportRequest *request, PixelKind kind, Error *error)
{
    if (request->dpi < 0 || request->dpi > EXPORT_MAX_DPI || request->quality < 0 || request->quality > 100)
        return error_set(error, ERROR_BAD_INPUT,
                         "the DPI must be from 1 to %d, and the quality from 1 to 100", EXPORT_MAX_DPI);
    if (request->dpi && kind == PIXELS_COUNTS)
        return error_set(error, ERROR_BAD_INPUT, "a .npy cannot record a DPI");
    if (!path_is_jpeg(request->path))
        return !request->quality || error_set(error, ERROR_BAD_INPUT, "a quality is for .jpg only");
    request->quality = request->quality ? request->quality : EXPORT_DEFAULT_QUALITY;
    return SDL_max(request->width, request->height) <= JPEG_MAX_SIDE ||
           error_set(error, ERROR_BAD_INPUT, "a JPEG has at most %d pixels a side: use .png", JPEG_MAX_SIDE);
}

// Whether the file has the angle, averages, traps and cycle that the colours read. Distances are left out of
// this, since shading does without them.
static bool raw_serves(const ExrFacts *facts, const Colouring *colouring)
{
    if (!features_include(facts->features | FEATURE_DISTANCE, colouring_features(colouring)))
        return false;
    if (!has_statistics(colouring_features(colouring)))
        return true;
    Location saved;
    location_init(&saved);
    Error ignored;
    bool serves = facts->location_text && location_from_text(&saved, facts->location_text, &ignored) &&
                  colouring_suits_statistics(colouring, colouring_statistics(&saved.colouring));
    location_clear(&saved);
    return serves;
}

static bool open_raw(Still *still, Error *error)
{
    ExportRequest *request = &still->export_context.request;
    if (request->shard.count > 0 || request->work_folder)
        return error_set(error, ERROR_BAD_INPUT, "recolouring takes no shards and no work folder");
    still->raw = exr_file_open(request->raw_path, error);
    if (!still->raw)
        return false;
    const ExrFacts *facts = exr_file_facts(still->raw);
    if (!facts->has_counts)
        return error_set(error, ERROR_BAD_INPUT, "%s has no raw channel N to colour", request->raw_path);
    request->width = facts->width;
    request->height = facts->height;
    request->samples = 1;
    Colouring *colouring = &still->export_context.location.colouring;
    if (raw_serves(facts, colouring))
        return colouring_is_fitted(colouring) || recolour_fit(still->raw, colouring, error);
    log_notice("%s lacks channels that these colours read, so the picture is computed again",
               request->raw_path);
    exr_file_close(still->raw);
    still->raw = NULL;
    request->raw_path = NULL;
    return true;
}

static int choose_band_rows(const Still *still)
{
    const ExportRequest *request = &still->export_context.request;
    int chunk_rows = still->raw ? exr_file_facts(still->raw)->chunk_rows : 1;
    int unit = (PATCH_SIZE + chunk_rows - 1) / chunk_rows * chunk_rows;
    int wanted = request->band_rows > 0 ? request->band_rows : BAND_PIXELS / request->width;
    return SDL_min(SDL_max(wanted / unit, 1) * unit, request->height);
}

static void plan_band_plan(Still *still, PixelKind kind)
{
    const ExportContext *export_context = &still->export_context;
    uint64_t limit = export_context->location.limit;
    // An EXR's greatest value marks the interior.
    uint64_t narrow_limit = kind == PIXELS_EXR ? UINT32_MAX - EXR_COUNT_BIAS - 1 : UINT32_MAX;
    bool is_wide = limit > narrow_limit || (still->raw && exr_file_facts(still->raw)->is_wide);
    Features features = is_wide ? FEATURE_WIDE_COUNT : FEATURE_NONE;
    if (kind != PIXELS_COUNTS)
        features |= colouring_features(&export_context->location.colouring);
    PixelFormat format = pixel_format_make(kind, kind == PIXELS_EXR ? features | FEATURE_DISTANCE : features);
    still->raster = (Raster){export_context->request.width,
                             export_context->request.height,
                             format,
                             limit,
                             export_context->location_text,
                             export_context->request.dpi,
                             export_context->request.quality};
    still->band_plan.scene = export_context_scene(export_context);
    still->band_plan.colouring = &export_context->location.colouring;
    still->band_plan.format = format;
}

static bool plan(Still *still, Error *error)
{
    ExportContext *export_context = &still->export_context;
    BandPlan *band_plan = &still->band_plan;
    PixelKind kind = PIXELS_RGB8;
    if (!choose_kind(&export_context->request, &kind, error) ||
        (!export_context->request.discard && !export_check_path(export_context->request.path, error)) ||
        (export_context->request.raw_path && !open_raw(still, error)) ||
        !check_print(&export_context->request, kind, error))
        return false;
    export_context->needs_fit = kind != PIXELS_COUNTS;
    band_plan->passes = kind == PIXELS_COUNTS ? 1 : export_context->request.samples;
    band_plan->band_rows = choose_band_rows(still);
    char settings[64];
    snprintf(settings, sizeof settings, "still %d %d %d", (int)kind, band_plan->passes, band_plan->band_rows);
    if (export_context->request.quality)
        SDL_snprintf(settings + SDL_strlen(settings), sizeof " jpeg 100", " jpeg %d",
                     export_context->request.quality);
    if (!export_context_choose(export_context, settings, error))
        return false;
    plan_band_plan(still, kind);
    still->all_bands = (export_context->request.height + band_plan->band_rows - 1) / band_plan->band_rows;
    still->pieces_a_band = pieces_in(band_plan->band_rows);
    band_plan->bands = malloc((size_t)still->all_bands * sizeof *band_plan->bands);
    still->stored = calloc((size_t)still->pieces_a_band, sizeof *still->stored);
    if (!band_plan->bands || !still->stored)
        return error_no_memory(error, "the list of bands");
    return true;
}

// Shards take the bands in turn, which spreads the slow parts of the picture among them.
static bool list_missing_bands(Still *still, Error *error)
{
    const ExportContext *export_context = &still->export_context;
    Shard shard = export_context->request.shard.count > 0 ? export_context->request.shard : (Shard){0, 1};
    int found = 0;
    for (int band = shard.index; band < still->all_bands; band += shard.count) {
        if (export_context->folder.is_kept && !progress_report(export_context->progress, "checking parts",
                                                               (double)band / still->all_bands, error))
            return false;
        Error absent;
        if (export_context->folder.is_kept &&
            work_folder_load(&export_context->folder, band, still->stored, still->pieces_a_band, &absent))
            found++;
        else
            still->band_plan.bands[still->band_plan.band_count++] = band;
    }
    work_folder_tell_found(&export_context->folder, found, found + still->band_plan.band_count);
    return true;
}

static bool append(Still *still, const Piece *pieces, Error *error)
{
    if (!still->is_writing)
        still->is_writing =
            writer_open(&still->writer, still->export_context.request.path, &still->raster, error);
    return still->is_writing && writer_append(&still->writer, pieces, still->pieces_a_band, error);
}

static bool encode_piece(void *context, int item, int piece, const uint8_t *bytes, Piece *out, Error *error)
{
    const Still *still = context;
    return raster_encode(&still->raster, bytes,
                         band_plan_rows(&still->band_plan, still->band_plan.bands[item]), piece, out, error);
}

static bool deliver_band(void *context, int item, const uint8_t *bytes, const Piece *pieces, Error *error)
{
    (void)bytes;
    Still *still = context;
    if (still->export_context.request.discard)
        return true;
    if (work_folder_keeps(&still->export_context.folder))
        return work_folder_store(&still->export_context.folder, still->band_plan.bands[item], pieces,
                                 still->pieces_a_band, error);
    return append(still, pieces, error);
}

static bool make_bands(Still *still, Error *error)
{
    ExportContext *export_context = &still->export_context;
    BandPlan *band_plan = &still->band_plan;
    if (band_plan->band_count == 0)
        return true;
    if (!still->raw && !export_context_start_engine(export_context, error))
        return false;
    band_plan->reference = export_context->reference;
    int least_window = 2 * (still->raw ? 1 : worker_group_size(export_context->worker_group)) + 1;
    int window = (int)SDL_min(WINDOW_BYTES / band_plan_item_bytes(band_plan), MAX_WINDOW);
    PipelineSetup plan = {.count = band_plan->band_count,
                          .window = SDL_max(window, least_window),
                          .item_bytes = band_plan_item_bytes(band_plan),
                          .pieces = export_context->request.discard ? 0 : still->pieces_a_band,
                          .in_background = export_context->request.in_background,
                          .encode = encode_piece,
                          .deliver = deliver_band,
                          .context = still};
    OrderedPipeline *pipeline = pipeline_open(&plan, error);
    bool ok = pipeline &&
              (still->raw ? recolour_run(still->raw, band_plan, pipeline, export_context->progress, error)
                          : worker_group_run(export_context->worker_group, band_plan, pipeline,
                                             export_context->progress, "rendering", error));
    pipeline_close(pipeline);
    return ok;
}

static bool finish_file(Still *still, Error *error)
{
    ExportContext *export_context = &still->export_context;
    export_context_stop_engine(export_context); // while the disk catches up
    exr_file_close(still->raw);                 // which may be the output, and Windows replaces no open file
    still->raw = NULL;
    if (export_context->request.discard || export_context->request.shard.count > 0)
        return true;
    int bands_written =
        (still->writer.rows_written + still->band_plan.band_rows - 1) / still->band_plan.band_rows;
    for (int band = bands_written; band < still->all_bands; band++)
        if (!progress_report(export_context->progress, "joining parts", (double)band / still->all_bands,
                             error) ||
            !work_folder_load(&export_context->folder, band, still->stored, still->pieces_a_band, error) ||
            !append(still, still->stored, error))
            return false;
    if (!writer_commit(&still->writer, export_context->request.keep_existing, error))
        return false;
    SDL_strlcpy(export_context->report->path, still->writer.output.path, sizeof export_context->report->path);
    return true;
}

bool export_still(const ExportRequest *request, const Progress *progress, ExportReport *report, Error *error)
{
    Still still = {0};
    bool ok = export_context_begin(&still.export_context, request, progress, report, error) &&
              plan(&still, error) && list_missing_bands(&still, error) && make_bands(&still, error) &&
              finish_file(&still, error);
    writer_discard(&still.writer);
    for (int i = 0; still.stored && i < still.pieces_a_band; i++)
        free(still.stored[i].bytes);
    free(still.stored);
    free(still.band_plan.bands);
    exr_file_close(still.raw);
    return export_context_end(&still.export_context, ok);
}
