// Checks copies between two cards. With the IOMMU on, one over PCIe can report success and arrive nowhere.
#pragma once

#include "render/device/device.h"

// Has `to` fetch a pattern from the memory of `from`'s device, and sets `arrives` by what it finds.
bool peer_copy_check(Queue *to, Queue *from, bool *arrives, Error *error);
