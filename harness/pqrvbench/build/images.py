"""Built images, and the cache that keeps them for as long as their inputs stay the same."""

import json
import re
import shlex
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from pqrvbench import digests, paths
from pqrvbench.build import elf, fit, platformio
from pqrvbench.build.recipe import Recipe, Step
from pqrvbench.errors import UserError
from pqrvbench.status import Failure, Status

_FORMAT = 1  # of a cache entry
_ASSEMBLER_READS = re.compile(rb"\.(include|incbin)\b", re.IGNORECASE)
_NO_SPACE = re.compile("No space left on device|Disk quota exceeded")
_ROOM_FOR_A_STEP = 4 << 20
_ERROR = re.compile(r"error\b|undefined reference|multiple definition", re.IGNORECASE)


@dataclass(frozen=True)
class Image:
    elf_sha256: str
    source_sha256: str
    symbols: dict[str, int]  # the pqrv_* symbols, without that prefix
    code_bytes: dict[str, int]  # per operation, and for the whole scheme
    static_bytes: dict[str, int]
    dependencies: dict[str, str]  # every file that the preprocessor read, with its digest
    log: str

    @property
    def file(self) -> Path:
        return paths.cache_dir("images") / f"{self.elf_sha256}.elf"

    def require_intact(self) -> None:
        """After running it: else a lost file would be stored as a crash of the code."""
        if digests.of_file(self.file) != self.elf_sha256:
            raise UserError(
                f"{self.file} was deleted or changed while in use. "
                "Finished jobs are stored: run the command again to resume."
            )


def obtain(
    recipes: Sequence[Recipe],
    workers: int,
    on_progress: Callable[[int, int], None],
    rebuild: bool = False,
) -> list[Image | Failure]:
    """The image of each recipe. Those not in the cache are built in one PlatformIO run."""
    digest = digests.FileDigests()
    sources = [digests.of_values([(f.name, digest(f)) for f in r.sources]) for r in recipes]
    entries = [_entry(r, source, digest) for r, source in zip(recipes, sources, strict=True)]
    found: dict[Path, Image | Failure] = {}
    for entry in dict.fromkeys(entries):
        if not rebuild and (image := _load(entry, digest)):
            found[entry] = image
    missing = {entry: i for i, entry in enumerate(entries) if entry not in found}
    if missing:
        steps = {step.output: step for i in missing.values() for step in recipes[i].steps}
        done = iter(range(1, len(steps) + 1))
        on_progress(0, len(steps))
        with tempfile.TemporaryDirectory(prefix="pqrvbench-") as project:
            outputs = platformio.run_steps(
                steps.values(), Path(project), workers, lambda: on_progress(next(done), len(steps))
            )
            for entry, i in missing.items():
                found[entry] = _collect(recipes[i], sources[i], outputs, entry, digest)
    return [found[entry] for entry in entries]


def _entry(recipe: Recipe, source_sha256: str, digest: digests.FileDigests) -> Path:
    key = digests.of_values(
        _FORMAT,
        [step.command for step in recipe.steps],
        [asdict(tool) for tool in (recipe.toolchain.compiler, recipe.toolchain.linker)],
        source_sha256,
        [digest(file) for file in recipe.other_inputs],
    )
    return paths.cache_dir("images") / f"{key}.json"


def _load(entry: Path, digest: digests.FileDigests) -> Image | None:
    try:
        checksum, fields = json.loads(entry.read_bytes())
        image = Image(**fields)
    except (OSError, ValueError, TypeError):
        return None
    intact = checksum == digests.of_values(fields) and digest(image.file) == image.elf_sha256
    fresh = intact and all(digest(name) == value for name, value in image.dependencies.items())
    return image if fresh else None


def _collect(
    recipe: Recipe, source_sha256: str, outputs: Path, entry: Path, digest: digests.FileDigests
) -> Image | Failure:
    log = "".join(
        f"$ {shlex.join(step.command)}\n{_said(step, outputs)}"
        for step in recipe.steps
        if _said(step, outputs)
    )
    for step in recipe.steps:
        if not (outputs / step.output).exists():
            _blame_a_full_disk(_said(step, outputs), outputs)
            return Failure(Status.BUILD_FAILED, _first_error(_said(step, outputs)), log)
    linked = elf.addresses(outputs / recipe.image)
    symbols = {name[5:]: at for name, at in linked.items() if name.startswith("pqrv_")}
    if problem := fit.excess(symbols):
        return Failure(Status.DOES_NOT_FIT, problem, log)
    copied = fit.constants_in_ram(symbols) > 0
    sizes = {name: elf.footprint(outputs / f, copied) for name, f in recipe.size_links.items()}
    read = {name for step in recipe.steps for name in _dependencies(outputs / f"{step.output}.d")}
    image = Image(
        elf_sha256=digests.of_file(outputs / recipe.image),
        source_sha256=digests.of_values(source_sha256, sorted(map(digest, read))),
        symbols=symbols,
        code_bytes={name: size[0] for name, size in sizes.items()},
        static_bytes={name: size[1] for name, size in sizes.items()},
        dependencies={name: digest(name) for name in sorted(read)},
        log=log,
    )
    with paths.replacing(image.file) as draft:
        shutil.copy(outputs / recipe.image, draft)
    if all(_tracked(file, digest) for file in {*recipe.sources, *map(Path, read)}):
        with paths.replacing(entry) as draft:
            draft.write_text(json.dumps([digests.of_values(asdict(image)), asdict(image)]))
    return image


def _blame_a_full_disk(said: str, outputs: Path) -> None:
    """That is no fault of the code, and must not be stored as one. It may have cut the log too."""
    if _NO_SPACE.search(said) or shutil.disk_usage(outputs).free < _ROOM_FOR_A_STEP:
        raise UserError(
            f"there is no space left to build in {tempfile.gettempdir()}: "
            "free some, or set TMPDIR to another folder"
        )


def _tracked(file: Path, digest: digests.FileDigests) -> bool:
    """Whether the digest tells what this file put in the image.

    It does not if the file was edited during the build, or if it has the assembler read others:
    -MD does not list those. Such an image is built afresh each time.
    """
    if digests.of_file(file) != digest(file):
        return False
    return not (file.is_file() and _ASSEMBLER_READS.search(file.read_bytes()))


def _said(step: Step, outputs: Path) -> str:
    log = outputs / f"{step.output}.log"
    return log.read_text(errors="replace") if log.exists() else ""


def _first_error(said: str) -> str:
    lines = [line.strip() for line in said.splitlines() if line.strip()]
    errors = [line for line in lines if _ERROR.search(line) and not line.startswith("collect2")]
    return next(iter(errors or lines), "the compiler failed without a message")


def _dependencies(rule: Path) -> list[str]:
    """The prerequisites in a Make rule written by -MD. Plain .s files have none."""
    if not rule.exists():
        return []
    text = rule.read_text(errors="surrogateescape").replace("\\\n", " ").partition(": ")[2]
    words = re.findall(r"(?:\\[ #]|\S)+", text)
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]
