// What a film's first run chooses for itself: the keyframes' automatic limits, and the encoder. The work
// folder records them, so that later runs and other shards make the same frames.
#pragma once

#include "render/export/video/video_output.h"

// Zeroed, it is empty.
typedef struct VideoChoices {
    uint64_t limits[TOUR_MAX_KEYFRAMES];
    bool is_recalled;
    char *text; // released with free
} VideoChoices;

// Recalls or makes them, and names the work folder's parts after them. `settings` is for work_folder_open.
bool video_choices_settle(VideoChoices *self, VideoOutput *output, const Film *film, const char *settings,
                          Error *error);
