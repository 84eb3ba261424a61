#include "render/engine/device_tables.h"

#include "render/base/nvtx.h"
#include "render/engine/rounding.h"
#include "render/engine/skip_sums.h"
#include "render/reference/reference_contents.h"

#include <stddef.h>
#include <stdlib.h>

enum { STAGING_BYTES = 1 << 20, MOST_SPARE_BYTES = 16 << 20, TABLE_COUNT = 4 };

// How one table's items are rounded on their way to the device.
typedef struct Items {
    const void *source;
    size_t count, source_bytes, bytes; // the last two for one item
    void (*round)(void *to, const void *from, size_t count, Arithmetic arithmetic); // NULL copies them
    const void **loaded; // where to note their place on the device
} Items;

static size_t aligned(size_t bytes)
{
    return (bytes + 15) / 16 * 16;
}

static size_t skip_bytes(Arithmetic arithmetic)
{
    return aligned(aligned(sizeof(SkipLinks)) + 6 * real_bytes(arithmetic));
}

static void round_points(void *to, const void *from, size_t count, Arithmetic arithmetic)
{
    const double *parts = from;
    for (size_t i = 0; arithmetic == REAL_FLOAT && i < 2 * count; i++)
        ((float *)to)[i] = (float)parts[i];
    for (size_t i = 0; arithmetic == REAL_PAIR && i < 2 * count; i++)
        ((Pair *)to)[i] = number_round(REAL_PAIR, parts[i]).as_pair;
}

static void round_skips(void *to, const void *from, size_t count, Arithmetic arithmetic)
{
    for (size_t i = 0; i < count; i++) {
        const Skip *skip = (const Skip *)from + i;
        char *rounded = (char *)to + i * skip_bytes(arithmetic);
        Complex mantissas[] = {skip->z, skip->a, skip->b};
        memcpy(rounded, &skip->links, sizeof skip->links);
        round_points(rounded + offsetof(Skip, z), mantissas, 3, arithmetic);
    }
}

static size_t linear_skip_bytes(Arithmetic arithmetic)
{
    return offsetof(LinearSkip, a) + 8 * real_bytes(arithmetic);
}

static void round_linear_skips(void *to, const void *from, size_t count, Arithmetic arithmetic)
{
    for (size_t i = 0; i < count; i++) {
        const LinearSkip *skip = (const LinearSkip *)from + i;
        char *rounded = (char *)to + i * linear_skip_bytes(arithmetic);
        Complex mantissas[] = {skip->a.x, skip->a.y, skip->b.x, skip->b.y};
        memcpy(rounded, &skip->links, sizeof skip->links);
        round_points(rounded + offsetof(LinearSkip, a), mantissas, 4, arithmetic);
    }
}

static void round_tiny_points(void *to, const void *from, size_t count, Arithmetic arithmetic)
{
    for (size_t i = 0; i < count; i++) {
        TinyPoint point = ((const TinyPoint *)from)[i];
        point.z = wide_number_round(arithmetic, point.z.re.as_double, point.z.im.as_double, point.z.exponent);
        ((TinyPoint *)to)[i] = point;
    }
}

// Gathers the tables on their way to the device, so that small ones share a copy.
typedef struct Staging {
    Queue *queue;
    char *bytes, *to;
    size_t filled, capacity;
} Staging;

// A copy from unpinned memory has read its source when it returns.
static bool flush(const Staging *staging, Error *error)
{
    return queue_copy(staging->queue, staging->to, staging->bytes, staging->filled, error);
}

static bool upload(Staging *staging, char *to, const Items *items, Arithmetic arithmetic, Error *error)
{
    for (size_t first = 0, count = 0; first < items->count; first += count) {
        char *next = to + first * items->bytes;
        if ((size_t)(next - staging->to) + items->bytes > staging->capacity) {
            if (!flush(staging, error))
                return false;
            staging->to = next;
        }
        size_t start = (size_t)(next - staging->to);
        count = SDL_min((staging->capacity - start) / items->bytes, items->count - first);
        const void *from = (const char *)items->source + first * items->source_bytes;
        if (items->round && arithmetic != REAL_DOUBLE)
            items->round(staging->bytes + start, from, count, arithmetic);
        else
            memcpy(staging->bytes + start, from, count * items->bytes);
        staging->filled = start + count * items->bytes;
    }
    return true;
}

static void list_tables(DeviceTables *tables, const Reference *reference, Arithmetic arithmetic,
                        Items items[TABLE_COUNT])
{
    const FamilyReference *family = reference->family;
    const Orbits *orbits = &reference->orbits;
    size_t points = (size_t)(family ? family->points.count : orbits->count);
    items[0] = (Items){family ? family->points.entries : orbits->points,
                       points,
                       sizeof(Complex),
                       2 * real_bytes(arithmetic),
                       round_points,
                       &tables->orbit};
    if (family) {
        items[1] = (Items){family->table.skips,           (size_t)family->table.count, sizeof(LinearSkip),
                           linear_skip_bytes(arithmetic), round_linear_skips,          &tables->skips};
        items[2] = (Items){family->points.extras, points, sizeof(EntryExtra),
                           sizeof(EntryExtra),    NULL,   &tables->extras};
        items[3] =
            (Items){family->spans, (size_t)family->orbit_count, sizeof(OrbitSpan), sizeof(OrbitSpan), NULL,
                    &tables->spans};
        return;
    }
    items[1] = (Items){reference->table.skips,
                       (size_t)reference->table.count,
                       sizeof(Skip),
                       skip_bytes(arithmetic),
                       round_skips,
                       &tables->skips};
    items[2] = (Items){reference->no_rebase_radii, points, sizeof(float), sizeof(float), NULL,
                       &tables->no_rebase_radii};
    items[3] = (Items){orbits->tiny_points, (size_t)orbits->tiny_count, sizeof(TinyPoint),
                       sizeof(TinyPoint),   round_tiny_points,          &tables->tiny_points};
}

static bool upload_all(DeviceBuffer *buffer, Queue *queue, const Items items[TABLE_COUNT],
                       Arithmetic arithmetic, Error *error)
{
    size_t starts[TABLE_COUNT + 1] = {0};
    for (size_t i = 0; i < TABLE_COUNT; i++)
        starts[i + 1] = starts[i] + (items[i].count * items[i].bytes + 255) / 256 * 256;
    size_t bytes = starts[TABLE_COUNT];
    if (!device_buffer_reserve(buffer, queue, bytes, SDL_min(bytes, MOST_SPARE_BYTES), error))
        return false;
    char *memory = buffer->memory;
    Staging staging = {.queue = queue, .to = memory, .capacity = SDL_min(bytes, (size_t)STAGING_BYTES)};
    staging.bytes = calloc(staging.capacity, 1);
    bool ok = staging.bytes || error_no_memory(error, "the reference's tables");
    for (size_t i = 0; ok && i < TABLE_COUNT && items[i].loaded; i++) {
        *items[i].loaded = memory + starts[i];
        ok = upload(&staging, memory + starts[i], &items[i], arithmetic, error);
    }
    ok = ok && flush(&staging, error);
    free(staging.bytes);
    return ok && queue_wait(queue, "loading the tables", error);
}

// Items that are left zero end the list.
static bool load_all(DeviceBuffer *buffer, Queue *queue, const Items items[TABLE_COUNT],
                     Arithmetic arithmetic, Error *error)
{
    if (queue->device.ordinal == DEVICE_CPU && arithmetic == REAL_DOUBLE) {
        for (size_t i = 0; i < TABLE_COUNT && items[i].loaded; i++)
            *items[i].loaded = items[i].source;
        return true;
    }
    nvtx_begin("load tables");
    bool ok = upload_all(buffer, queue, items, arithmetic, error);
    nvtx_end();
    return ok;
}

bool device_tables_load(DeviceTables *tables, Queue *queue, Reference *reference, Arithmetic arithmetic,
                        Error *error)
{
    if (tables->reference == reference)
        return true;
    reference_release(tables->reference);
    tables->reference = NULL;
    tables->polynomial_table.polynomials = NULL;
    tables->summed.features = FEATURE_NONE;
    Items items[TABLE_COUNT];
    list_tables(tables, reference, arithmetic, items);
    if (!load_all(&tables->buffer, queue, items, arithmetic, error))
        return false;
    tables->reference = reference_retain(reference);
    return true;
}

bool device_tables_load_polynomials(DeviceTables *tables, Queue *queue, Arithmetic arithmetic, Error *error)
{
    if (tables->polynomial_table.polynomials)
        return true;
    const SkipPolynomials *made = reference_polynomials(tables->reference, error);
    if (!made)
        return false;
    const void *polynomials = NULL;
    const void *starts = NULL;
    Items items[TABLE_COUNT] = {
        {made->polynomials, (size_t)made->count, sizeof(SkipPolynomial), sizeof(SkipPolynomial), NULL,
         &polynomials},
        {made->starts, (size_t)made->start_count, sizeof(int32_t), sizeof(int32_t), NULL, &starts}};
    if (!load_all(&tables->polynomial_buffer, queue, items, arithmetic, error))
        return false;
    tables->polynomial_table = (PolynomialTable){polynomials, starts, made->first, made->start_count};
    return true;
}

bool device_tables_load_lines(DeviceTables *tables, Queue *queue, const CompiledFormula *formula,
                              Error *error)
{
    size_t bytes = (size_t)formula->line_count * sizeof *formula->lines;
    if (tables->formula.line_count == formula->line_count &&
        memcmp(tables->formula.lines, formula->lines, bytes) == 0)
        return true;
    tables->formula.line_count = 0;
    if (!device_buffer_reserve(&tables->lines, queue, sizeof formula->lines, 0, error) ||
        !queue_copy(queue, tables->lines.memory, formula->lines, bytes, error) ||
        !queue_wait(queue, "loading the formula", error))
        return false;
    memcpy(&tables->formula, formula, sizeof *formula);
    return true;
}

bool device_tables_load_sums(DeviceTables *tables, Queue *queue, const StatisticsMethod *method, Error *error)
{
    if (statistics_settings_equal(tables->summed, method->settings))
        return true;
    tables->summed.features = FEATURE_NONE;
    size_t count = 0;
    SkipSums *sums = skip_sums_make(tables->reference, method, &count, error);
    size_t bytes = (count + 1) * sizeof *sums;
    bool ok =
        sums &&
        device_buffer_reserve(&tables->skip_sums, queue, bytes, SDL_min(bytes, MOST_SPARE_BYTES), error) &&
        queue_copy(queue, tables->skip_sums.memory, sums, bytes, error) &&
        queue_wait(queue, "loading the tables", error);
    free(sums);
    if (ok)
        tables->summed = method->settings;
    return ok;
}

void device_tables_free(DeviceTables *tables, Queue *queue)
{
    reference_release(tables->reference);
    device_buffer_release(&tables->buffer, queue);
    device_buffer_release(&tables->polynomial_buffer, queue);
    device_buffer_release(&tables->lines, queue);
    device_buffer_release(&tables->skip_sums, queue);
}
