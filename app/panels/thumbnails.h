// Thumbnails as textures. A bookmark's is read when it comes into view, and only the latest are kept.
#pragma once

#include "app/panels/io_queue.h"
#include "app/panels/user_library.h"

enum { THUMBNAIL_SLOTS = 96 }; // more than any window shows at once

typedef struct ThumbnailSlot {
    LibraryItem item;
    Image image;
    bool is_loading;
    uint64_t wanted_frame; // when it was last asked for
} ThumbnailSlot;

// Start it zeroed.
typedef struct ThumbnailCache {
    ThumbnailSlot slots[THUMBNAIL_SLOTS];
    int loading;
    uint64_t frame;        // its user adds one before each frame
    bool listing_is_stale; // a bookmark has gone or been set aside; its user clears this
} ThumbnailCache;

// The bookmark's texture, or 0 while it is on its way or if there is none.
unsigned thumbnail_cache_texture(ThumbnailCache *cache, IoQueue *io_queue, const LibraryItem *bookmark);

void thumbnail_cache_clear(ThumbnailCache *cache); // once the I/O queue has closed

unsigned thumbnail_texture(Image *image); // made on first use; 0 if that fails
void thumbnail_clear(Image *image);       // the texture and the pixels
