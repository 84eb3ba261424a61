#include "render/reference/gmp_products.h"

#include "render/base/clock.h"
#include "render/base/platform.h"

enum {
    SPLIT_LIMBS = 48,
    THREAD_LIMBS = 48,     // shorter products take less time than handing one over
    THREAD_WORK = 1 << 21, // limb products, about a millisecond, before a thread is worth starting
    THREAD_CORES = 4,
    SPINS_PER_CLOCK = 1024,
    MOST_LATENESS = 4096,
};

#define PATIENCE_MS 0.2 // spinning for longer than this means that the other thread has lost its core

typedef enum ProductThreadState { THREAD_IDLE, THREAD_ASKED, THREAD_WORKING, THREAD_GONE } ProductThreadState;

// Leaves out the partial products that cannot reach the upper half: row by row for short numbers, and by
// Mulders' split for long ones, which keeps GMP's fast multiplication for the bulk.
// NOLINTNEXTLINE(misc-no-recursion): each level is under a third as long
static void multiply_high(mp_limb_t *result, const mp_limb_t *a, const mp_limb_t *b, mp_size_t size)
{
    if (size < SPLIT_LIMBS) {
        result[size] = mpn_mul_1(result + size - 1, a + size - 1, 1, b[0]);
        for (mp_size_t i = 1; i < size; i++)
            result[size + i] = mpn_addmul_1(result + size - 1, a + size - 1 - i, i + 1, b[i]);
    } else {
        mp_size_t low = size * 3 / 10;
        mp_size_t high = size - low;
        mpn_mul_n(result + 2 * low, a + low, b + low, high);
        for (int side = 0; side < 2; side++) {
            multiply_high(result, (side ? a : b) + high, side ? b : a, low);
            mpn_add(result + size - 1, result + size - 1, size + 1, result + low - 1, low + 1);
        }
    }
}

static void compute(const Product *product)
{
    multiply_high(product->result, product->a, product->b, product->size);
}

// Spins while the state is `unwanted`. False if that outlasts the patience.
static bool await_change(ProductThread *second_thread, ProductThreadState unwanted, double patience_ms)
{
    double began = 0;
    for (unsigned spins = 1; SDL_AtomicGet(&second_thread->state) == (int)unwanted; spins++) {
        if (spins == SPINS_PER_CLOCK)
            began = clock_ms();
        else if (spins % SPINS_PER_CLOCK == 0 && clock_ms() - began > patience_ms)
            return false;
    }
    return true;
}

static int assist(void *context)
{
    ProductThread *second_thread = context;
    while (SDL_AtomicGet(&second_thread->state) != THREAD_GONE) {
        if (!await_change(second_thread, THREAD_IDLE, 10 * PATIENCE_MS)) {
            SDL_AtomicCAS(&second_thread->state, THREAD_IDLE, THREAD_GONE);
        } else if (SDL_AtomicCAS(&second_thread->state, THREAD_ASKED, THREAD_WORKING)) {
            compute(&second_thread->product);
            SDL_AtomicSet(&second_thread->state, THREAD_IDLE);
        }
    }
    return 0;
}

void product_thread_stop(ProductThread *second_thread)
{
    if (!second_thread->thread)
        return;
    SDL_AtomicSet(&second_thread->state, THREAD_GONE);
    SDL_WaitThread(second_thread->thread, NULL);
    second_thread->thread = NULL;
    second_thread->work = 0;
}

static void consider_thread(ProductThread *second_thread, mp_size_t size)
{
    second_thread->work += (int64_t)size * size;
    if (second_thread->work < (int64_t)THREAD_WORK << SDL_min(second_thread->stops, 24) ||
        platform_cpu_count() < THREAD_CORES)
        return;
    second_thread->work = second_thread->lateness = 0;
    SDL_AtomicSet(&second_thread->state, THREAD_IDLE);
    second_thread->thread =
        SDL_CreateThread(assist, "reference products", second_thread); // without one, we go on alone
}

// The second product is on offer while the first is computed, and taken back if nobody came.
static void compute_together(ProductThread *second_thread, const Product *first, const Product *second)
{
    second_thread->product = *second;
    bool asked = SDL_AtomicCAS(&second_thread->state, THREAD_IDLE, THREAD_ASKED);
    compute(first);
    if (!asked || (SDL_AtomicGet(&second_thread->state) == THREAD_ASKED &&
                   SDL_AtomicCAS(&second_thread->state, THREAD_ASKED, THREAD_IDLE))) {
        compute(second);
        second_thread->lateness += asked ? 2 + (int)(second->size / 16) : MOST_LATENESS;
    } else {
        second_thread->lateness -= second_thread->lateness > 0;
        while (!await_change(second_thread, THREAD_WORKING, PATIENCE_MS + (double)second->size * 1e-4)) {
            second_thread->lateness += MOST_LATENESS / 4;
            SDL_Delay(1);
        }
    }
    if (second_thread->lateness >= MOST_LATENESS) {
        product_thread_stop(second_thread);
        second_thread->stops += asked;
    }
}

void products_compute(ProductThread *second_thread, Product first, Product second)
{
    if (first.size >= THREAD_LIMBS && !second_thread->thread)
        consider_thread(second_thread, first.size);
    if (first.size >= THREAD_LIMBS && second_thread->thread) {
        compute_together(second_thread, &first, &second);
    } else {
        compute(&first);
        compute(&second);
    }
}
