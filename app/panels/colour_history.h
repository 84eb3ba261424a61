// Undo and redo for colours. It watches the colouring on the screen, so that no way of changing that is
// missed.
#pragma once

#include "render/colour/colouring.h"

enum { COLOUR_HISTORY_DEPTH = 200 };

// Start it zeroed.
typedef struct ColourHistory {
    Colouring *steps[COLOUR_HISTORY_DEPTH]; // the oldest first
    int count, present;
    bool is_open; // further changes belong to the present step
} ColourHistory;

// Call it in every frame. A change that is no `edit` of the user's makes no step if it only fits the mapping
// to another place. Changes are one step for as long as something `is_held`.
void colour_history_watch(ColourHistory *history, const Colouring *shown, bool is_edit, bool is_held);

bool colour_history_can_go(const ColourHistory *history, bool forward);
const Colouring *colour_history_go(ColourHistory *history, bool forward); // NULL at either end

void colour_history_clear(ColourHistory *history);
