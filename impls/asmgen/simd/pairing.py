"""Orders a block so that a load or store and another instruction issue together."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto


class Unit(Enum):
    ALU = auto()
    LOAD = auto()
    STORE = auto()


@dataclass(frozen=True)
class Line:
    """An instruction whose registers are chosen. It reads and writes registers and addresses."""

    text: str
    unit: Unit
    reads: frozenset[Hashable]
    writes: frozenset[Hashable]


def _gap(first: Line, second: Line) -> int:
    """The fewest cycles from one to the other, or 0 if they are independent."""
    if first.writes & (second.reads | second.writes):
        return 2 if first.unit is Unit.LOAD else 1
    return int(bool(first.reads & second.writes))


def paired(lines: Sequence[Line]) -> list[Line]:
    """A list schedule, in which the longest chain to the block's end goes first."""
    count = len(lines)
    before = [{i: gap for i in range(j) if (gap := _gap(lines[i], lines[j]))} for j in range(count)]
    height = [0] * count
    for j in reversed(range(count)):
        for i, gap in before[j].items():
            height[i] = max(height[i], height[j] + gap)

    issued: dict[int, int] = {}
    waiting = sorted(range(count), key=lambda j: -height[j])
    cycle = 0
    while waiting:
        ready = [
            j
            for j in waiting
            if all(i in issued and issued[i] + gap <= cycle for i, gap in before[j].items())
        ]
        # The first of a pair is of the last one's kind, so that it cannot pair with that instead.
        last_is_alu = bool(issued) and lines[next(reversed(issued))].unit is Unit.ALU
        for alu in (last_is_alu, not last_is_alu):
            for j in [j for j in ready if (lines[j].unit is Unit.ALU) == alu][:1]:
                issued[j] = cycle
                waiting.remove(j)
        cycle += 1
    return [lines[j] for j in issued]
