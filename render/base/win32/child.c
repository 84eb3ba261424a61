#include "render/base/win32/utf16.h"

#include "render/base/child_failure.h"
#include "render/base/file.h"

#include <SDL_atomic.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#undef ERROR_CANCELLED // Windows' own, which hides our ErrorKind

#define COMMAND_LINE_CAPACITY 32768 // Windows' own limit
#define PIPE_BYTES (1 << 20)
#define POLL_MS 20

struct Child {
    HANDLE process;
    HANDLE job;         // holds it and its own children, and ends them when closed, as it is if we are killed
    HANDLE pipe;        // our end
    HANDLE transferred; // the event of a read or write
    FILE *log;          // its stderr
    char name[64];
    ChildCancel cancel;
    bool is_cancelled;
};

// Not along the default path, which includes the current folder.
bool platform_find_program(const char *name, char path[PATH_CAPACITY])
{
    wchar_t wide_name[PATH_CAPACITY], own_folder[PATH_CAPACITY] = L"", found[PATH_CAPACITY];
    if (!widen(name, wide_name, PATH_CAPACITY))
        return false;
    wchar_t *last_separator =
        GetModuleFileNameW(NULL, own_folder, PATH_CAPACITY) ? wcsrchr(own_folder, L'\\') : NULL;
    if (last_separator)
        last_separator[1] = L'\0';
    const wchar_t *places[] = {own_folder, _wgetenv(L"PATH")};
    for (size_t i = 0; i < SDL_arraysize(places); i++) {
        if (!places[i] || !places[i][0])
            continue;
        DWORD length = SearchPathW(places[i], wide_name, L".exe", PATH_CAPACITY, found, NULL);
        if (length > 0 && length < PATH_CAPACITY)
            return narrow(found, path);
    }
    return false;
}

// Quotes as the C runtime unquotes: backslashes are doubled only before a quotation mark.
static char *append_quoted(char *end, const char *argument)
{
    *end++ = '"';
    for (size_t backslashes = 0;; argument++) {
        if (*argument == '"' || *argument == '\0') {
            size_t extra = backslashes + (*argument == '"');
            memset(end, '\\', extra);
            end += extra;
        }
        if (*argument == '\0')
            break;
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
        *end++ = *argument;
    }
    *end++ = '"';
    return end;
}

// Released with free.
static wchar_t *make_command_line(const char *const *arguments)
{
    size_t capacity = 1;
    for (size_t i = 0; arguments[i]; i++)
        capacity += 2 * strlen(arguments[i]) + 3;
    char *line = calloc(capacity, 1);
    wchar_t *wide = malloc(COMMAND_LINE_CAPACITY * sizeof *wide);
    char *end = line;
    for (size_t i = 0; line && arguments[i]; i++) {
        end = append_quoted(end, arguments[i]);
        *end++ = arguments[i + 1] ? ' ' : '\0';
    }
    bool ok = line && wide && widen(line, wide, COMMAND_LINE_CAPACITY);
    free(line);
    if (ok)
        return wide;
    free(wide);
    return NULL;
}

// An inheritable file that goes when its last handle is closed.
static FILE *open_log(void)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"log", 0, path)) {
        fail_with_last_error();
        return NULL;
    }
    int descriptor = _wopen(path, _O_RDWR | _O_BINARY | _O_TEMPORARY);
    FILE *log = descriptor < 0 ? NULL : _fdopen(descriptor, "r+b");
    if (descriptor >= 0 && !log)
        _close(descriptor);
    return log;
}

static bool create_job(Child *child)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    child->job = CreateJobObjectW(NULL, NULL);
    return (child->job &&
            SetInformationJobObject(child->job, JobObjectExtendedLimitInformation, &limits, sizeof limits)) ||
           fail_with_last_error();
}

// A process that may not join the job, under a host that forbids it, still runs.
static bool resume_in_job(const Child *child, HANDLE thread)
{
    AssignProcessToJobObject(child->job, child->process);
    bool ok = ResumeThread(thread) != (DWORD)-1 || fail_with_last_error();
    if (!ok)
        TerminateProcess(child->process, 1);
    CloseHandle(thread);
    return ok;
}

// The child inherits `handles` (stdin, stdout, stderr) and no others. It gets a hidden console of its own,
// which Ctrl-C does not reach.
static bool create_process(Child *child, wchar_t *command_line, HANDLE handles[3])
{
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = handles[0],
                                            .hStdOutput = handles[1],
                                            .hStdError = handles[2]}};
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    start.lpAttributeList = malloc(size);
    if (!start.lpAttributeList || !InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)) {
        free(start.lpAttributeList);
        return false;
    }
    PROCESS_INFORMATION process = {0};
    bool ok = (UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles,
                                         3 * sizeof handles[0], NULL, NULL) &&
               CreateProcessW(NULL, command_line, NULL, NULL, TRUE,
                              EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW | CREATE_SUSPENDED, NULL, NULL,
                              &start.StartupInfo, &process)) ||
              fail_with_last_error();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    free(start.lpAttributeList);
    child->process = process.hProcess;
    return ok && resume_in_job(child, process.hThread);
}

// The pipe has a name because only such a one can be waited on with a time limit. Returns the child's end.
static HANDLE create_pipe(Child *child, ChildPipe pipe, SECURITY_ATTRIBUTES *inherited)
{
    static SDL_atomic_t count;
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\mandelscope-%u-%d", (unsigned)platform_process_id(),
             SDL_AtomicAdd(&count, 1));
    DWORD direction = pipe == CHILD_INPUT ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND;
    child->transferred = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (!child->transferred)
        return INVALID_HANDLE_VALUE;
    HANDLE ours = CreateNamedPipeA(name, direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                   PIPE_TYPE_BYTE, 1, PIPE_BYTES, PIPE_BYTES, 0, NULL);
    if (ours == INVALID_HANDLE_VALUE)
        return INVALID_HANDLE_VALUE;
    child->pipe = ours;
    DWORD access = pipe == CHILD_INPUT ? GENERIC_READ : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
    return CreateFileA(name, access, 0, inherited, OPEN_EXISTING, 0, NULL);
}

static bool spawn(Child *child, wchar_t *command_line, ChildPipe pipe)
{
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    HANDLE their_end = create_pipe(child, pipe, &inherited);
    if (their_end == INVALID_HANDLE_VALUE)
        return fail_with_last_error();
    HANDLE nothing = CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                 &inherited, OPEN_EXISTING, 0, NULL);
    HANDLE handles[3] = {nothing, nothing, (HANDLE)_get_osfhandle(_fileno(child->log))};
    handles[pipe == CHILD_INPUT ? 0 : 1] = their_end;
    bool ok = nothing != INVALID_HANDLE_VALUE ? create_process(child, command_line, handles)
                                              : fail_with_last_error();
    CloseHandle(their_end);
    if (nothing != INVALID_HANDLE_VALUE)
        CloseHandle(nothing);
    return ok;
}

static void child_free(Child *child)
{
    HANDLE handles[] = {child->pipe, child->transferred, child->process, child->job};
    for (size_t i = 0; i < SDL_arraysize(handles); i++)
        if (handles[i])
            CloseHandle(handles[i]);
    if (child->log)
        fclose(child->log);
    free(child);
}

Child *child_start(const char *const *arguments, ChildPipe pipe, Error *error)
{
    Child *child = calloc(1, sizeof *child);
    if (!child) {
        error_no_memory(error, arguments[0]);
        return NULL;
    }
    SDL_strlcpy(child->name, path_name(arguments[0]), sizeof child->name);
    child->log = open_log();
    wchar_t *command_line = child->log ? make_command_line(arguments) : NULL;
    bool ok = (command_line && create_job(child) && spawn(child, command_line, pipe)) ||
              error_set(error, ERROR_RUNNING, "cannot start %s: %s", arguments[0], strerror(errno));
    free(command_line);
    if (ok)
        return child;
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

// False on a cancel.
static bool wait_for(Child *child, HANDLE object)
{
    while (!is_cancelled(child))
        if (WaitForSingleObject(object, child->cancel.is_wanted ? POLL_MS : INFINITE) != WAIT_TIMEOUT)
            return true;
    return false;
}

// `result` is that of the ReadFile or WriteFile which began the transfer.
static bool finish_transfer(Child *child, BOOL result, OVERLAPPED *transfer, DWORD *count)
{
    if (!result && GetLastError() != ERROR_IO_PENDING)
        return false;
    if (!result && !wait_for(child, child->transferred))
        CancelIoEx(child->pipe, transfer);
    return GetOverlappedResult(child->pipe, transfer, count, TRUE) && !child->is_cancelled;
}

bool child_write(Child *child, const void *data, size_t size)
{
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        OVERLAPPED transfer = {.hEvent = child->transferred};
        BOOL result = WriteFile(child->pipe, (const char *)data + done,
                                (DWORD)SDL_min(size - done, PIPE_BYTES), NULL, &transfer);
        if (!finish_transfer(child, result, &transfer, &count))
            return false;
    }
    return true;
}

size_t child_read(Child *child, void *data, size_t size)
{
    size_t done = 0;
    for (DWORD count = 0; done < size; done += count) {
        OVERLAPPED transfer = {.hEvent = child->transferred};
        BOOL result = ReadFile(child->pipe, (char *)data + done, (DWORD)SDL_min(size - done, PIPE_BYTES),
                               NULL, &transfer);
        if (!finish_transfer(child, result, &transfer, &count))
            break;
    }
    return done;
}

// Waits for the whole job, since a launcher's child may hold the file that the caller is about to delete.
static void terminate(const Child *child)
{
    TerminateProcess(child->process, 1);
    bool is_ending = TerminateJobObject(child->job, 1);
    WaitForSingleObject(child->process, INFINITE);
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION facts;
    while (is_ending &&
           QueryInformationJobObject(child->job, JobObjectBasicAccountingInformation, &facts, sizeof facts,
                                     NULL) &&
           facts.ActiveProcesses > 0)
        Sleep(1);
}

bool child_finish(Child *child, Error *error)
{
    CloseHandle(child->pipe);
    child->pipe = NULL;
    DWORD code = 0;
    bool ok = true;
    if (!wait_for(child, child->process)) {
        terminate(child);
        ok = error_set(error, ERROR_CANCELLED, "cancelled");
    } else if (!GetExitCodeProcess(child->process, &code)) {
        ok = error_set(error, ERROR_RUNNING, "cannot wait for %s", child->name);
    } else if (code != 0) {
        ok = child_failure(child->name, "exit code", (int)code, child->log, error);
    }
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
