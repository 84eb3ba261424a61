// Asks CUDA's occupancy calculator whether a block can start beside an interactive iteration kernel, which
// fills a multiprocessor but for one of its own blocks. Tries every number of registers that it might use.
//
//     occupancy ARCHITECTURE MULTIPROCESSOR_THREADS BLOCK_THREADS REGISTERS SHARED_BYTES
#include "kernels/iterate/cuda_iterate.h"

#include <cuda_occupancy.h>
#include <stdio.h>
#include <stdlib.h>

enum { FEWEST_REGISTERS = 16, MOST_REGISTERS = 255, REGISTER_FILE = 1 << 16 };

static cudaOccResult calculate(const cudaOccDeviceProp *card, int threads, int registers, size_t shared)
{
    cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = threads,
                                    .numRegs = registers,
                                    .sharedSizeBytes = shared,
                                    .numBlockBarriers = 1};
    cudaOccDeviceState state = {CACHE_PREFER_NONE, SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, card, &kernel, &state, threads, 0) !=
        CUDA_OCC_SUCCESS) {
        printf("the calculator does not know this card\n");
        exit(EXIT_FAILURE);
    }
    return result;
}

int main(int argc, char **argv)
{
    if (argc != 6)
        return EXIT_FAILURE;
    int architecture = atoi(argv[1]);
    cudaOccDeviceProp card = {.computeMajor = architecture / 10,
                              .computeMinor = architecture % 10,
                              .maxThreadsPerBlock = 1024,
                              .maxThreadsPerMultiprocessor = atoi(argv[2]),
                              .regsPerBlock = REGISTER_FILE,
                              .regsPerMultiprocessor = REGISTER_FILE,
                              .warpSize = 32,
                              .sharedMemPerBlock = 48 << 10,
                              .sharedMemPerMultiprocessor = 64 << 10, // the least of any
                              .numSms = 1};
    for (int registers = FEWEST_REGISTERS; registers <= MOST_REGISTERS; registers++) {
        cudaOccResult iteration = calculate(&card, CUDA_BLOCK_THREADS, registers, 0);
        int running = iteration.activeBlocksPerMultiprocessor - (iteration.activeBlocksPerMultiprocessor > 1);
        cudaOccDeviceProp rest = card;
        rest.maxThreadsPerMultiprocessor -= running * CUDA_BLOCK_THREADS;
        rest.regsPerMultiprocessor -= running * iteration.allocatedRegistersPerBlock;
        if (calculate(&rest, atoi(argv[3]), atoi(argv[4]), (size_t)atoi(argv[5]))
                .activeBlocksPerMultiprocessor < 1) {
            printf("no room beside an iteration kernel of %d registers\n", registers);
            return EXIT_FAILURE;
        }
    }
    printf("fits\n");
    return EXIT_SUCCESS;
}
