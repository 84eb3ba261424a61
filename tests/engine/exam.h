// Some patches of a scene with the oracle's answers, for checking any number of workers against.
#pragma once

#include "tests/engine/oracle.h"
#include "tests/engine/suite.h"

enum { EXAM_WIDTH = 256, EXAM_HEIGHT = 144, EXAM_PATCHES = 3, EXAM_SAMPLES = 160 };

typedef struct Exam {
    Scene scene;
    Patch patches[EXAM_PATCHES];
    size_t patch_count, count;
    Exact answers[EXAM_SAMPLES];
    double steps[EXAM_SAMPLES]; // each sample's lattice step, in pixels
} Exam;

// Sets the patch's place in the planes, and asks the oracle.
void exam_add(Exam *exam, Patch patch);

// Adds a lattice of this many columns over the whole picture.
void exam_add_lattice(Exam *exam, int columns);

typedef struct Marks {
    int wrong;
    int judged; // escaping samples far enough from the set to have one right answer in this type
    WorkerStatus status;
} Marks;

// Prints what it finds wrong. The rig must have room for EXAM_SAMPLES.
Marks exam_take(const Exam *exam, Rig *rig, NumberType type, Reference *reference);
