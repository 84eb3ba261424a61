#include "render/export/screenshot.h"

#include "render/base/task.h"
#include "render/formats/picture_writer.h"

#include <string.h>

struct Screenshot {
    ScreenshotPixels pixels;
    Location location;
    time_t taken;
    char path[PATH_CAPACITY]; // the folder at first; "" for the user's
    Task task;
};

static bool choose_path(Screenshot *shot, Error *error)
{
    struct tm local;
    char name[64] = "mandelscope.png";
    if (platform_local_time(shot->taken, &local))
        strftime(name, sizeof name, "mandelscope-%Y%m%d-%H%M%S.png", &local);
    bool has_folder =
        shot->path[0] ? folder_make(shot->path, error) : folder_for_user(FOLDER_PICTURES, shot->path, error);
    return has_folder && path_join(shot->path, shot->path, name, error);
}

static void copy_rows(const ScreenshotPixels *pixels, int top, int count, uint8_t *rgb)
{
    size_t channels = (size_t)pixels->channels;
    for (int y = top; y < top + count; y++) {
        size_t row = (size_t)(pixels->bottom_up ? pixels->height - 1 - y : y);
        const uint8_t *from = pixels->bytes + row * (size_t)pixels->width * channels;
        for (int x = 0; x < pixels->width; x++, from += channels, rgb += 3)
            memcpy(rgb, from, 3);
    }
}

// One thread is enough for a window's worth, and leaves the other cores to the window.
static bool write_rows(const ScreenshotPixels *pixels, Writer *writer, Error *error)
{
    uint8_t *rgb = malloc(PIECE_ROWS * raster_row_bytes(&writer->raster));
    if (!rgb)
        return error_no_memory(error, "the screenshot");
    Piece piece = {0};
    bool ok = true;
    for (int top = 0; ok && top < pixels->height; top += PIECE_ROWS) {
        int rows = SDL_min(pixels->height - top, PIECE_ROWS);
        copy_rows(pixels, top, rows, rgb);
        ok = raster_encode(&writer->raster, rgb, rows, 0, &piece, error) &&
             writer_append(writer, &piece, 1, error);
    }
    free(piece.bytes);
    free(rgb);
    return ok;
}

static bool save(void *context, const Progress *progress, Error *error)
{
    (void)progress;
    Screenshot *shot = context;
    char *text = location_to_text(&shot->location, error);
    Raster raster = {shot->pixels.width,
                     shot->pixels.height,
                     pixel_format_make(PIXELS_RGB8, FEATURE_NONE),
                     shot->location.limit,
                     text,
                     0,
                     0};
    Writer writer = {0};
    bool ok = text && choose_path(shot, error) && writer_open(&writer, shot->path, &raster, error) &&
              write_rows(&shot->pixels, &writer, error) && writer_commit(&writer, true, error);
    SDL_strlcpy(shot->path, ok ? writer.output.path : "", sizeof shot->path);
    writer_discard(&writer);
    free(text);
    return ok;
}

// By way of a temporary file.
static bool copy(void *context, const Progress *progress, Error *error)
{
    Screenshot *shot = context;
    if (!folder_for_user(FOLDER_TEMPORARY, shot->path, error) || !save(shot, progress, error))
        return false;
    size_t size = 0;
    char *png = file_read(shot->path, INT32_MAX, &size, error);
    platform_remove(shot->path);
    shot->path[0] = '\0';
    ClipboardPicture picture = {shot->pixels.bytes, shot->pixels.width, shot->pixels.height, png, size};
    bool ok = png && platform_copy_picture(&picture, error);
    free(png);
    return ok;
}

static Screenshot *start(TaskFunction work, const ScreenshotPixels *pixels, const Location *location,
                         const char *folder, Error *error)
{
    if (pixels->width < 1 || pixels->height < 1) {
        error_set(error, ERROR_BAD_INPUT, "the window has no picture to save");
        return NULL;
    }
    Screenshot *shot = calloc(1, sizeof *shot);
    if (!shot) {
        error_no_memory(error, "the screenshot");
        return NULL;
    }
    shot->pixels = *pixels;
    shot->taken = time(NULL);
    location_init(&shot->location);
    location_copy(&shot->location, location);
    if (path_join(shot->path, "", folder ? folder : "", error)) {
        task_start(&shot->task, "screenshot", work, shot, false);
        return shot;
    }
    location_clear(&shot->location);
    free(shot);
    return NULL;
}

Screenshot *screenshot_start(const ScreenshotPixels *pixels, const Location *location, const char *folder,
                             Error *error)
{
    return start(save, pixels, location, folder, error);
}

Screenshot *screenshot_start_copy(const ScreenshotPixels *pixels, const Location *location, Error *error)
{
    return start(copy, pixels, location, NULL, error);
}

bool screenshot_is_done(Screenshot *screenshot)
{
    return task_is_done(&screenshot->task);
}

bool screenshot_finish(Screenshot *screenshot, char path[PATH_CAPACITY], Error *error)
{
    bool ok = task_finish(&screenshot->task, error);
    SDL_strlcpy(path, screenshot->path, PATH_CAPACITY);
    location_clear(&screenshot->location);
    free(screenshot);
    return ok;
}
