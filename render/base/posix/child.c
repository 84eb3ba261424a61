#include "render/base/posix/child.h"

#include "render/base/child_failure.h"
#include "render/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRITE_POLL_MS = 20, EXIT_POLL_MS = 2 };

struct Child {
    pid_t id;  // also of its process group
    int pipe;  // our end
    FILE *log; // its stderr
    char name[64];
    ChildCancel cancel;
    bool is_cancelled;
};

static bool is_program_in(const char *folder, size_t length, const char *name, char path[PATH_CAPACITY])
{
    return length > 0 &&
           snprintf(path, PATH_CAPACITY, "%.*s/%s", (int)length, folder, name) < PATH_CAPACITY &&
           platform_path_facts(path).kind == PATH_FILE && access(path, X_OK) == 0;
}

bool platform_find_program(const char *name, char path[PATH_CAPACITY])
{
    char self[PATH_CAPACITY] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0 &&
        is_program_in(self, (size_t)(path_name(self) - self) - 1, name, path))
        return true;
    for (const char *folders = getenv("PATH"); folders && *folders;) {
        size_t length = strcspn(folders, ":");
        if (is_program_in(folders, length, name, path))
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

// The next two return 0 or an errno value, as posix_spawn does.

static int spawn_in_own_group(pid_t *id, const char *const *arguments,
                              const posix_spawn_file_actions_t *actions)
{
    posix_spawnattr_t attributes;
    int cause = posix_spawnattr_init(&attributes);
    if (cause)
        return cause;
    cause = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (!cause)
        cause = posix_spawn(id, arguments[0], actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

static int spawn(Child *child, const char *const *arguments, ChildPipe pipe, int their_end)
{
    int piped = pipe == CHILD_INPUT ? STDIN_FILENO : STDOUT_FILENO;
    int unused = pipe == CHILD_INPUT ? STDOUT_FILENO : STDIN_FILENO;
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_adddup2(&actions, their_end, piped);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, fileno(child->log), STDERR_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_addopen(&actions, unused, "/dev/null", O_RDWR, 0);
    if (!cause)
        cause = spawn_in_own_group(&child->id, arguments, &actions);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void child_free(Child *child)
{
    if (child->pipe >= 0)
        close(child->pipe);
    if (child->log)
        fclose(child->log);
    free(child);
}

Child *child_start(const char *const *arguments, ChildPipe pipe, Error *error)
{
    Child *child = malloc(sizeof *child);
    if (!child) {
        error_no_memory(error, arguments[0]);
        return NULL;
    }
    *child = (Child){.pipe = -1, .log = tmpfile()};
    SDL_strlcpy(child->name, path_name(arguments[0]), sizeof child->name);

    int ends[2]; // read, write
    int cause = 0;
    if (child->log && fcntl(fileno(child->log), F_SETFD, FD_CLOEXEC) == 0 && pipe2(ends, O_CLOEXEC) == 0) {
        int their_end = ends[pipe == CHILD_INPUT ? 0 : 1];
        child->pipe = ends[pipe == CHILD_INPUT ? 1 : 0];
        bool is_ready = pipe == CHILD_OUTPUT || fcntl(child->pipe, F_SETFL, O_NONBLOCK) == 0;
        cause = is_ready ? spawn(child, arguments, pipe, their_end) : errno;
        close(their_end);
        if (!cause)
            return child;
    }
    error_set(error, ERROR_RUNNING, "cannot start %s: %s", arguments[0], strerror(cause ? cause : errno));
    child_free(child);
    return NULL;
}

void child_allow_cancel(Child *child, ChildCancel cancel)
{
    child->cancel = cancel;
}

static bool is_cancelled(Child *child)
{
    if (!child->is_cancelled && child->cancel.is_wanted)
        child->is_cancelled = child->cancel.is_wanted(child->cancel.context);
    return child->is_cancelled;
}

static bool wait_for_room(Child *child)
{
    struct pollfd request = {.fd = child->pipe, .events = POLLOUT};
    return !is_cancelled(child) && (poll(&request, 1, WRITE_POLL_MS) >= 0 || errno == EINTR);
}

bool child_write(Child *child, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(child->pipe, (const char *)data + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if ((errno != EINTR && errno != EAGAIN) || !wait_for_room(child))
            return false;
    }
    return true;
}

size_t child_read(Child *child, void *data, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count = read(child->pipe, (char *)data + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            break;
    }
    return done;
}

bool child_has_output(const Child *child)
{
    struct pollfd request = {.fd = child->pipe, .events = POLLIN};
    return poll(&request, 1, 0) > 0;
}

static bool wait_for_exit(Child *child, int *status)
{
    for (;;) {
        if (is_cancelled(child))
            kill(-child->id, SIGKILL);
        pid_t ended = waitpid(child->id, status, child->cancel.is_wanted ? WNOHANG : 0);
        if (ended > 0 || (ended < 0 && errno != EINTR))
            return ended > 0;
        poll(NULL, 0, EXIT_POLL_MS);
    }
}

bool child_finish(Child *child, Error *error)
{
    close(child->pipe);
    child->pipe = -1;
    int status = 0;
    bool ok = true;
    if (!wait_for_exit(child, &status))
        ok = error_set(error, ERROR_RUNNING, "cannot wait for %s: %s", child->name, strerror(errno));
    else if (child->is_cancelled)
        ok = error_set(error, ERROR_CANCELLED, "cancelled");
    else if (WIFSIGNALED(status))
        ok = child_failure(child->name, "signal", WTERMSIG(status), child->log, error);
    else if (WEXITSTATUS(status) != 0)
        ok = child_failure(child->name, "exit code", WEXITSTATUS(status), child->log, error);
    child_free(child);
    return ok;
}

void child_kill(Child *child)
{
    if (!child)
        return;
    child->is_cancelled = true;
    Error expected;
    child_finish(child, &expected);
}
