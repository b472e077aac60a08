"""What the window remembers between launches, other than its layout."""

import os
from pathlib import Path

import psutil
from PySide6.QtCore import QSettings

_MOST_RECENT = 10


class Memory:
    def __init__(self, preferences: QSettings) -> None:
        self._preferences = preferences
        self._own_key = f"open_runs/{os.getpid()}-{psutil.Process().create_time():.0f}"

    def recent_files(self) -> list[Path]:
        paths = self._preferences.value("recent", [], list)
        return [Path(path) for path in paths] if isinstance(paths, list) else []

    def note_file(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent_files()])
        self._preferences.setValue("recent", [str(each) for each in paths][:_MOST_RECENT])

    def note_open_run(self, path: Path | None) -> None:
        """A note that outlives its process marks a run that a crash interrupted."""
        if path:
            self._preferences.setValue(self._own_key, str(path.resolve()))
            self.note_file(path)
        else:
            self._preferences.remove(self._own_key)
        self._preferences.sync()

    def take_interrupted_run(self) -> Path | None:
        for key in self._preferences.allKeys():
            if key.startswith("open_runs/") and not _is_running(key.removeprefix("open_runs/")):
                path = Path(str(self._preferences.value(key)))
                self._preferences.remove(key)
                if path.is_file():
                    return path
        return None


def _is_running(process: str) -> bool:
    """The start time tells a process from a later one with the same id."""
    id, _, started = process.partition("-")
    try:
        found = psutil.Process(int(id))
        return found.status() != psutil.STATUS_ZOMBIE and abs(found.create_time() - int(started)) < 3
    except psutil.Error, ValueError:
        return False
