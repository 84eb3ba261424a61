#include "render/export/video/encoding.h"

#include "render/base/log.h"
#include "render/export/video/overlay.h"

#include <string.h>

enum { SOUND_RATE = 1000 }; // at which a sound is decoded to be measured

static void add_escaped(Builder *out, const char *text, const char *special, const char *escape)
{
    while (*text) {
        size_t plain = strcspn(text, special);
        builder_add_span(out, (Span){text, plain});
        text += plain;
        if (*text)
            builder_add(out, "%s%c", escape, *text++);
    }
}

bool encoding_measure_sound(Ffmpeg *ffmpeg, const char *sound, const char *scratch, double *seconds,
                            Error *error)
{
    FILE *file = file_open(sound, error);
    if (!file)
        return false;
    fclose(file);
    if (!ffmpeg_prepare(ffmpeg, scratch, error))
        return false;
    ffmpeg_add_input(ffmpeg, sound);
    ffmpeg_add(ffmpeg, "-map 0:a:0 -ac 1 -ar %d -t %.0f -f u8", SOUND_RATE, TOUR_MAX_SECONDS);
    bool has_started = ffmpeg_start(ffmpeg, error);
    bool ok = has_started && ffmpeg_finish(ffmpeg, error);
    *seconds = (double)platform_path_facts(ffmpeg->output.aside).size / SOUND_RATE;
    ffmpeg_abort(ffmpeg);
    if (ok || !has_started || error->kind != ERROR_RUNNING)
        return ok;
    Error cause = *error;
    return error_set(error, ERROR_BAD_INPUT, "%s holds no sound that can be read (%s)", sound, cause.text);
}

static bool is_rgb(const Encoding *self)
{
    return self->format.codec == CODEC_FFV1;
}

// The path is escaped twice: for the graph of filters, and for the filter's options.
static bool add_overlay(Encoding *self, int first, int end, Builder *filters, Error *error)
{
    if (!ffmpeg_attach(&self->ffmpeg, overlay_script(self->film, first, end, error), error))
        return false;
    builder_add(filters, "setpts=(N+0.5)/TB,ass=filename=");
    add_escaped(filters, self->ffmpeg.attachment.aside, "\\':[],;= \t", "\\\\\\");
    builder_add(filters, ",setpts=N,");
    return true;
}

// ffmpeg 7.1 and later take the colour tags from the frames, and earlier ones from the options.
static bool add_filters(Encoding *self, int first, int end, Error *error)
{
    const char *range = is_rgb(self) ? "pc" : "tv";
    const char *pixels = video_format_pixels(&self->format);
    Builder filters = {0};
    // Text is drawn on planes of colour, so NVENC's layout for 10 bits comes after it.
    builder_add(&filters, "scale=out_color_matrix=bt709:out_range=%s,format=%s,", range,
                strcmp(pixels, "p010le") == 0 ? "yuv420p10le" : pixels);
    bool ok = !overlay_is_wanted(&self->film->tour) || add_overlay(self, first, end, &filters, error);
    builder_add(
        &filters,
        "scale,format=%s,setparams=range=%s:colorspace=%s:color_primaries=bt709:color_trc=iec61966-2-1",
        pixels, range, is_rgb(self) ? "gbr" : "bt709");
    char *text = builder_finish(&filters, error);
    if (text) {
        ffmpeg_add(&self->ffmpeg, "-vf");
        ffmpeg_add_one(&self->ffmpeg, text);
    }
    free(text);
    // The plus makes an encoder that lacks the layout fail, rather than take another.
    ffmpeg_add(&self->ffmpeg,
               "-pix_fmt +%s -color_range %s -colorspace %s -color_primaries bt709 -color_trc iec61966-2-1",
               pixels, range, is_rgb(self) ? "rgb" : "bt709");
    return ok && text;
}

static void add_frames_input(Encoding *self)
{
    const Film *film = self->film;
    ffmpeg_add(&self->ffmpeg, "-f rawvideo -pixel_format %s -video_size %dx%d -framerate %d -i pipe:0",
               self->format.bits > 8 ? "rgb48be" : "rgb24", film->width, film->height, film->fps);
}

static bool add_encoder(Encoding *self, int first, int end, Error *error)
{
    const VideoEncoder *encoder = self->format.encoder;
    ffmpeg_add(&self->ffmpeg, "-r %d -c:v %s %s", self->film->fps, encoder->name, encoder->options);
    if (encoder->quality_option)
        ffmpeg_add(&self->ffmpeg, "%s %d", encoder->quality_option,
                   self->crf * encoder->worst_quality / VIDEO_MAX_CRF);
    return add_filters(self, first, end, error);
}

// With a clock that ticks once a frame, every frame lies exactly in its place.
static void add_muxer(Encoding *self, const Container *container, bool is_final)
{
    if (strcmp(container->muxer, "mp4") == 0 || strcmp(container->muxer, "mov") == 0)
        ffmpeg_add(&self->ffmpeg, "-video_track_timescale %d -movflags +write_colr%s %s", self->film->fps,
                   is_final ? "+faststart" : "", self->format.codec == CODEC_HEVC ? "-tag:v hvc1" : "");
    ffmpeg_add(&self->ffmpeg, "-fflags +bitexact -f %s", container->muxer);
}

// The sound is the second input. It is padded with silence, fades as the picture does, and is cut to the
// frames.
static void add_sound(Encoding *self, int first, int end)
{
    const Film *film = self->film;
    const Tour *tour = &film->tour;
    if (!tour->audio[0])
        return;
    double length = (double)film->frames / film->fps;
    double fade_out = fmin(fmax(tour->fade_out, 0.01), length);
    ffmpeg_add(&self->ffmpeg,
               "-map 0:v -map 1:a:0 -af asetpts=N/SR/TB,apad,afade=in:d=%.3f,afade=out:st=%.3f:d=%.3f,"
               "atrim=%.6f:%.6f,asetpts=N/SR/TB %s",
               fmax(tour->fade_in, 0.001), length - fade_out, fade_out, (double)first / film->fps,
               (double)end / film->fps, self->format.container->audio_options);
}

static bool try_encoder(Encoding *self, const char *path, Error *error)
{
    const Film *film = self->film;
    Ffmpeg *ffmpeg = &self->ffmpeg;
    size_t row_bytes = (size_t)film->width * (self->format.bits > 8 ? 6 : 3);
    uint8_t *row = calloc(1, row_bytes);
    if (!row)
        return error_no_memory(error, "a frame");
    bool ok = ffmpeg_prepare(ffmpeg, path, error);
    add_frames_input(self);
    if (film->tour.audio[0])
        ffmpeg_add_input(ffmpeg, film->tour.audio);
    add_sound(self, 0, 1);
    ok = ok && add_encoder(self, 0, 1, error);
    add_muxer(self, self->format.container, false);
    ok = ok && ffmpeg_start(ffmpeg, error);
    for (int y = 0; ok && y < film->height; y++)
        ok = ffmpeg_write(ffmpeg, row, row_bytes, error);
    ok = ok && ffmpeg_finish(ffmpeg, error);
    ffmpeg_abort(ffmpeg);
    free(row);
    return ok;
}

bool encoding_choose_encoder(Encoding *self, EncoderChoice choice, bool has_card, const char *path,
                             Error *error)
{
    VideoFormat *format = &self->format;
    const VideoEncoder *required = format->encoder;
    char tried[64] = "";
    for (const VideoEncoder *encoder = NULL; (encoder = video_format_next_encoder(format, encoder));) {
        bool is_allowed = choice == ENCODER_AUTO || encoder->is_nvenc == (choice == ENCODER_NVENC);
        if (required ? encoder != required : !is_allowed)
            continue;
        format->encoder = encoder;
        bool follows_nvenc = strstr(tried, "nvenc") != NULL;
        if (try_encoder(self, path, error)) {
            if (follows_nvenc && has_card)
                log_notice("NVENC cannot encode this video, so %s does; --encoder nvenc says why",
                           encoder->name);
            return true;
        }
        if (error->kind != ERROR_RUNNING)
            return false;
        SDL_strlcat(tried, *tried ? " or " : "", sizeof tried);
        SDL_strlcat(tried, encoder->name, sizeof tried);
    }
    if (!*tried)
        return error_set(error, ERROR_BAD_INPUT, "NVENC has no encoder for %s", codec_names[format->codec]);
    Error cause = *error;
    return error_set(error, ERROR_RUNNING, "cannot encode %s with %s%s: %s", codec_names[format->codec],
                     tried, required ? ", which made the finished parts" : "", cause.text);
}

bool encoding_begin_segment(Encoding *self, int first, int end, const char *path, Error *error)
{
    if (!ffmpeg_prepare(&self->ffmpeg, path, error))
        return false;
    add_frames_input(self);
    if (!add_encoder(self, first, end, error))
        return false;
    add_muxer(self, video_format_segments(&self->format), false);
    return ffmpeg_start(&self->ffmpeg, error);
}

// A deep location is too long for a command line.
static bool add_metadata(Encoding *self, const char *comment, Error *error)
{
    Builder text = {0};
    builder_add(&text, ";FFMETADATA1\ncomment=");
    add_escaped(&text, comment, "=;#\\\r\n", "\\");
    builder_add(&text, "\n");
    if (!ffmpeg_attach(&self->ffmpeg, builder_finish(&text, error), error))
        return false;
    ffmpeg_add(&self->ffmpeg, "-f ffmetadata");
    ffmpeg_add_input(&self->ffmpeg, self->ffmpeg.attachment.aside);
    ffmpeg_add(&self->ffmpeg, "-map_chapters -1 -map_metadata %d", self->film->tour.audio[0] ? 2 : 1);
    return true;
}

bool encoding_begin_joining(Encoding *self, int first, int end, const char *comment, const char *path,
                            Error *error)
{
    Ffmpeg *ffmpeg = &self->ffmpeg;
    if (!ffmpeg_prepare(ffmpeg, path, error))
        return false;
    ffmpeg_add(ffmpeg, "-f concat -safe 0 -auto_convert 0 -protocol_whitelist file,pipe -i pipe:0");
    if (self->film->tour.audio[0])
        ffmpeg_add_input(ffmpeg, self->film->tour.audio);
    if (!add_metadata(self, comment, error))
        return false;
    add_sound(self, first, end);
    ffmpeg_add(ffmpeg, "-c:v copy -r %d", self->film->fps);
    add_muxer(self, self->format.container, true);
    return ffmpeg_start(ffmpeg, error);
}

bool encoding_join_segment(Encoding *self, const char *path, int frames, Error *error)
{
    Builder entry = {0};
    builder_add(&entry, "file file:");
    add_escaped(&entry, path, "\\' \t", "\\");
    builder_add(&entry, "\nduration %.6f\n", (double)frames / self->film->fps);
    char *text = builder_finish(&entry, error);
    bool ok = text && ffmpeg_write(&self->ffmpeg, text, strlen(text), error);
    free(text);
    return ok;
}
