// The engine: a worker fills samples on one device, in short steps.
//
//     worker = worker_open(&options, error);
//     features = features_for_limit(scene.limit);
//     planes_create(worker_queue(worker), sample_count, features, MEMORY_DEVICE, &planes, error);
//     worker_begin(worker, &scene, reference, &planes, error);
//     worker_add(worker, patches, patch_count, error);
//     while (worker_is_busy(worker))
//         worker_step(worker, error);
//
// The worker chooses the method and number type, and guards the accuracy of FP32 patch by patch. A sample
// depends on the scene, the reference, the FP64 mode and its patch's geometry, and on nothing else: not on
// the order of patches, the length of steps or the number of threads.
//
// One thread at a time may use a worker, and a device may have several workers. Nothing of a worker runs
// between calls, apart from the work in worker_queue. After a failure, only destroying its planes and closing
// it are safe.
#pragma once

#include "render/device/planes.h"
#include "render/engine/yield.h"
#include "render/reference/reference.h"

typedef struct Worker Worker;

// Zero is the default for every field.
typedef struct WorkerOptions {
    int device; // DEVICE_CPU or a CUDA ordinal
    Fp64Mode fp64;
    double step_ms; // how long a step aims to last; 0 is 8 ms
    // The most patches that a step starts, so that early rows can be copied out while later ones are
    // computed. 0 is 640.
    uint32_t step_patches;
    // For a window: new samples go before old slow ones, samples at the limit are kept for
    // worker_raise_limit, and part of the device is left free for drawing.
    bool interactive;
    // If not NULL, a worker on the same device whose tables this one uses. It must outlive this one, and
    // begin each scene first.
    Worker *lender;
    int cpu_threads;  // 0 is one for each core
    CpuTier cpu_tier; // opening fails if the processor lacks it
    bool unguarded;   // leaves FP32 results unchecked, for tests and measurements
    bool stepped_up;  // uses the guard's finer type throughout, for the same
} WorkerOptions;

enum { PATCH_SIZE = 64 };

typedef enum PatchFill {
    FILL_ALL,
    FILL_PENDING,   // keeps the samples that the planes already hold
    FILL_UNDECIDED, // computes pending samples and those left at an earlier limit
} PatchFill;

// Up to PATCH_SIZE x PATCH_SIZE points of a lattice. Where FP32 proves too coarse, every sample of the
// patch is computed again, whatever `fill` says.
typedef struct Patch {
    // With no twist, column i and row j lie at the screen offset (x + i * step, y + j * step) in the
    // scene's picture. With a twist t they lie on an exponential map about the picture's centre, at
    // (x + iy) * exp(t * (-j + i * sqrt(-1))), and `step` is unused.
    double x, y, step, twist;
    bool is_sparse; // its samples stand for single pixels, whatever the step
    int width, height;
    uint32_t first, pitch; // the sample goes to index first + j * pitch + i of the planes
    PatchFill fill;
    uint32_t tag; // the caller's name for the patch
} Patch;

typedef struct WorkerStatus {
    const char *method;     // such as "direct" or "perturbation, LA, AT"
    const char *arithmetic; // such as "FP32"
    const char *step_up;    // what the guard promotes to, such as "2xFP32"; NULL if it is not needed
    // Since worker_begin:
    uint64_t patches_added, patches_finished, patches_promoted;
    uint64_t samples_started;
    uint64_t steps;  // iterations and skips executed
    uint32_t phases; // as in LaunchCounters
    // Since worker_open:
    uint64_t launches, bytes_to_host;
    uint64_t device_bytes; // held now, planes and tables aside
} WorkerStatus;

Worker *worker_open(const WorkerOptions *options, Error *error);
void worker_close(Worker *worker); // accepts NULL
int worker_device(const Worker *worker);

// For the thread that draws on an interactive worker's card, which need not be the one that uses the worker.
Yield *worker_yield(Worker *worker);

// A queue on the worker's device for the caller's own use, such as making planes and copying samples out
// alongside later steps.
Queue *worker_queue(Worker *worker);

// Drops every patch and turns to a scene that `reference` serves. The planes keep what they hold, and must
// outlive the work; the channels that they have are computed. Cheap when the reference is the last one used.
bool worker_begin(Worker *worker, const Scene *scene, Reference *reference, const SamplePlanes *planes,
                  Error *error);

// Queues patches, which start in the order given.
bool worker_add(Worker *worker, const Patch *patches, size_t count, Error *error);

// Forgets the patches with this tag. Their samples are not written again.
void worker_drop(Worker *worker, uint32_t tag);

// Continues the samples that stopped at the limit; their patches are reported as finished once more. The
// reference and the planes must serve the new limit. Interactive workers only.
bool worker_raise_limit(Worker *worker, uint64_t limit, Error *error);

// Changes from `earlier`, the reference in use, to one that extends it, and keeps every patch. The scene is
// the one in use, whose limit does not change here. Samples that are taking single steps go on where they
// are; those that are skipping start again.
bool worker_extend(Worker *worker, const Scene *scene, const Reference *earlier, Reference *reference,
                   Error *error);

bool worker_is_busy(const Worker *worker);

// The patches that still have samples to start, other than those that stepped up. Keeping this above 0 keeps
// the device full.
size_t worker_backlog(const Worker *worker);

// Works for about step_ms, or less.
bool worker_step(Worker *worker, Error *error);

// Takes the tag of a patch whose samples are all final. False if there is none.
bool worker_take_finished(Worker *worker, uint32_t *tag);

WorkerStatus worker_status(const Worker *worker);
