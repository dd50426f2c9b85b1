"""Help, completion, the cache command, --dry-run and progress."""

import os
import shlex
import subprocess

import pytest

from command_line import ROOT, by
from pqrvbench import arguments
from pqrvbench.help_texts import COMMANDS, EXAMPLES
from pqrvbench.output import progress

KERNEL = ("--target", "k230", "--scheme", "kyber-ntt", "--isa", "rv64im")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_examples_that_parse(command, capsys):
    with pytest.raises(SystemExit):
        arguments.parse([command, "--help"])
    shown = capsys.readouterr().out
    for line in EXAMPLES[command]:
        assert line in shown
        words = shlex.split(line.partition(" >>")[0].partition(" |")[0])
        assert "--help" in words or arguments.parse(words)[0] == command


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rep", {"report", "reproduce", "replay"}),
        ("--sch", {"--scheme", "--scheduler"}),
        ("report --max", {"--max-ram", "--max-code"}),
        ("--target k230,fe", {"k230,fe310"}),
        ("--db x.db test --scheme mldsa", {"mldsa44", "mldsa65", "mldsa87"}),
        ("reproduce huang", {"huang24-t1", "huang24-t2"}),
        ("list t", {"targets", "tables"}),
        ("report --format j", {"json"}),
    ],
)
def test_bash_completes(bench, typed, offered):
    bench.names_db = False
    script = bench("completion", "bash").stdout
    line = f"./bench.py {typed}"
    asking = '_python_argcomplete ./bench.py; printf "%s\\n" "${COMPREPLY[@]}"'
    environment = os.environ | {"COMP_LINE": line, "COMP_POINT": str(len(line))}
    said = subprocess.check_output(["bash", "-c", script + asking], env=environment, cwd=ROOT)
    assert set(said.decode().split()) == offered


def test_clearing_the_cache_spares_results_and_others_files(bench, tmp_path):
    cache = tmp_path / "my folder"
    bench.environment = {"PQRVBENCH_CACHE": str(cache)}
    assert {part["files"] for part in bench.json("cache")} == {0} and not cache.exists()
    measured = bench.json(*KERNEL, "--impl", "ref")
    mine = cache / "images" / "holiday.json"
    mine.write_text("mine")
    ours = [file for file in cache.rglob("*") if file.is_file() and file != mine]
    assert sum(part["bytes"] for part in bench.json("cache")) == sum(f.stat().st_size for f in ours)

    bench("cache", "--clear", "images")
    parts = by(bench.json("cache"), "part")
    assert (parts["images"]["files"], parts["plugins"]["files"]) == (0, 1)
    assert "Did you mean 'images'?" in bench("cache", "--clear", "imagse", expect=2).stderr
    bench("cache", "--clear")
    assert [file for file in cache.rglob("*") if file.is_file()] == [mine]
    assert bench.json(*KERNEL, "--impl", "ref") == measured


def test_a_dry_run_lists_the_jobs_of_the_real_one_and_needs_no_tools(bench, tmp_path):
    selection = (*KERNEL, "--impl", "ref,asm,rvv", "--opt", "3,s")
    bench.environment = {"PATH": "", "PQRVBENCH_CACHE": str(tmp_path / "cache")}
    listed = bench.json(*selection, "--dry-run")
    assert bench.json("test", *selection, "--dry-run") == listed
    assert "rtl" in {job["runs_on"] for job in bench.json("reproduce", "dam24", "--dry-run")}
    assert list(tmp_path.iterdir()) == []
    bench.environment = {}
    ran = {(r["impl"], r["opt"], r["status"] != "ok") for r in bench.json(*selection)}
    assert sorted((j["impl"], j["opt"], bool(j["unsupported"])) for j in listed) == sorted(ran)


def test_the_estimate_leaves_out_jobs_that_were_stored_already(monkeypatch, capsys):
    clock = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])
    with progress.Progress(200) as shown:
        for _ in range(100):
            shown.reused("old")
        for clock[0] in (20, 120, 121):
            shown.finished("new", "ok")
    estimates = [line for line in capsys.readouterr().err.splitlines() if "left" in line]
    assert estimates == ["about 1 h 38 min left"]  # 98 jobs, at a minute each
