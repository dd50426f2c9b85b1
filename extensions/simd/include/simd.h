/* The SIMD instructions for the assembler, in the paper's syntax. A SIMD register is x0 to x31. */
#ifndef SIMD_H
#define SIMD_H

#include "pqrv_instructions.h"

/* clang-format off */
.macro simd_r name
.macro \name rd, rs1, rs2=x0
    pqrv_r PQRV_MATCH_\name, \rd, \rs1, \rs2
.endm
.endm

.macro simd_i name
.macro \name rd, rs1, immediate
    pqrv_i PQRV_MATCH_\name, \rd, \rs1, \immediate
.endm
.endm

/* `address` is offset(base). */
.macro simd_access format, name
.macro \name register, address
    .insn \format 0 + (PQRV_MATCH_\name & 0x7f), (PQRV_MATCH_\name >> 12 & 7), \register, \address
.endm
.endm

.irp name, addv, subv, andv, xorv, addvm, subvm, addvmt, subvmt, addvti, subvti, mulv, mulvh
    simd_r \name
.endr
.irp name, mulvm, mulvhf, cbd2, cbd3
    simd_r \name
.endr
.irp name, xorv3, xorrv, rxorv0, rxorv1, rxorv2, rxorv3, rxorv4, xorv2, xorv2rc
    simd_r \name
.endr
/* The immediate of xornavi is 32 * its rotation + the number of rs2. */
.irp name, sllvi, sravi, shufflev, xornavi
    simd_i \name
.endr
.irp name, lv, lw64, lwf
    simd_access i, \name
.endr
.irp name, sv, sw64
    simd_access s, \name
.endr

.macro bgeuv rs1, rs2, target
    pqrv_b PQRV_MATCH_bgeuv, \rs1, \rs2, \target
.endm
/* clang-format on */

#endif
