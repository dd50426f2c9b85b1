#include "keccak_engine.h"
#include "keccak_permute.h"

void keccak_f1600(uint64_t state[KECCAK_LANES]) {
    keccak_engine_permute(state);
}
