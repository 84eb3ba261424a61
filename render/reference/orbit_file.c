#include "render/reference/orbit_file.h"

#include <stdlib.h>
#include <zlib.h>

// Raise it when the structures, or the points that a request gives, change.
#define FILE_MARK UINT64_C(0x01544942524f534d)

typedef enum Section {
    SECTION_KEY,
    SECTION_POINTS,
    SECTION_TINY,
    SECTION_REPEATS,
    SECTION_CHECKPOINT,
    SECTIONS
} Section;
enum { ALIGNMENT = 16, CHECKPOINT_PARTS = 4 };

// The sections follow, each padded to ALIGNMENT, and then the checksum of all before it.
typedef struct Header {
    ALIGNED(16) uint64_t mark;
    uint64_t header_bytes, bytes[SECTIONS];
    Orbit orbit;
    CycleSearch search;
    int64_t checkpoint_bits; // 0 if it has none
} Header;

typedef struct Writer {
    Output output;
    uint32_t checksum;
} Writer;

static uint64_t padded(uint64_t bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static bool write_bytes(Writer *writer, const void *bytes, uint64_t size, Error *error)
{
    if (size == 0)
        return true;
    writer->checksum = (uint32_t)crc32_z(writer->checksum, bytes, (size_t)size);
    return output_write(&writer->output, bytes, (size_t)size, error);
}

static Header make_header(const char *key, const Orbits *orbits, const Orbit *orbit)
{
    Header header = {.mark = FILE_MARK,
                     .header_bytes = sizeof header,
                     .bytes = {strlen(key) + 1, (uint64_t)orbits->count * sizeof(Complex),
                               (uint64_t)orbits->tiny_count * sizeof(TinyPoint),
                               (uint64_t)orbits->repeat_count * sizeof(Repeat)},
                     .orbit = *orbit};
    header.orbit.checkpoint = NULL;
    if (orbit->checkpoint) {
        header.search = orbit->checkpoint->search;
        header.checkpoint_bits = mpfr_get_prec(orbit->checkpoint->z.re);
    }
    return header;
}

static uint64_t file_bytes(const Header *header)
{
    uint64_t bytes = sizeof *header + sizeof(uint32_t);
    for (int section = 0; section < SECTIONS; section++)
        bytes += padded(header->bytes[section]);
    return bytes;
}

uint64_t orbit_file_most_bytes(const char *key, const Orbits *orbits, const Orbit *orbit)
{
    Header header = make_header(key, orbits, orbit);
    header.bytes[SECTION_CHECKPOINT] = CHECKPOINT_PARTS * ((uint64_t)header.checkpoint_bits / 4 + 32);
    return file_bytes(&header);
}

bool orbit_file_write(const char *path, const char *key, const Orbits *orbits, const Orbit *orbit,
                      Error *error)
{
    static const char zeros[ALIGNMENT] = {0};
    const OrbitCheckpoint *checkpoint = orbit->checkpoint;
    char *numbers = NULL;
    if (checkpoint && mpfr_asprintf(&numbers, "%Ra %Ra %Ra %Ra", checkpoint->z.re, checkpoint->z.im,
                                    checkpoint->mark.re, checkpoint->mark.im) < 0)
        return error_no_memory(error, "the cached orbit");
    Header header = make_header(key, orbits, orbit);
    header.bytes[SECTION_CHECKPOINT] = numbers ? strlen(numbers) + 1 : 0;
    const void *sections[SECTIONS] = {key, orbits->points, orbits->tiny_points, orbits->repeats, numbers};
    Writer writer = {0};
    bool ok = output_open(&writer.output, path, error) && write_bytes(&writer, &header, sizeof header, error);
    for (int i = 0; ok && i < SECTIONS; i++)
        ok = write_bytes(&writer, sections[i], header.bytes[i], error) &&
             write_bytes(&writer, zeros, padded(header.bytes[i]) - header.bytes[i], error);
    ok = ok && output_write(&writer.output, &writer.checksum, sizeof writer.checksum, error) &&
         output_commit(&writer.output, error);
    output_discard(&writer.output);
    if (numbers)
        mpfr_free_str(numbers);
    return ok;
}

static bool is_whole(const char *bytes, size_t size)
{
    uint32_t checksum = 0;
    const Header *header = (const Header *)bytes;
    if (size < sizeof *header + sizeof checksum)
        return false;
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    return header->mark == FILE_MARK && header->header_bytes == sizeof *header &&
           file_bytes(header) == size &&
           checksum == (uint32_t)crc32_z(0, (const uint8_t *)bytes, size - sizeof checksum);
}

static bool read_checkpoint(Orbit *orbit, const Header *header, char *numbers, Error *error)
{
    if (!orbit_add_checkpoint(orbit, (mpfr_prec_t)header->checkpoint_bits, error))
        return false;
    OrbitCheckpoint *checkpoint = orbit->checkpoint;
    checkpoint->search = header->search;
    mpfr_ptr parts[CHECKPOINT_PARTS] = {checkpoint->z.re, checkpoint->z.im, checkpoint->mark.re,
                                        checkpoint->mark.im};
    for (int i = 0; i < CHECKPOINT_PARTS; i++)
        mpfr_strtofr(parts[i], numbers, &numbers, 16, MPFR_RNDN);
    return true;
}

static bool open_sections(OrbitFile *file, const char *path, const char *key, Error *error)
{
    const Header *header = (const Header *)file->bytes;
    char *sections[SECTIONS] = {file->bytes + sizeof *header};
    for (int i = 1; i < SECTIONS; i++)
        sections[i] = sections[i - 1] + padded(header->bytes[i - 1]);
    if (strcmp(sections[SECTION_KEY], key) != 0)
        return error_set(error, ERROR_BAD_INPUT, "%s holds another orbit", path);
    file->orbit = header->orbit;
    file->orbits = (Orbits){.points = (Complex *)sections[SECTION_POINTS],
                            .tiny_points = (TinyPoint *)sections[SECTION_TINY],
                            .repeats = (Repeat *)sections[SECTION_REPEATS],
                            .count = (int32_t)(header->bytes[SECTION_POINTS] / sizeof(Complex)),
                            .tiny_count = (int32_t)(header->bytes[SECTION_TINY] / sizeof(TinyPoint)),
                            .repeat_count = (int32_t)(header->bytes[SECTION_REPEATS] / sizeof(Repeat))};
    return header->checkpoint_bits == 0 ||
           read_checkpoint(&file->orbit, header, sections[SECTION_CHECKPOINT], error);
}

bool orbit_file_read(OrbitFile *file, const char *path, const char *key, size_t most_bytes, Error *error)
{
    size_t size = 0;
    *file = (OrbitFile){.bytes = file_read(path, most_bytes, &size, error)};
    if (file->bytes &&
        (is_whole(file->bytes, size) || error_set(error, ERROR_BAD_INPUT, "%s is damaged", path)) &&
        open_sections(file, path, key, error))
        return true;
    orbit_file_close(file);
    return false;
}

void orbit_file_close(OrbitFile *file)
{
    orbit_clear(&file->orbit);
    free(file->bytes);
    file->bytes = NULL;
}
