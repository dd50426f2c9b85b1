#ifndef KECCAK_ENGINE_H
#define KECCAK_ENGINE_H

#include <stdint.h>

/* Permutes 25 lanes in RAM, and waits for the result. Aborts if the engine does not finish. */
void keccak_engine_permute(uint64_t *state);

#endif
