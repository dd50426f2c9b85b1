"""`cache`: what the cache holds, and clearing it."""

import contextlib
import re
from pathlib import Path

from pqrvbench import names, paths
from pqrvbench.options import Options
from pqrvbench.output.formats import FORMATS
from pqrvbench.output.sheet import Column, Document, Sheet

_DIGEST = "[0-9a-f]{32}"
# What each part holds, and the names of its files. PQRVBENCH_CACHE may name a folder that has the
# user's own `images` or `logs`, so nothing else is counted or deleted.
_PARTS = {
    "images": ("built programs", rf"({_DIGEST}){{2}}\.(elf|json)"),
    "workloads": ("inputs, with the oracles' answers", rf"({_DIGEST}){{2}}"),
    "plugins": ("timing models, compiled for QEMU", rf"{_DIGEST}\.so"),
    "rtl": ("RTL simulators, which take minutes to build", rf".+-{_DIGEST}(\.v|\.so)?(\.sha256)?"),
    "qemu": ("QEMU, where Debian's cannot load plugins", rf"qemu-riscv\d+-{_DIGEST}(\.sha256)?"),
    "logs": ("what a bare-metal board last said", r"board\.log"),
}
_DRAFT = rf"\.{_DIGEST}"  # left by a run that was killed
_FIELDS = ("part", "files", "bytes", "cleared", "folder", "holds")


def cache(options: Options) -> int:
    clearing = options.clear is not None
    records, rows = [], []
    for part in names.select("part of the cache", options.clear, _PARTS).names:
        folder, holds = paths.cache_root() / part, _PARTS[part][0]
        sizes = _sizes(folder, _PARTS[part][1])
        for file in sizes if clearing else ():
            file.unlink(missing_ok=True)
        values = (part, len(sizes), sum(sizes.values()), clearing, str(folder), holds)
        records.append(dict(zip(_FIELDS, values, strict=True)))
        rows.append([part, f"{len(sizes):,}", f"{sum(sizes.values()) / 2**20:,.1f}", holds])
    columns = [Column("part"), Column("files", True), Column("MiB", True), Column("holds")]
    title = f"{'Cleared from' if clearing else 'The cache in'} {paths.cache_root()}"
    notes = [] if clearing else ["`cache --clear` deletes these. Runs make again what they need."]
    FORMATS[options.format](Document([Sheet(title, columns, [rows], notes)], _FIELDS, records))
    return 0


def _sizes(folder: Path, pattern: str) -> dict[Path, int]:
    sizes = {}
    for file in folder.glob("*"):
        if re.fullmatch(f"{pattern}|{_DRAFT}", file.name) and file.is_file():
            with contextlib.suppress(FileNotFoundError):  # another run has just renamed it
                sizes[file] = file.stat().st_size
    return sizes
