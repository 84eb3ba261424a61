// Brings a copy of some samples in the host's pinned memory up to date, by writing only what has changed.
#pragma once

#include "kernels/portable.h"

enum { RESENT_WORDS = 4 };

typedef struct ResentWords {
    ALIGNED(16) uint32_t words[RESENT_WORDS];
} ResentWords;

typedef struct ResendJob {
    const ResentWords *now;
    const ResentWords *sent; // the device's own copy of what the host has
    ResentWords *host;
    uint32_t count;
} ResendJob;

KERNEL_INLINE void resend_words(const ResendJob *job, uint32_t index)
{
    ResentWords now = job->now[index];
    ResentWords sent = job->sent[index];
    uint32_t changed = 0;
    for (int i = 0; i < RESENT_WORDS; i++)
        changed |= now.words[i] ^ sent.words[i];
    if (changed != 0)
        job->host[index] = now;
}
