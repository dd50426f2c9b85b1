"""`export`: writes stored results as a bundle, or in pqm4's layout."""

import gzip
import sys
from pathlib import Path

from pqrvbench import paths
from pqrvbench.errors import UserError
from pqrvbench.exchange import bundle, database, pqm4_writer
from pqrvbench.exchange.files import MIB, SQLITE, TOTAL_LIMIT
from pqrvbench.messages import note
from pqrvbench.options import Options
from pqrvbench.store import query, schema


def export(options: Options) -> int:
    if not options.db.exists():
        raise UserError(f"there is no database {options.db}; name one with --db")
    if options.format != Options.format:
        raise UserError("`export` takes --as bundle|pqm4. For a table, use `report --format`.")
    output = None if str(options.output) == "-" else options.output
    if output:
        _check_destination(output, options.db)
    as_pqm4 = options.layout == "pqm4" or (output is not None and _is_csv(output))
    with schema.read(options.db) as connection:
        rows = query.select(connection, options.selection.without_reference())
        if not rows:
            shipped = query.select(connection, options.selection)
            hint = (
                ", except reference results: --acquired reference exports those" if shipped else ""
            )
            raise UserError(f"no result in {options.db} matches the selection{hint}")
        jobs = {row.job_id for row in (query.latest(rows) if as_pqm4 else rows)}
        batch = database.extract(connection, jobs)
    notes: list[str] = []
    data = (pqm4_writer.write(batch.jobs, notes) if as_pqm4 else bundle.write(batch)).encode()
    if len(data) > TOTAL_LIMIT:
        notes.append(f"`import` takes up to {TOTAL_LIMIT // MIB} MiB: export in parts, by filters")
    if output:
        _write(output, data)
        what = "a table in pqm4's layout" if as_pqm4 else f"a bundle of {len(jobs)} jobs"
        notes.append(f"wrote {what} to {output}")
    else:
        sys.stdout.buffer.writelines(data.splitlines(keepends=True))
    for line in notes:
        note(line)
    return 0


def _is_csv(output: Path) -> bool:
    return output.name.lower().removesuffix(".gz").endswith(".csv")


def _check_destination(output: Path, db: Path) -> None:
    companions = [f"{db.resolve()}{suffix}" for suffix in ("", "-journal", "-wal", "-shm")]
    is_database = str(output.resolve()) in companions
    if output.is_file():
        with output.open("rb") as file:
            is_database |= file.read(len(SQLITE)) == SQLITE
    if is_database:
        raise UserError(f"{output} belongs to a database; give -o another name")
    if output.is_dir():
        raise UserError(f"{output} is a folder; give -o the name of a file")


def _write(output: Path, data: bytes) -> None:
    if output.suffix.lower() == ".gz":
        data = gzip.compress(data, mtime=0)
    try:
        if output.exists() and not output.is_file():  # a pipe or a device
            output.write_bytes(data)
            return
        with paths.replacing(output.resolve()) as draft:
            draft.write_bytes(data)
    except OSError as error:
        raise UserError(f"cannot write {output}: {error.strerror}") from error
