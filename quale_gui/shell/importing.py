"""Opening a file of neat-python's, and asking for what it does not say."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox

from quale_core.exchange.neat_python.importing import NeedsConfig, NeedsVersion, import_genome
from quale_core.genome.genome import Genome
from quale_gui.shell.dialogs import Dialogs
from quale_gui.workers.job import Job

_VERSION_QUESTION = "Releases of neat-python treat this genome differently. &Which one ran it?"


def start_import(
    job: Job,
    dialogs: Dialogs,
    path: Path,
    then: Callable[[Genome], None],
    config: Path | None = None,
    version: str | None = None,
) -> None:
    def read(_: object) -> Genome | NeedsConfig | NeedsVersion:
        try:
            return import_genome(path, config, version)
        except (NeedsConfig, NeedsVersion) as need:
            return need

    def take(result: Genome | NeedsConfig | NeedsVersion) -> None:
        if isinstance(result, Genome):
            then(result)
        elif isinstance(result, NeedsConfig):
            title = f"Choose the neat-python Configuration That {path.name} Was Evolved With"
            if chosen := dialogs.file_to_open(title, ["All files (*)"], path.parent):
                start_import(job, dialogs, path, then, chosen, version)
        else:
            choices = QComboBox()
            choices.addItems(result.choices)
            if dialogs.ask_for("Import", {_VERSION_QUESTION: choices}):
                start_import(job, dialogs, path, then, config, choices.currentText())

    job.start(read, take)
