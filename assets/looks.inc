// The built-in looks, the default first, as the recipes of render/colour/looks.c. Palettes are as in palettes.inc.
// clang-format off
#define NAMED(text) .palette = {.name = text}
#define STOPS(...) .palette = {.stops = {__VA_ARGS__}}
#define RAMP(dark, light) STOPS({0, dark}, {50, light})
#define GREYS RAMP(0x000000, 0xffffff)
#define OVER(mode, share) .blend_mode = BLEND_MODE_##mode, .opacity = share

{"Classic", 1, .layers = {{SOURCE_ITERATIONS, NAMED("Aurora")}}},
{"Relief", 1, .layers = {{SOURCE_ITERATIONS, NAMED("Dusk"), .offset = 0.1}},
 .light = 0.7, .shine = 0.35, .outline = 0.6},
{"Silk", 2, .layers = {{SOURCE_ITERATIONS, NAMED("Aurora"), .offset = 0.14}, {SOURCE_STRIPES, GREYS, OVER(OVERLAY, 0.85)}},
 .light = 0.35, .outline = 0.6},
{"Gold", 1, .layers = {{SOURCE_STRIPES, NAMED("Gilt")}},
 .stripes = 4, .light = 0.6, .shine = 0.5, .gloss = 90, .outline = 0.5},
{"Flame", 2, .layers = {{SOURCE_TRIANGLE, NAMED("Ember")}, {SOURCE_ITERATIONS, GREYS, OVER(SOFT_LIGHT, 0.7)}},
 .outline = 0.6},
{"Frost", 2, .layers = {{SOURCE_CURVATURE, NAMED("Glacier")}, {SOURCE_ITERATIONS, GREYS, OVER(SOFT_LIGHT, 0.9), .density = 2}},
 .light = 0.4, .outline = 0.5, .outline_colour = 0x0c3468, .interior = 0x051220},
{"Pearls", 2, .layers = {{SOURCE_ITERATIONS, NAMED("Orchid"), .offset = 0.1}, {SOURCE_TRAP_POINT, GREYS, OVER(OVERLAY, 0.9)}},
 .outline = 0.5},
{"Neon", 2, .layers = {{SOURCE_TRAP_CROSS, STOPS({0, 0x04020c}, {30, 0x1a0a3a}, {43, 0x9a7aff}, {50, 0xffffff})}, {SOURCE_ITERATIONS, NAMED("Neon"), OVER(COLOUR, 0.8), .offset = 0.2}}},
{"Rings", 1, .layers = {{SOURCE_TRAP_CIRCLE, NAMED("Verdigris")}}, .light = 0.4, .outline = 0.6},
{"Ink", 1, .layers = {{SOURCE_DISTANCE, STOPS({0, 0x14161f}, {7, 0x5a5f70}, {16, 0xe6dfcc}, {30, 0xf7f2e4}, {90, 0xf7f2e4})}},
 .interior = 0x14161f},
{"Glow", 2, .layers = {{SOURCE_DISTANCE, STOPS({0, 0xffffff}, {7, 0xb0b0b0}, {18, 0x404040}, {38, 0x080808}, {90, 0x000000})}, {SOURCE_ITERATIONS, NAMED("Prism"), OVER(COLOUR, 1), .offset = 0.1}}},
{"Mosaic", 2, .layers = {{SOURCE_ITERATIONS, NAMED("Lagoon"), .offset = 0.12}, {SOURCE_BINARY, GREYS, OVER(SOFT_LIGHT, 0.7)}},
 .light = 0.3, .outline = 0.6},
{"Rays", 2, .layers = {{SOURCE_ITERATIONS, NAMED("Moss"), .offset = 0.15}, {SOURCE_FIELD_LINES, GREYS, OVER(MULTIPLY, 0.6)}},
 .light = 0.3, .outline = 0.5},
{"Beads", 2, .layers = {{SOURCE_ITERATIONS, NAMED("Ember"), .offset = 0.15}, {SOURCE_TEXTURE, OVER(OVERLAY, 0.9)}},
 .outline = 0.5},
{"Waves", 1, .layers = {{SOURCE_ITERATIONS, .density = 1.5, .waves = {{WAVE_HUE, 2.3, 0}, {WAVE_HUE, 0, 0.6}, {WAVE_SATURATION, 0.7, 0}, {WAVE_SATURATION, 0, 0.7}, {WAVE_VALUE, 0.31, 0}, {WAVE_VALUE, 0, 0.9}}}},
 .light = 0.5, .outline = 0.6},
{"Lanterns", 3, .layers = {{SOURCE_ITERATIONS, NAMED("Glacier")}, {SOURCE_MULTIPLIER, GREYS}, {SOURCE_PERIOD, NAMED("Prism"), OVER(COLOUR, 1)}},
 .light = 0.4, .outline = 0.7},
{"Chrome", 2, .layers = {{SOURCE_STRIPES, NAMED("Silver"), .density = 3}, {SOURCE_ITERATIONS, NAMED("Glacier"), OVER(COLOUR, 0.35), .offset = 0.2}},
 .stripes = 2, .light = 0.6, .shine = 0.6, .outline = 0.7},
{"Peacock", 4, .layers = {{SOURCE_ITERATIONS, NAMED("Lagoon"), .offset = 0.1}, {SOURCE_STRIPES, GREYS, OVER(OVERLAY, 0.7)}, {SOURCE_TRAP_POINT, STOPS({0, 0x000000}, {36, 0x000000}, {50, 0xffc860}), OVER(SCREEN, 0.9)}, {SOURCE_DISTANCE, STOPS({0, 0x303030}, {20, 0xffffff}, {90, 0xffffff}), OVER(MULTIPLY, 0.4)}},
 .stripes = 7, .light = 0.4, .shine = 0.3},
