#include "render/base/lock.h"

#include "render/base/win32/utf16.h"

#include <errno.h>
#include <stdlib.h>

#define DENIED_ATTEMPTS 20
#define DENIED_PAUSE_MS 25

// The lock is the file's sharing mode.
struct FileLock {
    HANDLE file;
    wchar_t path[PATH_CAPACITY];
};

// A file that is being deleted denies access for a moment.
static bool open_shared(FileLock *lock)
{
    for (int attempt = 1;; attempt++) {
        lock->file = CreateFileW(lock->path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_ALWAYS, 0, NULL);
        if (lock->file != INVALID_HANDLE_VALUE)
            return true;
        if (GetLastError() != ERROR_ACCESS_DENIED || attempt == DENIED_ATTEMPTS)
            return fail_with_last_error();
        Sleep(DENIED_PAUSE_MS);
    }
}

FileLock *file_lock_share(const char *path)
{
    FileLock *lock = malloc(sizeof *lock);
    if (lock && widen(path, lock->path, PATH_CAPACITY) && open_shared(lock))
        return lock;
    int cause = errno;
    free(lock);
    errno = cause;
    return NULL;
}

bool file_lock_leave(FileLock *lock)
{
    CloseHandle(lock->file);
    lock->file = CreateFileW(lock->path, GENERIC_READ | DELETE, 0, NULL, OPEN_EXISTING,
                             FILE_FLAG_DELETE_ON_CLOSE, NULL);
    return lock->file != INVALID_HANDLE_VALUE;
}

void file_lock_close(FileLock *lock)
{
    if (lock->file != INVALID_HANDLE_VALUE)
        CloseHandle(lock->file);
    free(lock);
}
