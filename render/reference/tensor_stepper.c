// The stepper on a card: kernels/reference/tensor_step.h. It runs ahead, a launch at a time, and hands out
// the points one by one. The host keeps z as it was before the launch, so going back is a shorter launch.
#include "render/reference/stepper.h"

#include "kernels/reference/tensor_step.h"
#include "render/base/clock.h"

#include <stdlib.h>

#define LAUNCH_MS 3.0
enum {
    FEWEST_STEPS = 8, // in a launch, at first and after going back
    MOST_STEPS = 2048,
    LEAST_UNITS = 4, // in a share: one for each warp of a part
    LEAST_SPARE_BITS = 128,
    MOST_TILES = MOST_LIMBS / TILE_LIMBS,
    MOST_SHARES = MOST_TILES * (MOST_LIMBS / UNIT_LIMBS / MOST_UNITS + 1),
};

// What goes to the card before a launch and comes back after it, with z behind it.
typedef struct Exchange {
    TensorControl control;
    LimbSums z[];
} Exchange;

typedef struct TensorStepper {
    Stepper base;
    Queue queue;
    int32_t capacity; // in limbs
    Exchange *before, *after, *on_card;
    LimbSums *constant, *sums;
    PointRecord *records, *records_on_card;
    Share *shares, *shares_on_card;

    TensorLaunch launch; // the last
    int32_t launch_bits; // that it kept
    int made, taken;     // of its points; the stepper's z is `taken` steps after `before`
    int next_steps;
    Wide point;
} TensorStepper;

static const Kernel tensor_kernel = {"computing the reference orbit", ON_A_CARD(launch_tensor_steps),
                                     tensor_model_run, 1};

static size_t exchange_bytes(int32_t limbs)
{
    return offsetof(Exchange, z) + (size_t)limbs * sizeof(LimbSums);
}

static int32_t limbs_for(int32_t bits)
{
    return ((bits + TENSOR_LOST_BITS + LIMB_BITS - 1) / LIMB_BITS + UNIT_LIMBS) / UNIT_LIMBS * UNIT_LIMBS;
}

// Cuts each tile's units into shares of at most `units`, and counts them. The last tile ends with the number.
static int32_t cut_shares(int32_t limbs, int32_t units, Share *shares)
{
    int32_t count = 0;
    for (int32_t end = limbs; end > 0; end -= TILE_LIMBS) {
        int32_t all = end / UNIT_LIMBS;
        int32_t pieces = (all + units - 1) / units;
        for (int32_t i = 0; shares && i < pieces; i++)
            shares[count + i] = (Share){4 * end - TILE_DIGITS, i * units, SDL_min(units, all - i * units)};
        count += pieces;
    }
    return count;
}

// The smallest shares that the blocks can take in the fewest rounds.
static bool plan_shares(TensorStepper *self, int32_t limbs, Error *error)
{
    int32_t workers = SDL_clamp(self->queue.device.processors - 1, 1, MOST_SHARES / 2);
    int32_t rounds = (cut_shares(limbs, MOST_UNITS, NULL) + workers - 1) / workers;
    int32_t units = LEAST_UNITS;
    while (units < MOST_UNITS && cut_shares(limbs, units, NULL) > rounds * workers)
        units += LEAST_UNITS;
    TensorLaunch *launch = &self->launch;
    launch->limbs = limbs;
    launch->share_count = cut_shares(limbs, units, self->shares);
    launch->blocks = SDL_min(launch->share_count, workers) + 1;
    return queue_copy(&self->queue, self->shares_on_card, self->shares,
                      (size_t)launch->share_count * sizeof(Share), error);
}

// From `before` to `after`.
static bool run_launch(TensorStepper *self, int steps, Error *error)
{
    Queue *queue = &self->queue;
    size_t bytes = exchange_bytes(self->launch.limbs);
    self->launch.steps = steps;
    self->before->control = (TensorControl){0};
    if (!queue_copy(queue, self->on_card, self->before, bytes, error) ||
        !queue_run(queue, &tensor_kernel, &self->launch, 1, 1, error) ||
        !queue_download(queue, self->after, self->on_card, bytes, error) ||
        !queue_download(queue, self->records, self->records_on_card, (size_t)steps * sizeof(PointRecord),
                        error) ||
        !queue_wait(queue, tensor_kernel.doing, error))
        return false;
    self->made = self->after->control.steps;
    return (self->made >= 1 && self->made <= steps) ||
           error_set(error, ERROR_RUNNING, "the card took no step of the reference orbit");
}

// Makes `before` the stepper's z, going back if the card has run ahead.
static bool catch_up(TensorStepper *self, Error *error)
{
    if (self->taken < self->made)
        self->next_steps = SDL_max(self->taken, FEWEST_STEPS);
    if (self->taken > 0) {
        if (self->taken < self->made && !run_launch(self, self->taken, error))
            return false;
        Exchange *spent = self->before;
        self->before = self->after;
        self->after = spent;
        int32_t limbs = self->launch.limbs;
        memset(self->before->z + limbs, 0, (size_t)(self->capacity - limbs) * sizeof(LimbSums));
    }
    self->made = self->taken = 0;
    return true;
}

// The spare bits let the derivative shrink a little, as it does at every dip, without ending the launch.
static bool run_ahead(TensorStepper *self, int32_t bits, Error *error)
{
    int32_t limbs = SDL_min(limbs_for(bits + LEAST_SPARE_BITS + bits / 64), self->capacity);
    if (!catch_up(self, error) || (limbs != self->launch.limbs && !plan_shares(self, limbs, error)))
        return false;
    self->launch.first_line = self->base.line;
    self->launch_bits = (limbs - 1) * LIMB_BITS - TENSOR_LOST_BITS;
    self->launch.spare_bits = limbs == self->capacity ? INFINITY : (float)(self->launch_bits - bits - 4);
    double began = clock_ms();
    if (!run_launch(self, self->next_steps, error))
        return false;
    double fitting = LAUNCH_MS * self->made / (clock_ms() - began + 1e-3);
    if (self->made == self->next_steps)
        self->next_steps = (int)fmax(fmin(fitting, SDL_min(4 * self->made, MOST_STEPS)), 1);
    return true;
}

// In units of 2^-12 of the fourth limb.
static Int128 join_limbs(const int32_t limbs[RECORD_LIMBS])
{
    const int64_t radix = INT64_C(1) << LIMB_BITS;
    return int128_add(int128_add(int128_product((limbs[0] * radix + limbs[1]) * 64, radix * radix * 64),
                                 int128_product(limbs[2] * radix + limbs[3], 1 << 12)),
                      int128_of(limbs[4] >> (LIMB_BITS - 12)));
}

static bool step(Stepper *stepper, int32_t bits, Wide *z, Error *error)
{
    TensorStepper *self = (TensorStepper *)stepper;
    if ((self->taken == self->made || bits > self->launch_bits) && !run_ahead(self, bits, error))
        return false;
    const PointRecord *record = &self->records[self->taken++];
    *z = self->point = point_from_leading_bits(
        (LeadingBits){join_limbs(record->re), join_limbs(record->im), -LIMB_BITS * (record->first + 3) - 12});
    return true;
}

static Wide point(const Stepper *stepper)
{
    return ((const TensorStepper *)stepper)->point;
}

static void set_number(const TensorStepper *self, LimbSums *number, const BigComplex *value)
{
    digits_from_part((int64_t *)number, 2, self->capacity, LIMB_BITS, value->re);
    digits_from_part((int64_t *)number + 1, 2, self->capacity, LIMB_BITS, value->im);
}

static void load(Stepper *stepper, const BigComplex *z)
{
    TensorStepper *self = (TensorStepper *)stepper;
    self->made = self->taken = 0;
    set_number(self, self->before->z, z);
}

static int recover(Stepper *stepper, BigComplex *z)
{
    const TensorStepper *self = (const TensorStepper *)stepper;
    digits_to_part(z->re, (const int64_t *)self->before->z, 2, self->capacity, LIMB_BITS);
    digits_to_part(z->im, (const int64_t *)self->before->z + 1, 2, self->capacity, LIMB_BITS);
    return self->taken;
}

static bool read_z(Stepper *stepper, BigComplex *z, Error *error)
{
    return catch_up((TensorStepper *)stepper, error) && recover(stepper, z) == 0;
}

static void close_stepper(Stepper *stepper)
{
    TensorStepper *self = (TensorStepper *)stepper;
    queue_close(&self->queue);
    queue_release(&self->queue, self->on_card, MEMORY_DEVICE);
    free(self->before);
    free(self->after);
    free(self->records);
    free(self->shares);
    free(self);
}

// The host's memory is not pinned, since it must outlive a lost card.
static bool allocate(TensorStepper *self, Error *error)
{
    size_t exchange = exchange_bytes(self->capacity), number = (size_t)self->capacity * sizeof(LimbSums);
    self->before = calloc(exchange, 1);
    self->after = calloc(exchange, 1);
    self->records = calloc(MOST_STEPS, sizeof *self->records);
    self->shares = calloc(MOST_SHARES, sizeof *self->shares);
    if (!self->before || !self->after || !self->records || !self->shares)
        return error_no_memory(error, "the reference's numbers");
    self->on_card = queue_allocate(
        &self->queue, exchange + 4 * number + MOST_STEPS * sizeof(PointRecord) + MOST_SHARES * sizeof(Share),
        MEMORY_DEVICE, error);
    if (!self->on_card)
        return false;
    self->constant = (LimbSums *)((char *)self->on_card + exchange);
    self->sums = self->constant + self->capacity;
    self->records_on_card = (PointRecord *)(self->sums + 3 * (size_t)self->capacity);
    self->shares_on_card = (Share *)(self->records_on_card + MOST_STEPS);
    self->launch = (TensorLaunch){.state = self->on_card->z,
                                  .constant = self->constant,
                                  .sums = self->sums,
                                  .shares = self->shares_on_card,
                                  .records = self->records_on_card,
                                  .control = &self->on_card->control};
    return true;
}

Stepper *tensor_stepper_open(const StepperSetup *setup, const Device *device, Error *error)
{
    static const StepperFunctions functions = {close_stepper, load, read_z, step, point, recover};
    TensorStepper *self = calloc(1, sizeof *self);
    if (!self) {
        error_no_memory(error, "the reference's numbers");
        return NULL;
    }
    self->base = (Stepper){.functions = &functions, .capacity = SDL_min(setup->bits, TENSOR_MOST_BITS)};
    self->capacity = limbs_for(self->base.capacity);
    self->next_steps = FEWEST_STEPS;
    if (queue_open(&self->queue, device, PRIORITY_EXPORT, error) && allocate(self, error)) {
        if (setup->squares)
            self->launch.squares = *setup->squares;
        set_number(self, self->after->z, setup->c);
        if (queue_copy(&self->queue, self->constant, self->after->z,
                       (size_t)self->capacity * sizeof(LimbSums), error))
            return &self->base;
    }
    close_stepper(&self->base);
    return NULL;
}
