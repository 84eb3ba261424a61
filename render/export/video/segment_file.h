// A video's segment in the work folder: ffmpeg's file, and then its CRC, which ffmpeg takes no notice of. It
// would join a damaged one without complaint.
#pragma once

#include "render/base/file.h"

// Adds the CRC to a bare file.
bool segment_file_seal(const char *path, Error *error);

// Fails if it is missing or damaged.
bool segment_file_check(const char *path, Error *error);
