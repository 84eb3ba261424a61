// The devices of this machine, and the choice among them.
#pragma once

#include "render/base/error.h"

#include <stdint.h>

enum { DEVICE_CPU = -1, MAX_DEVICES = 16 }; // any other device is a CUDA ordinal

enum { FAST_FP64_RATIO = 4 }; // the highest DeviceInfo.fp64_ratio at which FP64_AUTO uses FP64

typedef enum Fp64Mode {
    FP64_AUTO, // FP64 where the device runs it fast enough to pay
    FP64_ON,   // FP64 throughout
    FP64_OFF,  // FP32, stepping up to pairs of floats
} Fp64Mode;

// The value of --devices. A count of 0 is `auto`.
typedef struct DeviceList {
    int count;
    int devices[2 * MAX_DEVICES]; // a video lists each card once for each of its workers
} DeviceList;

typedef struct DeviceInfo {
    char name[256];
    uint64_t memory_bytes;
    int processors;         // multiprocessors, or CPU threads
    int compute_capability; // 86 for sm_86; 0 for the CPU
    int fp64_ratio;         // FP32 operations in the time of one FP64 operation
    bool has_watchdog;      // the system ends kernels that run for seconds
} DeviceInfo;

// The number of CUDA cards. When it is 0, `why_none` holds the cause and the cure.
int devices_count_cards(Error *why_none);

// The CUDA version of this build, and the newest that the driver supports: 12060 for 12.6, and 0 for none.
void devices_cuda_versions(int *runtime, int *driver);

bool devices_check_card(int card, Error *error); // fails, with the cause, if it is not there
bool devices_describe(int device, DeviceInfo *info, Error *error);

// Whether two devices reach each other's memory without the host. Prepares them for it if so.
bool devices_link(int device, int other);

// Reads `auto`, `cpu` or a list such as `0,1,cpu`. Does not touch the driver.
bool devices_parse(const char *text, DeviceList *list, Error *error);

// Turns `auto` into every card, or into the CPU if there is none: then `notice` says why and what to do,
// and otherwise its kind is ERROR_NONE. Fails on a named card that is not there.
bool devices_resolve(DeviceList *list, Error *notice, Error *error);

// These act on the device's first entry, and do nothing if it has none.
void devices_remove(DeviceList *list, int device);
void devices_put_first(DeviceList *list, int device);

void devices_put_card_first(DeviceList *list); // if there is one

typedef enum Fallback {
    FALLBACK_NONE,   // no device is left
    FALLBACK_OTHERS, // the rest of the list goes on, with a card first if it has one
    FALLBACK_CPU,    // the list was empty, and now holds the CPU
} Fallback;

// Chooses what goes on after a device has failed, and takes that device off the list.
Fallback devices_fall_back(DeviceList *list, int failed, bool cpu_in_reserve);
