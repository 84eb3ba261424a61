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

// Moves the places of `older` behind those that there are. Its way forward is kept only if there are none.
void history_add_older(History *history, History *older);

// The places, nearest first, as .kfr texts under headings. Where they would take many megabytes, the farthest
// are left out. The caller frees the text.
char *history_to_text(const History *history, const Location *here, Error *error);

// Fills an empty history for a run that starts at `here`. If the text's run ended elsewhere, Back leads
// there. A place that cannot be read is left out, with a notice.
bool history_from_text(History *history, const Location *here, const char *text, Error *error);
