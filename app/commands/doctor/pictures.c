#include "app/commands/doctor/pictures.h"

#include <stdlib.h>

#define MOST_MEAN_DIFFERENCE 0.5 // of 255 levels

bool pictures_agree(const uint8_t *actual, const uint8_t *expected, size_t bytes, Error *error)
{
    double difference = 0;
    bool is_blank = true;
    for (size_t i = 0; i < bytes; i++) {
        difference += abs(actual[i] - expected[i]) / (double)bytes;
        is_blank &= expected[i] == expected[0];
    }
    if (is_blank)
        return error_set(error, ERROR_RUNNING, "the picture is blank");
    return difference <= MOST_MEAN_DIFFERENCE ||
           error_set(error, ERROR_RUNNING, "the colours differ from the CPU's by %.1f levels on average",
                     difference);
}
