#include "app/explorer/history.h"

#include "render/base/log.h"
#include "render/formats/text.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_LINE "MandelscopeHistory: 1\n"
enum { MOST_TEXT_BYTES = 8 << 20 };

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

// Takes the place over.
static void add_farthest(LocationStack *stack, Location *place)
{
    if (stack->count == HISTORY_DEPTH) {
        discard(place);
        return;
    }
    for (int i = stack->count++; i > 0; i--)
        stack->places[i] = stack->places[i - 1];
    stack->places[0] = place;
}

void history_add_older(History *history, History *older)
{
    if (history->back.count == 0 && history->forward.count == 0) {
        *history = *older;
        *older = (History){0};
    }
    while (older->back.count > 0)
        add_farthest(&history->back, older->back.places[--older->back.count]);
    history_clear(older);
}

static void add_place_text(Builder *builder, const char *heading, const Location *place)
{
    Error error;
    char *text = builder->size < MOST_TEXT_BYTES ? location_to_text(place, &error) : NULL;
    if (text && builder->size + strlen(text) <= 2 * MOST_TEXT_BYTES) {
        builder_add(builder, "\n[%s]\n", heading);
        builder_add_span(builder, span_of(text));
    }
    free(text);
}

char *history_to_text(const History *history, const Location *here, Error *error)
{
    Builder builder = {0};
    builder_add(&builder, FIRST_LINE);
    add_place_text(&builder, "here", here);
    for (int away = 1; away <= HISTORY_DEPTH; away++) {
        if (away <= history->back.count)
            add_place_text(&builder, "back", history->back.places[history->back.count - away]);
        if (away <= history->forward.count)
            add_place_text(&builder, "forward", history->forward.places[history->forward.count - away]);
    }
    return builder_finish(&builder, error);
}

static Location *read_place(Span span)
{
    Error error;
    Builder builder = {0};
    builder_add_span(&builder, span);
    char *text = builder_finish(&builder, &error);
    Location *place = text ? malloc(sizeof *place) : NULL;
    if (place)
        location_init(place);
    if (place && !location_from_text(place, text, &error)) {
        log_notice("a place of the last run's history is left out: %s", error.text);
        discard(place);
        place = NULL;
    }
    free(text);
    return place;
}

bool history_from_text(History *history, const Location *here, const char *text, Error *error)
{
    if (!span_starts_with(span_of(text), FIRST_LINE))
        return error_set(error, ERROR_BAD_INPUT, "it is damaged, or from a newer version");
    Location *last = NULL;
    for (const char *at = strstr(text, "\n["), *next; at; at = next) {
        next = strstr(at + 1, "\n[");
        Span rest = next ? span_between(at + 1, next) : span_of(at + 1);
        Span heading = span_cut(&rest, '\n');
        Location *place = read_place(rest);
        if (place && span_is(heading, "[here]") && !last)
            last = place;
        else if (place)
            add_farthest(span_is(heading, "[forward]") ? &history->forward : &history->back, place);
    }
    if (last && !view_equal(&last->view, &here->view))
        history_leave(history, last);
    if (last)
        discard(last);
    return true;
}
