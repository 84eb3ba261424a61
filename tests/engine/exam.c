// A result is right if it is the exact one of a point a small fraction of a pixel away.
#include "tests/engine/exam.h"

#include <inttypes.h>

static const double tolerated_shifts[TYPE_COUNT] = {1.0 / 64, 1.0 / 2048, 1.0 / 2048}; // in pixels

enum { SHIFTS_TO_BE_CLEAR = 8 }; // nearer to the set than this, a shift could give any result

#define FLOAT_ERROR 1e-4 // of fractions and distances, which are floats in every type

void exam_add(Exam *exam, Patch patch)
{
    assert_true(exam->patch_count < EXAM_PATCHES);
    assert_true(exam->count + (size_t)(patch.width * patch.height) <= EXAM_SAMPLES);
    patch.first = (uint32_t)exam->count;
    patch.pitch = (uint32_t)patch.width;
    exam->patches[exam->patch_count++] = patch;
    for (int j = 0; j < patch.height; j++) {
        for (int i = 0; i < patch.width; i++) {
            double x = patch.x + i * patch.step;
            double y = patch.y + j * patch.step;
            exam->steps[exam->count] = patch.step;
            if (patch.twist != 0) {
                double radius = hypot(patch.x, patch.y) * exp(-patch.twist * j);
                double angle = atan2(patch.y, patch.x) + patch.twist * i;
                x = radius * cos(angle);
                y = radius * sin(angle);
                exam->steps[exam->count] = radius * fabs(patch.twist);
            }
            exam->answers[exam->count++] = oracle_at(&exam->scene, x, y);
        }
    }
}

void exam_add_lattice(Exam *exam, int columns)
{
    double step = (double)EXAM_WIDTH / columns;
    exam_add(exam, (Patch){.x = 0.37 * step - EXAM_WIDTH / 2.0,
                           .y = 0.29 * step - EXAM_HEIGHT / 2.0,
                           .step = step,
                           .width = columns,
                           .height = (int)ceil(EXAM_HEIGHT / step - 0.29)});
}

// The continuous count changes by 1 / ln 2 over one distance estimate.
static bool count_is_right(Sample sample, Exact exact, double slack)
{
    double error = (double)(int64_t)(sample.count - exact.count) + sample.fraction - exact.fraction;
    return sample_escaped(sample) && sample.fraction <= 1 && fabs(error) <= slack / log(2) + FLOAT_ERROR;
}

static bool distance_is_right(Sample sample, Exact exact, double step, double slack)
{
    double length = hypot(exact.distance_x, exact.distance_y);
    if (!(length < 1e9)) // the engine clamps it
        return hypotf(sample.distance_x, sample.distance_y) * step > 1e8;
    double error =
        hypot(sample.distance_x * step - exact.distance_x, sample.distance_y * step - exact.distance_y);
    return error <= length * (SHIFTS_TO_BE_CLEAR * slack + 10 * FLOAT_ERROR);
}

static void judge(const Exam *exam, const Rig *rig, size_t index, NumberType type, Marks *marks)
{
    Sample sample = rig_sample(rig, index);
    Exact exact = exam->answers[index];
    double slack = tolerated_shifts[type] / exact.clearance;
    bool is_clear = slack * SHIFTS_TO_BE_CLEAR <= 1;
    bool is_right = !sample_is_pending(sample) && sample.count <= exam->scene.limit;
    if (is_clear && exact.count == 0) {
        is_right = sample.count == 0 && sample.fraction < 0;
    } else if (is_clear) {
        marks->judged++;
        is_right = is_right && count_is_right(sample, exact, slack) &&
                   (!rig->planes.distance_x || distance_is_right(sample, exact, exam->steps[index], slack));
    }
    if (!is_right && marks->wrong++ < 3)
        print_error("%s, %s: sample %d is %" PRIu64 " + %.5f at (%.5g, %.5g), not %" PRIu64
                    " + %.5f at (%.5g, %.5g)\n",
                    type_names[type], marks->status.method, (int)index, sample.count, sample.fraction,
                    sample.distance_x * exam->steps[index], sample.distance_y * exam->steps[index],
                    exact.count, exact.fraction, exact.distance_x, exact.distance_y);
}

Marks exam_take(const Exam *exam, Rig *rig, NumberType type, Reference *reference)
{
    rig_begin(rig, &exam->scene, reference);
    rig_add(rig, exam->patches, exam->patch_count);
    rig_finish(rig);
    Marks marks = {.status = worker_status(rig->worker)};
    assert_string_equal(marks.status.arithmetic, type_names[type]);
    assert_int_equal(marks.status.samples_started, exam->count);
    for (size_t i = 0; i < exam->count; i++)
        judge(exam, rig, i, type, &marks);
    return marks;
}
