// Paths, reading whole files, and writing files that appear only when they are whole.
#pragma once

#include "render/base/platform.h"

const char *path_name(const char *path);                          // what follows the last separator
const char *path_extension(const char *path);                     // from the name's last dot on, or ""
bool path_has_extension(const char *path, const char *extension); // such as ".png", in either case

// `path` may be `folder` itself.
bool path_join(char path[PATH_CAPACITY], const char *folder, const char *name, Error *error);

// Creates the folder and any missing parents.
bool folder_make(const char *path, Error *error);

// Names a user's folder and creates it.
bool folder_for_user(UserFolder folder, char path[PATH_CAPACITY], Error *error);

// Opens a file to read. One that is missing, unreadable or a folder is bad input.
FILE *file_open(const char *path, Error *error);

// The file's bytes and a terminating zero that `size` leaves out, to be released with free. A file of more
// than `limit` bytes is bad input.
char *file_read(const char *path, size_t limit, size_t *size, Error *error);

// Fails, with errno as the reason.
bool file_write_failed(const char *path, Error *error);

// Renames a file, but never over another: it adds "-2", "-3"... to the name, and updates `to`.
bool file_move_new(const char *from, char to[PATH_CAPACITY], Error *error);

// A whole Output in one call.
bool file_write(const char *path, const void *data, size_t size, Error *error);

// A file that is written beside its place and renamed when whole, so that a failure loses nothing.
typedef struct Output {
    FILE *stream;              // binary, seekable and readable
    char path[PATH_CAPACITY];  // where it will be
    char aside[PATH_CAPACITY]; // where it is meanwhile, with the same extension; "" once it has ended
} Output;

// A place that cannot hold the file (a missing folder, no permission, a device) is bad input.
bool output_open(Output *output, const char *path, Error *error);
bool output_write(Output *output, const void *data, size_t size, Error *error);

// Closes the stream, so that a library or another program can write to `aside` by name.
void output_hand_over(Output *output);

// Flushes the file to the disk and puts it in its place. It ends the output, even when it fails.
bool output_commit(Output *output, Error *error);

// The same, but by way of file_move_new, which may change `path`.
bool output_commit_new(Output *output, Error *error);

// Ends the output and deletes what was written. Harmless on one that is zeroed, failed to open or has ended.
void output_discard(Output *output);
