"""Decides what can be checked in a job, and checks it."""

from collections.abc import Sequence
from dataclasses import replace

from pqrvbench.batch import Built
from pqrvbench.build.images import Image
from pqrvbench.catalog.program import Kind
from pqrvbench.checks.oracles import ORACLES, Kyber
from pqrvbench.checks.workloads import Workload
from pqrvbench.errors import UserError
from pqrvbench.leakage import probes
from pqrvbench.leakage.equal_cycles import compare_cycles
from pqrvbench.leakage.marks import public_steps
from pqrvbench.leakage.probes import Probe
from pqrvbench.leakage.results import Leak, Leakage
from pqrvbench.leakage.tracker import Tracker
from pqrvbench.run.observed import ObserverFailure, observing
from pqrvbench.status import Failure, Status
from pqrvbench.timing.observers import Observer
from pqrvbench.trial import Settings

_NO_MARKS = "key generation and signing of third-party code that marks no public steps"
_NO_ORACLE = "schemes with no oracle, as it is not known which parts of their keys are secret"
_NO_OBSERVER = (
    "a board, where secrets cannot be followed: leave out --board to check the same image"
)
_NO_SECRETS = "the probes of single instructions, which hold no secret"


def check_constant_time(
    built: Built, scheme: str, workload: Workload, settings: Settings
) -> Leakage:
    """For a job that has just passed `workload`. `scheme` is what it turned out to implement."""
    job, image, oracle = built.job, built.image, ORACLES.get(scheme)
    assert isinstance(image, Image)
    if built.visit:
        return Leakage(left_out=_NO_OBSERVER)
    if job.implementation.kind is Kind.INSTRUCTIONS:
        return Leakage(left_out=_NO_SECRETS)
    own = not job.third_party
    steps = public_steps(image.file)
    marked = own or bool(steps)
    if job.implementation.kind.is_kernel:
        chosen = iter(of_kernel := list(probes.kernel_probes(workload.cases)))
        if not of_kernel:
            return Leakage(left_out="the sampling of the public matrix, which holds no secret")
    elif oracle is None:
        return Leakage(left_out=_NO_ORACLE)
    elif isinstance(oracle, Kyber):
        chosen = probes.kem_probes(oracle, workload.cases, settings.inputs)
    elif marked:
        chosen = probes.sign_probes(oracle, workload.cases, settings.inputs)
    else:
        return Leakage(left_out=_NO_MARKS)

    if job.peripheral:
        return compare_cycles(built, chosen, settings.timeout)
    with observing(job.target, Observer.LEAKAGE) as machine:
        try:
            machine.qemu.prepare()
        except UserError as error:
            return Leakage(left_out=f"anything, since {error}".rstrip("."))
        tracker = Tracker(machine, image, job.isa, steps, settings.timeout)
        runnable = [p for p in chosen if tracker.can_run(p) and (marked or not p.needs_marks)]
        with tracker.session:
            found = _run(tracker, runnable, own)
    return replace(
        found,
        steps=tuple(step for step in steps if step in tracker.steps_entered),
        left_out=found.left_out or (None if marked else _NO_MARKS),
    )


def _run(tracker: Tracker, chosen: Sequence[Probe], own: bool) -> Leakage:
    passed, left_out = 0, None
    failures: list[Failure] = []
    leaks: list[Leak] = []
    for probe in chosen:
        what = f"{probe.cases[0].operation}, {probe.cases[0].what}"
        try:
            found = tracker.leaks(probe)
        except Failure as failure:
            if isinstance(failure, ObserverFailure) and not own:
                left_out = f"code that the check cannot follow ({failure.detail})"
                continue
            if failure.status is Status.DOES_NOT_FIT:
                left_out = left_out or "calls that are too large for the target's memory"
                continue
            detail = f"constant-time check, {what}: {failure.detail}"
            failures.append(Failure(failure.status, detail))
            if failure.status is Status.TIMEOUT:
                break
            continue
        if found:
            more = f"; `leaks` in --format json has {len(found) - 1} more" if found[1:] else ""
            detail = f"not constant time: {what}: {found[0]}{more}"
            failures.append(Failure(Status.WRONG_OUTPUT, detail))
        passed += not found
        leaks += found
    return Leakage(passed, tuple(failures), tuple(dict.fromkeys(leaks)), left_out=left_out)
