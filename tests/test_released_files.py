"""A database of schema 3 and a bundle of version 2, as pqrvbench 0.1.0 wrote them, open whole."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import pqrvbench
from exchange_rig import exported, load
from pqrvbench.errors import UserError
from pqrvbench.exchange import database, reference
from pqrvbench.store import query, schema
from stored_results import records

RELEASED = Path(__file__).with_name("released")
BUNDLE = (RELEASED / "format2.jsonl").read_text()
ADDED = {"device_cycles": None, "permutations": None}
REPORT = [row | ADDED for row in json.loads((RELEASED / "report.json").read_text())]


@pytest.fixture
def db(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript((RELEASED / "schema3.sql").read_text())
    return tmp_path / "old.db"


def version(db):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def test_the_database_is_migrated_whole(db):
    assert version(db) == 3
    assert records(db, "--all") == REPORT
    assert version(db) == len(schema.MIGRATIONS)
    assert exported(db) == BUNDLE


def test_what_only_reads_leaves_the_database_as_it_is(db):
    before = db.read_bytes()
    assert exported(db) == BUNDLE
    frame, calls = pqrvbench.results(db), pqrvbench.samples(db)
    assert sorted(frame["cycles"]) == [1234, 37871, 49912]
    assert list(calls["cycles"]) == [49912, 49912, 37871, 37871]
    assert frame[list(ADDED)].isna().all(axis=None) and calls[list(ADDED)].isna().all(axis=None)
    assert db.read_bytes() == before


def test_a_database_that_cannot_be_written_is_still_reported(db):
    # Permissions do not bind root, but SQLite never writes a file whose write version is above 2.
    locked = bytearray(db.read_bytes())
    locked[18] = 3
    db.write_bytes(locked)
    db.chmod(0o444)
    assert records(db, "--all") == REPORT
    with pytest.raises(UserError, match="readonly database"):
        load(db, BUNDLE, label="again")
    assert db.read_bytes() == locked


def test_the_bundle_is_imported_whole_and_known_to_its_database(db, tmp_path):
    load(new := tmp_path / "new.db", BUNDLE)
    assert exported(new) == BUNDLE
    assert load(db, BUNDLE)[0].new_jobs == 0


def test_the_shipped_reference_results_are_stored_whole():
    shipped = reference.shipped()
    with schema.scratch() as connection:
        merged = database.merge(connection, shipped, "reference")
        stored = database.extract(connection, merged.jobs).jobs
        assert len(query.rows(connection)) == sum(len(job.results) for job in shipped.jobs)
    assert [(j.fields, j.results) for j in stored] == [(j.fields, j.results) for j in shipped.jobs]
