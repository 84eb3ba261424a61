#include "app/panels/thumbnails.h"

#include "render/base/log.h"
#include "render/display/gl.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LOADING = 8 }; // so that fast scrolling leaves no long queue behind it

unsigned thumbnail_texture(Image *image)
{
    if (image->texture || !image->rgba)
        return image->texture;
    GLint bound = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    glGenTextures(1, &image->texture);
    glBindTexture(GL_TEXTURE_2D, image->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image->rgba);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glBindTexture(GL_TEXTURE_2D, (GLuint)bound);
    Error error;
    if (!gl_check("making a thumbnail", &error)) {
        log_notice("%s", error.text);
        glDeleteTextures(1, &image->texture);
        image->texture = 0;
    }
    return image->texture;
}

void thumbnail_clear(Image *image)
{
    if (image->texture)
        glDeleteTextures(1, &image->texture);
    free(image->rgba);
    *image = (Image){0};
}

typedef struct ThumbnailTask {
    IoTask task;
    ThumbnailCache *cache;
    ThumbnailSlot *slot;
    char file[LIBRARY_NAME_SIZE];
    Image image;
    bool is_gone;
} ThumbnailTask;

static bool load(IoTask *task, Error *error)
{
    ThumbnailTask *self = (ThumbnailTask *)task;
    if (library_load_thumbnail(self->file, &self->image, error))
        return true;
    char path[PATH_CAPACITY];
    self->is_gone = library_path(LIBRARY_BOOKMARKS, self->file, path, error) &&
                    platform_path_facts(path).kind == PATH_MISSING;
    if (!self->is_gone)
        log_notice("%s", error->text);
    return false;
}

static void take_loaded(IoTask *task, void *context)
{
    (void)context;
    ThumbnailTask *self = (ThumbnailTask *)task;
    self->slot->image = self->image;
    self->slot->is_loading = false;
    self->cache->loading--;
    self->cache->listing_is_stale |= self->is_gone;
}

static void start_loading(ThumbnailCache *cache, IoQueue *io_queue, ThumbnailSlot *slot,
                          const LibraryItem *bookmark)
{
    ThumbnailTask *task = malloc(sizeof *task);
    if (!task)
        return; // the tile stays plain
    *task = (ThumbnailTask){.task = {.run = load, .finish = take_loaded}, .cache = cache, .slot = slot};
    SDL_strlcpy(task->file, bookmark->file, sizeof task->file);
    thumbnail_clear(&slot->image);
    *slot = (ThumbnailSlot){.item = *bookmark, .is_loading = true, .wanted_frame = cache->frame};
    cache->loading++;
    io_queue_post(io_queue, &task->task);
}

static bool is_same_file(const LibraryItem *a, const LibraryItem *b)
{
    return a->modified == b->modified && a->size == b->size && strcmp(a->file, b->file) == 0;
}

unsigned thumbnail_cache_texture(ThumbnailCache *cache, IoQueue *io_queue, const LibraryItem *bookmark)
{
    ThumbnailSlot *oldest = NULL;
    for (ThumbnailSlot *slot = cache->slots; slot < cache->slots + THUMBNAIL_SLOTS; slot++) {
        if (is_same_file(&slot->item, bookmark)) {
            slot->wanted_frame = cache->frame;
            return thumbnail_texture(&slot->image);
        }
        bool is_in_view = slot->item.file[0] && slot->wanted_frame + 1 >= cache->frame;
        if (!slot->is_loading && !is_in_view && (!oldest || slot->wanted_frame < oldest->wanted_frame))
            oldest = slot;
    }
    if (oldest && cache->loading < MOST_LOADING)
        start_loading(cache, io_queue, oldest, bookmark);
    return 0;
}

void thumbnail_cache_clear(ThumbnailCache *cache)
{
    for (int i = 0; i < THUMBNAIL_SLOTS; i++)
        thumbnail_clear(&cache->slots[i].image);
}
