"""Writing a run file, a transaction at a time."""

import json
import sqlite3
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from quale_core.errors import QualeError, located
from quale_core.files.text import drafting
from quale_core.runs.experiment import Experiment
from quale_core.runs.store.blobs import to_pieces, with_checksum
from quale_core.runs.store.checkpoint import Checkpoint, checkpoint_arrays
from quale_core.runs.store.chronicle import Chunk
from quale_core.runs.store.database import SCHEMA, explained, in_plain_words
from quale_core.runs.store.reader import RunReader

Intervention = tuple[int, str, str]  # generation, kind, detail as JSON

_CHECKPOINT_BUDGET = 2**26
_FEWEST_CHECKPOINTS, _MOST_CHECKPOINTS = 3, 32


class RunWriter(RunReader):
    """Holds a lock on the file for as long as it is open. With an experiment, it starts the file afresh."""

    def __init__(self, path: Path, experiment: Experiment | None = None) -> None:
        self._lock = _locked(path)
        try:
            if experiment:
                _create(path, experiment)
            super().__init__(path)
        except BaseException:
            self._unlock()
            raise

    def close(self) -> None:
        super().close()
        self._unlock()

    def append(self, chunk: Chunk, checkpoint: Checkpoint, interventions: list[Intervention]) -> None:
        arrays, generation = checkpoint_arrays(checkpoint), checkpoint.generation.number
        pieces = ((generation, array, start, checksum, data) for array, start, data, checksum in to_pieces(arrays))
        size = sum(array.nbytes for array in arrays)
        noted = [(number, kind, *with_checksum(detail)) for number, kind, detail in interventions]
        keep = min(max(_CHECKPOINT_BUDGET // size, _FEWEST_CHECKPOINTS), _MOST_CHECKPOINTS)
        with explained(self.path), self.database:
            self.database.execute("INSERT INTO chunks VALUES (?, ?, ?, ?, ?)", chunk)
            self.database.executemany("INSERT INTO interventions VALUES (?, ?, ?, ?)", noted)
            self.database.executemany("INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?)", pieces)
            self._thin_checkpoints(keep)

    def copy_from(self, other: RunReader, last: int) -> None:
        """Take over another run up to one of its checkpoints."""
        with explained(self.path), self.database:
            for table, column in (("chunks", "first"), ("interventions", "generation"), ("checkpoints", "generation")):
                rows = other.database.execute(f"SELECT * FROM {table} WHERE {column} <= ?", (last,))
                self.database.executemany(
                    f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows.description))})", rows
                )

    def _thin_checkpoints(self, keep: int) -> None:
        """Drop those whose loss leaves the smallest gap. The first and the latest stay."""
        kept = [row[0] for row in self.database.execute("SELECT DISTINCT generation FROM checkpoints ORDER BY 1")]
        while len(kept) > keep:
            index = min(range(1, len(kept) - 1), key=lambda index: kept[index + 1] - kept[index - 1])
            self.database.execute("DELETE FROM checkpoints WHERE generation = ?", (kept.pop(index),))

    def _unlock(self) -> None:
        if self._lock.is_locked:
            # Removed while still held, so that it cannot be taken from under the next holder.
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()
            self._lock.release()


def _locked(path: Path) -> FileLock:
    """The system releases the lock when its process dies, so a crash leaves no run locked."""
    target = path.resolve()
    with located(path):
        if not target.parent.is_dir():
            raise QualeError("its folder does not exist.")
        lock = FileLock(target.with_name(f".{target.name}.lock"), blocking=False, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise QualeError("another process is writing this run. Stop it there, or work on a copy.") from None
        except OSError as error:
            raise QualeError(f"its folder cannot be written to ({error.strerror}). Use another.") from error
    return lock


def _create(path: Path, experiment: Experiment) -> None:
    if path.exists() and not path.is_file():
        raise QualeError(f"{path}: this is not an ordinary file, so a run cannot be kept in it.")
    with drafting(path) as draft, in_plain_words(), closing(sqlite3.connect(draft)) as database:
        database.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {SCHEMA}")
        database.execute(
            "INSERT INTO run VALUES (?, ?, ?)", (version("quale"), *with_checksum(json.dumps(experiment.table())))
        )
        database.commit()
        # A journal left by a crash of the old run would be played back into the new one.
        Path(f"{path.resolve()}-journal").unlink(missing_ok=True)
