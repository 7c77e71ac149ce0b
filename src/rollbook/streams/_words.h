/* Both algorithms and the sampling rule, with nothing of Python in them.
 *
 * mt19937.py, chacha20.py and pure.py are the definition. The loops here work on whole blocks and
 * have no branches, so that the compiler vectorises them. */

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The compiler builds a second copy for AVX2 and picks one at load time, which needs glibc. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__has_attribute) && !defined(NO_CLONES)
#if __has_attribute(target_clones)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#endif
#endif
#ifndef VECTORISED
#define VECTORISED
#endif

enum { KEY_BYTES = 32, MT_WORDS = 624, MT_SHIFT = 397, LANES = 16, CHACHA_WORDS = 16 * LANES };
enum { TWISTS_PER_UNTWIST = 16 }; /* roughly what each costs; it decides the route, not the words */
#define MT_MATRIX 0x9908B0DFu
#define TOP_BIT 0x80000000u

typedef enum { MT19937, CHACHA20 } Algorithm;

typedef struct {
    uint32_t next, end; /* block[next] up to block[end] are unused */
    uint32_t *block;    /* mt19937 keeps its state in the MT_WORDS that follow */
    uint64_t start;     /* the cursor of block[0] */
    uint64_t twists;    /* how many the state has had; 0 until it is seeded */
    Algorithm algorithm;
    unsigned char key[KEY_BYTES];
} Words;

/* mt19937 */

/* The reference init_by_array, on the key as Python's `random` splits a big-endian integer. */
static void mt_seed(uint32_t *state, const unsigned char *key)
{
    uint32_t parts[8], length = 1, last = state[0] = 19650218u, i = 1, j = 0;
    for (uint32_t k = 0; k < 8; k++) {
        const unsigned char *at = key + KEY_BYTES - 4 * (k + 1);
        parts[k] = (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
        if (parts[k]) length = k + 1;
    }
    /* The constant fill and the first mixing pass share a loop, so that their chains overlap. */
    for (uint32_t fill = last; i < MT_WORDS; i++) {
        fill = 1812433253u * (fill ^ fill >> 30) + i;
        last = state[i] = (fill ^ (last ^ last >> 30) * 1664525u) + (parts[j] + j);
        if (++j == length) j = 0;
    }
    last = state[1] = (state[1] ^ (last ^ last >> 30) * 1664525u) + (parts[j] + j);
    for (i = 2; i < MT_WORDS; i++)
        last = state[i] = (state[i] ^ (last ^ last >> 30) * 1566083941u) - i;
    state[1] = (state[1] ^ (last ^ last >> 30) * 1566083941u) - 1;
    state[0] = TOP_BIT;
}

static inline uint32_t mt_mixed(uint32_t word, uint32_t following)
{
    uint32_t joined = (word & TOP_BIT) | (following & ~TOP_BIT);
    return joined >> 1 ^ ((0u - (following & 1)) & MT_MATRIX);
}

VECTORISED static void mt_twist(uint32_t *state)
{
    int i = 0;
    for (; i < MT_WORDS - MT_SHIFT; i++)
        state[i] = state[i + MT_SHIFT] ^ mt_mixed(state[i], state[i + 1]);
    for (; i < MT_WORDS - 1; i++)
        state[i] = state[i + MT_SHIFT - MT_WORDS] ^ mt_mixed(state[i], state[i + 1]);
    state[i] = state[MT_SHIFT - 1] ^ mt_mixed(state[i], state[0]);
}

/* The top bit of old word i and the low 31 bits of old word i + 1. */
static inline uint32_t mt_joined(const uint32_t *state, unsigned i)
{
    uint32_t mixed = state[i % MT_WORDS] ^ state[(i + MT_SHIFT) % MT_WORDS], odd = mixed >> 31;
    return (mixed ^ ((0u - odd) & MT_MATRIX)) << 1 | odd;
}

static void mt_untwist(uint32_t *state)
{
    for (unsigned i = MT_WORDS; i-- > 0;)
        state[i] = (mt_joined(state, i) & TOP_BIT) |
                   (mt_joined(state, i + MT_WORDS - 1) & ~TOP_BIT);
}

VECTORISED static void mt_temper(uint32_t *block)
{
    for (int i = 0; i < MT_WORDS; i++) {
        uint32_t word = block[MT_WORDS + i];
        word ^= word >> 11;
        word ^= word << 7 & 0x9D2C5680u;
        word ^= word << 15 & 0xEFC60000u;
        block[i] = word ^ word >> 18;
    }
}

static void mt_block(Words *words, uint64_t index)
{
    uint32_t *state = words->block + MT_WORDS;
    uint64_t wanted = index + 1, back = words->twists > wanted ? words->twists - wanted : 0;
    if (words->twists == 0 || back * TWISTS_PER_UNTWIST > wanted) {
        mt_seed(state, words->key);
        words->twists = 0;
    }
    for (; words->twists > wanted; words->twists--) mt_untwist(state);
    for (; words->twists < wanted; words->twists++) mt_twist(state);
    mt_temper(words->block);
}

/* chacha20: LANES of its 16-word blocks, side by side */

#define MIX(a, b, d, bits)    \
    x[a][lane] += x[b][lane]; \
    x[d][lane] ^= x[a][lane]; \
    x[d][lane] = x[d][lane] << bits | x[d][lane] >> (32 - bits);
#define QUARTER_ROUND(a, b, c, d) MIX(a, b, d, 16) MIX(c, d, b, 12) MIX(a, b, d, 8) MIX(c, d, b, 7)

VECTORISED static void chacha_block(uint32_t *block, const unsigned char *key, uint64_t index)
{
    uint32_t first[16][LANES], x[16][LANES];
    uint32_t shared[16] = {0x61707865u, 0x3320646Eu, 0x79622D32u, 0x6B206574u};
    for (int i = 0; i < KEY_BYTES; i++) shared[4 + i / 4] |= (uint32_t)key[i] << 8 * (i % 4);
    shared[12] = (uint32_t)(index * LANES);
    shared[13] = (uint32_t)(index * LANES >> 32);
    for (int i = 0; i < 16; i++)
        for (int lane = 0; lane < LANES; lane++) first[i][lane] = shared[i];
    for (uint32_t lane = 0; lane < LANES; lane++) first[12][lane] += lane; /* never carries */
    memcpy(x, first, sizeof x);
    for (int round = 0; round < 10; round++)
        for (int lane = 0; lane < LANES; lane++) {
            QUARTER_ROUND(0, 4, 8, 12) QUARTER_ROUND(1, 5, 9, 13)
            QUARTER_ROUND(2, 6, 10, 14) QUARTER_ROUND(3, 7, 11, 15)
            QUARTER_ROUND(0, 5, 10, 15) QUARTER_ROUND(1, 6, 11, 12)
            QUARTER_ROUND(2, 7, 8, 13) QUARTER_ROUND(3, 4, 9, 14)
        }
    for (int lane = 0; lane < LANES; lane++)
        for (int i = 0; i < 16; i++) block[16 * lane + i] = x[i][lane] + first[i][lane];
}

/* Cursors and sampling */

/* How many words `block` must have room for. */
static inline size_t storage_of(Algorithm algorithm)
{
    return algorithm == MT19937 ? 2 * MT_WORDS : CHACHA_WORDS;
}

static inline uint64_t cursor_of(const Words *words) { return words->start + words->next; }

/* The next draw pays for the move. */
static void move_to(Words *words, uint64_t cursor)
{
    if (cursor >= words->start && cursor - words->start <= words->end) {
        words->next = (uint32_t)(cursor - words->start);
    } else {
        words->start = cursor;
        words->next = words->end = 0;
    }
}

static void refill(Words *words)
{
    uint64_t cursor = cursor_of(words);
    if (words->algorithm == MT19937) {
        mt_block(words, cursor / MT_WORDS);
        words->next = (uint32_t)(cursor % MT_WORDS);
        words->end = MT_WORDS;
    } else {
        chacha_block(words->block, words->key, cursor / CHACHA_WORDS);
        words->next = (uint32_t)(cursor % CHACHA_WORDS);
        words->end = CHACHA_WORDS;
    }
    words->start = cursor - words->next;
}

static inline uint32_t next_word(Words *words)
{
    if (words->next == words->end) refill(words);
    return words->block[words->next++];
}

static inline uint32_t next_below(Words *words, uint32_t n)
{
    for (;;) {
        uint64_t product = (uint64_t)next_word(words) * n;
        /* 2^32 mod n is less than n, so the first test nearly always saves the division. */
        if ((uint32_t)product >= n || (uint32_t)product >= (0u - n) % n)
            return (uint32_t)(product >> 32);
    }
}

static inline double next_random(Words *words)
{
    uint64_t high = next_word(words) >> 5, low = next_word(words) >> 6;
    return (double)(high << 26 | low) / 9007199254740992.0;
}

/* Write a face for each word, as if none were rejected, and return whether that was so.
 * memcpy is how C stores to a cell that may not be aligned. */
#define DEFINE_FACES(name, Cell)                                                              \
    VECTORISED static int name(char *cells, const uint32_t *block, size_t count, uint32_t n)  \
    {                                                                                         \
        uint32_t least = UINT32_MAX;                                                          \
        for (size_t i = 0; i < count; i++) {                                                  \
            uint32_t low = block[i] * n, high = (uint32_t)((uint64_t)block[i] * n >> 32);     \
            Cell face = (Cell)(high + 1);                                                     \
            memcpy(cells + i * sizeof face, &face, sizeof face);                              \
            least = low < least ? low : least;                                                \
        }                                                                                     \
        return least >= n || least >= (0u - n) % n;                                           \
    }
DEFINE_FACES(faces_8, uint8_t)
DEFINE_FACES(faces_16, uint16_t)
DEFINE_FACES(faces_32, uint32_t)
DEFINE_FACES(faces_64, uint64_t)

/* Roll into `count` neighbouring cells of `size` bytes: 1, 2, 4 or 8. */
static void fill_cells(Words *words, char *cells, size_t count, size_t size, uint32_t sides)
{
    int (*faces)(char *, const uint32_t *, size_t, uint32_t) =
        size == 1 ? faces_8 : size == 2 ? faces_16 : size == 4 ? faces_32 : faces_64;
    while (count > 0) {
        if (words->next == words->end) refill(words);
        const uint32_t *unused = words->block + words->next;
        size_t taken = words->end - words->next;
        if (taken > count) taken = count;
        size_t made = taken;
        if (!faces(cells, unused, taken, sides)) {
            uint32_t kept[MT_WORDS], threshold = (0u - sides) % sides;
            made = 0;
            for (size_t i = 0; i < taken; i++) {
                kept[made] = unused[i];
                made += unused[i] * sides >= threshold;
            }
            faces(cells, kept, made, sides);
        }
        words->next += (uint32_t)taken;
        cells += made * size;
        count -= made;
    }
}
