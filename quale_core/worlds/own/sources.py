"""The code that settings name. Nothing reaches a worker but through here, where trust is required."""

import hashlib
from pathlib import Path

from quale_core.errors import QualeError, located
from quale_core.files.text import read_text
from quale_core.worlds.own import trust
from quale_core.worlds.own.code import Code
from quale_core.worlds.own.settings import GymnasiumSettings, OwnSettings, PythonSettings

_READ: dict[tuple[str, str, str], Code] = {}


def read_afresh(settings: OwnSettings) -> OwnSettings:
    """The settings, with the hash that their file has now."""
    trust.require(settings.program)
    if isinstance(settings, PythonSettings):
        folder, source = str(Path(settings.file).parent), _source(Path(settings.file))
        settings = settings.model_copy(update={"file_hash": hashlib.sha256(source.encode()).hexdigest()})
    else:
        assert isinstance(settings, GymnasiumSettings)
        # Only trusted code may come from a folder that the settings name.
        folder, source = settings.folder if settings.program else "", ""
    modules = sorted(Path(folder).glob("*.py")) if folder else []
    edition = tuple(module.lstat().st_mtime_ns for module in modules)
    _READ[_key(settings)] = Code(settings.kind, settings.name, folder, source, edition)
    return settings


def code_of(settings: OwnSettings) -> Code:
    trust.require(settings.program)
    if _key(settings) not in _READ and read_afresh(settings) != settings:
        raise QualeError(f"{settings.name} has been edited since these settings were made. Reload the world.")
    return _READ[_key(settings)]


def _key(settings: OwnSettings) -> tuple[str, str, str]:
    return settings.name, settings.program, settings.file_hash if isinstance(settings, PythonSettings) else ""


def _source(path: Path) -> str:
    with located(path):
        if not path.is_file():
            raise QualeError("there is no such file. Set world.file to the Python file that has the world.")
        return read_text(path)
