#include "render/export/ordered_pipeline.h"
#include "tests/check.h"

#include <SDL_atomic.h>
#include <SDL_timer.h>

enum { ITEMS = 64 };

typedef struct Disk {
    SDL_atomic_t encoded, is_ready;
    int received[ITEMS];
} Disk;

static bool encode(void *context, int item, int piece, const uint8_t *bytes, Piece *out, Error *error)
{
    (void)item, (void)piece;
    Disk *disk = context;
    bool ok = piece_reserve(out, 1, error);
    if (ok)
        out->bytes[out->size++] = bytes[0];
    SDL_AtomicIncRef(&disk->encoded);
    return ok;
}

static bool deliver(void *context, int item, const uint8_t *bytes, const Piece *pieces, Error *error)
{
    (void)bytes, (void)error;
    Disk *disk = context;
    while (!SDL_AtomicGet(&disk->is_ready))
        SDL_Delay(1);
    disk->received[item] = pieces[0].bytes[0];
    return true;
}

static void items_that_wait_for_the_disk_hold_no_buffer(void **state)
{
    (void)state;
    Disk disk = {0};
    Error error;
    OrderedPipeline *pipeline =
        pipeline_open(&(PipelineSetup){ITEMS, ITEMS, 1, 1, false, encode, deliver, &disk}, &error);
    assert_ok(pipeline, error);
    const HostBuffer *last = NULL;
    int reuses = 0;
    for (int item = 0; item < ITEMS; item++) {
        HostBuffer *buffer = pipeline_reserve(pipeline, item);
        buffer->bytes[0] = (uint8_t)item;
        reuses += buffer == last;
        last = buffer;
        pipeline_submit(pipeline, item);
        while (SDL_AtomicGet(&disk.encoded) <= item)
            SDL_Delay(1);
    }
    SDL_AtomicSet(&disk.is_ready, 1);
    assert_ok(pipeline_wait(pipeline, NULL, "writing", &error), error);
    pipeline_close(pipeline);
    assert_true(reuses > 0);
    for (int item = 0; item < ITEMS; item++)
        assert_int_equal(disk.received[item], item);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(items_that_wait_for_the_disk_hold_no_buffer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
