#include "render/colour/texture.h"

#include <SDL_atomic.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { SIDE = COLOUR_TEXTURE_SIDE, TEXELS = SIDE * SIDE };

struct Texture {
    const Texture *earlier;
    Srgb texels[TEXELS];
    char path[];
};

static void *latest; // Texture

// The mean of the pixels under a texel.
static Srgb texel_of(const uint8_t *rgba, int width, int height, int column, int row)
{
    size_t left = (size_t)column * (size_t)width / SIDE;
    size_t top = (size_t)row * (size_t)height / SIDE;
    size_t right = SDL_max((size_t)(column + 1) * (size_t)width / SIDE, left + 1);
    size_t bottom = SDL_max((size_t)(row + 1) * (size_t)height / SIDE, top + 1);
    uint64_t sums[3] = {0};
    for (size_t y = top; y < bottom; y++)
        for (size_t x = left; x < right; x++)
            for (size_t part = 0; part < 3; part++)
                sums[part] += rgba[4 * (y * (size_t)width + x) + part];
    size_t count = (right - left) * (bottom - top);
    return (Srgb){(uint8_t)(sums[0] / count), (uint8_t)(sums[1] / count), (uint8_t)(sums[2] / count)};
}

const Texture *texture_make(const char *path, const uint8_t *rgba, int width, int height, Error *error)
{
    size_t path_bytes = strlen(path) + 1;
    Texture *texture = malloc(sizeof *texture + path_bytes);
    if (!texture) {
        error_no_memory(error, "a texture");
        return NULL;
    }
    memcpy(texture->path, path, path_bytes);
    for (int i = 0; i < TEXELS; i++)
        texture->texels[i] = texel_of(rgba, width, height, i % SIDE, i / SIDE);
    for (const Texture *known = SDL_AtomicGetPtr(&latest); known; known = known->earlier) {
        if (strcmp(known->path, path) == 0 &&
            memcmp(known->texels, texture->texels, sizeof known->texels) == 0) {
            free(texture);
            return known;
        }
    }
    do {
        texture->earlier = SDL_AtomicGetPtr(&latest);
    } while (!SDL_AtomicCASPtr(&latest, (void *)texture->earlier, texture));
    return texture;
}

const char *texture_path(const Texture *texture)
{
    return texture->path;
}

uint32_t texture_checksum(const Texture *texture)
{
    return (uint32_t)crc32_z(0, (const Bytef *)texture->texels, sizeof texture->texels);
}

// A grey pearl in each tile.
static float pattern_at(int column, int row)
{
    float x = ((float)column + 0.5f) * 2 / SIDE - 1;
    float y = ((float)row + 0.5f) * 2 / SIDE - 1;
    return 0.12f + 0.83f * sqrtf(fmaxf(1 - (x * x + y * y) / 0.9f, 0));
}

void texture_bake(const Texture *texture, Rgb *table)
{
    for (int i = 0; i < TEXELS; i++) {
        if (texture) {
            Srgb texel = texture->texels[i];
            table[i] = rgb_make((float)texel.r / 255, (float)texel.g / 255, (float)texel.b / 255);
        } else {
            float grey = pattern_at(i % SIDE, i / SIDE);
            table[i] = rgb_make(grey, grey, grey);
        }
    }
}
