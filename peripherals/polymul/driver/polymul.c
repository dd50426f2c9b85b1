#include "polymul.h"

#include <stdio.h>
#include <stdlib.h>

/* Every polynomial is a whole number of bursts. A word takes 8 cycles, and a burst 13 more. */
enum { BURST_WORDS = 64 };

typedef uint32_t __attribute__((may_alias)) ram_word;

static _Noreturn void give_up(const char *cause) {
    fputs("the accelerator ", stderr);
    fputs(cause, stderr);
    fputs("\n", stderr);
    abort();
}

void polymul_fail(uint32_t status) {
    POLYMUL_REGISTER(POLYMUL_CONTROL) = POLYMUL_CONTROL_RESET;
    if (status & POLYMUL_ERROR_OVERFLOW) {
        give_up("dropped a command: its queue was full");
    }
    if (status & POLYMUL_ERROR_COMMAND) {
        give_up("refused a command: bad mode, ring, slot, count or address");
    }
    if (status & POLYMUL_ERROR_ACCESS) {
        give_up("refused an access to a register or the window");
    }
    if (status & POLYMUL_ERROR_RANGE) {
        give_up("was given a coefficient outside -q <= a < 2q");
    }
    give_up("timed out: a command did not finish");
}

void polymul_require(void) {
    if (POLYMUL_REGISTER(POLYMUL_ID) != POLYMUL_ID_VALUE) {
        give_up("is missing, or is another version");
    }
}

void polymul_copy(volatile void *destination, const volatile void *source, unsigned words) {
    volatile ram_word *to = destination;
    const volatile ram_word *from = source;
    for (const volatile ram_word *end = from + words; from != end;) {
#pragma GCC unroll 64
        for (unsigned i = 0; i < BURST_WORDS; i++) {
            to[i] = from[i];
        }
        to += BURST_WORDS;
        from += BURST_WORDS;
    }
}
