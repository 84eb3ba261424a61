// mandelscope devices: each device, and the arithmetic that it will use.
#include "app/commands/commands.h"

static bool print_device(int device, Error *error)
{
    DeviceInfo info;
    if (!devices_describe(device, &info, error))
        return false;
    double gigabytes = (double)info.memory_bytes / (1 << 30);
    if (device == DEVICE_CPU) {
        printf("cpu  %s: %d threads, %.1f GiB\n     auto: FP64\n", info.name, info.processors, gigabytes);
        return true;
    }
    printf("%-4d %s: sm_%d, %d multiprocessors, %.1f GiB, FP64 at 1/%d of the FP32 rate\n     auto: %s\n",
           device, info.name, info.compute_capability, info.processors, gigabytes, info.fp64_ratio,
           info.fp64_ratio <= FAST_FP64_RATIO
               ? "FP64 where that avoids perturbation; otherwise FP32, stepping up to FP64"
               : "FP32, stepping up to 2xFP32");
    return true;
}

bool command_devices(const Options *options, Error *error)
{
    (void)options;
    Error why_none;
    int cards = devices_count_cards(&why_none);
    for (int card = 0; card < cards; card++) {
        if (!print_device(card, error))
            return false;
    }
    if (!print_device(DEVICE_CPU, error))
        return false;
    if (cards == 0)
        printf("\n--devices auto uses the CPU: %s\n", why_none.text);
    else
        printf("\n--devices auto uses %s\n", cards == 1 ? "the card" : "every card");
    return true;
}
