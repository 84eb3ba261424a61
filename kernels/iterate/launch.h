// One short launch of the iteration loops, on either kind of device.
//
// Work comes from two places: fresh samples of the queued patches, and walks that an earlier launch left in
// a ring. A walk that is not finished goes to the ring's tail, which also packs the survivors together.
#pragma once

#include "kernels/iterate/method.h"
#include "kernels/sample.h"

enum {
    PATCH_SAMPLE_BITS = 12, // a walk's id is its patch's slot, then this many bits for its place in the patch
    MAX_GRAB = 128,         // fresh samples that a warp or a CPU thread takes at once
};

// Of a sample's walk; see walk.h.
typedef enum Phase {
    PHASE_DIRECT,     // rounds of z^2 + c, or of the minibrot transformation
    PHASE_LEAVING,    // single steps, after a direct chunk failed
    PHASE_SKIPPING,   // steps through the skip table
    PHASE_POLYNOMIAL, // the same, where the skips have polynomials
    PHASE_WIDE,       // single perturbed steps with an exponent, while d is too small for Real
    PHASE_PERTURBED,  // rounds of perturbed steps
    PHASE_STEPPING,   // single steps, after a perturbed chunk failed
    PHASE_ESCAPED,    // `value` is z
    PHASE_INSIDE,
    PHASE_NONE, // holds no sample
} Phase;

typedef enum LaunchPurpose {
    PURPOSE_FILL,
    PURPOSE_PROBE, // also raises a warning for each sample that deserves a check
    PURPOSE_CHECK, // compares with what the planes hold, and writes nothing
} LaunchPurpose;

typedef enum Keep { KEEP_NOTHING, KEEP_COMPUTED, KEEP_DECIDED } Keep;

// The sample (i, j) lies at (origin + residue + i * across + j * down) * 2^exponent. With a twist, the
// parts of exp(twist * (-j + i * sqrt(-1))) stand for i and j.
typedef struct KernelPatch {
    ALIGNED(16) Number origin[2];
    Number residue[2]; // what rounding took from the origin
    Number across[2], down[2];
    float to_screen[4]; // takes a vector at that exponent to lattice steps along the screen's axes
    float step_area;    // 1 / that matrix's determinant
    float spacing[3];   // i = column * [0] and j = column * [1] + row * [2]
    int32_t exponent;
    float twist;
    uint32_t first, pitch;
    uint32_t harmless_age; // for probes: a walk no older than this cannot have strayed far
    uint16_t width, height;
    // Each drop and each extension of the reference starts a generation. Walks from before the last
    // `extensions` of them belong to a dropped patch.
    uint16_t generation, extensions;
    uint16_t keep;
} KernelPatch;

// Where a patch's unfinished samples are.
typedef struct PatchTally {
    uint32_t waiting;  // in the ring
    uint32_t parked;   // at the limit, with their walks kept
    uint32_t lost;     // at the limit, with no room to keep their walks
    uint32_t warnings; // raised by the accuracy guard
} PatchTally;

// Ring positions count up and wrap at 2^32; capacities are powers of two.
typedef struct LaunchCounters {
    uint64_t steps;
    uint32_t fresh_taken, old_taken; // these two may pass their counts
    uint32_t tail, parked_tail;
    uint32_t started;
    uint32_t warps_done;
    uint32_t ended;  // set when enough warps are done
    uint32_t phases; // a bit for each Phase that has run; only the CPU counts these
} LaunchCounters;

// A launch ends once the count has passed what the host had seen. See render/engine/yield.h.
typedef struct LaunchYield {
    const uint32_t *count; // or NULL
    uint32_t seen;
} LaunchYield;

typedef struct Launch {
    Method method;
    LaunchPurpose purpose;
    SamplePlanes planes;
    const KernelPatch *patches;
    PatchTally *tallies;
    LaunchCounters *counters;
    // This many bytes from the counters on go to pinned memory when the launch ends. The size and both
    // addresses are multiples of 16.
    void *returned;
    uint32_t returned_bytes;

    const uint32_t *queue; // slots; each has 2^sample_bits fresh samples
    uint32_t sample_bits;
    uint32_t fresh_first, fresh_count;
    uint32_t fresh_plenty; // past this many, grabs turn small, so that all groups end together
    uint32_t fresh_room;   // no fresh sample is taken while the ring holds this many

    void *ring; // Walk[]
    uint32_t ring_mask, head, old_count;
    uint32_t old_room;
    uint32_t most_held; // by all warps or threads together, outside the ring

    void *parked; // Walk[], or NULL to keep none
    uint32_t parked_mask, parked_head;
    int32_t
        kept_points; // the last orbit point that the latest extension kept, or -1 if it changed the method

    bool fresh_before_old;
    uint32_t max_rounds; // rounds after which a walk makes way for others
    // CUDA only:
    bool uses_buffers;     // a warp takes more walks while 32 of its own are still running
    uint32_t old_lanes;    // walks that a warp takes from the ring at once
    uint32_t fewest_lanes; // a warp that can take no more puts its walks in the ring when this few are left
    uint32_t enough_warps; // the launch ends when this many are out of work, and the rest hand on their walks
    uint32_t cycles;       // the launch's length
    const uint32_t *leader; // another launch's `ended`, which ends this one too; or NULL
    LaunchYield yield;
} Launch;
