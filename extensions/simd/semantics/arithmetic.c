/* The instructions on eight words. They leave a row's fifth lane as it is. */
#include "registers.h"

#define Q pqrv_simd_fix[0]
#define Q_INVERSE pqrv_simd_fix[1]

/* Word i of rd is `value`, in which a and b are the words of rs1 and rs2. */
#define EACH_WORD(name, value)                                                                     \
    PQRV_EXECUTE(name) {                                                                           \
        const uint32_t *a = ROW(pqrv_rs1(trap)).word, *b = ROW(pqrv_rs2(trap)).word;               \
        uint32_t result[WORDS];                                                                    \
        (void)b;                                                                                   \
        _Pragma("GCC unroll 8") for (unsigned i = 0; i < WORDS; i++) {                             \
            result[i] = value;                                                                     \
        }                                                                                          \
        _Pragma("GCC unroll 8") for (unsigned i = 0; i < WORDS; i++) {                             \
            ((volatile uint32_t *)ROW(pqrv_rd(trap)).word)[i] = result[i];                         \
        }                                                                                          \
        return true;                                                                               \
    }

/* One correction, which brings a sum of two values in (-q, q) back there. */
static inline uint32_t modular(uint32_t sum) {
    return (int32_t)sum >= (int32_t)Q ? sum - Q : (int32_t)sum <= -(int32_t)Q ? sum + Q : sum;
}

static inline uint32_t upper(uint32_t a, uint32_t b) {
    return (uint32_t)((int64_t)(int32_t)a * (int32_t)b >> 32);
}

/* Output shuffling interleaves the two halves: this result goes to word i. */
#define ZIPPED (i / 2 + i % 2 * 4)
/* Input shuffling takes neighbours from the 16 words of rs1 and then rs2. */
#define NEIGHBOUR(which) (i < 4 ? a : b)[i % 4 * 2 + which]

/* Algorithm 8 of FIPS 203, for coefficient i. */
static inline uint32_t binomial(const uint32_t *words, unsigned eta, unsigned i) {
    uint32_t value = 0;
#pragma GCC unroll 6
    for (unsigned n = 0, at = 2 * eta * i; n < 2 * eta; n++, at++) {
        const uint32_t bit = words[at / 32] >> at % 32 & 1;
        value += n < eta ? bit : -bit;
    }
    return value;
}

/* clang-format off */
EACH_WORD(addv, a[i] + b[i])
EACH_WORD(subv, a[i] - b[i])
EACH_WORD(andv, a[i] & b[i])
EACH_WORD(xorv, a[i] ^ b[i])
EACH_WORD(addvm, modular(a[i] + b[i]))
EACH_WORD(subvm, modular(a[i] - b[i]))
EACH_WORD(addvmt, modular(a[ZIPPED] + b[ZIPPED]))
EACH_WORD(subvmt, modular(a[ZIPPED] - b[ZIPPED]))
EACH_WORD(addvti, NEIGHBOUR(0) + NEIGHBOUR(1))
EACH_WORD(subvti, NEIGHBOUR(0) - NEIGHBOUR(1))
EACH_WORD(mulv, a[i] * b[i])
EACH_WORD(mulvh, upper(a[i], b[i]))
EACH_WORD(mulvm, a[i] * Q_INVERSE)
EACH_WORD(mulvhf, upper(a[i], Q))
EACH_WORD(cbd2, binomial(a, 2, i))
EACH_WORD(cbd3, binomial(a, 3, i))
EACH_WORD(sllvi, a[i] << pqrv_rs2(trap))
EACH_WORD(sravi, (uint32_t)((int32_t)a[i] >> pqrv_rs2(trap)))

PQRV_EXECUTE(bgeuv) {
    /* clang-format on */
    for (unsigned i = 0; i < WORDS; i++) {
        if (ROW(pqrv_rs1(trap)).word[i] >= ROW(pqrv_rs2(trap)).word[i]) {
            trap->next = pqrv_branch_target(trap);
        }
    }
    return true;
}
