#include "pqrv_extension.h"

PQRV_EXECUTE(cbd) {
    const uintptr_t bits = trap->x[pqrv_rs1(trap)], eta = trap->x[pqrv_rs2(trap)];
    if (eta > 8) {
        return false;
    }
    uintptr_t value = 0;
    for (unsigned i = 0; i < eta; i++) {
        value += (bits >> i & 1) - (bits >> (eta + i) & 1);
    }
    trap->x[pqrv_rd(trap)] = value;
    return true;
}
