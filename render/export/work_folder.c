#include "render/export/work_folder.h"

#include "render/base/clock.h"
#include "render/base/log.h"
#include "render/formats/text.h"

#include <SDL_timer.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#define FORMAT_VERSION "parts 1 of " MANDELSCOPE_VERSION
#define LONG_SECONDS 60.0
#define ASIDE_PREFIX "mandelscope-part-" // of what an Output leaves when its process is killed

enum { HASH_DIGITS = 16, LOCK_ATTEMPTS = 3000, LOCK_PAUSE_MS = 10 };

// Each piece of a part follows one of these.
typedef struct PieceHeader {
    uint32_t size, checksum, crc;
} PieceHeader;

// FNV-1a, which takes in the terminator too.
static uint64_t hash_text(uint64_t hash, const char *text)
{
    do
        hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
    while (*text++);
    return hash;
}

static bool name_folder(const ExportRequest *request, char path[PATH_CAPACITY])
{
    int length = request->work_folder ? snprintf(path, PATH_CAPACITY, "%s", request->work_folder)
                                      : snprintf(path, PATH_CAPACITY, "%s.parts", request->path);
    return length > 0 && length < PATH_CAPACITY;
}

bool work_folder_exists(const ExportRequest *request)
{
    char path[PATH_CAPACITY];
    return name_folder(request, path) && platform_path_facts(path).kind == PATH_FOLDER;
}

static bool request_path(const WorkFolder *folder, const char *extension, char path[PATH_CAPACITY],
                         Error *error)
{
    char name[32];
    snprintf(name, sizeof name, "%016" PRIx64 "%s", folder->request, extension);
    return path_join(path, folder->path, name, error);
}

// Creates the folder and takes the lock, once. An export that is ending may be deleting either just then.
static bool lock_folder(WorkFolder *folder, Error *error)
{
    char path[PATH_CAPACITY];
    for (int attempt = 1; !folder->lock; attempt++) {
        if (!folder_make(folder->path, error) || !request_path(folder, ".lock", path, error))
            return false;
        folder->lock = file_lock_share(path);
        if (folder->lock)
            break;
        if ((errno != EBUSY && errno != ENOENT) || attempt == LOCK_ATTEMPTS)
            return error_set(error, errno == EACCES || errno == EROFS ? ERROR_BAD_INPUT : ERROR_RUNNING,
                             "cannot write %s: %s", path, strerror(errno));
        SDL_Delay(LOCK_PAUSE_MS);
    }
    return true;
}

TextureMark work_folder_texture_mark(const Colouring *colouring)
{
    TextureMark mark = {""};
    if (colouring->texture && colouring_reads_texture(colouring))
        snprintf(mark.text, sizeof mark.text, "\ntexture %08" PRIx32, texture_checksum(colouring->texture));
    return mark;
}

bool work_folder_open(WorkFolder *folder, const ExportRequest *request, const char *settings, Error *error)
{
    *folder = (WorkFolder){.long_at_ms = HUGE_VAL};
    if (request->discard || request->raw_path)
        return true;
    if (!name_folder(request, folder->path))
        return error_set(error, ERROR_BAD_INPUT, "the work folder's name is empty or too long");
    char *text = location_to_text(request->location, error);
    if (!text)
        return false;
    char numbers[128];
    snprintf(numbers, sizeof numbers, FORMAT_VERSION " %dx%d %d%s", request->width, request->height,
             (int)request->fp64, work_folder_texture_mark(&request->location->colouring).text);
    folder->request = hash_text(hash_text(hash_text(UINT64_C(0xcbf29ce484222325), numbers), settings), text);
    free(text);
    folder->is_kept = request->work_folder || request->shard.count > 0 || work_folder_exists(request);
    folder->long_at_ms =
        clock_ms() + 1e3 * (request->long_seconds > 0 ? request->long_seconds : LONG_SECONDS);
    return !folder->is_kept || lock_folder(folder, error);
}

char *work_folder_read_choices(const WorkFolder *folder)
{
    char path[PATH_CAPACITY];
    size_t size = 0;
    Error ignored; // choices that cannot be read are made again
    bool has_path = folder->is_kept && request_path(folder, ".txt", path, &ignored);
    return has_path ? file_read(path, TEXT_MAX_BYTES, &size, &ignored) : NULL;
}

bool work_folder_recall(const WorkFolder *folder, Location *location)
{
    char *text = work_folder_read_choices(folder);
    Error ignored;
    Location earlier;
    location_init(&earlier);
    bool is_found =
        text && location_from_text(&earlier, text, &ignored) && earlier.limit != LOCATION_AUTOMATIC_LIMIT;
    if (is_found) {
        location->limit = earlier.limit;
        location->colouring.fit = earlier.colouring.fit;
    }
    location_clear(&earlier);
    free(text);
    return is_found;
}

void work_folder_choose(WorkFolder *folder, const char *choices)
{
    folder->choices = choices;
    folder->key = hash_text(folder->request, choices);
}

// Windows cannot replace a file while another export reads it.
bool work_folder_commit(Output *output, Error *error)
{
    return output_commit(output, error) || platform_path_facts(output->path).kind == PATH_FILE;
}

bool work_folder_make(WorkFolder *folder, Error *error)
{
    char path[PATH_CAPACITY];
    Output output = {0};
    if (!folder->is_used)
        folder->is_used = lock_folder(folder, error) && request_path(folder, ".txt", path, error) &&
                          output_open(&output, path, error) &&
                          output_write(&output, folder->choices, strlen(folder->choices), error) &&
                          work_folder_commit(&output, error);
    output_discard(&output);
    return folder->is_used;
}

bool work_folder_keeps(WorkFolder *folder)
{
    folder->is_kept = folder->is_kept || clock_ms() > folder->long_at_ms;
    return folder->is_kept;
}

bool work_folder_part_path(const WorkFolder *folder, int part, char path[PATH_CAPACITY], Error *error)
{
    char name[48];
    snprintf(name, sizeof name, "%016" PRIx64 "-%06d.part", folder->key, part);
    return path_join(path, folder->path, name, error);
}

static PieceHeader header_of(const Piece *piece)
{
    uint32_t crc =
        piece->size ? (uint32_t)crc32_z(piece->checksum, piece->bytes, piece->size) : piece->checksum;
    return (PieceHeader){(uint32_t)piece->size, piece->checksum, ~crc}; // so that zeroed bytes never pass
}

bool work_folder_store(WorkFolder *folder, int part, const Piece *pieces, int count, Error *error)
{
    char path[PATH_CAPACITY];
    Output output = {0};
    bool ok = work_folder_make(folder, error) && work_folder_part_path(folder, part, path, error) &&
              output_open(&output, path, error);
    for (int i = 0; ok && i < count; i++) {
        PieceHeader header = header_of(&pieces[i]);
        ok = output_write(&output, &header, sizeof header, error) &&
             output_write(&output, pieces[i].bytes, pieces[i].size, error);
    }
    ok = ok && work_folder_commit(&output, error);
    output_discard(&output);
    return ok;
}

static bool read_piece(FILE *file, uint64_t file_size, Piece *piece, Error *error)
{
    PieceHeader header;
    if (fread(&header, sizeof header, 1, file) != 1 || header.size > file_size ||
        !piece_reserve(piece, header.size, error))
        return false;
    piece->size = fread(piece->bytes, 1, header.size, file);
    piece->checksum = header.checksum;
    return piece->size == header.size && header_of(piece).crc == header.crc;
}

bool work_folder_load(const WorkFolder *folder, int part, Piece *pieces, int count, Error *error)
{
    char path[PATH_CAPACITY];
    if (!work_folder_part_path(folder, part, path, error))
        return false;
    uint64_t size = platform_path_facts(path).size;
    FILE *file = platform_open(path, "rb");
    bool ok = file != NULL;
    for (int i = 0; ok && i < count; i++)
        ok = read_piece(file, size, &pieces[i], error);
    if (file)
        fclose(file);
    return ok || error_set(error, ERROR_RUNNING, "cannot read the part %s", path);
}

void work_folder_tell_found(const WorkFolder *folder, int found, int all)
{
    if (found > 0)
        log_notice("%d of %d parts are finished in %s", found, all, folder->path);
}

typedef struct Clearance {
    const WorkFolder *folder;
    bool holds_other_export;
} Clearance;

static void remove_file(const WorkFolder *folder, const char *name)
{
    char path[PATH_CAPACITY];
    Error ignored;
    if (path_join(path, folder->path, name, &ignored))
        platform_remove(path);
}

static bool remove_if_ours(void *context, const char *name)
{
    Clearance *clearance = context;
    bool is_lock = path_has_extension(name, ".lock");
    if (strspn(name, "0123456789abcdef") != HASH_DIGITS ||
        !(is_lock || path_has_extension(name, ".part") || path_has_extension(name, ".txt")))
        return true;
    uint64_t hash = strtoull(name, NULL, 16);
    if (hash != clearance->folder->key && hash != clearance->folder->request)
        clearance->holds_other_export = true;
    else if (!is_lock)
        remove_file(clearance->folder, name);
    return true;
}

// Whether that leaves no other export's files.
static bool remove_own_files(const WorkFolder *folder)
{
    Clearance clearance = {folder, false};
    return platform_list_folder(folder->path, remove_if_ours, &clearance) && !clearance.holds_other_export;
}

// It looks again for another export, which may have begun this file since the last look.
static bool remove_if_unfinished(void *context, const char *name)
{
    if (strncmp(name, ASIDE_PREFIX, strlen(ASIDE_PREFIX)) == 0 && path_has_extension(name, ".part") &&
        remove_own_files(context))
        remove_file(context, name);
    return true;
}

void work_folder_close(WorkFolder *folder, bool is_spent)
{
    if (!folder->lock)
        return;
    bool removes = file_lock_leave(folder->lock) && is_spent;
    if (removes && remove_own_files(folder))
        platform_list_folder(folder->path, remove_if_unfinished, folder);
    else if (removes)
        log_notice("%s holds parts of an export with other settings, which were left there", folder->path);
    file_lock_close(folder->lock);
    folder->lock = NULL;
    if (removes)
        platform_remove(folder->path);
}
