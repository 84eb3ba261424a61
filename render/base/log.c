#include "render/base/log.h"

#include "render/base/platform.h"

#include <SDL_atomic.h>
#include <SDL_mutex.h>
#include <stdarg.h>
#include <string.h>

#define LINE_CAPACITY 1024
#define REMEMBERED_NOTICES 256

typedef enum Level { LEVEL_DEBUG, LEVEL_NOTICE, LEVEL_ERROR } Level;

static struct {
    bool verbose;
    void (*listener)(void *context, const char *text);
    void *listener_context;
    uint64_t notice_hashes[REMEMBERED_NOTICES]; // a ring
    size_t notice_count;
    int status_length;
} state;

// Takes the lock on `state` and stderr. The mutex is made on first use and lasts as long as the process.
static SDL_mutex *lock(void)
{
    static SDL_SpinLock creation;
    static SDL_mutex *shared;
    SDL_AtomicLock(&creation);
    if (!shared)
        shared = SDL_CreateMutex();
    SDL_mutex *mutex = shared;
    SDL_AtomicUnlock(&creation);
    SDL_LockMutex(mutex); // with no memory for a mutex this does nothing, and the message still goes out
    return mutex;
}

static uint64_t fnv1a(const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

// False if it has been said before.
static bool remember_notice(const char *text)
{
    uint64_t hash = fnv1a(text);
    for (size_t i = 0; i < SDL_min(state.notice_count, REMEMBERED_NOTICES); i++)
        if (state.notice_hashes[i] == hash)
            return false;
    state.notice_hashes[state.notice_count++ % REMEMBERED_NOTICES] = hash;
    return true;
}

// Pads with spaces, since not every Windows console knows escape sequences.
static void show_status(const char *text)
{
    if (*text || state.status_length > 0)
        fprintf(stderr, "\r%-*s%s", state.status_length, text, *text ? "" : "\r");
    fflush(stderr);
    state.status_length = (int)strlen(text);
}

static void say(Level level, const char *format, va_list arguments)
{
    char text[LINE_CAPACITY];
    if (vsnprintf(text, sizeof text, format, arguments) < 0)
        SDL_strlcpy(text, format, sizeof text);
    // Text quoted from a file must neither break the line nor steer the terminal.
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    char line[LINE_CAPACITY + 16];
    snprintf(line, sizeof line, "mandelscope: %s\n", text);

    SDL_mutex *mutex = lock();
    if (level != LEVEL_NOTICE || remember_notice(text)) {
        platform_debug_output(line);
        if (level != LEVEL_DEBUG || state.verbose) {
            show_status("");
            fputs(line, stderr);
            fflush(stderr);
        }
        if (level != LEVEL_DEBUG && state.listener)
            state.listener(state.listener_context, text);
    }
    SDL_UnlockMutex(mutex);
}

void log_notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(LEVEL_NOTICE, format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(LEVEL_ERROR, format, arguments);
    va_end(arguments);
}

void log_debug(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(LEVEL_DEBUG, format, arguments);
    va_end(arguments);
}

void log_set_verbose(bool verbose)
{
    SDL_mutex *mutex = lock();
    state.verbose = verbose;
    SDL_UnlockMutex(mutex);
}

void log_listen(void (*listener)(void *context, const char *text), void *context)
{
    SDL_mutex *mutex = lock();
    state.listener = listener;
    state.listener_context = context;
    SDL_UnlockMutex(mutex);
}

void log_status(const char *text)
{
    if (!platform_is_terminal(stderr))
        return;
    SDL_mutex *mutex = lock();
    show_status(text);
    SDL_UnlockMutex(mutex);
}
