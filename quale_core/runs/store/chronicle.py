"""What a run keeps of every generation, gathered in memory between two transactions."""

from typing import NamedTuple

import numpy as np

from quale_core.jit.records import Floats, Ints, Rows, dtype_of
from quale_core.neat.population import ORIGIN, Origin
from quale_core.neat.species import SPECIES, Species
from quale_core.runs.evolution import Generation
from quale_core.runs.history import history_row
from quale_core.runs.lineage import sort_out
from quale_core.runs.store.blobs import FLOATS, to_blob


class Entry:
    """How much of a chunk's arrays belongs to one generation, and the id of its best genome."""

    best: int
    nodes: int
    links: int
    species: int


ENTRY = dtype_of(Entry)
SUMMARY = (ENTRY, FLOATS, SPECIES)


class Summary(NamedTuple):
    """Consecutive generations, as the plots need them."""

    history: Floats
    species: Rows[Species]  # the species tables, one after another
    species_counts: Ints


class Chunk(NamedTuple):
    first: int
    count: int  # type: ignore[assignment]
    summary: bytes
    genes: bytes
    ancestry: bytes


class Chronicle:
    def __init__(self, first: int, unwritten: Rows[Origin]) -> None:
        self.first = first
        self._entries: list[tuple[int, int, int, int]] = []
        self._history: list[bytes] = []
        self._species: list[bytes] = []
        self._nodes: list[bytes] = []
        self._links: list[bytes] = []
        self._unwritten = unwritten
        self._origins: list[bytes] = []

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, generation: Generation) -> Summary:
        census = generation.census
        best, origins = census.population.genomes.only(census.best), census.population.origins
        row = history_row(generation)
        self._entries.append((origins[census.best].id, len(best.nodes), len(best.links), len(census.species)))
        self._history.append(row.tobytes())
        self._species.append(census.species.tobytes())
        self._nodes.append(best.nodes.tobytes())
        self._links.append(best.links.tobytes())
        self._origins.append(origins.tobytes())
        return Summary(row[None], census.species, np.array([len(census.species)]))

    def chunk(self, last: Generation) -> tuple[Chunk, Rows[Origin]]:
        """These generations ready to store, and the origins that a later chunk may yet need."""
        entries = np.array(self._entries, ENTRY)
        seen = np.frombuffer(b"".join(self._origins), ORIGIN)
        # A genome that was carried over from before this chunk has been dealt with already.
        origins = np.concatenate([self._unwritten, seen[seen["born"] >= self.first]])
        bests = np.append(entries["best"], last.champion.origins["id"])
        ancestry, unwritten = sort_out(origins, bests, last.census.population.origins["id"])
        summary = to_blob([entries.tobytes(), b"".join(self._history), b"".join(self._species)])
        genes = to_blob([b"".join(self._nodes), b"".join(self._links)])
        return Chunk(self.first, len(self), summary, genes, to_blob([ancestry.tobytes()])), unwritten
