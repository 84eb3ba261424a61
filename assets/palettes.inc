// Our own palettes, the default first: a name, then stops as {position in percent, 0xRRGGBB}.
// clang-format off
{"Aurora", {{0, 0x0a1030}, {14, 0x173f7d}, {28, 0x2b93b8}, {41, 0xa9e3dc}, {50, 0xfbf6e0}, {61, 0xf7bd55}, {73, 0xd9603a}, {86, 0x66204f}}},
