// The kernels of antialias.h, resend.h and video_frame.h.
#include "kernels/shade/antialias.h"
#include "kernels/shade/launchers.h"
#include "kernels/shade/resend.h"
#include "kernels/shade/video_frame.h"

enum { BLOCK_THREADS = 256 };

// Threads search the rule's knots apart, which shared memory serves better than the parameters' bank.
static __device__ const ColourRule *share_rule(const ColourRule *rule)
{
    __shared__ ColourRule shared;
    for (int i = (int)(threadIdx.y * blockDim.x + threadIdx.x); i < rule->words; i += BLOCK_THREADS)
        ((uint32_t *)&shared)[i] = ((const uint32_t *)rule)[i];
    __syncthreads();
    return &shared;
}

static __device__ bool find_pixel(int width, int height, int *x, int *y)
{
    *x = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    *y = (int)(blockIdx.y * blockDim.y + threadIdx.y);
    return *x < width && *y < height;
}

static __global__ void shade_accumulate_kernel(const __grid_constant__ Shading job)
{
    const ColourRule *rule = share_rule(&job.rule);
    int x, y;
    if (find_pixel(job.width, job.rows, &x, &y))
        shade_accumulate(&job, rule, x, y);
}

static __global__ void shade_choose_kernel(const __grid_constant__ Shading job)
{
    int x, y;
    if (find_pixel(job.width, job.rows, &x, &y))
        shade_choose(&job, x, y);
}

static __global__ void __launch_bounds__(BLOCK_THREADS, 3)
    assemble_kernel(const __grid_constant__ Assembly job)
{
    const ColourRule *rule = share_rule(&job.rule);
    int x, y;
    if (find_pixel(job.width, job.height, &x, &y))
        assemble_pixel(&job, rule, x, y);
}

static __global__ void resend_kernel(const __grid_constant__ ResendJob job)
{
    int x, y;
    if (find_pixel((int)job.count, 1, &x, &y))
        resend_words(&job, (uint32_t)x);
}

static cudaError_t launch(const void *kernel, const void *job, int width, int height, unsigned block_width,
                          void *stream)
{
    dim3 block(block_width, BLOCK_THREADS / block_width);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    void *arguments[] = {(void *)job};
    return cudaLaunchKernel(kernel, grid, block, arguments, 0, (cudaStream_t)stream);
}

int launch_shade_accumulate(const void *shading, void *stream)
{
    const Shading *job = (const Shading *)shading;
    return launch((const void *)shade_accumulate_kernel, job, job->width, job->rows, 64, stream);
}

int launch_shade_choose(const void *shading, void *stream)
{
    const Shading *job = (const Shading *)shading;
    return launch((const void *)shade_choose_kernel, job, job->width, job->rows, 64, stream);
}

// Square warps touch the fewest rows of the map, whichever way those run.
int launch_assemble(const void *assembly, void *stream)
{
    const Assembly *job = (const Assembly *)assembly;
    return launch((const void *)assemble_kernel, job, job->width, job->height, 8, stream);
}

int launch_resend(const void *resend_job, void *stream)
{
    const ResendJob *job = (const ResendJob *)resend_job;
    return launch((const void *)resend_kernel, job, (int)job->count, 1, BLOCK_THREADS, stream);
}
