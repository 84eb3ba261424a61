// Named ranges for Nsight. They do nothing in a build without the NVTX headers.
#pragma once

void nvtx_begin(const char *name);
void nvtx_end(void); // ends this thread's latest range
