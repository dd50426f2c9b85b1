"""Installs the system packages and Python packages that scripts/test.sh needs."""

import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "harness"))

from pqrvbench import bootstrap
from pqrvbench.catalog.targets import load_targets
from pqrvbench.errors import UserError
from pqrvbench.paths import ROOT
from pqrvbench.system import packages, tools


def _find_booktabs() -> bytes | None:
    if not shutil.which("kpsewhich"):
        return None
    return subprocess.run(["kpsewhich", "booktabs.sty"], capture_output=True, check=False).stdout


NEEDS = (
    bootstrap.VENV,
    *tools.needs(load_targets().values(), ["gcc", "clang"]),
    *tools.RTL,
    tools.YOSYS,
    tools.program("clang-format-19", "clang-format-19", "checks the format of C code"),
    tools.program("cargo", "cargo", "fetches PQClean, which a crate carries, as test input"),
    tools.program("pdflatex", "texlive-latex-base", "compiles the LaTeX tables"),
    packages.Need("texlive-latex-recommended", "has booktabs", _find_booktabs),
    tools.program("pdftotext", "poppler-utils", "reads the compiled tables back"),
    tools.program("chromium", "chromium", "drives the dashboard"),
    tools.program("ssh", "openssh-client", "reaches the tests' own SSH servers"),
    tools.program("openocd", "openocd", "checks the commands that upload to a board"),
)

if __name__ == "__main__":
    try:
        packages.ensure(NEEDS, yes="--yes" in sys.argv[1:])
        bootstrap.install("requirements.txt")
        bootstrap.install("requirements-cluster.txt")
        bootstrap.install("requirements-dev.txt")
        if subprocess.call([sys.executable, ROOT / "tests" / "board_tools.py"]):
            raise UserError("could not fetch the SSH servers and BusyBox that the tests use")
    except UserError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
