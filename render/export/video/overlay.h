// The text over a film, its captions and its depth, as subtitles for ffmpeg to draw.
#pragma once

#include "render/export/video/film.h"

bool overlay_is_wanted(const Tour *tour);

// An ASS script for the frames from `first` to before `end`, in which each of them lasts a second. The caller
// frees it.
char *overlay_script(const Film *film, int first, int end, Error *error);
