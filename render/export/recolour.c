#include "render/export/recolour.h"

#include "render/base/thread_pool.h"
#include "render/engine/survey.h"
#include "render/export/shading.h"

#define ACTIVITY "colouring"

// Some chunks of the file, side by side in memory.
typedef struct ExrRows {
    ExrFile *file;
    Queue cpu;
    SamplePlanes planes;
    int top;
    Error *errors; // one for each chunk
} ExrRows;

static int chunks_in(const ExrFacts *facts, int rows)
{
    return (rows + facts->chunk_rows - 1) / facts->chunk_rows;
}

static bool open_rows(ExrRows *rows_read, ExrFile *file, int rows, Error *error)
{
    const ExrFacts *facts = exr_file_facts(file);
    size_t count = (size_t)facts->width * (size_t)rows;
    *rows_read = (ExrRows){.file = file, .errors = calloc((size_t)chunks_in(facts, rows), sizeof(Error))};
    if (!rows_read->errors) {
        error_no_memory(error, "the EXR's rows");
        return false;
    }
    Device cpu;
    return device_open(&cpu, &(DeviceOptions){.ordinal = DEVICE_CPU}, error) &&
           queue_open(&rows_read->cpu, &cpu, PRIORITY_EXPORT, error) &&
           planes_create(&rows_read->cpu, count, FEATURE_ALL, MEMORY_DEVICE, &rows_read->planes, error);
}

static void close_rows(ExrRows *rows_read)
{
    queue_close(&rows_read->cpu);
    planes_destroy(&rows_read->cpu, MEMORY_DEVICE, &rows_read->planes);
    free(rows_read->errors);
}

static void read_chunk(void *context, int index)
{
    ExrRows *rows_read = context;
    const ExrFacts *facts = exr_file_facts(rows_read->file);
    int row = index * facts->chunk_rows;
    exr_file_read(rows_read->file, rows_read->top + row, &rows_read->planes,
                  (size_t)row * (size_t)facts->width, &rows_read->errors[index]);
}

static bool read_rows(ExrRows *rows_read, int top, int rows, Error *error)
{
    int chunks = chunks_in(exr_file_facts(rows_read->file), rows);
    rows_read->top = top;
    parallel_for(chunks, read_chunk, rows_read);
    for (int i = 0; i < chunks; i++) {
        if (rows_read->errors[i].kind != ERROR_NONE) {
            *error = rows_read->errors[i];
            return false;
        }
    }
    return true;
}

static int survey_place(int index, int size)
{
    return (int)((index + 0.5) * size / SURVEY_SIZE);
}

bool recolour_fit(ExrFile *file, Colouring *colouring, Error *error)
{
    const ExrFacts *facts = exr_file_facts(file);
    Survey *survey = malloc(sizeof *survey);
    if (!survey)
        return error_no_memory(error, "the survey");
    ExrRows rows_read;
    bool ok = open_rows(&rows_read, file, facts->chunk_rows, error);
    for (int j = 0; ok && j < SURVEY_SIZE; j++) {
        int y = survey_place(j, facts->height);
        int row = y % facts->chunk_rows;
        ok = (j > 0 && rows_read.top == y - row) || read_rows(&rows_read, y - row, 1, error);
        for (int i = 0; ok && i < SURVEY_SIZE; i++)
            survey->samples[j * SURVEY_SIZE + i] =
                sample_load(&rows_read.planes,
                            (size_t)row * (size_t)facts->width + (size_t)survey_place(i, facts->width));
    }
    if (ok)
        colouring_fit(colouring, survey->samples, SDL_arraysize(survey->samples), facts->height);
    close_rows(&rows_read);
    free(survey);
    return ok;
}

static bool colour_band(ExrRows *rows_read, const BandPlan *band_plan, OrderedPipeline *pipeline, int item,
                        const Rgb *table, Error *error)
{
    int band = band_plan->bands[item];
    if (!read_rows(rows_read, band * band_plan->band_rows, band_plan_rows(band_plan, band), error))
        return false;
    HostBuffer *buffer = pipeline_reserve(pipeline, item);
    if (!buffer)
        return pipeline_is_sound(pipeline, error);
    Shading job = band_plan_shading(band_plan, band, buffer->bytes);
    job.table = table;
    job.planes = rows_read->planes;
    if (!shading_run(&rows_read->cpu, &job, error))
        return false;
    pipeline_submit(pipeline, item);
    return true;
}

bool recolour_run(ExrFile *file, const BandPlan *band_plan, OrderedPipeline *pipeline,
                  const Progress *progress, Error *error)
{
    ExrRows rows_read;
    bool ok = open_rows(&rows_read, file, band_plan->band_rows, error);
    Rgb *table = ok ? shading_upload_table(&rows_read.cpu, band_plan->colouring, error) : NULL;
    ok = table != NULL;
    for (int item = 0; ok && item < band_plan->band_count; item++)
        ok = progress_report(progress, ACTIVITY, (double)item / band_plan->band_count, error) &&
             colour_band(&rows_read, band_plan, pipeline, item, table, error);
    queue_release(&rows_read.cpu, table, MEMORY_DEVICE);
    close_rows(&rows_read);
    return ok && pipeline_wait(pipeline, progress, ACTIVITY, error);
}
