/* The instructions on five lanes. A row holds a plane of the state, with x as the lane's number. */
#include "registers.h"

/* Lane x of rd is `value`, in which a and b are the lanes of rs1 and rs2. */
#define EACH_LANE(name, legal, value)                                                              \
    PQRV_EXECUTE(name) {                                                                           \
        const uint64_t *a = ROW(pqrv_rs1(trap)).lane, *b = ROW(pqrv_rs2(trap)).lane;               \
        uint64_t result[LANES];                                                                    \
        (void)b;                                                                                   \
        if (!(legal)) {                                                                            \
            return false;                                                                          \
        }                                                                                          \
        _Pragma("GCC unroll 5") for (unsigned x = 0; x < LANES; x++) {                             \
            result[x] = value;                                                                     \
        }                                                                                          \
        _Pragma("GCC unroll 5") for (unsigned x = 0; x < LANES; x++) {                             \
            ((volatile uint64_t *)ROW(pqrv_rd(trap)).lane)[x] = result[x];                         \
        }                                                                                          \
        return true;                                                                               \
    }

/* The paper's Table 3, whose units are numbered from x = 4 down. */
static const uint8_t rho[5][LANES] = {
    {0, 1, 62, 28, 27},  {36, 44, 6, 55, 20}, {3, 10, 43, 25, 39},
    {41, 45, 15, 21, 8}, {18, 2, 61, 56, 14},
};

/* By halves, since a variable 64-bit shift may be a library call. */
static inline uint64_t rotate(uint64_t lane, unsigned by) {
    lane = by >= 32 ? lane << 32 | lane >> 32 : lane;
    const uint32_t low = (uint32_t)lane, high = (uint32_t)(lane >> 32), n = by % 32;
    return (uint64_t)(high << n | low >> 1 >> (31 - n)) << 32 | (low << n | high >> 1 >> (31 - n));
}

#define ROTATION ((unsigned)pqrv_i_immediate(trap) >> 5)

/* After pi, lane x of a plane comes from source x. The last three sources are fixed rows. */
static inline uint64_t moved(const struct pqrv_trap *trap, unsigned x) {
    x %= LANES;
    const unsigned row = x == 0 ? pqrv_rs1(trap) : x == 1 ? pqrv_rs2(trap) : 9 + x;
    return ROW(row).lane[(x + ROTATION) % LANES];
}

/* clang-format off */
EACH_LANE(xorv3, true, a[x] ^ b[x] ^ ROW(2 * pqrv_rs1(trap)).lane[x])
EACH_LANE(xorrv, true, a[(x + 4) % LANES] ^ rotate(a[(x + 1) % LANES], 1))
EACH_LANE(rxorv0, true, rotate(a[x] ^ b[x], rho[0][x]))
EACH_LANE(rxorv1, true, rotate(a[x] ^ b[x], rho[1][x]))
EACH_LANE(rxorv2, true, rotate(a[x] ^ b[x], rho[2][x]))
EACH_LANE(rxorv3, true, rotate(a[x] ^ b[x], rho[3][x]))
EACH_LANE(rxorv4, true, rotate(a[x] ^ b[x], rho[4][x]))
EACH_LANE(xorv2, true, a[x] ^ b[x])
EACH_LANE(xorv2rc, true, a[x] ^ (x == 0 ? b[LANES - 1] : 0))
EACH_LANE(xornavi, ((void)a, ROTATION <= 5), moved(trap, x) ^ (~moved(trap, x + 1) & moved(trap, x + 2)))
EACH_LANE(shufflev, pqrv_rs2(trap) < LANES, a[(x + LANES - pqrv_rs2(trap)) % LANES])
