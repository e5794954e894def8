/* The engine's random streams and the tables of its search. */
#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

typedef uint64_t word;
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#define lowest_bit __builtin_ctzll
#define count_bits __builtin_popcountll

static const word STEP = 0xA0761D6478BD642F, SALT = 0xE7037ED1A0B428DB, GOLDEN = 0x9E3779B97F4A7C15;
enum { MOST_SIMULATIONS = 1000 };
static double URGE[MOST_SIMULATIONS + 1], DOUBT[MOST_SIMULATIONS + 1];

__attribute__((constructor)) static void fill_search_tables(void) {
    for (int visits = 1; visits <= MOST_SIMULATIONS; visits++)
        URGE[visits] = 0.7 * sqrt(log(visits)), DOUBT[visits] = 1 / sqrt(visits);
}

INLINE word folded(word left, word right) {
    unsigned __int128 product = (unsigned __int128)left * right;
    return product ^ product >> 64;
}

INLINE word branch(word key, word number) {
    return folded(folded(key + folded(number + STEP, GOLDEN), SALT) ^ STEP, GOLDEN);
}

INLINE word below(word *stream, word count) {
    *stream += STEP;
    return (unsigned __int128)folded(*stream, *stream ^ SALT) * count >> 64;
}

/* As a set of one bit. */
INLINE word any_member(word members, word *stream) {
    return _pdep_u64(1ULL << below(stream, count_bits(members)), members);
}
