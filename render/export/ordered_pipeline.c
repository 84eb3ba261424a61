#include "render/export/ordered_pipeline.h"

#include "render/base/clock.h"
#include "render/base/platform.h"

#include <SDL_mutex.h>
#include <SDL_thread.h>
#include <mpfr.h>

enum { MAX_ENCODERS = 64, IDLE_MS = 5, REPORT_MS = 20, NO_BUFFER = -1 };

// The numbers of spare memory. They form a stack, so that no more is touched, or pinned, than the flow needs.
typedef struct Spares {
    int *numbers;
    int count;
} Spares;

typedef enum PipelineSlotState { SLOT_OPEN, SLOT_RESERVED, SLOT_SUBMITTED } PipelineSlotState;

// An item in the window.
typedef struct PipelineSlot {
    PipelineSlotState state;
    uint32_t producers; // a bit for each that has claimed it
    double claimed_ms, share;
    int buffer; // given back once encoded, so that a wait for the disk pins no more of them
    int set;    // of pieces
    int pieces_begun, pieces_done;
} PipelineSlot;

struct OrderedPipeline {
    PipelineSetup setup;
    SDL_Thread *threads[MAX_ENCODERS + 1];
    int thread_count;

    SDL_mutex *lock; // guards all below
    SDL_cond *to_encode, *to_deliver, *moved;
    PipelineSlot *slots;
    HostBuffer *buffers;
    Piece *pieces; // a set for each slot
    Spares spare_buffers, spare_sets;
    int next; // to be delivered
    Error failure;
};

static PipelineSlot *slot_of(OrderedPipeline *pipeline, int item)
{
    return &pipeline->slots[item % pipeline->setup.window];
}

static int window_end(const OrderedPipeline *pipeline)
{
    return pipeline->next + SDL_min(pipeline->setup.count - pipeline->next, pipeline->setup.window);
}

static bool is_running(const OrderedPipeline *pipeline)
{
    return pipeline->failure.kind == ERROR_NONE && pipeline->next < pipeline->setup.count;
}

static bool is_open(OrderedPipeline *pipeline, int item)
{
    return is_running(pipeline) && item >= pipeline->next && slot_of(pipeline, item)->state == SLOT_OPEN;
}

static void wake_everyone(OrderedPipeline *pipeline)
{
    SDL_CondBroadcast(pipeline->to_encode);
    SDL_CondBroadcast(pipeline->to_deliver);
    SDL_CondBroadcast(pipeline->moved);
}

static void record_failure(OrderedPipeline *pipeline, const Error *cause)
{
    if (is_running(pipeline))
        pipeline->failure = *cause;
    wake_everyone(pipeline);
}

static int take_spare(Spares *spares)
{
    return spares->numbers[--spares->count];
}

static void add_spare(Spares *spares, int number)
{
    spares->numbers[spares->count++] = number;
}

static Piece *pieces_of(const OrderedPipeline *pipeline, const PipelineSlot *slot)
{
    return pipeline->pieces + (size_t)slot->set * (size_t)pipeline->setup.pieces;
}

static void free_buffer(OrderedPipeline *pipeline, PipelineSlot *slot)
{
    if (slot->buffer != NO_BUFFER)
        add_spare(&pipeline->spare_buffers, slot->buffer);
    slot->buffer = NO_BUFFER;
}

static void clear_slot(OrderedPipeline *pipeline, PipelineSlot *slot)
{
    free_buffer(pipeline, slot);
    add_spare(&pipeline->spare_sets, slot->set);
    *slot = (PipelineSlot){0};
}

static int find_item_to_encode(OrderedPipeline *pipeline)
{
    for (int item = pipeline->next; item < window_end(pipeline); item++) {
        const PipelineSlot *slot = slot_of(pipeline, item);
        if (slot->state == SLOT_SUBMITTED && slot->pieces_begun < pipeline->setup.pieces)
            return item;
    }
    return -1;
}

// Like deliver_next, it is called with the lock held and lets go of it meanwhile.
static void encode_piece(OrderedPipeline *pipeline, int item)
{
    const PipelineSetup *setup = &pipeline->setup;
    PipelineSlot *slot = slot_of(pipeline, item);
    const HostBuffer *buffer = &pipeline->buffers[slot->buffer];
    int piece = slot->pieces_begun++;
    SDL_UnlockMutex(pipeline->lock);
    Error error;
    Piece *out = pieces_of(pipeline, slot) + piece;
    out->size = 0;
    bool ok = setup->encode(setup->context, item, piece, buffer->bytes, out, &error);
    SDL_LockMutex(pipeline->lock);
    if (!ok) {
        record_failure(pipeline, &error);
    } else if (++slot->pieces_done == setup->pieces) {
        free_buffer(pipeline, slot);
        SDL_CondSignal(pipeline->to_deliver);
    }
}

static int run_encoder(void *data)
{
    OrderedPipeline *pipeline = data;
    SDL_LockMutex(pipeline->lock);
    while (is_running(pipeline)) {
        int item = find_item_to_encode(pipeline);
        if (item >= 0)
            encode_piece(pipeline, item);
        else
            SDL_CondWait(pipeline->to_encode, pipeline->lock);
    }
    SDL_UnlockMutex(pipeline->lock);
    return 0;
}

static void deliver_next(OrderedPipeline *pipeline)
{
    const PipelineSetup *setup = &pipeline->setup;
    int item = pipeline->next;
    PipelineSlot *slot = slot_of(pipeline, item);
    const uint8_t *bytes = slot->buffer == NO_BUFFER ? NULL : pipeline->buffers[slot->buffer].bytes;
    SDL_UnlockMutex(pipeline->lock);
    Error error;
    bool ok = setup->deliver(setup->context, item, bytes, pieces_of(pipeline, slot), &error);
    SDL_LockMutex(pipeline->lock);
    if (!ok) {
        record_failure(pipeline, &error);
        return;
    }
    clear_slot(pipeline, slot);
    pipeline->next++;
    if (is_running(pipeline))
        SDL_CondBroadcast(pipeline->moved);
    else
        wake_everyone(pipeline);
}

static int run_deliverer(void *data)
{
    OrderedPipeline *pipeline = data;
    SDL_LockMutex(pipeline->lock);
    while (is_running(pipeline)) {
        const PipelineSlot *slot = slot_of(pipeline, pipeline->next);
        if (slot->state == SLOT_SUBMITTED && slot->pieces_done == pipeline->setup.pieces)
            deliver_next(pipeline);
        else
            SDL_CondWait(pipeline->to_deliver, pipeline->lock);
    }
    SDL_UnlockMutex(pipeline->lock);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); // deliveries may describe a location
    return 0;
}

static bool create_parts(OrderedPipeline *pipeline)
{
    const PipelineSetup *setup = &pipeline->setup;
    pipeline->lock = SDL_CreateMutex();
    pipeline->to_encode = SDL_CreateCond();
    pipeline->to_deliver = SDL_CreateCond();
    pipeline->moved = SDL_CreateCond();
    size_t window = (size_t)setup->window;
    pipeline->slots = calloc(window, sizeof *pipeline->slots);
    pipeline->buffers = calloc(window, sizeof *pipeline->buffers);
    pipeline->pieces = calloc(window * (size_t)setup->pieces + 1, sizeof *pipeline->pieces);
    pipeline->spare_buffers.numbers = calloc(window, sizeof(int));
    pipeline->spare_sets.numbers = calloc(window, sizeof(int));
    if (!pipeline->lock || !pipeline->to_encode || !pipeline->to_deliver || !pipeline->moved ||
        !pipeline->slots || !pipeline->buffers || !pipeline->pieces || !pipeline->spare_buffers.numbers ||
        !pipeline->spare_sets.numbers)
        return false;
    for (int i = 0; i < setup->window; i++) {
        if (!host_buffer_create(&pipeline->buffers[i], setup->item_bytes))
            return false;
        add_spare(&pipeline->spare_buffers, i);
        add_spare(&pipeline->spare_sets, i);
    }
    return true;
}

static bool start_threads(OrderedPipeline *pipeline, Error *error)
{
    const PipelineSetup *setup = &pipeline->setup;
    // The thread that feeds a card and the one that writes should not have to wait for a core.
    int all = platform_cpu_count();
    int cores = setup->in_background ? (all + 1) / 2 : SDL_max(all - 2, SDL_min(all, 3));
    int encoders = SDL_min(SDL_min(cores, MAX_ENCODERS), setup->pieces * setup->window);
    for (int i = 0; i <= encoders; i++) {
        SDL_Thread *thread = i == 0 ? SDL_CreateThread(run_deliverer, "export writer", pipeline)
                                    : SDL_CreateThread(run_encoder, "export encoder", pipeline);
        if (!thread)
            return error_set(error, ERROR_RUNNING, "cannot start a thread: %s", SDL_GetError());
        pipeline->threads[pipeline->thread_count++] = thread;
    }
    return true;
}

OrderedPipeline *pipeline_open(const PipelineSetup *setup, Error *error)
{
    OrderedPipeline *pipeline = calloc(1, sizeof *pipeline);
    if (pipeline) {
        pipeline->setup = *setup;
        pipeline->setup.window = SDL_max(SDL_min(setup->window, setup->count), 1);
    }
    if (!pipeline || !create_parts(pipeline))
        error_no_memory(error, "the export's buffers");
    else if (start_threads(pipeline, error))
        return pipeline;
    pipeline_close(pipeline);
    return NULL;
}

static double share_done(OrderedPipeline *pipeline)
{
    double done = pipeline->next;
    for (int item = pipeline->next; item < window_end(pipeline); item++)
        done += slot_of(pipeline, item)->share;
    return done / pipeline->setup.count;
}

double pipeline_share(OrderedPipeline *pipeline)
{
    SDL_LockMutex(pipeline->lock);
    double share = share_done(pipeline);
    SDL_UnlockMutex(pipeline->lock);
    return share;
}

bool pipeline_wait(OrderedPipeline *pipeline, const Progress *progress, const char *activity, Error *error)
{
    SDL_LockMutex(pipeline->lock);
    while (is_running(pipeline)) {
        double share = share_done(pipeline);
        SDL_UnlockMutex(pipeline->lock);
        bool go_on = progress_report(progress, activity, share, error);
        SDL_LockMutex(pipeline->lock);
        if (!go_on)
            record_failure(pipeline, error);
        else if (is_running(pipeline))
            SDL_CondWaitTimeout(pipeline->moved, pipeline->lock, REPORT_MS);
    }
    SDL_UnlockMutex(pipeline->lock);
    return pipeline_is_sound(pipeline, error);
}

void pipeline_close(OrderedPipeline *pipeline)
{
    if (!pipeline)
        return;
    if (pipeline->thread_count > 0)
        pipeline_fail(pipeline, &(Error){ERROR_CANCELLED, "cancelled"});
    for (int i = 0; i < pipeline->thread_count; i++)
        SDL_WaitThread(pipeline->threads[i], NULL);
    for (int i = 0; pipeline->buffers && i < pipeline->setup.window; i++)
        host_buffer_destroy(&pipeline->buffers[i]);
    for (int i = 0; pipeline->pieces && i < pipeline->setup.window * pipeline->setup.pieces; i++)
        free(pipeline->pieces[i].bytes);
    free(pipeline->spare_sets.numbers);
    free(pipeline->spare_buffers.numbers);
    free(pipeline->pieces);
    free(pipeline->buffers);
    free(pipeline->slots);
    SDL_DestroyCond(pipeline->moved);
    SDL_DestroyCond(pipeline->to_deliver);
    SDL_DestroyCond(pipeline->to_encode);
    SDL_DestroyMutex(pipeline->lock);
    free(pipeline);
}

void pipeline_fail(OrderedPipeline *pipeline, const Error *cause)
{
    SDL_LockMutex(pipeline->lock);
    record_failure(pipeline, cause);
    SDL_UnlockMutex(pipeline->lock);
}

bool pipeline_is_sound(OrderedPipeline *pipeline, Error *error)
{
    SDL_LockMutex(pipeline->lock);
    bool is_sound = pipeline->failure.kind == ERROR_NONE;
    if (!is_sound)
        *error = pipeline->failure;
    SDL_UnlockMutex(pipeline->lock);
    return is_sound;
}

static int find_item_to_make(OrderedPipeline *pipeline, uint32_t producer_bit, double overdue_ms)
{
    int overdue = -1;
    for (int item = pipeline->next; item < window_end(pipeline); item++) {
        const PipelineSlot *slot = slot_of(pipeline, item);
        if (!is_open(pipeline, item) || (slot->producers & producer_bit))
            continue;
        if (!slot->producers)
            return item;
        if (overdue < 0 && slot->claimed_ms < overdue_ms)
            overdue = item;
    }
    return overdue;
}

int pipeline_claim(OrderedPipeline *pipeline, int producer, double patience_ms)
{
    double now = clock_ms();
    SDL_LockMutex(pipeline->lock);
    int item = find_item_to_make(pipeline, 1u << producer, now - patience_ms);
    if (item >= 0) {
        slot_of(pipeline, item)->producers |= 1u << producer;
        slot_of(pipeline, item)->claimed_ms = now;
    }
    SDL_UnlockMutex(pipeline->lock);
    return item;
}

void pipeline_abandon(OrderedPipeline *pipeline, int producer, int item, bool is_reserved)
{
    SDL_LockMutex(pipeline->lock);
    PipelineSlot *slot = slot_of(pipeline, item);
    if (is_reserved) {
        // Any rival has given up on seeing the reservation.
        clear_slot(pipeline, slot);
    } else if (is_open(pipeline, item)) {
        slot->producers &= ~(1u << producer);
    }
    SDL_CondBroadcast(pipeline->moved);
    SDL_UnlockMutex(pipeline->lock);
}

bool pipeline_note(OrderedPipeline *pipeline, int item, double share)
{
    SDL_LockMutex(pipeline->lock);
    bool is_wanted = is_open(pipeline, item);
    if (is_wanted && share > slot_of(pipeline, item)->share)
        slot_of(pipeline, item)->share = share;
    SDL_UnlockMutex(pipeline->lock);
    return is_wanted;
}

void pipeline_idle(OrderedPipeline *pipeline)
{
    SDL_LockMutex(pipeline->lock);
    if (is_running(pipeline))
        SDL_CondWaitTimeout(pipeline->moved, pipeline->lock, IDLE_MS);
    SDL_UnlockMutex(pipeline->lock);
}

bool pipeline_is_running(OrderedPipeline *pipeline)
{
    SDL_LockMutex(pipeline->lock);
    bool running = is_running(pipeline);
    SDL_UnlockMutex(pipeline->lock);
    return running;
}

HostBuffer *pipeline_reserve(OrderedPipeline *pipeline, int item)
{
    HostBuffer *buffer = NULL;
    SDL_LockMutex(pipeline->lock);
    while (is_running(pipeline) && item >= window_end(pipeline))
        SDL_CondWait(pipeline->moved, pipeline->lock);
    if (is_open(pipeline, item)) {
        PipelineSlot *slot = slot_of(pipeline, item);
        *slot = (PipelineSlot){.state = SLOT_RESERVED,
                               .share = 1,
                               .buffer = take_spare(&pipeline->spare_buffers),
                               .set = take_spare(&pipeline->spare_sets)};
        buffer = &pipeline->buffers[slot->buffer];
    }
    SDL_UnlockMutex(pipeline->lock);
    return buffer;
}

void pipeline_submit(OrderedPipeline *pipeline, int item)
{
    SDL_LockMutex(pipeline->lock);
    slot_of(pipeline, item)->state = SLOT_SUBMITTED;
    SDL_CondBroadcast(pipeline->setup.pieces ? pipeline->to_encode : pipeline->to_deliver);
    SDL_UnlockMutex(pipeline->lock);
}
