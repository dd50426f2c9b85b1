/* vkeccak.vi for the assembler. vd is a number; the immediate is 0 for 24 rounds, and 1 for 12. */
#ifndef VKECCAK_H
#define VKECCAK_H

#include "pqrv_instructions.h"

/* clang-format off */
.macro vkeccak_vi vd, immediate
    pqrv_r PQRV_MATCH_vkeccak_vi, x\vd, x18, x\immediate
.endm
/* clang-format on */

#endif
