from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from quale_core.runs.store.reader import RunReader
from quale_core.studies.study_file import load_study, study_names
from tests.gui.user import LEFT, Button
from tests.studies.samples import rows_of, workers_of

ENDLESS = 'experiment = "rail-001"\nseeds = 2\ngenerations = 1000000'


@pytest.fixture
def view(user):
    user.press("F9")
    made = user.window.study.view
    made.activateWindow()
    user.wait_until(made.isActiveWindow)
    checked(user, made)
    return made


def checked(user, view):
    user.settle()
    user.wait_until(lambda: view.start.isEnabled() or view.model.fault)
    user.settle()
    return view.message.text()


def opened(user, view, source):
    view.open(source)
    return checked(user, view)


def double_click(widget, point):
    QTest.mouseClick(widget, LEFT, pos=point)
    QTest.mouseDClick(widget, LEFT, pos=point)


def started(user, view):
    Path("s.toml").write_text(ENDLESS)
    opened(user, view, "s.toml")
    view.jobs.setValue(1)
    user.click(view.start)
    user.wait_until(lambda: any(view.model.picture.results.running.values()))
    return view.model.picture.results


def test_a_study_is_made_of_the_open_experiment_and_run_and_its_runs_open_with_a_double_click(user, view, qtbot):
    user.open_preset("xor")
    user.click(view.new)
    user.type_into(view.form.seeds, "4, 7")
    user.type_into(view.form.generations, "5")
    user.type_into(view.form.pages["Sweep"], "neat.population = [20, 30]", enter=False)
    user.type_into(view.folder, "out")
    user.type_into(view.jobs, "1")
    assert "2 conditions × 2 seeds = 4 runs" in checked(user, view)
    user.click(view.start)
    assert view.cancel.isEnabled() and not view.form.isEnabled()
    assert "4 of 4 runs finished" in checked(user, view)
    assert view.bar.value() == view.bar.maximum() and view.report.isEnabled()
    assert "<svg" in Path("out/report.html").read_text(encoding="utf-8")
    rows = rows_of("out/results.csv")
    assert [(row["seed"], row["evaluations"]) for row in rows[1:3]] == [("7", "100"), ("4", "150")]

    with qtbot.waitSignal(view.run_chosen) as chosen:
        double_click(view.table.viewport(), view.table.visualRect(view.table.model().index(2, 1)).center())
    assert chosen.args == [Path("out", rows[2]["run"])]
    view.plot.repaint()
    with qtbot.waitSignal(view.run_chosen) as chosen:
        double_click(view.plot, view.plot.dots[1][0].toPoint())
    assert chosen.args == [Path("out", rows[1]["run"])]

    assert "0 of 10" in opened(user, view, "rail-001")
    assert "4 of 4 runs finished" in opened(user, view, Path("out"))
    user.type_into(view.form.seeds, "3")
    user.wait_until(lambda: view.model.fault)
    assert "belongs to another study" in view.message.text() and not view.start.isEnabled()


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_cancelling_or_closing_saves_the_run_and_leaves_no_process(user, view, how):
    results = started(user, view)
    [(trial, generations)] = results.running.items()
    user.click(view.cancel) if how == "cancel" else user.window.close()
    assert not view.model.running and view.start.isEnabled()
    user.wait_until(lambda: not workers_of())
    with RunReader(results.folder.run_path(trial)) as run:
        assert run.generations() >= generations


def test_every_bundled_study_passes_through_the_form_unchanged_and_fits(user, view):
    for name in study_names():
        user.select(view.bundled, name)
        checked(user, view)
        shown, bundled = view.model.picture.results.study, load_study(name)
        assert (shown.fingerprint, shown.file.table) == (bundled.fingerprint, bundled.file.table)
        view.repaint()
    assert view.minimumSizeHint().width() <= 700 and view.minimumSizeHint().height() <= 450


def test_a_mistake_shows_as_it_is_typed_and_edits_are_asked_about_before_they_are_lost(user, view):
    user.type_into(view.form.pages["Sweep"], 'world.sihgt = ["<b>"]', enter=False)
    user.wait_until(lambda: view.model.fault)
    assert "Did you mean world.sight?" in view.message.text() and not view.start.isEnabled()
    assert view.message.textFormat() == Qt.TextFormat.PlainText
    view.form.pages["Sweep"].clear()
    view.form.settings.popup(QPoint())
    next(each for each in view.form.settings.actions()[0].menu().actions() if each.text() == "sight").trigger()
    view.form.settings.hide()
    QTest.keyClicks(view.form.pages["Sweep"], ", 500")
    user.answering(lambda: view.open("rail-001"), Button.Cancel)
    user.answering(lambda: view.open("rail-001"), Button.Save, "mine.toml")
    assert [each.name for each in load_study("mine.toml").conditions] == ["world.sight=1000", "world.sight=500"]
    view.open("missing.toml")
    assert "missing.toml" in user.complaint()
