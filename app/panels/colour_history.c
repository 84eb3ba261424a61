#include "app/panels/colour_history.h"

#include <stdlib.h>
#include <string.h>

static void drop_from(ColourHistory *history, int first)
{
    while (history->count > first)
        free(history->steps[--history->count]);
}

// With no memory for it, the change joins the present step.
static void add_step(ColourHistory *history, const Colouring *colouring)
{
    Colouring *step = malloc(sizeof *step);
    if (!step)
        return;
    *step = *colouring;
    drop_from(history, history->present + 1);
    if (history->count == COLOUR_HISTORY_DEPTH) {
        free(history->steps[0]);
        memmove(history->steps, history->steps + 1, (size_t)--history->count * sizeof(Colouring *));
    }
    history->present = history->count;
    history->steps[history->count++] = step;
}

static bool differ_only_by_place(const Colouring *a, const Colouring *b)
{
    Colouring first = *a, second = *b;
    colouring_leave_place(&first);
    colouring_leave_place(&second);
    return colouring_equal(&first, &second);
}

void colour_history_watch(ColourHistory *history, const Colouring *shown, bool is_edit, bool is_held)
{
    if (history->count == 0) {
        add_step(history, shown);
        return;
    }
    Colouring *present = history->steps[history->present];
    present->fit = shown->fit;
    if (present->cycle_speed != 0)
        present->layers[0].offset = shown->layers[0].offset;
    if (!colouring_equal(present, shown)) {
        bool is_step = is_edit || !differ_only_by_place(present, shown);
        if (is_step && !history->is_open)
            add_step(history, shown);
        *history->steps[history->present] = *shown;
        history->is_open |= is_step;
    }
    history->is_open &= is_held;
}

bool colour_history_can_go(const ColourHistory *history, bool forward)
{
    return forward ? history->present + 1 < history->count : history->present > 0;
}

const Colouring *colour_history_go(ColourHistory *history, bool forward)
{
    if (!colour_history_can_go(history, forward))
        return NULL;
    history->is_open = false;
    history->present += forward ? 1 : -1;
    return history->steps[history->present];
}

void colour_history_clear(ColourHistory *history)
{
    drop_from(history, 0);
}
