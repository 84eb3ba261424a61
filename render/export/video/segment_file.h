// A segment of an .mp4 in the work folder: ffmpeg's transport stream, and then its CRC. ffmpeg would join a
// damaged one without complaint.
#pragma once

#include "render/export/video/ffmpeg.h"

// Adds the CRC to a bare stream.
bool segment_file_seal(const char *path, Error *error);

// Passes the stream to `ffmpeg`, unless that is NULL. Fails if it is missing or damaged.
bool segment_file_read(const char *path, Ffmpeg *ffmpeg, Error *error);
