#include "render/base/platform.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static atomic_bool interrupted;

void platform_start(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void platform_leave_console(void)
{
}

static void note_interrupt(int number)
{
    (void)number;
    atomic_store(&interrupted, true);
}

void platform_catch_interrupt(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < SDL_arraysize(numbers); i++) {
        struct sigaction action;
        if (numbers[i] == SIGHUP && sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            continue; // under nohup
        // Only Ctrl-C is reset: timeout(1) and a closing terminal send their signal twice.
        unsigned flags = SA_RESTART | (numbers[i] == SIGINT ? SA_RESETHAND : 0);
        action = (struct sigaction){.sa_handler = note_interrupt, .sa_flags = (int)flags};
        sigemptyset(&action.sa_mask);
        sigaction(numbers[i], &action, NULL);
    }
}

bool platform_interrupted(void)
{
    return atomic_load(&interrupted);
}

bool platform_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) == 1;
}

void platform_debug_output(const char *text)
{
    (void)text;
}

uint32_t platform_process_id(void)
{
    return (uint32_t)getpid();
}

// The number that a control group's file holds, or the largest one if it is missing or says "max".
static uint64_t read_limit(const char *path)
{
    FILE *file = platform_open(path, "r");
    if (!file)
        return UINT64_MAX;
    char line[32];
    uint64_t limit = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    fclose(file);
    return limit > 0 ? limit : UINT64_MAX;
}

uint64_t platform_physical_memory(void)
{
    int64_t pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    if (pages <= 0 || page_size <= 0)
        return 0;
    uint64_t installed = (uint64_t)pages * (uint64_t)page_size;
    uint64_t version_1 = read_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes");
    uint64_t version_2 = read_limit("/sys/fs/cgroup/memory.max");
    uint64_t allowed = SDL_min(version_1, version_2);
    return SDL_min(installed, allowed);
}

uint64_t platform_peak_memory(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (uint64_t)usage.ru_maxrss * 1024 : 0;
}

bool platform_local_time(time_t when, struct tm *local)
{
    return localtime_r(&when, local) != NULL;
}
