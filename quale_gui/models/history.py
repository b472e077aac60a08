"""A run's history as the plots read it, growing without being copied."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from quale_core.jit.records import Floats, Ints
from quale_core.runs.experiment import Experiment
from quale_core.runs.history import history_columns
from quale_core.runs.store.chronicle import Summary
from quale_core.runs.store.reader import RunReader
from quale_core.worlds.world import World

_NOT_WORTH_A_MARK = {"name", "description", "generations", "stop_when_solved"}


class _Growing:
    """Columns of numbers, each contiguous, with room to append."""

    def __init__(self, columns: int, dtype: type) -> None:
        self._store: NDArray[Any] = np.empty((columns, 256), dtype)
        self.length = 0

    def extend(self, columns: NDArray[Any]) -> None:
        stop = self.length + columns.shape[1]
        if stop > self._store.shape[1]:
            larger = np.empty((len(self._store), stop * 3 // 2), self._store.dtype)
            larger[:, : self.length] = self.columns
            self._store = larger
        self._store[:, self.length : stop], self.length = columns, stop

    @property
    def columns(self) -> NDArray[Any]:
        return self._store[:, : self.length]


class History:
    def __init__(self, world: World, name: str = "") -> None:
        self.world, self.name = world, name
        self.names = history_columns(world)
        self.experiments: dict[int, Experiment] = {}  # by the first generation under each
        self._rows = _Growing(len(self.names), np.float64)
        self._species = _Growing(3, np.int32)
        self._changes: dict[int, list[str]] = {}
        self._guests: set[int] = set()

    @classmethod
    def of_run(cls, run: RunReader) -> Self:
        experiments = run.experiments()
        history = cls(experiments[0].whole_task.world, run.path.stem)
        history.extend([run.summary()], experiments, run.guests())
        return history

    def __len__(self) -> int:
        return self._rows.length

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> Floats:
        column: Floats = self._rows.columns[self.names.index(name)]
        return column

    def extend(self, summaries: list[Summary], experiments: dict[int, Experiment], guests: Iterable[int] = ()) -> None:
        """Add generations. If they begin with generation 0, they take the place of all."""
        rows = np.concatenate([summary.history for summary in summaries])
        if len(rows) and rows[0, 0] == 0:
            self._rows.length = self._species.length = 0
            self.experiments, self._guests = {}, set()
        self._guests.update(guests)
        self._rows.extend(rows.T)
        generations = np.repeat(rows[:, 0], np.concatenate([summary.species_counts for summary in summaries]))
        ids, sizes = (np.concatenate([summary.species[field] for summary in summaries]) for field in ("id", "size"))
        self._species.extend(np.array([generations, ids, sizes]))
        if experiments:
            self.experiments |= experiments
            pairs = pairwise(self.experiments.items())
            self._changes = {first: new.differences(old) for (_, old), (first, new) in pairs}

    @property
    def species(self) -> Ints:
        """Three rows: a generation, the id of a species alive in it, and its size."""
        return self._species.columns

    def marks(self) -> dict[int, str]:
        """A label for each generation at which a phase or a fresh start began, or the user stepped in."""
        labels: dict[int, list[str]] = {}
        for first, stop in pairwise([*self.experiments, len(self)]):
            for stage, following in pairwise(self.experiments[first].stages):
                if stage.until and first <= stage.until < stop:
                    labels[stage.until] = [following.title]
        for generation, names in self._changes.items():
            if names := [name for name in names if name not in _NOT_WORTH_A_MARK]:
                shown = ", ".join(names[:2]) + (f" and {len(names) - 2} more" if len(names) > 2 else "")
                labels.setdefault(generation, []).append(f"Changed {shown}")
        labels |= {generation: ["Fresh start"] for generation in np.flatnonzero(self["fresh_start"]).tolist()}
        for generation in self._guests:
            labels.setdefault(generation, []).append("Genome put in")
        return {generation: "; ".join(texts) for generation, texts in labels.items()}
