"""From settings to a user's world: finding its code, and asking that for its sensors, outputs and terms."""

from pathlib import Path
from typing import NamedTuple

from quale_core.errors import located
from quale_core.jit.threads import Crew
from quale_core.worlds.own import host, trust
from quale_core.worlds.own.settings import Found, GymnasiumSettings, OwnSettings, PythonSettings
from quale_core.worlds.own.sources import code_of, read_afresh
from quale_core.worlds.own.workers import call, hire
from quale_core.worlds.own.world import OwnWorld

OWN_KINDS: dict[str, type[OwnSettings]] = {"python": PythonSettings, "gymnasium": GymnasiumSettings}


class Access(NamedTuple):
    """With a folder, the user asked for this experiment: its code is trusted, found from there, and read afresh.

    Without one, settings that were resolved before are taken at their word, and nothing is read or run.
    """

    folder: Path | None = None
    crew: Crew | None = None


UNNAMED = Access()


def build_own_world(settings: OwnSettings, access: Access) -> OwnWorld:
    if access.folder is None and settings.found and settings.found.of == settings.name:
        return OwnWorld(settings, settings.found)
    settings = _anchored(settings, access.folder or Path())
    if access.folder:
        trust.grant(settings.program)
    settings = read_afresh(settings)
    setup = host.Setup(code_of(settings), settings.options, ticks=0)
    crew = access.crew or Crew()
    hire(setup.code, crew.threads)
    description = call(host.describe, setup, None, settings.timeout, crew.check)
    with located(settings.name):
        found = Found.checked(description | {"of": settings.name})
    return OwnWorld(settings.model_copy(update={"found": found}), found)


def _anchored(settings: OwnSettings, folder: Path) -> OwnSettings:
    """A run keeps whole paths, so that it can be resumed from anywhere."""
    key = "file" if isinstance(settings, PythonSettings) else "folder"
    with located(f"world.{key}"):
        path = (folder / Path(getattr(settings, key).replace("\0", "")).expanduser()).resolve()
    return settings.model_copy(update={key: str(path) if settings.program else ""})
