// export_measure_sound, for a caller that has no export under way.
#include "render/export/export.h"
#include "render/export/video/encoding.h"

static bool is_cancelled(void *progress)
{
    Error unused;
    return !progress_report(progress, "reading the sound", 0, &unused);
}

bool export_measure_sound(const char *path, double *seconds, const Progress *progress, Error *error)
{
    char scratch[PATH_CAPACITY];
    Ffmpeg ffmpeg = {.cancel = {is_cancelled, (void *)progress}};
    return ffmpeg_find(&ffmpeg, error) && folder_for_user(FOLDER_TEMPORARY, scratch, error) &&
           path_join(scratch, scratch, "mandelscope-sound", error) &&
           encoding_measure_sound(&ffmpeg, path, scratch, seconds, error);
}
