// The kernels of tiles.h. They start while an iteration kernel runs, in the room of the one block that it
// leaves free, so their blocks must be no larger than its own. .ci/occupancy.py checks that.
#include "kernels/shade/launchers.h"
#include "kernels/shade/tiles.h"

enum { BLOCK_THREADS = 128, BLOCK_WIDTH = 32, BLOCK_HEIGHT = BLOCK_THREADS / BLOCK_WIDTH };

static __global__ void __launch_bounds__(BLOCK_THREADS) gather_kernel(const __grid_constant__ GatherJob job)
{
    int x = blockIdx.x * BLOCK_WIDTH + threadIdx.x;
    int y = blockIdx.y * BLOCK_HEIGHT + threadIdx.y;
    bool is_sharp = x < job.width && y < job.height && gather_pixel(&job, x, y);
    if (!job.sharp)
        return;
    int count = __syncthreads_count(is_sharp);
    if (threadIdx.x == 0 && threadIdx.y == 0)
        atomicAdd(job.sharp, (uint32_t)count);
}

static __global__ void __launch_bounds__(BLOCK_THREADS) seed_kernel(const __grid_constant__ SeedJob job)
{
    for (int index = threadIdx.x; index < TILE_SAMPLES; index += BLOCK_THREADS)
        seed_sample(&job.from, &job.to, &job.seeds[blockIdx.x], index);
}

int launch_gather(const void *gather_job, void *stream)
{
    const GatherJob *job = (const GatherJob *)gather_job;
    dim3 grid((job->width + BLOCK_WIDTH - 1) / BLOCK_WIDTH, (job->height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT);
    gather_kernel<<<grid, dim3(BLOCK_WIDTH, BLOCK_HEIGHT), 0, (cudaStream_t)stream>>>(*job);
    return cudaGetLastError();
}

int launch_seed(const void *seed_job, void *stream)
{
    const SeedJob *job = (const SeedJob *)seed_job;
    seed_kernel<<<job->count, BLOCK_THREADS, 0, (cudaStream_t)stream>>>(*job);
    return cudaGetLastError();
}
