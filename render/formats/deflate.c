#include "render/formats/deflate.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    SYMBOLS = 286,
    END_OF_BLOCK = 256,
    MAX_CODE_BITS = 14, // four codes and a byte's remainder fit 64 bits
    WORD = 8,           // bytes are taken this many at a time, as literals or as part of a run
    MAX_RUN_WORDS = 32,
    BLOCK_OVERHEAD = 192, // bytes, at most
};

typedef struct Code {
    uint16_t bits, length;
} Code;

typedef struct Node {
    uint32_t weight;
    uint16_t symbol, parent;
} Node;

// The literals' codes again, laid out for the inner loop. `scale` is 2 to the power of `length`.
typedef struct Literals {
    uint64_t bits[256], scale[256];
    unsigned length[256];
} Literals;

// A run's length, as a symbol and the extra bits that follow it.
typedef struct Length {
    unsigned symbol, extra, extra_bits;
} Length;

size_t deflate_room(size_t size, size_t blocks)
{
    return 2 * size + (blocks + 1) * BLOCK_OVERHEAD;
}

static inline void put_bits(Deflater *deflater, uint64_t bits, unsigned count)
{
    deflater->bits |= bits << deflater->bit_count;
    deflater->bit_count += count;
}

// Stores all eight bytes, which is quicker than finding out how many are full.
static inline void spill(Deflater *deflater)
{
    memcpy(deflater->out, &deflater->bits, sizeof deflater->bits);
    deflater->out += deflater->bit_count / 8;
    deflater->bits >>= deflater->bit_count & ~7u;
    deflater->bit_count &= 7;
}

static inline void put_code(Deflater *deflater, Code code)
{
    put_bits(deflater, code.bits, code.length);
}

// The number of words from `at` on, which is above 0, that only repeat the byte before them.
static inline size_t run_words(const uint8_t *bytes, size_t at, size_t size)
{
    size_t words = 0;
    for (; words < MAX_RUN_WORDS && at + WORD <= size; words++, at += WORD)
        if (memcmp(bytes + at, bytes + at - 1, WORD) != 0)
            break;
    return words;
}

static Length length_of_run(size_t words)
{
    unsigned above_least = (unsigned)words * WORD - 3;
    unsigned extra_bits = 0;
    while (above_least >> extra_bits >= 8)
        extra_bits++;
    return (Length){END_OF_BLOCK + 1 + 4 * extra_bits + (above_least >> extra_bits),
                    above_least & ((1u << extra_bits) - 1), extra_bits};
}

static void count_symbols(const uint8_t *bytes, size_t at, size_t end, uint32_t counts[SYMBOLS])
{
    while (at + WORD <= end) {
        size_t words = run_words(bytes, at, end);
        if (words > 0) {
            counts[length_of_run(words).symbol]++;
            at += words * WORD;
            continue;
        }
        for (int i = 0; i < WORD; i++)
            counts[bytes[at++]]++;
    }
}

// Counts an eighth of a large block. Every symbol may occur in the rest, so none is left at 0.
static void estimate_counts(const uint8_t *bytes, size_t size, uint32_t counts[SYMBOLS])
{
    enum { STRETCH = MAX_RUN_WORDS * WORD, LEAST_STRETCHES = 32 };
    size_t stride = size < (size_t)LEAST_STRETCHES * STRETCH ? STRETCH : 8 * STRETCH + 3 * WORD;
    for (size_t at = 1; at < size; at += stride)
        count_symbols(bytes, at, at + STRETCH < size ? at + STRETCH : size, counts);
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        counts[symbol] = counts[symbol] * (uint32_t)(stride / STRETCH) + 1;
}

static int compare_nodes(const void *a, const void *b)
{
    const Node *x = a;
    const Node *y = b;
    return x->weight != y->weight ? (x->weight < y->weight ? -1 : 1) : x->symbol - y->symbol;
}

// Huffman's method on sorted leaves, none of which weighs less than `least`. False if a code is too long.
static bool find_lengths(Node *nodes, uint32_t least, Code codes[SYMBOLS])
{
    for (int i = 0; i < SYMBOLS && nodes[i].weight < least; i++)
        nodes[i].weight = least;
    int root = 2 * SYMBOLS - 2;
    for (int made = SYMBOLS, leaf = 0, branch = SYMBOLS; made <= root; made++) {
        nodes[made].weight = 0;
        for (int side = 0; side < 2; side++) {
            bool takes_leaf =
                leaf < SYMBOLS && (branch == made || nodes[leaf].weight <= nodes[branch].weight);
            Node *child = &nodes[takes_leaf ? leaf++ : branch++];
            child->parent = (uint16_t)made;
            nodes[made].weight += child->weight;
        }
    }
    uint16_t depths[2 * SYMBOLS] = {0};
    for (int i = root - 1; i >= 0; i--) {
        depths[i] = (uint16_t)(depths[nodes[i].parent] + 1);
        if (depths[i] > MAX_CODE_BITS)
            return false;
        if (i < SYMBOLS)
            codes[nodes[i].symbol].length = depths[i];
    }
    return true;
}

// Huffman codes go out from their highest bit, and everything else from its lowest.
static uint16_t reversed(unsigned bits, unsigned length)
{
    unsigned result = 0;
    for (unsigned i = 0; i < length; i++, bits >>= 1)
        result = result << 1 | (bits & 1);
    return (uint16_t)result;
}

static void make_codes(const uint32_t counts[SYMBOLS], Code codes[SYMBOLS])
{
    Node nodes[2 * SYMBOLS];
    uint32_t total = 0;
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
        nodes[symbol] = (Node){counts[symbol], (uint16_t)symbol, 0};
        total += counts[symbol];
    }
    qsort(nodes, SYMBOLS, sizeof *nodes, compare_nodes);
    // Making the rarest symbols seem commoner shortens the longest codes.
    uint32_t least = (total >> MAX_CODE_BITS) + 1;
    while (!find_lengths(nodes, least, codes))
        least *= 2;

    unsigned next[MAX_CODE_BITS + 2] = {0};
    for (int i = 0; i < SYMBOLS; i++)
        next[codes[i].length + 1]++;
    for (int length = 2; length <= MAX_CODE_BITS; length++)
        next[length] = (next[length - 1] + next[length]) * 2;
    for (Code *code = codes; code < codes + SYMBOLS; code++)
        code->bits = reversed(next[code->length]++, code->length);
}

// Each code's length is written in four plain bits. There are two distances of one bit, the first being 1.
static void put_header(Deflater *deflater, const Code codes[SYMBOLS])
{
    enum { DYNAMIC_BLOCK = 4, DISTANCES = 2, LENGTH_SYMBOLS = 19, REPEAT_SYMBOLS = 3 };
    put_bits(deflater, DYNAMIC_BLOCK, 3);
    put_bits(deflater, SYMBOLS - 257, 5);
    put_bits(deflater, DISTANCES - 1, 5);
    put_bits(deflater, LENGTH_SYMBOLS - 4, 4);
    for (int i = 0; i < LENGTH_SYMBOLS; i++) {
        put_bits(deflater, i < REPEAT_SYMBOLS ? 0 : 4, 3);
        spill(deflater);
    }
    for (int i = 0; i < SYMBOLS + DISTANCES; i++) {
        put_bits(deflater, reversed(i < SYMBOLS ? codes[i].length : 1, 4), 4);
        spill(deflater);
    }
}

// The four codes are joined first, which keeps them off the chain of work that each spill waits for.
// Multiplying is quicker than shifting by a variable.
static inline void put_four_literals(Deflater *deflater, const Literals *literals, const uint8_t *bytes)
{
    uint64_t bits = 0;
    unsigned length = 0;
    for (int i = 3; i >= 0; i--) {
        bits = bits * literals->scale[bytes[i]] + literals->bits[bytes[i]];
        length += literals->length[bytes[i]];
    }
    put_bits(deflater, bits, length);
    spill(deflater);
}

void deflate_block(Deflater *deflater, const uint8_t *bytes, size_t size)
{
    uint32_t counts[SYMBOLS] = {0};
    Code codes[SYMBOLS] = {{0}};
    estimate_counts(bytes, size, counts);
    make_codes(counts, codes);
    put_header(deflater, codes);
    Literals literals;
    for (int i = 0; i < 256; i++) {
        literals.bits[i] = codes[i].bits;
        literals.scale[i] = UINT64_C(1) << codes[i].length;
        literals.length[i] = codes[i].length;
    }

    Deflater local = *deflater; // which the compiler can keep in registers
    put_code(&local, codes[bytes[0]]);
    spill(&local);
    size_t at = 1;
    while (at + WORD <= size) {
        size_t words = run_words(bytes, at, size);
        if (words > 0) {
            Length length = length_of_run(words);
            put_code(&local, codes[length.symbol]);
            put_bits(&local, length.extra, length.extra_bits + 1); // and a 0 for the distance
            spill(&local);
            at += words * WORD;
            continue;
        }
        put_four_literals(&local, &literals, bytes + at);
        put_four_literals(&local, &literals, bytes + at + 4);
        at += WORD;
    }
    for (; at <= size; at++) {
        put_code(&local, codes[at < size ? bytes[at] : END_OF_BLOCK]);
        spill(&local);
    }
    *deflater = local;
}

// An empty stored block does it.
void deflate_flush(Deflater *deflater)
{
    deflater->bit_count = (deflater->bit_count + 3 + 7) / 8 * 8;
    put_bits(deflater, 0xffff0000, 32);
    spill(deflater);
}

// Each column of a grid is summed apart, in 16 bits, which compilers vectorise.
uint32_t deflate_checksum(uint32_t checksum, const uint8_t *bytes, size_t size)
{
    enum { COLUMNS = 64, ROWS = 23, MODULUS = 65521 }; // one more row could overflow
    uint64_t low = checksum & 0xffff;
    uint64_t high = checksum >> 16;
    for (; size >= (size_t)COLUMNS * ROWS; size -= (size_t)COLUMNS * ROWS) {
        uint16_t sums[COLUMNS] = {0};
        uint16_t earlier[COLUMNS] = {0}; // the sum of the sums before each row
        for (int row = 0; row < ROWS; row++, bytes += COLUMNS) {
            for (int i = 0; i < COLUMNS; i++) {
                earlier[i] = (uint16_t)(earlier[i] + sums[i]);
                sums[i] = (uint16_t)(sums[i] + bytes[i]);
            }
        }
        uint32_t total = 0;
        uint32_t weighted = 0;
        for (int i = 0; i < COLUMNS; i++) {
            total += sums[i];
            weighted += (uint32_t)(COLUMNS * earlier[i] + (int16_t)(COLUMNS - i) * (int16_t)sums[i]);
        }
        high = (high + low * COLUMNS * ROWS + weighted) % MODULUS;
        low = (low + total) % MODULUS;
    }
    return (uint32_t)adler32_z((uLong)(high << 16 | low), bytes, size);
}

void deflate_put_header(uint8_t out[DEFLATE_HEADER_BYTES])
{
    out[0] = 0x78;
    out[1] = 0x01;
}

// An empty final block, and then the checksum from its highest byte.
void deflate_put_trailer(uint8_t out[DEFLATE_TRAILER_BYTES], uint32_t checksum)
{
    out[0] = 0x03;
    out[1] = 0x00;
    for (int i = DEFLATE_TRAILER_BYTES - 1; i >= 2; i--, checksum >>= 8)
        out[i] = (uint8_t)checksum;
}
