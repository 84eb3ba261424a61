// How this process makes reference orbits. No setting changes an orbit, only the wait for it.
#pragma once

#include "render/device/device.h"

typedef enum ReferenceBackend {
    REFERENCE_AUTO, // whichever turns out faster, at each precision
    REFERENCE_CPU,
    REFERENCE_GPU,
} ReferenceBackend;

typedef struct ReferenceSettings {
    ReferenceBackend backend;
    DeviceList devices;  // that may be used, before `auto` is resolved
    bool cards_are_cold; // nothing else will start the driver, so a short orbit should not
    bool uses_cache;
    bool has_cpu_in_reserve; // it takes over from cards that `devices` names, too

    // For tests:
    CpuTier cpu_tier;
    const Device *card; // takes the place of `devices`
} ReferenceSettings;

// Call before any orbit is made. Until then the CPU makes them, with no cache. Fails if the settings insist
// on a card and there is none.
bool reference_settings_set(const ReferenceSettings *settings, Error *error);
const ReferenceSettings *reference_settings(void);

// Orbits keep off this card when there is another. Any thread may call it.
void reference_settings_set_display_card(int card);

// The most that one of the devices has free for an orbit's tables. UINT64_MAX where the CPU may take them
// over, and where it cannot be told.
uint64_t reference_settings_card_memory(void);

bool reference_settings_open_card(Device *card, Error *error);
bool reference_settings_cards_are_cold(void); // as the settings say, until that has opened one
