// Exports that have begun and not finished, each in a folder of its own under "exports" in the settings
// folder.
//
// That holds the request, the location, any tour and the export's work folder, so an export can be resumed
// after a restart or a crash. These functions wait for the disk.
#pragma once

#include "render/export/background_export.h"

// A running export's record is saved again this often, which tells other instances to leave it alone.
enum { EXPORT_RECORD_REFRESH_SECONDS = 2, MOST_EXPORT_RECORDS = 8 };

// What a video shows. The last two have a tour.
typedef enum FilmKind { FILM_ZOOM, FILM_PACED_ZOOM, FILM_TOUR } FilmKind;

typedef struct ExportRecord {
    char name[64]; // of its folder; "" for an export that has none
    char path[PATH_CAPACITY];
    // As in ExportRequest. They are all ints, to be stored alike.
    int kind, width, height, samples, bits, seconds, fps, fp64, keep_existing;
    int dpi, crf;
    int codec; // one more than a Codec; 0 is the container's usual one
    int film;  // a FilmKind
    int is_running;
    int percent; // when it was last saved
} ExportRecord;

typedef struct ExportRecords {
    ExportRecord stopped[MOST_EXPORT_RECORDS]; // the newest first
    int count;
    bool some_are_running; // or were until a moment ago
} ExportRecords;

// Makes the folder and names it in the record. Numbered frames get a name that no earlier frames have.
bool export_record_create(ExportRecord *record, const Location *location, Error *error);

// These do nothing for a record whose film has no tour.
bool export_record_save_tour(const ExportRecord *record, const Tour *tour, Error *error);
bool export_record_load_tour(const ExportRecord *record, Tour *tour, Error *error);

bool export_record_save(const ExportRecord *record, Error *error);

// The location and the work folder, for the first run and for each later one. Fails if it is running
// elsewhere.
bool export_record_claim(ExportRecord *record, Location *location, char work_folder[PATH_CAPACITY],
                         Error *error);

// Deletes the folder and all in it.
bool export_record_remove(const ExportRecord *record, Error *error);

bool export_record_is_running_elsewhere(const ExportRecord *record);

// A record that cannot be read is left out, with a notice.
void export_records_list(ExportRecords *records);
