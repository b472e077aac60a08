import threading
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QThread

from quale_core.genome.file import save_genome
from quale_core.runs.presets import bundled_champion
from quale_core.runs.store.reader import RunReader
from quale_core.runs.store.writer import RunWriter
from tests.gui.user import Button
from tests.making import experiment, stored_run


def test_one_generation_at_a_time_and_reset(user):
    for _ in range(3):
        user.press("F6")
    user.wait_until(lambda: not user.bench.evolution.busy)
    kept = user.bench.evolution.path
    assert user.window.evolution.progress.text().startswith("gen 3/")
    user.click_button(user.window.evolution.reset)
    assert user.window.evolution.progress.text().startswith("gen 0/")
    assert user.docks.species.topLevelItemCount() == 0
    with RunReader(kept) as run:
        assert run.generations() == 3


def test_evolution_never_takes_away_an_edited_genome(user):
    user.press("Ctrl+M")
    edited = user.genome
    user.evolve_until(5)
    assert user.genome is edited
    user.answering(lambda: user.press("Ctrl+J"), Button.Discard)
    assert user.genome == user.bench.evolution.last.champion_genome()


def test_the_slowest_pace_waits_for_each_best_to_be_played(user):
    user.open_preset("xor")
    user.select(user.window.playback.speed, "25 ticks/s")
    user.select(user.window.evolution.pace, "Play each best")
    played = []
    user.bench.player.ended.connect(lambda: played.append(user.bench.selection.subject.generation))
    user.evolve_until(3)
    assert played[:2] == [0, 1]


def test_a_finished_run_offers_to_go_on(user):
    user.open_preset("or")
    user.evolve_until(1)
    user.wait_until(lambda: user.bench.evolution.is_over)
    assert user.window.status.run.text().startswith("Solved")
    user.answering(lambda: user.press("F5"), Button.Yes)
    user.wait_until(lambda: len(user.bench.evolution.history) > 8)


def test_closing_in_mid_flight_leaves_no_thread_and_a_run_that_opens(user):
    user.select(user.window.evolution.pace, "Flat out")
    user.press("F5")
    user.press("Space")
    user.wait_until(lambda: len(user.bench.evolution.history) > 3)
    seen = len(user.bench.evolution.history)
    assert user.window.close()
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("quale")]
    assert not any(thread.isRunning() for thread in user.window.findChildren(QThread))
    assert not psutil.Process().children()
    with RunReader(user.bench.evolution.path) as run:
        assert run.generations() >= seen


def test_a_failure_in_the_worker_is_shown_and_the_run_survives_it(user, monkeypatch):
    user.one_generation()
    with monkeypatch.context() as patch:
        patch.setattr("quale_core.runs.run.next_generation", lambda *_: 1 / 0)
        user.press("F5")
        assert "ZeroDivisionError" in user.complaint()
    with RunWriter(user.bench.evolution.path):
        user.press("F6")
        assert "another process is writing" in user.complaint()
    user.one_generation()
    assert user.bench.evolution.history["generation"].tolist() == [0, 1]


def test_a_wrong_setting_is_flagged_as_it_is_typed_and_blocks_evolution(user):
    form = user.docks.settings
    user.click_tab("NEAT")
    user.type_into(form.fields["neat.survival"].widget, "7", enter=False)
    assert "neat.survival should be less than or equal to 1" in form.message.text()
    assert not form.apply_button.isEnabled()
    user.press("F5")
    assert "neat.survival" in user.complaint()
    user.click(form.revert_button)
    user.click_tab("Phases")
    user.type_into(form.phases, "[[phase]]")
    user.qtbot.keyClicks(form.phases, "until = 5\rworld.sihgt = 3")
    assert "Did you mean world.sight?" in form.message.text()
    assert not user.bench.evolution.busy


def test_a_change_to_a_paused_run_is_recorded_and_marked_on_the_plots(evolved):
    generation = len(evolved.bench.evolution.history)
    evolved.click_tab("NEAT")
    evolved.type_into(evolved.docks.settings.fields["neat.population"].widget, "33")
    evolved.one_generation()
    assert len(evolved.bench.evolution.last.scores.fitness) == 33
    marks = {(10, "Phase 2: two signals"), (generation, "Changed neat.population")}
    assert marks <= set(evolved.docks.plots["fitness"].plot.marks)
    with RunReader(evolved.bench.evolution.path) as run:
        assert list(run.experiments()) == [0, generation]


def test_edited_settings_can_be_saved_and_opened(user):
    user.type_into(user.docks.settings.fields["name"].widget, "<b>mine")
    user.answering(lambda: user.choose("File", "Open Preset", "xor"), Button.Save, "mine.toml")
    user.open_file("mine.toml")
    assert user.bench.evolution.experiment.differences(experiment("rail-driver")) == ["name"]


def test_an_opened_run_has_its_plots_and_goes_on_as_if_it_had_never_stopped(user):
    stored_run("a.quale", experiment("rail-002", generations=12))
    whole = stored_run("whole.quale", experiment("rail-002", generations=13))
    user.open_file("a.quale")
    with RunReader(Path("a.quale")) as run:
        assert (
            user.docks.plots["fitness"].plot.lines["best_fitness"].yData.tolist()
            == run.summary().history[:, 1].tolist()
        )
    user.one_generation()
    assert user.bench.evolution.last.scores.fitness.tolist() == whole.last.scores.fitness.tolist()


def test_a_branch_is_a_new_run_from_the_clicked_generation(evolved):
    parent, history = evolved.bench.evolution.path, evolved.bench.evolution.history
    evolved.click_generation(6)
    evolved.choose("Evolution", "Branch")
    evolved.wait_until(lambda: evolved.bench.evolution.path != parent)
    evolved.come_back()
    evolved.one_generation()
    assert evolved.bench.evolution.history["mean_fitness"].tolist() == history["mean_fitness"][:8].tolist()
    with RunReader(parent) as run:
        assert run.generations() == len(history)


def test_a_copy_of_the_run_can_be_saved(evolved):
    evolved.answering(lambda: evolved.choose("File", "Save a Copy"), "copy.quale")
    with RunReader(Path("copy.quale")) as run:
        assert run.checkpoint().generation.champion_genome() == evolved.genome


@pytest.mark.parametrize("crashed", [True, False])
def test_the_run_is_offered_again_only_after_a_crash(launch, monkeypatch, crashed):
    first = launch()
    first.one_generation()
    if not crashed:
        first.window.close()
    second = launch()
    second.window.documents.offer_recovery()  # its process lives, so nothing is asked
    monkeypatch.setattr("psutil.Process.create_time", lambda _: 0)
    second.answering(second.window.documents.offer_recovery, *[Button.Open] * crashed)
    assert second.bench.evolution.path == (first.bench.evolution.path if crashed else None)


def test_reset_takes_the_settings_that_were_typed(user):
    user.one_generation()
    user.type_into(user.docks.settings.fields["seed"].widget, "77", enter=False)
    user.click_button(user.window.evolution.reset)
    assert user.bench.evolution.experiment.general.seed == 77


def test_a_genome_from_another_experiment_stays_in_it_when_settings_change(user):
    save_genome(bundled_champion("rail-002"), Path("guest.json"))
    user.one_generation()
    user.open_file("guest.json")
    fitness = user.fitness
    user.type_into(user.docks.settings.fields["seed"].widget, "77")
    assert (user.docks.world.title.text(), user.fitness) == ("guest.json, in rail-002", fitness)
