/* vkeccak.vi. The permutation follows the steps of FIPS 202, section 3, and shares no table with
 * the code under test. */
#include "pqrv_extension.h"

enum { ROUNDS = 24, GROUP = 32, GROUP_BYTES = 8 * GROUP, E64 = 3 };

typedef uint64_t __attribute__((may_alias)) lane;

/* In steps of constant size, since a variable 64-bit shift may be a library call on RV32. */
static inline uint64_t rotate(uint64_t x, unsigned by) {
#pragma GCC unroll 6
    for (unsigned step = 1; step < 64; step *= 2) {
        x = by & step ? x << step | x >> (64 - step) : x;
    }
    return x;
}

static void theta(lane *a) {
    uint64_t parity[5];
    for (unsigned x = 0; x < 5; x++) {
        parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    }
    for (unsigned i = 0; i < 25; i++) {
        a[i] ^= parity[(i + 4) % 5] ^ rotate(parity[(i + 1) % 5], 1);
    }
}

static void rho_and_pi(lane *a) {
    uint64_t moving = a[1];
#pragma GCC unroll 24
    for (unsigned t = 0, x = 1, y = 0; t < 24; t++) {
        const unsigned next_y = (2 * x + 3 * y) % 5;
        x = y;
        y = next_y;
        const uint64_t displaced = a[x + 5 * y];
        a[x + 5 * y] = rotate(moving, (t + 1) * (t + 2) / 2 % 64);
        moving = displaced;
    }
}

static void chi(lane *a) {
    for (lane *row = a; row != a + 25; row += 5) {
        const uint64_t b0 = row[0], b1 = row[1];
        row[0] ^= ~b1 & row[2];
        row[1] ^= ~row[2] & row[3];
        row[2] ^= ~row[3] & row[4];
        row[3] ^= ~row[4] & b0;
        row[4] ^= ~b0 & b1;
    }
}

static uint64_t next_constant(unsigned *lfsr) {
    uint64_t constant = 0;
    for (unsigned j = 0; j < 7; j++) {
        constant |= rotate(*lfsr & 1, (1u << j) - 1);
        *lfsr = *lfsr << 1 ^ (*lfsr & 0x80 ? 0x171 : 0);
    }
    return constant;
}

static void permute(lane *a, unsigned rounds) {
    for (unsigned round = 0, lfsr = 1; round < ROUNDS; round++) {
        const uint64_t constant = next_constant(&lfsr);
        if (round >= ROUNDS - rounds) {
            theta(a);
            rho_and_pi(a);
            chi(a);
            a[0] ^= constant;
        }
    }
}

PQRV_EXECUTE(vkeccak_vi) {
    const unsigned vd = pqrv_rd(trap), immediate = pqrv_rs2(trap), vlmul = trap->vtype & 7;
    if (immediate > 1 || (intptr_t)trap->vtype < 0 || (trap->vtype >> 3 & 7) != E64) {
        return false;
    }
    uintptr_t end = trap->vl;
    if (trap->vlenb == 16) { /* one state in 16 registers, whatever vl and LMUL are */
        if (vd % 16 != 0) {
            return false;
        }
        end = GROUP;
    } else if (vlmul > 3 || trap->vlenb << vlmul < GROUP_BYTES || vd % (1u << vlmul) != 0 ||
               trap->vl % GROUP != 0) {
        return false;
    }
    if (trap->vstart % GROUP != 0) {
        return false;
    }
    for (uintptr_t first = trap->vstart; first < end; first += GROUP) {
        permute((lane *)(trap->v + vd * trap->vlenb) + first, immediate ? 12 : ROUNDS);
    }
    return true;
}
