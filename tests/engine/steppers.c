// The CPU's steppers, and the model of the cards' kernel, against MPFR.
#include "tests/check.h"
#include "tests/engine/stepper_checks.h"

static Stepper *open_scalar(const StepperSetup *setup, const Device *device, Error *error)
{
    (void)device;
    return scalar_stepper_open(setup, error);
}

static Stepper *open_simd(const StepperSetup *setup, const Device *device, Error *error)
{
    return simd_stepper_open(setup, device->cpu_tier, error);
}

static Stepper *open_gmp(const StepperSetup *setup, const Device *device, Error *error)
{
    (void)device;
    return gmp_stepper_open(setup, error);
}

static void check(StepperTrial trial, CpuTier tier, int processors)
{
    Error error;
    if (!device_open(&trial.device, &(DeviceOptions){.ordinal = DEVICE_CPU, .cpu_tier = tier}, &error))
        skip();
    trial.device.processors = processors;
    check_stepper_keeps_its_bits(&trial);
    check_stepper_keeps_tiny_points(&trial);
}

static void the_scalar_stepper_is_right(void **state)
{
    (void)state;
    check((StepperTrial){open_scalar, .most_bits = SCALAR_MOST_BITS, .count = 500}, CPU_TIER_BEST, 1);
}

static void the_avx2_stepper_is_right(void **state)
{
    (void)state;
    check((StepperTrial){open_simd, .most_bits = SIMD_MOST_BITS, .count = 500}, CPU_TIER_AVX2, 1);
    check((StepperTrial){open_simd, .most_bits = 5640, .count = 200}, CPU_TIER_AVX2, 1); // the widest digits
}

static void the_avx512_stepper_is_right(void **state)
{
    (void)state;
    check((StepperTrial){open_simd, .most_bits = SIMD_MOST_BITS, .count = 500}, CPU_TIER_AVX512, 1);
    check((StepperTrial){open_simd, .most_bits = 5640, .count = 200}, CPU_TIER_AVX512, 1);
}

static void the_gmp_stepper_is_right(void **state)
{
    (void)state;
    check((StepperTrial){open_gmp, .most_bits = 40000, .count = 300}, CPU_TIER_BEST, 1);
}

static void the_tensor_kernels_model_is_right_for_small_and_large_cards(void **state)
{
    (void)state;
    check((StepperTrial){tensor_stepper_open, .most_bits = 3000, .count = 100}, CPU_TIER_BEST, 132);
    check((StepperTrial){tensor_stepper_open, .most_bits = 30000, .count = 3}, CPU_TIER_BEST, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scalar_stepper_is_right),
        cmocka_unit_test(the_avx2_stepper_is_right),
        cmocka_unit_test(the_avx512_stepper_is_right),
        cmocka_unit_test(the_gmp_stepper_is_right),
        cmocka_unit_test(the_tensor_kernels_model_is_right_for_small_and_large_cards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
