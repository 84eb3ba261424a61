// Keeps Back and Forward from one run to the next. The last run's places are read in the background.
#include "app/panels/panels_state.h"

#include "app/explorer/history.h"
#include "render/base/log.h"

#include <stdlib.h>

typedef struct HistoryTask {
    IoTask task;
    Location start; // of this run
    History history;
} HistoryTask;

static bool load(IoTask *task, Error *error)
{
    HistoryTask *self = (HistoryTask *)task;
    char *text = history_text_load();
    if (text && !history_from_text(&self->history, &self->start, text, error))
        history_text_set_aside(error);
    free(text);
    location_clear(&self->start);
    return true;
}

static void restore(IoTask *task, void *context)
{
    Panels *panels = context;
    history_add_older(explorer_history(panels->explorer), &((HistoryTask *)task)->history);
    panels->persistence.has_history = true;
}

void panels_restore_history(Panels *panels)
{
    panels->persistence.has_history = !panels->settings.values[SETTING_RESTORE_VIEW];
    HistoryTask *task = panels->persistence.has_history ? NULL : calloc(1, sizeof *task);
    if (!task)
        return;
    task->task = (IoTask){.run = load, .finish = restore};
    location_init(&task->start);
    location_copy(&task->start, explorer_location(panels->explorer));
    io_queue_post(panels->persistence.io_queue, &task->task);
}

void stored_history_save(Panels *panels)
{
    Error error;
    if (panels->persistence.has_history && panels->settings.values[SETTING_RESTORE_VIEW] &&
        !history_text_save(
            history_to_text(explorer_history(panels->explorer), explorer_location(panels->explorer), &error),
            &error))
        log_notice("Back and Forward will not be restored: %s", error.text);
}
