#include "render/reference/no_rebase_radius.h"

#include "render/base/thread_pool.h"

enum { BLOCK_POINTS = 1024, TASK_POINTS = 32 * BLOCK_POINTS };

// No rebase is due while |d| < 0.35 |Z|, and until then |d| grows by less than 2.35 |Z| a step, plus |dc|.
static void fill_block(const float *modulus, const float *inverse, float *no_rebase_radii, int count)
{
    for (int i = 0; i < count; i++) {
        float growth = 1;
        float worst = 0;
        for (int k = 0; k < CHUNK_STEPS; k++) {
            float share = growth * inverse[i + k];
            worst = share > worst ? share : worst;
            growth = 2.35F * modulus[i + k] * growth + 1;
        }
        no_rebase_radii[i] =
            0.35F * 0.7F / worst; // a modulus is up to sqrt(2) times the size that the kernels test
    }
}

typedef struct RadiusJob {
    const Complex *points; // from the orbit's first, as is `no_rebase_radii`
    float *no_rebase_radii;
    int32_t last, count;
} RadiusJob;

static void run_task(void *context, int task)
{
    const RadiusJob *job = context;
    float modulus[BLOCK_POINTS + CHUNK_STEPS];
    float inverse[BLOCK_POINTS + CHUNK_STEPS];
    int32_t stop = SDL_min((task + 1) * TASK_POINTS, job->count);
    for (int32_t first = task * TASK_POINTS; first < stop; first += BLOCK_POINTS) {
        for (int32_t i = 0; i < BLOCK_POINTS + CHUNK_STEPS; i++) {
            modulus[i] = first + i < job->last ? sqrtf((float)complex_norm(job->points[first + i])) : 0;
            inverse[i] = modulus[i] > 0 ? 1 / modulus[i] : INFINITY;
        }
        fill_block(modulus, inverse, job->no_rebase_radii + first, SDL_min(BLOCK_POINTS, stop - first));
    }
}

void no_rebase_radii_fill(const Orbits *orbits, const Orbit *orbit, float *no_rebase_radii)
{
    int32_t last = orbit->end.index - orbit->first;
    RadiusJob job = {
        .points = orbits->points + orbit->first, .last = last, .count = last + 1 + ORBIT_PADDING};
    job.no_rebase_radii = no_rebase_radii + orbit->first;
    parallel_for((job.count + TASK_POINTS - 1) / TASK_POINTS, run_task, &job);
}
