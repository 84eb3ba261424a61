// What is asked of each parser on any bytes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each aborts when a parser breaks its contract.
void fuzz_kfr(const uint8_t *data, size_t size);
void fuzz_toml(const uint8_t *data, size_t size); // Fraktaler 3's or rust-fractal's
void fuzz_par(const uint8_t *data, size_t size);
void fuzz_upr(const uint8_t *data, size_t size);
void fuzz_xpf(const uint8_t *data, size_t size);
void fuzz_fdn(const uint8_t *data, size_t size);
void fuzz_palettes(const uint8_t *data, size_t size);   // each input as .map, .ugr and .ggr
void fuzz_containers(const uint8_t *data, size_t size); // as a PNG, as its comment chunk, and as pasted text
void fuzz_arguments(const uint8_t *data, size_t size);  // a word of the command line on each line
void fuzz_stored(const uint8_t *data,
                 size_t size); // as settings, a history, user-dirs.dirs and an export's part
void fuzz_tour(const uint8_t *data, size_t size);

// Aborts, saying `what` should have held.
void require(bool holds, const char *what, const char *detail);
