// What stills and videos have in common: the checks, the automatic choices, the devices and the work folder.
#pragma once

#include "render/export/work_folder.h"
#include "render/export/worker_group.h"

typedef struct ExportContext {
    ExportRequest request; // with its defaults filled in
    const Progress *progress;
    ExportReport *report;
    double started_ms;

    Location location; // with the limit and the fit in use, once they are chosen
    char *location_text;
    WorkFolder folder;

    int workers_a_card;
    bool needs_fit;
    WorkerGroup *worker_group; // NULL until the engine starts
    Reference *reference;      // the same
} ExportContext;

// Checks the request's numbers. Call export_context_end afterwards, whatever happened.
bool export_context_begin(ExportContext *self, const ExportRequest *request, const Progress *progress,
                          ExportReport *report, Error *error);

// Fails if no file can be written at the path, and leaves nothing there.
bool export_check_path(const char *path, Error *error);

// Settles the location and its text: as an earlier run in the work folder did, or by starting the engine.
// `settings` is for work_folder_open.
bool export_context_choose(ExportContext *self, const char *settings, Error *error);

bool export_context_open_devices(ExportContext *self, Error *error); // once

// Opens the devices and makes the location's reference, once.
bool export_context_start_engine(ExportContext *self, Error *error);

// Closes them again. Harmless if they are not open.
void export_context_stop_engine(ExportContext *self);

// The picture's scene, at the chosen limit.
Scene export_context_scene(const ExportContext *self);

// Removes the work folder unless it will be needed again, frees the rest and returns `ok`.
bool export_context_end(ExportContext *self, bool ok);
