#include "render/device/spare_cards.h"

void spare_cards_set_aside(SpareCards *spares, DeviceList *list)
{
    DeviceList all = *list;
    list->count = 1;
    spares->unlinked.count = 0;
    for (int i = 1; i < all.count; i++) {
        bool helps = !spares->linked_only || devices_link(all.devices[0], all.devices[i]);
        DeviceList *to = helps ? list : &spares->unlinked;
        to->devices[to->count++] = all.devices[i];
    }
}

bool spare_cards_recover(SpareCards *spares, DeviceList *list, bool was_full)
{
    spares->has_retried = was_full && !spares->has_retried;
    if (spares->has_retried)
        return true;
    for (int i = 0; i < spares->unlinked.count; i++)
        list->devices[list->count++] = spares->unlinked.devices[i];
    if (was_full && spares->when_full.count == 0)
        spares->when_full = *list;
    if (devices_fall_back(list, list->devices[0], true) == FALLBACK_NONE)
        return false;
    spare_cards_set_aside(spares, list);
    return true;
}

bool spare_cards_restore(SpareCards *spares, DeviceList *list)
{
    spares->has_retried = false;
    if (spares->when_full.count == 0)
        return false;
    *list = spares->when_full;
    spares->when_full.count = 0;
    spare_cards_set_aside(spares, list);
    return true;
}
