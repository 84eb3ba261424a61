// The Julia set of the point under the pointer: as an inset, and entered.
#include "app/explorer/explorer_state.h"

#include "render/base/clock.h"
#include "render/view/home.h"

#define INSET_SHARE 0.3      // of the picture's height
#define INSET_PATIENCE_MS 50 // how long it refines a constant that the pointer has left
enum { INSET_LIMIT = 2000, INSET_SAMPLES = 4 };

static void copy_exactly(mpfr_ptr to, mpfr_srcptr from)
{
    mpfr_set_prec(to, mpfr_get_prec(from));
    mpfr_set(to, from, MPFR_RNDN);
}

// The escape radius must be beyond the constant, or an orbit could come back.
static double radius_for(const View *julia, double radius)
{
    return fmax(radius,
                ceil(hypot(mpfr_get_d(julia->julia_re, MPFR_RNDN), mpfr_get_d(julia->julia_im, MPFR_RNDN))));
}

static void frame_pointer(const Explorer *explorer, View *view)
{
    view_copy(view, &explorer->navigation.location.view);
    view_pan(view, explorer->gl_window.height, explorer->pointer.x, explorer->pointer.y);
    view_keep_within_bounds(view);
    copy_exactly(view->julia_re, view->re);
    copy_exactly(view->julia_im, view->im);
    view->is_julia = true;
    view_go_home(view);
}

// `next` keeps its colours, but takes back the outer place's mapping unless the user has chosen another.
static void return_to_outer(const Location *outer, Location *next)
{
    Colouring colouring = next->colouring, carried = outer->colouring;
    colouring_leave_place(&carried);
    if (colouring.layers[0].mapping == carried.layers[0].mapping &&
        colouring.layers[0].density == carried.layers[0].density)
        layer_take_mapping(&colouring.layers[0], &outer->colouring.layers[0]);
    location_copy(next, outer);
    next->colouring = colouring;
}

void julia_enter_or_leave(Explorer *explorer)
{
    const Location *here = &explorer->navigation.location;
    Location next;
    location_init(&next);
    next.escape_radius = here->escape_radius;
    next.colouring = here->colouring;
    colouring_leave_place(&next.colouring);
    if (!here->view.is_julia) {
        location_copy(&explorer->navigation.outer, here);
        frame_pointer(explorer, &next.view);
        view_copy(&explorer->navigation.entered, &next.view);
        next.escape_radius = radius_for(&next.view, next.escape_radius);
    } else if (view_same_set(&here->view, &explorer->navigation.entered)) {
        return_to_outer(&explorer->navigation.outer, &next);
    } else { // opened from a file, so show where its constant lies
        view_copy(&next.view, &here->view);
        next.view.is_julia = false;
        view_go_home(&next.view);
        copy_exactly(next.view.re, here->view.julia_re);
        copy_exactly(next.view.im, here->view.julia_im);
    }
    explorer_go_to(explorer, &next);
    location_clear(&next);
}

static void close_inset(Inset *inset)
{
    canvas_close(inset->canvas);
    inset->canvas = NULL;
    inset->is_wanted = false;
}

void julia_toggle_inset(Explorer *explorer)
{
    Inset *inset = &explorer->inset;
    inset->is_wanted = !inset->is_wanted;
    if (inset->canvas) {
        canvas_pause(inset->canvas); // the next update ends the pause
        return;
    }
    SchedulerOptions options = explorer->canvas->options;
    options.devices.count = 1;
    Error error;
    inset->canvas = canvas_open(&options, &error);
    inset->is_wanted = inset->canvas != NULL;
    inset->jump = 0;
    if (!inset->canvas)
        explorer_say(explorer, true, "%s", error.text);
}

bool julia_inset_is_shown(const Explorer *explorer)
{
    return explorer->inset.is_wanted && !explorer->navigation.location.view.is_julia &&
           !explorer->status.is_screen_saver;
}

static Viewport inset_area(const GlWindow *gl_window)
{
    int height = SDL_max(1, (int)(INSET_SHARE * SDL_min(gl_window->height, gl_window->width)));
    int width = height * 4 / 3, margin = height / 16;
    return (Viewport){margin, gl_window->height - margin - height, width, height};
}

int julia_inset_bottom(const Explorer *explorer)
{
    return julia_inset_is_shown(explorer) ? explorer->gl_window.height - inset_area(&explorer->gl_window).y
                                          : 0;
}

// Takes up a new constant only once the last one has been seen, or a moving pointer would never show any.
// An inset that comes back takes it up at once, and does not show the old one meanwhile.
static void follow_pointer(Explorer *explorer)
{
    Inset *inset = &explorer->inset;
    const CanvasStatus *status = &inset->canvas->status;
    View view;
    view_init(&view);
    frame_pointer(explorer, &view);
    bool was_seen =
        status->complete || (status->is_current && clock_ms() - inset->jumped_ms > INSET_PATIENCE_MS);
    if (inset->jump == 0 || ((was_seen || !inset->was_shown) && !view_same_set(&view, &inset->view))) {
        if (!inset->was_shown)
            canvas_blank(inset->canvas);
        view_copy(&inset->view, &view);
        inset->jump++;
        inset->jumped_ms = clock_ms();
    }
    view_clear(&view);
}

void julia_update_inset(Explorer *explorer)
{
    Inset *inset = &explorer->inset;
    if (!julia_inset_is_shown(explorer)) {
        inset->was_shown = false;
        return;
    }
    follow_pointer(explorer);
    inset->was_shown = true;
    Viewport area = inset_area(&explorer->gl_window);
    const Location *location = &explorer->navigation.location;
    Colouring colouring = location->colouring;
    colouring_leave_place(&colouring);
    RenderRequest request = {.scene = {&inset->view, area.width, area.height, INSET_LIMIT,
                                       radius_for(&inset->view, location->escape_radius),
                                       colouring_statistics(&colouring), colouring_fits_distance(&colouring)},
                             .features = colouring_features(&colouring),
                             .velocity = {.at_rest = true, .zoom_left = INFINITY},
                             .jump = inset->jump};
    Appearance appearance = {.colouring = &colouring, .samples = INSET_SAMPLES};
    Error error;
    if (!canvas_update(inset->canvas, &request, &appearance, &error)) {
        explorer_say(explorer, true, "%s", error.text);
        close_inset(inset);
    }
}

bool julia_draw_inset(const Explorer *explorer, Error *error)
{
    if (!julia_inset_is_shown(explorer))
        return true;
    Viewport area = inset_area(&explorer->gl_window);
    gl_frame(area, 1 + explorer->gl_window.height / 1400);
    return canvas_draw(explorer->inset.canvas, area, error);
}
