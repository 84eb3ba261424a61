#include "render/base/win32/utf16.h"

#include <SDL_atomic.h>
#include <SDL_cpuinfo.h>
#include <SDL_timer.h>
#include <io.h>
#include <psapi.h>
#include <stdlib.h>

static SDL_atomic_t interrupted;
static UINT shell_code_page;

static void restore_code_page(void)
{
    SetConsoleOutputCP(shell_code_page);
}

void platform_start(void)
{
    (void)SDL_GetTicks(); // whose first call asks Windows for a timer of 1 ms
    shell_code_page = GetConsoleOutputCP();
    if (shell_code_page != 0 && atexit(restore_code_page) == 0)
        SetConsoleOutputCP(CP_UTF8);
}

// The program is a console one, so that a shell waits for its commands and sees their exit codes.
void platform_leave_console(void)
{
    DWORD processes[2];
    if (GetConsoleProcessList(processes, 2) != 1)
        return;
    // The handles of a closed console may be given to other files, so the streams must let go of them.
    FILE *streams[] = {stdout, stderr};
    for (size_t i = 0; i < SDL_arraysize(streams); i++)
        if (platform_is_terminal(streams[i]) && !freopen("NUL", "w", streams[i]))
            return;
    FreeConsole();
}

static BOOL WINAPI note_interrupt(DWORD event)
{
    return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && SDL_AtomicSet(&interrupted, 1) == 0;
}

void platform_catch_interrupt(void)
{
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool platform_interrupted(void)
{
    return SDL_AtomicGet(&interrupted) != 0;
}

// _isatty would say yes to NUL as well.
bool platform_is_terminal(FILE *stream)
{
    DWORD mode = 0;
    int descriptor = _fileno(stream);
    return descriptor >= 0 && GetConsoleMode((HANDLE)_get_osfhandle(descriptor), &mode);
}

void platform_debug_output(const char *text)
{
    wchar_t wide[PATH_CAPACITY];
    if (IsDebuggerPresent() && widen(text, wide, PATH_CAPACITY))
        OutputDebugStringW(wide);
}

uint32_t platform_process_id(void)
{
    return GetCurrentProcessId();
}

// The masks cover one group of up to 64 cores, so they count only if the process has been confined.
int platform_cpu_count(void)
{
    DWORD_PTR allowed = 0, all = 0;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) || allowed == 0 || allowed == all)
        return SDL_GetCPUCount();
    int count = 0;
    for (; allowed; allowed &= allowed - 1)
        count++;
    return count;
}

uint64_t platform_physical_memory(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

uint64_t platform_held_memory(void)
{
    PROCESS_MEMORY_COUNTERS counters;
    return GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) ? counters.WorkingSetSize
                                                                                 : 0;
}

uint64_t platform_peak_memory(void)
{
    PROCESS_MEMORY_COUNTERS counters;
    return GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) ? counters.PeakWorkingSetSize
                                                                                 : 0;
}

bool platform_local_time(time_t when, struct tm *local)
{
    return _localtime64_s(local, &when) == 0;
}
