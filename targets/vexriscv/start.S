/* The reset address. VexRiscv never traps: on its RTL, the monitor reports faults. */
    .option arch, +zicsr
    .section .start, "ax"
    .globl _start
    .type _start, @function
_start:
    la t0, trap
    csrw mtvec, t0
    tail runner_boot
    .size _start, . - _start

    .balign 4
    .type trap, @function
trap:
    csrr a0, mcause
    csrr a1, mepc
    csrr a2, mtval
    tail runner_trap
    .size trap, . - trap
