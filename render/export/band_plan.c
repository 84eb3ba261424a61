#include "render/export/band_plan.h"

#include "render/engine/jitter.h"
#include "render/engine/patch_grid.h"

#include <string.h>

_Static_assert(SHADE_TILE_ROWS == PATCH_SIZE, "antialiasing is decided on the patch grid");

int band_plan_width(const BandPlan *plan)
{
    return plan->zoom ? plan->zoom->columns : plan->scene.width;
}

int band_plan_rows(const BandPlan *plan, int band)
{
    return plan->zoom ? plan->band_rows
                      : SDL_min(plan->scene.height - band * plan->band_rows, plan->band_rows);
}

size_t band_plan_band_samples(const BandPlan *plan)
{
    return (size_t)band_plan_width(plan) * (size_t)plan->band_rows;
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

Shading band_plan_shading(const BandPlan *plan, int band, uint8_t *item)
{
    Shading job = {.format = plan->format,
                   .width = band_plan_width(plan),
                   .rows = band_plan_rows(plan, band),
                   .top_row = plan->zoom ? 0 : band * plan->band_rows,
                   .passes = plan->passes};
    job.pixels = item;
    job.missing = (uint32_t *)(item + band_plan_item_bytes(plan)) - 1;
    colouring_rule(plan->colouring, plan->scene.width, plan->scene.height, &job.rule);
    return job;
}

int band_plan_patches(const BandPlan *plan, int band, int pass, Patch *patches)
{
    double x = 0;
    double y = 0;
    jitter_offset(pass, plan->passes, &x, &y);
    int count = 0;
    for (int row = 0; row < patches_across(band_plan_rows(plan, band)); row++) {
        for (int column = 0; column < patches_across(band_plan_width(plan)); column++, count++) {
            if (plan->zoom) {
                patches[count] = zoom_patch(plan->zoom, band, column, row);
                continue;
            }
            int top = band * plan->band_rows;
            patches[count] = picture_patch(&plan->scene, column, top / PATCH_SIZE + row, top, x, y);
            patches[count].fill = pass == 0 ? FILL_ALL : FILL_PENDING;
        }
    }
    return count;
}

int band_plan_most_patches(const BandPlan *plan)
{
    return patches_across(band_plan_width(plan)) * patches_across(plan->band_rows);
}
