"""Reading a run file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from quale_core.errors import QualeError
from quale_core.files.json_text import parse_json
from quale_core.genome.file import parse_genome
from quale_core.genome.genome import Genome
from quale_core.genome.packed import LINK_GENE, NODE_GENE, Packed, unpack
from quale_core.jit.records import Rows
from quale_core.neat.population import ORIGIN, Origin
from quale_core.neat.species import SPECIES
from quale_core.runs.experiment import Experiment
from quale_core.runs.history import history_columns
from quale_core.runs.store.blobs import FLOATS, from_blob, from_pieces, require, with_checksum
from quale_core.runs.store.checkpoint import LAYOUT, Checkpoint, checkpoint_from
from quale_core.runs.store.chronicle import ENTRY, SUMMARY, Summary
from quale_core.runs.store.database import connect, explained
from quale_core.runs.store.soundness import check_genomes
from quale_core.worlds.world import same_kind


class Best(NamedTuple):
    """A generation's best genome, with the experiment as it stood then."""

    genome: Genome
    id: int
    generation: int
    experiment: Experiment


class RunReader:
    def __init__(self, path: Path) -> None:
        self.path = path
        with explained(path):
            self.database = connect(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def unchanging(self) -> Iterator[None]:
        """Make several reads agree, even while another process is writing the run."""
        outermost = not self.database.in_transaction
        if outermost:
            self.database.execute("BEGIN")
        try:
            yield
        finally:
            if outermost:
                self.database.rollback()

    def generations(self) -> int:
        with explained(self.path):
            row = self.database.execute("SELECT first + count FROM chunks ORDER BY first DESC").fetchone()
        return int(row[0]) if row else 0

    def experiments(self) -> dict[int, Experiment]:
        """The experiment that the run began with and each change to it, by the first generation under it."""
        with explained(self.path):
            first = self._texts("SELECT 0, experiment, checksum FROM run")
            require(len(first) == 1, "its experiment is missing")
            texts = first + self._interventions("settings")
            experiments = {generation: Experiment.from_table(parse_json(text)) for generation, text in texts}
            worlds = [experiment.whole_task.world for experiment in experiments.values()]
            require(all(same_kind(world, worlds[0]) for world in worlds), "its world changes")
        return experiments

    def guests(self) -> dict[int, list[Genome]]:
        """The genomes that were put in from outside, by generation. That of generation 0 founded the run."""
        guests: dict[int, list[Genome]] = {}
        with explained(self.path):
            for generation, text in self._interventions("guest"):
                guests.setdefault(generation, []).append(parse_genome(text).genome)
        return guests

    def experiment_at(self, generation: int) -> Experiment:
        return [experiment for first, experiment in self.experiments().items() if first <= generation][-1]

    def columns(self) -> tuple[str, ...]:
        return history_columns(self.experiment_at(0).whole_task.world)

    def summary(self) -> Summary:
        width = len(self.columns())
        with explained(self.path):
            blobs = self.database.execute("SELECT summary FROM chunks ORDER BY first").fetchall()
            chunks = [from_blob(blob, SUMMARY) for (blob,) in blobs]
            entries, history, species = (
                _joined([chunk[part] for chunk in chunks], dtype) for part, dtype in enumerate((ENTRY, FLOATS, SPECIES))
            )
            require(np.array_equal(history[::width], np.arange(len(entries))), "its history has a gap")
            require(len(history) == len(entries) * width, "its history is incomplete")
            counts = entries["species"]
            require(counts.min(initial=1) > 0 and counts.sum() == len(species), "its species are incomplete")
        return Summary(history.reshape(-1, width), species, counts)

    def best(self, generation: int) -> Best:
        self._require_generation(generation)
        experiment = self.experiment_at(generation)
        ports = experiment.whole_task.world.ports
        with explained(self.path):
            query = "SELECT first, summary, genes FROM chunks WHERE first <= ? ORDER BY first DESC"
            row = self.database.execute(query, (generation,)).fetchone()
            require(row, "a generation is missing")
            index, entries = generation - row[0], from_blob(row[1], SUMMARY)[0]
            require(index < len(entries), "a generation is missing")
            nodes, links = from_blob(row[2], (NODE_GENE, LINK_GENE))
            starts = [np.append(0, np.cumsum(entries[genes])) for genes in ("nodes", "links")]
            best = Packed(nodes, links, starts[0], starts[1], len(ports.sensors), len(ports.outputs)).only(index)
            check_genomes(best)
            return Best(unpack(best, 0, ports), int(entries[index].best), generation, experiment)

    def origins(self) -> Rows[Origin]:
        """Of every generation's best genome and its line of fitter parents."""
        with explained(self.path):
            blobs = self.database.execute("SELECT ancestry FROM chunks").fetchall()
            origins: Rows[Origin] = _joined([from_blob(blob, [ORIGIN])[0] for (blob,) in blobs], ORIGIN)
        return origins

    def checkpoint(self, at_most: int | None = None) -> Checkpoint:
        """The latest checkpoint, or the latest up to a generation."""
        self._require_generation(at_most or 0)
        with self.unchanging():
            count = self.generations()
            with explained(self.path):
                query = "SELECT max(generation) FROM checkpoints WHERE generation <= ?"
                [number] = self.database.execute(query, (2**62 if at_most is None else at_most,)).fetchone()
                require(isinstance(number, int) and number >= 0, "its checkpoints are missing")
                require(at_most is not None or number + 1 == count, "its latest checkpoint is missing")
                query = "SELECT array, start, data, checksum FROM checkpoints WHERE generation = ? ORDER BY 1, 2"
                arrays = from_pieces(self.database.execute(query, (number,)), LAYOUT)
            experiment = self.experiment_at(number)
        with explained(self.path):
            return checkpoint_from(arrays, number, experiment)

    def _interventions(self, kind: str) -> list[tuple[int, str]]:
        return self._texts(
            "SELECT generation, detail, checksum FROM interventions WHERE kind = ? ORDER BY 1, rowid", kind
        )

    def _texts(self, query: str, *values: str) -> list[tuple[int, str]]:
        rows = self.database.execute(query, values).fetchall()
        for generation, text, checksum in rows:
            require(isinstance(generation, int) and generation >= 0, "an intervention is misplaced")
            require(with_checksum(str(text)) == (text, checksum), "its experiment or a guest fails its checksum")
        return [(generation, text) for generation, text, _ in rows]

    def _require_generation(self, generation: int) -> None:
        if not 0 <= generation < (count := self.generations()):
            has = f"generations 0 to {count - 1}" if count else "no finished generation"
            raise QualeError(f"{self.path}: there is no generation {generation}. The run has {has}.")


def _joined(arrays: list[Any], dtype: np.dtype[Any]) -> Any:
    """Much quicker than `np.concatenate` for many short arrays of records."""
    return np.frombuffer(bytearray().join(array.tobytes() for array in arrays), dtype)
