"""The Study view: setting one up on the left, and what it finds on the right."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QSpinBox,
    QSplitter,
    QToolButton,
    QWidget,
)

from quale_core.errors import QualeError
from quale_core.files.text import replacing
from quale_core.jit.threads import usable_cores
from quale_core.studies.folder import MANIFEST, REPORT
from quale_core.studies.study import Study, Trial
from quale_core.studies.study_file import format_study, is_bundled, load_study, results_folder, study_from, study_names
from quale_gui.labels import plain_label, plain_tip, sentence
from quale_gui.models.workbench import Workbench
from quale_gui.shell.dialogs import Button, Dialogs
from quale_gui.studies.form import StudyForm
from quale_gui.studies.model import KINDS, StudyModel
from quale_gui.studies.plot import CurvePlot
from quale_gui.studies.runs import RunsTable
from quale_gui.theme import theme_of
from quale_gui.widgets import having, scrolling, stack

_STUDIES = "Studies (*.toml)"
_PAUSE_IN_TYPING = 250
_BAR_STEPS = 1000


class StudyView(QWidget):
    """Its work is in the workbench's jobs, so it ends, with every process, when the workbench closes."""

    run_chosen = Signal(Path)

    def __init__(self, bench: Workbench, dialogs: Dialogs) -> None:
        super().__init__()
        self._bench, self._dialogs = bench, dialogs
        self._beside: Path | None = None  # where the experiment files that it names are
        self._kept: list[str] | None = None  # the form as it was last opened, saved or run
        self._opening = bench.add_job("Opening the study")
        self._typing = QTimer(self, singleShot=True, interval=_PAUSE_IN_TYPING)
        self.model, self.form = StudyModel(self, bench), StudyForm()
        self.plot, self.table = CurvePlot(), RunsTable()
        self.bundled = having(QComboBox(), placeholderText="Bundled studies", toolTip="Open one that comes with Quale")
        self.bundled.addItems(study_names())
        self.new = having(QToolButton(), text="New", toolTip="Make a study of the experiment that is open")
        self.browse = having(QToolButton(), text="Open…", toolTip=f"Open a study's file, or its results' {MANIFEST}")
        self.save = having(QToolButton(), text="Save…", toolTip="Write the study as a file, for `quale study`")
        self.folder = having(QLineEdit(), toolTip="Where the runs and the report go")
        self.choose_folder = having(QToolButton(), text="…", toolTip="Choose the folder")
        self.jobs = having(QSpinBox(), minimum=1, maximum=1024, value=usable_cores(), toolTip="How many runs at once")
        self.scheduler = having(QLineEdit(), placeholderText="or a Dask scheduler", toolTip="Such as tcp://host:8786")
        self.start = having(QPushButton("Start"), toolTip="Do the runs that the folder lacks, and write the report")
        self.cancel = having(QPushButton("Cancel"), toolTip="Stop, keeping what is done")
        self.report = having(QPushButton("Report"), toolTip="Open the report in your browser")
        self.bar = having(QProgressBar(), maximum=_BAR_STEPS, textVisible=False, maximumHeight=8)
        self.message, self.title = plain_label(wrap=True), plain_label()
        self.kind = having(QComboBox(), toolTip="Only the judge's scores can be compared across conditions")
        self.kind.addItems([f"{sentence(kind)} fitness" for kind in KINDS])
        self._setup = QWidget()
        self._lay_out()
        self._connect()
        self._show_state()

    def sizeHint(self) -> QSize:
        return QSize(900, 560)

    def showEvent(self, event: QShowEvent) -> None:
        """It is never empty."""
        if self._kept is None and not self._opening.busy:
            self.open_experiment()

    def open(self, source: str | Path) -> None:
        """A bundled study's name, a study's file, or a folder of results."""
        folder = None if is_bundled(source) else results_folder(Path(source))
        beside = None if is_bundled(source) or folder else Path(source).resolve().parent
        self._opening.start(lambda _: load_study(source), lambda study: self._take(study, beside, folder))

    def open_experiment(self) -> None:
        table = self._bench.evolution.experiment.table()
        name = table["name"].strip() or "experiment"
        self._take(study_from({"name": name, "experiment": name, "experiments": {name: table}}), None, None)

    def may_drop(self) -> bool:
        """Ask about edits that are neither in a file nor in a folder of results."""
        if self._kept in (None, self.form.texts()):
            return True
        answer = self._dialogs.ask(
            "The study has unsaved edits. Save them?", Button.Save | Button.Discard | Button.Cancel
        )
        return answer == Button.Discard or (answer == Button.Save and self._save())

    def _lay_out(self) -> None:
        where = having(QFormLayout(), spacing=4)
        where.addRow("Folder", _row(self.folder, self.choose_folder))
        where.addRow("Jobs", _row(self.jobs, self.scheduler))
        files = _row(self.bundled, self.new, self.browse, self.save)
        files.setStretch(0, 1)
        self.bundled.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        stack(self._setup, files, self.form, where, growing=self.form).setSpacing(6)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.message.setFixedHeight(self.fontMetrics().lineSpacing() * 4)
        left, right, findings = QWidget(), QWidget(), QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        findings.addWidget(scrolling(self.plot))
        findings.addWidget(self.table)
        findings.setSizes([370, 150])
        heading = _row(self.title, self.kind)
        heading.setStretch(0, 1)
        controls = self.message, self.bar, _row(self.start, self.cancel, self.report)
        sides = QSplitter(childrenCollapsible=False)
        for side, layout in (
            (left, stack(left, self._setup, *controls, growing=self._setup)),
            (right, stack(right, heading, findings, growing=findings)),
        ):
            layout.setSpacing(6)
            layout.setContentsMargins(6, 6, 6, 6)
            sides.addWidget(side)
        sides.setSizes([320, 580])
        sides.setStretchFactor(1, 1)
        stack(self, sides, growing=sides)

    def _connect(self) -> None:
        self.bundled.textActivated.connect(self._open_bundled)
        self.new.clicked.connect(self.open_experiment)
        self.browse.clicked.connect(self._browse)
        self.save.clicked.connect(self._save)
        self.choose_folder.clicked.connect(self._choose_folder)
        self.start.clicked.connect(self._start)
        self.cancel.clicked.connect(self.model.cancel)
        self.report.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._report_path())))
        self._typing.timeout.connect(self._check)
        for edited in (self.form.edited, self.folder.textChanged):
            edited.connect(self._note_edit)
        for changed in (self.model.changed, self.kind.currentIndexChanged):
            changed.connect(self._show_state)
        self.scheduler.textChanged.connect(lambda address: self.jobs.setEnabled(not address.strip()))
        self.plot.chosen.connect(self._choose_run)
        self.table.chosen.connect(self._choose_run)

    def _open_bundled(self, name: str) -> None:
        self.bundled.setCurrentIndex(-1)
        self.open(name)

    def _browse(self) -> None:
        if path := self._dialogs.file_to_open("Open Study", [f"Studies and their results (*.toml {MANIFEST})"]):
            self.open(path)

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder for the Results", self.folder.text()):
            self.folder.setText(folder)

    def _take(self, study: Study, beside: Path | None, folder: Path | None) -> None:
        if self.model.running:
            self._dialogs.complain("A study is running. Cancel it, or wait for it, before opening another.")
        elif self.may_drop():
            self.form.show_study(study)
            self.folder.setText(str(folder.resolve()) if folder else "")
            self._beside, self._kept = beside, self.form.texts()
            self._check()

    def _save(self) -> bool:
        def write() -> None:
            study = study_from(self.form.table(), self._beside)
            if path := self._dialogs.file_to_save("Save Study", [_STUDIES], "study.toml"):
                with replacing(path) as file:
                    file.write(format_study(study))
                self._kept = self.form.texts()

        return self._dialogs.attempt(write) and self._kept == self.form.texts()

    def _note_edit(self) -> None:
        self._typing.start()
        self.start.setEnabled(False)

    def _check(self) -> None:
        self._typing.stop()
        try:
            self.model.check(self.form.table(), self._beside, self.folder.text().strip())
        except QualeError as error:
            self.model.take(str(error))

    def _start(self) -> None:
        assert self.model.picture
        study = self.model.picture.results.study
        if programs := " and ".join(study.untrusted_code):
            question = f"This study runs {programs}, which can do whatever you can on this machine. Run it?"
            if self._dialogs.ask(question, Button.Yes | Button.No) != Button.Yes:
                return
            study.trust()
        self._kept = self.form.texts()
        self.model.start(self.jobs.value(), self.scheduler.text().strip() or None)

    def _choose_run(self, trial: Trial) -> None:
        assert self.model.picture
        results = self.model.picture.results
        if trial in results.failures:
            self._dialogs.complain(f"This run failed: {results.failures[trial]}")
        elif (path := results.folder.run_path(trial)).exists():
            self.run_chosen.emit(path)
        else:
            walks = results.study.file.walkers
            self._dialogs.inform("Random walkers leave no run to open." if walks else "This run has no file yet.")

    def _report_path(self) -> Path:
        assert self.model.picture
        return (self.model.picture.results.folder.path / REPORT).resolve()

    def _show_state(self) -> None:
        model, picture = self.model, self.model.picture
        self._setup.setEnabled(not model.running)
        self.start.setEnabled(model.is_current and not (model.running or self._typing.isActive()))
        self.cancel.setEnabled(model.running)
        self.report.setEnabled(bool(picture) and not model.running and self._report_path().exists())
        text = model.fault
        if picture:
            results, study = picture.results, picture.results.study
            cause = next((f"The first failure: {cause}" for cause in results.failures.values()), "")
            text = text or f"{study.size}.\n{results.standing}. {results.notice or cause}"
            self.start.setText("Continue" if 0 < len(results.outcomes) < len(study.trials) else "Start")
            self.bar.setValue(round(_BAR_STEPS * results.done / len(study.trials)))
            self.folder.setPlaceholderText("" if self.folder.text() else str(results.folder.path))
            self.title.setText(study.file.name)
            self.title.setToolTip(plain_tip(study.file.description))
            self.kind.setVisible(not study.file.walkers)
            self.table.runs.show_results(results)
            if (panels := picture.panels[KINDS[self.kind.currentIndex()]]) is not self.plot.panels:
                self.plot.show_panels(panels)
        self.message.setText(text)
        self.message.setToolTip(plain_tip(text))
        self.message.setStyleSheet(f"color: {theme_of(self).red.name()}" if model.fault else "")


def _row(*widgets: QWidget) -> QHBoxLayout:
    row = having(QHBoxLayout(), spacing=4)
    for widget in widgets:
        row.addWidget(widget)
    return row
