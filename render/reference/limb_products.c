#include "render/reference/limb_products.h"

#include "render/base/clock.h"

#include <SDL_cpuinfo.h>

enum {
    SPLIT_LIMBS = 48,
    PARTNER_LIMBS = 48,     // shorter products take less time than handing one over
    PARTNER_WORK = 1 << 21, // limb products, about a millisecond, before a thread is worth starting
    PARTNER_CORES = 4,
    SPINS_PER_CLOCK = 1024,
    MOST_LATENESS = 4096,
};

#define PATIENCE_MS 0.2 // spinning for longer than this means that the other thread has lost its core

typedef enum PartnerState { PARTNER_IDLE, PARTNER_ASKED, PARTNER_WORKING, PARTNER_GONE } PartnerState;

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
static bool await_change(Partner *partner, PartnerState unwanted, double patience_ms)
{
    double began = 0;
    for (unsigned spins = 1; SDL_AtomicGet(&partner->state) == (int)unwanted; spins++) {
        if (spins == SPINS_PER_CLOCK)
            began = clock_ms();
        else if (spins % SPINS_PER_CLOCK == 0 && clock_ms() - began > patience_ms)
            return false;
    }
    return true;
}

static int assist(void *context)
{
    Partner *partner = context;
    while (SDL_AtomicGet(&partner->state) != PARTNER_GONE) {
        if (!await_change(partner, PARTNER_IDLE, 10 * PATIENCE_MS)) {
            SDL_AtomicCAS(&partner->state, PARTNER_IDLE, PARTNER_GONE);
        } else if (SDL_AtomicCAS(&partner->state, PARTNER_ASKED, PARTNER_WORKING)) {
            compute(&partner->product);
            SDL_AtomicSet(&partner->state, PARTNER_IDLE);
        }
    }
    return 0;
}

void partner_dismiss(Partner *partner)
{
    if (!partner->thread)
        return;
    SDL_AtomicSet(&partner->state, PARTNER_GONE);
    SDL_WaitThread(partner->thread, NULL);
    partner->thread = NULL;
    partner->work = 0;
}

static void consider_partner(Partner *partner, mp_size_t size)
{
    partner->work += (int64_t)size * size;
    if (partner->work < (int64_t)PARTNER_WORK << SDL_min(partner->dismissals, 24) ||
        SDL_GetCPUCount() < PARTNER_CORES)
        return;
    partner->work = partner->lateness = 0;
    SDL_AtomicSet(&partner->state, PARTNER_IDLE);
    partner->thread = SDL_CreateThread(assist, "reference partner", partner); // without one, we go on alone
}

// The second product is on offer while the first is computed, and taken back if nobody came.
static void compute_together(Partner *partner, const Product *first, const Product *second)
{
    partner->product = *second;
    bool asked = SDL_AtomicCAS(&partner->state, PARTNER_IDLE, PARTNER_ASKED);
    compute(first);
    if (!asked || (SDL_AtomicGet(&partner->state) == PARTNER_ASKED &&
                   SDL_AtomicCAS(&partner->state, PARTNER_ASKED, PARTNER_IDLE))) {
        compute(second);
        partner->lateness += asked ? 2 + (int)(second->size / 16) : MOST_LATENESS;
    } else {
        partner->lateness -= partner->lateness > 0;
        while (!await_change(partner, PARTNER_WORKING, PATIENCE_MS + (double)second->size * 1e-4)) {
            partner->lateness += MOST_LATENESS / 4;
            SDL_Delay(1);
        }
    }
    if (partner->lateness >= MOST_LATENESS) {
        partner_dismiss(partner);
        partner->dismissals += asked;
    }
}

void products_compute(Partner *partner, Product first, Product second)
{
    if (first.size >= PARTNER_LIMBS && !partner->thread)
        consider_partner(partner, first.size);
    if (first.size >= PARTNER_LIMBS && partner->thread) {
        compute_together(partner, &first, &second);
    } else {
        compute(&first);
        compute(&second);
    }
}
