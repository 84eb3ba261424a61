#include "render/export/band_plan.h"

#include "render/engine/jitter.h"
#include "render/engine/patch_grid.h"

#include <string.h>

_Static_assert(SHADE_TILE_ROWS == PATCH_SIZE, "antialiasing is decided on the patch grid");

int band_plan_width(const BandPlan *band_plan)
{
    return band_plan->zoom ? band_plan->zoom->columns : band_plan->scene.width;
}

int band_plan_rows(const BandPlan *band_plan, int band)
{
    return band_plan->zoom
               ? band_plan->band_rows
               : SDL_min(band_plan->scene.height - band * band_plan->band_rows, band_plan->band_rows);
}

size_t band_plan_band_samples(const BandPlan *band_plan)
{
    return (size_t)band_plan_width(band_plan) * (size_t)band_plan->band_rows;
}

size_t band_plan_item_bytes(const BandPlan *band_plan)
{
    return ((band_plan_band_samples(band_plan) * pixel_bytes(band_plan->format) + 3) / 4 + 1) *
           sizeof(uint32_t);
}

bool band_plan_item_is_whole(const BandPlan *band_plan, const uint8_t *item)
{
    uint32_t missing;
    memcpy(&missing, item + band_plan_item_bytes(band_plan) - sizeof missing, sizeof missing);
    return missing == 0;
}

Shading band_plan_shading(const BandPlan *band_plan, int band, uint8_t *item)
{
    Shading job = {.format = band_plan->format,
                   .width = band_plan_width(band_plan),
                   .rows = band_plan_rows(band_plan, band),
                   .top_row = band_plan->zoom ? 0 : band * band_plan->band_rows,
                   .passes = band_plan->passes};
    job.pixels = item;
    job.missing = (uint32_t *)(item + band_plan_item_bytes(band_plan)) - 1;
    colouring_rule(band_plan->colouring, band_plan->scene.width, band_plan->scene.height, &job.rule);
    return job;
}

int band_plan_patches(const BandPlan *band_plan, int band, int pass, Patch *patches)
{
    double x = 0;
    double y = 0;
    jitter_offset(pass, band_plan->passes, &x, &y);
    int count = 0;
    for (int row = 0; row < patches_across(band_plan_rows(band_plan, band)); row++) {
        for (int column = 0; column < patches_across(band_plan_width(band_plan)); column++, count++) {
            if (band_plan->zoom) {
                patches[count] = zoom_patch(band_plan->zoom, band, column, row);
                continue;
            }
            int top = band * band_plan->band_rows;
            patches[count] = picture_patch(&band_plan->scene, column, top / PATCH_SIZE + row, top, x, y);
            patches[count].fill = pass == 0 ? FILL_ALL : FILL_PENDING;
        }
    }
    return count;
}

int band_plan_most_patches(const BandPlan *band_plan)
{
    return patches_across(band_plan_width(band_plan)) * patches_across(band_plan->band_rows);
}
