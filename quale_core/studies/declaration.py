"""The keys of a study file."""

from typing import Annotated, Any, Literal, Self, TypeGuard

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from quale_core.errors import QualeError
from quale_core.files.declaration import AnyCase, Declaration, Real, Whole
from quale_core.runs.experiment import Table

MAX_RUNS = 100_000
MAX_CONDITIONS = 1_000
JUDGE_SEED = 1_000_003
LAST = "last"


def _is_whole(value: object, least: int) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0 and value >= least


def _seed_list(seeds: object) -> object:
    """A number stands for the seeds from 1 to it."""
    count = len(seeds) if isinstance(seeds, list) else seeds
    if not _is_whole(count, least=1):
        raise ValueError("should be how many to run, or a list of them")
    if count > MAX_RUNS:
        raise ValueError(f"should be within the limit of {MAX_RUNS:,} runs")
    return seeds if isinstance(seeds, list) else list(range(1, int(count) + 1))


def _distinct(seeds: tuple[int, ...]) -> tuple[int, ...]:
    if len(set(seeds)) < len(seeds):
        raise ValueError("should all differ")
    return seeds


def _generation(value: object) -> int | str:
    if isinstance(value, str) and value.lower() == LAST:
        return LAST
    if not _is_whole(value, least=0):
        raise ValueError('should be a whole number or "last"')
    return int(value)


def _text(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


def _figure(value: object) -> object:
    if not isinstance(value, int | float | str) or (not isinstance(value, str) and not abs(value) < 1e300):
        raise ValueError("should be a number or text")
    return value


Seed = Annotated[Whole, Field(ge=0, lt=2**63)]
Seeds = Annotated[tuple[Seed, ...], BeforeValidator(_seed_list), AfterValidator(_distinct)]
Name = Annotated[str, BeforeValidator(_text), Field(min_length=1, max_length=500)]


class Heading(Declaration):
    """The keys of a `[[condition]]` that are not overrides."""

    name: Name
    experiment: str | None = None


class Judge(Declaration):
    world: Table = Field(default_factory=dict)
    fitness: Table = Field(default_factory=dict)
    seed: Seed = JUDGE_SEED
    keep: tuple[str, ...] = ()


class Goal(Declaration):
    name: str = "the goal"
    at_least: dict[str, Real] = Field(default_factory=dict)
    at_most: dict[str, Real] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        if not (self.at_least or self.at_most):
            raise QualeError("at_least or at_most is missing. Add one, such as at_least.fitness = 0.9.")
        return self

    def is_met_by(self, values: dict[str, float]) -> bool:
        high_enough = all(values[name] >= bound for name, bound in self.at_least.items())
        return high_enough and all(values[name] <= bound for name, bound in self.at_most.items())


class Walkers(Declaration):
    measure: str
    against: str


class ExtraTable(Declaration):
    """A `[[table]]` for the report."""

    title: str
    note: str = ""
    by: Annotated[Literal["seed", "generation", "condition"], AnyCase]
    measures: tuple[str, ...] = Field(min_length=1, max_length=100)
    generations: tuple[Annotated[Any, BeforeValidator(_generation)], ...] = Field((0, LAST), max_length=1000)
    show: Annotated[Literal["mean", "count"], AnyCase] = "mean"
    published: dict[str, dict[str, Annotated[Any, BeforeValidator(_figure)]]] = Field(default_factory=dict)


class StudyFile(Declaration):
    name: str = "Untitled"
    description: str = ""
    experiment: str | None = None
    experiments: dict[str, Table] = Field(default_factory=dict)
    seeds: Seeds = tuple(range(1, 11))
    generations: Annotated[Whole, Field(ge=1, le=10**9)] | None = None
    set: Table = Field(default_factory=dict)
    sweep: Table = Field(default_factory=dict)
    condition: tuple[Table, ...] = Field((), max_length=MAX_CONDITIONS)
    judge: Table = Field(default_factory=dict)
    goal: Goal | None = None
    walkers: Walkers | None = None
    table: tuple[ExtraTable, ...] = Field((), max_length=100)
