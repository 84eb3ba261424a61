// Draws the marks on minibrots, and the pointer's read-out with its orbit.
#include "app/panels/panels_state.h"

#include "render/view/decimal.h"

#include <math.h>

#define LABEL_WIDTH 76.0f
#define LEAST_VALUE_WIDTH 140.0f
#define PLOT_HEIGHT 150.0f
#define PLOT_ZOOM 3   // beyond which much of an orbit is outside the picture
#define ORBIT_ZOOM 10 // and nearly all

GuiPoint point_of_offset(const Panels *panels, double x, double y)
{
    double scale = panels->height / (double)explorer_status(panels->explorer)->height;
    return (GuiPoint){panels->width / 2 + (float)(x * scale), panels->height / 2 + (float)(y * scale)};
}

static void draw_marks(const Panels *panels)
{
    VisibleMarks marks = explorer_marks(panels->explorer);
    for (int i = 0; i < marks.count; i++) {
        char period[32];
        group_digits(marks.places[i].period, period);
        gui_draw_mark(point_of_offset(panels, marks.places[i].x, marks.places[i].y), period,
                      i == marks.chosen);
    }
}

static void draw_orbit_on_picture(const Panels *panels, const Readout *readout)
{
    GuiPoint points[READOUT_POINTS];
    MPFR_DECL_INIT(re, 64);
    MPFR_DECL_INIT(im, 64);
    for (int i = 0; i < readout->point_count; i++) {
        double x, y;
        mpfr_set_d(re, readout->points[i].re, MPFR_RNDN);
        mpfr_set_d(im, readout->points[i].im, MPFR_RNDN);
        view_locate(&explorer_location(panels->explorer)->view, explorer_status(panels->explorer)->height, re,
                    im, &x, &y);
        double shrink = fmin(1e6 / hypot(x, y), 1); // keeps a far point's line within a float's digits
        points[i] = point_of_offset(panels, x * shrink, y * shrink);
    }
    gui_draw_path(points, readout->point_count, false);
}

// The plane about 0, with Im up, as far as the orbit goes before it escapes.
static void draw_orbit_plot(const Readout *readout)
{
    GuiRect rect = gui_area(gui_share_of_width(1), PLOT_HEIGHT).rect;
    int count = 0;
    double reach_re = 0.25, reach_im = 0.25;
    for (; count < readout->point_count && hypot(readout->points[count].re, readout->points[count].im) < 2.5;
         count++) {
        reach_re = fmax(reach_re, fabs(readout->points[count].re));
        reach_im = fmax(reach_im, fabs(readout->points[count].im));
    }
    double scale = 0.47 * fmin(rect.width / reach_re, rect.height / reach_im);
    GuiPoint points[READOUT_POINTS], origin = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    for (int i = 0; i < count; i++)
        points[i] = (GuiPoint){origin.x + (float)(scale * readout->points[i].re),
                               origin.y - (float)(scale * readout->points[i].im)};
    gui_draw_box(rect, 0xffffff0c);
    gui_draw_box((GuiRect){rect.x, origin.y, rect.width, 1}, 0xffffff28);
    gui_draw_box((GuiRect){origin.x, rect.y, 1, rect.height}, 0xffffff28);
    gui_draw_path(points, count, true);
}

static void draw_figures(const Readout *readout, bool is_final)
{
    const Sample *sample = &readout->sample;
    char count[32], distance[80] = "none", period[32] = "...";
    group_digits(sample->count, count);
    double pixels = hypotf(sample->distance_x, sample->distance_y);
    if (sample_escaped(*sample) && pixels < 1e-3)
        SDL_strlcpy(distance, "under 0.001 pixels", sizeof distance);
    else if (sample_escaped(*sample))
        SDL_snprintf(distance, sizeof distance, "about %s pixels", decimal_rounded(pixels, 2).text);
    if (readout->period != 0)
        group_digits(readout->period, period);
    else if (is_final)
        SDL_strlcpy(period, readout->has_ended ? "none" : "not found", sizeof period);
    if (!sample_escaped(*sample))
        SDL_strlcpy(count,
                    sample->fraction == FRACTION_INSIDE || readout->has_cycle ? "never escapes"
                                                                              : "over the limit",
                    sizeof count);
    gui_figure("Re", readout->re, LABEL_WIDTH);
    gui_figure("Im", readout->im, LABEL_WIDTH);
    gui_figure("Count", count, LABEL_WIDTH);
    gui_figure("Distance", distance, LABEL_WIDTH);
    gui_figure("Period", period, LABEL_WIDTH);
}

static void draw_readout(const Panels *panels)
{
    bool is_final;
    const Readout *readout = explorer_readout(panels->explorer, &is_final);
    if (!readout)
        return;
    const ExplorerStatus *status = explorer_status(panels->explorer);
    double zoom = magnitude_to_double(explorer_location(panels->explorer)->view.zoom);
    if (zoom <= ORBIT_ZOOM)
        draw_orbit_on_picture(panels, readout);
    char widest[READOUT_TEXT]; // so that the width does not follow the digits
    SDL_snprintf(widest, sizeof widest, "-%0*d", (int)SDL_strlen(readout->re) - (readout->re[0] == '-'), 0);
    float top = point_of_offset(panels, 0, status->inset_bottom - status->height / 2.0).y;
    float width = LABEL_WIDTH + fmaxf(gui_text_width(widest), LEAST_VALUE_WIDTH) + 24;
    if (PANEL_MARGIN + width > panels->toolbar.x)
        top = fmaxf(top, panels->toolbar.y + panels->toolbar.height);
    gui_begin(&(GuiWindow){"read-out", GUI_NOTE, PANEL_MARGIN, top + PANEL_MARGIN, .width = width});
    draw_figures(readout, is_final);
    if (zoom > PLOT_ZOOM)
        draw_orbit_plot(readout);
    gui_end();
}

void instruments_draw(const Panels *panels)
{
    draw_readout(panels);
    draw_marks(panels);
}
