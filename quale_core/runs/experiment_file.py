"""Experiments as TOML: reading a file or a preset with overrides, and writing one out with its help."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from textwrap import wrap
from typing import Any

import tomlkit
from pydantic.fields import FieldInfo

from quale_core.errors import QualeError, located, suggestion
from quale_core.files.declaration import Declaration, lower_keys, unit_of
from quale_core.files.text import read_text
from quale_core.jit.threads import Crew
from quale_core.runs.experiment import SECTIONS, Experiment, Table
from quale_core.runs.history import history_columns
from quale_core.runs.presets import preset_names, preset_text
from quale_core.worlds.own.finding import Access
from quale_core.worlds.own.settings import DERIVED, FIXED

# Each as for `--set`, or values by those names.
Overrides = Iterable[str] | Mapping[str, Any]


def load_experiment(source: str | Path, overrides: Overrides = (), crew: Crew | None = None) -> Experiment:
    """Load a preset by name, or a TOML file.

    Naming a file is agreement to run the world that it names. A crew can cancel the loading of that.
    """
    path = Path(source)
    with located(source):
        if isinstance(source, str) and source.lower() in preset_names() and not path.is_file():
            table = parse_toml(preset_text(source.lower()))
        elif path.suffix.lower() == ".json":
            raise QualeError("an experiment is a preset or a TOML file. To start from a genome, use --from.")
        elif path.suffix.lower() == ".py":
            raise QualeError('this is Python. Name it in an experiment: [world] with kind = "python" and file = "...".')
        elif path.exists() or path.suffix:
            table = {"name": path.stem} | lower_keys(parse_toml(read_text(path)))
        else:
            raise QualeError(f"there is no such preset or file. {suggestion(str(source), preset_names())}")
        return named_experiment(overridden(table, overrides), path.parent, crew)


def named_experiment(table: Table, folder: Path, crew: Crew | None = None) -> Experiment:
    """One that the user asked for, so that its world is trusted, and is found from this folder."""
    experiment = Experiment.from_table(table, Access(folder, crew))
    columns = history_columns(experiment.whole_task.world)
    if taken := [name for name in columns if columns.count(name) > 1]:
        raise QualeError(f"a history has its own column {taken[0]}, so no term or metric can have that name.")
    return experiment


def parse_toml(text: str) -> Table:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise QualeError(f"the TOML is invalid: {error}.") from None


def parse_value(text: str) -> Any:
    """A TOML value. Anything else is taken as a bare word, and so is each word of a bare list."""
    text = text.strip()
    try:
        return parse_toml(f"value = {text}")["value"]
    except QualeError:
        inside = text[1:-1]
        if text.startswith("[") and text.endswith("]") and "[" not in inside:
            return [parse_value(entry) for entry in inside.split(",")]
        return text


def format_value(value: Any) -> str:
    return _exactly(value if isinstance(value, dict) else _short(value))


def _exactly(value: Any) -> str:
    """On one line. Within a table, a world's own options keep their types."""
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(key).as_string()} = {_exactly(entry)}" for key, entry in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_exactly, value))}]"
    return str(tomlkit.item(value).as_string())


def _short(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_short(entry) for entry in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def overridden(table: Table, overrides: Overrides) -> Table:
    if isinstance(overrides, Mapping):
        for name, value in overrides.items():
            table = _with(table, name.strip().lower().split("."), value)
        return table
    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals or not key.strip():
            raise QualeError(f"{override!r} should be a setting and its value, such as world.sight=500.")
        table = _with(table, key.strip().lower().split("."), parse_value(text))
    return table


def _with(table: Table, path: list[str], value: Any) -> Table:
    table = lower_keys(table)
    if len(path) > 1:
        inner = table.get(path[0], {})
        if not isinstance(inner, dict):
            raise QualeError(f"{path[0]} is not a table, so it has no setting {path[1]}. Set it as a whole.")
        value = _with(inner, path[1:], value)
    return table | {path[0]: value}


def format_experiment(experiment: Experiment) -> str:
    """Every setting, each under a comment that explains it."""
    table, stage = experiment.table(), experiment.whole_task
    lines = _commented(table, _help(experiment.general))
    lines += ["[world]", *_commented(table["world"], _help(stage.world.settings))]
    lines += ["# Fitness is the sum of weight × term. A term left out weighs 0.", "[fitness]"]
    lines += _commented(table["fitness"], stage.world.terms)
    lines += ["[neat]", *_commented(table["neat"], _help(stage.neat))]
    if "phase" in table:
        lines += [
            "# A phase's overrides hold for the generations before `until`.",
            format_phases(table["phase"]),
        ]
    return "\n".join(lines)


def format_phases(phases: list[Table]) -> str:
    lines = []
    for phase in phases:
        lines.append("[[phase]]")
        lines += [f"{key} = {format_value(value)}" for key, value in phase.items() if key not in SECTIONS]
        for section in SECTIONS:
            lines += [f"{section}.{key} = {format_value(value)}" for key, value in phase.get(section, {}).items()]
        lines.append("")
    return "\n".join(lines)


def shown_settings(declaration: Declaration) -> dict[str, FieldInfo]:
    """Those that a user sets, with any that say which world this is first."""
    fields = sorted(type(declaration).model_fields.items(), key=lambda field: field[0] not in FIXED)
    return {name: field for name, field in fields if name not in DERIVED}


def _help(declaration: Declaration) -> dict[str, str]:
    return {
        name: f"{field.description} ({unit_of(field)})" if unit_of(field) else str(field.description)
        for name, field in shown_settings(declaration).items()
    }


def _commented(values: Table, help: Mapping[str, str]) -> list[str]:
    lines = []
    for key, text in help.items():
        lines += [*(f"# {line}" for line in wrap(text, 100)), f"{key} = {format_value(values[key])}"]
    return [*lines, ""]
