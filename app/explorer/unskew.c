// Unskewing the view, once when asked or all through a flight. Both go by the distances in the overview.
#include "app/explorer/explorer_state.h"

#include "app/explorer/skew.h"
#include "render/view/matrix_parts.h"

// As ratios of stretch.
#define GOOD_ENOUGH 1.1
#define LEFT_IN_FLIGHT 1.2 // a picture's own shapes measure this much, and following them would wobble

#define EASE_DOUBLINGS 1.0 // of zoom, over which most of a skew is taken out
#define STEEPEST 1.5       // doublings of the ratio in one of zoom
#define SHARP_ENOUGH 8.0   // pixels
enum { MOST_ROUNDS = 3 };  // a stretch brings other parts into the picture, so it is measured again

static bool can_be_skewed(const View *view)
{
    return !formula_is_analytic(&view->formula);
}

static bool follows_flight(const Explorer *explorer)
{
    // The autopilot's course has its own stretches.
    return explorer->preferences.unskews_in_flight && !explorer->navigation.autopilot.active &&
           can_be_skewed(&explorer->navigation.location.view);
}

Features unskew_features(const Explorer *explorer)
{
    return explorer->navigation.unskew_rounds > 0 || follows_flight(explorer) ? FEATURE_DISTANCE
                                                                              : FEATURE_NONE;
}

// Only the first of a run of stretches is a step in the history.
static void travel_by(Explorer *explorer, Matrix stretch)
{
    Navigation *navigation = &explorer->navigation;
    int rounds = navigation->unskew_rounds;
    View destination;
    view_init(&destination);
    view_copy(&destination, &navigation->location.view);
    view_stretch_about(&destination, explorer->gl_window.height, 0, 0, stretch);
    if (rounds == 0 || rounds == MOST_ROUNDS)
        history_leave(&navigation->history, &navigation->location);
    navigation_start_transition(navigation, &destination, explorer->gl_window.height);
    navigation->unskew_rounds = SDL_max(rounds - 1, 0);
    view_clear(&destination);
}

void unskew_start(Explorer *explorer)
{
    Navigation *navigation = &explorer->navigation;
    const View *view = &navigation->location.view;
    navigation_stop(navigation);
    navigation->paused = false;
    if (can_be_skewed(view))
        navigation->unskew_rounds = MOST_ROUNDS;
    else if (matrix_stretch_ratio(view->matrix) > 1)
        travel_by(explorer, stretch_between(view->matrix, (Matrix){1, 0, 0, 1}));
    else
        explorer_say(explorer, false, "This formula's pictures have no skew.");
}

// Whether the overview is of the picture on the screen, and most of it was computed with distances.
static bool overview_serves(const Explorer *explorer)
{
    const Unskewer *unskewer = &explorer->unskewer;
    const CanvasStatus *status = &explorer->canvas->status;
    int escaped = 0, measured = 0;
    for (int i = 0; i < OVERVIEW_SAMPLES; i++) {
        const Sample *sample = &unskewer->overview[i];
        escaped += sample_escaped(*sample);
        measured += sample->distance_x != 0 || sample->distance_y != 0;
    }
    bool is_final = status->complete && status->scheduler.idle;
    return matrix_equal(unskewer->overview_view.matrix, explorer->navigation.location.view.matrix) &&
           (is_final || (measured > escaped / 2 && status->scheduler.blur <= SHARP_ENOUGH));
}

static void take_round(Explorer *explorer)
{
    Navigation *navigation = &explorer->navigation;
    Matrix stretch;
    bool is_measured =
        skew_measure(explorer->unskewer.overview, OVERVIEW_SAMPLES, explorer->gl_window.height, &stretch);
    if (is_measured && matrix_stretch_ratio(stretch) > GOOD_ENOUGH) {
        travel_by(explorer, stretch);
        return;
    }
    if (navigation->unskew_rounds == MOST_ROUNDS)
        explorer_say(explorer, false, "%s",
                     is_measured ? "This view has no skew."
                                 : "There is too little detail here to unskew by.");
    navigation->unskew_rounds = 0;
}

// The stretch goes with the zoom, so that a picture at rest holds still.
static void follow_flight(Explorer *explorer, bool is_new_overview, double doublings)
{
    Unskewer *unskewer = &explorer->unskewer;
    Navigation *navigation = &explorer->navigation;
    View *view = &navigation->location.view;
    Matrix stretch;
    if (is_new_overview) {
        unskewer->has_goal =
            skew_measure(unskewer->overview, OVERVIEW_SAMPLES, explorer->gl_window.height, &stretch);
        unskewer->goal = matrix_multiply(unskewer->overview_view.matrix, stretch);
    }
    if (!unskewer->has_goal)
        return;
    stretch = stretch_between(view->matrix, unskewer->goal);
    double skew = log2(matrix_stretch_ratio(stretch)), excess = skew - log2(LEFT_IN_FLIGHT);
    if (excess <= 0)
        return;
    double taken = fmin(excess * (1 - exp(-doublings / EASE_DOUBLINGS)), STEEPEST * doublings);
    view_stretch_about(view, explorer->gl_window.height, navigation->velocity.focus_x,
                       navigation->velocity.focus_y, matrix_share(stretch, taken / skew));
    view_copy(&navigation->last_view, view);
}

void unskew_step(Explorer *explorer, double doublings)
{
    Unskewer *unskewer = &explorer->unskewer;
    Navigation *navigation = &explorer->navigation;
    const Canvas *canvas = explorer->canvas;
    if (navigation->paused || canvas->status.scheduler.refusal.kind != ERROR_NONE)
        navigation->unskew_rounds = 0; // no samples will come
    bool is_led = navigation->transition.active || navigation->playback.active;
    if (is_led)
        unskewer->has_goal = false;
    bool in_flight = follows_flight(explorer) && doublings != 0;
    if ((!in_flight && navigation->unskew_rounds == 0) || is_led || !canvas->status.is_current ||
        canvas->request.jump != navigation->jump ||
        !features_include(canvas->request.features, FEATURE_DISTANCE))
        return;
    uint32_t count =
        scheduler_thread_overview(canvas->scheduler_thread, unskewer->overview, &unskewer->overview_view);
    if (in_flight) {
        follow_flight(explorer, count != unskewer->overview_count, fabs(doublings));
        unskewer->overview_count = count;
    } else if (overview_serves(explorer)) {
        take_round(explorer);
    }
}
