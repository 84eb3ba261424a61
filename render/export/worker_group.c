#include "render/export/worker_group.h"

#include "render/base/log.h"
#include "render/export/band_worker.h"

#include <SDL_mutex.h>
#include <SDL_thread.h>

enum { MAX_MEMBERS = 2 * MAX_DEVICES };

#define BACKGROUND_STEP_MS 3.0 // lets a window's kernels in several times a frame

typedef struct Member {
    Crew *crew;
    int device;
    LanePlan plan; // its worker is NULL once it is lost
    uint64_t samples;
} Member;

struct Crew {
    WorkerOptions options;
    int member_count;
    Member members[MAX_MEMBERS];

    SDL_mutex *lock; // guards all below
    int left;
    bool has_cpu_in_reserve;
};

static bool open_worker(Member *member, Error *error)
{
    WorkerOptions options = member->crew->options;
    options.device = member->device;
    member->plan.worker = worker_open(&options, error);
    return member->plan.worker != NULL;
}

// Closes a member's worker after the failure in `error`. The CPU may take its place. False if nobody is left.
static bool lose_member(Member *member, Error *error)
{
    Crew *crew = member->crew;
    worker_close(member->plan.worker);
    member->plan.worker = NULL;
    SDL_LockMutex(crew->lock);
    bool others_are_left = crew->left > 1;
    bool turns_to_cpu = !others_are_left && crew->has_cpu_in_reserve;
    if (turns_to_cpu)
        crew->has_cpu_in_reserve = false;
    else
        crew->left--;
    SDL_UnlockMutex(crew->lock);
    if (others_are_left || turns_to_cpu)
        log_notice("%s; %s", error->text,
                   turns_to_cpu ? "the CPU takes over" : "the other workers take over");
    if (!turns_to_cpu)
        return others_are_left;
    member->device = DEVICE_CPU;
    return open_worker(member, error);
}

static int find_device(const Crew *crew, int device, int *count)
{
    int first = crew->member_count;
    *count = 0;
    for (int i = crew->member_count - 1; i >= 0; i--) {
        if (crew->members[i].device == device) {
            first = i;
            ++*count;
        }
    }
    return first;
}

static void enlist(Crew *crew, const DeviceList *list, int workers_a_card)
{
    for (int round = 0; round < workers_a_card; round++) {
        for (int i = 0; i < list->count && crew->member_count < MAX_MEMBERS; i++) {
            int device = list->devices[i];
            int count = 0;
            int first = find_device(crew, device, &count);
            if (round > 0 && (device == DEVICE_CPU || count > round))
                continue;
            int maker = device == DEVICE_CPU ? crew->member_count : first;
            crew->members[crew->member_count++] =
                (Member){.crew = crew, .device = device, .plan.maker = maker};
        }
    }
    crew->left = crew->member_count;
}

static bool open_members(Crew *crew, const ExportRequest *request, int workers_a_card, Error *error)
{
    DeviceList list = request->devices;
    Error notice = {0};
    if (!devices_resolve(&list, &notice, error))
        return false;
    if (notice.kind != ERROR_NONE)
        log_notice("%s", notice.text);
    crew->has_cpu_in_reserve = request->devices.count == 0 && list.devices[0] != DEVICE_CPU;
    crew->options.fp64 = request->fp64;
    crew->options.step_ms = request->in_background ? BACKGROUND_STEP_MS : 0;
    enlist(crew, &list, workers_a_card);
    for (int i = 0; i < crew->member_count; i++)
        if (!open_worker(&crew->members[i], error) && !lose_member(&crew->members[i], error))
            return false;
    return true;
}

Crew *crew_open(const ExportRequest *request, int workers_a_card, Error *error)
{
    Crew *crew = calloc(1, sizeof *crew);
    if (crew)
        crew->lock = SDL_CreateMutex();
    if (!crew || !crew->lock)
        error_no_memory(error, "the export's workers");
    else if (open_members(crew, request, workers_a_card, error))
        return crew;
    crew_close(crew);
    return NULL;
}

void crew_close(Crew *crew)
{
    if (!crew)
        return;
    for (int i = 0; i < crew->member_count; i++)
        worker_close(crew->members[i].plan.worker);
    SDL_DestroyMutex(crew->lock);
    free(crew);
}

DeviceList crew_devices(const Crew *crew)
{
    DeviceList list = {0};
    for (const Member *member = crew->members; member < crew->members + crew->member_count; member++) {
        bool is_new = member->plan.worker != NULL;
        for (int i = 0; i < list.count; i++)
            is_new = is_new && list.devices[i] != member->device;
        if (is_new)
            list.devices[list.count++] = member->device;
    }
    return list;
}

int crew_size(const Crew *crew)
{
    return crew->left;
}

uint64_t crew_samples(const Crew *crew)
{
    uint64_t samples = 0;
    for (int i = 0; i < crew->member_count; i++)
        samples += crew->members[i].samples;
    return samples;
}

bool crew_survey(Crew *crew, const Scene *scene, Reference *reuse, Survey *survey, const Progress *progress,
                 Error *error)
{
    for (Member *member = crew->members; member < crew->members + crew->member_count; member++) {
        while (member->plan.worker) {
            if (survey_take(member->plan.worker, scene, reuse, survey, progress, error))
                return true;
            if (error->kind != ERROR_RUNNING || !lose_member(member, error))
                return false;
        }
    }
    return error_set(error, ERROR_RUNNING, "no device is left");
}

static int run_member(void *data)
{
    Member *member = data;
    Error error;
    while (member->plan.worker && !lane_run(&member->plan, &member->samples, &error))
        if (error.kind != ERROR_RUNNING || !lose_member(member, &error)) {
            conveyor_fail(member->plan.conveyor, &error);
            break;
        }
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return 0;
}

bool crew_run(Crew *crew, const Sheet *sheet, Conveyor *conveyor, const Progress *progress, const char *stage,
              Error *error)
{
    SDL_Thread *threads[MAX_MEMBERS] = {0};
    int lane_count = crew->left;
    if (lane_count == 0)
        return error_set(error, ERROR_RUNNING, "no device is left");
    for (int i = 0; i < crew->member_count; i++) {
        Member *member = &crew->members[i];
        member->plan = (LanePlan){sheet, conveyor, member->plan.worker, member->plan.maker, lane_count};
        threads[i] = SDL_CreateThread(run_member, "export worker", member);
        if (!threads[i]) {
            error_set(error, ERROR_RUNNING, "cannot start a thread: %s", SDL_GetError());
            conveyor_fail(conveyor, error);
        }
    }
    bool ok = conveyor_wait(conveyor, progress, stage, error);
    for (int i = 0; i < crew->member_count; i++)
        SDL_WaitThread(threads[i], NULL);
    return ok;
}
