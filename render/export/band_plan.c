#include "render/export/band_plan.h"

#include "render/engine/jitter.h"
#include "render/engine/patch_grid.h"

#include <string.h>

_Static_assert(SHADE_TILE_ROWS == PATCH_SIZE, "antialiasing is decided on the patch grid");

static bool has_own_patches(const BandPlan *plan)
{
    return plan->source && plan->source->list_patches;
}

int band_plan_rows(const BandPlan *plan, int band)
{
    return SDL_min(plan->scene.height - band * plan->band_rows, plan->band_rows);
}

size_t band_plan_band_samples(const BandPlan *plan)
{
    return has_own_patches(plan) ? plan->source->most_samples
                                 : (size_t)plan->scene.width * (size_t)plan->band_rows;
}

size_t band_plan_item_bytes(const BandPlan *plan)
{
    return ((band_plan_band_samples(plan) * plan->format.bytes + 3) / 4 + 1) * sizeof(uint32_t);
}

bool band_plan_item_is_whole(const BandPlan *plan, const uint8_t *item)
{
    uint32_t missing;
    memcpy(&missing, item + band_plan_item_bytes(plan) - sizeof missing, sizeof missing);
    return missing == 0;
}

static Shading colourless_job(const BandPlan *plan, int band, uint8_t *item)
{
    Shading job = {.format = plan->format,
                   .width = plan->scene.width,
                   .rows = band_plan_rows(plan, band),
                   .top_row = band * plan->band_rows,
                   .passes = plan->passes};
    job.pixels = item;
    job.missing = (uint32_t *)(item + band_plan_item_bytes(plan)) - 1;
    return job;
}

Shading band_plan_shading(const BandPlan *plan, int band, uint8_t *item)
{
    Shading job = colourless_job(plan, band, item);
    colouring_rule(plan->colouring, plan->scene.width, plan->scene.height, &job.rule);
    return job;
}

Shading band_plan_describe(const BandPlan *plan, int item, uint8_t *pixels, Location *location)
{
    Shading job = colourless_job(plan, 0, pixels);
    plan->source->describe(plan->source->context, item, location, &job);
    colouring_rule(&location->colouring, plan->scene.width, plan->scene.height, &job.rule);
    return job;
}

int band_plan_patches(const BandPlan *plan, int item, const Shading *job, Patch *patches)
{
    if (has_own_patches(plan))
        return plan->source->list_patches(plan->source->context, item, patches);
    double x = 0;
    double y = 0;
    jitter_offset(job->pass, job->passes, &x, &y);
    int count = 0;
    for (int row = 0; row < patches_across(job->rows); row++) {
        for (int column = 0; column < patches_across(job->width); column++, count++) {
            patches[count] =
                picture_patch(&plan->scene, column, job->top_row / PATCH_SIZE + row, job->top_row, x, y);
            patches[count].fill = job->pass == 0 ? FILL_ALL : FILL_PENDING;
        }
    }
    return count;
}

int band_plan_most_patches(const BandPlan *plan)
{
    return has_own_patches(plan) ? plan->source->most_patches
                                 : patches_across(plan->scene.width) * patches_across(plan->band_rows);
}
