#include "render/export/band_plan.h"

#include "render/engine/patch_grid.h"
#include "render/engine/jitter.h"

#include <string.h>

_Static_assert(SHADE_TILE_ROWS == PATCH_SIZE, "antialiasing is decided on the patch grid");

int sheet_width(const Sheet *sheet)
{
    return sheet->zoom ? sheet->zoom->columns : sheet->scene.width;
}

int sheet_rows(const Sheet *sheet, int band)
{
    return sheet->zoom ? sheet->band_rows
                       : SDL_min(sheet->scene.height - band * sheet->band_rows, sheet->band_rows);
}

size_t sheet_band_samples(const Sheet *sheet)
{
    return (size_t)sheet_width(sheet) * (size_t)sheet->band_rows;
}

size_t sheet_item_bytes(const Sheet *sheet)
{
    return ((sheet_band_samples(sheet) * pixel_bytes(sheet->format) + 3) / 4 + 1) * sizeof(uint32_t);
}

bool sheet_item_is_whole(const Sheet *sheet, const uint8_t *item)
{
    uint32_t missing;
    memcpy(&missing, item + sheet_item_bytes(sheet) - sizeof missing, sizeof missing);
    return missing == 0;
}

Shading sheet_shading(const Sheet *sheet, int band, uint8_t *item)
{
    Shading job = {.format = sheet->format,
                   .width = sheet_width(sheet),
                   .rows = sheet_rows(sheet, band),
                   .top_row = sheet->zoom ? 0 : band * sheet->band_rows,
                   .passes = sheet->passes};
    job.pixels = item;
    job.missing = (uint32_t *)(item + sheet_item_bytes(sheet)) - 1;
    colouring_rule(sheet->colouring, sheet->scene.width, sheet->scene.height, &job.rule);
    return job;
}

int sheet_patches(const Sheet *sheet, int band, int pass, Patch *patches)
{
    double x = 0;
    double y = 0;
    jitter_offset(pass, sheet->passes, &x, &y);
    int count = 0;
    for (int row = 0; row < patches_across(sheet_rows(sheet, band)); row++) {
        for (int column = 0; column < patches_across(sheet_width(sheet)); column++, count++) {
            if (sheet->zoom) {
                patches[count] = zoom_patch(sheet->zoom, band, column, row);
                continue;
            }
            int top = band * sheet->band_rows;
            patches[count] = picture_patch(&sheet->scene, column, top / PATCH_SIZE + row, top, x, y);
            patches[count].fill = pass == 0 ? FILL_ALL : FILL_PENDING;
        }
    }
    return count;
}

int sheet_most_patches(const Sheet *sheet)
{
    return patches_across(sheet_width(sheet)) * patches_across(sheet->band_rows);
}
