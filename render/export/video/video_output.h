// Where a video's frames go: into an .mp4, or each into a numbered PNG.
//
// A segment of a few seconds is one part in the work folder. For an .mp4 the part holds the encoded segment;
// for PNG frames it only says that they are done.
#pragma once

#include "render/export/video/ffmpeg.h"
#include "render/export/video/frame_fits.h"
#include "render/formats/picture_writer.h"

typedef struct VideoOutput {
    ExportContext *export_context;
    const ZoomGeometry *zoom;
    const FrameFits *frame_fits;
    bool is_mp4;
    int segment_frames;
    char free_name[PATH_CAPACITY]; // the request's path, if the one asked for was taken
    Raster raster;
    Ffmpeg ffmpeg;
    double joined_share;
} VideoOutput;

// Checks, before any work, that the frames will have somewhere to go. The zoom and the fitted frames need not
// be filled in yet. Call video_output_close afterwards, whatever happened.
bool video_output_open(VideoOutput *self, ExportContext *export_context, const ZoomGeometry *zoom,
                       const FrameFits *frame_fits, Error *error);
void video_output_close(VideoOutput *self);

int video_output_segment_count(const VideoOutput *self);
int video_output_segment_end(const VideoOutput *self, int segment); // the frame after its last
bool video_output_has_segment(const VideoOutput *self, int segment);

// The pieces that raster_encode must make of each frame; 0 if the video output takes plain pixels.
int video_output_pieces(const VideoOutput *self);

// Takes whole segments, frame by frame in order. It stops waiting for ffmpeg once `source` has failed.
bool video_output_add(VideoOutput *self, OrderedPipeline *source, int frame, const uint8_t *pixels,
                      const Piece *pieces, Error *error);

// Once it has every segment, makes the output and names it in the report.
bool video_output_finish(VideoOutput *self, Error *error);
