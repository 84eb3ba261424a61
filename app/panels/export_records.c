#include "app/panels/export_records.h"

#include "render/base/file.h"
#include "render/base/log.h"
#include "render/formats/field.h"

#include <SDL_atomic.h>
#include <inttypes.h>
#include <limits.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define REQUEST_NAME "request.txt"
#define LOCATION_NAME "location.kfr"
#define TOUR_NAME "film" TOUR_EXTENSION
#define PARTS_NAME "parts"
#define VERSION_LINE "MandelscopeExport: 1\n"
#define PATH_KEY "Path: " // comes last and runs to the end, since a path may hold any byte

enum { REQUEST_MAX_BYTES = 1 << 16, SILENT_SECONDS = 3 * EXPORT_RECORD_REFRESH_SECONDS };

static const struct {
    const char *key;
    size_t offset;
    int most;
} numbers[] = {
    {"Video", offsetof(ExportRecord, kind), EXPORT_VIDEO},
    {"Width", offsetof(ExportRecord, width), INT_MAX},
    {"Height", offsetof(ExportRecord, height), INT_MAX},
    {"Samples", offsetof(ExportRecord, samples), INT_MAX},
    {"Bits", offsetof(ExportRecord, bits), INT_MAX},
    {"Dpi", offsetof(ExportRecord, dpi), EXPORT_MAX_DPI},
    {"Seconds", offsetof(ExportRecord, seconds), INT_MAX},
    {"Fps", offsetof(ExportRecord, fps), INT_MAX},
    {"Crf", offsetof(ExportRecord, crf), VIDEO_MAX_CRF},
    {"Codec", offsetof(ExportRecord, codec), CODEC_COUNT},
    {"Film", offsetof(ExportRecord, film), FILM_TOUR},
    {"Fp64", offsetof(ExportRecord, fp64), FP64_OFF},
    {"KeepExisting", offsetof(ExportRecord, keep_existing), 1},
    {"Running", offsetof(ExportRecord, is_running), 1},
    {"Percent", offsetof(ExportRecord, percent), 100},
};

// With "" for `file` it names a record's folder, and with "" for both the folder of all records.
static bool record_path(const char *name, const char *file, char path[PATH_CAPACITY], Error *error)
{
    if (!platform_user_folder(FOLDER_SETTINGS, path))
        return error_set(error, ERROR_RUNNING, "there is no folder for settings");
    return path_join(path, path, "exports", error) && (!*name || path_join(path, path, name, error)) &&
           (!*file || path_join(path, path, file, error));
}

// Takes and frees `text`, which is NULL if making it failed.
static bool store_text(const ExportRecord *record, const char *file, char *text, Error *error)
{
    char path[PATH_CAPACITY];
    bool ok =
        text && record_path(record->name, file, path, error) && file_write(path, text, strlen(text), error);
    free(text);
    return ok;
}

bool export_record_save_tour(const ExportRecord *record, const Tour *tour, Error *error)
{
    return record->film == FILM_ZOOM || store_text(record, TOUR_NAME, tour_to_text(tour, NULL, error), error);
}

bool export_record_load_tour(const ExportRecord *record, Tour *tour, Error *error)
{
    char path[PATH_CAPACITY];
    return record->film == FILM_ZOOM ||
           (record_path(record->name, TOUR_NAME, path, error) && tour_load(tour, path, error));
}

bool export_record_save(const ExportRecord *record, Error *error)
{
    Builder builder = {0};
    builder_add(&builder, VERSION_LINE);
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        builder_add(&builder, "%s: %d\n", numbers[i].key,
                    *(const int *)((const char *)record + numbers[i].offset));
    builder_add(&builder, PATH_KEY "%s", record->path);
    return store_text(record, REQUEST_NAME, builder_finish(&builder, error), error);
}

static bool parse_request(Span rest, ExportRecord *record, Error *error)
{
    if (!span_starts_with(rest, VERSION_LINE))
        return error_set(error, ERROR_BAD_INPUT, "it is damaged, or from a newer Mandelscope");
    for (int number = 1; rest.size > 0; number++) {
        if (span_starts_with(rest, PATH_KEY))
            return path_join(record->path, "", rest.at + strlen(PATH_KEY), error);
        Span line = span_cut(&rest, '\n');
        Span key = span_cut(&line, ':');
        for (size_t i = 0; i < SDL_arraysize(numbers); i++)
            if (span_is(key, numbers[i].key) &&
                !field_int((Field){numbers[i].key, span_trim(line), number}, 0, numbers[i].most,
                           (int *)((char *)record + numbers[i].offset), error))
                return false;
    }
    return error_set(error, ERROR_BAD_INPUT, "it names no file");
}

// One that says it is running, but has not been saved of late, has crashed.
static bool load_request(const char *name, ExportRecord *record, Error *error)
{
    char path[PATH_CAPACITY];
    size_t size = 0;
    *record = (ExportRecord){0};
    SDL_strlcpy(record->name, name, sizeof record->name);
    char *text = record_path(name, REQUEST_NAME, path, error)
                     ? file_read(path, REQUEST_MAX_BYTES, &size, error)
                     : NULL;
    bool ok = text && (parse_request(span_of(text), record, error) || error_prefix(error, path));
    free(text);
    if (ok && llabs((int64_t)time(NULL) - platform_path_facts(path).modified) > SILENT_SECONDS)
        record->is_running = false;
    return ok;
}

bool export_record_is_running_elsewhere(const ExportRecord *record)
{
    ExportRecord stored;
    Error ignored;
    return load_request(record->name, &stored, &ignored) && stored.is_running;
}

bool export_record_claim(ExportRecord *record, Location *location, char work_folder[PATH_CAPACITY],
                         Error *error)
{
    char path[PATH_CAPACITY];
    if (export_record_is_running_elsewhere(record))
        return error_set(error, ERROR_RUNNING, "another window has resumed that export");
    record->is_running = true;
    return record_path(record->name, LOCATION_NAME, path, error) &&
           location_load(location, path, NULL, error) &&
           record_path(record->name, PARTS_NAME, work_folder, error) && export_record_save(record, error);
}

// Creating

typedef struct FrameSearch {
    Span stem;
    bool found;
} FrameSearch;

static bool look_for_frame(void *context, const char *name)
{
    FrameSearch *search = context;
    Span stem = span_between(name, path_extension(name));
    if (stem.size > search->stem.size + 1 && name[search->stem.size] == '-' &&
        path_has_extension(name, ".png"))
        search->found =
            span_equal(search->stem, (Span){name, search->stem.size}) &&
            span_only_of(span_between(name + search->stem.size + 1, name + stem.size), "0123456789");
    return !search->found;
}

static bool frames_exist(const char *path)
{
    char folder[PATH_CAPACITY];
    SDL_strlcpy(folder, path, (size_t)(path_name(path) - path) + 1);
    FrameSearch search = {span_between(path_name(path), path_extension(path)), false};
    platform_list_folder(*folder ? folder : ".", look_for_frame, &search); // one that is missing holds none
    return search.found;
}

// A resumed export writes under the name as it is given, so that must be free before the first run.
static bool name_frames(ExportRecord *record, Error *error)
{
    if (strchr(path_name(record->path), '%'))
        return error_set(error, ERROR_BAD_INPUT, "the frames' name is a pattern");
    char wanted[PATH_CAPACITY];
    SDL_strlcpy(wanted, record->path, sizeof wanted);
    const char *extension = path_extension(wanted);
    for (int number = 2; frames_exist(record->path); number++)
        if (snprintf(record->path, PATH_CAPACITY, "%.*s-%d%s", (int)(extension - wanted), wanted, number,
                     extension) >= PATH_CAPACITY)
            return error_set(error, ERROR_BAD_INPUT, "the frames' path is too long");
    return true;
}

bool export_record_create(ExportRecord *record, const Location *location, Error *error)
{
    static SDL_atomic_t serial;
    char folder[PATH_CAPACITY];
    if (record->kind == EXPORT_VIDEO && path_has_extension(record->path, ".png") &&
        !name_frames(record, error))
        return false;
    // The names sort by age.
    snprintf(record->name, sizeof record->name, "%012" PRId64 "-%u-%04d", (int64_t)time(NULL),
             (unsigned)platform_process_id(), SDL_AtomicAdd(&serial, 1));
    return record_path(record->name, "", folder, error) && folder_make(folder, error) &&
           store_text(record, LOCATION_NAME, location_to_text(location, error), error);
}

// Removing

static bool remove_file(void *folder, const char *name)
{
    char path[PATH_CAPACITY];
    Error ignored;
    if (path_join(path, folder, name, &ignored))
        platform_remove(path); // a failure keeps the folder from going, and is reported then
    return true;
}

static bool remove_folder(char *path, Error *error)
{
    return platform_path_facts(path).kind == PATH_MISSING ||
           (platform_list_folder(path, remove_file, path) && platform_remove(path)) ||
           error_set(error, ERROR_RUNNING, "cannot remove %s", path);
}

bool export_record_remove(const ExportRecord *record, Error *error)
{
    char path[PATH_CAPACITY];
    return !record->name[0] ||
           (record_path(record->name, PARTS_NAME, path, error) && remove_folder(path, error) &&
            record_path(record->name, "", path, error) && remove_folder(path, error));
}

// Listing

static void insert(ExportRecords *records, const ExportRecord *record)
{
    int place = 0;
    while (place < records->count && strcmp(records->stopped[place].name, record->name) > 0)
        place++;
    if (place == MOST_EXPORT_RECORDS)
        return;
    records->count = SDL_min(records->count + 1, MOST_EXPORT_RECORDS);
    for (int i = records->count - 1; i > place; i--)
        records->stopped[i] = records->stopped[i - 1];
    records->stopped[place] = *record;
}

static bool list_record(void *context, const char *name)
{
    ExportRecords *records = context;
    ExportRecord record;
    char path[PATH_CAPACITY];
    Error error;
    if (strlen(name) >= sizeof record.name || !record_path(name, REQUEST_NAME, path, &error) ||
        platform_path_facts(path).kind != PATH_FILE)
        return true;
    if (!load_request(name, &record, &error))
        log_notice("an export cannot be resumed: %s", error.text);
    else if (record.is_running)
        records->some_are_running = true;
    else
        insert(records, &record);
    return true;
}

void export_records_list(ExportRecords *records)
{
    char folder[PATH_CAPACITY];
    Error error;
    records->count = 0;
    records->some_are_running = false;
    if (record_path("", "", folder, &error) && platform_path_facts(folder).kind == PATH_FOLDER &&
        !platform_list_folder(folder, list_record, records))
        log_notice("cannot list %s", folder);
}
