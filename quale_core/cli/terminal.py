"""What the commands share: their options, and how they speak. Results go to stdout, the rest to stderr."""

import json
import math
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from quale_core.errors import QualeError
lazy from quale_core.jit import cache
lazy from quale_core.warmup import warm_up

ExperimentName = Annotated[str, typer.Argument(metavar="EXPERIMENT", help="A preset's name or a TOML file.")]
GenomePath = Annotated[Path, typer.Argument(metavar="GENOME", help="A genome's JSON file.")]
RunPath = Annotated[Path, typer.Argument(metavar="RUN", help="A .quale run file.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a setting, as in world.sight=500. Repeatable."),
]
On = Annotated[
    str | None, typer.Option(metavar="EXPERIMENT", help="A preset or TOML file. The default is the genome's own.")
]
Seed = Annotated[int | None, typer.Option(help="Use this seed, not the experiment's.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Trust = Annotated[
    bool, typer.Option("--trust", help="Agree to run the Python code that a run, genome or study's folder names.")
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite files that exist.")]


class Pictures(NamedTuple):
    """The core cannot draw. The program that runs its commands lends these, as the context's `obj`."""

    plot: Callable[..., None]
    genome: Callable[..., None]
    curves: Callable[..., None]  # of a study


def overrides_from(overrides: list[str] | None, **options: int | None) -> list[str]:
    return [*(overrides or []), *(f"{name}={value}" for name, value in options.items() if value is not None)]


def file_of(experiment: str | None) -> Path | None:
    """A preset has none."""
    return Path(experiment) if experiment and Path(experiment).suffix else None


def check_outputs(outputs: Iterable[Path | None], force: bool, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse, before any work is done, to write where something would be lost."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise QualeError(f"{path}: this command already uses that file. Choose another name.")
        if path.is_dir():
            raise QualeError(f"{path}: this is a folder. Name a file.")
        if path.is_file() and not force:
            raise QualeError(f"{path}: the file exists. Choose another name, or add --force to overwrite it.")
        if not path.resolve().parent.is_dir():
            raise QualeError(f"{path}: the folder {path.parent} does not exist.")
        taken.add(path.resolve())


def printable(text: str) -> str:
    """Names from a file must not steer the terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(_finite(result), allow_nan=False))


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_finite(entry) for entry in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[f"{cell:.6g}" if isinstance(cell, float) else printable(str(cell)) for cell in row] for row in rows]
    widths = [max(len(row[column]) for row in cells if column < len(row)) for column in range(max(map(len, cells)))]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False)).rstrip())


def compile_kernels(kind: str) -> None:
    """On the first launch, compile everything at once, and say why there is a wait."""
    if not cache.is_filled(kind):
        say(f"Compiling the engine for the {kind} world. This takes some seconds, and only the first time.")
        for _ in warm_up(kind):
            pass
