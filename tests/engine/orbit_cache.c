// The cache gives back what was made, and its faults cost only a recomputation.
#include "render/reference/orbit_cache.h"

#include "render/reference/reference_contents.h"
#include "tests/engine/orbit_checks.h"
#include "tests/scratch.h"

#include <stdlib.h>

static Error error;
static const Spot nested = NESTED_SPOT(1e30);
static const Spot endless = {.edit = {"-1.9", "0", "1e900", "3000"}};

static char folder[PATH_CAPACITY], last_file[PATH_CAPACITY];

static void use_folder(const char *name)
{
    SDL_strlcpy(folder, scratch_path(name), sizeof folder);
    assert_int_equal(SDL_setenv("MANDELSCOPE_CACHE_DIR", folder, true), 0);
}

static bool note_file(void *count, const char *name)
{
    ++*(int *)count;
    return path_join(last_file, folder, name, &error);
}

static int count_files(void)
{
    int count = 0;
    assert_true(platform_list_folder(folder, note_file, &count));
    return count;
}

static void make_and_keep(TestOrbit *made, const Spot *spot, uint64_t limit, uint64_t budget)
{
    test_orbit_start(made, spot);
    test_orbit_extend(made, limit);
    orbit_cache_keep(&made->request, &made->orbits, &made->orbit, budget);
}

static bool is_cached(const TestOrbit *made)
{
    OrbitFile file = {0};
    bool found = orbit_cache_find(&made->request, &file);
    if (found)
        assert_same_orbit(&file.orbits, &file.orbit, made);
    orbit_file_close(&file);
    return found;
}

static void check_limit(const Spot *spot, uint64_t kept_limit, uint64_t limit)
{
    TestOrbit kept = {0}, fresh = {0};
    make_and_keep(&kept, spot, kept_limit, ORBIT_CACHE_BYTES);
    test_orbit_start(&fresh, spot);
    test_orbit_extend(&fresh, limit);
    OrbitFile file;
    assert_true(orbit_cache_find(&fresh.request, &file));
    orbit_shorten(&file.orbit, &file.orbits, limit);
    Orbits orbits = {.most_bytes = UINT64_MAX};
    Orbit orbit;
    assert_ok(orbit_copy(&orbits, &orbit, &file.orbits, &file.orbit, &error) &&
                  orbit_extend(&orbits, &fresh.request, &orbit, NULL, &error),
              error);
    assert_same_orbit(&orbits, &orbit, &fresh);
    orbit_clear(&orbit);
    orbits_free(&orbits);
    orbit_file_close(&file);
    test_orbit_close(&kept);
    test_orbit_close(&fresh);
}

static void a_kept_orbit_gives_what_any_limit_would(void **state)
{
    (void)state;
    use_folder("limits");
    static const uint64_t limits[] = {100, 2999, 3000, 3001, 200000};
    for (size_t i = 0; i < SDL_arraysize(limits); i++) {
        check_limit(&nested, 3000, limits[i]);
        check_limit(&nested, 200000, limits[i]);
        check_limit(&endless, 3000, limits[i]);
    }
    assert_int_equal(count_files(), 2);
}

static void a_damaged_cut_or_foreign_file_is_passed_over(void **state)
{
    (void)state;
    TestOrbit made = {0}, other = {0};
    use_folder("foreign");
    make_and_keep(&other, &endless, 0, ORBIT_CACHE_BYTES);
    assert_int_equal(count_files(), 1);
    char foreign[PATH_CAPACITY];
    SDL_strlcpy(foreign, last_file, sizeof foreign);
    use_folder("damaged");
    make_and_keep(&made, &nested, 3000, ORBIT_CACHE_BYTES);
    assert_int_equal(count_files(), 1);
    size_t size = 0;
    char *bytes = file_read(last_file, 1 << 20, &size, &error);
    assert_ok(bytes, error);
    for (size_t at = 0; at < size; at += at / 2 + 1) {
        assert_ok(file_write(last_file, bytes, at, &error), error);
        assert_false(is_cached(&made));
        bytes[at] ^= 4;
        assert_ok(file_write(last_file, bytes, size, &error), error);
        assert_false(is_cached(&made));
        bytes[at] ^= 4;
    }
    free(bytes);
    assert_true(platform_replace(foreign, last_file));
    assert_false(is_cached(&made));
    orbit_cache_keep(&made.request, &made.orbits, &made.orbit, ORBIT_CACHE_BYTES);
    assert_true(is_cached(&made));
    test_orbit_close(&made);
    test_orbit_close(&other);
}

static void the_budget_deletes_only_orbits(void **state)
{
    (void)state;
    TestOrbit first = {0}, second = {0};
    use_folder("budget");
    make_and_keep(&first, &nested, 0, ORBIT_CACHE_BYTES);
    scratch_file("budget/notes.txt", "mine");
    make_and_keep(&second, &endless, 0, 1000);
    assert_true(is_cached(&first) && !is_cached(&second));
    orbit_cache_keep(&second.request, &second.orbits, &second.orbit, 70000);
    assert_true(!is_cached(&first) && is_cached(&second));
    assert_int_equal(count_files(), 2);
    test_orbit_close(&first);
    test_orbit_close(&second);
}

static void a_folder_that_cannot_be_written_keeps_nothing(void **state)
{
    (void)state;
    TestOrbit made = {0};
    scratch_file("file", "");
    use_folder("file/cache");
    make_and_keep(&made, &endless, 0, ORBIT_CACHE_BYTES);
    assert_false(is_cached(&made));
    test_orbit_close(&made);
}

static void a_reference_comes_from_the_cache_only_if_it_is_there(void **state)
{
    (void)state;
    use_folder("references");
    use_reference_settings((ReferenceSettings){.backend = REFERENCE_CPU, .uses_cache = true});
    Location location;
    Scene scene = spot_open(&endless, &location, 640, 360);
    assert_null(reference_from_cache(&scene));
    Reference *made = reference_for(&scene);
    OrbitRequest request = {.c = {location.view.re, location.view.im},
                            .radius = made->radius,
                            .extent = made->extent,
                            .has_repeats = true};
    orbit_cache_keep(&request, &made->orbits, &made->critical, ORBIT_CACHE_BYTES);
    scene.limit = LOCATION_AUTOMATIC_LIMIT;
    Reference *cached = reference_from_cache(&scene);
    assert_non_null(cached);
    assert_int_equal(reference_facts(cached).length, reference_facts(made).length);
    reference_release(cached);
    reference_release(made);
    location_clear(&location);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kept_orbit_gives_what_any_limit_would),
        cmocka_unit_test(a_damaged_cut_or_foreign_file_is_passed_over),
        cmocka_unit_test(the_budget_deletes_only_orbits),
        cmocka_unit_test(a_folder_that_cannot_be_written_keeps_nothing),
        cmocka_unit_test(a_reference_comes_from_the_cache_only_if_it_is_there),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
