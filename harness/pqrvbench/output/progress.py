"""Progress on standard error: a live bar in a terminal, plain lines elsewhere."""

import sys
from typing import TYPE_CHECKING, Self

from pqrvbench.messages import note

if TYPE_CHECKING:
    import rich.progress


class Progress:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._finished = 0
        self._bar = _bar() if sys.stderr.isatty() else None
        self._task = self._bar.add_task("starting", total=None) if self._bar else None

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.stop()

    def building(self, done: int, total: int) -> None:
        if not self._bar and (done == 0 or done % 250 == 0):
            note(f"building: {done} of {total} steps")
        self._show("building", done, total)
        if done == total:
            self._show("running", self._finished, self._jobs)

    def finished(self, job: object, outcome: str) -> None:
        self._finished += 1
        if not self._bar:
            note(f"[{self._finished}/{self._jobs}] {job}: {outcome}")
        self._show("running", self._finished, self._jobs)

    def _show(self, what: str, done: int, total: int) -> None:
        if self._bar and self._task is not None:
            self._bar.reset(self._task, description=what, completed=done, total=total)


def _bar() -> "rich.progress.Progress":
    from rich import console, progress

    return progress.Progress(
        progress.SpinnerColumn(finished_text=" "),
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
