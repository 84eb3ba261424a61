// An orbit's averages and traps from every one of its iterates in MPFR, and how far the engine's lie from
// them.
#pragma once

#include "tests/engine/suite.h"

enum { STATISTIC_COUNT = AVERAGE_COUNT + TRAP_COUNT }; // in the order of their features

// Samples spread over a picture, each of which stands for one pixel.
typedef struct StatisticsExam {
    Scene scene;
    int columns, rows;
    double (*answers)[STATISTIC_COUNT]; // the first is negative for a sample that does not escape
} StatisticsExam;

// Gives the scene every statistic. Free `answers` afterwards.
StatisticsExam statistics_exam_make(Scene scene, int columns, int rows);

typedef struct StatisticsMark {
    int judged;   // the samples that escape
    double error; // as a share of their standard deviation
} StatisticsMark;

// Computes one statistic, beside the features `others`. The error is what `share` of the samples stay within.
StatisticsMark statistics_exam_take(const StatisticsExam *exam, int statistic, Features others,
                                    NumberType type, Reference *reference, double share);
