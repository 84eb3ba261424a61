#include "render/engine/overlapped_picture.h"

#include "render/base/thread_pool.h"
#include "render/device/shade_kernels.h"
#include "render/engine/patch_grid.h"

enum { STEP_PATCHES = 340 }; // a third of a share at 4K: the last step's rows are copied with the card idle

bool overlapped_picture_open(OverlappedPicture *picture, WorkerOptions options, int worker_count,
                             const Scene *scene, Features extras, Error *error)
{
    *picture = (OverlappedPicture){.scene = scene, .worker_count = worker_count};
    if (options.step_patches == 0 && worker_count > 1)
        options.step_patches = STEP_PATCHES;
    for (int i = 0; i < worker_count; i++) {
        options.lender = picture->workers[0];
        picture->workers[i] = worker_open(&options, error);
        if (!picture->workers[i] ||
            !queue_open(&picture->queues[i], &worker_queue(picture->workers[i])->device, PRIORITY_EXPORT,
                        error))
            return false;
    }
    Queue *queue = &picture->queues[0];
    size_t count = (size_t)scene->width * (size_t)scene->height;
    Features features = features_for_limit(scene->limit);
    if (!planes_create(queue, count, features | extras, MEMORY_DEVICE, &picture->planes, error))
        return false;
    if (options.device == DEVICE_CPU && worker_count == 1) {
        picture->host = picture->planes;
        return true;
    }
    return planes_create(queue, count, features, MEMORY_DEVICE, &picture->sent, error) &&
           planes_create(queue, count, features, MEMORY_HOST, &picture->host, error);
}

void overlapped_picture_close(OverlappedPicture *picture)
{
    for (int i = picture->worker_count; i-- > 0;) {
        worker_close(picture->workers[i]);
        queue_close(&picture->queues[i]);
    }
    if (picture->sent.count_low)
        planes_destroy(&picture->queues[0], MEMORY_HOST, &picture->host);
    planes_destroy(&picture->queues[0], MEMORY_DEVICE, &picture->sent);
    planes_destroy(&picture->queues[0], MEMORY_DEVICE, &picture->planes);
}

bool overlapped_picture_begin(OverlappedPicture *picture, Reference *reference, Error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < picture->worker_count; i++)
        ok = worker_begin(picture->workers[i], picture->scene, reference, &picture->planes, error);
    return ok;
}

WorkerStatus overlapped_picture_status(const OverlappedPicture *picture)
{
    WorkerStatus sum = worker_status(picture->workers[0]);
    for (int i = 1; i < picture->worker_count; i++) {
        WorkerStatus status = worker_status(picture->workers[i]);
        sum.patches_added += status.patches_added;
        sum.patches_finished += status.patches_finished;
        sum.patches_promoted += status.patches_promoted;
        sum.samples_started += status.samples_started;
        sum.steps += status.steps;
        sum.launches += status.launches;
        sum.device_bytes += status.device_bytes;
    }
    return sum;
}

// Copies

// The first sample of a row of patches, or the end of the picture.
static size_t row_start(const Scene *scene, int row)
{
    return (size_t)SDL_min(row * PATCH_SIZE, scene->height) * (size_t)scene->width;
}

// The samples may be changing, so the host gets them by way of `sent`.
static bool send_rows(const OverlappedPicture *picture, Queue *queue, int first, int end, Error *error)
{
    SamplePlanes sent = picture->sent;
    sent.fraction = NULL;
    size_t start = row_start(picture->scene, first);
    size_t count = row_start(picture->scene, end) - start;
    return count == 0 || (planes_copy(queue, &picture->planes, &sent, start, count, error) &&
                          planes_download(queue, &sent, &picture->host, start, count, error));
}

static bool resend_rows(const OverlappedPicture *picture, Queue *queue, int first, int end, Error *error)
{
    size_t start = row_start(picture->scene, first) / RESENT_WORDS;
    size_t count =
        (row_start(picture->scene, end) + RESENT_WORDS - 1) / RESENT_WORDS - start; // planes are padded
    for (int channel = 0; first < end && channel < CHANNEL_COUNT; channel++) {
        const ResentWords *sent = picture->sent.of_channel[channel];
        if (!sent || (const void *)sent == picture->sent.fraction)
            continue;
        ResendJob job = {(const ResentWords *)picture->planes.of_channel[channel] + start, sent + start,
                         (ResentWords *)picture->host.of_channel[channel] + start, (uint32_t)count};
        if (!queue_run(queue, &resend_kernel, &job, (int)count, 1, error))
            return false;
    }
    return queue_wait(queue, resend_kernel.doing, error);
}

// Shares

typedef struct Shares {
    OverlappedPicture *picture;
    const Progress *progress;
    SDL_atomic_t taken, ended, has_failed, finished_patches;
    SDL_SpinLock reporting;
    Error *error; // the first failure
} Shares;

static bool report_progress(Shares *shares, Worker *worker, Error *error)
{
    int patches = 0;
    for (uint32_t tag = 0; worker_take_finished(worker, &tag);)
        patches++;
    patches += SDL_AtomicAdd(&shares->finished_patches, patches);
    if (!SDL_AtomicTryLock(&shares->reporting))
        return true;
    const Scene *scene = shares->picture->scene;
    double done = (double)patches / patches_across(scene->width) / patches_across(scene->height);
    bool goes_on = progress_report(shares->progress, "pixels", done, error);
    SDL_AtomicUnlock(&shares->reporting);
    return goes_on;
}

static bool compute_share(Shares *shares, int index, Error *error)
{
    OverlappedPicture *picture = shares->picture;
    Worker *worker = picture->workers[index];
    Queue *queue = &picture->queues[index];
    int rows = patches_across(picture->scene->height);
    size_t columns = (size_t)patches_across(picture->scene->width);
    int first = rows * index / picture->worker_count;
    int end = rows * (index + 1) / picture->worker_count;
    if (!picture_add_rows(worker, picture->scene, first, end, error))
        return false;
    for (int sent_end = first; worker_is_busy(worker) && !SDL_AtomicGet(&shares->has_failed);) {
        if (!worker_step(worker, error) || !report_progress(shares, worker, error))
            return false;
        int started_end = end - (int)((worker_backlog(worker) + columns - 1) / columns);
        if (!send_rows(picture, queue, sent_end, started_end, error))
            return false;
        sent_end = started_end;
    }
    return resend_rows(picture, queue, first, end, error);
}

static void compute_shares(void *context)
{
    Shares *shares = context;
    int count = shares->picture->worker_count;
    for (int index = 0; (index = SDL_AtomicAdd(&shares->taken, 1)) < count;) {
        Error error;
        if (!compute_share(shares, index, &error) && SDL_AtomicCAS(&shares->has_failed, 0, 1))
            *shares->error = error;
        SDL_AtomicAdd(&shares->ended, 1);
    }
    while (SDL_AtomicGet(&shares->ended) < count) // waking from a sleep would take a tenth of a quick picture
        continue;
}

bool overlapped_picture_compute(OverlappedPicture *picture, const Progress *progress, Error *error)
{
    Shares shares = {.picture = picture, .progress = progress, .error = error};
    thread_pool_run(picture->worker_count, false, compute_shares, &shares);
    return !SDL_AtomicGet(&shares.has_failed);
}
