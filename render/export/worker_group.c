#include "render/export/worker_group.h"

#include "render/base/log.h"
#include "render/export/band_worker.h"

#include <SDL_mutex.h>
#include <SDL_thread.h>

enum { MAX_MEMBERS = 2 * MAX_DEVICES };

#define BACKGROUND_STEP_MS 3.0 // lets a window's kernels in several times a frame

typedef struct GroupMember {
    WorkerGroup *worker_group;
    int device;
    BandWorkerSetup setup; // its worker is NULL once it is lost
    uint64_t samples;
} GroupMember;

struct WorkerGroup {
    WorkerOptions options;
    int member_count;
    GroupMember members[MAX_MEMBERS];

    SDL_mutex *lock; // guards all below
    int left;
    bool has_cpu_in_reserve;
};

static bool open_worker(GroupMember *member, Error *error)
{
    WorkerOptions options = member->worker_group->options;
    options.device = member->device;
    member->setup.worker = worker_open(&options, error);
    return member->setup.worker != NULL;
}

// Closes a member's worker after the failure in `error`. The CPU may take its place. False if nobody is left.
static bool lose_member(GroupMember *member, Error *error)
{
    WorkerGroup *worker_group = member->worker_group;
    worker_close(member->setup.worker);
    member->setup.worker = NULL;
    SDL_LockMutex(worker_group->lock);
    bool others_are_left = worker_group->left > 1;
    bool turns_to_cpu = !others_are_left && worker_group->has_cpu_in_reserve;
    if (turns_to_cpu)
        worker_group->has_cpu_in_reserve = false;
    else
        worker_group->left--;
    SDL_UnlockMutex(worker_group->lock);
    if (others_are_left || turns_to_cpu)
        log_notice("%s; %s", error->text,
                   turns_to_cpu ? "the CPU takes over" : "the other workers take over");
    if (!turns_to_cpu)
        return others_are_left;
    member->device = DEVICE_CPU;
    return open_worker(member, error);
}

static int find_device(const WorkerGroup *worker_group, int device, int *count)
{
    int first = worker_group->member_count;
    *count = 0;
    for (int i = worker_group->member_count - 1; i >= 0; i--) {
        if (worker_group->members[i].device == device) {
            first = i;
            ++*count;
        }
    }
    return first;
}

static void add_members(WorkerGroup *worker_group, const DeviceList *list, int workers_a_card)
{
    for (int round = 0; round < workers_a_card; round++) {
        for (int i = 0; i < list->count && worker_group->member_count < MAX_MEMBERS; i++) {
            int device = list->devices[i];
            int count = 0;
            int first = find_device(worker_group, device, &count);
            if (round > 0 && (device == DEVICE_CPU || count > round))
                continue;
            int producer = device == DEVICE_CPU ? worker_group->member_count : first;
            worker_group->members[worker_group->member_count++] =
                (GroupMember){.worker_group = worker_group, .device = device, .setup.producer = producer};
        }
    }
    worker_group->left = worker_group->member_count;
}

static bool open_members(WorkerGroup *worker_group, const ExportRequest *request, int workers_a_card,
                         Error *error)
{
    DeviceList list = request->devices;
    Error notice = {0};
    if (!devices_resolve(&list, &notice, error))
        return false;
    if (notice.kind != ERROR_NONE)
        log_notice("%s", notice.text);
    worker_group->has_cpu_in_reserve = request->devices.count == 0 && list.devices[0] != DEVICE_CPU;
    worker_group->options.fp64 = request->fp64;
    worker_group->options.step_ms = request->in_background ? BACKGROUND_STEP_MS : 0;
    add_members(worker_group, &list, workers_a_card);
    for (int i = 0; i < worker_group->member_count; i++)
        if (!open_worker(&worker_group->members[i], error) && !lose_member(&worker_group->members[i], error))
            return false;
    return true;
}

WorkerGroup *worker_group_open(const ExportRequest *request, int workers_a_card, Error *error)
{
    WorkerGroup *worker_group = calloc(1, sizeof *worker_group);
    if (worker_group)
        worker_group->lock = SDL_CreateMutex();
    if (!worker_group || !worker_group->lock)
        error_no_memory(error, "the export's workers");
    else if (open_members(worker_group, request, workers_a_card, error))
        return worker_group;
    worker_group_close(worker_group);
    return NULL;
}

void worker_group_close(WorkerGroup *worker_group)
{
    if (!worker_group)
        return;
    for (int i = 0; i < worker_group->member_count; i++)
        worker_close(worker_group->members[i].setup.worker);
    SDL_DestroyMutex(worker_group->lock);
    free(worker_group);
}

DeviceList worker_group_devices(const WorkerGroup *worker_group)
{
    DeviceList list = {0};
    for (const GroupMember *member = worker_group->members;
         member < worker_group->members + worker_group->member_count; member++) {
        bool is_new = member->setup.worker != NULL;
        for (int i = 0; i < list.count; i++)
            is_new = is_new && list.devices[i] != member->device;
        if (is_new)
            list.devices[list.count++] = member->device;
    }
    return list;
}

int worker_group_size(const WorkerGroup *worker_group)
{
    return worker_group->left;
}

uint64_t worker_group_samples(const WorkerGroup *worker_group)
{
    uint64_t samples = 0;
    for (int i = 0; i < worker_group->member_count; i++)
        samples += worker_group->members[i].samples;
    return samples;
}

bool worker_group_survey(WorkerGroup *worker_group, const Scene *scene, Reference *reuse, Survey *survey,
                         const Progress *progress, Error *error)
{
    for (GroupMember *member = worker_group->members;
         member < worker_group->members + worker_group->member_count; member++) {
        while (member->setup.worker) {
            if (survey_take(member->setup.worker, scene, reuse, survey, progress, error))
                return true;
            if (error->kind != ERROR_RUNNING || !lose_member(member, error))
                return false;
        }
    }
    return error_set(error, ERROR_RUNNING, "no device is left");
}

static int run_member(void *data)
{
    GroupMember *member = data;
    Error error;
    while (member->setup.worker && !band_worker_run(&member->setup, &member->samples, &error))
        if (error.kind != ERROR_RUNNING || !lose_member(member, &error)) {
            pipeline_fail(member->setup.pipeline, &error);
            break;
        }
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return 0;
}

bool worker_group_run(WorkerGroup *worker_group, const BandPlan *band_plan, OrderedPipeline *pipeline,
                      const Progress *progress, const char *activity, Error *error)
{
    SDL_Thread *threads[MAX_MEMBERS] = {0};
    int band_worker_count = worker_group->left;
    if (band_worker_count == 0)
        return error_set(error, ERROR_RUNNING, "no device is left");
    for (int i = 0; i < worker_group->member_count; i++) {
        GroupMember *member = &worker_group->members[i];
        member->setup = (BandWorkerSetup){band_plan, pipeline, member->setup.worker, member->setup.producer,
                                          band_worker_count};
        threads[i] = SDL_CreateThread(run_member, "export worker", member);
        if (!threads[i]) {
            error_set(error, ERROR_RUNNING, "cannot start a thread: %s", SDL_GetError());
            pipeline_fail(pipeline, error);
        }
    }
    bool ok = pipeline_wait(pipeline, progress, activity, error);
    for (int i = 0; i < worker_group->member_count; i++)
        SDL_WaitThread(threads[i], NULL);
    return ok;
}
