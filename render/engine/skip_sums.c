#include "render/engine/skip_sums.h"

#include "render/base/thread_pool.h"
#include "render/reference/reference_contents.h"

#include "kernels/iterate/family_terms.h"

#include <stdlib.h>

enum { TASK_POINTS = 2048 };

// One average along one orbit.
typedef struct Summing {
    const Reference *reference;
    const StatisticsMethod *method;
    int average;
    Polar c;
    OrbitSteps steps;     // for the family
    int32_t first, count; // of the orbit's points: for z^2 + c its entries, repeats included
    double *sums;         // of the terms before each point
    uint64_t *iterations; // at each point, for z^2 + c
    SkipSums *skips;
} Summing;

static Pair pair_of(double value)
{
    float high = (float)value;
    return (Pair){high, (float)(value - high)};
}

static Iterate iterate_at(const Summing *self, int32_t point)
{
    if (!self->reference->family) {
        Wide z = orbits_at(&self->reference->orbits, self->first + point);
        return iterate_make(z.mantissa, z.exponent);
    }
    const OrbitSteps *steps = &self->steps;
    Wide z = entry_wide(steps->points->entries, steps->points->extras, step_entry(steps, point));
    return family_iterate(self->method, &steps->formula->lines[step_line(steps, point)], z.mantissa,
                          z.exponent);
}

// Puts each point's term where the next point's sum will be.
static void take_terms(void *context, int task)
{
    const Summing *self = context;
    for (int32_t i = task * TASK_POINTS; i < SDL_min((task + 1) * TASK_POINTS, self->count); i++) {
        Iterate iterate = iterate_at(self, i);
        self->sums[i + 1] = average_term(self->method, self->average, &iterate, self->c);
    }
}

static void set_sums(const Summing *self, int32_t skip, uint64_t count, double sum)
{
    self->skips[skip].count = pair_of((double)count);
    self->skips[skip].sums[self->average] = pair_of(sum);
}

static void sum_family_orbit(Summing *self, const FamilyOrbit *orbit)
{
    const FamilyReference *family = self->reference->family;
    self->steps = (OrbitSteps){&family->formula, &family->points, orbit, 0};
    self->count = (int32_t)orbit->length;
    parallel_for(self->count / TASK_POINTS + 1, take_terms, self);
    for (int32_t i = 0; i < self->count; i++)
        self->sums[i + 1] += self->sums[i];
    for (int32_t i = 0; i < self->count; i++) {
        for (int32_t link = family->points.extras[step_entry(&self->steps, i)].link; link >= 0;) {
            const LinearLinks *links = &family->table.skips[link].links;
            set_sums(self, link, (uint64_t)links->length, self->sums[i + links->length] - self->sums[i]);
            link = links->child;
        }
    }
}

// The first of the points before `end` that is not before an iteration.
static int32_t point_at(const Summing *self, int32_t end, uint64_t iteration)
{
    int32_t low = 0;
    for (int32_t high = end; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (self->iterations[middle] < iteration)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The terms inside a repeat are those of the orbit's start. Its further entries stand for the point after it.
static void add_up_with_repeats(Summing *self)
{
    self->iterations[0] = 0;
    for (int32_t i = 0; i < self->count;) {
        const Repeat *repeat = orbits_repeat_at(&self->reference->orbits, self->first + i);
        uint64_t length = repeat ? repeat->terms.length : 1;
        double sum = self->sums[i] + self->sums[i + 1];
        if (repeat)
            sum += self->sums[point_at(self, i, length)] - self->sums[1];
        uint64_t iteration = self->iterations[i] + length;
        for (int32_t end = i + (repeat ? REPEAT_ENTRIES : 1); i < end; i++) {
            self->sums[i + 1] = sum;
            self->iterations[i + 1] = iteration;
        }
    }
}

// A skip's first step is exact, so its own term is left out.
static void sum_quadratic_orbit(Summing *self, const Orbit *orbit, const SkipStages *stages)
{
    const Skip *skips = self->reference->table.skips;
    self->first = orbit->first;
    self->count = orbit->end.index - orbit->first;
    parallel_for(self->count / TASK_POINTS + 1, take_terms, self);
    add_up_with_repeats(self);
    for (int stage = 0; stage < stages->count; stage++) {
        // The last stage has one skip, and every stage has an entry that ends it.
        int32_t end = stage + 1 < stages->count ? stages->first[stage + 1] - 1 : stages->first[stage] + 1;
        for (int32_t at = stages->first[stage], point = 0; at < end && point < self->count; at++) {
            Iterate first = iterate_at(self, point);
            double before = self->sums[point] + average_term(self->method, self->average, &first, self->c);
            uint64_t length = skips[at].links.length;
            point = point_at(self, self->count, self->iterations[point] + length);
            set_sums(self, at, length - 1, self->sums[point] - before);
            while (point < self->count && self->iterations[point + 1] == self->iterations[point])
                point++;
        }
    }
}

static void sum_orbits(Summing *self)
{
    const Reference *reference = self->reference;
    if (reference->family) {
        for (int32_t i = 0; i < reference->family->orbit_count; i++)
            sum_family_orbit(self, &reference->family->orbits[i]);
        return;
    }
    sum_quadratic_orbit(self, &reference->critical, &reference->critical_stages);
    if (reference->view.is_julia)
        sum_quadratic_orbit(self, &reference->centre, &reference->centre_stages);
}

SkipSums *skip_sums_make(const Reference *reference, const StatisticsMethod *method, size_t *count,
                         Error *error)
{
    const View *view = &reference->view;
    const FamilyReference *family = reference->family;
    size_t points =
        (size_t)(family ? family->points.count / family->formula.width : reference->orbits.count) + 1;
    Complex c = complex_make(mpfr_get_d(view->is_julia ? view->julia_re : view->re, MPFR_RNDN),
                             mpfr_get_d(view->is_julia ? view->julia_im : view->im, MPFR_RNDN));
    *count = (size_t)(family ? family->table.count : reference->table.count);
    Summing self = {.reference = reference,
                    .method = method,
                    .c = iterate_make(c, 0).z,
                    .sums = calloc(points, sizeof(double)),
                    .iterations = calloc(family ? 1 : points, sizeof(uint64_t)),
                    .skips = calloc(*count + 1, sizeof(SkipSums))};
    if (!self.sums || !self.iterations || !self.skips) {
        error_no_memory(error, "the averages of the reference orbit");
        free(self.skips);
        self.skips = NULL;
    }
    for (; self.skips && self.average < AVERAGE_COUNT; self.average++)
        if (wants_average(method, self.average))
            sum_orbits(&self);
    free(self.sums);
    free(self.iterations);
    return self.skips;
}
