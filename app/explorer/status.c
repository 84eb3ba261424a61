// What the panels tell the user.
#include "app/explorer/explorer_state.h"

#include "render/base/log.h"

#include <stdarg.h>

void explorer_say(Explorer *explorer, bool is_error, const char *format, ...)
{
    ExplorerStatus *status = &explorer->status;
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(status->message, sizeof status->message, format, arguments);
    va_end(arguments);
    status->message_is_error = is_error;
    status->errors_are_past = !is_error;
    status->message_serial++;
    explorer->frames_due = SDL_max(explorer->frames_due, 2);
}

// Notices that any thread may log, on their way to the status.
enum { MOST_NOTICES = 4 };
static struct {
    SDL_SpinLock lock;
    char texts[MOST_NOTICES][600]; // a ring, which forgets the oldest
    unsigned posted, taken;
} mailbox;

static void post_notice(void *context, const char *text)
{
    (void)context;
    SDL_AtomicLock(&mailbox.lock);
    mailbox.taken += mailbox.posted - mailbox.taken == MOST_NOTICES;
    SDL_utf8strlcpy(mailbox.texts[mailbox.posted++ % MOST_NOTICES], text, sizeof mailbox.texts[0]);
    SDL_AtomicUnlock(&mailbox.lock);
}

void status_listen_to_log(void)
{
    log_listen(post_notice, NULL);
}

// One a frame, since the panels see only the latest message.
static void pass_on_notices(Explorer *explorer)
{
    SDL_AtomicLock(&mailbox.lock);
    const char *text = mailbox.taken != mailbox.posted ? mailbox.texts[mailbox.taken++ % MOST_NOTICES] : NULL;
    if (text && SDL_strcmp(text, explorer->status.message) != 0) { // an error may be both logged and said
        explorer_say(explorer, false, "%s", text);
        explorer->status.errors_are_past = false; // a notice is no success
    }
    SDL_AtomicUnlock(&mailbox.lock);

    const Error *refusal = &explorer->canvas->status.scheduler.refusal;
    if (refusal->kind != ERROR_NONE && SDL_strcmp(refusal->text, explorer->status.message) != 0)
        explorer_say(explorer, true, "%s", refusal->text);
}

static void name_devices(Explorer *explorer, const DeviceList *devices)
{
    DeviceList *named = &explorer->named_devices;
    if (devices->count == named->count &&
        SDL_memcmp(devices->devices, named->devices, (size_t)devices->count * sizeof(int)) == 0)
        return;
    *named = *devices;
    char *text = explorer->status.devices;
    text[0] = '\0';
    for (int i = 0; i < devices->count; i++) {
        DeviceInfo info;
        Error error;
        bool is_named =
            devices->devices[i] != DEVICE_CPU && devices_describe(devices->devices[i], &info, &error);
        SDL_strlcat(text, i > 0 ? " + " : "", sizeof explorer->status.devices);
        SDL_strlcat(text,
                    is_named                            ? info.name
                    : devices->devices[i] == DEVICE_CPU ? "CPU"
                                                        : "GPU",
                    sizeof explorer->status.devices);
    }
}

static void describe_activity(Explorer *explorer)
{
    ExplorerStatus *status = &explorer->status;
    const Transition *transition = &explorer->navigation.transition;
    status->activity = explorer->canvas->status.activity;
    status->seconds_left = explorer->canvas->status.scheduler.seconds_left;
    status->progress = explorer->canvas->status.progress;
    if (explorer->finder.task.active) {
        status->activity = "Finding";
        task_progress(&explorer->finder.task, &status->progress);
    } else if (explorer->loader.task.active) {
        status->activity = "Opening";
        status->progress = 0;
    } else if (explorer->navigation.unskew_rounds > 0) {
        status->activity = "Unskewing";
    } else if (transition->active) {
        status->activity = "Flying";
        status->progress = transition->elapsed / transition->seconds;
    } else if (explorer->marks.is_unfinished) {
        status->activity = "Marking";
        status->progress = explorer->marks.progress;
    }
}

void status_update(Explorer *explorer)
{
    ExplorerStatus *status = &explorer->status;
    const SchedulerStatus *scheduler = &explorer->canvas->status.scheduler;
    status->width = explorer->gl_window.width;
    status->height = explorer->gl_window.height;
    status->limit_source = explorer->navigation.limit_source;
    status->method = scheduler->method ? scheduler->method : "";
    SDL_snprintf(status->arithmetic, sizeof status->arithmetic, "%s%s%s",
                 scheduler->arithmetic ? scheduler->arithmetic : "", scheduler->step_up ? " + " : "",
                 scheduler->step_up ? scheduler->step_up : "");
    status->frame_ms += (explorer->frame_cost_ms - status->frame_ms) * 0.1;
    status->is_current = explorer->canvas->status.is_current;
    status->complete = explorer->canvas->status.complete;
    status->autopilot = explorer->navigation.autopilot.active;
    status->julia_inset = explorer->inset.is_wanted;
    status->inset_bottom = julia_inset_bottom(explorer);
    finder_describe_centre(explorer, status);
    status->full_screen = gl_window_is_full_screen(&explorer->gl_window);
    status->can_go_back = explorer->navigation.history.back.count > 0;
    status->can_go_forward = explorer->navigation.history.forward.count > 0;
    name_devices(explorer, &scheduler->devices);
    describe_activity(explorer);
    pass_on_notices(explorer);
}
