/* Follows execution, feeds the core what runs inside a window, and reports each window. */
#ifndef WINDOW_H
#define WINDOW_H

#include "instruction.h"
#include "qemu_api.h"

/* Consecutive instructions of one translation block, with no mark or range boundary among them. */
typedef struct {
    const Instruction *insns;
    size_t count;
    const Instruction *last_load_or_store; /* scalar; NULL if there is none */
    bool opens;                            /* is the instruction at `start`, alone */
    bool closes;                           /* begins at `stop` */
    bool hashing;
    bool calls_keccak; /* holds its first instruction */
} Segment;

void window_setup(int report_fd, bool with_permutations);

/* The context is the Segment that is about to run. */
QemuOnExecute window_on_segment;

/* The context is the Instruction that has made the access. */
QemuOnAccess window_on_access;

/* The guest begins to emulate an instruction. */
QemuOnExecute window_on_handler;

/* An access that the handler makes for the instruction that it emulates. */
QemuOnAccess window_on_operand;

/* With an observer, the program's exit closes a window that is still open. */
QemuOnExit window_on_exit;

#endif
