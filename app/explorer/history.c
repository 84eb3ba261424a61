#include "app/explorer/history.h"

#include <stdlib.h>

static void discard(Location *place)
{
    location_clear(place);
    free(place);
}

static void empty(LocationStack *stack)
{
    while (stack->count > 0)
        discard(stack->places[--stack->count]);
}

// With no memory for it, the place is simply not remembered.
static void push(LocationStack *stack, const Location *here)
{
    Location *place = malloc(sizeof *place);
    if (!place)
        return;
    location_init(place);
    location_copy(place, here);
    if (stack->count == HISTORY_DEPTH) {
        discard(stack->places[0]);
        stack->count--;
        for (int i = 0; i < stack->count; i++)
            stack->places[i] = stack->places[i + 1];
    }
    stack->places[stack->count++] = place;
}

static bool ends_at(const LocationStack *stack, const Location *here)
{
    return stack->count > 0 && view_equal(&stack->places[stack->count - 1]->view, &here->view);
}

void history_clear(History *history)
{
    empty(&history->back);
    empty(&history->forward);
}

void history_leave(History *history, const Location *here)
{
    empty(&history->forward);
    if (!ends_at(&history->back, here))
        push(&history->back, here);
}

bool history_go(History *history, bool forward, Location *here)
{
    LocationStack *from = forward ? &history->forward : &history->back;
    if (ends_at(from, here))
        discard(from->places[--from->count]);
    if (from->count == 0)
        return false;
    push(forward ? &history->back : &history->forward, here);
    Location *place = from->places[--from->count];
    location_copy(here, place);
    discard(place);
    return true;
}
