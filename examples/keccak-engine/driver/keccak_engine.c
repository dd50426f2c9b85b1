#include "keccak_engine.h"

#include <stdio.h>
#include <stdlib.h>

#define ENGINE (*(volatile uint32_t *)PQRV_PERIPHERAL_BASE)

enum { MOST_POLLS = 1000 };

/* The compiler cannot see that DMA reads and writes the state. */
static inline void barrier(void) {
    __asm__ volatile("" ::: "memory");
}

void keccak_engine_permute(uint64_t *state) {
    barrier();
    ENGINE = (uintptr_t)state;
    for (unsigned polls = MOST_POLLS; ENGINE != 0; polls--) {
        if (polls == 0) {
            fputs("the Keccak engine did not finish\n", stderr);
            abort();
        }
    }
    barrier();
}
