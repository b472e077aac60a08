"""The `[world]` table of a table experiment."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from quale_core.errors import QualeError
from quale_core.files.declaration import AnyCase, Declaration, Real, setting
from quale_core.genome.genome import MAX_CONNECTIONS, MAX_NODES
from quale_core.worlds.world import MAX_TICKS

Name = Annotated[str, Field(min_length=1)]
Cell = Annotated[Real, Field(ge=-1e100, le=1e100)]


class TableSettings(Declaration):
    kind: Annotated[Literal["table"], AnyCase] = setting("table", "Which world this is.")
    inputs: tuple[Name, ...] = setting(("a", "b"), "The names of the sensors.", min_length=1)
    outputs: tuple[Name, ...] = setting(("y",), "The names of the outputs.", min_length=1)
    rows: tuple[tuple[Cell, ...], ...] = setting(
        ((0.0, 0.0, 0.0), (0.0, 1.0, 1.0), (1.0, 0.0, 1.0), (1.0, 1.0, 0.0)),
        "Each row has its inputs, then its targets. A tanh output reaches only from -1 to 1.",
        min_length=1,
        max_length=MAX_TICKS,
    )
    solved_by: Annotated[Literal["max_error", "mean_error"], AnyCase] = setting(
        "max_error", "Which absolute error must be below the tolerance: every row's, or their mean."
    )
    tolerance: Real = setting(0.5, "The error below which the table is solved.", ge=0)

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        names = [name.lower() for name in (*self.inputs, *self.outputs)]
        if len(set(names)) < len(names):
            raise QualeError("inputs and outputs should all have different names.")
        if len(names) > MAX_NODES or len(self.inputs) * len(self.outputs) > MAX_CONNECTIONS:
            raise QualeError(
                f"inputs and outputs would take a genome past the limit of {MAX_NODES:,} nodes "
                f"or {MAX_CONNECTIONS:,} connections."
            )
        for index, row in enumerate(self.rows):
            if len(row) != len(names):
                raise QualeError(
                    f"rows[{index}] has {len(row)} numbers, but needs {len(names)}: one for each input and output."
                )
        return self
