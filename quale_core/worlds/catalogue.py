"""The worlds, by the `kind` that names each in an experiment."""

from collections.abc import Callable, Mapping
from typing import Any

from quale_core.errors import QualeError, suggestion
from quale_core.files.declaration import Declaration, lower_keys
from quale_core.worlds.grid.settings import GridSettings
from quale_core.worlds.grid.world import GridWorld
from quale_core.worlds.own.finding import OWN_KINDS, UNNAMED, Access, build_own_world
from quale_core.worlds.poles.settings import PolesSettings
from quale_core.worlds.poles.world import PolesWorld
from quale_core.worlds.rail.settings import RailSettings
from quale_core.worlds.rail.world import RailWorld
from quale_core.worlds.survival.settings import SurvivalSettings
from quale_core.worlds.survival.world import SurvivalWorld
from quale_core.worlds.table.settings import TableSettings
from quale_core.worlds.table.world import TableWorld
from quale_core.worlds.world import World

KINDS: dict[str, tuple[type[Declaration], Callable[[Any], World]]] = {
    "rail": (RailSettings, RailWorld),
    "grid": (GridSettings, GridWorld),
    "survival": (SurvivalSettings, SurvivalWorld),
    "table": (TableSettings, TableWorld),
    "poles": (PolesSettings, PolesWorld),
}
ALL_KINDS = (*KINDS, *OWN_KINDS)


def build_world(table: Mapping[str, Any], access: Access = UNNAMED) -> World:
    table = lower_keys(table)
    if "kind" not in table:
        raise QualeError(f"world.kind is missing. The choices are {', '.join(ALL_KINDS)}.")
    kind = str(table["kind"]).strip().lower()
    if kind in OWN_KINDS:
        return build_own_world(OWN_KINDS[kind].checked(table, "world"), access)
    if kind not in KINDS:
        raise QualeError(f"world.kind is {kind!r}, which is not a world. {suggestion(kind, ALL_KINDS)}")
    settings, world = KINDS[kind]
    return world(settings.checked(table, "world"))
