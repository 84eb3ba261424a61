// What the kernel does, share by share and digit by digit, so that its arithmetic can be tested with no card.
#include "kernels/reference/tensor_step.h"

#include <string.h>

static LimbSums sums_at(const LimbSums *number, int32_t limbs, int32_t index)
{
    return index < limbs ? number[index] : (LimbSums){0, 0};
}

static void read_digits(const LimbSums *z, int32_t limbs, bool of_im, bool is_second, int32_t first_limb,
                        int32_t count, int8_t *digits)
{
    for (int32_t limb = first_limb; limb < first_limb + count; limb++, digits += 4) {
        uint32_t word =
            limb < 0 ? 0
                     : factor_digits(sums_at(z, limbs, limb), sums_at(z, limbs, limb + 1), of_im, is_second);
        memcpy(digits, &word, sizeof word);
    }
}

static void add_unit(const LimbSums *z, LimbSums *out, int32_t limbs, int32_t first_column, int32_t unit,
                     bool of_im, int sign)
{
    int8_t a[3 * UNIT_DIGITS] = {0}; // from the digit 64 (unit - 1) on
    int8_t b[TILE_DIGITS] = {0};     // from the digit first_column - 64 unit on
    read_digits(z, limbs, of_im, false, (unit - 1) * UNIT_LIMBS, 3 * UNIT_LIMBS, a);
    read_digits(z, limbs, of_im, true, first_column / 4 - unit * UNIT_LIMBS, TILE_LIMBS, b);
    for (int32_t limb = first_column < 0 ? -first_column / 4 : 0; limb < TILE_LIMBS; limb++) {
        int32_t columns[4] = {0};
        for (int i = 0; i < 4; i++) {
            int32_t offset = (4 * limb + i) % UNIT_DIGITS;
            for (int k = 0; k < UNIT_DIGITS; k++)
                columns[i] += a[UNIT_DIGITS + 3 + offset - k] * b[4 * limb + i - offset + k];
        }
        int64_t sum = columns_to_sum(columns[0], columns[1], columns[2], columns[3]);
        LimbSums *to = &out[first_column / 4 + limb];
        *(of_im ? &to->im : &to->re) += sign * (of_im ? 2 * sum : sum);
    }
}

static PointRecord make_record(const LimbSums *z, int32_t limbs)
{
    PointRecord record = {0};
    for (int i = 0; i < RECORD_LIMBS && record.first < limbs;) {
        LimbSums own = sums_at(z, limbs, record.first + i);
        LimbSums next = sums_at(z, limbs, record.first + i + 1);
        record.re[i] = limb_from_sums(own.re, next.re);
        record.im[i] = limb_from_sums(own.im, next.im);
        if (i == 0 && record.re[0] == 0 && record.im[0] == 0)
            record.first++;
        else
            i++;
    }
    return record;
}

void tensor_model_run(const void *tensor_launch, int row)
{
    (void)row;
    const TensorLaunch *launch = tensor_launch;
    size_t bytes = (size_t)launch->limbs * sizeof(LimbSums);
    float growth = 0;
    int32_t step = 0;
    for (; step < launch->steps && growth >= -launch->spare_bits; step++) {
        PointRecord start = make_record(launch->state, launch->limbs);
        SquareSigns signs =
            launch->squares.line_count > 0 ? record_signs(launch, step, &start) : (SquareSigns){1, 1};
        memcpy(launch->sums, launch->constant, bytes);
        for (const Share *share = launch->shares; share < launch->shares + launch->share_count; share++) {
            for (int32_t unit = share->first_unit; unit < share->first_unit + share->units; unit++) {
                add_unit(launch->state, launch->sums, launch->limbs, share->first_column, unit, false,
                         signs.re);
                add_unit(launch->state, launch->sums, launch->limbs, share->first_column, unit, true,
                         signs.im);
            }
        }
        memcpy(launch->state, launch->sums, bytes);
        launch->records[step] = make_record(launch->state, launch->limbs);
        growth += record_growth(&launch->records[step]);
    }
    launch->control->steps = step;
}
