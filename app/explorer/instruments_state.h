// The explorer's searches and instruments, each of which has a background task.
#pragma once

#include "app/explorer/instruments.h"
#include "render/base/task.h"
#include "render/find/misiurewicz.h"

#define SEARCH_REACH 0.06 // picture heights around the pointer

typedef enum FindGoal { FIND_MINIBROT, FIND_PART_WAY, FIND_MORPH, FIND_MISIUREWICZ } FindGoal;

typedef struct Finder {
    Task task;
    View view;
    FindRequest request;
    FindGoal goal;
    bool found;
    Minibrot minibrot;
    Misiurewicz point;
    Misiurewicz last_point;  // that the view went to; its period is 0 if there is none
    double morph_x, morph_y; // in picture heights, where the last flight part of the way went; or both 0
} Finder;

typedef struct Mark {
    mpfr_t re, im;
    uint64_t period;
} Mark;

typedef struct Marks {
    Task task;
    View view; // that is being searched, as are the next two
    int width, height;
    Reference *reference;
    Nearby nearby; // the task's, while that is active
    bool is_unfinished;
    double progress;

    View shown_view; // that they were found in
    Mark shown[MOST_NEARBY];
    int shown_count;
} Marks;

typedef struct PointerReadout {
    Task task;
    View view;
    ReadoutRequest request; // the latest; its most_steps is 0 if there is none
    uint32_t jump;
    ReadoutEngine engine;
    Readout next, shown;
    bool has_result, is_final;
} PointerReadout;

// finder.c

void finder_init(Finder *finder);
void finder_destroy(Finder *finder);
void finder_poll(Explorer *explorer);
void explorer_find(Explorer *explorer, FindGoal goal);
void finder_describe_centre(const Explorer *explorer, ExplorerStatus *status); // its period and preperiod

// marks.c

void marks_init(Marks *marks);
void marks_destroy(Marks *marks);
void marks_toggle(Explorer *explorer);
void marks_tend(Explorer *explorer);
bool marks_stop(Marks *marks);        // until the view moves; false if they were finished
bool marks_click(Explorer *explorer); // flies to the mark under the pointer; false if there is none

// pointer_readout.c

void pointer_readout_init(PointerReadout *readout);
void pointer_readout_destroy(PointerReadout *readout);
void pointer_readout_tend(Explorer *explorer);
