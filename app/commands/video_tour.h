// The tour that the command `video` is asked for.
#pragma once

#include "app/commands/options.h"

// Reads a saved tour or a list of places into a zeroed one, and applies the options over it. One place stays
// one keyframe, unless it is to be paced or held.
bool video_tour_of(const Options *options, Tour *tour, Error *error);
