#include "app/panels/gallery.h"

#include "render/base/embed.h"
#include "render/formats/kfr_keys.h"

extern const EmbeddedFiles gallery_files; // each .kfr, then its thumbnail

int gallery_count(void)
{
    return SDL_min((int)(gallery_files.count / 2), GALLERY_MAX_PLACES);
}

GalleryPlace gallery_place(int index)
{
    const EmbeddedFile *files = &gallery_files.files[2 * index];
    GalleryPlace place = {
        .text = files[0].data, .thumbnail_png = files[1].data, .thumbnail_size = files[1].size};
    Keys keys;
    Error error;
    if (keys_read(&keys, place.text, &error)) {
        text_copy_line(place.title, sizeof place.title, keys_find(&keys, "Title").value);
        text_copy_line(place.credit, sizeof place.credit, keys_find(&keys, "Credit").value);
        text_copy_line(place.palette, sizeof place.palette, keys_find(&keys, "Palette").value);
    }
    keys_release(&keys);
    return place;
}

bool gallery_location(const GalleryPlace *place, Location *location, Error *error)
{
    if (palette_builtin_index(place->palette) < 0)
        return error_set(error, ERROR_BAD_INPUT, "there is no palette named '%s'", place->palette);
    return location_from_text(location, place->text, error);
}
