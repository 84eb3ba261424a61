#include "render/store/mover_card.h"

#include "kernels/shade/cuda_tiles.h"
#include "render/device/cuda_check.h"

#include <stdlib.h>

typedef struct CardMover {
    Mover base;
    int device;
    cudaStream_t stream;
    uint32_t *sharp;
    void *table; // holds a call's pages or seeds
    size_t table_bytes;
} CardMover;

static bool select_card(const CardMover *card, Error *error)
{
    return cuda_check(cudaSetDevice(card->device), "selecting the card", error);
}

static bool finish(const CardMover *card, cudaError_t started, const char *doing, Error *error)
{
    return cuda_check(started, doing, error) && cuda_check(cudaStreamSynchronize(card->stream), doing, error);
}

static bool upload_table(CardMover *card, const void *table, size_t bytes, Error *error)
{
    if (bytes > card->table_bytes) {
        // Freeing waits for the whole card, so make it rare.
        size_t capacity = 4 * bytes + (1 << 20);
        cudaFree(card->table);
        card->table = NULL;
        card->table_bytes = 0;
        if (!cuda_check(cudaMalloc(&card->table, capacity), "allocating a page table", error))
            return false;
        card->table_bytes = capacity;
    }
    return bytes == 0 ||
           cuda_check(cudaMemcpyAsync(card->table, table, bytes, cudaMemcpyHostToDevice, card->stream),
                      "sending a page table", error);
}

static bool card_gather(Mover *mover, const GatherJob *job, const int32_t *pages, size_t page_count,
                        uint32_t *sharp, Error *error)
{
    CardMover *card = (CardMover *)mover;
    if (!select_card(card, error) || !upload_table(card, pages, page_count * sizeof *pages, error))
        return false;
    cudaError_t result = sharp ? cudaMemsetAsync(card->sharp, 0, sizeof *sharp, card->stream) : cudaSuccess;
    if (result == cudaSuccess)
        result = launch_gather(job, card->table, sharp ? card->sharp : NULL, card->stream);
    if (result == cudaSuccess && sharp)
        result = cudaMemcpyAsync(sharp, card->sharp, sizeof *sharp, cudaMemcpyDeviceToHost, card->stream);
    return finish(card, result, "gathering the picture", error);
}

static bool card_seed(Mover *mover, const SamplePlanes *from, const SamplePlanes *to, const TileSeed *seeds,
                      size_t count, Error *error)
{
    CardMover *card = (CardMover *)mover;
    return count == 0 ||
           (select_card(card, error) && upload_table(card, seeds, count * sizeof *seeds, error) &&
            finish(card, launch_seed(*from, *to, card->table, (uint32_t)count, card->stream), "seeding tiles",
                   error));
}

static bool card_copy(Mover *mover, void *to, const void *from, size_t bytes, Error *error)
{
    CardMover *card = (CardMover *)mover;
    return select_card(card, error) &&
           finish(card, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, card->stream), "copying samples",
                  error);
}

// Results are ignored here: a lost card fails every call, and there is nothing more to do about it.
static void card_close(Mover *mover)
{
    CardMover *card = (CardMover *)mover;
    cudaSetDevice(card->device);
    cudaFree(card->table);
    cudaFree(card->sharp);
    if (card->stream)
        cudaStreamDestroy(card->stream);
    cudaGetLastError();
    free(card);
}

Mover *card_mover_open(int device, Error *error)
{
    static const MoverMethods methods = {card_gather, card_seed, card_copy, card_close};
    CardMover *card = calloc(1, sizeof *card);
    if (!card) {
        error_no_memory(error, "a mover");
        return NULL;
    }
    card->base.methods = &methods;
    card->device = device;
    const char *doing = "preparing the display's stream";
    int lowest = 0, highest = 0;
    if (select_card(card, error) &&
        cuda_check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), doing, error) &&
        cuda_check(cudaStreamCreateWithPriority(&card->stream, cudaStreamNonBlocking, highest), doing,
                   error) &&
        cuda_check(cudaMalloc((void **)&card->sharp, sizeof *card->sharp), doing, error))
        return &card->base;
    card_close(&card->base);
    return NULL;
}

bool card_mover_stream(Mover *mover, cudaStream_t *stream, Error *error)
{
    CardMover *card = (CardMover *)mover;
    *stream = card->stream;
    return select_card(card, error);
}

static bool enable_peer(int card, int other)
{
    int possible = 0;
    cudaError_t result = cudaDeviceCanAccessPeer(&possible, card, other);
    if (result == cudaSuccess && possible)
        result = cudaSetDevice(card);
    if (result == cudaSuccess && possible)
        result = cudaDeviceEnablePeerAccess(other, 0);
    cudaGetLastError();
    return possible && (result == cudaSuccess || result == cudaErrorPeerAccessAlreadyEnabled);
}

bool cards_link(int card, int other)
{
    return enable_peer(card, other) && enable_peer(other, card);
}
