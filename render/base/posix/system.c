#include "render/base/platform.h"

#include "render/base/control_groups.h"

#include <SDL_cpuinfo.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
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

static GroupLimits limits;
static pthread_once_t limits_once = PTHREAD_ONCE_INIT;

static void find_limits(void)
{
    limits = control_groups_read("/proc/self/cgroup", "/sys/fs/cgroup");
    cpu_set_t allowed;
    int cores =
        sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : SDL_GetCPUCount();
    limits.cpus = SDL_min(limits.cpus, (uint64_t)cores);
    int64_t pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    uint64_t installed = pages > 0 && page_size > 0 ? (uint64_t)pages * (uint64_t)page_size : 0;
    limits.memory_bytes = SDL_min(limits.memory_bytes, installed);
}

int platform_cpu_count(void)
{
    return pthread_once(&limits_once, find_limits) == 0 ? (int)limits.cpus : 1;
}

uint64_t platform_physical_memory(void)
{
    return pthread_once(&limits_once, find_limits) == 0 ? limits.memory_bytes : 0;
}

uint64_t platform_held_memory(void)
{
    FILE *file =
        platform_open("/proc/self/statm", "r"); // in pages: all that are mapped, those held, and more
    if (!file)
        return 0;
    char line[128];
    const char *held = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    int64_t page_size = sysconf(_SC_PAGESIZE);
    return held && page_size > 0 ? strtoull(held, NULL, 10) * (uint64_t)page_size : 0;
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
