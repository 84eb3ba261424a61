// Prints how far the averages and traps of some locations lie from the oracle's, which can take minutes.
//
//     measure_averages ROWS FILE...
#include "tests/engine/statistics_oracle.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1920, HEIGHT = 1080, COLUMNS = 20 };

int main(int argc, char **argv)
{
    int rows = argc > 2 ? SDL_atoi(argv[1]) : 0;
    if (rows < 1 || rows > HEIGHT) {
        fprintf(stderr, "usage: measure_averages ROWS FILE...\n");
        return 2;
    }
    Error error;
    tested_device = devices_count_cards(&error) > 0 ? 0 : DEVICE_CPU;
    printf("The 99th percentile of the errors, in percent of the standard deviation, on the %s:\n"
           "stripes, triangle, curvature; point, cross and circle traps\n",
           tested_device == DEVICE_CPU ? "CPU" : "card");
    for (int i = 2; i < argc; i++) {
        Location location;
        location_init(&location);
        if (!location_load(&location, argv[i], NULL, &error) || location.limit == LOCATION_AUTOMATIC_LIMIT) {
            fprintf(stderr, "%s is not a location with a limit\n", argv[i]);
            return 2;
        }
        StatisticsExam exam = statistics_exam_make(location_scene(&location, WIDTH, HEIGHT), COLUMNS, rows);
        Reference *reference = reference_for(&exam.scene);
        for (NumberType type = TYPE_FLOAT; type < TYPE_COUNT; type++) {
            printf("%s, %s:", argv[i], type_names[type]);
            for (int j = 0; j < STATISTIC_COUNT; j++) {
                StatisticsMark mark = statistics_exam_take(&exam, j, FEATURE_NONE, type, reference, 0.99);
                printf(j + 1 < STATISTIC_COUNT ? " %.3f" : " %.3f, of %d samples", 100 * mark.error,
                       mark.judged);
            }
            printf("\n");
        }
        reference_release(reference);
        free(exam.answers);
        location_clear(&location);
    }
    return 0;
}
