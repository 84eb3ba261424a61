// A lock on a file, which tells the last of several users that the others have gone. It ends with its
// process, however that ends. On a file system without locks, every user is taken for the last.
#pragma once

#include <stdbool.h>

typedef struct FileLock FileLock;

// Joins the users, and creates the file if need be. NULL with errno on failure: EBUSY while the last user is
// leaving, or ENOENT if the folder is missing.
FileLock *file_lock_share(const char *path);

// Leaves the users. True if there is no other: none can then join until the lock is closed.
bool file_lock_leave(FileLock *lock);

// Frees the lock. The last user's also deletes the file.
void file_lock_close(FileLock *lock);
