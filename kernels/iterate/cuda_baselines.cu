#include "kernels/iterate/cuda_baselines.h"

enum { CHAINS = 8, TEXTBOOK_BLOCK = 16 };

#define DEFINE_MULTIPLY_ADDS(name, Type, multiply_add)                                 \
    static __global__ void name(Type *sink, Type factor)                               \
    {                                                                                  \
        Type chains[CHAINS];                                                           \
        for (int i = 0; i < CHAINS; i++)                                               \
            chains[i] = (Type)(threadIdx.x + i);                                       \
        _Pragma("unroll 32") for (int step = 0; step < BASELINE_FMAS / CHAINS; step++) \
        {                                                                              \
            for (int i = 0; i < CHAINS; i++)                                           \
                chains[i] = multiply_add(chains[i], factor, (Type)1);                  \
        }                                                                              \
        for (int i = 0; i < CHAINS; i++) {                                             \
            if (chains[i] < 0)                                                         \
                *sink = chains[i];                                                     \
        }                                                                              \
    }

DEFINE_MULTIPLY_ADDS(multiply_add_floats, float, fmaf)
DEFINE_MULTIPLY_ADDS(multiply_add_doubles, double, fma)

cudaError_t launch_multiply_adds(bool in_doubles, int blocks, void *sink)
{
    if (in_doubles)
        multiply_add_doubles<<<blocks, BASELINE_THREADS>>>((double *)sink, 0.5);
    else
        multiply_add_floats<<<blocks, BASELINE_THREADS>>>((float *)sink, 0.5F);
    return cudaGetLastError();
}

static __global__ void textbook(TextbookJob job)
{
    int column = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    int row = (int)(blockIdx.y * blockDim.y + threadIdx.y);
    if (column >= job.width || row >= job.height)
        return;
    double c_re = job.left + column * job.pixel;
    double c_im = job.top - row * job.pixel;
    double re = 0;
    double im = 0;
    uint32_t count = 0;
    // The multiply-adds are those that the compiler would choose if contraction were on.
    for (; count < job.limit && fma(re, re, im * im) <= job.escape_norm; count++) {
        double next_re = fma(re, re, -(im * im)) + c_re;
        im = fma(2 * re, im, c_im);
        re = next_re;
    }
    job.counts[(size_t)row * job.width + column] = fma(re, re, im * im) > job.escape_norm ? count : 0;
}

cudaError_t launch_textbook(TextbookJob job)
{
    dim3 blocks((job.width + TEXTBOOK_BLOCK - 1) / TEXTBOOK_BLOCK,
                (job.height + TEXTBOOK_BLOCK - 1) / TEXTBOOK_BLOCK);
    textbook<<<blocks, dim3(TEXTBOOK_BLOCK, TEXTBOOK_BLOCK)>>>(job);
    return cudaGetLastError();
}
