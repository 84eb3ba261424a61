// The cards that a window is not using but may turn to, and what it does when its first device fails.
#pragma once

#include "render/device/device_list.h"

// Zero it before its first use.
typedef struct SpareCards {
    bool linked_only;     // only cards that the first reaches by peer copy help it
    DeviceList unlinked;  // the others
    DeviceList when_full; // every device, as they were before one was left for lack of memory
    bool has_retried;
} SpareCards;

// If `linked_only`, takes the cards that the first device does not reach off the list.
void spare_cards_set_aside(SpareCards *spares, DeviceList *list);

// Changes the list after its first device has failed. A card that ran out of memory stays first for one more
// try, since a fresh start needs less. False if no device is left.
bool spare_cards_recover(SpareCards *spares, DeviceList *list, bool was_full);

// Call when the work changes. Brings back the cards that were full, and returns whether there were any.
bool spare_cards_restore(SpareCards *spares, DeviceList *list);
