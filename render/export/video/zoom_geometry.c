#include "render/export/video/zoom_geometry.h"

#include "render/view/home.h"

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942
#define RAMP_SECONDS 2.0
#define PAN_OCTAVES 5.0    // over which the pole glides to the centre
#define BAND_OCTAVES 1.5   // at most, as one scene resolves the whole band at its finest step
#define BAND_SAMPLES 8e6   // at most
#define SPACING_PIXELS 0.5 // between the samples used, at one sample a pixel
#define MARGIN_ROWS 2      // for the filter's least reach, and rounding

typedef struct Pole {
    double x, y;
} Pole;

static double farthest_corner(const ZoomGeometry *zoom, Pole pole)
{
    return fmax(hypot(zoom->width / 2.0 + fabs(pole.x), zoom->height / 2.0 + fabs(pole.y)),
                ASSEMBLE_LEAST_RADIUS);
}

// The farthest from the pole that a frame's filter reaches.
static double outer_reach(const ZoomGeometry *zoom, Pole pole)
{
    double corner = farthest_corner(zoom, pole);
    return corner * exp(ASSEMBLE_FILTER_PIXELS / corner + MARGIN_ROWS * zoom->twist);
}

// Starts from the home view, turned as the location is. One that is hardly deeper starts farther out.
static void plan_start(ZoomGeometry *zoom)
{
    View home;
    view_init(&home);
    Magnitude usual_zoom = home.zoom;
    view_copy(&home, zoom->view);
    view_go_home(&home);
    home.matrix = zoom->view->matrix;
    if (view_is_quadratic(&home)) // whose Julia sets start as far out as it does
        home.zoom = usual_zoom;
    zoom->octaves = fmax(magnitude_log2(magnitude_divide(zoom->view->zoom, home.zoom)), 1);
    home.zoom = magnitude_divide(zoom->view->zoom, magnitude_from_log2(zoom->octaves));
    view_locate(&home, zoom->height, zoom->view->re, zoom->view->im, &zoom->pole_x, &zoom->pole_y);
    zoom->pole_x = fmax(fmin(zoom->pole_x, zoom->width / 2.0), -zoom->width / 2.0);
    zoom->pole_y = fmax(fmin(zoom->pole_y, zoom->height / 2.0), -zoom->height / 2.0);
    view_clear(&home);
}

ZoomGeometry zoom_plan(const View *view, int width, int height, int samples, int frames, int fps)
{
    ZoomGeometry zoom = {
        .view = view, .width = width, .height = height, .frames = frames, .density = sqrt(samples)};
    zoom.ramp = fmin(RAMP_SECONDS * fps / frames, 0.25);
    plan_start(&zoom);
    double circumference = 2 * PI * farthest_corner(&zoom, (Pole){0, 0}) * zoom.density;
    zoom.columns = PATCH_SIZE * (int)ceil(circumference / PATCH_SIZE);
    zoom.twist = 2 * PI / zoom.columns;
    double rows = fmin(BAND_OCTAVES * LN_2 / zoom.twist, BAND_SAMPLES / zoom.columns);
    zoom.band_rows = PATCH_SIZE * (int)fmax(floor(rows / PATCH_SIZE), 1);
    zoom.outer_radius = outer_reach(&zoom, (Pole){zoom.pole_x, zoom.pole_y});
    return zoom;
}

static double smooth_step(double share)
{
    return share * share * (3 - 2 * share);
}

// The way covered by `time`, at a speed that rises as a smooth step to 1 at `ramp`.
static double way_covered(double time, double ramp)
{
    double share = time / ramp;
    return time < ramp ? time * share * share * (1 - share / 2) : time - ramp / 2;
}

double zoom_depth(const ZoomGeometry *zoom, int frame)
{
    double time = zoom->frames > 1 ? (double)frame / (zoom->frames - 1) : 1;
    double share = way_covered(fmin(time, 1 - time), zoom->ramp) / (1 - zoom->ramp);
    return zoom->octaves * (time < 0.5 ? share : 1 - share);
}

static Pole pole_at(const ZoomGeometry *zoom, double depth)
{
    double rest = 1 - smooth_step(fmin(depth / fmin(zoom->octaves, PAN_OCTAVES), 1));
    return (Pole){zoom->pole_x * rest, zoom->pole_y * rest};
}

// The last frame's view, drawn back by some doublings.
static void view_drawn_back(const ZoomGeometry *zoom, double octaves, View *view)
{
    view_copy(view, zoom->view);
    view->zoom = magnitude_divide(view->zoom, magnitude_from_log2(octaves));
}

void zoom_frame_view(const ZoomGeometry *zoom, int frame, View *view)
{
    double depth = zoom_depth(zoom, frame);
    Pole pole = pole_at(zoom, depth);
    view_drawn_back(zoom, zoom->octaves - depth, view);
    view_pan(view, zoom->height, -pole.x, -pole.y);
}

// The row that lies `radius` pixels from the pole.
static double row_at(const ZoomGeometry *zoom, double depth, double radius)
{
    return (log(zoom->outer_radius / radius) + depth * LN_2) / zoom->twist;
}

static double first_row(const ZoomGeometry *zoom, double depth)
{
    return fmax(row_at(zoom, depth, outer_reach(zoom, pole_at(zoom, depth))), 0);
}

BandRange zoom_frame_bands(const ZoomGeometry *zoom, int frame)
{
    double depth = zoom_depth(zoom, frame);
    double inner_reach = ASSEMBLE_LEAST_RADIUS * expf(-ASSEMBLE_FILTER_PIXELS / ASSEMBLE_LEAST_RADIUS);
    return (BandRange){(int)(first_row(zoom, depth) / zoom->band_rows),
                       (int)((row_at(zoom, depth, inner_reach) + MARGIN_ROWS) / zoom->band_rows)};
}

void zoom_place_frame(const ZoomGeometry *zoom, int frame, Assembly *job)
{
    double depth = zoom_depth(zoom, frame);
    Pole pole = pole_at(zoom, depth);
    double origin = floor(first_row(zoom, depth) / ASSEMBLE_MAX_STRIDE) * ASSEMBLE_MAX_STRIDE;
    job->width = zoom->width;
    job->height = zoom->height;
    job->columns = zoom->columns;
    job->twist = (float)zoom->twist;
    job->ring_offset = (int)fmod(origin, job->ring_rows);
    job->unit_row = (float)(row_at(zoom, depth, 1) - origin);
    job->pole_x = (float)(zoom->width / 2.0 + pole.x);
    job->pole_y = (float)(zoom->height / 2.0 + pole.y);
    job->spacing = (float)(SPACING_PIXELS / zoom->density);
}

// A band's scene: a picture of the frame's shape that holds the band, with pixels as small as those of the
// last frame that needs the whole of its innermost row.
typedef struct BandScene {
    double drawn_back; // doublings of the pixel's size since the last frame
    double radius;     // of the band's first row, in those pixels
    int scale;         // the picture's size, in frames
} BandScene;

static BandScene band_scene(const ZoomGeometry *zoom, int band)
{
    double corner = farthest_corner(zoom, (Pole){0, 0});
    double band_octaves = zoom->band_rows * zoom->twist / LN_2;
    double outer_log2 = log2(zoom->outer_radius) + zoom->octaves - band * band_octaves; // in the last frame
    BandScene scene = {.drawn_back = fmax(outer_log2 - band_octaves - log2(corner), 0)};
    scene.radius = exp2(outer_log2 - scene.drawn_back);
    scene.scale = (int)fmax(ceil(scene.radius / corner), 1);
    return scene;
}

void zoom_band_scene(const ZoomGeometry *zoom, int band, View *view, Scene *scene)
{
    BandScene plan = band_scene(zoom, band);
    view_drawn_back(zoom, plan.drawn_back + log2(plan.scale), view);
    scene->view = view;
    scene->width = zoom->width * plan.scale;
    scene->height = zoom->height * plan.scale;
}

Patch zoom_patch(const ZoomGeometry *zoom, int band, int column, int row)
{
    double radius = band_scene(zoom, band).radius * exp(-zoom->twist * row * PATCH_SIZE);
    double angle = zoom->twist * column * PATCH_SIZE;
    return (Patch){.x = radius * cos(angle),
                   .y = radius * sin(angle),
                   .twist = zoom->twist,
                   .width = PATCH_SIZE,
                   .height = PATCH_SIZE,
                   .first = (uint32_t)((row * zoom->columns + column) * PATCH_SIZE),
                   .pitch = (uint32_t)zoom->columns};
}
