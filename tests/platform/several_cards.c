// Spare cards and peer copies, on an imagined machine where only cards 2 and 3 are linked.
#include "render/device/peer_copy.h"
#include "render/device/spare_cards.h"
#include "tests/check.h"
#include "tests/wrap.h"

#define assert_devices(list, ...)                                   \
    do {                                                            \
        const int wanted[] = {__VA_ARGS__};                         \
        assert_int_equal((list).count, SDL_arraysize(wanted));      \
        assert_memory_equal((list).devices, wanted, sizeof wanted); \
    } while (0)

static int copies_until_drop;

// NOLINTBEGIN(bugprone-reserved-identifier)
WRAP(bool, devices_link, (int device, int other))
{
    return device >= 2 && other >= 2;
}

WRAP(bool, queue_copy, (Queue * queue, void *to, const void *from, size_t bytes, Error *error))
{
    return --copies_until_drop == 0 || __real_queue_copy(queue, to, from, bytes, error);
}
// NOLINTEND(bugprone-reserved-identifier)

static void an_unlinked_card_takes_over_before_the_cpu(void **state)
{
    (void)state;
    SpareCards spares = {.linked_only = true};
    DeviceList list = {2, {0, 1}};
    spare_cards_set_aside(&spares, &list);
    assert_devices(list, 0);
    assert_true(spare_cards_recover(&spares, &list, false));
    assert_devices(list, 1);
    assert_true(spare_cards_recover(&spares, &list, false));
    assert_devices(list, DEVICE_CPU);
    assert_false(spare_cards_restore(&spares, &list));
    assert_false(spare_cards_recover(&spares, &list, false));
}

static void linked_cards_work_together_once_the_displays_card_has_failed(void **state)
{
    (void)state;
    SpareCards spares = {.linked_only = true};
    DeviceList list = {3, {0, 2, 3}};
    spare_cards_set_aside(&spares, &list);
    assert_devices(list, 0);
    assert_true(spare_cards_recover(&spares, &list, false));
    assert_devices(list, 2, 3);
}

static void named_cards_all_work(void **state)
{
    (void)state;
    SpareCards spares = {0};
    DeviceList list = {3, {0, 1, 2}};
    assert_true(spare_cards_recover(&spares, &list, false));
    assert_devices(list, 1, 2);
}

static void a_full_card_gets_a_second_try_and_comes_back_later(void **state)
{
    (void)state;
    SpareCards spares = {.linked_only = true};
    DeviceList list = {2, {0, 1}};
    spare_cards_set_aside(&spares, &list);
    const int firsts[] = {0, 1, 1, DEVICE_CPU};
    for (size_t i = 0; i < SDL_arraysize(firsts); i++) {
        assert_true(spare_cards_recover(&spares, &list, true));
        assert_devices(list, firsts[i]);
    }
    assert_true(spare_cards_restore(&spares, &list));
    assert_devices(list, 0);
    assert_devices(spares.unlinked, 1);
    assert_false(spare_cards_restore(&spares, &list));
}

static void a_dropped_peer_copy_is_noticed(void **state)
{
    (void)state;
    Error error;
    Device cpu;
    Queue queue;
    assert_ok(device_open(&cpu, &(DeviceOptions){.ordinal = DEVICE_CPU}, &error), error);
    assert_ok(queue_open(&queue, &cpu, PRIORITY_DISPLAY, &error), error);
    for (int drops = 0; drops < 2; drops++) {
        bool arrives = drops;
        copies_until_drop = drops ? 2 : 0; // the first is the pattern's upload
        assert_ok(peer_copy_check(&queue, &queue, &arrives, &error), error);
        assert_int_equal(arrives, !drops);
    }
    queue_close(&queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unlinked_card_takes_over_before_the_cpu),
        cmocka_unit_test(linked_cards_work_together_once_the_displays_card_has_failed),
        cmocka_unit_test(named_cards_all_work),
        cmocka_unit_test(a_full_card_gets_a_second_try_and_comes_back_later),
        cmocka_unit_test(a_dropped_peer_copy_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
