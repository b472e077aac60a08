"""A form for the whole experiment, made from its declarations and checked as the user types."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from quale_core.errors import QualeError, located
from quale_core.files.declaration import Declaration, help_of, unit_of
from quale_core.runs.experiment import SECTIONS, Experiment, Table
from quale_core.runs.experiment_file import format_phases, parse_toml, shown_settings
from quale_core.worlds.own.settings import DERIVED, FIXED
from quale_gui.docks.fields import Field
from quale_gui.labels import plain_label, plain_tip
from quale_gui.models.evolution import Evolution
from quale_gui.theme import theme_of
from quale_gui.widgets import having, scrolling, stack

_PHASE_HELP = "A curriculum, as in an experiment file. A phase's overrides hold for the generations before `until`."
_PHASE_EXAMPLE = "[[phase]]\nuntil = 20\nneat.population = 50"

Row = tuple[str, object, str, str]  # key, annotation, unit, help


class SettingsDock(QWidget):
    applied = Signal(Experiment)

    def __init__(self, evolution: Evolution) -> None:
        super().__init__()
        self._evolution = evolution
        self._built_for: object = None
        self._fault = ""
        self.fields: dict[str, Field] = {}  # by the name that `--set` takes
        self.pages = QTabWidget(documentMode=True)
        self.phases = having(
            QPlainTextEdit(), placeholderText=_PHASE_EXAMPLE, whatsThis=_PHASE_HELP, tabChangesFocus=True
        )
        self.phases.installEventFilter(self)
        self.message = plain_label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.message.setMinimumHeight(self.fontMetrics().height() * 3)
        self.apply_button = having(QPushButton("Apply"), toolTip="Use these settings from the next generation on")
        self.revert_button = having(QPushButton("Revert"), toolTip="Go back to the settings in force")
        buttons = having(QVBoxLayout(), spacing=2)
        buttons.addWidget(self.apply_button)
        buttons.addWidget(self.revert_button)
        foot = QHBoxLayout()
        foot.setContentsMargins(6, 2, 4, 2)
        foot.addWidget(self.message, stretch=1)
        foot.addLayout(buttons)
        stack(self, self.pages, foot, growing=self.pages)

        self.phases.textChanged.connect(self._check)
        self.apply_button.clicked.connect(self.apply)
        self.revert_button.clicked.connect(self.revert)
        evolution.experiment_changed.connect(self.revert)
        self.revert()

    @property
    def pending(self) -> bool:
        return self.revert_button.isEnabled()

    def apply(self) -> bool:
        """Put the form's settings in force, unless they are wrong."""
        if self.pending and not self._fault:
            self.applied.emit(self._read())
        return not self._fault

    def revert(self) -> None:
        experiment = self._evolution.experiment
        world, table = experiment.whole_task.world, experiment.table()
        if self._built_for != (world.kind, world.terms):
            self._built_for = world.kind, world.terms
            self._build(experiment)
        for name, field in self.fields.items():
            section, _, key = name.rpartition(".")
            field.set_value((table[section] if section else table)[key])
        self.message.clear()
        self.phases.setPlainText(format_phases(table.get("phase", [])))
        self._check()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, QWidget) and not self._fault:
            self.message.setText(watched.whatsThis())
        return False

    def _build(self, experiment: Experiment) -> None:
        stage = experiment.whole_task
        self.fields.clear()
        for old in self.pages.findChildren(QScrollArea):
            old.deleteLater()
        self.pages.clear()
        terms: list[Row] = [(term, float, "weight", text) for term, text in stage.world.terms.items()]
        self.pages.addTab(self._page("", _rows(experiment.general)), "Run")
        self.pages.addTab(self._page("world.", _rows(stage.world.settings)), "World")
        self.pages.addTab(self._page("fitness.", terms), "Fitness")
        self.pages.addTab(self._page("neat.", _rows(stage.neat)), "NEAT")
        self.pages.addTab(self.phases, "Phases")

    def _page(self, prefix: str, rows: list[Row]) -> QScrollArea:
        form = QWidget()
        grid = having(QGridLayout(form), spacing=4)
        grid.setContentsMargins(6, 6, 6, 6)
        grid.setColumnStretch(1, 1)
        for row, (key, annotation, unit, text) in enumerate(rows):
            self.fields[prefix + key] = field = Field(annotation)
            if prefix == "world." and key in FIXED:
                field.lock()
            field.edited.connect(self._check)
            field.entered.connect(self.apply)
            field.widget.setWhatsThis(text)
            field.widget.setAccessibleName(prefix + key)
            field.widget.installEventFilter(self)
            for column, widget in enumerate([QLabel(key.replace("_", " ")), field.widget, QLabel(unit)]):
                widget.setToolTip(plain_tip(text))
                grid.addWidget(widget, row, column)
        grid.setRowStretch(len(rows), 1)
        return scrolling(form)

    def _read(self) -> Experiment:
        table: Table = {section: {} for section in SECTIONS}
        in_force = self._evolution.experiment.whole_task.world.settings
        table["world"] = in_force.model_dump(mode="json", include=set(DERIVED))
        for name, field in self.fields.items():
            section, _, key = name.rpartition(".")
            (table[section] if section else table)[key] = field.value()
        with located("phases"):
            phases = parse_toml(self.phases.toPlainText())
            if phases.keys() - {"phase"}:
                raise QualeError("start each one with the line [[phase]].")
        return Experiment.from_table(table | phases)

    def _check(self) -> None:
        was_faulty = bool(self._fault)
        try:
            self._fault, changed = "", bool(self._read().differences(self._evolution.experiment))
        except QualeError as error:
            self._fault, changed = str(error), True
        self.apply_button.setEnabled(changed and not self._fault)
        self.revert_button.setEnabled(changed)
        if self._fault or was_faulty:
            self.message.setText(self._fault)
            self.message.setStyleSheet(f"color: {theme_of(self).red.name()}" if self._fault else "")


def _rows(declaration: Declaration) -> list[Row]:
    fields = shown_settings(declaration).items()
    return [(key, declared.annotation, unit_of(declared), help_of(declared)) for key, declared in fields]
