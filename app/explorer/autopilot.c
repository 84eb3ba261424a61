#include "app/explorer/autopilot.h"

#define CHOICE_SECONDS 0.35
#define STEERING_SECONDS 0.3
#define CENTRING_SECONDS 2.5
#define ENOUGH_DETAIL 12.0 // counts; preferring more would lead into ever slower places
#define LEAST_DETAIL 0.4
#define SHARP_ENOUGH 3.0 // pixels
enum { REACH = 2, MARGIN = REACH + 1 };

void autopilot_init(Autopilot *pilot)
{
    view_init(&pilot->target);
    view_init(&pilot->overview_view);
}

void autopilot_clear(Autopilot *pilot)
{
    view_clear(&pilot->target);
    view_clear(&pilot->overview_view);
}

void autopilot_start(Autopilot *pilot, const View *view, int height, double x, double y)
{
    view_copy(&pilot->target, view);
    view_pan(&pilot->target, height, x, y);
    pilot->active = true;
    pilot->is_lost = false;
    pilot->speed = 0;
    pilot->focus_x = x;
    pilot->focus_y = y;
    pilot->since_choice = CHOICE_SECONDS;
}

static double random_share(Autopilot *pilot)
{
    pilot->seed = pilot->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(pilot->seed >> 40) / (1 << 24);
}

// How far a sample's count stands above its neighbours'. Away from the set counts vary smoothly, so a ridge
// means that a filament passes close by. The interior nearby makes it slow to compute, and counts against it.
static double detail_at(const Sample *overview, int column, int row)
{
    const Sample *middle = &overview[row * OVERVIEW_SIZE + column];
    if (!sample_escaped(*middle))
        return 0;
    double ridge = 0;
    int escaped = 0, inside = 0;
    for (int dy = -REACH; dy <= REACH; dy++)
        for (int dx = -REACH; dx <= REACH; dx++) {
            Sample other = middle[dy * OVERVIEW_SIZE + dx];
            inside += !sample_escaped(other);
            if (sample_escaped(other) && dx * dx + dy * dy <= 2) {
                ridge += (double)(int64_t)(middle->count - other.count) + middle->fraction - other.fraction;
                escaped++;
            }
        }
    return fmin(ridge / escaped, ENOUGH_DETAIL) / (1 + inside);
}

// Moves the target to the best detail near it.
static void choose_target(Autopilot *pilot, const Scene *scene)
{
    double target_x, target_y, best = 0, best_x = 0, best_y = 0, most_detail = 0;
    view_locate(&pilot->overview_view, scene->height, pilot->target.re, pilot->target.im, &target_x,
                &target_y);
    for (int row = MARGIN; row < OVERVIEW_SIZE - MARGIN; row++)
        for (int column = MARGIN; column < OVERVIEW_SIZE - MARGIN; column++) {
            double x = ((column + 0.5) / OVERVIEW_SIZE - 0.5) * scene->width;
            double y = ((row + 0.5) / OVERVIEW_SIZE - 0.5) * scene->height;
            double detail = detail_at(pilot->overview, column, row);
            double away = hypot(x - target_x, y - target_y) / scene->height;
            double score = detail * (1 + 0.3 * random_share(pilot)) / (1 + 100 * fmin(away * away, 1));
            most_detail = fmax(most_detail, detail);
            if (score > best) {
                best = score;
                best_x = x;
                best_y = y;
            }
        }
    pilot->is_lost = most_detail < LEAST_DETAIL;
    view_copy(&pilot->target, &pilot->overview_view);
    view_pan(&pilot->target, scene->height, best_x, best_y);
}

static double approach(double value, double goal, double seconds, double ease_seconds)
{
    return goal + (value - goal) * exp(-seconds / ease_seconds);
}

void autopilot_step(Autopilot *pilot, SchedulerThread *scheduler_thread, double flight_speed, double seconds,
                    View *view, const Scene *scene, ViewVelocity *velocity)
{
    pilot->since_choice += seconds;
    if (pilot->since_choice >= CHOICE_SECONDS &&
        scheduler_thread_overview(scheduler_thread, pilot->overview, &pilot->overview_view) > 0) {
        choose_target(pilot, scene);
        pilot->since_choice = 0;
    }
    double x, y;
    view_locate(view, scene->height, pilot->target.re, pilot->target.im, &x, &y);
    if (!(fabs(x) <= scene->width && fabs(y) <= scene->height))
        x = y = 0;
    pilot->focus_x = approach(pilot->focus_x, x, seconds, STEERING_SECONDS);
    pilot->focus_y = approach(pilot->focus_y, y, seconds, STEERING_SECONDS);

    double blur = fmax(1, scheduler_thread_status(scheduler_thread).blur / SHARP_ENOUGH);
    // The home view shows all there is, so backing out further would find nothing.
    bool backs_out = pilot->is_lost && view->zoom.exponent > 0;
    pilot->speed = approach(pilot->speed, backs_out ? -1 : 1 / (blur * blur), seconds, STEERING_SECONDS);
    *velocity = (ViewVelocity){.focus_x = pilot->focus_x,
                               .focus_y = pilot->focus_y,
                               .zoom_rate = pilot->speed * flight_speed,
                               .zoom_left = INFINITY};
    double drift = 1 - exp(-seconds * fabs(velocity->zoom_rate) / CENTRING_SECONDS);
    view_zoom_about(view, scene->height, pilot->focus_x, pilot->focus_y, exp2(velocity->zoom_rate * seconds));
    view_pan(view, scene->height, pilot->focus_x * drift, pilot->focus_y * drift);
}
