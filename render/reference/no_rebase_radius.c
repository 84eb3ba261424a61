#include "render/reference/no_rebase_radius.h"

#include "render/base/parallel.h"

enum { CALM_BLOCK = 1024, TASK_POINTS = 32 * CALM_BLOCK };

// No rebase is due while |d| < 0.35 |Z|, and until then |d| grows by less than 2.35 |Z| a step, plus |dc|.
static void calm_block(const float *modulus, const float *inverse, float *calm, int count)
{
    for (int i = 0; i < count; i++) {
        float growth = 1;
        float worst = 0;
        for (int k = 0; k < CHUNK_STEPS; k++) {
            float share = growth * inverse[i + k];
            worst = share > worst ? share : worst;
            growth = 2.35F * modulus[i + k] * growth + 1;
        }
        calm[i] = 0.35F * 0.7F / worst; // a modulus is up to sqrt(2) times the size that the kernels test
    }
}

typedef struct Job {
    const Complex *points; // from the orbit's first, as is `calm`
    float *calm;
    int32_t last, count;
} Job;

static void run_task(void *context, int task)
{
    const Job *job = context;
    float modulus[CALM_BLOCK + CHUNK_STEPS];
    float inverse[CALM_BLOCK + CHUNK_STEPS];
    int32_t stop = SDL_min((task + 1) * TASK_POINTS, job->count);
    for (int32_t first = task * TASK_POINTS; first < stop; first += CALM_BLOCK) {
        for (int32_t i = 0; i < CALM_BLOCK + CHUNK_STEPS; i++) {
            modulus[i] = first + i < job->last ? sqrtf((float)complex_norm(job->points[first + i])) : 0;
            inverse[i] = modulus[i] > 0 ? 1 / modulus[i] : INFINITY;
        }
        calm_block(modulus, inverse, job->calm + first, SDL_min(CALM_BLOCK, stop - first));
    }
}

void calm_radii(const Orbits *orbits, const Orbit *orbit, float *calm)
{
    int32_t last = orbit->end.index - orbit->first;
    Job job = {.points = orbits->points + orbit->first, .last = last, .count = last + 1 + ORBIT_PADDING};
    job.calm = calm + orbit->first;
    parallel_for((job.count + TASK_POINTS - 1) / TASK_POINTS, run_task, &job);
}
