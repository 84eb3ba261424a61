#include "render/device/shade_kernels.h"

#include "kernels/counter.h"
#include "kernels/shade/launchers.h"

// The one deliberate race: the display reads tiles while the CPU worker's threads fill them. Each word is
// written whole, and sample_is_pending is true of a sample whose words are not all there yet.
#if defined(__GNUC__)
#define READS_LIVE_SAMPLES __attribute__((no_sanitize("thread")))
#else
#define READS_LIVE_SAMPLES
#endif

enum { COPIES_A_TASK = 1 << 16, COLOURS_A_TASK = 1 << 14 };

READS_LIVE_SAMPLES static void gather_row(const void *data, int y)
{
    GatherJob job = *(const GatherJob *)data; // a copy, which the stores cannot alias
    uint32_t sharp = 0;
    for (int x = 0; x < job.width; x++)
        sharp += gather_pixel(&job, x, y);
    if (job.sharp)
        counter_add(job.sharp, sharp);
}

static void seed_tile(const void *data, int tile)
{
    const SeedJob *job = data;
    for (int index = 0; index < TILE_SAMPLES; index++)
        seed_sample(&job->from, &job->to, &job->seeds[tile], index);
}

static void shade_accumulate_row(const void *data, int y)
{
    const Shading *job = data;
    for (int x = 0; x < job->width; x++)
        shade_accumulate(job, &job->rule, x, y);
}

static void shade_choose_row(const void *data, int y)
{
    const Shading *job = data;
    for (int x = 0; x < job->width; x++)
        shade_choose(job, x, y);
}

static void assemble_row(const void *data, int y)
{
    const Assembly *job = data;
    for (int x = 0; x < job->width; x++)
        assemble_pixel(job, &job->rule, x, y);
}

static void resend_row(const void *data, int row)
{
    (void)row;
    const ResendJob *job = data;
    for (uint32_t index = 0; index < job->count; index++)
        resend_words(job, index);
}

const Kernel gather_kernel = {"gathering the picture", ON_A_CARD(launch_gather), gather_row, COPIES_A_TASK};
const Kernel seed_kernel = {"seeding tiles", ON_A_CARD(launch_seed), seed_tile, COPIES_A_TASK};
const Kernel shade_accumulate_kernel = {"colouring", ON_A_CARD(launch_shade_accumulate), shade_accumulate_row,
                                        COLOURS_A_TASK};
const Kernel shade_choose_kernel = {"colouring", ON_A_CARD(launch_shade_choose), shade_choose_row,
                                    COLOURS_A_TASK};
const Kernel assemble_kernel = {"assembling a frame", ON_A_CARD(launch_assemble), assemble_row,
                                COLOURS_A_TASK};
const Kernel resend_kernel = {"copying samples", ON_A_CARD(launch_resend), resend_row, COPIES_A_TASK};
