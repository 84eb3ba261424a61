#include "render/device/peer_copy.h"

#include <stdlib.h>

enum { WORDS = 1 << 14, BYTES = WORDS * sizeof(uint32_t) };

static uint32_t pattern_at(uint32_t index)
{
    return (index + 1) * 0x9e3779b1U;
}

bool peer_copy_check(Queue *to, Queue *from, bool *arrives, Error *error)
{
    const char *doing = "checking a copy between cards";
    uint32_t *words = malloc(BYTES);
    if (!words)
        return error_no_memory(error, "a test pattern");
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = pattern_at(i);
    void *source = queue_allocate(from, BYTES, MEMORY_DEVICE, error);
    void *target = source ? queue_allocate(to, BYTES, MEMORY_DEVICE, error) : NULL;
    bool ok = target && queue_copy(from, source, words, BYTES, error) && queue_wait(from, doing, error) &&
              queue_copy(to, target, source, BYTES, error) && queue_copy(to, words, target, BYTES, error) &&
              queue_wait(to, doing, error);
    *arrives = ok;
    for (uint32_t i = 0; i < WORDS && *arrives; i++)
        *arrives = words[i] == pattern_at(i);
    queue_release(to, target, MEMORY_DEVICE);
    queue_release(from, source, MEMORY_DEVICE);
    free(words);
    return ok;
}
