// What stills and videos have in common: the checks, the automatic choices, the devices and the work folder.
#pragma once

#include "render/export/worker_group.h"
#include "render/export/work_folder.h"

typedef struct Run {
    ExportRequest request; // with its defaults filled in
    const Progress *progress;
    ExportReport *report;
    double started_ms;

    Location location; // with the limit and the fit in use, once they are chosen
    char *location_text;
    WorkFolder folder;

    int workers_a_card;
    bool needs_fit;
    Crew *crew;           // NULL until the engine starts
    Reference *reference; // the same
} Run;

// Checks the request's numbers. Call run_end afterwards, whatever happened.
bool run_begin(Run *run, const ExportRequest *request, const Progress *progress, ExportReport *report,
               Error *error);

// Fails if no file can be written at the path, and leaves nothing there.
bool run_check_path(const char *path, Error *error);

// Settles the location and its text: as an earlier run in the work folder did, or by starting the engine.
// `settings` is for work_folder_open.
bool run_choose(Run *run, const char *settings, Error *error);

// Opens the devices and makes the reference, once.
bool run_start_engine(Run *run, Error *error);

// Closes them again. Harmless if they are not open.
void run_stop_engine(Run *run);

// The picture's scene, at the chosen limit.
Scene run_scene(const Run *run);

// Removes the work folder unless it will be needed again, frees the rest and returns `ok`.
bool run_end(Run *run, bool ok);
