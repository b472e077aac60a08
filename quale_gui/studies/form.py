"""The fields that describe a study. Its tables are typed as in its file."""

from functools import partial

import tomlkit
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFormLayout, QLineEdit, QMenu, QPlainTextEdit, QTabWidget, QToolButton, QWidget

from quale_core.errors import QualeError, located
from quale_core.runs.experiment import Table
from quale_core.runs.experiment_file import format_value, parse_toml, parse_value
from quale_core.studies.overrides import as_written, flattened, inline
from quale_core.studies.study import Study
from quale_gui.labels import menu_text, plain_tip
from quale_gui.widgets import having, stack

_PAGES = {
    "Sweep": ("Every combination of these values is a condition.", "world.sight = [500, 1000]"),
    "Conditions": ("Named conditions, each with overrides.", '[[condition]]\nname = "small"\nneat.population = 50'),
    "Judge": ("Overrides under which every champion is scored again.", 'world.aspects = ["R", "GR"]'),
    "More": ("The rest of the study's file.", "[goal]\nat_least.fitness = 0.9"),
}
_WITH_FIELDS = ("experiment", "experiments", "seeds", "generations", "sweep", "condition", "judge")


class StudyForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._experiments: dict[str, Table] = {}
        self._example: Table = {}  # the settings that can be added
        self.experiment = having(QLineEdit(), placeholderText="each condition's own", toolTip="A preset or a file")
        self.seeds = having(QLineEdit(), toolTip="How many seeds, or a list such as 3, 5, 8")
        self.generations = having(QLineEdit(), placeholderText="the experiment's", toolTip="How many in each run")
        self.tabs, self.pages = QTabWidget(documentMode=True), dict[str, QPlainTextEdit]()
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF() * 0.9)
        for index, (title, (text, example)) in enumerate(_PAGES.items()):
            self.pages[title] = page = QPlainTextEdit(
                tabChangesFocus=True, placeholderText=f"{text} As in:\n\n{example}"
            )
            page.setFont(font)
            page.setAccessibleName(title)
            page.textChanged.connect(self.edited)
            self.tabs.addTab(page, title)
            self.tabs.setTabToolTip(index, plain_tip(text))
        self.settings = QMenu(self)
        self.add = having(QToolButton(), text="Add", toolTip="Add a line for a setting, with its present value")
        self.add.setMenu(self.settings)
        self.add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.tabs.setCornerWidget(self.add, Qt.Corner.TopRightCorner)
        fields = having(QFormLayout(), spacing=4)
        fields.setContentsMargins(0, 0, 0, 6)
        for text, field in ("Experiment", self.experiment), ("Seeds", self.seeds), ("Generations", self.generations):
            fields.addRow(text, field)
            field.setMaxLength(2**30)
            field.textEdited.connect(self.edited)
        stack(self, fields, self.tabs, growing=self.tabs)
        self.settings.aboutToShow.connect(self._list_settings)
        self.tabs.currentChanged.connect(lambda index: self.add.setEnabled(self.tabs.tabText(index) != "More"))

    def show_study(self, study: Study) -> None:
        file, seeds = study.file, list(study.file.seeds)
        self._experiments, self._example = (
            study.table["experiments"],
            as_written(study.conditions[0].experiment.whole_task.table()),
        )
        self.experiment.setText(file.experiment or "")
        self.seeds.setText(str(len(seeds) if seeds == list(range(1, len(seeds) + 1)) else seeds))
        self.generations.setText(str(file.generations or ""))
        texts = {
            "Sweep": _lines(file.sweep),
            "Conditions": "\n".join(f"[[condition]]\n{_lines(condition)}" for condition in file.condition),
            "Judge": _lines(file.judge),
            "More": tomlkit.dumps({key: value for key, value in study.table.items() if key not in _WITH_FIELDS}),
        }
        for title, text in texts.items():
            self.pages[title].setPlainText(text)
        self.tabs.setCurrentWidget(self.pages["Conditions" if file.condition else "Sweep"])

    def texts(self) -> list[str]:
        fields = self.experiment, self.seeds, self.generations
        return [*(field.text().strip() for field in fields), *(page.toPlainText() for page in self.pages.values())]

    def table(self) -> Table:
        parts = {}
        for title, page in self.pages.items():
            with located(title):
                parts[title] = parse_toml(page.toPlainText())
        if parts["Conditions"].keys() - {"condition"}:
            raise QualeError("Conditions: start each one with the line [[condition]].")
        if twice := parts["More"].keys() & set(_WITH_FIELDS):
            raise QualeError(f"More: {min(twice)} has a place of its own in this form. Move it there.")
        experiment, seeds, generations = self.texts()[:3]
        table: Table = {"experiment": experiment} if experiment else {}
        table["seeds"] = parse_value(f"[{seeds.strip('[], ')}]" if "," in seeds else seeds)
        table |= {"generations": parse_value(generations)} if generations else {}
        table |= {title.lower(): parts[title] for title in ("Sweep", "Judge") if parts[title]}
        return parts["More"] | table | parts["Conditions"] | {"experiments": self._experiments}

    def _list_settings(self) -> None:
        for old in self.settings.findChildren(QMenu):
            old.deleteLater()
        self.settings.clear()
        title = self.tabs.tabText(self.tabs.currentIndex())
        if title == "Conditions":
            self.settings.addAction("Condition", self._add_condition)
        for section, values in self._example.items():
            if (title, section) != ("Judge", "neat"):
                menu = self.settings.addMenu("NEAT" if section == "neat" else section.title())
                for key in (key for key in values if key != "kind"):
                    menu.addAction(menu_text(key), partial(self._add_setting, title, f"{section}.{key}", values[key]))

    def _add_condition(self) -> None:
        page = self.pages["Conditions"]
        number = page.toPlainText().count("[[condition]]") + 1
        page.appendPlainText(f'[[condition]]\nname = "condition {number}"')

    def _add_setting(self, title: str, key: str, value: object) -> None:
        page = self.pages[title]
        if title == "Conditions" and not page.toPlainText().strip():
            self._add_condition()
        page.appendPlainText(f"{_key(key)} = {format_value([value] if title == 'Sweep' else value)}")
        cursor = page.textCursor()
        cursor.movePosition(cursor.MoveOperation.End)
        cursor.movePosition(cursor.MoveOperation.Left, n=int(title == "Sweep"))
        page.setTextCursor(cursor)
        page.setFocus()


def _lines(overrides: Table) -> str:
    return "".join(f"{_key(key)} = {inline(value)}\n" for key, value in flattened(overrides).items())


def _key(dotted: str) -> str:
    return ".".join(tomlkit.key(part).as_string() for part in dotted.split("."))
