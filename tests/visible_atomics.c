// Replaces SDL's atomics in ThreadSanitizer builds. It cannot see into the library, and would take the data
// that they guard for races.
#include <SDL_atomic.h>

#define ORDER __ATOMIC_SEQ_CST

int SDL_AtomicGet(SDL_atomic_t *a)
{
    return __atomic_load_n(&a->value, ORDER);
}

int SDL_AtomicSet(SDL_atomic_t *a, int v)
{
    return __atomic_exchange_n(&a->value, v, ORDER);
}

int SDL_AtomicAdd(SDL_atomic_t *a, int v)
{
    return __atomic_fetch_add(&a->value, v, ORDER);
}

SDL_bool SDL_AtomicCAS(SDL_atomic_t *a, int oldval, int newval)
{
    return __atomic_compare_exchange_n(&a->value, &oldval, newval, 0, ORDER, ORDER);
}

void *SDL_AtomicGetPtr(void **a)
{
    return __atomic_load_n(a, ORDER);
}

void *SDL_AtomicSetPtr(void **a, void *v)
{
    return __atomic_exchange_n(a, v, ORDER);
}

SDL_bool SDL_AtomicCASPtr(void **a, void *oldval, void *newval)
{
    return __atomic_compare_exchange_n(a, &oldval, newval, 0, ORDER, ORDER);
}

// NOLINTBEGIN(readability-non-const-parameter): the builtins write through these
void SDL_AtomicLock(SDL_SpinLock *lock)
{
    while (__atomic_exchange_n(lock, 1, ORDER))
        continue;
}

void SDL_AtomicUnlock(SDL_SpinLock *lock)
{
    __atomic_store_n(lock, 0, ORDER);
}
// NOLINTEND(readability-non-const-parameter)
