#include "tests/engine/spots.h"

#include <string.h>

#define ROOT_OF_HALF "0.70710678118654752440084436210484903928483593768847403659"
#define BASILICA_PINCH \
    "-0.61803398874989484820458683436563811772030917980576286215"             // a fixed point for c = -1
#define ROUND_TIP "1.3660254037844386467637231707529361834714026269051903140" // for c = -0.5
#define DUST_IM "0.22360679774997896964091736687312762354406183596115257243"  // for c = 0.3, with Re = 0.5

// Beside -2 lies a minibrot of each period p, of size about 16^-p. Newton's method finds it from -2.
#define TIP_MINIBROT(p, zoom, limit) .edit = {"-2", "0", zoom, limit}, .period = (p)

static const Spot spots[] = {
    {"home", .edit = {.iterations = "300"}},
    {"far out", .edit = {"0", "0", "0.001", "300"}},
    {"valley", .rung = "valley.kfr"},
    {"valley, radius 2", .edit = {.escape_radius = "2"}, .rung = "valley.kfr"},
    {"home, radius 2", .edit = {.iterations = "300", .escape_radius = "2"}},
    {"home, radius 1e9", .edit = {.iterations = "300", .escape_radius = "1e9"}},
    {"home, limit 9", .edit = {.iterations = "9"}},
    {"cusp", .edit = {"0.25001", "0", "2e7", "3000"}},
    {"neck", .edit = {"-0.7500007", "0.001", "2e6", "6000"}, .is_costly = true},
    {"seahorse 1e12", .edit = {.iterations = "12000"}, .rung = "seahorse-1e12.kfr", .is_costly = true},
    {"spar 1e27", .rung = "spar-1e27.kfr", .is_costly = true},
    {"flake 1e157", .rung = "flake-1e157.kfr", .is_costly = true},
    {"tip 1e300", .edit = {"-2", "0", "1e300", "700"}},
    {"dendrite 1e30, radius 2", .edit = {"0", "1", "1e30", "300", "2"}},
    {"dendrite 1e30, radius 5", .edit = {"0", "1", "1e30", "300", "5"}},
    {"dendrite 1e30, radius 1e9", .edit = {"0", "1", "1e30", "300", "1e9"}},
    {"dendrite 1e30, cut by the limit", .edit = {"0", "1", "1e30", "86"}},
    {"dendrite 1e400", .edit = {"0", "1", "1e400", "1300"}, .is_costly = true},
    {"rotated", .edit = {"0", "1", "1e20", "300", .rotate = "37"}},
    {"mirrored", .edit = {"0", "1", "1e20", "300"}, .matrix = {0.8, 0.6, 0.6, -0.8}},
    {"sheared", .edit = {"0", "1", "1e20", "300"}, .matrix = {2, 1.5, -0.2, 0.35}},
    {"sheared and shallow", .edit = {"-0.2", "0.8", "5", "300"}, .matrix = {-2, 1.5, 0.2, 0.35}},
    {"minibrot of period 3", .edit = {"-1.76", "0", "1", "1000"}, .period = 3, .within = {-0.75, 0.2, 30}},
    {"minibrot 1e14", TIP_MINIBROT(12, "1e14", "1500"), .within = {-0.5, 0, 1.2}},
    {"minibrot 1e14, its cusp", TIP_MINIBROT(12, "1e14", "15000"), .within = {0.25001, 0, 2e7},
     .is_costly = true},
    {"minibrot 1e48", TIP_MINIBROT(40, "1e48", "3000"), .within = {-0.5, 0, 1.2}},
    {"minibrot 1e48, radius 3", .edit = {"-2", "0", "1e48", "3000", "3"}, .period = 40,
     .within = {-0.5, 0, 1.2}},
    {"minibrot 1e48, from inside a bulb", TIP_MINIBROT(40, "1e48", "4000"), .within = {-0.12, 0.78, 20},
     .is_costly = true},
    {"minibrot 1e48, its dendrite", TIP_MINIBROT(40, "1e48", "4000"), .within = {0, 1, 1e14},
     .is_costly = true},
    {"minibrot 1e48, its embedded Julia set", TIP_MINIBROT(40, "1e48", "1000"), .within = {0, 0, 1e-12}},
    {"minibrot 1e720", TIP_MINIBROT(600, "1e720", "9000"), .within = {-0.5, 0, 0.8}, .is_costly = true},
    {"Julia", .edit = {"0", "0", "1.5", "400", .julia = "-0.8,0.156"}},
    {"Julia, radius 2", .edit = {"0", "0", "1.5", "400", "2", .julia = "-0.8,0.156"}},
    {"Julia, far out", .edit = {"0", "0", "0.004", "400", .julia = "-0.8,0.156"}},
    {"Julia, sheared", .edit = {"0.1", "0", "1e4", "1500", .julia = "-0.8,0.156"},
     .matrix = {2, 1.5, -0.2, 0.35}},
    {"Julia 1e40", .edit = {"0", "1", "1e40", "400", .julia = "0,1"}},
    {"Julia 1e40, radius 2", .edit = {"0", "1", "1e40", "400", "2", .julia = "0,1"}},
    {"Julia 1e400", .edit = {"0", "1", "1e400", "1300", .julia = "0,1"}, .is_costly = true},
    {"Julia 1e40, at the critical point", .edit = {"0", "0", "1e40", "400", .julia = "0,1"}},
    {"Julia 1e40, beside the critical point", .edit = {"2.7e-40", "1e-40", "1e40", "400", .julia = "0,1"}},
    {"Julia 1e40, near the critical point", .edit = {"3e-37", "1e-37", "1e40", "400", .julia = "0,1"}},
    {"Julia 1e200, at the critical point", .edit = {"0", "0", "1e200", "1300", .julia = "0,1"},
     .is_costly = true},
    {"Julia 1e40, a step before the critical point",
     .edit = {ROOT_OF_HALF, "-" ROOT_OF_HALF, "1e40", "400", .julia = "0,1"}},
    {"Julia 1e40, with a superattracting cycle",
     .edit = {BASILICA_PINCH, "0", "1e40", "800", .julia = "-1,0"}},
    {"Julia 1e40, with an attracting point", .edit = {ROUND_TIP, "0", "1e40", "400", .julia = "-0.5,0"}},
    {"Julia 1e40, of dust", .edit = {"0.5", DUST_IM, "1e40", "2000", .julia = "0.3,0"}, .is_costly = true},
    {"Julia 1e40, with a large constant", .edit = {"5", "0", "1e40", "400", .julia = "-20,0"}},
    {"Julia 1e6, of a deep constant",
     .edit = {"0", "0", "1e6", "12000", .julia = "-0.743643908041274519886726,0.131825923574324509717824"},
     .is_costly = true},
    {"ship", .edit = {"-0.5", "-0.5", "1", "200", .formula = "ship"}, .is_costly = true},
    {"ship 1e60", .edit = {"-2", "0", "1e60", "400", .formula = "ship"}, .is_costly = true},
    {"quartic 1e40", .edit = {QUARTIC_TIP, "0", "1e40", "300", .formula = "sqr sqr add"}, .is_costly = true},
    {"hybrid Julia 1e30",
     .edit = {"1", "0", "1e30", "400", .julia = "0,0",
              .formula = "store sqr mul add; absx store absy mul add"},
     .is_costly = true},
};

// Too few of its samples are clear of the set for it to be one of those.
static const Spot cascade_spot = {"cascade", .edit = {"-1.40115518", "0.00000003", "5e7", "30000"}};

const Spot *spot_named(const char *name)
{
    if (strcmp(name, cascade_spot.name) == 0)
        return &cascade_spot;
    size_t i = 0;
    while (i + 1 < SDL_arraysize(spots) && strcmp(spots[i].name, name) != 0)
        i++;
    assert_string_equal(spots[i].name, name);
    return &spots[i];
}

int run_for_each_spot(const char *group, CMUnitTestFunction test)
{
    struct CMUnitTest tests[SDL_arraysize(spots)];
    for (size_t i = 0; i < SDL_arraysize(spots); i++)
        tests[i] =
            (struct CMUnitTest){.name = spots[i].name, .test_func = test, .initial_state = (void *)&spots[i]};
    return cmocka_run_group_tests_name(group, tests, NULL, NULL);
}

void assert_spots_reach_every_phase(void (*run)(const Spot *spot, uint32_t phases[TYPE_COUNT]))
{
    static const char *const names[] = {"home",
                                        "minibrot 1e48",
                                        "cascade",
                                        "dendrite 1e400",
                                        "Julia 1e40, with an attracting point",
                                        "Julia 1e40, with a superattracting cycle"};
    uint32_t phases[TYPE_COUNT] = {0};
    for (size_t i = 0; i < SDL_arraysize(names); i++)
        run(spot_named(names[i]), phases);
    for (int type = 0; type < TYPE_COUNT; type++)
        assert_int_equal(phases[type], (1U << PHASE_ESCAPED) - 1);
}
