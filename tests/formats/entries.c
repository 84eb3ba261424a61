// The lists of a file's entries.
#include "render/formats/entry_list.h"
#include "tests/formats/reading.h"

static EntryList *open_list(const char *path)
{
    Error error;
    EntryList *list = entry_list_open(path, &error);
    assert_ok(list, error);
    return list;
}

static void each_entry_has_a_name_and_a_kind(void **state)
{
    (void)state;
    EntryList *list = open_list(SAMPLE("places.par"));
    assert_int_equal(entry_list_count(list), 5); // the formula is no entry
    assert_string_equal(entry_list_name(list, 2).text, "Side on");
    assert_int_equal(entry_list_kind(list, 0), ENTRY_REFUSED);
    assert_int_equal(entry_list_kind(list, 1), ENTRY_LOCATION);
    assert_int_equal(entry_list_kind(list, 4), ENTRY_PALETTE);
    assert_int_equal(entry_list_find(list, "rabbit"), 3);
    assert_int_equal(entry_list_find(list, "Nowhere"), -1);
    assert_true(entry_list_matches(list, 2, " ON  sid") && entry_list_matches(list, 2, ""));
    assert_false(entry_list_matches(list, 2, "side off"));
    entry_list_close(list);
    Error error;
    assert_null(entry_list_open(SAMPLE("spiral.kfr"), &error));
    assert_holds(error.text, "has entries");
}

static void a_listed_entry_reads_as_its_number_opens(void **state)
{
    (void)state;
    static const char *const paths[] = {SAMPLE("places.par"), SAMPLE("places.upr"), SAMPLE("two.ugr")};
    for (size_t i = 0; i < SDL_arraysize(paths); i++) {
        EntryList *list = open_list(paths[i]);
        assert_true(entry_list_count(list) > 1);
        for (int index = 0; index < entry_list_count(list); index++) {
            char number[16];
            snprintf(number, sizeof number, "#%d", index + 1);
            Error error;
            Location location;
            location_init(&location);
            bool is_read = entry_list_read(list, index, &location, &error);
            assert_int_equal(is_read, entry_list_kind(list, index) != ENTRY_REFUSED);
            if (is_read)
                assert_same_location(&location, open_file(paths[i], number));
            if (index == entry_list_find(list, NULL))
                assert_same_location(&location, open_file(paths[i], NULL));
            location_clear(&location);
        }
        entry_list_close(list);
    }
}

static void a_number_tells_apart_entries_of_one_name(void **state)
{
    (void)state;
    const char *path = scratch_file("a.par", "a { reset maxiter=10 }\na { reset maxiter=20 }\n");
    assert_int_equal(open_file(path, "a")->limit, 10);
    assert_int_equal(open_file(path, "#2")->limit, 20);
    assert_file_refused(path, "#3", "no entry is named '#3'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_entry_has_a_name_and_a_kind),
        cmocka_unit_test(a_listed_entry_reads_as_its_number_opens),
        cmocka_unit_test(a_number_tells_apart_entries_of_one_name),
    };
    return cmocka_run_group_tests(tests, reading_setup, reading_teardown);
}
