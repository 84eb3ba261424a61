// Asks a laptop's driver to run OpenGL on the NVIDIA card, where CUDA can write straight into its buffers.
#include <stdint.h>

__declspec(dllexport) uint32_t NvOptimusEnablement = 1;
