#include "render/display/interop.h"

#include "render/base/log.h"
#include "render/device/cuda_check.h"
#include "render/store/mover_card.h"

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
    if (pixels->route == ROUTE_HOST || !pixels->gatherer.mover)
        return;
    cudaStream_t stream;
    Error ignored;
    card_mover_stream(pixels->gatherer.mover, &stream, &ignored);
    for (int i = 0; i < 2; i++) {
        if (pixels->resources[i])
            cudaGraphicsUnregisterResource(pixels->resources[i]);
        pixels->resources[i] = NULL;
    }
    if (pixels->staging)
        cudaFree(pixels->staging);
    if (pixels->pinned)
        cudaFreeHost(pixels->pinned);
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
    cudaStream_t stream;
    if (!card_mover_stream(pixels->gatherer.mover, &stream, error))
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
    const char *doing = "allocating a picture";
    return cuda_check(cudaMalloc(&pixels->staging, words * sizeof(uint32_t)), doing, error) &&
           cuda_check(cudaMallocHost(&pixels->pinned, words * sizeof(uint32_t)), doing, error);
}

uint32_t *interop_open_buffer(PixelBuffers *pixels, int index, Error *error)
{
    if (pixels->route == ROUTE_PINNED)
        return pixels->staging;
    const char *doing = "mapping a pixel buffer";
    cudaStream_t stream;
    void *words = NULL;
    size_t bytes;
    bool ok = card_mover_stream(pixels->gatherer.mover, &stream, error) &&
              cuda_check(cudaGraphicsMapResources(1, &pixels->resources[index], stream), doing, error) &&
              cuda_check(cudaGraphicsResourceGetMappedPointer(&words, &bytes, pixels->resources[index]),
                         doing, error);
    return ok ? words : NULL;
}

bool interop_close_buffer(PixelBuffers *pixels, int index, size_t words, Error *error)
{
    Mover *mover = pixels->gatherer.mover;
    if (pixels->route == ROUTE_INTEROP) {
        cudaStream_t stream;
        return card_mover_stream(mover, &stream, error) &&
               cuda_check(cudaGraphicsUnmapResources(1, &pixels->resources[index], stream),
                          "unmapping a pixel buffer", error);
    }
    size_t bytes = words * sizeof(uint32_t);
    if (!mover->methods->copy(mover, pixels->pinned, pixels->staging, bytes, error))
        return false;
    pixels->bytes_to_host += bytes;
    glBindBuffer(GL_TEXTURE_BUFFER, pixels->buffers[index]);
    glBufferSubData(GL_TEXTURE_BUFFER, 0, (GLsizeiptr)bytes, pixels->pinned);
    return gl_check("filling a pixel buffer", error);
}
