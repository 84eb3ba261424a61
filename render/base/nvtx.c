// Apart from the other headers, because NVTX brings in windows.h.
#include "render/base/nvtx.h"

#if defined(HAVE_NVTX)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (name)
#define nvtxRangePop() 0
#endif

void nvtx_begin(const char *name)
{
    (void)nvtxRangePushA(name); // the result is the depth, or says that no profiler listens
}

void nvtx_end(void)
{
    (void)nvtxRangePop();
}
