"""The experiments and champions that come with Quale."""

import tomllib
from importlib.resources import files

from quale_core.genome.file import SavedGenome, parse_genome

DEFAULT_PRESET = "rail-driver"

_RESOURCES = files("quale_resources")


def preset_names() -> list[str]:
    return sorted(entry.name.removesuffix(".toml") for entry in (_RESOURCES / "presets").iterdir())


def preset_text(name: str) -> str:
    return (_RESOURCES / "presets" / f"{name}.toml").read_text(encoding="utf-8")


def preset_descriptions() -> dict[str, str]:
    return {name: tomllib.loads(preset_text(name))["description"] for name in preset_names()}


def bundled_champion(name: str) -> SavedGenome:
    return parse_genome((_RESOURCES / "champions" / f"{name}.json").read_text(encoding="utf-8"))
