// Child processes, locks, the log and Ctrl-C. The children are this program, run with a role as its first
// argument.
#include "render/base/lock.h"
#include "render/base/log.h"
#include "render/base/terminal.h"
#include "tests/check.h"
#include "tests/scratch.h"

#include <SDL_thread.h>
#include <SDL_timer.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 20 };

static char self[PATH_CAPACITY];
static char block[BLOCK_SIZE]; // more than a pipe holds
static Error error;

static int play_role(int count, char **words)
{
    if (strcmp(words[1], "echo") == 0) {
        for (int i = 2; i < count; i++)
            printf("[%s]", words[i]);
        return 0;
    }
    if (strcmp(words[1], "drain") == 0)
        return fread(block, 1, BLOCK_SIZE, stdin) == BLOCK_SIZE && getchar() == EOF ? 0 : 1;
    if (strcmp(words[1], "sleep") == 0)
        SDL_Delay(3600 * 1000);
    for (int i = 0; i < 100; i++)
        fputs("chatter\n", stderr);
    fputs("the real cause\n", stderr);
    return 3;
}

static Child *start(const char *role, ChildPipe pipe)
{
    Child *child = child_start((const char *[]){self, role, NULL}, pipe, &error);
    assert_ok(child, error);
    return child;
}

static void passes_arguments_untouched(void **state)
{
    (void)state;
    const char *arguments[] = {self, "echo", "a b", "", "\"q\"", "$HOME;%PATH%", "x\\\"y", "C:\\a b\\", NULL};
    Child *child = child_start(arguments, CHILD_OUTPUT, &error);
    assert_ok(child, error);
    char text[100] = "";
    child_read(child, text, sizeof text - 1);
    assert_ok(child_finish(child, &error), error);
    assert_string_equal(text, "[a b][][\"q\"][$HOME;%PATH%][x\\\"y][C:\\a b\\]");
}

// The second child must not inherit the first one's pipe, or that would never end.
static void feeds_one_child_and_kills_another(void **state)
{
    (void)state;
    Child *drain = start("drain", CHILD_INPUT);
    Child *sleeper = start("sleep", CHILD_INPUT);
    assert_true(child_write(drain, block, BLOCK_SIZE));
    assert_ok(child_finish(drain, &error), error);
    child_kill(sleeper);
}

static void says_why_a_child_failed(void **state)
{
    (void)state;
    Child *child = start("fail", CHILD_INPUT);
    assert_false(child_write(child, block, BLOCK_SIZE) && child_write(child, block, BLOCK_SIZE));
    assert_false(child_finish(child, &error));
    assert_non_null(strstr(error.text, "exit code 3: chatter"));
    assert_non_null(strstr(error.text, "the real cause"));
    assert_null(strchr(error.text, '\n'));

    char path[PATH_CAPACITY];
    assert_false(platform_find_program("mandelscope-no-such-program", path));
    assert_null(child_start((const char *[]){scratch_path("absent"), NULL}, CHILD_INPUT, &error));
    assert_non_null(strstr(error.text, "absent"));
}

static bool has_asked_enough(void *count)
{
    return ++*(int *)count > 3;
}

static void stops_waiting_for_a_hung_child(void **state)
{
    (void)state;
    for (int writes = 0; writes < 2; writes++) {
        int count = 0;
        Child *child = start("sleep", CHILD_INPUT);
        child_allow_cancel(child, (ChildCancel){has_asked_enough, &count});
        while (writes && child_write(child, block, BLOCK_SIZE))
            continue;
        assert_false(child_finish(child, &error));
        assert_int_equal(error.kind, ERROR_CANCELLED);
    }
}

static void tells_the_last_user_of_a_lock(void **state)
{
    (void)state;
    const char *path = scratch_path("shared.lock");
    FileLock *first = file_lock_share(path);
    FileLock *second = file_lock_share(path);
    assert_true(first && second);
    assert_false(file_lock_leave(first));
    file_lock_close(first);
    assert_true(file_lock_leave(second));
    assert_null(file_lock_share(path));
    assert_int_equal(errno, EBUSY);
    file_lock_close(second);
    assert_int_equal(platform_path_facts(path).kind, PATH_MISSING);
}

static void count_message(void *count, const char *text)
{
    *(int *)count += strcmp(text, "two lines") == 0;
}

static int give_notice(void *unused)
{
    (void)unused;
    log_notice("two\n%s", "lines");
    return 0;
}

static void says_a_notice_once_and_an_error_always(void **state)
{
    (void)state;
    int count = 0;
    log_listen(count_message, &count);
    SDL_Thread *threads[4];
    for (int i = 0; i < 4; i++)
        threads[i] = SDL_CreateThread(give_notice, "notice", NULL);
    for (int i = 0; i < 4; i++)
        SDL_WaitThread(threads[i], NULL);
    assert_int_equal(count, 1);
    log_error("two lines");
    log_error("two lines");
    log_debug("two lines");
    log_listen(NULL, NULL);
    assert_int_equal(count, 3);
}

static void measures_memory(void **state)
{
    (void)state;
    assert_in_range(platform_peak_memory(), 1 << 20, platform_physical_memory());
}

#ifndef _WIN32
static void cancels_on_ctrl_c(void **state)
{
    (void)state;
    TerminalProgress terminal;
    Progress progress = terminal_progress_begin(&terminal);
    assert_true(progress_report(&progress, "Working", 0.5, &error));
    assert_int_equal(raise(SIGINT), 0);
    assert_false(progress_report(&progress, "Working", 0.6, &error));
    assert_int_equal(error.kind, ERROR_CANCELLED);
    terminal_progress_end();
}

// Runs a dialog with a shell script standing in for zenity.
static DialogState run_dialog(const char *script, char path[PATH_CAPACITY])
{
    const char *chmod[] = {"/bin/chmod", "+x", scratch_file("zenity", script), NULL};
    Child *child = child_start(chmod, CHILD_OUTPUT, &error);
    assert_ok(child && child_finish(child, &error), error);
    Dialog *dialog = dialog_open(&(DialogRequest){DIALOG_SAVE, "Save", "a b.kfr", "Views", "*.kfr"}, &error);
    assert_ok(dialog, error);
    DialogState answer;
    while ((answer = dialog_poll(dialog, path)) == DIALOG_WAITING)
        SDL_Delay(1);
    dialog_close(dialog);
    return answer;
}

static void asks_zenity_for_a_path(void **state)
{
    (void)state;
    SDL_setenv("PATH", scratch_folder(), 1);
    assert_null(dialog_open(&(DialogRequest){.title = "Open"}, &error));
    assert_non_null(strstr(error.text, "install zenity"));
    char path[PATH_CAPACITY];
    assert_int_equal(run_dialog("#!/bin/sh\nexit 1\n", path), DIALOG_CANCELLED);
    // The path must arrive whole: zenity passes over the folder of a relative one.
    assert_int_equal(run_dialog("#!/bin/sh\necho \"$4 ${5#--filename=$(pwd -P)}\"\n", path), DIALOG_CHOSEN);
    assert_string_equal(path, "--confirm-overwrite /a b.kfr");
}
#endif

int main(int count, char **words)
{
    platform_start();
    if (count > 1)
        return play_role(count, words);
    if (!platform_find_program("test_process", self))
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_arguments_untouched),
        cmocka_unit_test(feeds_one_child_and_kills_another),
        cmocka_unit_test(says_why_a_child_failed),
        cmocka_unit_test(stops_waiting_for_a_hung_child),
        cmocka_unit_test(tells_the_last_user_of_a_lock),
        cmocka_unit_test(says_a_notice_once_and_an_error_always),
        cmocka_unit_test(measures_memory),
#ifndef _WIN32
        cmocka_unit_test(cancels_on_ctrl_c),
        cmocka_unit_test(asks_zenity_for_a_path),
#endif
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
