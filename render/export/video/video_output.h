// Where a video's frames go: through ffmpeg into one file, or each into a numbered PNG.
//
// A segment of a few seconds is one part in the work folder. For a file the part holds the encoded segment;
// for PNG frames it only says that they are done.
#pragma once

#include "render/export/export_context.h"
#include "render/export/video/encoding.h"
#include "render/export/video/frame_fits.h"
#include "render/formats/picture_writer.h"

typedef struct VideoOutput {
    ExportContext *export_context;
    const FrameFits *frame_fits;
    Encoding encoding;
    int first_frame, end_frame; // of those in the film that it takes, which its owner sets
    int segment_frames;
    char free_name[PATH_CAPACITY]; // the request's path, if the one asked for was taken
    Raster raster;
    OrderedPipeline *source; // that delivers the frames; once it has failed, ffmpeg is not waited for
    const char *activity;    // and the share of it, for the other waits
    double share;
} VideoOutput;

// Checks, before any work, that the frames will have somewhere to go. The film and the fitted frames need not
// be laid out yet. Call video_output_close afterwards, whatever happened.
bool video_output_open(VideoOutput *self, ExportContext *export_context, const VideoFormat *format,
                       const Film *film, const FrameFits *frame_fits, Error *error);
void video_output_close(VideoOutput *self);

// These two do nothing where the output has no need of them.
bool video_output_measure_sound(VideoOutput *self, double *seconds, Error *error);
bool video_output_choose_encoder(VideoOutput *self, Error *error);

int video_output_segment_count(const VideoOutput *self);
int video_output_segment_start(const VideoOutput *self, int segment); // which may be the count
bool video_output_has_segment(const VideoOutput *self, int segment);

// The pieces that raster_encode must make of each frame; 0 if the video output takes plain pixels.
int video_output_pieces(const VideoOutput *self);

// Takes whole segments, frame by frame in order.
bool video_output_add(VideoOutput *self, int frame, const uint8_t *pixels, const Piece *pieces, Error *error);

// Once it has every segment, makes the output and names it in the report. A file records the comment.
bool video_output_finish(VideoOutput *self, const char *comment, Error *error);
