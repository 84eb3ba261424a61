// Disk work for the panels, done in order on one thread so that the window never waits for it.
#pragma once

#include "render/base/error.h"

typedef struct IoQueue IoQueue;

// The first member of a block from malloc that holds the task's data.
typedef struct IoTask {
    bool (*run)(struct IoTask *task, Error *error);     // on the I/O queue's thread
    void (*finish)(struct IoTask *task, void *context); // afterwards, in io_queue_collect; may be NULL
    Error error;                                        // of kind ERROR_NONE unless `run` failed
    struct IoTask *next;
} IoTask;

IoQueue *io_queue_open(Error *error);

// Runs and finishes those that are left, and any that they post. Accepts NULL.
void io_queue_close(IoQueue *io_queue, void *context);

void io_queue_post(IoQueue *io_queue, IoTask *task);

// Finishes and frees the tasks that have run.
void io_queue_collect(IoQueue *io_queue, void *context);

// Makes the event loop draw a frame. Any thread may call it.
void wake_window(void);
