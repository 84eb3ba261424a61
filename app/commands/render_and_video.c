// The commands `render` and `video`.
#include "app/commands/commands.h"

#include "app/commands/json.h"
#include "app/commands/render_many.h"
#include "app/commands/video_tour.h"
#include "render/base/file.h"
#include "render/base/log.h"
#include "render/base/terminal.h"
#include "render/export/export.h"

#include <inttypes.h>

enum { DEFAULT_WIDTH = 1920, DEFAULT_HEIGHT = 1080, DEFAULT_SECONDS = 30, DEFAULT_FPS = 60 };

typedef bool Export(const ExportRequest *request, const Progress *progress, ExportReport *report,
                    Error *error);

// An EXR is only coloured again, unless an option asks for other samples than it holds.
static const char *raw_path_of(const Options *options)
{
    const LocationEdit *edit = &options->edit;
    bool needs_other_samples = edit->re || edit->im || edit->zoom || edit->iterations ||
                               edit->escape_radius || edit->rotate || edit->julia || edit->formula ||
                               edit->power || edit->seed || options->size.width || options->samples > 1;
    bool is_exr = options->file_count && path_has_extension(options->files[0], ".exr");
    return is_exr && !needs_other_samples ? options->files[0] : NULL;
}

static ExportRequest request_of(const Options *options, const Location *location)
{
    PictureSize size = options_size_or(options, DEFAULT_WIDTH, DEFAULT_HEIGHT);
    return (ExportRequest){.location = location,
                           .path = options->output,
                           .width = size.width,
                           .height = size.height,
                           .samples = options->samples,
                           .bits = options->bits,
                           .dpi = options->dpi,
                           .quality = options->quality,
                           .raw_path = raw_path_of(options),
                           .seconds = options->seconds,
                           .from_seconds = options->from,
                           .to_seconds = options->to,
                           .codec = options->codec,
                           .fps = options->fps ? options->fps : DEFAULT_FPS,
                           .crf = options->crf,
                           .devices = options->devices,
                           .fp64 = options->fp64,
                           .work_folder = options->work_dir,
                           .discard = options->discard};
}

static void print_report(const ExportReport *report)
{
    printf("{\"path\": ");
    json_print_string(report->path);
    if (report->encoder)
        printf(", \"encoder\": \"%s\"", report->encoder);
    printf(", \"frames\": %d, \"samples\": %" PRIu64 ", \"start_ms\": %.1f, \"prepare_ms\": %.1f, "
           "\"render_ms\": %.1f, \"peak_memory_bytes\": %" PRIu64 "}\n",
           report->frames, report->samples, report->start_ms, report->prepare_ms, report->render_ms,
           platform_peak_memory());
}

static bool run_request(Export *make, const ExportRequest *request, bool prints_report, Error *error)
{
    TerminalProgress terminal;
    Progress progress = terminal_progress_begin(&terminal);
    ExportReport report;
    bool ok = make(request, &progress, &report, error);
    terminal_progress_end();
    if (ok && prints_report)
        print_report(&report);
    if (!report.work_folder[0])
        return ok;
    if (ok) {
        log_notice("this shard is in %s; once all are, run the same command without --shard",
                   report.work_folder);
        return true;
    }
    Error cause = *error;
    return error_set(error, cause.kind, "%s; the same command resumes from %s", cause.text,
                     report.work_folder);
}

static bool render_one(const Options *options, Error *error)
{
    Location location;
    location_init(&location);
    ExportRequest request = request_of(options, &location);
    bool ok = (!options->shard || shard_parse(options->shard, &request.shard, error)) &&
              options_location(options, &location, error) &&
              run_request(export_still, &request, options->json || options->discard, error);
    location_clear(&location);
    return ok;
}

bool command_render(const Options *options, Error *error)
{
    return render_wants_folder(options) ? render_many(options, render_one, error)
                                        : render_one(options, error);
}

bool command_video(const Options *options, Error *error)
{
    Tour tour = {0};
    ExportRequest request = request_of(options, NULL);
    Field encoder = {"--encoder", options->encoder ? span_of(options->encoder) : (Span){0}, 0};
    int choice = ENCODER_AUTO;
    bool ok = (!options->shard || shard_parse(options->shard, &request.shard, error)) &&
              field_choice(encoder, encoder_choice_names, ENCODER_CHOICES, &choice, error) &&
              video_tour_of(options, &tour, error);
    request.tour = &tour;
    request.encoder = (EncoderChoice)choice;
    if (request.seconds == 0 &&
        (tour.count == 1 || options->file_count != 1 || !path_is_tour(options->files[0])))
        request.seconds = DEFAULT_SECONDS;
    ok = ok && run_request(export_video, &request, options->json || options->discard, error);
    tour_clear(&tour);
    return ok;
}
