// The CUDA side of mover.h.
#pragma once

#include "render/store/mover.h"

#include <cuda_runtime_api.h>

Mover *card_mover_open(int device, Error *error);

// Makes a card's mover's device the calling thread's, and gives the stream that it works in.
bool card_mover_stream(Mover *mover, cudaStream_t *stream, Error *error);

bool cards_link(int card, int other);
