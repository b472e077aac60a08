"""Genomes kept to come back to: ordinary genome files in the user's data folder."""

import re
from itertools import count
from pathlib import Path

import platformdirs
from PySide6.QtCore import QObject, Signal

from quale_core.errors import QualeError, located
from quale_core.genome.file import SavedGenome, save_genome


class Shelf(QObject):
    changed = Signal()

    @property
    def folder(self) -> Path:
        return platformdirs.user_data_path("quale") / "shelf"

    def paths(self) -> list[Path]:
        return sorted(self.folder.glob("*.json"), key=lambda path: path.stem.casefold())

    def keep(self, saved: SavedGenome, name: str) -> Path:
        with located(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        save_genome(saved, path := self._free_path(name))
        self.changed.emit()
        return path

    def rename(self, path: Path, name: str) -> None:
        if not name.strip():
            raise QualeError("A kept genome needs a name.")
        if name != path.stem:
            with located(path):
                path.rename(self._free_path(name))
            self.changed.emit()

    def remove(self, path: Path) -> None:
        with located(path):
            path.unlink(missing_ok=True)
        self.changed.emit()

    def _free_path(self, name: str) -> Path:
        stem = " ".join(re.sub(r"[^\w,()+-]", " ", name.removesuffix(".json")).split())[:60] or "genome"
        paths = (self.folder / f"{stem}{f' ({number})' if number > 1 else ''}.json" for number in count(1))
        return next(path for path in paths if not path.exists())
