#include "render/base/win32/wide.h"

#include "render/base/child_failure.h"
#include "render/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND_LINE_CAPACITY 32768 // Windows' own limit
#define PIPE_BYTES (1 << 20)

struct Child {
    HANDLE process;
    HANDLE pipe; // our end
    FILE *log;   // its stderr
    char name[64];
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
    bool ok =
        (UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles,
                                   3 * sizeof handles[0], NULL, NULL) &&
         CreateProcessW(NULL, command_line, NULL, NULL, TRUE, EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW,
                        NULL, NULL, &start.StartupInfo, &process)) ||
        fail_with_last_error();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    free(start.lpAttributeList);
    if (ok)
        CloseHandle(process.hThread);
    child->process = process.hProcess;
    return ok;
}

static bool spawn(Child *child, wchar_t *command_line, ChildPipe pipe)
{
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    HANDLE ends[2]; // read, write
    if (!CreatePipe(&ends[0], &ends[1], &inherited, PIPE_BYTES))
        return fail_with_last_error();
    int piped = pipe == CHILD_INPUT ? 0 : 1;
    child->pipe = ends[1 - piped];
    HANDLE nothing = CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                 &inherited, OPEN_EXISTING, 0, NULL);
    HANDLE handles[3] = {nothing, nothing, (HANDLE)_get_osfhandle(_fileno(child->log))};
    handles[piped] = ends[piped];
    bool ok = nothing != INVALID_HANDLE_VALUE ? create_process(child, command_line, handles)
                                              : fail_with_last_error();
    CloseHandle(ends[piped]);
    if (nothing != INVALID_HANDLE_VALUE)
        CloseHandle(nothing);
    return ok;
}

static void child_free(Child *child)
{
    if (child->pipe)
        CloseHandle(child->pipe);
    if (child->process)
        CloseHandle(child->process);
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
    bool ok = (command_line && spawn(child, command_line, pipe)) ||
              error_set(error, ERROR_RUNNING, "cannot start %s: %s", arguments[0], strerror(errno));
    free(command_line);
    if (ok)
        return child;
    child_free(child);
    return NULL;
}

bool child_write(Child *child, const void *data, size_t size)
{
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count)
        if (!WriteFile(child->pipe, (const char *)data + done, (DWORD)SDL_min(size - done, PIPE_BYTES),
                       &count, NULL))
            return false;
    return true;
}

size_t child_read(Child *child, void *data, size_t size)
{
    size_t done = 0;
    DWORD count = 0;
    while (done < size &&
           ReadFile(child->pipe, (char *)data + done, (DWORD)SDL_min(size - done, PIPE_BYTES), &count, NULL))
        done += count;
    return done;
}

bool child_finish(Child *child, Error *error)
{
    CloseHandle(child->pipe);
    child->pipe = NULL;
    DWORD code = 0;
    bool ok = true;
    if (WaitForSingleObject(child->process, INFINITE) != WAIT_OBJECT_0 ||
        !GetExitCodeProcess(child->process, &code))
        ok = error_set(error, ERROR_RUNNING, "cannot wait for %s", child->name);
    else if (code != 0)
        ok = child_failure(child->name, "exit code", (int)code, child->log, error);
    child_free(child);
    return ok;
}

void child_kill(Child *child)
{
    if (!child)
        return;
    TerminateProcess(child->process, 1);
    Error expected;
    child_finish(child, &expected);
}
