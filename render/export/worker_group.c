#include "render/export/worker_group.h"

#include "render/base/log.h"
#include "render/export/band_worker.h"

#include <SDL_mutex.h>
#include <SDL_thread.h>

enum { MAX_MEMBERS = 2 * MAX_DEVICES };

#define BACKGROUND_STEP_MS 3.0 // lets a window's kernels in several times a frame

typedef struct GroupMember {
    WorkerGroup *group;
    int device;
    BandWorkerSetup setup; // its worker is NULL once it is lost
    uint64_t samples;
} GroupMember;

struct WorkerGroup {
    WorkerOptions options;
    int member_count;
    GroupMember members[MAX_MEMBERS];

    SDL_mutex *lock; // guards all below
    DeviceList left; // the device of each member that is left
    bool has_cpu_in_reserve;
};

static bool open_worker(GroupMember *member, Error *error)
{
    WorkerOptions options = member->group->options;
    options.device = member->device;
    member->setup.worker = worker_open(&options, error);
    return member->setup.worker != NULL;
}

// Closes a member's worker after the failure in `error`. The CPU may take its place. False if nobody is left.
static bool lose_member(GroupMember *member, Error *error)
{
    WorkerGroup *group = member->group;
    worker_close(member->setup.worker);
    member->setup.worker = NULL;
    SDL_LockMutex(group->lock);
    Fallback fallback = devices_fall_back(&group->left, member->device, group->has_cpu_in_reserve);
    SDL_UnlockMutex(group->lock);
    if (fallback != FALLBACK_NONE)
        log_notice("%s; %s", error->text,
                   fallback == FALLBACK_CPU ? "the CPU takes over" : "the other workers take over");
    if (fallback != FALLBACK_CPU)
        return fallback == FALLBACK_OTHERS;
    member->device = DEVICE_CPU;
    return open_worker(member, error);
}

static int find_device(const WorkerGroup *group, int device, int *count)
{
    int first = group->member_count;
    *count = 0;
    for (int i = group->member_count - 1; i >= 0; i--) {
        if (group->members[i].device == device) {
            first = i;
            ++*count;
        }
    }
    return first;
}

static void add_members(WorkerGroup *group, const DeviceList *list, int workers_a_card)
{
    for (int round = 0; round < workers_a_card; round++) {
        for (int i = 0; i < list->count && group->member_count < MAX_MEMBERS; i++) {
            int device = list->devices[i];
            int count = 0;
            int first = find_device(group, device, &count);
            if (round > 0 && (device == DEVICE_CPU || count > round))
                continue;
            int producer = device == DEVICE_CPU ? group->member_count : first;
            group->members[group->member_count++] =
                (GroupMember){.group = group, .device = device, .setup.producer = producer};
            group->left.devices[group->left.count++] = device;
        }
    }
}

static bool open_members(WorkerGroup *group, const ExportRequest *request, int workers_a_card, Error *error)
{
    DeviceList list = request->devices;
    Error notice = {0};
    if (!devices_resolve(&list, &notice, error))
        return false;
    if (notice.kind != ERROR_NONE)
        log_notice("%s", notice.text);
    group->has_cpu_in_reserve = request->devices.count == 0 && list.devices[0] != DEVICE_CPU;
    group->options.fp64 = request->fp64;
    group->options.step_ms = request->in_background ? BACKGROUND_STEP_MS : 0;
    add_members(group, &list, workers_a_card);
    for (int i = 0; i < group->member_count; i++)
        if (!open_worker(&group->members[i], error) && !lose_member(&group->members[i], error))
            return false;
    return true;
}

WorkerGroup *worker_group_open(const ExportRequest *request, int workers_a_card, Error *error)
{
    WorkerGroup *group = calloc(1, sizeof *group);
    if (group)
        group->lock = SDL_CreateMutex();
    if (!group || !group->lock)
        error_no_memory(error, "the export's workers");
    else if (open_members(group, request, workers_a_card, error))
        return group;
    worker_group_close(group);
    return NULL;
}

void worker_group_close(WorkerGroup *group)
{
    if (!group)
        return;
    for (int i = 0; i < group->member_count; i++)
        worker_close(group->members[i].setup.worker);
    SDL_DestroyMutex(group->lock);
    free(group);
}

DeviceList worker_group_devices(const WorkerGroup *group)
{
    DeviceList list = {0};
    for (const GroupMember *member = group->members; member < group->members + group->member_count;
         member++) {
        bool is_new = member->setup.worker != NULL;
        for (int i = 0; i < list.count; i++)
            is_new = is_new && list.devices[i] != member->device;
        if (is_new)
            list.devices[list.count++] = member->device;
    }
    return list;
}

int worker_group_size(const WorkerGroup *group)
{
    return group->left.count;
}

uint64_t worker_group_samples(const WorkerGroup *group)
{
    uint64_t samples = 0;
    for (int i = 0; i < group->member_count; i++)
        samples += group->members[i].samples;
    return samples;
}

bool worker_group_survey(WorkerGroup *group, const Scene *scene, Reference *reuse, Survey *survey,
                         const Progress *progress, Error *error)
{
    for (GroupMember *member = group->members; member < group->members + group->member_count; member++) {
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

bool worker_group_run(WorkerGroup *group, const BandPlan *plan, OrderedPipeline *pipeline,
                      const Progress *progress, const char *activity, Error *error)
{
    SDL_Thread *threads[MAX_MEMBERS] = {0};
    int band_worker_count = group->left.count;
    if (band_worker_count == 0)
        return error_set(error, ERROR_RUNNING, "no device is left");
    for (int i = 0; i < group->member_count; i++) {
        GroupMember *member = &group->members[i];
        member->setup = (BandWorkerSetup){plan, pipeline, member->setup.worker, member->setup.producer,
                                          band_worker_count};
        threads[i] = SDL_CreateThread(run_member, "export worker", member);
        if (!threads[i]) {
            error_set(error, ERROR_RUNNING, "cannot start a thread: %s", SDL_GetError());
            pipeline_fail(pipeline, error);
        }
    }
    bool ok = pipeline_wait(pipeline, progress, activity, error);
    for (int i = 0; i < group->member_count; i++)
        SDL_WaitThread(threads[i], NULL);
    return ok;
}
