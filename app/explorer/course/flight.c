#include "app/explorer/course/flight.h"

#include <math.h>

#define LONGEST_STEP_SECONDS 0.02
#define ACCELERATION 0.22 // the change of speed in a second, over the square of the usual speed
// At low speeds, the speed changes by this much in a doubling, which makes the flight linger at a sight.
#define GROWTH 0.4
#define SLOW 0.12
#define QUICK_DOUBLINGS 24.0 // a leg that is longer is flown that much faster
#define QUICKEST 1.8
#define LEAST_SPEED 0.02 // doublings a second, so that a stop is reached

// Speeds are in multiples of the usual one.
static const struct {
    double cruise, passing, rest_seconds;
} styles[] = {
    [LEG_DIVE] = {0.7, 0.6, 0},      [LEG_JULIA] = {1.1, 0.1, 0}, [LEG_MORPH] = {1.1, 0.1, 0},
    [LEG_MINIBROT] = {1.1, 0.15, 0}, [LEG_ARRIVAL] = {1.1, 0, 3}, [LEG_OUT] = {1.6, 0, 0},
    [LEG_CUT] = {1, 0, 0.5},
};

static double final_speed(const Leg *leg, const Leg *next)
{
    bool goes_on = next && next->kind != LEG_CUT && next->kind != LEG_OUT;
    return goes_on ? styles[leg->kind].passing : 0;
}

static void move(Flight *flight, const Leg *leg, const Leg *next, double usual, double seconds)
{
    double acceleration = ACCELERATION * usual * usual;
    double cruise = usual * styles[leg->kind].cruise * fmax(1, fmin(leg->length / QUICK_DOUBLINGS, QUICKEST));
    double final = usual * final_speed(leg, next);
    double left = leg->length - flight->distance, growth = GROWTH * usual;
    double braking =
        fmin(sqrt(final * final + 2 * acceleration * left), fmax(final, SLOW * usual) + growth * left);
    double gain = fmin(acceleration, growth * fmax(flight->speed, SLOW * usual)) * seconds;
    flight->speed = fmax(fmin(fmin(flight->speed + gain, cruise), braking), LEAST_SPEED);
    flight->distance += flight->speed * seconds;
}

bool flight_advance(Flight *flight, const Leg *leg, const Leg *next, double usual, double *seconds)
{
    while (*seconds > 0) {
        double step = fmin(*seconds, LONGEST_STEP_SECONDS);
        *seconds -= step;
        if (flight->distance < leg->length)
            move(flight, leg, next, usual, step);
        if (flight->distance < leg->length)
            continue;
        if (final_speed(leg, next) == 0) {
            flight->distance = leg->length;
            flight->speed = 0;
            flight->rested += step;
        }
        if (next && flight->rested >= styles[leg->kind].rest_seconds) {
            *flight = (Flight){fmin(flight->distance - leg->length, next->length), flight->speed, 0};
            return true;
        }
    }
    return false;
}
