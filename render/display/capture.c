#include "render/display/capture.h"

enum { CHANNELS = 4, THUMBNAIL_OVERSAMPLING = 4 };

static GLsizeiptr bytes_of(const Capture *capture)
{
    return (GLsizeiptr)capture->width * capture->height * CHANNELS;
}

static void allocate(Capture *capture, int width, int height)
{
    if (!capture->target) {
        glGenFramebuffers(1, &capture->target);
        glGenRenderbuffers(1, &capture->colours);
        glGenBuffers(1, &capture->buffer);
    }
    capture->width = width;
    capture->height = height;
    glBindRenderbuffer(GL_RENDERBUFFER, capture->colours);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, capture->target);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, capture->colours);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, capture->buffer);
    glBufferData(GL_PIXEL_PACK_BUFFER, bytes_of(capture), NULL, GL_STREAM_READ);
}

bool capture_start(Capture *capture, const Canvas *canvas, int width, int height, Error *error)
{
    if (capture->width != width || capture->height != height)
        allocate(capture, width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, capture->target);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, capture->buffer);
    bool drawn = canvas_draw(canvas, (Viewport){0, 0, width, height}, error);
    if (drawn) {
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        capture->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return drawn && gl_check("reading the picture", error);
}

bool capture_has_arrived(const Capture *capture)
{
    return glClientWaitSync(capture->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) != GL_TIMEOUT_EXPIRED;
}

const uint8_t *capture_map(Capture *capture, Error *error)
{
    glDeleteSync(capture->fence);
    capture->fence = NULL;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, capture->buffer);
    const uint8_t *bytes = glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, bytes_of(capture), GL_MAP_READ_BIT);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    capture->is_mapped = bytes != NULL;
    if (!bytes && gl_check("reading the picture", error))
        error_no_memory(error, "a screenshot");
    return bytes;
}

void capture_unmap(Capture *capture)
{
    if (!capture->is_mapped)
        return;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, capture->buffer);
    glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    capture->is_mapped = false;
}

void capture_destroy(Capture *capture)
{
    capture_unmap(capture);
    glDeleteSync(capture->fence);
    glDeleteFramebuffers(1, &capture->target);
    glDeleteRenderbuffers(1, &capture->colours);
    glDeleteBuffers(1, &capture->buffer);
    *capture = (Capture){0};
}

// One channel of a thumbnail's pixel, averaged in linear light. `corner` is its first sample.
static uint8_t average_block(const uint8_t *corner, size_t pitch, const float light_of[256])
{
    const int n = THUMBNAIL_OVERSAMPLING;
    float sum = 0;
    for (int i = 0; i < n * n; i++)
        sum += light_of[corner[(size_t)(i / n) * pitch + (size_t)(i % n) * CHANNELS]];
    return (uint8_t)(255 * srgb_encode(sum / (float)(n * n)) + 0.499f);
}

bool capture_thumbnail(const Canvas *canvas, int width, int height, uint8_t *rgb, Error *error)
{
    const int n = THUMBNAIL_OVERSAMPLING;
    Capture capture = {0};
    const uint8_t *bytes =
        capture_start(&capture, canvas, n * width, n * height, error) ? capture_map(&capture, error) : NULL;
    float light_of[256];
    for (int i = 0; i < 256; i++)
        light_of[i] = srgb_decode((float)i / 255);
    size_t pitch = (size_t)capture.width * CHANNELS;
    for (int y = height - 1; bytes && y >= 0; y--)
        for (int x = 0; x < width; x++)
            for (int channel = 0; channel < 3; channel++)
                *rgb++ = average_block(bytes + (size_t)(n * y) * pitch + (size_t)(n * x * CHANNELS + channel),
                                       pitch, light_of);
    capture_destroy(&capture);
    return bytes != NULL;
}
