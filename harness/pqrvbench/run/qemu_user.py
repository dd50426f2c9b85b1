"""Runs static Linux images under qemu-user, timed by the target's model."""

import contextlib
import subprocess
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from pqrvbench.build.images import Image
from pqrvbench.catalog.targets import Isa
from pqrvbench.run import qemu_cpu
from pqrvbench.run.calls import Reading
from pqrvbench.run.link import Link, PipeLink
from pqrvbench.run.qemu import Qemu, plugin_pipe, take_reading
from pqrvbench.system import processes, user_qemu
from pqrvbench.timing import plugin

_NO_INSTRUCTION = 1  # an odd address


class QemuUser(Qemu):
    without_plugins = "so it can check code (`test`) but not time it"

    def _find_program(self) -> str:
        return self._programs[64]

    @cached_property
    def _programs(self) -> dict[int, str]:
        return {xlen: user_qemu.find(xlen) for xlen in (32, 64)}

    @contextlib.contextmanager
    def start(self, image: Image, isa: Isa, timed: bool) -> Iterator[Link]:
        command = self._emulator(isa)
        with plugin_pipe() as (readings, report):
            extra = None
            if timed:
                option, extra = self._plugin_option(image, isa, report)
                command += ["-plugin", option]
            # QEMU reads options from its environment, so it gets none.
            with processes.child([*command, image.file], env={}, pass_fds=[report]) as process:
                yield ReportingLink(process, readings, extra)

    def whole_program(
        self, file: Path, entry: int, isa: Isa, arguments: Sequence[str]
    ) -> list[str | Path]:
        """The command for one window from entry to exit. `arguments` starts with its name."""
        option = plugin.plugin_option(
            self._built_plugin(),
            self._core,
            report_fd=1,  # never written: only a window that reaches `stop` is reported there
            start=entry,
            stop=_NO_INSTRUCTION,
            hashing=range(0),
            ignored=(),
            exchange=self._exchange,
        )
        options = ("-plugin", option, "-seed", "0", "-0", arguments[0])
        return [*self._emulator(isa), *options, file, *arguments[1:]]

    def _emulator(self, isa: Isa) -> list[str]:
        return [self._programs[isa.xlen], "-cpu", qemu_cpu.of_isa(isa, self._version)]


class ReportingLink(PipeLink):
    def __init__(
        self, process: "subprocess.Popen[bytes]", readings: int, extra: str | None
    ) -> None:
        super().__init__(process)
        self._readings, self._extra = readings, extra

    def reading(self) -> Reading:
        return take_reading(self._readings, self._extra)
