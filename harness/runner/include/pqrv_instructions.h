/* The encodings in the ISA's extension.toml files, for the code that is measured.
 *
 * PQRV_MATCH_name is an instruction's `match`, with _ for each dot in its name: a constant in C,
 * and a symbol in assembly. PQRV_VLEN is defined too, if the ISA has V. */
#ifndef PQRV_INSTRUCTIONS_H
#define PQRV_INSTRUCTIONS_H

#ifndef PQRV_INSTRUCTIONS
#error "this code needs an extension: list it under `needs` in its manifest"
#endif

#ifdef __ASSEMBLER__
/* clang-format off */
#define PQRV_DEFINE_MATCH(name, match, mask, vector) .set PQRV_MATCH_##name, match;
PQRV_INSTRUCTIONS(PQRV_DEFINE_MATCH)

/* One macro for each of the base formats. Registers are x0 to x31, whatever file they are in.
 * Without the "0 +", GNU as would drop the space before the parenthesis. */
.macro pqrv_r match, rd, rs1, rs2
    .insn r 0 + (\match & 0x7f), (\match >> 12 & 7), (\match >> 25 & 0x7f), \rd, \rs1, \rs2
.endm
.macro pqrv_i match, rd, rs1, immediate
    .insn i 0 + (\match & 0x7f), (\match >> 12 & 7), \rd, \rs1, \immediate
.endm
.macro pqrv_s match, rs2, rs1, offset
    .insn s 0 + (\match & 0x7f), (\match >> 12 & 7), \rs2, \offset(\rs1)
.endm
.macro pqrv_b match, rs1, rs2, target
    .insn b 0 + (\match & 0x7f), (\match >> 12 & 7), \rs1, \rs2, \target
.endm
/* clang-format on */
#else
#define PQRV_DEFINE_MATCH(name, match, mask, vector) enum { PQRV_MATCH_##name = (int)match };
PQRV_INSTRUCTIONS(PQRV_DEFINE_MATCH)

/* result = name(a, b), for an instruction of format R on integer registers. */
#define PQRV_R(name, result, a, b)                                                                 \
    __asm__(".insn r %3, %4, %5, %0, %1, %2"                                                       \
            : "=r"(result)                                                                         \
            : "r"(a), "r"(b), "i"(PQRV_MATCH_##name & 0x7f), "i"(PQRV_MATCH_##name >> 12 & 7),     \
              "i"(PQRV_MATCH_##name >> 25 & 0x7f))
#endif

#endif
