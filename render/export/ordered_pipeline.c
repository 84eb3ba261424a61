#include "render/export/ordered_pipeline.h"

#include "render/base/clock.h"

#include <SDL_cpuinfo.h>
#include <SDL_mutex.h>
#include <SDL_thread.h>
#include <mpfr.h>

enum { MAX_ENCODERS = 64, IDLE_MS = 5, REPORT_MS = 20, NO_BUFFER = -1 };

// The numbers of spare memory. They form a stack, so that no more is touched, or pinned, than the flow needs.
typedef struct Spares {
    int *numbers;
    int count;
} Spares;

typedef enum SeatState { SEAT_OPEN, SEAT_RESERVED, SEAT_SUBMITTED } SeatState;

// An item in the window.
typedef struct Seat {
    SeatState state;
    uint32_t makers; // a bit for each that has claimed it
    double claimed_ms, share;
    int buffer; // given back once encoded, so that a wait for the disk pins no more of them
    int set;    // of pieces
    int pieces_begun, pieces_done;
} Seat;

struct Conveyor {
    ConveyorPlan plan;
    SDL_Thread *threads[MAX_ENCODERS + 1];
    int thread_count;

    SDL_mutex *lock; // guards all below
    SDL_cond *to_encode, *to_deliver, *moved;
    Seat *seats;
    HostBuffer *buffers;
    Piece *pieces; // a set for each seat
    Spares spare_buffers, spare_sets;
    int next; // to be delivered
    Error failure;
};

static Seat *seat_of(Conveyor *conveyor, int item)
{
    return &conveyor->seats[item % conveyor->plan.window];
}

static int window_end(const Conveyor *conveyor)
{
    return conveyor->next + SDL_min(conveyor->plan.count - conveyor->next, conveyor->plan.window);
}

static bool is_running(const Conveyor *conveyor)
{
    return conveyor->failure.kind == ERROR_NONE && conveyor->next < conveyor->plan.count;
}

static bool is_open(Conveyor *conveyor, int item)
{
    return is_running(conveyor) && item >= conveyor->next && seat_of(conveyor, item)->state == SEAT_OPEN;
}

static void wake_everyone(Conveyor *conveyor)
{
    SDL_CondBroadcast(conveyor->to_encode);
    SDL_CondBroadcast(conveyor->to_deliver);
    SDL_CondBroadcast(conveyor->moved);
}

static void record_failure(Conveyor *conveyor, const Error *cause)
{
    if (is_running(conveyor))
        conveyor->failure = *cause;
    wake_everyone(conveyor);
}

static int take_spare(Spares *spares)
{
    return spares->numbers[--spares->count];
}

static void add_spare(Spares *spares, int number)
{
    spares->numbers[spares->count++] = number;
}

static Piece *pieces_of(const Conveyor *conveyor, const Seat *seat)
{
    return conveyor->pieces + (size_t)seat->set * (size_t)conveyor->plan.pieces;
}

static void free_buffer(Conveyor *conveyor, Seat *seat)
{
    if (seat->buffer != NO_BUFFER)
        add_spare(&conveyor->spare_buffers, seat->buffer);
    seat->buffer = NO_BUFFER;
}

static void clear_seat(Conveyor *conveyor, Seat *seat)
{
    free_buffer(conveyor, seat);
    add_spare(&conveyor->spare_sets, seat->set);
    *seat = (Seat){0};
}

static int find_item_to_encode(Conveyor *conveyor)
{
    for (int item = conveyor->next; item < window_end(conveyor); item++) {
        const Seat *seat = seat_of(conveyor, item);
        if (seat->state == SEAT_SUBMITTED && seat->pieces_begun < conveyor->plan.pieces)
            return item;
    }
    return -1;
}

// Like deliver_next, it is called with the lock held and lets go of it meanwhile.
static void encode_piece(Conveyor *conveyor, int item)
{
    const ConveyorPlan *plan = &conveyor->plan;
    Seat *seat = seat_of(conveyor, item);
    const HostBuffer *buffer = &conveyor->buffers[seat->buffer];
    int piece = seat->pieces_begun++;
    SDL_UnlockMutex(conveyor->lock);
    Error error;
    Piece *out = pieces_of(conveyor, seat) + piece;
    out->size = 0;
    bool ok = plan->encode(plan->context, item, piece, buffer->bytes, out, &error);
    SDL_LockMutex(conveyor->lock);
    if (!ok) {
        record_failure(conveyor, &error);
    } else if (++seat->pieces_done == plan->pieces) {
        free_buffer(conveyor, seat);
        SDL_CondSignal(conveyor->to_deliver);
    }
}

static int run_encoder(void *data)
{
    Conveyor *conveyor = data;
    SDL_LockMutex(conveyor->lock);
    while (is_running(conveyor)) {
        int item = find_item_to_encode(conveyor);
        if (item >= 0)
            encode_piece(conveyor, item);
        else
            SDL_CondWait(conveyor->to_encode, conveyor->lock);
    }
    SDL_UnlockMutex(conveyor->lock);
    return 0;
}

static void deliver_next(Conveyor *conveyor)
{
    const ConveyorPlan *plan = &conveyor->plan;
    int item = conveyor->next;
    Seat *seat = seat_of(conveyor, item);
    const uint8_t *bytes = seat->buffer == NO_BUFFER ? NULL : conveyor->buffers[seat->buffer].bytes;
    SDL_UnlockMutex(conveyor->lock);
    Error error;
    bool ok = plan->deliver(plan->context, item, bytes, pieces_of(conveyor, seat), &error);
    SDL_LockMutex(conveyor->lock);
    if (!ok) {
        record_failure(conveyor, &error);
        return;
    }
    clear_seat(conveyor, seat);
    conveyor->next++;
    if (is_running(conveyor))
        SDL_CondBroadcast(conveyor->moved);
    else
        wake_everyone(conveyor);
}

static int run_deliverer(void *data)
{
    Conveyor *conveyor = data;
    SDL_LockMutex(conveyor->lock);
    while (is_running(conveyor)) {
        const Seat *seat = seat_of(conveyor, conveyor->next);
        if (seat->state == SEAT_SUBMITTED && seat->pieces_done == conveyor->plan.pieces)
            deliver_next(conveyor);
        else
            SDL_CondWait(conveyor->to_deliver, conveyor->lock);
    }
    SDL_UnlockMutex(conveyor->lock);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); // deliveries may describe a location
    return 0;
}

static bool create_parts(Conveyor *conveyor)
{
    const ConveyorPlan *plan = &conveyor->plan;
    conveyor->lock = SDL_CreateMutex();
    conveyor->to_encode = SDL_CreateCond();
    conveyor->to_deliver = SDL_CreateCond();
    conveyor->moved = SDL_CreateCond();
    size_t window = (size_t)plan->window;
    conveyor->seats = calloc(window, sizeof *conveyor->seats);
    conveyor->buffers = calloc(window, sizeof *conveyor->buffers);
    conveyor->pieces = calloc(window * (size_t)plan->pieces + 1, sizeof *conveyor->pieces);
    conveyor->spare_buffers.numbers = calloc(window, sizeof(int));
    conveyor->spare_sets.numbers = calloc(window, sizeof(int));
    if (!conveyor->lock || !conveyor->to_encode || !conveyor->to_deliver || !conveyor->moved ||
        !conveyor->seats || !conveyor->buffers || !conveyor->pieces || !conveyor->spare_buffers.numbers ||
        !conveyor->spare_sets.numbers)
        return false;
    for (int i = 0; i < plan->window; i++) {
        if (!host_buffer_create(&conveyor->buffers[i], plan->item_bytes))
            return false;
        add_spare(&conveyor->spare_buffers, i);
        add_spare(&conveyor->spare_sets, i);
    }
    return true;
}

static bool start_threads(Conveyor *conveyor, Error *error)
{
    const ConveyorPlan *plan = &conveyor->plan;
    // The thread that feeds a card and the one that writes should not have to wait for a core.
    int all = SDL_GetCPUCount();
    int cores = plan->in_background ? (all + 1) / 2 : SDL_max(all - 2, SDL_min(all, 3));
    int encoders = SDL_min(SDL_min(cores, MAX_ENCODERS), plan->pieces * plan->window);
    for (int i = 0; i <= encoders; i++) {
        SDL_Thread *thread = i == 0 ? SDL_CreateThread(run_deliverer, "export writer", conveyor)
                                    : SDL_CreateThread(run_encoder, "export encoder", conveyor);
        if (!thread)
            return error_set(error, ERROR_RUNNING, "cannot start a thread: %s", SDL_GetError());
        conveyor->threads[conveyor->thread_count++] = thread;
    }
    return true;
}

Conveyor *conveyor_open(const ConveyorPlan *plan, Error *error)
{
    Conveyor *conveyor = calloc(1, sizeof *conveyor);
    if (conveyor) {
        conveyor->plan = *plan;
        conveyor->plan.window = SDL_max(SDL_min(plan->window, plan->count), 1);
    }
    if (!conveyor || !create_parts(conveyor))
        error_no_memory(error, "the export's buffers");
    else if (start_threads(conveyor, error))
        return conveyor;
    conveyor_close(conveyor);
    return NULL;
}

static double share_done(Conveyor *conveyor)
{
    double done = conveyor->next;
    for (int item = conveyor->next; item < window_end(conveyor); item++)
        done += seat_of(conveyor, item)->share;
    return done / conveyor->plan.count;
}

double conveyor_share(Conveyor *conveyor)
{
    SDL_LockMutex(conveyor->lock);
    double share = share_done(conveyor);
    SDL_UnlockMutex(conveyor->lock);
    return share;
}

bool conveyor_wait(Conveyor *conveyor, const Progress *progress, const char *stage, Error *error)
{
    SDL_LockMutex(conveyor->lock);
    while (is_running(conveyor)) {
        double share = share_done(conveyor);
        SDL_UnlockMutex(conveyor->lock);
        bool go_on = progress_report(progress, stage, share, error);
        SDL_LockMutex(conveyor->lock);
        if (!go_on)
            record_failure(conveyor, error);
        else if (is_running(conveyor))
            SDL_CondWaitTimeout(conveyor->moved, conveyor->lock, REPORT_MS);
    }
    SDL_UnlockMutex(conveyor->lock);
    return conveyor_is_sound(conveyor, error);
}

void conveyor_close(Conveyor *conveyor)
{
    if (!conveyor)
        return;
    if (conveyor->thread_count > 0)
        conveyor_fail(conveyor, &(Error){ERROR_CANCELLED, "cancelled"});
    for (int i = 0; i < conveyor->thread_count; i++)
        SDL_WaitThread(conveyor->threads[i], NULL);
    for (int i = 0; conveyor->buffers && i < conveyor->plan.window; i++)
        host_buffer_destroy(&conveyor->buffers[i]);
    for (int i = 0; conveyor->pieces && i < conveyor->plan.window * conveyor->plan.pieces; i++)
        free(conveyor->pieces[i].bytes);
    free(conveyor->spare_sets.numbers);
    free(conveyor->spare_buffers.numbers);
    free(conveyor->pieces);
    free(conveyor->buffers);
    free(conveyor->seats);
    SDL_DestroyCond(conveyor->moved);
    SDL_DestroyCond(conveyor->to_deliver);
    SDL_DestroyCond(conveyor->to_encode);
    SDL_DestroyMutex(conveyor->lock);
    free(conveyor);
}

void conveyor_fail(Conveyor *conveyor, const Error *cause)
{
    SDL_LockMutex(conveyor->lock);
    record_failure(conveyor, cause);
    SDL_UnlockMutex(conveyor->lock);
}

bool conveyor_is_sound(Conveyor *conveyor, Error *error)
{
    SDL_LockMutex(conveyor->lock);
    bool is_sound = conveyor->failure.kind == ERROR_NONE;
    if (!is_sound)
        *error = conveyor->failure;
    SDL_UnlockMutex(conveyor->lock);
    return is_sound;
}

static int find_item_to_make(Conveyor *conveyor, uint32_t maker_bit, double overdue_ms)
{
    int overdue = -1;
    for (int item = conveyor->next; item < window_end(conveyor); item++) {
        const Seat *seat = seat_of(conveyor, item);
        if (!is_open(conveyor, item) || (seat->makers & maker_bit))
            continue;
        if (!seat->makers)
            return item;
        if (overdue < 0 && seat->claimed_ms < overdue_ms)
            overdue = item;
    }
    return overdue;
}

int conveyor_claim(Conveyor *conveyor, int maker, double patience_ms)
{
    double now = clock_ms();
    SDL_LockMutex(conveyor->lock);
    int item = find_item_to_make(conveyor, 1u << maker, now - patience_ms);
    if (item >= 0) {
        seat_of(conveyor, item)->makers |= 1u << maker;
        seat_of(conveyor, item)->claimed_ms = now;
    }
    SDL_UnlockMutex(conveyor->lock);
    return item;
}

void conveyor_abandon(Conveyor *conveyor, int maker, int item, bool is_reserved)
{
    SDL_LockMutex(conveyor->lock);
    Seat *seat = seat_of(conveyor, item);
    if (is_reserved) {
        // Any rival has given up on seeing the reservation.
        clear_seat(conveyor, seat);
    } else if (is_open(conveyor, item)) {
        seat->makers &= ~(1u << maker);
    }
    SDL_CondBroadcast(conveyor->moved);
    SDL_UnlockMutex(conveyor->lock);
}

bool conveyor_note(Conveyor *conveyor, int item, double share)
{
    SDL_LockMutex(conveyor->lock);
    bool is_wanted = is_open(conveyor, item);
    if (is_wanted && share > seat_of(conveyor, item)->share)
        seat_of(conveyor, item)->share = share;
    SDL_UnlockMutex(conveyor->lock);
    return is_wanted;
}

void conveyor_idle(Conveyor *conveyor)
{
    SDL_LockMutex(conveyor->lock);
    if (is_running(conveyor))
        SDL_CondWaitTimeout(conveyor->moved, conveyor->lock, IDLE_MS);
    SDL_UnlockMutex(conveyor->lock);
}

bool conveyor_is_running(Conveyor *conveyor)
{
    SDL_LockMutex(conveyor->lock);
    bool running = is_running(conveyor);
    SDL_UnlockMutex(conveyor->lock);
    return running;
}

HostBuffer *conveyor_reserve(Conveyor *conveyor, int item)
{
    HostBuffer *buffer = NULL;
    SDL_LockMutex(conveyor->lock);
    while (is_running(conveyor) && item >= window_end(conveyor))
        SDL_CondWait(conveyor->moved, conveyor->lock);
    if (is_open(conveyor, item)) {
        Seat *seat = seat_of(conveyor, item);
        *seat = (Seat){.state = SEAT_RESERVED,
                       .share = 1,
                       .buffer = take_spare(&conveyor->spare_buffers),
                       .set = take_spare(&conveyor->spare_sets)};
        buffer = &conveyor->buffers[seat->buffer];
    }
    SDL_UnlockMutex(conveyor->lock);
    return buffer;
}

void conveyor_submit(Conveyor *conveyor, int item)
{
    SDL_LockMutex(conveyor->lock);
    seat_of(conveyor, item)->state = SEAT_SUBMITTED;
    SDL_CondBroadcast(conveyor->plan.pieces ? conveyor->to_encode : conveyor->to_deliver);
    SDL_UnlockMutex(conveyor->lock);
}
