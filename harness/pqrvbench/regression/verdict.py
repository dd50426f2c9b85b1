"""Judges every figure of two sets of results, and the whole."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from pqrvbench.regression import noise
from pqrvbench.regression.noise import Interval
from pqrvbench.regression.pairing import Pair, pair_up
from pqrvbench.status import Status
from pqrvbench.store.evidence import Evidence

DEFAULT_THRESHOLD = 0.5  # percent
FALSE_ALARMS = 0.01  # of a whole comparison, however many figures it tests
METRICS = ("cycles", "device_cycles", "instructions", "stack_bytes", "ram_bytes", "code_bytes")
_NOISY = ("cycles", "instructions")  # a board's counters also count its interrupts


class Verdict(StrEnum):
    """Of one figure, or of a result that has none to compare. The gravest comes first."""

    BROKEN = "broken"
    WORSE = "worse"
    MISSING = "missing"
    UNLIKE = "unlike"
    TOO_FEW = "too-few-samples"
    STILL_FAILING = "still-failing"
    BETTER = "better"
    FIXED = "fixed"
    ADDED = "added"
    NOISE = "within-noise"
    SMALL = "within-threshold"
    SAME = "same"

    @property
    def is_regression(self) -> bool:
        return self in (Verdict.BROKEN, Verdict.WORSE, Verdict.MISSING)


UNMOVED = (Verdict.SAME, Verdict.SMALL, Verdict.NOISE)


class Conclusion(StrEnum):
    PASS = "pass"
    REGRESSION = "regression"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Finding:
    pair: Pair
    verdict: Verdict
    metric: str | None = None
    old: int | None = None
    new: int | None = None
    interval: Interval | None = None  # only where a test was made

    @property
    def percent(self) -> float | None:
        return 100 * (self.new - self.old) / self.old if self.old and self.new is not None else None


@dataclass(frozen=True)
class Comparison:
    findings: tuple[Finding, ...]
    threshold: float

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(finding.verdict for finding in self.findings)

    @property
    def overlaps(self) -> bool:
        return any(finding.pair.old and finding.pair.new for finding in self.findings)

    @property
    def conclusion(self) -> Conclusion:
        """A pass needs at least one figure compared, and none left open."""
        counts = self.counts
        if self.overlaps and any(verdict.is_regression for verdict in counts):
            return Conclusion.REGRESSION
        compared = any(finding.metric for finding in self.findings)
        if counts[Verdict.UNLIKE] or counts[Verdict.TOO_FEW] or not compared:
            return Conclusion.UNDECIDED
        return Conclusion.PASS


def judge(
    old: Sequence[Evidence],
    new: Sequence[Evidence],
    threshold: float = DEFAULT_THRESHOLD,
    allow_unlike: bool = False,
) -> Comparison:
    """Each side is in the order measured. `threshold` is the growth, in percent, that may pass."""
    pairs = [(pair, _without_figures(pair, allow_unlike)) for pair in pair_up(old, new)]
    tests = len(_NOISY) * sum(verdict is None and _is_noisy(pair) for pair, verdict in pairs)
    alpha = FALSE_ALARMS / max(tests, 1)  # Bonferroni's, which holds however rows are correlated
    findings: list[Finding] = []
    for pair, verdict in pairs:
        findings += [Finding(pair, verdict)] if verdict else _figures(pair, threshold, alpha)
    return Comparison(tuple(findings), threshold)


def _without_figures(pair: Pair, allow_unlike: bool) -> Verdict | None:
    """None if there are figures to judge."""
    old, new = (side.row.status if side else None for side in (pair.old, pair.new))
    if new is None:
        return Verdict.MISSING if old is Status.OK else Verdict.SAME
    if old is None:
        return Verdict.BROKEN if new.failed else Verdict.ADDED
    if pair.unlike and not allow_unlike:
        return Verdict.UNLIKE
    if new is Status.OK:
        return None if old is Status.OK else Verdict.FIXED
    if new.failed and old.failed:
        return Verdict.STILL_FAILING
    return Verdict.BROKEN if new.failed or old is Status.OK else Verdict.SAME


def _is_noisy(pair: Pair) -> bool:
    return any(side and side.row.source == "silicon" for side in (pair.old, pair.new))


def _figures(pair: Pair, threshold: float, alpha: float) -> Iterator[Finding]:
    assert pair.old and pair.new
    for metric in METRICS:
        old, new = getattr(pair.old.row, metric), getattr(pair.new.row, metric)
        interval = None
        if old is None:
            continue
        if new is None:
            verdict = Verdict.MISSING
        else:
            verdict = _by_ratio(old, new, threshold)
            if metric in _NOISY and _is_noisy(pair):
                before, after = (side.samples.get(metric, []) for side in (pair.old, pair.new))
                paired = _same_inputs(pair.old, pair.new) and len(before) == len(after)
                interval = noise.growth(before, after, paired, alpha)
                verdict = _by_test(verdict, interval, threshold)
        yield Finding(pair, verdict, metric, old, new, interval)


def _by_ratio(old: int, new: int, threshold: float) -> Verdict:
    if old == new:
        return Verdict.SAME
    # In fractions, so that growth of exactly the threshold passes whatever its digits.
    if 100 * abs(new - old) <= Fraction(str(threshold)) * old:
        return Verdict.SMALL
    return Verdict.WORSE if new > old else Verdict.BETTER


def _same_inputs(old: Evidence, new: Evidence) -> bool:
    seeded = old.row.seed is not None and old.row.seed == new.row.seed
    return seeded and old.samples.get("attempts") == new.samples.get("attempts")


def _by_test(by_ratio: Verdict, interval: Interval | None, threshold: float) -> Verdict:
    """The samples' estimate decides, since one interrupt can move a mean past any threshold."""
    if interval is None:
        return Verdict.TOO_FEW
    if interval.low > 0 and interval.estimate > threshold:
        return Verdict.WORSE
    if interval.high < 0 and interval.estimate < -threshold:
        return Verdict.BETTER
    return Verdict.NOISE if by_ratio in (Verdict.WORSE, Verdict.BETTER) else by_ratio
