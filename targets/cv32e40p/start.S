/* The reset address. This core's trap handler must lie at a multiple of 256. */
    .option arch, +zicsr
    .section .start, "ax"
    .globl _start
    .type _start, @function
_start:
    la t0, trap
    csrw mtvec, t0
    csrw mcountinhibit, zero /* the counters are stopped at reset */
    tail runner_boot
    .size _start, . - _start

    .balign 256
    .type trap, @function
trap:
    csrr a0, mcause
    csrr a1, mepc
    csrr a2, mtval
    tail runner_trap
    .size trap, . - trap
