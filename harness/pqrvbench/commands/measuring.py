"""Measures planned jobs into a database, for every command that does."""

import sqlite3
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pqrvbench import digests, measure, paths, trial
from pqrvbench.batch import Built, run_batch
from pqrvbench.build.images import Image
from pqrvbench.build.toolchain import find_compiler
from pqrvbench.catalog.program import OWN_ORIGIN
from pqrvbench.catalog.targets import WHAT_IF
from pqrvbench.checks.workloads import method_digest
from pqrvbench.commands import selection
from pqrvbench.messages import note
from pqrvbench.options import Options
from pqrvbench.output.progress import Progress
from pqrvbench.plan import Job
from pqrvbench.records import Outcome, Record
from pqrvbench.run.link import Machine
from pqrvbench.status import Failure
from pqrvbench.store.writer import Writer
from pqrvbench.system import git
from pqrvbench.trial import Settings, Trial


@dataclass(frozen=True)
class Measured:
    job_ids: tuple[int | None, ...]  # one per planned job; None if the run was interrupted first
    distinct: int  # jobs that were planned twice count once
    reused: int
    interrupted: bool

    @property
    def stored(self) -> list[int]:
        return [job for job in dict.fromkeys(self.job_ids) if job is not None]

    def conclude(self, db: Path) -> None:
        """Call this once the results are printed: it raises the interruption that was held back."""
        if self.reused:
            already = f"{self.reused} of {self.distinct} jobs were stored already"
            note(f"{already}; --force measures them again")
        if self.interrupted:
            note(f"{len(self.stored)} of {self.distinct} jobs finished, and are in {db}")
            raise KeyboardInterrupt


def measure_jobs(
    connection: sqlite3.Connection, jobs: Sequence[Job], options: Options, rebuild: bool = False
) -> Measured:
    """The label, seed, timeout, workers and --force are those of `options`; the rest is per job.

    `rebuild` compiles even what the image cache holds.
    """
    distinct = list({job.identity: job for job in jobs}.values())
    interrupted = False
    with selection.placed(distinct, options) as (placed, visit), Progress(len(placed)) as progress:
        if visit:
            visit.board.require_counters()
        task = _Measure(Recorder(connection, distinct, options), progress)
        try:
            run_batch(
                placed, task, options.workers, progress.building, rebuild=rebuild, visit=visit
            )
        except KeyboardInterrupt:
            interrupted = True
    job_ids = tuple(task.stored.get(job.identity) for job in jobs)
    return Measured(job_ids, len(distinct), task.reused, interrupted)


def _writers(
    connection: sqlite3.Connection, jobs: Sequence[Job], label: str | None
) -> dict[str, Writer]:
    """By origin: a job is filed under the commit of the repository that holds its code."""
    origins = dict.fromkeys(job.implementation.origin for job in jobs)
    commits = {origin: _commit(origin) for origin in origins}
    runs = {commit: Writer(connection, label, commit) for commit in dict.fromkeys(commits.values())}
    return {origin: runs[commit] for origin, commit in commits.items()}


def _commit(origin: str) -> str | None:
    return own_commit() if origin == OWN_ORIGIN else git.commit_of(Path(origin))


def own_commit() -> str | None:
    return git.commit_of(
        paths.IMPLS,
        paths.EXTENSIONS,
        paths.PERIPHERALS,
        paths.TARGETS,
        paths.RUNNER,
        paths.RTL,
        paths.TIMING,
    )


class Recorder:
    """Finds a built job among the stored ones, or makes its record and stores that.

    Only `reuse` and `add` touch the database, so the rest may run in a worker thread.
    """

    def __init__(self, connection: sqlite3.Connection, jobs: Sequence[Job], options: Options):
        self._options = options
        self.on_board = options.board is not None
        self._writers = _writers(connection, jobs, options.label)

    def reuse(self, built: Built) -> int | None:
        key = None if self._options.force else self._reuse_key(built)
        return None if key is None else self._writer(built).reuse(key)

    def add(self, built: Built, record: Record) -> int:
        return self._writer(built).add(record)

    def measure(self, built: Built) -> Record:
        operations = built.job.operations

        def work(attempt: Trial) -> Record:
            with attempt.session(timed=True) as session:
                workload = attempt.workload()
                found = measure.measure(session, workload, operations, attempt.own, attempt.method)
            return self.record(built, attempt, found)

        def failed(attempt: Trial, failure: Failure) -> Record:
            outcomes = [Outcome(name, failure.status, failure.detail) for name in operations]
            return self._record(built, attempt, outcomes, None)

        return trial.conduct(built, self.settings(built.job), work, failed)

    def record(self, built: Built, attempt: Trial, outcomes: Sequence[Outcome]) -> Record:
        """Of a measurement that ran to its end."""
        key = None if attempt.degraded else self._reuse_key(built)
        return self._record(built, attempt, list(map(attempt.qualified, outcomes)), key)

    def _record(
        self, built: Built, attempt: Trial, outcomes: Sequence[Outcome], key: str | None
    ) -> Record:
        return Record(
            setup=attempt.setup,
            check=attempt.check,
            outcomes=tuple(outcomes),
            machine_sha256=built.machine.provenance.digest,
            replay=_request(built.job)
            | {"timeout": self._options.timeout}
            | _of_board(built, attempt),
            log=attempt.log,
            reuse_key=key,
        )

    def _writer(self, built: Built) -> Writer:
        return self._writers[built.job.implementation.origin]

    def settings(self, job: Job) -> Settings:
        return selection.settings_of(job, self._options)

    def _reuse_key(self, built: Built) -> str | None:
        if built.visit or not isinstance(built.image, Image):
            return None
        reference = built.reference.image if built.reference else None
        return digests.of_values(
            asdict(Trial(built, self.settings(built.job)).setup),
            _request(built.job),
            reference.elf_sha256 if isinstance(reference, Image) else None,
            (built.image.code_bytes, built.image.static_bytes),
            built.machine.provenance.digest,
        )


class _Measure:
    def __init__(self, recorder: Recorder, progress: Progress) -> None:
        self._recorder = recorder
        self._progress = progress
        self.stored: dict[Hashable, int] = {}
        self.reused = 0

    def anticipate(self, job: Job, machine: Machine) -> None:
        trial.anticipate(job, self._recorder.settings(job).inputs)
        if not self._recorder.on_board:
            machine.prepare()

    def settled(self, built: Built) -> bool:
        if (job := self._recorder.reuse(built)) is None:
            return False
        self.stored[built.job.identity] = job
        self.reused += 1
        self._progress.finished(built.job, "stored already")
        return True

    def perform(self, built: Built) -> Record:
        return self._recorder.measure(built)

    def finish(self, built: Built, result: Record) -> None:
        self.stored[built.job.identity] = self._recorder.add(built, result)
        statuses = dict.fromkeys(outcome.status for outcome in result.outcomes)
        self._progress.finished(built.job, ", ".join(statuses))


def _of_board(built: Built, attempt: Trial) -> dict[str, Any]:
    """Not in `choices`: after a new kernel, a result is unlike the last, yet replaces it."""
    if not built.visit:
        return {}
    return {"board": dict(built.visit.board.facts.config), "passes": attempt.method.passes}


def _request(job: Job) -> dict[str, Any]:
    isa, compiler = job.target.isas.get(job.isa_name), find_compiler(job.cc)
    return (
        {
            "scheme": job.implementation.scheme,
            "cc": job.cc,
            "compiler": compiler.banner,
            "keccak": job.keccak,
            "choices": job.choices | ({} if job.cc == compiler.family else {"cc": compiler.path}),
            "method_sha256": method_digest(),
            "memory": asdict(job.target.memory),
            "features": sorted(isa.features) if isa else None,
        }
        | ({"overlay": job.overlay.option} if job.overlay else {})
        | _of_what_if(job)
    )


def _of_what_if(job: Job) -> dict[str, Any]:
    """The values of --extension and --latency that give this ISA again."""
    if WHAT_IF not in job.isa_config:
        return {}
    custom = job.isa.custom
    cycles = (f"{item.name}={item.cycles}" for each in custom for item in each.instructions)
    return {
        "extensions": [each.name if each.is_ours else str(each.folder) for each in custom],
        "costs_sha256": digests.of_values(*(repr(each.instructions) for each in custom)),
        "latency": None if job.target.counts_only else ",".join(cycles),
    }
