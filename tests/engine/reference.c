// Where reference orbits end, what they cost and which scenes they serve.
#include "render/device/backend.h"
#include "render/reference/orbit.h"
#include "tests/engine/spots.h"

#include <string.h>

enum { WIDTH = 640, HEIGHT = 360 };

static Error error;

static ReferenceFacts facts_of(const Spot *spot, uint64_t limit)
{
    Location location;
    Scene scene = spot_open(spot, &location, WIDTH, HEIGHT);
    scene.limit = limit;
    Reference *reference = reference_for(&scene);
    assert_true(reference_serves(reference, &scene));
    ReferenceFacts facts = reference_facts(reference);
    reference_release(reference);
    location_clear(&location);
    return facts;
}

static void a_shallow_view_needs_no_orbit(void **state)
{
    (void)state;
    assert_int_equal(facts_of(spot_named("home"), SCENE_MAX_LIMIT).length, 0);
}

static void memory_follows_the_period_and_not_the_limit(void **state)
{
    (void)state;
    enum { PERIOD = 16045 };
    ReferenceFacts low = facts_of(&(Spot){.rung = "minibrot-1e45.kfr"}, 100000);
    ReferenceFacts high = facts_of(&(Spot){.rung = "minibrot-1e45.kfr"}, SCENE_MAX_LIMIT);
    assert_int_equal(high.period, PERIOD);
    assert_in_range(high.length, PERIOD, PERIOD + 16);
    assert_int_equal(high.bytes, low.bytes);
}

static void an_orbit_that_converges_is_cut_at_its_cycle(void **state)
{
    (void)state;
    ReferenceFacts facts = facts_of(&(Spot){.edit = {"-0.13", "0.76", "1e50"}}, SCENE_MAX_LIMIT);
    assert_int_equal(facts.period, 3);
    assert_true(facts.length < 5000);
}

static void a_julia_view_about_the_critical_point_is_cut_too(void **state)
{
    (void)state;
    Spot spot = {.edit = {"0", "0", "1e30", .julia = "0,1"}};
    assert_true(facts_of(&spot, 1000000).length < 5000);
}

static void a_point_takes_under_64_bytes_with_its_table(void **state)
{
    (void)state;
    static const Spot views[] = {
        {.rung = "minibrot-1e45.kfr"},
        {.rung = "flake-1e157.kfr"},
        {.edit = {"-0.75", "0.0001", "1e30"}},
        {.edit = {"0", "1", "1e1000"}},
        {.edit = {"-2", "0", "1e14"}, .period = 12, .within = {-0.75, 0.001, 1e20}},
        {.edit = {"-1.76", "0", "1"}, .period = 3, .within = {-0.75, 0.001, 1e20}},
        {.edit = {"-1.40115", "0", "1e30"}},
    };
    for (size_t i = 0; i < SDL_arraysize(views); i++) {
        ReferenceFacts facts = facts_of(&views[i], 50000);
        assert_true(facts.length > 2000);
        assert_true(facts.bytes / facts.stored >= 16);
        assert_true(facts.bytes / facts.length < 64);
    }
}

// The orbit of this real c neither escapes nor settles.
static const Spot endless = {.edit = {"-1.9", "0", "1e3000", "1e12"}};

static void a_long_orbit_can_be_cancelled(void **state)
{
    (void)state;
    Location location;
    Scene scene = spot_open(&endless, &location, WIDTH, HEIGHT);
    int calls = 0;
    assert_null(reference_create(&scene, &(Progress){cancel_at_once, &calls}, &error));
    assert_int_equal(error.kind, ERROR_CANCELLED);
    assert_int_equal(calls, 1);
    location_clear(&location);
}

static void an_orbit_that_cannot_fit_is_refused_with_its_size(void **state)
{
    (void)state;
    Location location;
    Scene scene = spot_open(&endless, &location, WIDTH, HEIGHT);
    OrbitRequest request = {.c = {location.view.re, location.view.im},
                            .radius = scene_extent(&scene),
                            .extent = scene_extent(&scene),
                            .limit = scene.limit};
    Orbits orbits = {.most_bytes = 100000, .limit = scene.limit};
    Orbit orbit;
    assert_ok(orbit_start(&orbits, &request, &orbit, &error), error);
    assert_false(orbit_extend(&orbits, &request, &orbit, NULL, &error));
    assert_int_equal(error.kind, ERROR_RUNNING);
    assert_non_null(strstr(error.text, "does not fit in memory"));
    assert_non_null(strstr(error.text, " GB"));
    assert_true((size_t)orbits.capacity * sizeof *orbits.points < orbits.most_bytes);
    orbit_clear(&orbit);
    orbits_free(&orbits);
    location_clear(&location);
}

static bool has_little_memory(const Device *device, uint64_t *bytes, Error *failure)
{
    (void)device;
    (void)failure;
    *bytes = 1000;
    return true;
}

static void a_long_orbit_must_fit_the_cards_free_memory(void **state)
{
    (void)state;
    Device card = {.backend = &(DeviceBackend){.free_memory = has_little_memory}};
    assert_ok(reference_settings_set(&(ReferenceSettings){.backend = REFERENCE_CPU, .card = &card}, &error),
              error);
    Orbits orbits = orbits_make(1 << 23);
    orbits.goes_to_card = true;
    while (orbits.count < 1 << 23 && orbits_add_point(&orbits, wide_one(), &error))
        continue;
    assert_in_range(orbits.count, 1 << 20, 1 << 22);
    assert_non_null(strstr(error.text, "does not fit in the card's free memory"));
    orbits_free(&orbits);
    assert_ok(reference_settings_set(&(ReferenceSettings){.backend = REFERENCE_CPU}, &error), error);
}

static void a_reference_serves_only_what_it_can(void **state)
{
    (void)state;
    Location location;
    Scene scene = spot_open(&(Spot){.edit = {"0", "1", "1e100", "200"}}, &location, WIDTH, HEIGHT);
    View *view = &location.view;
    Reference *reference = reference_for(&scene);
    Scene other = scene;
    other.limit = 201; // the orbit was cut by the limit
    assert_false(reference_serves(reference, &other));
    other.limit = 199;
    assert_true(reference_serves(reference, &other));
    other.escape_radius = 2;
    assert_false(reference_serves(reference, &other));
    view->is_julia = true;
    assert_false(reference_serves(reference, &scene));
    view->is_julia = false;
    view->zoom.exponent += 64;
    assert_false(reference_serves(reference, &scene));
    view->zoom.exponent -= 264;
    assert_true(reference_serves(reference, &scene));
    view_pan(view, HEIGHT, WIDTH / 2.0, HEIGHT / 2.0);
    assert_true(reference_serves(reference, &scene));
    view_pan(view, HEIGHT, 2 * WIDTH, 0);
    assert_false(reference_serves(reference, &scene));
    reference_release(reference);
    location_clear(&location);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shallow_view_needs_no_orbit),
        cmocka_unit_test(memory_follows_the_period_and_not_the_limit),
        cmocka_unit_test(an_orbit_that_converges_is_cut_at_its_cycle),
        cmocka_unit_test(a_julia_view_about_the_critical_point_is_cut_too),
        cmocka_unit_test(a_point_takes_under_64_bytes_with_its_table),
        cmocka_unit_test(a_long_orbit_can_be_cancelled),
        cmocka_unit_test(an_orbit_that_cannot_fit_is_refused_with_its_size),
        cmocka_unit_test(a_long_orbit_must_fit_the_cards_free_memory),
        cmocka_unit_test(a_reference_serves_only_what_it_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
