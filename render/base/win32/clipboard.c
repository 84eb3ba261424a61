// A picture goes on the clipboard twice: as a bitmap, which every program reads, and as a PNG.
#include "render/base/win32/utf16.h"

#include <string.h>

enum { OPEN_ATTEMPTS = 20, OPEN_PAUSE_MS = 25 };

static void fill_bitmap(const ClipboardPicture *picture, uint8_t *out)
{
    BITMAPINFOHEADER header = {.biSize = sizeof header,
                               .biWidth = picture->width,
                               .biHeight = picture->height,
                               .biPlanes = 1,
                               .biBitCount = 32,
                               .biCompression = BI_RGB};
    memcpy(out, &header, sizeof header);
    out += sizeof header;
    const uint8_t *from = picture->rgba;
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++, from += 4, out += 4) {
        const uint8_t bgra[] = {from[2], from[1], from[0], UINT8_MAX};
        memcpy(out, bgra, sizeof bgra);
    }
}

static void fill_png(const ClipboardPicture *picture, uint8_t *out)
{
    memcpy(out, picture->png, picture->png_size);
}

static bool offer(UINT format, size_t size, void (*fill)(const ClipboardPicture *picture, uint8_t *out),
                  const ClipboardPicture *picture)
{
    HGLOBAL memory = GlobalAlloc(GMEM_MOVEABLE, size);
    uint8_t *bytes = memory ? GlobalLock(memory) : NULL;
    if (bytes) {
        fill(picture, bytes);
        GlobalUnlock(memory);
    }
    if (bytes && SetClipboardData(format, memory))
        return true;
    if (memory)
        GlobalFree(memory);
    return false;
}

// Another program may have it open for a moment.
static bool open_clipboard(HWND owner)
{
    for (int attempt = 0; attempt < OPEN_ATTEMPTS; attempt++, Sleep(OPEN_PAUSE_MS))
        if (OpenClipboard(owner))
            return true;
    return false;
}

bool platform_copy_picture(const ClipboardPicture *picture, Error *error)
{
    size_t bitmap_size = sizeof(BITMAPINFOHEADER) + 4 * (size_t)picture->width * (size_t)picture->height;
    HWND owner = CreateWindowExW(0, L"STATIC", NULL, 0, 0, 0, 0, 0, HWND_MESSAGE, NULL, NULL, NULL);
    bool is_open = owner && open_clipboard(owner);
    bool done = is_open && EmptyClipboard() && offer(CF_DIB, bitmap_size, fill_bitmap, picture) &&
                offer(RegisterClipboardFormatW(L"PNG"), picture->png_size, fill_png, picture);
    if (!done)
        error_set(error, ERROR_RUNNING, "cannot copy the picture: Windows error %u",
                  (unsigned)GetLastError());
    if (is_open)
        CloseClipboard();
    if (owner)
        DestroyWindow(owner);
    return done;
}
