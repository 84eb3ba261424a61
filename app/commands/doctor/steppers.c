// Compares the reference orbit's steppers, on every card and on the CPU, with the one that uses GMP.
#include "app/commands/doctor/sections.h"
#include "render/reference/stepper.h"

// A step at most quadruples an error while |z| < 2, so the last bits may differ.
enum { STEPS = 24, LOST_BITS = 2 * STEPS + 16 };

// A point in the cardioid with no short binary form.
static void set_constant(BigComplex *c)
{
    mpfr_sqrt_ui(c->re, 2, MPFR_RNDN);
    mpfr_div_si(c->re, c->re, -4, MPFR_RNDN);
    mpfr_sqrt_ui(c->im, 3, MPFR_RNDN);
    mpfr_div_ui(c->im, c->im, 4, MPFR_RNDN);
}

static bool follow(Stepper *stepper, int32_t bits, Wide points[STEPS], BigComplex *z, Error *error)
{
    bool ok = stepper != NULL;
    for (int i = 0; ok && i < STEPS; i++) {
        ok = stepper->functions->step(stepper, bits, &points[i], error);
        points[i] = stepper->functions->point(stepper);
    }
    ok = ok && stepper->functions->read(stepper, z, error);
    stepper_close(stepper);
    return ok;
}

// On the CPU, the scalar stepper or else the SIMD one.
static Stepper *open_stepper(const StepperSetup *setup, const Device *device, Error *error)
{
    if (device->ordinal != DEVICE_CPU)
        return tensor_stepper_open(setup, device, error);
    bool has_simd = device->cpu_tier == CPU_TIER_AVX2 || device->cpu_tier == CPU_TIER_AVX512;
    return has_simd && setup->bits > 1000 ? simd_stepper_open(setup, device->cpu_tier, error)
                                          : scalar_stepper_open(setup, error);
}

static bool compare_at(const Device *device, int32_t bits, Error *error)
{
    BigComplex c, actual, expected;
    BigComplex *numbers[] = {&c, &actual, &expected};
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_init(numbers[i], bits + 128);
    set_constant(&c);
    StepperSetup setup = {&c, 40, bits, NULL};
    Wide found[STEPS], wanted[STEPS];
    bool ok = follow(open_stepper(&setup, device, error), bits, found, &actual, error) &&
              follow(gmp_stepper_open(&setup, error), bits, wanted, &expected, error);
    bool agrees = ok && big_difference(&actual, &expected).exponent < LOST_BITS - bits;
    for (int i = 0; agrees && i < STEPS; i++)
        agrees = found[i].exponent == wanted[i].exponent && found[i].mantissa.re == wanted[i].mantissa.re &&
                 found[i].mantissa.im == wanted[i].mantissa.im;
    for (size_t i = 0; i < SDL_arraysize(numbers); i++)
        big_clear(numbers[i]);
    return ok && (agrees || error_set(error, ERROR_RUNNING, "the orbit differs at %d bits%s", (int)bits,
                                      device->ordinal == DEVICE_CPU ? "" : "; use --reference cpu"));
}

static void check_device(Report *report, const char *name, int ordinal, const int32_t *lengths)
{
    Error error;
    Device device;
    bool ok = device_open(&device, &(DeviceOptions){.ordinal = ordinal}, &error);
    for (; ok && *lengths != 0; lengths++)
        ok = progress_report(&report->progress, name, 0, &error) && compare_at(&device, *lengths, &error);
    report_check(report, name, ok, &error);
}

void doctor_check_steppers(Report *report, const DeviceList *cards)
{
    report_heading(report, "Reference orbit steps, against GMP");
    for (int i = 0; i < cards->count; i++) {
        char name[64];
        SDL_snprintf(name, sizeof name, "tensor cores of card %d", cards->devices[i]);
        check_device(report, name, cards->devices[i], (const int32_t[]){3000, 40000, 400000, 0});
    }
    check_device(report, "the CPU's steps", DEVICE_CPU, (const int32_t[]){300, 5000, 0});
}
