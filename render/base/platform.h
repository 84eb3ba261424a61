// Everything that differs between POSIX and Windows. No other code calls either.
//
// Paths are UTF-8, and '/' separates folders on both systems. A function with no Error parameter reports
// the cause of a failure in errno, on Windows too. file.h builds the usual operations on these.
#pragma once

#include "render/base/error.h"

#include <stdint.h>
#include <stdio.h>
#include <time.h>

#define PATH_CAPACITY 4096 // bytes in a path buffer, with the terminator

// The process

// Call first in main. A closed pipe or a file size limit then fails the write instead of ending the
// process. On Windows the console shows UTF-8, and short waits take 1 ms instead of 16.
void platform_start(void);

// Call before opening the window. Closes a Windows console that exists only for this process, as after a
// double-click.
void platform_leave_console(void);

// From now on Ctrl-C, SIGTERM and SIGHUP only raise a flag. A second Ctrl-C ends the process.
void platform_catch_interrupt(void);
bool platform_interrupted(void);

bool platform_is_terminal(FILE *stream);
void platform_debug_output(const char *text); // to Visual Studio's Output window; does nothing elsewhere
uint32_t platform_process_id(void);
int platform_cpu_count(void); // the cores that this process may use, by its affinity and quota; at least 1
uint64_t platform_physical_memory(void); // bytes, within a container's or job's limit; 0 if unknown
uint64_t platform_held_memory(void);     // the bytes that this process holds now; 0 if unknown
uint64_t platform_peak_memory(void);     // the most bytes that this process has held; 0 if unknown
bool platform_local_time(time_t when, struct tm *local);

// Files

typedef enum PathKind { PATH_MISSING, PATH_FILE, PATH_FOLDER, PATH_OTHER } PathKind;

typedef struct PathFacts {
    PathKind kind;    // links are followed; PATH_OTHER is a device or a pipe
    uint64_t size;    // of a file
    int64_t modified; // seconds since 1970
} PathFacts;

PathFacts platform_path_facts(const char *path);

bool platform_full_path(const char *path, char full[PATH_CAPACITY]); // from the root; it need not exist

FILE *platform_open(const char *path, const char *mode); // fopen; child processes do not inherit the file
FILE *platform_create(const char *path);                 // as "w+b", but fails with EEXIST if it exists
bool platform_seek(FILE *file, uint64_t offset);
bool platform_flush(FILE *file);       // all the way to the disk
void platform_start_flush(FILE *file); // sets the disk going, so that a later flush is short
bool platform_replace(const char *from, const char *to); // renames in one step, over any file at `to`
bool platform_remove(const char *path);                  // a file or an empty folder
bool platform_make_folder(const char *path);             // one level; succeeds if it is there already

// Calls `visit` with the name of each entry but "." and "..", in no order, until it returns false.
bool platform_list_folder(const char *path, bool (*visit)(void *context, const char *name), void *context);

typedef enum UserFolder {
    FOLDER_SETTINGS,  // $XDG_CONFIG_HOME/mandelscope, or AppData/Roaming/Mandelscope
    FOLDER_PICTURES,  // Mandelscope in the user's Pictures folder
    FOLDER_CACHE,     // $XDG_CACHE_HOME/mandelscope, or AppData/Local/Mandelscope
    FOLDER_TEMPORARY, // the system's
} UserFolder;

// Names the folder and does not create it. MANDELSCOPE_SETTINGS_DIR and MANDELSCOPE_CACHE_DIR in the
// environment override theirs.
bool platform_user_folder(UserFolder folder, char path[PATH_CAPACITY]);

// Child processes

// Looks for a program, named without ".exe", beside this one and then along PATH.
bool platform_find_program(const char *name, char path[PATH_CAPACITY]);

typedef struct Child Child;

typedef enum ChildPipe {
    CHILD_INPUT,  // we write its standard input
    CHILD_OUTPUT, // we read its standard output
} ChildPipe;

// Runs `arguments` (ending with NULL; the first is the program's path) with no shell. Ctrl-C does not reach
// the child. What it prints on stderr is kept for child_finish.
Child *child_start(const char *const *arguments, ChildPipe pipe, Error *error);

// Says whether to stop waiting for a child. It is asked on the waiting thread, many times a second.
typedef struct ChildCancel {
    bool (*is_wanted)(void *context); // NULL waits for ever
    void *context;
} ChildCancel;

// Lets child_write and child_finish give up. The latter then kills the child, and fails as cancelled.
void child_allow_cancel(Child *child, ChildCancel cancel);

// False when the child has stopped reading, or on a cancel; child_finish then says why.
bool child_write(Child *child, const void *data, size_t size);

// Waits for `size` bytes, and returns fewer only at the end of the output.
size_t child_read(Child *child, void *data, size_t size);

// Closes the pipe, waits and frees. An exit code other than 0 is an error that quotes the child's stderr.
bool child_finish(Child *child, Error *error);

// Ends it and its own children at once, waits and frees. Accepts NULL.
void child_kill(Child *child);

// The clipboard

typedef struct ClipboardPicture {
    const uint8_t *rgba; // bottom row first; the alpha is ignored
    int width, height;
    const void *png; // the same picture
    size_t png_size;
} ClipboardPicture;

// May wait for another program. Fails, naming the cure, on Linux without xclip or wl-copy.
bool platform_copy_picture(const ClipboardPicture *picture, Error *error);

// Native file dialogs. They never block, so the window keeps drawing.

typedef enum DialogKind { DIALOG_OPEN, DIALOG_SAVE } DialogKind; // saving asks before replacing a file

typedef struct DialogRequest {
    DialogKind kind;
    const char *title;
    const char *start;       // a suggested path, or a folder ending in '/'; may be NULL
    const char *filter_name; // such as "Locations"; NULL offers all files only
    const char *patterns;    // such as "*.kfr *.png"
} DialogRequest;

typedef struct Dialog Dialog;
typedef enum DialogState { DIALOG_WAITING, DIALOG_CHOSEN, DIALOG_CANCELLED } DialogState;

// Fails, naming the cure, where there is no dialog to show: Linux without zenity.
Dialog *dialog_open(const DialogRequest *request, Error *error);
DialogState dialog_poll(Dialog *dialog, char path[PATH_CAPACITY]); // fills `path` when chosen
void dialog_close(Dialog *dialog);                                 // in any state; accepts NULL
