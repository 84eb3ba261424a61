// The autopilot's course: an endless run of legs that follows from a first view and a seed.
//
// It is a run of descents. Each dives into a valley, passes a minibrot or two and dives into theirs, goes on
// to an embedded Julia set, morphs that, and arrives at a minibrot. The next starts in another valley. Every
// leg is the best of a few candidates, as sketches show them.
#pragma once

#include "app/explorer/course/leg.h"
#include "render/base/progress.h"

typedef struct Course Course;

typedef struct CourseStart {
    const View *view; // copied
    uint64_t limit;   // that serves it; 0 if that is not known
    double escape_radius;
    uint64_t seed;
    bool is_aimed; // the first leg heads for the detail nearest to this screen offset, in picture heights
    double aim_x, aim_y;
} CourseStart;

Course *course_open(const CourseStart *start, Error *error);
void course_close(Course *course); // accepts NULL

// Chooses the leg that starts where the last one ended, on the calling thread. That takes a second or so.
// `leg` is initialised. After a failure or a cancel, the course can only be closed.
bool course_next(Course *course, Leg *leg, const Progress *progress, Error *error);
