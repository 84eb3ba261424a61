#include "tests/engine/orbit_checks.h"

static Error error;

void test_orbit_start(TestOrbit *made, const Spot *spot)
{
    Scene scene = spot_open(spot, &made->location, 640, 360);
    const View *view = scene.view;
    made->request = (OrbitRequest){
        .c = {view->is_julia ? view->julia_re : view->re, view->is_julia ? view->julia_im : view->im},
        .start = {view->is_julia ? view->re : NULL, view->im},
        .radius = scene_extent(&scene),
        .extent = scene_extent(&scene),
        .has_repeats = !view->is_julia};
    made->orbits = (Orbits){.most_bytes = UINT64_MAX};
    assert_ok(orbit_start(&made->orbits, &made->request, &made->orbit, &error), error);
}

void test_orbit_extend(TestOrbit *made, uint64_t limit)
{
    made->request.limit = limit ? limit : made->location.limit;
    assert_ok(orbit_extend(&made->orbits, &made->request, &made->orbit, NULL, &error), error);
}

void test_orbit_close(TestOrbit *made)
{
    orbit_clear(&made->orbit);
    orbits_free(&made->orbits);
    location_clear(&made->location);
}

void assert_same_orbit(const Orbits *orbits, const Orbit *orbit, const TestOrbit *expected)
{
    assert_int_equal(orbit->cut, expected->orbit.cut);
    assert_int_equal(orbit->period, expected->orbit.period);
    assert_int_equal(orbit->at.iterations, expected->orbit.at.iterations);
    assert_int_equal(orbit->end.index, expected->orbit.end.index);
    assert_int_equal(orbit->end.loop_to, expected->orbit.end.loop_to);
    for (int32_t i = 0; i <= orbit->end.index; i = orbits_next_point(orbits, i)) {
        SkipTerms actual = orbits_terms_at(orbits, i), wanted = orbits_terms_at(&expected->orbits, i);
        if (actual.z.exponent != wanted.z.exponent || actual.z.mantissa.re != wanted.z.mantissa.re ||
            actual.z.mantissa.im != wanted.z.mantissa.im)
            fail_msg("point %d differs", i);
        assert_true(i == orbit->end.index ||
                    (actual.length == wanted.length && actual.a.mantissa.re == wanted.a.mantissa.re));
    }
}

void use_reference_settings(ReferenceSettings settings)
{
    assert_ok(reference_settings_set(&settings, &error), error);
}
