#include "render/formats/deflate.h"
#include "tests/check.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// Compresses in `blocks` blocks, has zlib restore the bytes, and returns the compressed size.
static size_t round_trip(const uint8_t *bytes, size_t size, size_t blocks)
{
    uint8_t *packed = malloc(deflate_room(size, blocks));
    uint8_t *restored = malloc(size + 1);
    deflate_put_header(packed);
    Deflater deflater = {.out = packed + DEFLATE_HEADER_BYTES};
    for (size_t i = 0; i < blocks; i++)
        deflate_block(&deflater, bytes + size * i / blocks, size * (i + 1) / blocks - size * i / blocks);
    deflate_flush(&deflater);
    deflate_put_trailer(deflater.out, deflate_checksum(1, bytes, size));
    size_t packed_size = (size_t)(deflater.out - packed) + DEFLATE_TRAILER_BYTES;

    uLong taken = (uLong)packed_size;
    uLongf given = (uLongf)size + 1;
    assert_int_equal(uncompress2(restored, &given, packed, &taken), Z_OK);
    assert_int_equal(taken, packed_size);
    assert_int_equal(given, size);
    assert_true(memcmp(restored, bytes, size) == 0);
    free(restored);
    free(packed);
    return packed_size;
}

static void zlib_restores_any_mix_of_noise_and_runs(void **state)
{
    (void)state;
    static uint8_t bytes[1 << 16];
    uint64_t seed = 5;
    for (int trial = 0; trial < 2000; trial++) {
        size_t size = (size_t)exp2(random_between(&seed, 0, 16));
        double spread = exp2(random_between(&seed, -3, 9));
        double longest_run = exp2(random_between(&seed, 0, 10));
        for (size_t at = 0, run = 0; at < size; at += run) {
            run = (size_t)fmin(pow(longest_run, random_between(&seed, 0, 1)), (double)(size - at));
            memset(bytes + at, (int)(-spread * log(random_between(&seed, 1e-9, 1))), run);
        }
        round_trip(bytes, size, size > 3 ? 1 + (size_t)trial % 3 : 1);
    }
}

// Counts that grow as the Fibonacci numbers make the deepest tree there is.
static void the_rarest_bytes_get_codes_that_fit(void **state)
{
    (void)state;
    enum { SIZE = 1 << 20 };
    static uint8_t bytes[SIZE];
    size_t at = 0;
    for (size_t value = 0, count = 1, next = 2; at < SIZE; value++, next += count, count = next - count)
        for (size_t i = 0; i < count && at < SIZE; i++)
            bytes[at++ * 400009 % SIZE] = (uint8_t)value;
    assert_in_range(round_trip(bytes, SIZE, 1), 1, SIZE / 2);
}

static void runs_shrink_and_noise_hardly_grows(void **state)
{
    (void)state;
    enum { SIZE = 1 << 17 };
    static uint8_t bytes[SIZE];
    assert_in_range(round_trip(bytes, SIZE, 1), 1, SIZE / 200);
    uint64_t seed = 9;
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = (uint8_t)random_bits(&seed);
    assert_in_range(round_trip(bytes, SIZE, 1), SIZE, SIZE + SIZE / 200);
}

static void the_checksum_is_zlibs(void **state)
{
    (void)state;
    static uint8_t bytes[1 << 14];
    uint64_t seed = 3;
    for (int trial = 0; trial < 200; trial++) {
        size_t size = (size_t)random_between(&seed, 0, sizeof bytes);
        for (size_t i = 0; i < size; i++)
            bytes[i] = trial % 2 ? UINT8_MAX : (uint8_t)random_bits(&seed);
        uint32_t start = (uint32_t)adler32_z(1, bytes, size / 3);
        assert_int_equal(deflate_checksum(start, bytes, size), adler32_z(start, bytes, size));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zlib_restores_any_mix_of_noise_and_runs),
        cmocka_unit_test(the_rarest_bytes_get_codes_that_fit),
        cmocka_unit_test(runs_shrink_and_noise_hardly_grows),
        cmocka_unit_test(the_checksum_is_zlibs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
