#include "registers.h"

simd_row pqrv_simd_rows[ROWS];
uint32_t pqrv_simd_fix[2];

static uint32_t *half(unsigned number) {
    return &ROW(number).word[number / ROWS * 4];
}

static bool load(struct pqrv_trap *trap, uint32_t *to, unsigned count) {
    pqrv_load(trap, to, trap->x[pqrv_rs1(trap)] + (uintptr_t)pqrv_i_immediate(trap), count);
    return true;
}

static bool store(struct pqrv_trap *trap, const uint32_t *from, unsigned count) {
    pqrv_store(trap, trap->x[pqrv_rs1(trap)] + (uintptr_t)pqrv_s_immediate(trap), from, count);
    return true;
}

PQRV_EXECUTE(lv) {
    return load(trap, half(pqrv_rd(trap)), 4);
}

PQRV_EXECUTE(lw64) {
    return load(trap, &ROW(pqrv_rd(trap)).word[WORDS], 2);
}

PQRV_EXECUTE(lwf) {
    return load(trap, &pqrv_simd_fix[pqrv_rd(trap)], 1);
}

PQRV_EXECUTE(sv) {
    return store(trap, half(pqrv_rs2(trap)), 4);
}

PQRV_EXECUTE(sw64) {
    return store(trap, &ROW(pqrv_rs2(trap)).word[WORDS], 2);
}
