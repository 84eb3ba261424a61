#include "render/export/deflate.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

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

// The number of words from `at` on that only repeat the byte before them.
static inline size_t run_words(const uint8_t *bytes, size_t at, size_t size)
{
    if (at == 0)
        return 0;
    uint64_t repeated = bytes[at - 1] * UINT64_C(0x0101010101010101);
    size_t words = 0;
    for (uint64_t word; words < MAX_RUN_WORDS && at + WORD <= size; words++, at += WORD) {
        memcpy(&word, bytes + at, WORD);
        if (word != repeated)
            break;
    }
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

static void count_symbols(const uint8_t *bytes, size_t size, uint32_t counts[SYMBOLS])
{
    uint32_t lanes[WORD][256] = {{0}}; // apart, so that equal neighbours do not wait for each other
    size_t at = 0;
    while (at + WORD <= size) {
        size_t words = run_words(bytes, at, size);
        if (words > 0) {
            counts[length_of_run(words).symbol]++;
            at += words * WORD;
            continue;
        }
        for (int i = 0; i < WORD; i++)
            lanes[i][bytes[at++]]++;
    }
    for (; at < size; at++)
        counts[bytes[at]]++;
    for (int i = 0; i < WORD; i++)
        for (int symbol = 0; symbol < 256; symbol++)
            counts[symbol] += lanes[i][symbol];
    counts[END_OF_BLOCK] = 1;
}

static int compare_nodes(const void *a, const void *b)
{
    const Node *x = a;
    const Node *y = b;
    return x->weight != y->weight ? (x->weight < y->weight ? -1 : 1) : x->symbol - y->symbol;
}

// Huffman's method on sorted leaves, none of which weighs less than `least`. False if a code is too long.
static bool find_lengths(Node *nodes, int leaves, uint32_t least, Code codes[SYMBOLS])
{
    for (int i = 0; i < leaves && nodes[i].weight < least; i++)
        nodes[i].weight = least;
    int root = 2 * leaves - 2;
    for (int made = leaves, leaf = 0, branch = leaves; made <= root; made++) {
        nodes[made].weight = 0;
        for (int side = 0; side < 2; side++) {
            bool takes_leaf = leaf < leaves && (branch == made || nodes[leaf].weight <= nodes[branch].weight);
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
        if (i < leaves)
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

static void make_codes(const uint32_t counts[SYMBOLS], size_t size, Code codes[SYMBOLS])
{
    Node nodes[2 * SYMBOLS];
    int leaves = 0;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        if (counts[symbol] > 0)
            nodes[leaves++] = (Node){counts[symbol], (uint16_t)symbol, 0};
    qsort(nodes, (size_t)leaves, sizeof *nodes, compare_nodes);
    // Making the rarest symbols seem commoner shortens the longest codes.
    uint32_t least = (uint32_t)(size >> (MAX_CODE_BITS + 1)) + 1;
    while (!find_lengths(nodes, leaves, least, codes))
        least *= 2;

    unsigned next[MAX_CODE_BITS + 2] = {0};
    for (int i = 0; i < leaves; i++)
        next[codes[nodes[i].symbol].length + 1]++;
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
static inline void put_four_literals(Deflater *deflater, const Code *codes, const uint8_t *bytes)
{
    Deflater four = {0};
    for (int i = 0; i < 4; i++)
        put_code(&four, codes[bytes[i]]);
    put_bits(deflater, four.bits, four.bit_count);
    spill(deflater);
}

void deflate_block(Deflater *deflater, const uint8_t *bytes, size_t size)
{
    uint32_t counts[SYMBOLS] = {0};
    Code codes[SYMBOLS] = {{0}};
    count_symbols(bytes, size, counts);
    make_codes(counts, size, codes);
    put_header(deflater, codes);

    Deflater local = *deflater; // which the compiler can keep in registers
    size_t at = 0;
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
        put_four_literals(&local, codes, bytes + at);
        put_four_literals(&local, codes, bytes + at + 4);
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
