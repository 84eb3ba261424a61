// The engine's tests that run on any device, and what they share. Each group returns its failures.
#pragma once

#include "render/engine/patch_grid.h"
#include "render/formats/location.h"
#include "tests/check.h"

extern int tested_device; // DEVICE_CPU, unless the GPU program says otherwise

int run_accuracy_tests(void);
int run_extremes_tests(void);
int run_family_tests(void);
int run_determinism_tests(void);
int run_worker_tests(void);
int run_guard_tests(void);
int run_orbits_tests(void);
int run_overlap_tests(void);
int run_statistics_tests(void);
int run_survey_tests(void);

typedef enum NumberType { TYPE_FLOAT, TYPE_PAIR, TYPE_DOUBLE, TYPE_COUNT } NumberType;

extern const char *const type_names[TYPE_COUNT];

// For the tested device, in this type alone.
WorkerOptions options_for(NumberType type);

// Whether the tested device has this tier. A card has only CPU_TIER_BEST.
bool has_tier(CpuTier tier);

// A view to test. Fields that are zero keep the rung's values, or else those of the home view.
typedef struct Spot {
    const char *name;
    LocationEdit edit;
    const char *rung; // a file of assets/ladder
    // If not 0, the minibrot of this period near that view is shown as `within` (re, im, zoom) would show
    // the whole set.
    int period;
    double within[3];
    Matrix matrix;
    bool is_costly; // for the oracle
} Spot;

// The caller clears the location.
Scene spot_open(const Spot *spot, Location *location, int width, int height);

Reference *reference_for(const Scene *scene);

// A worker with planes, and their copy on the host.
typedef struct Rig {
    Worker *worker;
    SamplePlanes planes, host;
    size_t count;
} Rig;

Rig rig_open(WorkerOptions options, size_t count, Features features);
void rig_close(Rig *rig);
void rig_begin(Rig *rig, const Scene *scene, Reference *reference);
void rig_add(Rig *rig, const Patch *patches, size_t count);
void rig_add_picture(Rig *rig, const Scene *scene, PatchFill fill); // tagged in order from 0
void rig_step(Rig *rig);
void rig_read(Rig *rig);   // fills `host`
void rig_finish(Rig *rig); // steps until the worker is idle, then reads

// A new rig that holds the scene's picture, without distances.
Rig rig_with_picture(WorkerOptions options, const Scene *scene, Reference *reference);

static inline Sample rig_sample(const Rig *rig, size_t index)
{
    return sample_load(&rig->host, index);
}

size_t rig_count_fraction(const Rig *rig, float fraction);

// Equal counts, and fractions within `tolerance`. Whether an unescaped sample was shown to be inside is left
// open, unless the tolerance is 0.
void assert_same_samples(const Rig *actual, const Rig *expected, float tolerance, const char *what);

// For a Progress whose context is an int that counts the calls.
bool cancel_at_once(void *calls, const char *activity, double share);
