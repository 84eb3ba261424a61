#include "render/find/nearby.h"

#include <math.h>

enum { WANTED_CELLS = 40, CIRCLE_CELLS = 16 };

static double distance_from(const FindRequest *cell, double x, double y)
{
    return hypot(cell->x - x, cell->y - y);
}

// Odd, so that no border runs through the centre, where a minibrot often is.
static int cells_along(double side, double other_side)
{
    return 1 + 2 * (int)fmin(sqrt(WANTED_CELLS * side / other_side) / 2, 7);
}

void nearby_start(Nearby *nearby, const FindRequest *whole, double x, double y)
{
    int columns = cells_along(whole->half_width, whole->half_height);
    int rows = cells_along(whole->half_height, whole->half_width);
    nearby->cell_count = SDL_min(1 + rows * columns, MOST_NEARBY);
    nearby->cells_done = nearby->count = 0;
    nearby->cells[0] = *whole;
    for (int i = 0; i + 1 < nearby->cell_count; i++) {
        int column = i % columns, row = i / columns;
        FindRequest cell = *whole;
        cell.half_width /= columns;
        cell.half_height /= rows;
        cell.x += (2 * column + 1 - columns) * cell.half_width;
        cell.y += (2 * row + 1 - rows) * cell.half_height;
        int at = i + 1;
        for (; at > 1 && distance_from(&nearby->cells[at - 1], x, y) > distance_from(&cell, x, y); at--)
            nearby->cells[at] = nearby->cells[at - 1];
        nearby->cells[at] = cell;
    }
}

bool nearby_step(Nearby *nearby, const Progress *progress, Error *error)
{
    MinibrotPlace *place = &nearby->places[nearby->count];
    if (!minibrot_locate(&nearby->cells[nearby->cells_done], place, progress, error))
        return false;
    nearby->cells_done++;
    nearby->count += place->period != 0;
    return true;
}

bool minibrot_find_on_circle(const FindRequest *request, Minibrot *minibrot, const Progress *progress,
                             Error *error)
{
    double radius = hypot(request->x, request->y), turn = 2 * acos(-1) / CIRCLE_CELLS;
    FindRequest cell = *request, best = *request;
    cell.half_width = cell.half_height = radius * turn / 2;
    for (int i = 0; i < CIRCLE_CELLS && radius > 0; i++) {
        double angle = atan2(request->y, request->x) + i * turn;
        cell.x = radius * cos(angle);
        cell.y = radius * sin(angle);
        MinibrotPlace place;
        if (!minibrot_locate(&cell, &place, progress, error))
            return false;
        if (place.period != 0 && (best.period == 0 || place.period < best.period))
            best = find_request_at(&cell, place);
    }
    return minibrot_find(&best, minibrot, progress, error);
}
