/* The processor's own registers. Word 0 and lane 0 are at the lowest address. */
#ifndef SIMD_REGISTERS_H
#define SIMD_REGISTERS_H

#include "pqrv_extension.h"

enum { ROWS = 16, WORDS = 8, LANES = 5 };

typedef union {
    uint32_t word[2 * LANES];
    uint64_t lane[LANES];
} simd_row;

extern simd_row pqrv_simd_rows[ROWS];
extern uint32_t pqrv_simd_fix[2];

#define ROW(number) pqrv_simd_rows[(number) % ROWS]

#endif
