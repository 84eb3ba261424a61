#include "render/display/pixel_buffers.h"

#include "render/display/interop.h"

void pixel_buffers_init(PixelBuffers *pixels, int device)
{
    *pixels = (PixelBuffers){.route = device == DEVICE_CPU ? ROUTE_HOST : ROUTE_INTEROP};
    glGenBuffers(2, pixels->buffers);
    glGenTextures(2, pixels->textures);
}

void pixel_buffers_destroy(PixelBuffers *pixels)
{
#if MANDELSCOPE_CUDA
    interop_release(pixels);
#endif
    gatherer_close(&pixels->gatherer);
    glDeleteTextures(2, pixels->textures);
    glDeleteBuffers(2, pixels->buffers);
    *pixels = (PixelBuffers){0};
}

static bool reserve(PixelBuffers *pixels, size_t words, Error *error)
{
    if (words <= pixels->capacity)
        return true;
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
    if (words > (size_t)most)
        return error_set(error, ERROR_RUNNING, "the window is too large for this OpenGL driver");
    // Grows by half at least, since a window that is dragged larger asks again and again.
    words = SDL_min(SDL_max(words, pixels->capacity + pixels->capacity / 2), (size_t)most);
    pixels->capacity = 0;
    pixels->width = pixels->height = 0;
#if MANDELSCOPE_CUDA
    interop_release(pixels);
#endif
    for (int i = 0; i < 2; i++) {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixels->buffers[i]);
        glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)(words * sizeof(uint32_t)), NULL, GL_STREAM_DRAW);
        // The shader reads the pixel buffer where it lies, through a buffer texture.
        glBindTexture(GL_TEXTURE_BUFFER, pixels->textures[i]);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, pixels->buffers[i]);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (!gl_check("allocating the pixel buffers", error))
        return false;
#if MANDELSCOPE_CUDA
    if (pixels->route != ROUTE_HOST && !interop_attach(pixels, words, error))
        return false;
#endif
    pixels->capacity = words;
    return true;
}

static uint32_t *open_buffer(PixelBuffers *pixels, int index, size_t words, Error *error)
{
#if MANDELSCOPE_CUDA
    if (pixels->route != ROUTE_HOST)
        return interop_open_buffer(pixels, index, error);
#endif
    glBindBuffer(GL_TEXTURE_BUFFER, pixels->buffers[index]);
    uint32_t *mapped = glMapBufferRange(GL_TEXTURE_BUFFER, 0, (GLsizeiptr)(words * sizeof(uint32_t)),
                                        GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
    if (!mapped && gl_check("mapping a pixel buffer", error))
        error_no_memory(error, "a pixel buffer");
    return mapped;
}

static bool close_buffer(PixelBuffers *pixels, int index, size_t words, Error *error)
{
#if MANDELSCOPE_CUDA
    if (pixels->route != ROUTE_HOST)
        return interop_close_buffer(pixels, index, words, error);
#endif
    (void)words;
    glBindBuffer(GL_TEXTURE_BUFFER, pixels->buffers[index]);
    glUnmapBuffer(GL_TEXTURE_BUFFER); // contents that a change of screen mode spoils last for one frame
    return gl_check("filling a pixel buffer", error);
}

bool pixel_buffers_fill(PixelBuffers *pixels, Store *store, GatherParams *params, Features features,
                        Error *error)
{
    // Not sooner, since the scheduler's thread opens the device, which can take seconds.
    if (!pixels->gatherer.queue.device.backend &&
        !gatherer_open(&pixels->gatherer, &store->queue.device, error))
        return false;
    size_t count = (size_t)params->columns * (size_t)params->rows;
    size_t used = count * features_count_channels(features);
    int back = 1 - pixels->front;
    if (!reserve(pixels, used, error) ||
        !yield_begin(worker_yield(store->worker), &pixels->gatherer.queue, error))
        return false;
    uint32_t *words = open_buffer(pixels, back, used, error);
    if (!words)
        return false;
    params->output = planes_at(words, count, features);
    Error ignored;
    bool gathered = store_gather(store, &pixels->gatherer, params, error);
    if (!close_buffer(pixels, back, used, gathered ? error : &ignored) || !gathered)
        return false;
    pixels->front = back;
    pixels->width = params->columns;
    pixels->height = params->rows;
    pixels->features = features;
    return true;
}
