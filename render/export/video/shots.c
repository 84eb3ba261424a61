#include "render/export/video/shots.h"

// In doublings a frame. Beyond this speed, frames differ so much that nothing is seen to sparkle, and a map
// costs more than whole frames with the few samples that they then need.
#define FAST 0.15
#define FAST_FPS 60.0      // at a lower rate each frame is seen for longer
#define MOST_SMEAR 1.0     // in doublings, which the maps must hold as well
#define FARTHEST_POLE 0.75 // in heights of the picture
#define MAP_BYTES 6e9      // leaves room for the workers on a card of 12 GB

enum { MAP_SAMPLES = 4, FRAME_SAMPLES = 8, LEAST_MAP_FRAMES = 8 };

static bool suits_map(const Film *film, const Pose *pose, const MapFrame *map_frame, double speed)
{
    if (pose->is_morphing || speed * film->tour.shutter > MOST_SMEAR)
        return false;
    double off_centre = hypot(map_frame->middle.pole_x, map_frame->middle.pole_y);
    return film->tour.count == 1 ||
           (off_centre <= FARTHEST_POLE * film->height && (speed < FAST || film->tour.shutter > 0));
}

static bool can_merge(const Shot *a, const Shot *b)
{
    return a->uses_map == b->uses_map && a->is_morphing == b->is_morphing && a->anchor == b->anchor &&
           a->source == b->source && a->features == b->features &&
           statistics_settings_equal(a->statistics, b->statistics);
}

static void merge(Shot *shot, const Shot *next)
{
    shot->end = next->end;
    shot->travelled += next->travelled;
    shot->extent.widest = fmin(shot->extent.widest, next->extent.widest);
    shot->extent.deepest = fmax(shot->extent.deepest, next->extent.deepest);
    shot->extent.farthest = fmax(shot->extent.farthest, next->extent.farthest);
}

static bool add_shot(Shots *shots, const Shot *shot, Error *error)
{
    if (shots->count > 0 && can_merge(&shots->list[shots->count - 1], shot)) {
        merge(&shots->list[shots->count - 1], shot);
        return true;
    }
    Shot *list = realloc(shots->list, (size_t)(shots->count + 1) * sizeof *list);
    if (!list)
        return error_no_memory(error, "the film's shots");
    shots->list = list;
    list[shots->count++] = *shot;
    return true;
}

// A map's first frame costs as much as many whole ones.
static void drop_short_maps(Shots *shots)
{
    int kept = 0;
    for (int i = 0; i < shots->count; i++) {
        Shot shot = shots->list[i];
        shot.uses_map &= shot.end - shot.first >= LEAST_MAP_FRAMES || shots->film->tour.count == 1;
        if (kept > 0 && can_merge(&shots->list[kept - 1], &shot))
            merge(&shots->list[kept - 1], &shot);
        else
            shots->list[kept++] = shot;
    }
    shots->count = kept;
}

// Colours read the same channels throughout each half of a leg, or each side of its cut, and each hold.
static int stage_of(const Pose *pose)
{
    return 8 * pose->waypoint + 4 * (pose->source == pose->waypoint) + (pose->progress >= 0.5) +
           (pose->progress == 1);
}

bool shots_plan(Shots *shots, const Film *film, Error *error)
{
    *shots = (Shots){.film = film};
    Location location;
    location_init(&location);
    bool ok = true;
    for (int frame = 0, stage = -1; ok && frame < film->frames; frame++) {
        Pose pose = film_pose(film, frame, 0);
        MapFrame map_frame = film_map_frame(film, frame);
        if (stage != stage_of(&pose))
            film_location(film, frame, &location);
        stage = stage_of(&pose);
        Shot shot = {.first = frame,
                     .end = frame + 1,
                     .is_morphing = pose.is_morphing,
                     .anchor = pose.anchor,
                     .source = pose.source,
                     .features = colouring_features(&location.colouring),
                     .statistics = colouring_statistics(&location.colouring),
                     .extent = map_extent_empty(film->width, film->height),
                     .travelled = film_speed(film, frame)};
        shot.uses_map =
            !(shot.features & FEATURE_FADED) && suits_map(film, &pose, &map_frame, shot.travelled);
        map_extent_add(&shot.extent, &map_frame);
        ok = add_shot(shots, &shot, error);
    }
    location_clear(&location);
    drop_short_maps(shots);
    return ok;
}

void shots_clear(Shots *shots)
{
    for (int i = 0; i < KEPT_REFERENCES; i++)
        reference_release(shots->kept[i].reference);
    free(shots->list);
    *shots = (Shots){0};
}

const Shot *shots_find(const Shots *shots, int frame)
{
    int low = 0;
    for (int beyond = shots->count; beyond - low > 1;) {
        int middle = (low + beyond) / 2;
        *(shots->list[middle].first <= frame ? &low : &beyond) = middle;
    }
    return &shots->list[low];
}

Pose shot_pose(const Shot *shot, double depth)
{
    return (Pose){.anchor = shot->anchor, .source = shot->source, .offset.depth = depth};
}

static bool provide_reference(Shots *shots, KeptReference *wanted, const Scene *scene,
                              const Progress *progress, Error *error)
{
    int place = KEPT_REFERENCES - 1;
    for (int i = 0; i < KEPT_REFERENCES; i++) {
        const KeptReference *kept = &shots->kept[i];
        if (kept->reference && kept->anchor == wanted->anchor && kept->depth == wanted->depth &&
            reference_serves(kept->reference, scene)) {
            wanted->reference = reference_retain(kept->reference);
            place = i;
            break;
        }
    }
    reference_release(shots->kept[place].reference);
    for (; place > 0; place--)
        shots->kept[place] = shots->kept[place - 1];
    if (!wanted->reference)
        wanted->reference = reference_create(scene, progress, error);
    shots->kept[0] = *wanted;
    return wanted->reference != NULL;
}

// A keyframe's own reference serves every shot about it. In another set it need go only as deep as the shot.
bool shots_reference(Shots *shots, const Shot *shot, Reference **reference, const Progress *progress,
                     Error *error)
{
    const Film *film = shots->film;
    const View *anchor = &film->tour.keyframes[shot->anchor].location.view;
    Location location;
    location_init(&location);
    film_location(film, shot->first, &location);
    bool is_anchors_set = view_same_set(&location.view, anchor);
    KeptReference wanted = {NULL, shot->anchor, is_anchors_set ? 0 : shot->extent.deepest};
    Pose pose = shot_pose(shot, wanted.depth);
    camera_view(film->timeline.camera, &pose, &location.view);
    Scene scene = location_scene(&location, film->width, film->height);
    bool ok =
        (shot->is_morphing && !is_anchors_set) || provide_reference(shots, &wanted, &scene, progress, error);
    *reference = wanted.reference ? reference_retain(wanted.reference) : NULL;
    location_clear(&location);
    return ok;
}

int shot_map_samples(const Film *film, const Shot *shot, size_t sample_bytes)
{
    double speed = shot->travelled / (shot->end - shot->first);
    bool is_smeared = speed > FAST && film->tour.shutter > 0; // most at the edges, where samples are fewest
    int samples = is_smeared ? (int)fmax(MAP_SAMPLES * FAST / speed, 1) : MAP_SAMPLES;
    for (; samples > 1; samples--) {
        MapGeometry geometry = map_plan(&shot->extent, samples, true);
        if (map_samples_held(&geometry) * (double)sample_bytes <= MAP_BYTES)
            break;
    }
    return samples;
}

int shot_frame_samples(const Film *film, int frame)
{
    double haste = film_speed(film, frame) * fmin(film->fps / FAST_FPS, 1) / FAST;
    if (haste <= 1 || film->tour.shutter > 0)
        return FRAME_SAMPLES;
    return (int)fmax(round(FRAME_SAMPLES / (haste * haste * haste)), 1);
}
