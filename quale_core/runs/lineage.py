"""Following genomes back through their fitter parents."""

import numpy as np

from quale_core.jit.compile import kernel
from quale_core.jit.records import Flags, Ints, Rows
from quale_core.neat.population import Origin


def sort_out(origins: Rows[Origin], bests: Ints, living: Ints) -> tuple[Rows[Origin], Rows[Origin]]:
    """The origins that lead to one of `bests`, and the others that lead to one of `living`, each by id."""
    ids, first = np.unique(origins["id"], return_index=True)
    parent = _rows_of(origins["parent"][first], ids)
    to_bests = _lines_to(_rows_of(bests, ids), parent)
    to_living = _lines_to(_rows_of(living, ids), parent)
    return origins[first[to_bests]], origins[first[to_living & ~to_bests]]


def line_of(origins: Rows[Origin], id: int) -> Rows[Origin]:
    """A genome's ancestors from the oldest on, and then itself."""
    return sort_out(origins, np.array([id]), np.array([id]))[0]


def _rows_of(wanted: Ints, ids: Ints) -> Ints:
    """Where each stands among the sorted ids, or -1."""
    rows = np.searchsorted(ids, wanted)
    return np.where(np.append(ids, 0)[rows] == wanted, np.where(rows < len(ids), rows, -1), -1)


@kernel
def _lines_to(rows: Ints, parent: Ints) -> Flags:
    marked = np.zeros(len(parent), np.bool_)
    for row in rows:
        while row >= 0 and not marked[row]:
            marked[row] = True
            row = parent[row]
    return marked
