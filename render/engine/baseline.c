#include "render/engine/baseline.h"

#if MANDELSCOPE_CUDA
#include "kernels/iterate/cuda_baselines.h"
#include "render/base/clock.h"
#include "render/device/cuda_check.h"

#include <float.h>
#include <math.h>

enum { RUNS = 5, BLOCKS_PER_PROCESSOR = 16, TEXTBOOK_LIMIT = 4096 };

// Waits for a launch, and keeps its time if that is the best so far.
static bool time_launch(double began, cudaError_t launched, double *best, Error *error)
{
    if (!cuda_check(launched, "starting a kernel", error) ||
        !cuda_check(cudaDeviceSynchronize(), "measuring the card", error))
        return false;
    double ms = clock_ms() - began;
    *best = *best > 0 ? fmin(*best, ms) : ms;
    return true;
}

static bool measure_ceiling(int device, bool in_doubles, double *rate, Error *error)
{
    DeviceInfo info;
    void *sink = NULL;
    if (!devices_describe(device, &info, error) ||
        !cuda_check(cudaSetDevice(device), "selecting the card", error) ||
        !cuda_check(cudaMalloc(&sink, sizeof(double)), "allocating GPU memory", error))
        return false;
    int blocks = info.processors * SDL_max(BLOCKS_PER_PROCESSOR / (in_doubles ? info.fp64_ratio : 1), 1);
    double ms = 0;
    bool ok = true;
    for (int run = 0; ok && run < RUNS; run++) {
        double began = clock_ms();
        ok = time_launch(began, launch_multiply_adds(in_doubles, blocks, sink), &ms, error);
    }
    *rate = ok ? 1e3 * blocks * BASELINE_THREADS * BASELINE_FMAS / ms : 0;
    cudaError_t freed = cudaFree(sink);
    return ok && cuda_check(freed, "freeing memory", error);
}

static bool measure_textbook(int device, const Scene *scene, const SamplePlanes *planes, double *ms,
                             Error *error)
{
    const View *view = scene->view;
    Matrix m = view->matrix;
    if (view->is_julia || !view_is_quadratic(view) || m.xx != 1 || m.yy != 1 || m.xy != 0 || m.yx != 0 ||
        scene->limit > TEXTBOOK_LIMIT || !scene_is_shallow(scene, DBL_MANT_DIG))
        return true;
    double pixel = magnitude_to_double(view_pixel_size(view, scene->height));
    TextbookJob job = {mpfr_get_d(view->re, MPFR_RNDN) - pixel * (scene->width - 1) / 2,
                       mpfr_get_d(view->im, MPFR_RNDN) + pixel * (scene->height - 1) / 2,
                       pixel,
                       scene->escape_radius * scene->escape_radius,
                       scene->width,
                       scene->height,
                       (uint32_t)scene->limit,
                       planes->count_low};
    bool ok = cuda_check(cudaSetDevice(device), "selecting the card", error);
    for (int run = 0; ok && run < RUNS; run++) {
        double began = clock_ms();
        ok = time_launch(began, launch_textbook(job), ms, error);
    }
    return ok;
}
#endif

bool baseline_ceiling(int device, bool in_doubles, double *rate, Error *error)
{
    *rate = 0;
#if MANDELSCOPE_CUDA
    return device == DEVICE_CPU || measure_ceiling(device, in_doubles, rate, error);
#else
    (void)device, (void)in_doubles, (void)error;
    return true;
#endif
}

bool baseline_textbook(int device, const Scene *scene, const SamplePlanes *planes, double *ms, Error *error)
{
    *ms = 0;
#if MANDELSCOPE_CUDA
    return device == DEVICE_CPU || measure_textbook(device, scene, planes, ms, error);
#else
    (void)device, (void)scene, (void)planes, (void)error;
    return true;
#endif
}
