"""Parsing JSON, with its faults in plain words."""

import json
from itertools import count
from typing import Any

from quale_core.errors import QualeError

_MOST_TABLES = 300_000


def parse_json(text: str) -> Any:
    tables = count(1)

    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if next(tables) > _MOST_TABLES:
            raise QualeError("the JSON has more entries than the limit of 10,000 nodes and 200,000 connections needs.")
        return _table_without_repeats(pairs)

    try:
        return json.loads(text, object_pairs_hook=table)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        rest = text[error.pos :].strip()
        if not text.strip():
            raise QualeError("the file is empty.") from None
        if text.lstrip().startswith("{") and "}" not in rest and error.msg != "Extra data":
            raise QualeError(f"the JSON ends too early, at {where}. The file looks truncated.") from None
        raise QualeError(f"the JSON is invalid at {where}: {error.msg.removesuffix(' at')}.") from None
    except QualeError:
        raise
    except ValueError, RecursionError:
        raise QualeError("the JSON is nested too deeply, or has a number too long to read.") from None


def _table_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        repeated = next(key for key, value in pairs if table.pop(key, table) is table)
        raise QualeError(f'"{repeated}" is given twice in one entry. Keep one.')
    return table
