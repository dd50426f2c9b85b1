"""The database stays whole, and finished rows stay, whatever happens to a sweep."""

import os
import random
import time

from command_line import Bench, figures

SWEEP = ("--target", "k230", "--scheme", "kyber-ntt", "--isa", "rv64im,rv32im", "--impl", "asm,ref")
KILLS = 50


def whole_jobs(bench):
    assert bench.sql("PRAGMA integrity_check") == [("ok",)]
    if not bench.sql("SELECT 1 FROM sqlite_master"):
        return []
    assert bench.sql("PRAGMA foreign_key_check") == []
    return bench.sql(
        "SELECT jobs.id, count(DISTINCT results.id), count(result_id) FROM jobs "
        "LEFT JOIN results ON job_id = jobs.id LEFT JOIN samples ON result_id = results.id "
        "GROUP BY jobs.id ORDER BY jobs.id"
    )


def test_a_sweep_that_is_killed_again_and_again(bench, tmp_path_factory):
    calm = Bench(tmp_path_factory.mktemp("calm"))
    expected = figures(calm.json(*SWEEP))
    shapes = {job[1:] for job in whole_jobs(calm)}
    began = time.monotonic()
    calm(*SWEEP, "--force")
    seconds = time.monotonic() - began

    moments, before = random.Random(0), []
    for _ in range(KILLS):
        with bench.start(*SWEEP, "--force") as process:
            time.sleep(moments.uniform(0.3, 1) * seconds)
            process.kill()
        after = whole_jobs(bench)
        assert after[: len(before)] == before and {job[1:] for job in after} <= shapes
        before = after
    assert figures(bench.json(*SWEEP)) == expected


def test_sweeps_at_once_share_a_new_database(bench):
    bench.environment = {"PQRVBENCH_CACHE": os.fspath(bench.folder / "cache")}
    with (
        bench.start(*SWEEP, "--label", "a") as first,
        bench.start(*SWEEP, "--label", "b", "--force") as second,
    ):
        said = first.communicate(timeout=600), second.communicate(timeout=600)
    assert (first.returncode, second.returncode) == (0, 0), said
    assert whole_jobs(bench)
    a, b = (figures(bench.json("report", "--label", label)) for label in "ab")
    assert a == b != []
