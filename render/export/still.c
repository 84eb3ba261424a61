// A still picture. Its bands go straight into the file, or into the work folder while that keeps them; the
// file then takes those at the end.
#include "render/export/recolour.h"
#include "render/export/export_context.h"
#include "render/formats/picture_writer.h"

enum { BAND_PIXELS = 1 << 19, WINDOW_BYTES = 192 << 20, MAX_WINDOW = 256 };

typedef struct Still {
    Run run;
    ExrFile *raw; // NULL unless recolouring
    Raster raster;
    Sheet sheet;
    int all_bands;
    int pieces_a_band;
    Piece *stored; // one band's, from the work folder
    Writer writer;
    bool is_writing;
} Still;

static bool choose_kind(const ExportRequest *request, PixelKind *kind, Error *error)
{
    if (path_has_extension(request->path, ".png"))
        *kind = request->bits == 16 ? PIXELS_RGB16 : PIXELS_RGB8;
    else if (path_has_extension(request->path, ".npy"))
        *kind = PIXELS_COUNTS;
    else if (path_has_extension(request->path, ".exr"))
        *kind = PIXELS_EXR;
    else
        return error_set(error, ERROR_BAD_INPUT, "cannot tell the format of %s: use .png, .exr or .npy",
                         request->path);
    return *kind != PIXELS_EXR || MANDELSCOPE_EXR || error_set(error, ERROR_BAD_INPUT, EXR_MISSING_TEXT);
}

static bool open_raw(Still *still, Error *error)
{
    ExportRequest *request = &still->run.request;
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
    Location *location = &still->run.location;
    return location->colouring.fit.base || recolour_fit(still->raw, &location->colouring.fit, error);
}

static int choose_band_rows(const Still *still)
{
    const ExportRequest *request = &still->run.request;
    int unit = SDL_max(PATCH_SIZE, still->raw ? exr_file_facts(still->raw)->chunk_rows : 1);
    int wanted = request->band_rows > 0 ? request->band_rows : BAND_PIXELS / request->width;
    return SDL_min(SDL_max(wanted / unit, 1) * unit, request->height);
}

static void plan_sheet(Still *still, PixelKind kind)
{
    const Run *run = &still->run;
    uint64_t limit = run->location.limit;
    // An EXR's greatest value marks the interior.
    uint64_t narrow_limit = kind == PIXELS_EXR ? UINT32_MAX - EXR_COUNT_BIAS - 1 : UINT32_MAX;
    PixelFormat format = {kind, limit > narrow_limit || (still->raw && exr_file_facts(still->raw)->is_wide),
                          kind == PIXELS_EXR ||
                              (kind != PIXELS_COUNTS && colouring_needs_distance(&run->location.colouring))};
    still->raster = (Raster){run->request.width, run->request.height, format, limit, run->location_text};
    still->sheet.scene = run_scene(run);
    still->sheet.colouring = &run->location.colouring;
    still->sheet.format = format;
}

static bool plan(Still *still, Error *error)
{
    Run *run = &still->run;
    Sheet *sheet = &still->sheet;
    PixelKind kind = PIXELS_RGB8;
    if (!choose_kind(&run->request, &kind, error) ||
        (!run->request.discard && !run_check_path(run->request.path, error)) ||
        (run->request.raw_path && !open_raw(still, error)))
        return false;
    run->needs_fit = kind != PIXELS_COUNTS;
    sheet->passes = kind == PIXELS_COUNTS ? 1 : run->request.samples;
    sheet->band_rows = choose_band_rows(still);
    char settings[64];
    snprintf(settings, sizeof settings, "still %d %d %d", (int)kind, sheet->passes, sheet->band_rows);
    if (!run_choose(run, settings, error))
        return false;
    plan_sheet(still, kind);
    still->all_bands = (run->request.height + sheet->band_rows - 1) / sheet->band_rows;
    still->pieces_a_band = pieces_in(sheet->band_rows);
    sheet->bands = malloc((size_t)still->all_bands * sizeof *sheet->bands);
    still->stored = calloc((size_t)still->pieces_a_band, sizeof *still->stored);
    if (!sheet->bands || !still->stored)
        return error_no_memory(error, "the list of bands");
    return true;
}

// Shards take the bands in turn, which spreads the slow parts of the picture among them.
static bool list_missing_bands(Still *still, Error *error)
{
    const Run *run = &still->run;
    Shard shard = run->request.shard.count > 0 ? run->request.shard : (Shard){0, 1};
    int found = 0;
    for (int band = shard.index; band < still->all_bands; band += shard.count) {
        if (run->folder.is_kept &&
            !progress_report(run->progress, "checking parts", (double)band / still->all_bands, error))
            return false;
        Error absent;
        if (run->folder.is_kept &&
            work_folder_load(&run->folder, band, still->stored, still->pieces_a_band, &absent))
            found++;
        else
            still->sheet.bands[still->sheet.band_count++] = band;
    }
    work_folder_tell_found(&run->folder, found, found + still->sheet.band_count);
    return true;
}

static bool append(Still *still, const Piece *pieces, Error *error)
{
    if (!still->is_writing)
        still->is_writing = writer_open(&still->writer, still->run.request.path, &still->raster, error);
    return still->is_writing && writer_append(&still->writer, pieces, still->pieces_a_band, error);
}

static bool encode_piece(void *context, int item, int piece, const uint8_t *bytes, Piece *out, Error *error)
{
    const Still *still = context;
    return raster_encode(&still->raster, bytes, sheet_rows(&still->sheet, still->sheet.bands[item]), piece,
                         out, error);
}

static bool deliver_band(void *context, int item, const uint8_t *bytes, const Piece *pieces, Error *error)
{
    (void)bytes;
    Still *still = context;
    if (still->run.request.discard)
        return true;
    if (work_folder_keeps(&still->run.folder))
        return work_folder_store(&still->run.folder, still->sheet.bands[item], pieces, still->pieces_a_band,
                                 error);
    return append(still, pieces, error);
}

static bool make_bands(Still *still, Error *error)
{
    Run *run = &still->run;
    Sheet *sheet = &still->sheet;
    if (sheet->band_count == 0)
        return true;
    if (!still->raw && !run_start_engine(run, error))
        return false;
    sheet->reference = run->reference;
    int least_window = 2 * (still->raw ? 1 : crew_size(run->crew)) + 1;
    int window = (int)SDL_min(WINDOW_BYTES / sheet_item_bytes(sheet), MAX_WINDOW);
    ConveyorPlan plan = {.count = sheet->band_count,
                         .window = SDL_max(window, least_window),
                         .item_bytes = sheet_item_bytes(sheet),
                         .pieces = run->request.discard ? 0 : still->pieces_a_band,
                         .in_background = run->request.in_background,
                         .encode = encode_piece,
                         .deliver = deliver_band,
                         .context = still};
    Conveyor *conveyor = conveyor_open(&plan, error);
    bool ok =
        conveyor && (still->raw ? recolour_run(still->raw, sheet, conveyor, run->progress, error)
                                : crew_run(run->crew, sheet, conveyor, run->progress, "rendering", error));
    conveyor_close(conveyor);
    return ok;
}

static bool finish_file(Still *still, Error *error)
{
    Run *run = &still->run;
    run_stop_engine(run);       // while the disk catches up
    exr_file_close(still->raw); // which may be the output, and Windows replaces no open file
    still->raw = NULL;
    if (run->request.discard || run->request.shard.count > 0)
        return true;
    int bands_written = (still->writer.rows_written + still->sheet.band_rows - 1) / still->sheet.band_rows;
    for (int band = bands_written; band < still->all_bands; band++)
        if (!progress_report(run->progress, "joining parts", (double)band / still->all_bands, error) ||
            !work_folder_load(&run->folder, band, still->stored, still->pieces_a_band, error) ||
            !append(still, still->stored, error))
            return false;
    if (!writer_commit(&still->writer, run->request.keep_existing, error))
        return false;
    SDL_strlcpy(run->report->path, still->writer.output.path, sizeof run->report->path);
    return true;
}

bool export_still(const ExportRequest *request, const Progress *progress, ExportReport *report, Error *error)
{
    Still still = {0};
    bool ok = run_begin(&still.run, request, progress, report, error) && plan(&still, error) &&
              list_missing_bands(&still, error) && make_bands(&still, error) && finish_file(&still, error);
    writer_discard(&still.writer);
    for (int i = 0; still.stored && i < still.pieces_a_band; i++)
        free(still.stored[i].bytes);
    free(still.stored);
    free(still.sheet.bands);
    exr_file_close(still.raw);
    return run_end(&still.run, ok);
}
