#include "render/view/camera.h"

#include "render/view/matrix_parts.h"
#include "render/view/speed_profile.h"

#include <math.h>
#include <stdlib.h>

#define RADIANS_A_DEGREE 0.017453292519943295
#define CUT_SECONDS 0.4      // of the fade on each side
#define CORNER_SECONDS 1.0   // on each side of a waypoint, at most
#define CORNER_DOUBLINGS 1.5 // the same
#define MORPH_SECONDS 3.0
#define MORPH_DOUBLINGS 8.0 // a leg that climbs or falls more than this moves its constant near its summit
#define LEAST_RESHAPING 1e-9

// Two legs meet at an angle. Each is bent near the waypoint, so that both pass it at one velocity.
typedef struct Corner {
    PathOffset correction; // to the leg's own velocity
    double seconds;        // from the waypoint to where the bend has died away
} Corner;

typedef struct TrackPlan {
    double first, change;
    double start; // seconds into the leg
    SpeedProfile profile;
} TrackPlan;

typedef struct Leg {
    Waypoint to;
    double arrival, travelled; // at its end
    Path path;
    Pace pace;
    SpeedProfile profile;
    Corner corners[2];
    TrackPlan tracks[TRACK_COUNT];
    bool cuts, reshapes, moves_constant;
    double cut_at, cut_seconds;
} Leg;

struct Camera {
    int count;
    Leg *legs; // the first only holds its waypoint
};

bool view_same_family(const View *a, const View *b)
{
    return a->is_julia == b->is_julia && formula_equal(&a->formula, &b->formula);
}

// Planning a leg

static SpeedProfile eased_profile(Easing easing, double seconds)
{
    static const struct {
        double first, last, most_seconds;
    } ramps[EASING_COUNT] = {[EASING_CRUISE] = {0.5, 0.5, 2},
                             [EASING_SMOOTH] = {0.5, 0.5, HUGE_VAL},
                             [EASING_IN] = {0.9, 0.1, HUGE_VAL},
                             [EASING_OUT] = {0.1, 0.9, HUGE_VAL},
                             [EASING_LINEAR] = {0.5, 0.5, 0.1}};
    return (SpeedProfile){.seconds = seconds,
                          .first_ramp = fmin(ramps[easing].first * seconds, ramps[easing].most_seconds),
                          .last_ramp = fmin(ramps[easing].last * seconds, ramps[easing].most_seconds)};
}

static void read_tracks(const View *view, double values[TRACK_COUNT])
{
    MatrixParts parts = matrix_to_parts(view->matrix);
    double axis = 2 * parts.stretch_angle * RADIANS_A_DEGREE;
    values[TRACK_ANGLE] = parts.rotation;
    values[TRACK_SCALE] = parts.scale_log2;
    values[TRACK_STRETCH_X] = parts.stretch_log2 * cos(axis);
    values[TRACK_STRETCH_Y] = parts.stretch_log2 * sin(axis);
    values[TRACK_CONSTANT_RE] = view->is_julia ? mpfr_get_d(view->julia_re, MPFR_RNDN) : view->seed_re;
    values[TRACK_CONSTANT_IM] = view->is_julia ? mpfr_get_d(view->julia_im, MPFR_RNDN) : view->seed_im;
}

static void plan_leg(Leg *leg, const Leg *before)
{
    const View *from = before->to.view;
    const View *to = leg->to.view;
    leg->path = path_between(from, to);
    leg->arrival = before->arrival + before->to.hold + leg->to.seconds;
    leg->travelled = before->travelled + leg->path.length;
    leg->profile = eased_profile(leg->to.easing, leg->to.seconds);
    if (leg->to.interest)
        pace_plan(&leg->pace, leg->to.interest, leg->to.seconds);
    leg->cuts = !view_same_family(from, to) ||
                matrix_to_parts(from->matrix).mirrored != matrix_to_parts(to->matrix).mirrored;
    leg->moves_constant = !leg->cuts && !view_same_set(from, to);

    double first[TRACK_COUNT];
    double last[TRACK_COUNT];
    read_tracks(from, first);
    read_tracks(to, last);
    for (int track = 0; track < TRACK_COUNT; track++) {
        double change = last[track] - first[track];
        if (track == TRACK_ANGLE)
            change = remainder(change, 360) + 360.0 * leg->to.turns;
        else if (track >= TRACK_CONSTANT_RE)
            change = leg->moves_constant ? change : 0;
        else
            leg->reshapes |= fabs(change) > LEAST_RESHAPING;
        leg->tracks[track] = (TrackPlan){first[track], change, 0, leg->profile};
    }
}

// A deep place exists only in its own set, so the constant must not move while the view is down there.
static bool morphs_at_summit(const Leg *leg)
{
    double summit = path_summit(&leg->path);
    return fmax(summit, leg->path.length - summit) > MORPH_DOUBLINGS;
}

// What depends on the leg's speeds at its ends.
static void plan_summit(Leg *leg)
{
    double seconds = leg->to.seconds;
    double summit = seconds / 2;
    if (leg->path.length > 0)
        summit = profile_seconds(&leg->profile,
                                 pace_elapsed(&leg->pace, path_summit(&leg->path) / leg->path.length));
    leg->cut_seconds = fmin(CUT_SECONDS, seconds / 2);
    leg->cut_at = fmin(fmax(summit, leg->cut_seconds), seconds - leg->cut_seconds);
    double morph = fmin(MORPH_SECONDS, seconds);
    for (int track = TRACK_CONSTANT_RE; track < TRACK_COUNT && morphs_at_summit(leg); track++) {
        leg->tracks[track].start = fmin(fmax(summit - morph / 2, 0), seconds - morph);
        leg->tracks[track].profile = eased_profile(EASING_SMOOTH, morph);
    }
}

// Passing a waypoint

// The harmonic mean, which is at most twice the lesser: so neither side has to overshoot.
static double passing_speed(double before, double after)
{
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static void join_tracks(TrackPlan *before, TrackPlan *after)
{
    double speed =
        passing_speed(before->change / before->profile.seconds, after->change / after->profile.seconds);
    if (speed == 0)
        return;
    before->profile.last_speed = speed / before->change;
    after->profile.first_speed = speed / after->change;
}

// The cosine of the angle between two velocities, as the waypoint's screen shows them.
static double alignment(const View *view, PathOffset a, PathOffset b)
{
    const double pan = 2 / log(2); // what a height counts for in a path's length
    Matrix on_screen = matrix_multiply(matrix_inverse(view->matrix), (Matrix){a.re, b.re, a.im, b.im});
    double across = pan * pan * (on_screen.xx * on_screen.xy + on_screen.yx * on_screen.yy);
    return (across + a.depth * b.depth) / hypot(pan * hypot(on_screen.xx, on_screen.yx), a.depth) /
           hypot(pan * hypot(on_screen.xy, on_screen.yy), b.depth);
}

static Corner plan_corner(const Leg *leg, double speed, PathOffset own, PathOffset other)
{
    return (Corner){{speed * (other.depth - own.depth) / 2, speed * (other.re - own.re) / 2,
                     speed * (other.im - own.im) / 2},
                    fmin(fmin(CORNER_SECONDS, CORNER_DOUBLINGS / speed), leg->to.seconds / 2)};
}

static void join_paths(Leg *before, Leg *after)
{
    // In doublings for a share of the profile.
    double arriving = before->path.length / pace_end_slowness(&before->pace, 1);
    double leaving = after->path.length / pace_end_slowness(&after->pace, 0);
    double speed = passing_speed(arriving / before->to.seconds, leaving / after->to.seconds);
    if (speed == 0)
        return;
    PathOffset in = path_velocity(&before->path, before->path.length);
    PathOffset out = path_velocity(&after->path, 0);
    speed *= (1 + alignment(before->to.view, in, out)) / 2;
    if (!(speed > 0))
        return;
    before->profile.last_speed = speed / arriving;
    after->profile.first_speed = speed / leaving;
    before->corners[1] = plan_corner(before, speed, in, out);
    after->corners[0] = plan_corner(after, speed, out, in);
}

static void join_legs(Leg *before, Leg *after)
{
    join_paths(before, after);
    int tracks = morphs_at_summit(before) || morphs_at_summit(after) ? TRACK_CONSTANT_RE : TRACK_COUNT;
    for (int track = 0; track < tracks; track++)
        join_tracks(&before->tracks[track], &after->tracks[track]);
}

Camera *camera_open(const Waypoint *waypoints, int count, Error *error)
{
    Camera *camera = malloc(sizeof *camera);
    Leg *legs = calloc((size_t)count, sizeof *legs);
    if (!camera || !legs) {
        free(legs);
        free(camera);
        error_no_memory(error, "the camera's path");
        return NULL;
    }
    *camera = (Camera){count, legs};
    for (int i = 0; i < count; i++) {
        legs[i].to = waypoints[i];
        if (i > 0)
            plan_leg(&legs[i], &legs[i - 1]);
        if (i > 1 && legs[i - 1].to.hold == 0)
            join_legs(&legs[i - 1], &legs[i]);
    }
    for (int i = 1; i < count; i++)
        plan_summit(&legs[i]);
    return camera;
}

void camera_close(Camera *camera)
{
    if (camera)
        free(camera->legs);
    free(camera);
}

double camera_arrival(const Camera *camera, int waypoint)
{
    return camera->legs[waypoint].arrival;
}

double camera_departure(const Camera *camera, int waypoint)
{
    return camera->legs[waypoint].arrival + camera->legs[waypoint].to.hold;
}

double camera_seconds(const Camera *camera)
{
    return camera_departure(camera, camera->count - 1);
}

bool camera_leg_cuts(const Camera *camera, int waypoint)
{
    return camera->legs[waypoint].cuts;
}

// Poses

// `seconds` is the time since the waypoint, which is negative before it.
static void bend(const Corner *corner, double seconds, PathOffset *offset)
{
    if (fabs(seconds) >= corner->seconds)
        return;
    double rest = 1 - fabs(seconds) / corner->seconds;
    double reach = seconds * rest * rest;
    double deeper = corner->correction.depth * reach;
    offset->depth += deeper;
    offset->re = offset->re * exp2(deeper) + corner->correction.re * reach;
    offset->im = offset->im * exp2(deeper) + corner->correction.im * reach;
}

static Pose pose_on_leg(const Leg *leg, int waypoint, double seconds)
{
    double distance = leg->path.length * pace_distance(&leg->pace, profile_share(&leg->profile, seconds));
    PathPoint point = path_point(&leg->path, distance);
    bool is_before_cut = leg->cuts && seconds < leg->cut_at;
    Pose pose = {.waypoint = waypoint,
                 .progress = seconds / leg->to.seconds,
                 .anchor = point.is_from_end ? waypoint : waypoint - 1,
                 .offset = point.offset,
                 .is_morphing = leg->reshapes,
                 .travelled = leg->travelled - leg->path.length + distance};
    bend(&leg->corners[0], seconds, &pose.offset);
    bend(&leg->corners[1], seconds - leg->to.seconds, &pose.offset);
    for (int track = 0; track < TRACK_COUNT; track++)
        pose.shares[track] = profile_share(&leg->tracks[track].profile, seconds - leg->tracks[track].start);
    double moved = pose.shares[TRACK_CONSTANT_RE];
    pose.is_morphing |= leg->moves_constant && moved > 0 && moved < 1;
    // The anchor's own set and matrix serve where they can, which makes a straight zoom one run of frames.
    pose.source = leg->cuts             ? waypoint - is_before_cut
                  : leg->moves_constant ? waypoint - (moved == 0)
                                        : pose.anchor;
    pose.turn = leg->tracks[TRACK_ANGLE].change * (pose.shares[TRACK_ANGLE] - (pose.source == waypoint));
    if (leg->cuts)
        pose.dimming = 1 - smooth_step(fabs(seconds - leg->cut_at) / leg->cut_seconds);
    return pose;
}

Pose camera_pose(const Camera *camera, double seconds)
{
    int waypoint = 0; // the last that has been reached
    for (int beyond = camera->count; beyond - waypoint > 1;) {
        int middle = (waypoint + beyond) / 2;
        *(camera->legs[middle].arrival <= seconds ? &waypoint : &beyond) = middle;
    }
    const Leg *leg = &camera->legs[waypoint];
    double since_leaving = seconds - camera_departure(camera, waypoint);
    if (since_leaving > 0 && waypoint + 1 < camera->count)
        return pose_on_leg(leg + 1, waypoint + 1, since_leaving);
    return (Pose){.waypoint = waypoint,
                  .progress = 1,
                  .anchor = waypoint,
                  .source = waypoint,
                  .travelled = leg->travelled};
}

// Views

static double track_value(const Leg *leg, const Pose *pose, Track track)
{
    return leg->tracks[track].first + leg->tracks[track].change * pose->shares[track];
}

static void reshape(const Leg *leg, const Pose *pose, View *view)
{
    double x = track_value(leg, pose, TRACK_STRETCH_X);
    double y = track_value(leg, pose, TRACK_STRETCH_Y);
    view->matrix = matrix_from_parts((MatrixParts){.scale_log2 = track_value(leg, pose, TRACK_SCALE),
                                                   .stretch_log2 = hypot(x, y),
                                                   .stretch_angle = atan2(y, x) / 2 / RADIANS_A_DEGREE,
                                                   .mirrored = matrix_to_parts(view->matrix).mirrored,
                                                   .rotation = track_value(leg, pose, TRACK_ANGLE)});
}

static void copy_number(mpfr_ptr to, mpfr_srcptr from)
{
    mpfr_set_prec(to, mpfr_get_prec(from));
    mpfr_set(to, from, MPFR_RNDN);
}

static void blend_number(mpfr_ptr blend, mpfr_srcptr from, mpfr_srcptr to, double share)
{
    mpfr_set_prec(blend, SDL_max(mpfr_get_prec(from), mpfr_get_prec(to)));
    mpfr_sub(blend, to, from, MPFR_RNDN);
    mpfr_mul_d(blend, blend, share, MPFR_RNDN);
    mpfr_add(blend, blend, from, MPFR_RNDN);
}

static void move_constant(const Leg *leg, const Pose *pose, View *view)
{
    const View *from = leg[-1].to.view;
    if (view->is_julia) {
        blend_number(view->julia_re, from->julia_re, leg->to.view->julia_re, pose->shares[TRACK_CONSTANT_RE]);
        blend_number(view->julia_im, from->julia_im, leg->to.view->julia_im, pose->shares[TRACK_CONSTANT_IM]);
    } else {
        view->seed_re = track_value(leg, pose, TRACK_CONSTANT_RE);
        view->seed_im = track_value(leg, pose, TRACK_CONSTANT_IM);
    }
}

void camera_view(const Camera *camera, const Pose *pose, View *view)
{
    const Leg *leg = &camera->legs[pose->waypoint];
    const View *anchor = camera->legs[pose->anchor].to.view;
    view_copy(view, camera->legs[pose->source].to.view);
    copy_number(view->re, anchor->re);
    copy_number(view->im, anchor->im);
    view->zoom = anchor->zoom;
    view_move(view, pose->offset);
    if (pose->turn != 0)
        view->matrix = matrix_multiply(view->matrix, matrix_rotation(pose->turn));
    if (pose->is_morphing && leg->reshapes)
        reshape(leg, pose, view);
    if (pose->is_morphing && leg->moves_constant)
        move_constant(leg, pose, view);
}
