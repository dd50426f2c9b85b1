"""Holds the accelerator to its targets, which come from Tables 5 and 6 of Dam et al.

Prints a Markdown table of our cycles, each with its ratio to the paper's. Exits 1 if the
accelerator alone is slower than theirs at an NTT, or if a call with DMA takes over half of theirs.
"""

import math
import sys

from bench_rows import rows_of

SCHEMES = ("kyber-ntt", "dilithium-ntt", "falcon512-ntt", "falcon1024-ntt")
ALONE = {"ntt-batch": (227, 530, 594, 1348), "polymul": (515, 1170, 1298, 2884)}
IN_THE_SOC = {"ntt": (4156, 4459, 8472, 18050), "polymul": (4457, 5647, 9788, 20866)}
# A heading, our variant, operation and field, the paper's cycles, and the ratio that may pass.
LINES = [
    ("Accelerator only", "accel", "ntt-batch", "device_cycles", ALONE["ntt-batch"], 1),
    ("Accelerator only", "accel", "polymul", "device_cycles", ALONE["polymul"], math.inf),
    *(
        (f"`{impl}`", impl, name, "cycles", IN_THE_SOC[name.removesuffix("-from-ram")], limit)
        for impl, limit in (("accel", 0.5), ("accel-mmio", math.inf))
        for name in ("ntt", "polymul", "polymul-from-ram")
    ),
]


def main() -> int:
    selection = ("--target", "vexriscv", "--scheme", ",".join(SCHEMES), "--impl", "accel*")
    rows = {(r["impl"], r["scheme"], r["operation"]): r for r in rows_of(*selection, "-i", "1")}
    print(f"| Cycles | {' | '.join(f'`{scheme}`' for scheme in SCHEMES)} |")
    print("|---|" + "--:|" * len(SCHEMES))
    missed = False
    for heading, impl, operation, field, published, limit in LINES:
        found = (rows[impl, scheme, operation] for scheme in SCHEMES)
        pairs = list(zip((row[field] / row["ways"] for row in found), published, strict=True))
        cells = (f"{ours:,.10g} ({ours / theirs:.2f})" for ours, theirs in pairs)
        print(f"| {heading}, `{operation}` | {' | '.join(cells)} |")
        missed |= any(ours > limit * theirs for ours, theirs in pairs)
    return missed


if __name__ == "__main__":
    sys.exit(main())
