#include "render/device/device_list.h"
#include "tests/gpu/groups.h"

static void auto_chooses_every_card_without_a_notice(void **state)
{
    (void)state;
    Error error, notice;
    DeviceList list = {0};
    assert_ok(devices_resolve(&list, &notice, &error), error);
    assert_int_equal(notice.kind, ERROR_NONE);
    assert_int_equal(list.count, devices_count_cards(&error));
    for (int i = 0; i < list.count; i++) {
        DeviceInfo info;
        assert_int_equal(list.devices[i], i);
        assert_ok(devices_describe(i, &info, &error), error);
        assert_true(info.name[0] && info.memory_bytes > 0 && info.processors > 0);
        assert_true(info.compute_capability > 0 && info.fp64_ratio > 0);
    }
}

static void a_card_past_the_last_is_refused(void **state)
{
    (void)state;
    Error error, notice;
    DeviceList list = {1, {devices_count_cards(&error)}};
    assert_false(devices_resolve(&list, &notice, &error));
}

int run_device_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_chooses_every_card_without_a_notice),
        cmocka_unit_test(a_card_past_the_last_is_refused),
    };
    return cmocka_run_group_tests_name("devices", tests, NULL, NULL);
}
