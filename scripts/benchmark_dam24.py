"""Holds the accelerator to its targets, which come from Tables 5 and 6 of Dam et al.

Prints a Markdown table of our cycles, each with its ratio to the paper's. Exits 1 if the
accelerator alone is slower than theirs at an NTT, or if a call with DMA takes over half of theirs.
"""

import sys

from bench_rows import rows_of

# By table and variant: a heading, and for each column the largest ratio that may pass.
PARTS: dict[tuple[str, str], tuple[str, dict[str, float | None]]] = {
    ("dam24-t6", "accel"): ("Accelerator only", {"NTT": 1.0, "polyMul": None}),
    ("dam24-t5", "accel"): ("`accel`", {"NTT SW/HW": 0.5, "polyMul SW/HW": 0.5}),
    ("dam24-t5", "accel-mmio"): ("`accel-mmio`", {"NTT SW/HW": None, "polyMul SW/HW": None}),
}


def main() -> int:
    cells = rows_of("reproduce", "dam24-t5,dam24-t6", "-i", "1")
    found = {(c["table"], c["impl"], c["scheme"], c["column"]): c for c in cells if c["ours"]}
    schemes = list(dict.fromkeys(scheme for _, _, scheme, _ in found))
    print(f"| Cycles | {' | '.join(f'`{scheme}`' for scheme in schemes)} |")
    print("|---|" + "--:|" * len(schemes))
    missed = False
    for part, (heading, limits) in PARTS.items():
        for column, limit in limits.items():
            line = [found[*part, scheme, column] for scheme in schemes]
            ratios = [cell["ours"] / cell["published"] for cell in line]
            texts = (f"{c['ours']:,.10g} ({r:.2f})" for c, r in zip(line, ratios, strict=True))
            print(f"| {heading}, {column.split()[0]} | {' | '.join(texts)} |")
            missed |= limit is not None and max(ratios) > limit
    return missed


if __name__ == "__main__":
    sys.exit(main())
