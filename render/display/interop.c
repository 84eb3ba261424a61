#include "render/display/interop.h"

#include "render/base/log.h"
#include "render/device/cuda_check.h"

#include <cuda_gl_interop.h>

int interop_display_card(void)
{
    unsigned count = 0;
    int card = 0;
    cudaError_t result = cudaGLGetDevices(&count, &card, 1, cudaGLDeviceListAll);
    cudaGetLastError();
    return result == cudaSuccess && count > 0 ? card : DEVICE_CPU;
}

// Results are ignored here: a lost card fails every call, and there is nothing more to do about it.
void interop_release(PixelBuffers *pixels)
{
    Queue *queue = &pixels->gatherer.queue;
    if (!queue->stream)
        return;
    cudaSetDevice(queue->device.ordinal);
    for (int i = 0; i < 2; i++) {
        if (pixels->resources[i])
            cudaGraphicsUnregisterResource(pixels->resources[i]);
        pixels->resources[i] = NULL;
    }
    queue_release(queue, pixels->staging, MEMORY_DEVICE);
    queue_release(queue, pixels->pinned, MEMORY_HOST);
    pixels->staging = pixels->pinned = NULL;
    cudaGetLastError();
}

static bool register_buffers(PixelBuffers *pixels, Error *error)
{
    for (int i = 0; i < 2; i++) {
        cudaGraphicsResource_t resource = NULL;
        cudaError_t result = cudaGraphicsGLRegisterBuffer(&resource, pixels->buffers[i],
                                                          cudaGraphicsRegisterFlagsWriteDiscard);
        if (!cuda_check(result, "sharing a buffer with OpenGL", error))
            return false;
        pixels->resources[i] = resource;
    }
    return true;
}

bool interop_attach(PixelBuffers *pixels, size_t words, Error *error)
{
    Queue *queue = &pixels->gatherer.queue;
    if (!cuda_select(&queue->device, error))
        return false;
    if (pixels->route == ROUTE_INTEROP) {
        if (register_buffers(pixels, error))
            return true;
        log_notice(
            "%s. Pictures go through host memory instead; for full speed, run the program on the NVIDIA "
            "card (on a laptop, choose it in the graphics settings) and not over remote desktop",
            error->text);
        interop_release(pixels);
        pixels->route = ROUTE_PINNED;
    }
    pixels->staging = queue_allocate(queue, words * sizeof(uint32_t), MEMORY_DEVICE, error);
    if (pixels->staging)
        pixels->pinned = queue_allocate(queue, words * sizeof(uint32_t), MEMORY_HOST, error);
    return pixels->pinned != NULL;
}

uint32_t *interop_open_buffer(PixelBuffers *pixels, int index, Error *error)
{
    if (pixels->route == ROUTE_PINNED)
        return pixels->staging;
    const char *doing = "mapping a pixel buffer";
    const Queue *queue = &pixels->gatherer.queue;
    void *words = NULL;
    size_t bytes;
    bool ok =
        cuda_select(&queue->device, error) &&
        cuda_check(cudaGraphicsMapResources(1, &pixels->resources[index], queue->stream), doing, error) &&
        cuda_check(cudaGraphicsResourceGetMappedPointer(&words, &bytes, pixels->resources[index]), doing,
                   error);
    return ok ? words : NULL;
}

bool interop_close_buffer(PixelBuffers *pixels, int index, size_t words, Error *error)
{
    Queue *queue = &pixels->gatherer.queue;
    if (pixels->route == ROUTE_INTEROP) {
        return cuda_select(&queue->device, error) &&
               cuda_check(cudaGraphicsUnmapResources(1, &pixels->resources[index], queue->stream),
                          "unmapping a pixel buffer", error);
    }
    size_t bytes = words * sizeof(uint32_t);
    if (!queue_download(queue, pixels->pinned, pixels->staging, bytes, error) ||
        !queue_wait(queue, "copying samples", error))
        return false;
    glBindBuffer(GL_TEXTURE_BUFFER, pixels->buffers[index]);
    glBufferSubData(GL_TEXTURE_BUFFER, 0, (GLsizeiptr)bytes, pixels->pinned);
    return gl_check("filling a pixel buffer", error);
}
