#include "render/reference/reference_settings.h"

#include <SDL_atomic.h>

static ReferenceSettings current = {.backend = REFERENCE_CPU};
static SDL_atomic_t display_card, has_opened_card;

bool reference_settings_set(const ReferenceSettings *settings, Error *error)
{
    current = *settings;
    Device card;
    return current.backend != REFERENCE_GPU || reference_settings_open_card(&card, error);
}

const ReferenceSettings *reference_settings(void)
{
    return &current;
}

void reference_settings_set_display_card(int card)
{
    SDL_AtomicSet(&display_card, card);
}

static uint64_t free_memory_of(const Device *device)
{
    Error ignored; // the work on that device will report it
    uint64_t bytes = 0;
    return device_free_memory(device, &bytes, &ignored) ? bytes : UINT64_MAX;
}

uint64_t reference_settings_card_memory(void)
{
    if (current.card)
        return free_memory_of(current.card);
    uint64_t most = current.has_cpu_in_reserve || current.devices.count == 0 ? UINT64_MAX : 0;
    for (int i = 0; most < UINT64_MAX && i < current.devices.count; i++) {
        Error ignored;
        Device card;
        DeviceOptions options = {.ordinal = current.devices.devices[i]};
        bool is_card = options.ordinal != DEVICE_CPU && device_open(&card, &options, &ignored);
        uint64_t bytes = is_card ? free_memory_of(&card) : UINT64_MAX;
        most = SDL_max(most, bytes);
    }
    return most;
}

bool reference_settings_open_card(Device *card, Error *error)
{
    if (current.card) {
        *card = *current.card;
        return true;
    }
    DeviceList list = current.devices;
    Error why_none;
    if (!devices_resolve(&list, &why_none, error))
        return false;
    int chosen = DEVICE_CPU;
    for (int i = 0; i < list.count; i++) {
        if (list.devices[i] != DEVICE_CPU && (chosen == DEVICE_CPU || chosen == SDL_AtomicGet(&display_card)))
            chosen = list.devices[i];
    }
    if (chosen == DEVICE_CPU) {
        bool is_excluded = current.devices.count > 0 || devices_count_cards(&why_none) > 0;
        return error_set(error, ERROR_RUNNING, "no card can make the reference orbit: %s",
                         is_excluded ? "--devices names none" : why_none.text);
    }
    SDL_AtomicSet(&has_opened_card, 1);
    return device_open(card, &(DeviceOptions){.ordinal = chosen}, error);
}

bool reference_settings_cards_are_cold(void)
{
    return current.cards_are_cold && !SDL_AtomicGet(&has_opened_card);
}
