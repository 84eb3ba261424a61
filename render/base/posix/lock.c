#include "render/base/lock.h"

#include "render/base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct FileLock {
    int descriptor;
    bool is_last;
    char path[PATH_CAPACITY];
};

// False if another holds the file, or deleted it after it was opened.
static bool take(const FileLock *lock, int kind)
{
    struct stat held, named;
    if (flock(lock->descriptor, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return false;
    return fstat(lock->descriptor, &held) == 0 && stat(lock->path, &named) == 0 &&
           held.st_ino == named.st_ino;
}

FileLock *file_lock_share(const char *path)
{
    FileLock *lock = calloc(1, sizeof *lock);
    if (!lock)
        return NULL;
    SDL_strlcpy(lock->path, path, sizeof lock->path);
    lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock->descriptor < 0 && errno == EACCES) // it may be another user's
        lock->descriptor = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock->descriptor >= 0 && take(lock, LOCK_SH))
        return lock;
    int cause = lock->descriptor < 0 ? errno : EBUSY;
    file_lock_close(lock);
    errno = cause;
    return NULL;
}

// Letting go first ensures that of two who leave together, one is the last.
bool file_lock_leave(FileLock *lock)
{
    flock(lock->descriptor, LOCK_UN);
    lock->is_last = take(lock, LOCK_EX);
    return lock->is_last;
}

void file_lock_close(FileLock *lock)
{
    if (lock->is_last)
        platform_remove(lock->path);
    if (lock->descriptor >= 0)
        close(lock->descriptor);
    free(lock);
}
