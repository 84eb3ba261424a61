#include "render/reference/big_orbit.h"

#include "render/base/clock.h"
#include "render/base/log.h"

// A card is tried once the CPU has been slow for a while, and kept while it is faster.
#define SLOW_STEP_MS 1.5e-3 // no card's barrier is quicker
#define CPU_TIMING_MS 0.75
#define COLD_CPU_TIMING_MS 60.0
#define CARD_TIMING_MS 15.0 // several launches
#define WORK_POWER 1.6      // of the bits, in the CPU's time for a step
enum {
    WORK_BETWEEN_REVIEWS = 1 << 18,
    LEAST_CARD_BITS = 2500, // a CPU that seems slow below this has been interrupted
    FIRST_RECHECK = 8,      // timings on the card before the CPU is timed again; then four times as many
};

static void set_ranges(BigOrbit *orbit)
{
    double largest = orbit->setup.largest;
    bool is_wide = orbit->tier == CPU_TIER_AVX512;
    bool has_simd = (is_wide || orbit->tier == CPU_TIER_AVX2) && largest < SIMD_LARGEST;
    int32_t *most = orbit->most_bits;
    most[STEPPER_SIMD] = !has_simd ? 0 : is_wide ? SIMD_MOST_BITS : 8000;
    most[STEPPER_SCALAR] = largest >= SCALAR_LARGEST ? 0 : !has_simd ? SCALAR_MOST_BITS : 770;
    most[STEPPER_GMP] = INT32_MAX;
    most[STEPPER_CARD] = largest < TENSOR_LARGEST && orbit->backend != REFERENCE_CPU ? TENSOR_MOST_BITS : 0;
}

static StepperKind cpu_kind_for(const BigOrbit *orbit, int32_t bits)
{
    StepperKind kind = STEPPER_SCALAR;
    while (bits > orbit->most_bits[kind])
        kind++;
    return kind;
}

static Stepper *open_stepper(BigOrbit *orbit, StepperKind kind, Error *error)
{
    StepperSetup setup = orbit->setup;
    setup.bits = SDL_min(setup.bits, orbit->most_bits[kind]);
    switch (kind) {
    case STEPPER_SCALAR:
        return scalar_stepper_open(&setup, error);
    case STEPPER_SIMD:
        return simd_stepper_open(&setup, orbit->tier, error);
    case STEPPER_GMP:
        return gmp_stepper_open(&setup, error);
    default:
        return orbit->card.backend || reference_settings_open_card(&orbit->card, error)
                   ? tensor_stepper_open(&setup, &orbit->card, error)
                   : NULL;
    }
}

static bool load_into(BigOrbit *orbit, StepperKind kind, const BigComplex *z, Error *error)
{
    if (!orbit->steppers[kind])
        orbit->steppers[kind] = open_stepper(orbit, kind, error);
    if (!orbit->steppers[kind])
        return false;
    orbit->steppers[kind]->functions->load(orbit->steppers[kind], z);
    if ((kind == STEPPER_CARD) != (orbit->kind == STEPPER_CARD))
        orbit->timing = (StepTiming){0};
    orbit->kind = kind;
    return true;
}

static bool take_step(BigOrbit *orbit, int32_t bits, Wide *z, Error *error)
{
    Stepper *stepper = orbit->steppers[orbit->kind];
    const FoldedSquares *squares = orbit->setup.squares;
    if (!squares)
        return stepper->functions->step(stepper, bits, z, error);
    stepper->line = orbit->line;
    stepper->signs =
        square_signs(squares, orbit->line, (float)orbit->point.mantissa.re, (float)orbit->point.mantissa.im);
    if (!stepper->functions->step(stepper, bits, z, error))
        return false;
    orbit->line = (orbit->line + 1) % squares->line_count;
    orbit->point = *z;
    return true;
}

// The card's last few steps are taken again, at the full precision.
static bool leave_failed_card(BigOrbit *orbit, Error *error)
{
    log_notice("the CPU goes on with the reference orbit: %s", error->text);
    Stepper *card = orbit->steppers[STEPPER_CARD];
    int steps = card->functions->recover(card, &orbit->z);
    orbit->most_bits[STEPPER_CARD] = 0;
    bool ok = load_into(orbit, cpu_kind_for(orbit, orbit->setup.bits), &orbit->z, error);
    int32_t lines = orbit->setup.squares ? orbit->setup.squares->line_count : 1;
    orbit->line = (orbit->line + lines - steps % lines) % lines;
    orbit->point = big_to_wide(&orbit->z);
    for (Wide z; ok && steps > 0; steps--)
        ok = take_step(orbit, orbit->setup.bits, &z, error);
    return ok;
}

bool big_orbit_read(BigOrbit *orbit, BigComplex *z, Error *error)
{
    for (;;) {
        Stepper *stepper = orbit->steppers[orbit->kind];
        if (stepper->functions->read(stepper, z, error))
            return true;
        if (!leave_failed_card(orbit, error))
            return false;
    }
}

static bool change_stepper(BigOrbit *orbit, StepperKind kind, Error *error)
{
    return big_orbit_read(orbit, &orbit->z, error) && load_into(orbit, kind, &orbit->z, error);
}

bool big_orbit_load(BigOrbit *orbit, const BigComplex *z, int32_t bits, Error *error)
{
    bits = SDL_min(bits, orbit->setup.bits);
    orbit->timing = (StepTiming){0};
    bool fits = orbit->steppers[orbit->kind] && bits <= orbit->most_bits[orbit->kind];
    return load_into(orbit, fits ? orbit->kind : cpu_kind_for(orbit, bits), z, error);
}

static void try_card(BigOrbit *orbit)
{
    Error error;
    if (change_stepper(orbit, STEPPER_CARD, &error))
        return;
    orbit->most_bits[STEPPER_CARD] = 0;
    if (orbit->card.backend || orbit->backend == REFERENCE_GPU)
        log_notice("the CPU makes the reference orbit: %s", error.text);
}

// Whether the next steps belong on the card, by the clock.
static bool card_is_wanted(BigOrbit *orbit, int32_t bits)
{
    bool on_card = orbit->kind == STEPPER_CARD;
    StepTiming *timing = &orbit->timing;
    if (timing->began_ms == 0) { // the first steps pay for starting
        timing->began_ms = clock_ms();
        return on_card;
    }
    timing->steps += orbit->steps;
    timing->work += (double)orbit->steps * pow(bits, WORK_POWER);
    double ms = clock_ms() - timing->began_ms;
    bool is_cold = reference_settings_cards_are_cold();
    if (ms < (on_card ? CARD_TIMING_MS : is_cold ? COLD_CPU_TIMING_MS : CPU_TIMING_MS))
        return on_card;
    StepTiming done = *timing;
    *timing = (StepTiming){.began_ms = done.began_ms + ms};
    double ms_a_work = ms / done.work;
    if (!on_card) { // the better of two timings, since one may have been interrupted
        orbit->cpu_ms_a_work = fmin(ms_a_work, done.last_ms_a_work);
        timing->last_ms_a_work = ms_a_work;
        return bits >= orbit->least_card_bits &&
               orbit->cpu_ms_a_work * done.work > SLOW_STEP_MS * (double)done.steps;
    }
    if (ms_a_work > orbit->cpu_ms_a_work) {
        orbit->least_card_bits =
            (int32_t)(bits * fmin(1.125 * pow(ms_a_work / orbit->cpu_ms_a_work, 1 / WORK_POWER), 2));
        return false;
    }
    if (++orbit->card_timings < orbit->next_recheck)
        return true;
    orbit->next_recheck *= 4;
    return false;
}

static bool review(BigOrbit *orbit, int32_t bits, Error *error)
{
    bool wants_card = bits <= orbit->most_bits[STEPPER_CARD] &&
                      (orbit->backend == REFERENCE_GPU || card_is_wanted(orbit, bits));
    orbit->work = orbit->steps = 0;
    orbit->reviewed = true;
    if (wants_card && orbit->kind != STEPPER_CARD)
        try_card(orbit);
    StepperKind best = cpu_kind_for(orbit, bits);
    return wants_card || best == orbit->kind || change_stepper(orbit, best, error);
}

bool big_orbit_step(BigOrbit *orbit, int32_t bits, Wide *z, Error *error)
{
    bits = SDL_min(bits, orbit->setup.bits);
    if (orbit->work >= WORK_BETWEEN_REVIEWS && !review(orbit, bits, error))
        return false;
    orbit->work += step_work(bits);
    orbit->steps++;
    if (bits > orbit->most_bits[orbit->kind] && !change_stepper(orbit, cpu_kind_for(orbit, bits), error))
        return false;
    for (;;) {
        if (take_step(orbit, bits, z, error))
            return true;
        if (!leave_failed_card(orbit, error))
            return false;
    }
}

bool big_orbit_open(BigOrbit *orbit, const BigComplex *c, double largest, int32_t bits,
                    ReferenceBackend backend, Error *error)
{
    *orbit = (BigOrbit){.setup = {.c = &orbit->c, .largest = largest, .bits = bits},
                        .backend = backend,
                        .least_card_bits = LEAST_CARD_BITS,
                        .next_recheck = FIRST_RECHECK};
    big_init(&orbit->c, bits + 128);
    big_init(&orbit->z, bits + 128);
    big_set(&orbit->c, c->re, c->im);
    Device cpu;
    if (!device_open(
            &cpu, &(DeviceOptions){.ordinal = DEVICE_CPU, .cpu_tier = reference_settings()->cpu_tier}, error))
        return false;
    orbit->tier = cpu.cpu_tier;
    orbit->work = orbit->backend == REFERENCE_GPU ? WORK_BETWEEN_REVIEWS : 0;
    set_ranges(orbit);
    return big_orbit_load(orbit, &orbit->z, bits, error);
}

void big_orbit_close(BigOrbit *orbit)
{
    for (int kind = 0; kind < STEPPER_KINDS; kind++)
        stepper_close(orbit->steppers[kind]);
    big_clear(&orbit->c);
    big_clear(&orbit->z);
}
