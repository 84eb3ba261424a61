// Pictures and videos of any size, rendered on every device and streamed to files.
#pragma once

#include "render/base/platform.h"
#include "render/base/progress.h"
#include "render/device/device_list.h"
#include "render/export/shard.h"
#include "render/export/video/video_format.h"
#include "render/tour/tour.h"

enum { EXPORT_MAX_SAMPLES = 4096, EXPORT_MAX_DPI = 65535, EXPORT_DEFAULT_QUALITY = 95 };
enum { VIDEO_MAX_FPS = 1000, VIDEO_MAX_FRAMES = 10000000, VIDEO_MAX_DIAGONAL = 20000 };

typedef struct ExportRequest {
    // An automatic limit and an unfitted colouring are chosen from a survey of the picture.
    const Location *location;
    // A still is a .png, .jpg, .exr or .npy. A video is an .mp4, .mkv, .mov or .webm, or a .png whose
    // name its frames are numbered after.
    const char *path;
    int width, height;
    int samples; // for a pixel; 0 is 1 for a still, and automatic for a video
    int bits;    // of a channel: 8, 16 or for a video 10; 0 is the least
    int dpi;     // that a still records; 0 is none
    int quality; // of a JPEG, 1 to 100; 0 is EXPORT_DEFAULT_QUALITY

    // An .exr whose raw channels a still is coloured from, at that file's size and with no iterating.
    const char *raw_path;

    // A video's keyframes, in place of the location. A video of only one place is a zoom from the home view.
    const Tour *tour;
    double seconds;                  // a video's length; 0 is the tour's own
    double from_seconds, to_seconds; // the part of it to make; the latter is 0 for the end
    const char *codec;               // one of codec_names; NULL is the container's usual one
    EncoderChoice encoder;
    int fps;
    int crf; // the constant rate factor, 1 (best) to 51; 0 is 18

    DeviceList devices; // none is every card, and the CPU once no card is left
    Fp64Mode fp64;

    // Where finished parts are kept from the start. NULL is the path plus ".parts", which only shards and
    // long exports use.
    const char *work_folder;
    Shard shard;
    double long_seconds; // an export is long after this time; 0 is a minute

    bool discard;       // brings the pixels to host memory and writes nothing, for timing
    bool keep_existing; // adds -2, -3... to the name rather than replace a file or earlier frames
    bool in_background; // leaves time on the cards and the processor for a window
    int band_rows;      // of a still, a multiple of 64; 0 suits the width. It changes no pixel.
} ExportRequest;

typedef struct ExportReport {
    char path[PATH_CAPACITY];        // of the file written, or of the first frame; "" if there is none
    char work_folder[PATH_CAPACITY]; // where parts were left for another run; "" if none were
    const char *encoder;             // ffmpeg's name for it, or NULL
    int frames;                      // made in this run
    uint64_t samples;                // started in this run
    double start_ms;                 // opening the devices
    double prepare_ms;               // the reference, its table and the surveys
    double render_ms;                // from then until the output was whole
} ExportReport;

// After a failure or a cancel, an earlier file at the path is as it was. `progress` may be NULL.
bool export_still(const ExportRequest *request, const Progress *progress, ExportReport *report, Error *error);

bool export_video(const ExportRequest *request, const Progress *progress, ExportReport *report, Error *error);

// The length of a soundtrack, as a video would be fitted to it.
bool export_measure_sound(const char *path, double *seconds, const Progress *progress, Error *error);
