"""The SQLite database under a run file: its tables, its version, and its failures in plain words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from quale_core.errors import QualeError, located
from quale_core.runs.store.blobs import Damaged

APPLICATION_ID = int.from_bytes(b"Qual")
VERSION = 1

# The journal stays in its default rollback mode: a copy of a WAL-mode file can lack its latest data.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE run (release TEXT NOT NULL, experiment TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE interventions (
    generation INTEGER NOT NULL, kind TEXT NOT NULL, detail TEXT NOT NULL, checksum INTEGER NOT NULL
);
CREATE TABLE chunks (
    first INTEGER PRIMARY KEY, count INTEGER NOT NULL,
    summary BLOB NOT NULL, genes BLOB NOT NULL, ancestry BLOB NOT NULL
);
CREATE TABLE checkpoints (
    generation INTEGER NOT NULL, array INTEGER NOT NULL, start INTEGER NOT NULL,
    checksum INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (generation, array, start)
);
"""

_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. What was saved before is intact; free some space to go on.",
    sqlite3.SQLITE_IOERR: "the disk refused a read or write, and may be full. What was saved before is intact.",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only. Copy the run to a folder that you can write to.",
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened, or its folder cannot be written to.",
    sqlite3.SQLITE_BUSY: "another program has locked the file. Close it there, and try again.",
    sqlite3.SQLITE_NOTADB: "this is not a run file, or its start is damaged.",
}


@contextmanager
def in_plain_words() -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        raise QualeError(cause) if cause else Damaged(error) from error


@contextmanager
def explained(path: Path) -> Iterator[None]:
    with located(path), in_plain_words():
        yield


def connect(path: Path) -> sqlite3.Connection:
    """Open an existing run file. A write that was cut short is rolled back on the first read."""
    path.stat()
    # A run passes from the thread that opens it to the one that evolves it, and only one holds it at a time.
    database = sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, check_same_thread=False)
    try:
        database.execute("PRAGMA trusted_schema = OFF")
        if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise QualeError(_CAUSES[sqlite3.SQLITE_NOTADB])
        if (version := database.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
            raise QualeError(f"this run has version {version}, from a newer Quale. Upgrade Quale to open it.")
    except BaseException:
        database.close()
        raise
    return database
