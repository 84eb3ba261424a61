// Every test that needs a card, in one program that reads no files and can be carried to a GPU host.
//
//     test_gpu              all groups
//     test_gpu GROUP...     only these
//     test_gpu quick        a few seconds' worth, for compute-sanitizer
//
// The export group fills the card's memory for a moment, so nothing else should be using the card.
#include "tests/engine/suite.h"
#include "tests/gpu/groups.h"

#include <stdio.h>
#include <string.h>

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

static const struct {
    const char *name;
    int (*run)(void);
    bool is_quick;
} groups[] = {
    {"devices", run_device_tests, true},       {"kernels", run_kernel_tests, true},
    {"guard", run_guard_tests, true},          {"accuracy", run_accuracy_tests, false},
    {"agreement", run_agreement_tests, false}, {"determinism", run_determinism_tests, false},
    {"extremes", run_extremes_tests, false},   {"survey", run_survey_tests, false},
    {"worker", run_worker_tests, false},       {"orbits", run_orbits_tests, false},
    {"family", run_family_tests, false},       {"statistics", run_statistics_tests, false},
    {"overlap", run_overlap_tests, false},     {"large", run_large_tests, false},
    {"export", run_export_tests, false},
#if defined(WINDOW_TESTS)
    {"window", run_window_tests, false},
#endif
};

static bool selects(const char *argument, size_t group)
{
    return strcmp(argument, groups[group].name) == 0 ||
           (strcmp(argument, "quick") == 0 && groups[group].is_quick);
}

int main(int argc, char **argv)
{
    bool is_selected[SDL_arraysize(groups)] = {false};
    for (int i = 1; i < argc; i++) {
        bool is_known = false;
        for (size_t group = 0; group < SDL_arraysize(groups); group++)
            if (selects(argv[i], group))
                is_known = is_selected[group] = true;
        if (!is_known) {
            fprintf(stderr, "%s is not a group; choose from quick", argv[i]);
            for (size_t group = 0; group < SDL_arraysize(groups); group++)
                fprintf(stderr, ", %s", groups[group].name);
            fputc('\n', stderr);
            return EXIT_USAGE;
        }
    }

    Error why_none;
    if (devices_count_cards(&why_none) == 0) {
        printf("skipped: %s\n", why_none.text);
        return EXIT_SKIPPED;
    }
    tested_device = 0;
    int failures = 0;
    for (size_t group = 0; group < SDL_arraysize(groups); group++)
        if (argc == 1 || is_selected[group])
            failures += groups[group].run();
    return failures != 0;
}
