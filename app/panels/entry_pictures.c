// The pictures of the entries in view. Each shows its palette at once, and then a thumbnail if that is quick
// to compute.
#include "app/panels/entries_tab.h"

#include "app/explorer/previews.h"
#include "render/base/clock.h"

#include <stdlib.h>
#include <string.h>

#define THUMBNAIL_PATIENCE_MS 1500.0
enum { MOST_SWATCHES_LOADING = 16, STAND_IN_LIMIT = 1000 };

typedef struct PictureTask {
    IoTask task;
    EntriesTab *tab;
    EntryPicture *picture;
    const EntryList *list;
    int index;
    int interruptions;
    double deadline_ms;

    PictureStage stage; // that it starts from, and then that it has reached
    Image image;
} PictureTask;

static bool is_interrupted(PictureTask *self)
{
    return SDL_AtomicGet(&self->tab->interruptions) != self->interruptions;
}

static bool goes_on(void *context, const char *activity, double share)
{
    (void)activity;
    (void)share;
    PictureTask *self = context;
    return !is_interrupted(self) && clock_ms() < self->deadline_ms;
}

static void make_swatch(const Palette *palette, Image *image)
{
    *image = (Image){PREVIEW_WIDTH, 1, malloc((size_t)PREVIEW_WIDTH * 4), 0};
    for (int x = 0; image->rgba && x < PREVIEW_WIDTH; x++) {
        Srgb colour = palette_colour(palette, (x + 0.5) / PREVIEW_WIDTH);
        const uint8_t pixel[] = {colour.r, colour.g, colour.b, 255};
        memcpy(image->rgba + sizeof pixel * (size_t)x, pixel, sizeof pixel);
    }
}

static void make_thumbnail(PictureTask *self, Location *location)
{
    Error unused;
    location->limit = location->limit == LOCATION_AUTOMATIC_LIMIT ? STAND_IN_LIMIT : location->limit;
    self->deadline_ms = clock_ms() + THUMBNAIL_PATIENCE_MS;
    self->image = (Image){PREVIEW_WIDTH, PREVIEW_HEIGHT,
                          preview_of_location(location, &(Progress){goes_on, self}, &unused), 0};
    if (self->image.rgba || !is_interrupted(self))
        self->stage = STAGE_FINISHED;
}

// A failure leaves the picture as it is. Choosing the entry gives the reason.
static bool make_picture(IoTask *task, Error *error)
{
    PictureTask *self = (PictureTask *)task;
    if (is_interrupted(self))
        return true;
    Location location;
    location_init(&location);
    if (!entry_list_read(self->list, self->index, &location, error)) {
        self->stage = STAGE_FINISHED;
    } else if (self->stage == STAGE_SWATCH) {
        make_thumbnail(self, &location);
    } else {
        make_swatch(&location.colouring.layers[0].palette, &self->image);
        self->stage =
            entry_list_kind(self->list, self->index) == ENTRY_LOCATION ? STAGE_SWATCH : STAGE_FINISHED;
    }
    location_clear(&location);
    return true;
}

static void take_picture(IoTask *task, void *context)
{
    (void)context;
    PictureTask *self = (PictureTask *)task;
    EntryPicture *picture = self->picture;
    self->tab->loading--;
    picture->is_loading = false;
    if (picture->stage == STAGE_UNUSED) { // another file has been opened
        free(self->image.rgba);
        return;
    }
    picture->stage = self->stage;
    if (self->image.rgba) {
        thumbnail_clear(&picture->image);
        picture->image = self->image;
    }
}

static void start_picture(EntriesTab *tab, EntryPicture *picture)
{
    PictureTask *task = malloc(sizeof *task);
    if (!task)
        return; // the cell stays as it is
    *task = (PictureTask){.task = {.run = make_picture, .finish = take_picture},
                          .tab = tab,
                          .picture = picture,
                          .list = tab->list,
                          .index = picture->index,
                          .interruptions = SDL_AtomicGet(&tab->interruptions),
                          .stage = picture->stage};
    picture->is_loading = true;
    tab->loading++;
    io_queue_post(tab->queue, &task->task);
}

unsigned entry_picture_texture(EntriesTab *tab, int index)
{
    EntryPicture *oldest = NULL;
    for (EntryPicture *picture = tab->pictures; picture < tab->pictures + THUMBNAIL_SLOTS; picture++) {
        if (picture->stage != STAGE_UNUSED && picture->index == index) {
            picture->wanted_frame = tab->frame + 1;
            return thumbnail_texture(&picture->image);
        }
        bool is_in_view = picture->stage != STAGE_UNUSED && picture->wanted_frame >= tab->frame;
        if (!picture->is_loading && !is_in_view && (!oldest || picture->wanted_frame < oldest->wanted_frame))
            oldest = picture;
    }
    if (oldest) {
        thumbnail_clear(&oldest->image);
        *oldest = (EntryPicture){.index = index, .stage = STAGE_BLANK, .wanted_frame = tab->frame + 1};
    }
    return 0;
}

// Swatches come first, and then one thumbnail at a time, from the top. One that has scrolled away is given
// up.
void entry_pictures_tend(EntriesTab *tab)
{
    EntryPicture *next = NULL;
    tab->frame++;
    for (EntryPicture *picture = tab->pictures; picture < tab->pictures + THUMBNAIL_SLOTS; picture++) {
        bool is_in_view = picture->wanted_frame == tab->frame;
        if (picture->is_loading && picture->stage == STAGE_SWATCH && !is_in_view)
            SDL_AtomicAdd(&tab->interruptions, 1);
        if (picture->is_loading || !is_in_view)
            continue;
        if (picture->stage == STAGE_BLANK && tab->loading < MOST_SWATCHES_LOADING)
            start_picture(tab, picture);
        else if (picture->stage == STAGE_SWATCH && (!next || picture->index < next->index))
            next = picture;
    }
    if (next && tab->loading == 0)
        start_picture(tab, next);
}

void entry_pictures_forget(EntriesTab *tab)
{
    for (EntryPicture *picture = tab->pictures; picture < tab->pictures + THUMBNAIL_SLOTS; picture++) {
        thumbnail_clear(&picture->image);
        *picture = (EntryPicture){.is_loading = picture->is_loading};
    }
}
