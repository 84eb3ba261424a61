// Disk work for the panels, done in order on one thread so that the window never waits for it.
#pragma once

#include "render/base/error.h"

typedef struct Errands Errands;

// The first member of a block from malloc that holds the errand's data.
typedef struct Errand {
    bool (*run)(struct Errand *errand, Error *error);     // on the errands' thread
    void (*finish)(struct Errand *errand, void *context); // afterwards, in errands_collect; may be NULL
    Error error;                                          // of kind ERROR_NONE unless `run` failed
    struct Errand *next;
} Errand;

Errands *errands_open(Error *error);

// Runs and finishes those that are left. Accepts NULL.
void errands_close(Errands *errands, void *context);

void errands_post(Errands *errands, Errand *errand);

// Finishes and frees the errands that have run.
void errands_collect(Errands *errands, void *context);

// Makes the event loop draw a frame. Any thread may call it.
void wake_window(void);
