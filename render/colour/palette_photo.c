// A palette from pixels: k-means in Oklab, and then the shortest ring through the clusters.
#include "render/colour/palette_tools.h"

#include <SDL_stdinc.h>
#include <math.h>

enum { MOST_SAMPLES = 4096, MOST_CLUSTERS = 8, ROUNDS = 12 };

#define LEAST_GAP 0.05 // in Oklab, between colours that each get a stop

typedef struct Clusters {
    int count;
    Oklab centres[MOST_CLUSTERS];
} Clusters;

// Spreads the samples by the golden ratio, which follows no row or column.
static int take_samples(const uint8_t *rgba, size_t count, Oklab samples[MOST_SAMPLES])
{
    size_t opaque = 0;
    for (size_t i = 0; i < count; i++)
        opaque += rgba[4 * i + 3] > 127;
    double stride = fmax(1, (double)opaque / MOST_SAMPLES);
    int taken = 0;
    size_t seen = 0;
    size_t next = 0;
    for (const uint8_t *pixel = rgba; pixel < rgba + 4 * count && taken < MOST_SAMPLES; pixel += 4) {
        if (pixel[3] <= 127 || seen++ < next)
            continue;
        samples[taken++] = oklab_from_light(srgb_to_light((Srgb){pixel[0], pixel[1], pixel[2]}));
        next = (size_t)((taken + fmod(taken * 0.618033988749895, 1)) * stride);
    }
    return taken;
}

static int nearest(const Clusters *clusters, Oklab colour)
{
    int best = 0;
    for (int i = 1; i < clusters->count; i++)
        if (oklab_distance_squared(colour, clusters->centres[i]) <
            oklab_distance_squared(colour, clusters->centres[best]))
            best = i;
    return best;
}

// Vivid pixels weigh more, since plain means are duller than the picture looks.
static void settle(Clusters *clusters, const Oklab *samples, int count)
{
    for (int round = 0; round < ROUNDS; round++) {
        Oklab sums[MOST_CLUSTERS] = {0};
        double weights[MOST_CLUSTERS] = {0};
        for (int i = 0; i < count; i++) {
            int cluster = nearest(clusters, samples[i]);
            const double *axes = samples[i].axes;
            double weight = 0.002 + axes[1] * axes[1] + axes[2] * axes[2];
            weights[cluster] += weight;
            for (int axis = 0; axis < 3; axis++)
                sums[cluster].axes[axis] += weight * axes[axis];
        }
        for (int i = 0; i < clusters->count; i++)
            for (int axis = 0; weights[i] > 0 && axis < 3; axis++)
                clusters->centres[i].axes[axis] = sums[i].axes[axis] / weights[i];
    }
}

// Each new cluster starts at the sample that is farthest from all the others.
static Clusters find_clusters(const Oklab *samples, int count)
{
    Clusters clusters = {1, {samples[0]}};
    while (clusters.count < MOST_CLUSTERS) {
        double widest = LEAST_GAP * LEAST_GAP;
        int farthest = -1;
        for (int i = 0; i < count; i++) {
            double gap = oklab_distance_squared(samples[i], clusters.centres[nearest(&clusters, samples[i])]);
            farthest = gap > widest ? i : farthest;
            widest = fmax(widest, gap);
        }
        if (farthest < 0)
            break;
        clusters.centres[clusters.count++] = samples[farthest];
    }
    settle(&clusters, samples, count);
    return clusters;
}

static double gap_between(const Clusters *ring, int a, int b)
{
    return sqrt(oklab_distance_squared(ring->centres[a % ring->count], ring->centres[b % ring->count]));
}

static void swap(Clusters *ring, int a, int b)
{
    Oklab kept = ring->centres[a];
    ring->centres[a] = ring->centres[b];
    ring->centres[b] = kept;
}

// Starts at the darkest, and reverses a stretch for as long as that shortens the ring.
static void order_ring(Clusters *ring)
{
    for (int i = 1; i < ring->count; i++)
        if (ring->centres[i].axes[0] < ring->centres[0].axes[0])
            swap(ring, 0, i);
    for (bool changed = true; changed;) {
        changed = false;
        for (int first = 1; first < ring->count; first++) {
            for (int last = first + 1; last < ring->count; last++) {
                if (gap_between(ring, first - 1, last) + gap_between(ring, first, last + 1) + 1e-9 >
                    gap_between(ring, first - 1, first) + gap_between(ring, last, last + 1))
                    continue;
                for (int a = first, b = last; a < b; a++, b--)
                    swap(ring, a, b);
                changed = true;
            }
        }
    }
}

bool palette_from_pixels(const uint8_t *rgba, size_t count, Palette *palette)
{
    Oklab samples[MOST_SAMPLES];
    int taken = take_samples(rgba, count, samples);
    if (taken == 0)
        return false;
    Clusters ring = find_clusters(samples, taken);
    order_ring(&ring);
    double starts[MOST_CLUSTERS + 1] = {0};
    for (int i = 0; i < ring.count; i++)
        starts[i + 1] = starts[i] + LEAST_GAP + gap_between(&ring, i, i + 1);
    *palette = (Palette){.blend = BLEND_SMOOTH};
    for (int i = 0; i < ring.count; i++)
        palette_insert(palette, starts[i] / starts[ring.count],
                       light_to_srgb(oklab_to_light(ring.centres[i])));
    return true;
}
