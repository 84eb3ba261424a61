// Keeps the read-out at the pointer. A short orbit follows its every move, and a long one finds the period
// once it rests.
#include "app/explorer/explorer_state.h"

#include "render/base/clock.h"

#define PATIENCE_MS 250 // with a short orbit that the pointer has left

enum { SHORT_STEPS = 4096, LEAST_LONG_STEPS = 1 << 17, MOST_STEPS = 1 << 22 };

void pointer_readout_init(PointerReadout *readout)
{
    view_init(&readout->view);
}

void pointer_readout_destroy(PointerReadout *readout)
{
    task_abandon(&readout->task);
    readout_engine_clear(&readout->engine);
    view_clear(&readout->view);
}

static bool take(void *context, const Progress *progress, Error *error)
{
    PointerReadout *readout = context;
    bool ok = readout_take(&readout->engine, &readout->request, &readout->next, progress, error);
    reference_release(readout->request.reference);
    return ok;
}

static void finish(Explorer *explorer)
{
    PointerReadout *readout = &explorer->readout;
    Error error;
    if (task_finish(&readout->task, &error)) {
        readout->shown = readout->next;
        readout->has_result = true;
        readout->is_final = readout->shown.has_ended || readout->request.most_steps > SHORT_STEPS;
        return;
    }
    readout->request.most_steps = 0;
    if (error.kind != ERROR_CANCELLED) {
        explorer_say(explorer, true, "%s", error.text);
        explorer->status.shows_readout = false;
    }
}

// It waits for the picture's reference, and does not make the same one beside it.
static void start(Explorer *explorer, const Scene *scene, uint64_t most_steps)
{
    PointerReadout *readout = &explorer->readout;
    Reference *reference = scheduler_thread_reference(explorer->canvas->scheduler_thread);
    if (!explorer->canvas->status.complete && !(reference && reference_serves(reference, scene))) {
        reference_release(reference);
        return;
    }
    readout->request = (ReadoutRequest){scene_copy(scene, &readout->view), reference, explorer->pointer.x,
                                        explorer->pointer.y, most_steps};
    task_start(&readout->task, "read-out", take, readout, explorer->options.scheduler.synchronous);
}

void pointer_readout_tend(Explorer *explorer)
{
    PointerReadout *readout = &explorer->readout;
    const ReadoutRequest *last = &readout->request;
    if (!explorer->status.shows_readout || readout->jump != explorer->navigation.jump) {
        task_cancel(&readout->task);
        readout->has_result = false;
        readout->jump = explorer->navigation.jump;
    }
    if (task_is_done(&readout->task))
        finish(explorer);
    if (!explorer->status.shows_readout) {
        if (!readout->task.active)
            readout_engine_clear(&readout->engine);
        return;
    }
    Scene scene =
        location_scene(&explorer->navigation.location, explorer->gl_window.width, explorer->gl_window.height);
    bool has_moved = last->most_steps == 0 || last->x != explorer->pointer.x ||
                     last->y != explorer->pointer.y || !scene_equal(&scene, &last->scene);
    if (readout->task.active) {
        if (has_moved &&
            (last->most_steps > SHORT_STEPS || clock_ms() - readout->task.started_ms > PATIENCE_MS))
            task_cancel(&readout->task);
    } else if (scene.limit == LOCATION_AUTOMATIC_LIMIT || !explorer->canvas->status.is_current) {
        readout->has_result = false;
    } else if (has_moved || !readout->has_result) {
        start(explorer, &scene, SHORT_STEPS);
    } else if (!readout->is_final) {
        start(explorer, &scene, SDL_clamp(scene.limit, LEAST_LONG_STEPS, MOST_STEPS));
    }
}

const Readout *explorer_readout(const Explorer *explorer, bool *is_final)
{
    *is_final = explorer->readout.is_final;
    return explorer->status.shows_readout && explorer->readout.has_result ? &explorer->readout.shown : NULL;
}

void explorer_pointer(const Explorer *explorer, double *x, double *y)
{
    *x = explorer->pointer.x;
    *y = explorer->pointer.y;
}
