// Machines on which CUDA cannot run, played by the linker's --wrap, so that no card is needed.
#include "render/base/log.h"
#include "tests/export/support.h"
#include "tests/wrap.h"

#include <cuda_runtime_api.h>
#include <string.h>

static cudaError_t counting_result; // with success, there is one card, and the build has no code for it
static char notices[4096];

// NOLINTBEGIN(bugprone-reserved-identifier, readability-non-const-parameter): these follow CUDA's
WRAP(cudaError_t, cudaGetDeviceCount, (int *count))
{
    *count = counting_result == cudaSuccess;
    return counting_result;
}

WRAP(cudaError_t, cudaSetDevice, (int device))
{
    return device == 0 ? counting_result : cudaErrorInvalidDevice;
}

WRAP(cudaError_t, cudaDeviceGetAttribute, (int *value, enum cudaDeviceAttr attribute, int device))
{
    (void)attribute;
    *value = 1;
    return __wrap_cudaSetDevice(device);
}

WRAP(cudaError_t, cudaOccupancyMaxActiveBlocksPerMultiprocessor,
     (int *blocks, const void *kernel, int threads, size_t shared_bytes))
{
    (void)blocks, (void)kernel, (void)threads, (void)shared_bytes;
    return cudaErrorNoKernelImageForDevice;
}
// NOLINTEND(bugprone-reserved-identifier, readability-non-const-parameter)

static void hear(void *context, const char *text)
{
    (void)context;
    SDL_strlcat(notices, text, sizeof notices);
}

static void assert_the_cpu_takes_over(cudaError_t result, const char *cure)
{
    Location location;
    init_sample_location(&location, true);
    ExportRequest sound = request_for(&location, "sound.npy", 40, 30, "cpu");
    make_still(&sound);

    counting_result = result;
    notices[0] = '\0';
    log_listen(hear, NULL);
    ExportRequest automatic = request_for(&location, "automatic.npy", 40, 30, "auto");
    make_still(&automatic);
    log_listen(NULL, NULL);
    assert_non_null(strstr(notices, cure));
    assert_same_files(scratch_path("automatic.npy"), scratch_path("sound.npy"));

    Error error;
    ExportReport report;
    ExportRequest named = request_for(&location, "named.npy", 40, 30, "0");
    assert_false(export_still(&named, NULL, &report, &error));
    assert_non_null(strstr(error.text, cure));
    assert_int_equal(platform_path_facts(scratch_path("named.npy")).kind, PATH_MISSING);
    location_clear(&location);
}

static void with_no_card(void **state)
{
    (void)state;
    assert_the_cpu_takes_over(cudaErrorNoDevice, "no NVIDIA card");
}

static void with_no_driver_or_an_old_one(void **state)
{
    (void)state;
    assert_the_cpu_takes_over(cudaErrorInsufficientDriver, "driver is missing or older");
}

static void with_no_kernel_for_the_card(void **state)
{
    (void)state;
    assert_the_cpu_takes_over(cudaSuccess, "CMAKE_CUDA_ARCHITECTURES");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_card),
        cmocka_unit_test(with_no_driver_or_an_old_one),
        cmocka_unit_test(with_no_kernel_for_the_card),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
