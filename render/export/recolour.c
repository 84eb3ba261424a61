#include "render/export/recolour.h"

#include "render/base/parallel.h"
#include "render/engine/survey.h"

#define STAGE "colouring"

// Some chunks of the file, side by side in memory.
typedef struct Reading {
    ExrFile *file;
    SamplePlanes planes;
    int top;
    Error *errors; // one for each chunk
} Reading;

static int chunks_in(const ExrFacts *facts, int rows)
{
    return (rows + facts->chunk_rows - 1) / facts->chunk_rows;
}

static bool open_reading(Reading *reading, ExrFile *file, int rows, Error *error)
{
    const ExrFacts *facts = exr_file_facts(file);
    size_t count = (size_t)facts->width * (size_t)rows;
    SamplePlanes planes = {calloc(count, sizeof(uint32_t)), calloc(count, sizeof(uint32_t)),
                           calloc(count, sizeof(float)), calloc(count, 2 * sizeof(float))};
    *reading = (Reading){file, planes, 0, calloc((size_t)chunks_in(facts, rows), sizeof(Error))};
    if (planes.count && planes.count_high && planes.fraction && planes.distance && reading->errors)
        return true;
    error_no_memory(error, "the EXR's rows");
    return false;
}

static void close_reading(Reading *reading)
{
    free(reading->planes.count);
    free(reading->planes.count_high);
    free(reading->planes.fraction);
    free(reading->planes.distance);
    free(reading->errors);
}

static void read_chunk(void *context, int index)
{
    Reading *reading = context;
    const ExrFacts *facts = exr_file_facts(reading->file);
    int row = index * facts->chunk_rows;
    exr_file_read(reading->file, reading->top + row, &reading->planes, (size_t)row * (size_t)facts->width,
                  &reading->errors[index]);
}

static bool read_rows(Reading *reading, int top, int rows, Error *error)
{
    int chunks = chunks_in(exr_file_facts(reading->file), rows);
    reading->top = top;
    parallel_for(chunks, read_chunk, reading);
    for (int i = 0; i < chunks; i++) {
        if (reading->errors[i].kind != ERROR_NONE) {
            *error = reading->errors[i];
            return false;
        }
    }
    return true;
}

static int survey_place(int index, int size)
{
    return (int)((index + 0.5) * size / SURVEY_SIZE);
}

bool recolour_fit(ExrFile *file, ColourFit *fit, Error *error)
{
    const ExrFacts *facts = exr_file_facts(file);
    Survey *survey = malloc(sizeof *survey);
    if (!survey)
        return error_no_memory(error, "the survey");
    Reading reading;
    bool ok = open_reading(&reading, file, facts->chunk_rows, error);
    for (int j = 0; ok && j < SURVEY_SIZE; j++) {
        int y = survey_place(j, facts->height);
        int row = y % facts->chunk_rows;
        ok = (j > 0 && reading.top == y - row) || read_rows(&reading, y - row, 1, error);
        for (int i = 0; ok && i < SURVEY_SIZE; i++)
            survey->samples[j * SURVEY_SIZE + i] = sample_load(
                &reading.planes, (size_t)row * (size_t)facts->width + (size_t)survey_place(i, facts->width));
    }
    if (ok)
        colour_fit_take(survey->samples, SDL_arraysize(survey->samples), fit);
    close_reading(&reading);
    free(survey);
    return ok;
}

static bool colour_band(Reading *reading, const Sheet *sheet, Conveyor *conveyor, int item, Processor *cpu,
                        const Rgb *table, Error *error)
{
    int band = sheet->bands[item];
    if (!read_rows(reading, band * sheet->band_rows, sheet_rows(sheet, band), error))
        return false;
    HostBuffer *buffer = conveyor_reserve(conveyor, item);
    if (!buffer)
        return conveyor_is_sound(conveyor, error);
    Shading job = sheet_shading(sheet, band, buffer->bytes);
    job.table = table;
    job.planes = reading->planes;
    if (!processor_shade(cpu, &job, error))
        return false;
    conveyor_submit(conveyor, item);
    return true;
}

bool recolour_run(ExrFile *file, const Sheet *sheet, Conveyor *conveyor, const Progress *progress,
                  Error *error)
{
    Processor cpu = {.device = DEVICE_CPU};
    Reading reading;
    bool ok = open_reading(&reading, file, sheet->band_rows, error);
    Rgb *table = ok ? processor_bake(&cpu, &sheet->colouring->palette, error) : NULL;
    ok = table != NULL;
    for (int item = 0; ok && item < sheet->band_count; item++)
        ok = progress_report(progress, STAGE, (double)item / sheet->band_count, error) &&
             colour_band(&reading, sheet, conveyor, item, &cpu, table, error);
    processor_free(&cpu, table);
    close_reading(&reading);
    return ok && conveyor_wait(conveyor, progress, STAGE, error);
}
