/* The driver of the polynomial multiplier. polymul_registers.h defines its commands and ranges.
 *
 * Commands are queued and return at once, and the device runs them in order. The caller keeps at
 * most POLYMUL_QUEUE_DEPTH pending, and waits before it touches RAM that a command reads or writes.
 * `ring` is a POLYMUL_RING_*, d, a and b are slots, and a `count` is 1 to POLYMUL_MAX_COUNT.
 * With constant arguments a command compiles to one store, or two with an address.
 *
 * No function returns an error. If the device reports one or stops answering, the next wait names
 * the cause on standard error and aborts, so that no caller can go on with a wrong polynomial.
 */
#ifndef POLYMUL_H
#define POLYMUL_H

#include <stdint.h>

#include "polymul_registers.h"

/* A poll takes at least 8 cycles, and a full queue of the slowest commands under 2^19. */
#define POLYMUL_POLL_LIMIT (1u << 17)

/* Kyber has the most slots. */
#define POLYMUL_SLOT_LIMIT (POLYMUL_WINDOW_WORDS / POLYMUL_KYBER_WORDS)

#define POLYMUL_REGISTER(offset) (*(volatile uint32_t *)(PQRV_PERIPHERAL_BASE + (offset)))

/* Names the errors in `status`, or a timeout if it has none; resets the device; and aborts. */
_Noreturn void polymul_fail(uint32_t status);

/* Aborts unless the device is there. A board that lacks it may read as idle. */
void polymul_require(void);

/* The compiler cannot see the DMA. The core is in order and has no cache, so it needs no fence. */
static inline void polymul_barrier(void) {
    __asm__ volatile("" ::: "memory");
}

/* Returns once all but the last `pending` commands have finished. */
static inline void polymul_wait_until(uint32_t pending) {
    uint32_t status, polls = POLYMUL_POLL_LIMIT;
    /* The error bits lie above the count, so an error never passes for progress. */
    while ((status = POLYMUL_REGISTER(POLYMUL_STATUS)) > pending) {
        if (__builtin_expect(--polls == 0, 0)) {
            polymul_fail(status);
        }
    }
    polymul_barrier();
}

static inline void polymul_wait(void) {
    polymul_wait_until(0);
}

static inline void polymul_queue(uint32_t mode, uint32_t ring, unsigned d, unsigned a, unsigned b,
                                 unsigned count) {
    /* These would spill into another field, and make a command that the device finds valid. */
    if (__builtin_expect((d | a | b) >= POLYMUL_SLOT_LIMIT || count - 1 >= POLYMUL_MAX_COUNT, 0)) {
        polymul_fail(POLYMUL_ERROR_COMMAND);
    }
    POLYMUL_REGISTER(POLYMUL_COMMAND) =
        mode | ring | POLYMUL_COUNT(count) | POLYMUL_D(d) | POLYMUL_A(a) | POLYMUL_B(b);
}

static inline void polymul_point_at(const void *ram) {
    polymul_barrier();
    POLYMUL_REGISTER(POLYMUL_ADDRESS) = (uint32_t)(uintptr_t)ram;
}

/* By DMA, from and to consecutive polynomials at a multiple of 4. */
static inline void polymul_load(uint32_t ring, unsigned d, const void *from, unsigned count) {
    polymul_point_at(from);
    polymul_queue(POLYMUL_MODE_LOAD, ring, d, 0, 0, count);
}

/* For coefficients around zero, give ring | POLYMUL_CENTRED. */
static inline void polymul_store(uint32_t ring, void *to, unsigned a, unsigned count) {
    polymul_point_at(to);
    polymul_queue(POLYMUL_MODE_STORE, ring, 0, a, 0, count);
}

static inline unsigned polymul_words(uint32_t ring) {
    switch (ring & ~POLYMUL_CENTRED) {
    case POLYMUL_RING_KYBER:
        return POLYMUL_KYBER_WORDS;
    case POLYMUL_RING_DILITHIUM:
        return POLYMUL_DILITHIUM_WORDS;
    case POLYMUL_RING_FALCON512:
        return POLYMUL_FALCON512_WORDS;
    case POLYMUL_RING_FALCON1024:
        return POLYMUL_FALCON1024_WORDS;
    default:
        polymul_fail(POLYMUL_ERROR_COMMAND);
    }
}

static inline volatile void *polymul_open_window(uint32_t ring, unsigned slot, unsigned count) {
    if (slot >= POLYMUL_SLOT_LIMIT || count - 1 >= POLYMUL_MAX_COUNT ||
        (slot + count) * polymul_words(ring) > POLYMUL_WINDOW_WORDS) {
        polymul_fail(POLYMUL_ERROR_COMMAND);
    }
    polymul_wait();
    POLYMUL_REGISTER(POLYMUL_FORMAT) = ring;
    return &POLYMUL_REGISTER(POLYMUL_WINDOW) + slot * polymul_words(ring);
}

/* `words` is that of one or more polynomials. */
void polymul_copy(volatile void *destination, const volatile void *source, unsigned words);

/* polymul_load and polymul_store by the CPU, word by word. They first wait for the queue to empty.
 */
static inline void polymul_write(uint32_t ring, unsigned d, const void *from, unsigned count) {
    polymul_copy(polymul_open_window(ring, d, count), from, count * polymul_words(ring));
}

static inline void polymul_read(uint32_t ring, void *to, unsigned a, unsigned count) {
    polymul_copy(to, polymul_open_window(ring, a, count), count * polymul_words(ring));
    polymul_wait(); /* finds a read that the device refused */
}

static inline void polymul_ntt(uint32_t ring, unsigned d, unsigned a, unsigned count) {
    polymul_queue(POLYMUL_MODE_NTT, ring, d, a, 0, count);
}

static inline void polymul_intt(uint32_t ring, unsigned d, unsigned a, unsigned count) {
    polymul_queue(POLYMUL_MODE_INTT, ring, d, a, 0, count);
}

/* slot[d] = the sum of slot[a + i] * slot[b + i], in the NTT domain. */
static inline void polymul_multiply(uint32_t ring, unsigned d, unsigned a, unsigned b,
                                    unsigned count) {
    polymul_queue(POLYMUL_MODE_PWM, ring, d, a, b, count);
}

/* The same sum, added to slot[d]. */
static inline void polymul_accumulate(uint32_t ring, unsigned d, unsigned a, unsigned b,
                                      unsigned count) {
    polymul_queue(POLYMUL_MODE_PWM_ADD, ring, d, a, b, count);
}

/* polymul_ntt of the slots from a, in place; polymul_multiply; and polymul_intt of slot[d]. */
static inline void polymul_fused(uint32_t ring, unsigned d, unsigned a, unsigned b,
                                 unsigned count) {
    polymul_queue(POLYMUL_MODE_POLYMUL, ring, d, a, b, count);
}

static inline void polymul_add(uint32_t ring, unsigned d, unsigned a, unsigned b, unsigned count) {
    polymul_queue(POLYMUL_MODE_ADD, ring, d, a, b, count);
}

static inline void polymul_subtract(uint32_t ring, unsigned d, unsigned a, unsigned b,
                                    unsigned count) {
    polymul_queue(POLYMUL_MODE_SUB, ring, d, a, b, count);
}

/* Zeroes slots that held a secret. */
static inline void polymul_wipe(uint32_t ring, unsigned d, unsigned count) {
    polymul_subtract(ring, d, d, d, count);
}

#endif
