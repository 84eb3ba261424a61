#include "kernels/shade/cuda_tiles.h"

enum { BLOCK_WIDTH = 32, BLOCK_HEIGHT = 8, SEED_THREADS = 256 };

static __global__ void gather_kernel(const __grid_constant__ GatherJob job, const int32_t *pages,
                                     uint32_t *sharp)
{
    int x = blockIdx.x * BLOCK_WIDTH + threadIdx.x;
    int y = blockIdx.y * BLOCK_HEIGHT + threadIdx.y;
    bool is_sharp = x < job.width && y < job.height && gather_pixel(&job, pages, x, y);
    if (!sharp)
        return;
    int count = __syncthreads_count(is_sharp);
    if (threadIdx.x == 0 && threadIdx.y == 0)
        atomicAdd(sharp, (uint32_t)count);
}

static __global__ void seed_kernel(SamplePlanes from, SamplePlanes to, const TileSeed *seeds)
{
    for (int index = threadIdx.x; index < TILE_SAMPLES; index += SEED_THREADS)
        seed_sample(&from, &to, &seeds[blockIdx.x], index);
}

cudaError_t launch_gather(const GatherJob *job, const int32_t *pages, uint32_t *sharp, cudaStream_t stream)
{
    dim3 grid((job->width + BLOCK_WIDTH - 1) / BLOCK_WIDTH, (job->height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT);
    gather_kernel<<<grid, dim3(BLOCK_WIDTH, BLOCK_HEIGHT), 0, stream>>>(*job, pages, sharp);
    return cudaGetLastError();
}

cudaError_t launch_seed(SamplePlanes from, SamplePlanes to, const TileSeed *seeds, uint32_t count,
                        cudaStream_t stream)
{
    seed_kernel<<<count, SEED_THREADS, 0, stream>>>(from, to, seeds);
    return cudaGetLastError();
}
