#include "stack.h"

#include "hal.h"

#define PAINT ((uintptr_t)0xc3a5965a3c69d24bull)
#define STRIDE 8

size_t stack_repaint(void) {
    uintptr_t *word = (uintptr_t *)hal_memory.stack.start;
    uintptr_t *top = word + hal_memory.stack.bytes / sizeof *word;
    /* A Linux target has megabytes of stack to scan after every call, so take long steps first. */
    for (; word < top; word += STRIDE) {
        uintptr_t touched = 0;
#pragma GCC unroll 8
        for (int i = 0; i < STRIDE; i++) {
            touched |= word[i] ^ PAINT;
        }
        if (touched) {
            break;
        }
    }
    while (word < top && *word == PAINT) {
        word++;
    }
    size_t depth = (size_t)(top - word) * sizeof *word;
    /* Volatile, so that no compiler turns this into a libc call. */
    for (volatile uintptr_t *dirty = word; dirty < top; dirty++) {
        *dirty = PAINT;
    }
    return depth;
}
