// What the panels draw of the marks on minibrots and of the pointer's read-out. UI thread only.
#pragma once

#include "app/explorer/explorer.h"
#include "render/find/nearby.h"
#include "render/find/readout.h"

typedef struct VisibleMarks {
    MinibrotPlace places[MOST_NEARBY];
    int count;
    int chosen; // the one that a search at the pointer would take, or -1
} VisibleMarks;

VisibleMarks explorer_marks(const Explorer *explorer);

// NULL while it is off, or has no result yet. With `is_final`, a period of 0 will stay so.
const Readout *explorer_readout(const Explorer *explorer, bool *is_final);

void explorer_pointer(const Explorer *explorer, double *x, double *y); // a screen offset
