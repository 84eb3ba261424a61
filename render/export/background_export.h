// An export that runs in the background, for the window. Only export_job_finish ever waits.
#pragma once

#include "render/export/export.h"

typedef struct ExportJob ExportJob;

typedef enum ExportKind { EXPORT_STILL, EXPORT_VIDEO } ExportKind;

typedef struct ExportStatus {
    const char *activity; // a string literal
    double share;         // of the activity, from 0 to 1
    double seconds_left;  // in the activity; negative until it can be told
    bool is_done;         // export_job_finish would return at once
} ExportStatus;

// Copies the request and all that it points at but the codec's name. To match the window, pass the limit and
// the fitted colouring in use. Even a bad request is reported by export_job_finish.
ExportJob *export_job_start(ExportKind kind, const ExportRequest *request, Error *error);

// The time left is judged from earlier calls.
ExportStatus export_job_status(ExportJob *job);

// Asks the job to stop. It then ends soon, with ERROR_CANCELLED.
void export_job_cancel(ExportJob *job);

// Waits, and frees the job.
bool export_job_finish(ExportJob *job, ExportReport *report, Error *error);
