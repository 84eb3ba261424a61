// The places behind and ahead, for Back and Forward.
#pragma once

#include "render/formats/location.h"

enum { HISTORY_DEPTH = 100 };

typedef struct LocationStack {
    Location *places[HISTORY_DEPTH]; // the nearest last
    int count;
} LocationStack;

// Zero it before its first use.
typedef struct History {
    LocationStack back, forward;
} History;

void history_clear(History *history);

// Remembers a place that the user is leaving for a new one. The oldest is forgotten if need be.
void history_leave(History *history, const Location *here);

// Swaps `here` for the nearest place that way. False if there is none.
bool history_go(History *history, bool forward, Location *here);
