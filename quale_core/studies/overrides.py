"""Overrides as a study writes them: `world.sight = 500` and `"world.sight" = 500` are the same."""

from collections.abc import Iterator
from typing import Any

import tomlkit

from quale_core.errors import QualeError
from quale_core.runs.experiment import Table
from quale_core.runs.experiment_file import overridden
from quale_core.worlds.own.settings import DERIVED


def flattened(table: Table) -> Table:
    """Each value under the name that `--set` takes."""
    flat = {}
    for key, value in _leaves(table, ""):
        if key in flat:
            raise QualeError(f"{key} is given twice. Keep one.")
        flat[key] = value
    return flat


def _leaves(table: Table, prefix: str) -> Iterator[tuple[str, Any]]:
    if prefix.count(".") > 10:
        raise QualeError(f"{prefix.rstrip('.')} is nested too deeply to be a setting.")
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key.strip().lower()}.")
        else:
            yield prefix + key.strip().lower(), value


def inline(value: Any) -> str:
    """A value as TOML on one line, even a list of tables."""
    holder = tomlkit.inline_table()
    holder["value"] = value
    return holder.as_string().removeprefix("{value = ").removesuffix("}")


def applied(table: Table, overrides: Table) -> Table:
    return overridden(table, (f"{key}={inline(value)}" for key, value in overrides.items()))


def label(value: Any) -> str:
    return value if isinstance(value, str) else inline(value)


def as_written(experiment: Table) -> Table:
    """Without what Quale finds out about a user's world by itself."""
    return experiment | {"world": {key: value for key, value in experiment["world"].items() if key not in DERIVED}}
