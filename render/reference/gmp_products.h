// The two long multiplications of a reference step. Once the numbers are long and the machine has cores to
// spare, a second thread takes one of them.
#pragma once

#include <SDL_atomic.h>
#include <SDL_thread.h>
#include <gmp.h>
#include <stdbool.h>

enum { SHORT_PRODUCT_LOST_BITS = 20 }; // a product's upper half is inexact in up to this many

// Of the 2 * size limbs of `result`, only the last size + 1 mean anything.
typedef struct Product {
    mp_limb_t *result;
    const mp_limb_t *a, *b;
    mp_size_t size;
} Product;

// Starts zeroed.
typedef struct ProductThread {
    SDL_Thread *thread;
    int64_t work;   // done alone since the second thread was last wanted
    int lateness;   // rises when the second thread is not there in time, and falls when it is
    int stops;      // each doubles the work before the next try
    char apart[64]; // keeps the lines that the threads pass to and fro free of other data
    SDL_atomic_t state;
    Product product;
    char apart_too[64];
} ProductThread;

// The results do not depend on which thread computes them.
void products_compute(ProductThread *second_thread, Product first, Product second);

void product_thread_stop(ProductThread *second_thread);
