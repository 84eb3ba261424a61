// The folder where an export keeps its finished parts, so that it can resume and shards can share it.
//
// REQUEST.txt holds the automatic choices that the first run made, and KEY-NUMBER.part is a part. REQUEST is
// a hash of everything asked for, and KEY of that and the choices. So parts of different exports never mix,
// and each file appears only when whole. Equal exports all hold REQUEST.lock, and only the last to end
// deletes their files.
#pragma once

#include "render/base/file.h"
#include "render/base/lock.h"
#include "render/export/export.h"
#include "render/formats/encoded_piece.h"

typedef struct WorkFolder {
    char path[PATH_CAPACITY];
    uint64_t request, key;
    const char *choices;
    double long_at_ms;
    FileLock *lock; // NULL until the folder is needed
    bool is_kept;   // parts go here, and stay after a failure
    bool is_used;   // this run has made the folder or found it
} WorkFolder;

bool work_folder_exists(const ExportRequest *request);

// What a location's text leaves unsaid, since it holds only the path of a texture: a line that tells the
// image from an edited one. It is "" where no image is read.
typedef struct TextureMark {
    char text[24];
} TextureMark;
TextureMark work_folder_texture_mark(const Colouring *colouring);

// `settings` is a line that tells this kind of output from all others.
bool work_folder_open(WorkFolder *folder, const ExportRequest *request, const char *settings, Error *error);

// The text of an earlier run's choices, which the caller frees. NULL if there is none that can be read.
char *work_folder_read_choices(const WorkFolder *folder);

// Takes the limit and the colours' fit that an earlier run of a still chose. False if there was none.
bool work_folder_recall(const WorkFolder *folder, Location *location);

// Names the parts after the text of the choices, which must outlive the folder.
void work_folder_choose(WorkFolder *folder, const char *choices);

// Creates the folder and records the choices, once.
bool work_folder_make(WorkFolder *folder, Error *error);

// Whether the parts are kept. That starts once the export has proved long.
bool work_folder_keeps(WorkFolder *folder);

bool work_folder_part_path(const WorkFolder *folder, int part, char path[PATH_CAPACITY], Error *error);

// As output_commit, for a file in the folder, which an equal export may have made too.
bool work_folder_commit(Output *output, Error *error);

// A part that holds encoded pieces. Loading fails on one that is missing or damaged.
bool work_folder_store(WorkFolder *folder, int part, const Piece *pieces, int count, Error *error);
bool work_folder_load(const WorkFolder *folder, int part, Piece *pieces, int count, Error *error);

// Says, if there are any, how many of the parts that this run answers for were finished already.
void work_folder_tell_found(const WorkFolder *folder, int found, int all);

// With `is_spent`, and unless an equal export still runs, deletes this export's files, and the folder if that
// empties it.
void work_folder_close(WorkFolder *folder, bool is_spent);
