#include "app/commands/doctor/report.h"

#include "render/base/clock.h"
#include "render/base/log.h"

#include <stdarg.h>

#define TIME_LIMIT_MS 50e3

static bool has_time(void *context, const char *activity, double share)
{
    (void)activity, (void)share;
    const Report *report = context;
    return !platform_interrupted() && clock_ms() - report->began_ms < TIME_LIMIT_MS;
}

// Failed writes to the file show in ferror when it is closed.
static void add_notice(void *file, const char *text)
{
    fprintf(file, "  notice: %s\n", text);
}

bool report_open(Report *report, const char *path, Error *error)
{
    *report = (Report){.progress = {has_time, report}, .began_ms = clock_ms()};
    if (!output_open(&report->output, path, error))
        return false;
    platform_catch_interrupt();
    log_listen(add_notice, report->output.stream);
    return true;
}

static void print(Report *report, const char *before, const char *text)
{
    fprintf(report->output.stream, "%s%s\n", before, text);
    printf("%s%s\n", before, text);
    fflush(stdout); // so that a crash in a driver leaves the lines before it; main checks for failure
}

void report_heading(Report *report, const char *title)
{
    print(report, "\n", title);
}

void report_line(Report *report, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print(report, "  ", text);
}

void report_check(Report *report, const char *name, bool passed, const Error *failure)
{
    if (passed) {
        report->passed++;
        report_line(report, "ok        %s", name);
    } else if (failure->kind == ERROR_CANCELLED) {
        report->left_out++;
        report_line(report, "left out  %s: %s", name,
                    platform_interrupted() ? "cancelled" : "the time is up");
    } else {
        report->failed++;
        report_line(report, "FAILED    %s: %s", name, failure->text);
    }
}

bool report_close(Report *report, Error *error)
{
    report_heading(report, "Result");
    report_line(report, "%d passed, %d failed, %d left out, in %.0f s", report->passed, report->failed,
                report->left_out, (clock_ms() - report->began_ms) / 1e3);
    log_listen(NULL, NULL);
    if (!ferror(report->output.stream))
        return output_commit(&report->output, error);
    file_write_failed(report->output.path, error);
    output_discard(&report->output);
    return false;
}
