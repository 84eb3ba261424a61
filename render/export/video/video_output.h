// Where a video's frames go: into an .mp4, or each into a numbered PNG.
//
// A stretch of a few seconds is one part in the work folder. For an .mp4 the part holds the encoded stretch;
// for PNG frames it only says that they are done.
#pragma once

#include "render/export/video/ffmpeg.h"
#include "render/export/video/frame_fits.h"
#include "render/formats/picture_writer.h"

typedef struct Reel {
    Run *run;
    const Zoom *zoom;
    const Keyframes *keyframes;
    bool is_mp4;
    int stretch_frames;
    char free_name[PATH_CAPACITY]; // the request's path, if the one asked for was taken
    Raster raster;
    Ffmpeg ffmpeg;
} Reel;

// Checks, before any work, that the frames will have somewhere to go. The zoom and the keyframes need not be
// filled in yet. Call reel_close afterwards, whatever happened.
bool reel_open(Reel *reel, Run *run, const Zoom *zoom, const Keyframes *keyframes, Error *error);
void reel_close(Reel *reel);

int reel_stretch_count(const Reel *reel);
int reel_stretch_end(const Reel *reel, int stretch); // the frame after its last
bool reel_has_stretch(const Reel *reel, int stretch);

// The pieces that raster_encode must make of each frame; 0 if the reel takes plain pixels.
int reel_pieces(const Reel *reel);

// Takes whole stretches, frame by frame in order.
bool reel_add(Reel *reel, int frame, const uint8_t *pixels, const Piece *pieces, Error *error);

// Once it has every stretch, makes the output and names it in the report.
bool reel_finish(Reel *reel, Error *error);
