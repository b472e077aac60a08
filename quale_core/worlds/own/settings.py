"""The `[world]` table of an experiment with a user's own world."""

import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from quale_core.errors import QualeError
from quale_core.files.declaration import AnyCase, Declaration, Real, Whole, lower_keys, setting
from quale_core.genome.genome import MAX_CONNECTIONS, MAX_NODES
from quale_core.worlds.world import MAX_TICKS

DERIVED = ("file_hash", "found")  # Quale fills these in, and leaves them out of forms and experiment files
FIXED = ("kind", "file", "id", "folder", *DERIVED)  # these say which code runs, so no phase or form changes them
_MOST_EPISODES = 100_000


def _storable(options: dict[str, Any]) -> dict[str, Any]:
    try:
        json.dumps(options, allow_nan=False)
    except TypeError, ValueError:
        raise ValueError("should hold only finite numbers, text, booleans, lists and tables") from None
    return options


Name = Annotated[str, Field(min_length=1)]
Options = Annotated[dict[str, Any], AfterValidator(_storable)]


class Found(Declaration):
    """What the code says of itself. With this, a run can be read without running any."""

    of: str  # the file or the id
    sensors: tuple[Name, ...] = Field(min_length=1)
    outputs: tuple[Name, ...] = Field(min_length=1)
    terms: dict[str, str] = Field(min_length=1)
    metrics: dict[str, str]
    ticks: Whole = Field(ge=0, le=MAX_TICKS)  # 0 for a function
    is_random: bool
    draws: bool
    goal: dict[str, Real]
    bytes_per_episode: Whole = Field(ge=1)

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        ports, measures = [name.lower() for name in (*self.sensors, *self.outputs)], [*self.terms, *self.metrics]
        if len(ports) > MAX_NODES or len(self.sensors) * len(self.outputs) > MAX_CONNECTIONS:
            raise QualeError(
                f"{len(self.sensors):,} sensors and {len(self.outputs):,} outputs would take a genome past the limit "
                f"of {MAX_NODES:,} nodes or {MAX_CONNECTIONS:,} connections."
            )
        for what, names in (("sensors and outputs", ports), ("terms and metrics", measures)):
            if len(set(names)) < len(names):
                raise QualeError(f"{what} should all have different names.")
        for name in measures:
            if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
                raise QualeError(f"terms and metrics have names of a to z, digits and _, unlike {name!r}. Rename it.")
        return self


class OwnSettings(Declaration):
    kind: str
    episodes: Whole = setting(
        3, "How many are drawn anew for each generation, if the world is random.", ge=1, le=_MOST_EPISODES
    )
    fixed_episodes: Whole = setting(10, "These decide the champion.", ge=1, le=_MOST_EPISODES)
    exam: Whole = setting(
        100, "Further ones, in which a solution must clearly reach the goal too.", ge=0, le=_MOST_EPISODES
    )
    goal: Annotated[dict[str, Real], AfterValidator(lower_keys)] = setting(
        {}, "The least mean of each term that solves the task, as in {reward = 475}. Empty means the world's own."
    )
    ticks: Whole = setting(0, "The longest episode; 0 leaves it to the world.", "ticks", ge=0, le=MAX_TICKS)
    options: Options = setting({}, "Values that are handed to the world, as in {gravity = 9.8}.")
    timeout: Real = setting(60.0, "A world that takes longer over one call counts as hung.", "s", gt=0, le=10**6)
    found: Found | None = None

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def program(self) -> str:
        """The code that the user must agree to run, if any."""
        raise NotImplementedError


class PythonSettings(OwnSettings):
    kind: Annotated[Literal["python"], AnyCase] = setting("python", "Which world this is.")
    file: Name = setting(..., "The Python file with the world, relative to the experiment file.")
    file_hash: str = ""

    @property
    def name(self) -> str:
        return self.file

    @property
    def program(self) -> str:
        return f"the Python file {self.file}"


class GymnasiumSettings(OwnSettings):
    kind: Annotated[Literal["gymnasium"], AnyCase] = setting("gymnasium", "Which world this is.")
    id: Name = setting(..., "The environment, such as CartPole-v1, or module:Name-v0 to import a module first.")
    folder: str = setting("", "Where to look for that module first, relative to the experiment file.")

    @property
    def name(self) -> str:
        return self.id

    @property
    def program(self) -> str:
        module, colon, _ = self.id.rpartition(":")
        return f"the Python module {module}, from {self.folder or 'no folder'} or as installed" if colon else ""
