// Choosing devices, and the `devices` and `bench` commands as a user runs them.
#include "render/device/device_list.h"

#include "render/base/platform.h"
#include "tests/check.h"

#include <stdlib.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){MANDELSCOPE_PROGRAM, __VA_ARGS__, NULL})

static Error error;

static const char *output_of(const char *const *words)
{
    static char output[16384];
    Child *child = child_start(words, CHILD_OUTPUT, &error);
    assert_ok(child, error);
    output[child_read(child, output, sizeof output - 1)] = '\0';
    assert_ok(child_finish(child, &error), error);
    return output;
}

// The text after the first `key`.
static const char *after(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    if (!found)
        fail_msg("no %s in %s", key, text);
    return found ? found + strlen(key) : "";
}

static void lists_of_devices_are_read(void **state)
{
    (void)state;
    DeviceList list;
    assert_ok(devices_parse("0, 12 ,CPU", &list, &error), error);
    assert_int_equal(list.count, 3);
    assert_memory_equal(list.devices, ((int[]){0, 12, DEVICE_CPU}), 3 * sizeof(int));
    assert_ok(devices_parse("auto", &list, &error), error);
    assert_int_equal(list.count, 0);
    assert_ok(devices_parse("0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,cpu", &list, &error), error);
    assert_int_equal(list.count, MAX_DEVICES);
}

static void bad_lists_are_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "",     ",",   "0,",     ",0",  "-1",          "0 1",
        "cpus", "gpu", "auto,0", "1.5", "99999999999", "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16"};
    for (size_t i = 0; i < SDL_arraysize(texts); i++) {
        DeviceList list;
        if (devices_parse(texts[i], &list, &error))
            fail_msg("\"%s\" was accepted", texts[i]);
        assert_int_equal(error.kind, ERROR_BAD_INPUT);
    }
}

static void auto_falls_back_to_the_cpu_but_a_named_card_does_not(void **state)
{
    (void)state;
    Error notice;
    DeviceList list = {0};
    bool has_card = devices_count_cards(&error) > 0;
    assert_ok(devices_resolve(&list, &notice, &error), error);
    assert_int_equal(list.devices[0], has_card ? 0 : DEVICE_CPU);
    assert_true((notice.kind == ERROR_NONE) == has_card);
    list = (DeviceList){2, {DEVICE_CPU, 9999}};
    assert_false(devices_resolve(&list, &notice, &error));
    after(error.text, "9999");
}

static void the_devices_command_names_the_cpu_and_the_choice(void **state)
{
    (void)state;
    DeviceInfo info;
    assert_ok(devices_describe(DEVICE_CPU, &info, &error), error);
    after(after(output_of(WORDS("devices")), info.name), "--devices auto uses");
}

static void bench_reports_what_it_computed(void **state)
{
    (void)state;
    const char *json =
        output_of(WORDS("bench", "--json", "--devices", "cpu", "--fp64", "off", "--size", "20x10", "--re",
                        "-0.13", "--im", "0.76", "--zoom", "1e30", "--iterations", "1000"));
    assert_true(json[0] == '[' && strrchr(json, ']') > strrchr(json, '}'));
    assert_true(strtod(after(json, "\"pixels_ms\":"), NULL) >= 0);
    assert_true(strtod(after(json, "\"reference_ms\":"), NULL) >= 0);
    assert_true(strtod(after(json, "\"table_ms\":"), NULL) >= 0);
    assert_true(strtod(after(json, "\"orbit_points\":"), NULL) > 0);
    assert_true(strtod(after(json, "\"unescaped\":"), NULL) == 200);
    after(json, "\"arithmetic\": \"FP32\"");
    after(json, "\"method\": \"perturbation");

    const char *table = output_of(WORDS("bench", "--devices", "cpu", "--size", "20x10", "--zoom", "1"));
    after(after(table, "steps/pixel"), "FP64; direct");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_of_devices_are_read),
        cmocka_unit_test(bad_lists_are_refused),
        cmocka_unit_test(auto_falls_back_to_the_cpu_but_a_named_card_does_not),
        cmocka_unit_test(the_devices_command_names_the_cpu_and_the_choice),
        cmocka_unit_test(bench_reports_what_it_computed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
