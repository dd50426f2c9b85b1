"""What the comparison scripts share: the modelled baselines, and a way to get our figures."""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).resolve().parent


def figures(paper: str) -> dict[str, Any]:
    return tomllib.loads((SCRIPTS / f"{paper}_figures.toml").read_text(encoding="utf-8"))


def measure(*arguments: str) -> list[dict[str, Any]]:
    """Rows from the K230's model."""
    return rows_of("--target", "k230", *arguments)


def rows_of(*arguments: str) -> list[dict[str, Any]]:
    """What this command prints, leaving the user's database alone."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(SCRIPTS.parent / "bench.py"), *arguments]
        command += ["--format", "json", "--db", f"{folder}/results.db"]
        done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)} exited with {done.returncode}")
    rows: list[dict[str, Any]] = json.loads(done.stdout)
    return rows
