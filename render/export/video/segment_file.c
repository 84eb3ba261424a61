#include "render/export/video/segment_file.h"

#include <zlib.h>

enum { COPY_BYTES = 1 << 16 };

static bool cannot_read(const char *path, Error *error)
{
    return error_set(error, ERROR_RUNNING, "cannot read the part %s", path);
}

static bool read_stream(FILE *file, const char *path, uint64_t size, uint32_t *crc, Error *error)
{
    uint8_t bytes[COPY_BYTES];
    *crc = 1; // so that zeroed bytes never pass
    while (size > 0) {
        size_t count = (size_t)SDL_min(size, sizeof bytes);
        if (fread(bytes, 1, count, file) != count)
            return cannot_read(path, error);
        *crc = (uint32_t)crc32_z(*crc, bytes, count);
        size -= count;
    }
    return true;
}

bool segment_file_seal(const char *path, Error *error)
{
    uint64_t size = platform_path_facts(path).size;
    FILE *file = platform_open(path, "r+b");
    if (!file)
        return cannot_read(path, error);
    uint32_t crc = 0;
    bool ok = read_stream(file, path, size, &crc, error);
    bool is_written = ok && platform_seek(file, size) && fwrite(&crc, sizeof crc, 1, file) == 1;
    is_written = fclose(file) == 0 && is_written;
    return ok && (is_written || file_write_failed(path, error));
}

bool segment_file_check(const char *path, Error *error)
{
    uint32_t crc = 0;
    uint32_t sealed = 0;
    uint64_t size = platform_path_facts(path).size;
    FILE *file = size > sizeof sealed ? platform_open(path, "rb") : NULL;
    if (!file)
        return cannot_read(path, error);
    bool ok = read_stream(file, path, size - sizeof sealed, &crc, error) &&
              ((fread(&sealed, sizeof sealed, 1, file) == 1 && sealed == crc) || cannot_read(path, error));
    fclose(file);
    return ok;
}
