#include "render/reference/family/family_orbit.h"

#include "render/base/platform.h"

#include <stdlib.h>

enum {
    BYTES_PER_ENTRY = 96, // with its share of the skips, and a rounded copy on the way to a device
    MOST_ENTRIES = INT32_MAX - 65536,
    SHORTEST_LOOP = 1024, // going round a loop is slow, so a short cycle is written out several times
    MATCH_BITS = 45,      // two points this alike may lie on a cycle,
    NEGLIGIBLE_BITS = 40, // and do if their gap is this far below the spread,
    NOISE_BITS = 24,      // or in these last bits
    WORK_BETWEEN_REPORTS = 1 << 18,
};

typedef struct FamilyBuilder {
    FamilyPoints *points;
    const FamilyOrbitRequest *request;
    FamilyOrbit *orbit;
    LineStepper stepper;
    int32_t most_bits;
    double escape_norm;
    uint64_t work;

    // Brent's method.
    BigComplex big_mark, big_z;
    bool tried; // since the mark was set
    Wide mark;
    uint64_t mark_length, window_end;
} FamilyBuilder;

FamilyPoints family_points_make(void)
{
    return (FamilyPoints){.most_bytes = orbits_make(0).most_bytes};
}

void family_points_free(FamilyPoints *points)
{
    free(points->entries);
    free(points->extras);
}

// Makes room for a point, which is then the orbit's last.
static bool add_point(FamilyBuilder *self, Error *error)
{
    FamilyPoints *points = self->points;
    int32_t width = self->request->formula->width;
    if (points->count + width > points->capacity) {
        size_t capacity = (size_t)fmin(points->capacity * 2.0 + 4096,
                                       fmin((double)points->most_bytes / BYTES_PER_ENTRY, MOST_ENTRIES));
        bool grows = capacity >= (size_t)points->count + (size_t)width;
        Complex *entries = grows ? realloc(points->entries, capacity * sizeof *entries) : NULL;
        points->entries = entries ? entries : points->entries;
        EntryExtra *extras = entries ? realloc(points->extras, capacity * sizeof *extras) : NULL;
        if (!extras)
            return error_set(error, ERROR_RUNNING,
                             "the reference orbit does not fit in memory: it needs over %.3g GB",
                             points->count * 1e-9 * BYTES_PER_ENTRY);
        points->extras = extras;
        points->capacity = (int32_t)capacity;
    }
    self->orbit->span.last = points->count;
    for (int32_t site = 0; site < width; site++, points->count++) {
        points->entries[points->count] = complex_make(0, 0);
        points->extras[points->count] = (EntryExtra){{0, 0}, LINK_NONE};
    }
    return true;
}

static void set_entry(FamilyPoints *points, int32_t index, SiteValue value)
{
    points->entries[index] = value.stored;
    memcpy(points->extras[index].exponents, value.exponents, sizeof value.exponents);
}

static Wide last_point(const FamilyBuilder *self)
{
    return entry_wide(self->points->entries, self->points->extras, self->orbit->span.last);
}

static bool add_newest_point(FamilyBuilder *self, Error *error)
{
    if (!add_point(self, error))
        return false;
    set_entry(self->points, self->orbit->span.last, self->stepper.point);
    return true;
}

// For the step from the last point, by the spread that it will leave.
static int32_t bits_for_step(const FamilyBuilder *self, const CompiledLine *line)
{
    const FamilyOrbitRequest *request = self->request;
    int32_t spread =
        self->orbit->spread.exponent + exponent_times(last_point(self).exponent, line->degree - 1);
    if (!request->varies_start)
        spread = exponent_max(spread, request->radius.exponent);
    int32_t bits = ORBIT_GUARD_BITS + request->spare_bits + exponent_max(-spread, 0);
    return SDL_min(bits, self->most_bits);
}

static bool take_step(FamilyBuilder *self, const Progress *progress, Error *error)
{
    const FamilyOrbitRequest *request = self->request;
    FamilyOrbit *orbit = self->orbit;
    FamilyPoints *points = self->points;
    const CompiledLine *line = &request->formula->lines[self->stepper.line];
    int32_t bits = bits_for_step(self, line);
    SiteValue sites[LINE_MAX_OPCODES + 1];
    if (!line_stepper_step(&self->stepper, bits, sites, error))
        return false;
    for (int site = 1; site <= line->instructions[line->count - 1].site; site++)
        set_entry(points, orbit->span.last + site, sites[site]);
    orbit->spread = line_carry(line, points->entries, points->extras, orbit->span.last, orbit->spread);
    if (!request->varies_start)
        orbit->spread = wide_jacobian_sum(orbit->spread, request->radius);
    orbit->length++;
    self->work += step_work(bits) * (uint64_t)line->count;
    if (self->work >= WORK_BETWEEN_REPORTS) {
        self->work = 0;
        double share = fmax((double)orbit->length / (double)request->limit,
                            1 - (double)orbit->spread.exponent / fmin(request->radius.exponent, -1));
        if (!progress_report(progress, "reference orbit", fmin(share, 1), error))
            return false;
    }
    return add_newest_point(self, error);
}

static Wide spread_size(const FamilyOrbit *orbit)
{
    Size size = jacobian_norm(orbit->spread);
    return wide_normalise(wide_make(complex_make(size.mantissa, 0), size.exponent));
}

static void look_for_nucleus(FamilyBuilder *self, Wide z)
{
    FamilyOrbit *orbit = self->orbit;
    if (z.exponent > orbit->spread.exponent + 2 ||
        (z.exponent != WIDE_ZERO && !wide_is_below(z, spread_size(orbit), 0)))
        return;
    Wide offset = jacobian_solve(orbit->spread, z);
    if (self->stepper.line == orbit->first_line &&
        (z.exponent == WIDE_ZERO || ldexp(sqrt(complex_norm(offset.mantissa)), offset.exponent) < 1))
        orbit->period = orbit->length;
    else if (self->request->end == END_AT_PERIOD)
        return;
    orbit->cut = CUT_NUCLEUS;
    if (z.exponent != WIDE_ZERO)
        orbit->reach =
            magnitude_to_double(magnitude_divide(wide_modulus(z), wide_modulus(spread_size(orbit))));
}

// Writes the cycle out, and ends the orbit with a link back to the mark.
static bool close_loop(FamilyBuilder *self, Error *error)
{
    FamilyOrbit *orbit = self->orbit;
    FamilyPoints *points = self->points;
    int32_t width = self->request->formula->width;
    orbit->cut = CUT_CYCLE;
    orbit->period = orbit->length - self->mark_length;
    orbit->span.loop_to = orbit->span.first + (int32_t)self->mark_length * width;
    int32_t entries = (int32_t)orbit->period * width;
    for (uint64_t i = 0; i < SHORTEST_LOOP / orbit->period * orbit->period; i++, orbit->length++) {
        int32_t last = orbit->span.last;
        memcpy(points->entries + last, points->entries + last - entries, (size_t)width * sizeof(Complex));
        memcpy(points->extras + last, points->extras + last - entries, (size_t)width * sizeof(EntryExtra));
        if (!add_point(self, error))
            return false;
    }
    points->entries[orbit->span.last] = complex_make(NAN, NAN);
    return true;
}

// Reading z from a card stalls it, so a match in doubles is tried only once for each mark.
static bool look_for_cycle(FamilyBuilder *self, Wide z, Error *error)
{
    if (self->stepper.line != self->orbit->first_line || self->orbit->length == 0)
        return true;
    Wide gap = wide_sum(z, wide_make(complex_negate(self->mark.mantissa), self->mark.exponent));
    if (self->mark_length > 0 && !self->tried && wide_is_below(gap, z, -MATCH_BITS)) {
        if (!line_stepper_read(&self->stepper, &self->big_z, error))
            return false;
        gap = big_difference(&self->big_z, &self->big_mark);
        if (gap.exponent < NOISE_BITS - self->most_bits ||
            gap.exponent < self->orbit->spread.exponent - NEGLIGIBLE_BITS - self->request->spare_bits)
            return close_loop(self, error);
        self->tried = true;
    }
    // The mark stays on the point nearest 0: elsewhere, a cycle of lower period that the orbit shadows
    // matches too.
    bool is_new_window = self->orbit->length >= self->window_end;
    if (!is_new_window && !(wide_is_below(z, self->mark, 0) && !wide_is_below(gap, z, -8)))
        return true;
    self->window_end = is_new_window ? 2 * self->orbit->length : self->window_end;
    self->mark = z;
    self->mark_length = self->orbit->length;
    self->tried = false;
    return line_stepper_read(&self->stepper, &self->big_mark, error);
}

// Cuts the orbit at its last point if it can.
static bool review_point(FamilyBuilder *self, Error *error)
{
    FamilyOrbit *orbit = self->orbit;
    Wide z = last_point(self);
    bool may_cut = self->request->end != END_AT_LIMIT && (orbit->length > 0 || self->request->varies_start);
    if (may_cut)
        look_for_nucleus(self, z);
    if (orbit->cut == CUT_LIMIT && complex_norm(wide_at(z, 0)) > self->escape_norm)
        orbit->cut = CUT_ESCAPED;
    return !may_cut || orbit->cut != CUT_LIMIT || look_for_cycle(self, z, error);
}

bool family_orbit_add(FamilyPoints *points, const FamilyOrbitRequest *request, FamilyOrbit *orbit,
                      const Progress *progress, Error *error)
{
    *orbit = (FamilyOrbit){.span = {points->count, points->count, -1, INT32_MIN, INT32_MIN},
                           .first_line = request->first_line,
                           .cut = CUT_LIMIT,
                           .spread = request->varies_start ? request->radius : wide_jacobian_unit(WIDE_ZERO)};
    // A pass beside 0 raises the spread of a Julia set's samples to a power.
    int32_t degree = request->formula->degree;
    int32_t least_spread = exponent_times(request->radius.exponent, request->varies_start ? degree : 1);
    // No sample comes back from beyond this, and a step from within it fits a float.
    double bound = fmin(2 + 2 * sqrt(1 + magnitude_to_double(wide_modulus(big_to_wide(request->c)))),
                        exp2(96.0 / degree));
    FamilyBuilder self = {.points = points,
                          .request = request,
                          .orbit = orbit,
                          .most_bits =
                              ORBIT_GUARD_BITS + request->spare_bits + exponent_max(-least_spread, 0),
                          .escape_norm = bound * bound,
                          .mark = wide_zero()};
    big_init(&self.big_mark, self.most_bits + 64);
    big_init(&self.big_z, self.most_bits + 64);
    LineStepperSetup setup = {request->formula,    request->c,     request->start,
                              request->first_line, self.most_bits, bound};
    bool ok = line_stepper_open(&self.stepper, &setup, error) && add_newest_point(&self, error) &&
              review_point(&self, error);
    while (ok && orbit->cut == CUT_LIMIT && orbit->length < request->limit)
        ok = take_step(&self, progress, error) && review_point(&self, error);
    ok = ok && (!request->last_z || line_stepper_read(&self.stepper, request->last_z, error));
    if (ok)
        points->extras[orbit->span.last].link = orbit->cut == CUT_CYCLE ? LINK_LOOP : LINK_REBASE;
    line_stepper_close(&self.stepper);
    big_clear(&self.big_z);
    big_clear(&self.big_mark);
    return ok;
}
