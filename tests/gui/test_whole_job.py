from pathlib import Path

import pytest

from quale_core.runs.history import history_row
from quale_core.runs.presets import bundled_champion, preset_names
from quale_core.runs.scoring import evaluate
from tests.gui.user import Button
from tests.making import bad_files, experiment, generations


def test_evolve_pick_step_edit_undo_mutate_save_and_reopen_for_the_same_fitness(launch):
    user = launch()
    user.select(user.window.evolution.pace, "5 a second")
    user.evolve_until(4)
    last = user.bench.evolution.last
    assert user.genome == last.champion_genome()

    tree = user.docks.species
    species = max((tree.topLevelItem(row) for row in range(tree.topLevelItemCount())), key=lambda s: int(s.text(1)))
    tree.scrollToItem(species)
    user.click(tree.viewport(), tree.visualItemRect(species).center())
    user.press("+")
    member = species.child(1)
    tree.scrollToItem(member)
    user.click(tree.viewport(), tree.visualItemRect(member).center())
    index = last.census.population.origins["id"].tolist().index(int(member.text(0)))
    picked, picked_fitness = user.genome, user.fitness
    assert (picked, picked_fitness) == (last.genome(index), last.scores.fitness[index])

    frames = []
    for key in ["Right"] * 10 + ["Left"]:
        user.press(key)
        frames.append(user.bench.player.frame.state.trains.tobytes())
    assert user.bench.player.tick == 9
    assert frames[10] == frames[8] != frames[9]

    ends = next(
        link.ends
        for link in picked.connections
        if link.enabled and link.target == 8 and link.source in (1, 2, 3, 5, 6, 7)
    )
    throttle = user.bench.player.frame.values[8]
    user.click_gene(ends)
    user.type_into(user.docks.editor.gene_bar.number, "-80" if throttle > 0 else "80")
    assert abs(user.genome.connection[ends].weight) == 80
    assert user.fitness == evaluate(user.genome, last.stage).fitness
    assert user.bench.player.frame.values[8] != throttle
    user.press("Ctrl+Z")
    assert (user.genome, user.fitness) == (picked, picked_fitness)

    user.choose("Edit", "Mutate", "Perturb")
    mutant, mutant_fitness = user.genome, user.fitness
    assert mutant != picked
    user.come_back()
    user.answering(lambda: user.press("Ctrl+S"), "mine.json")
    assert user.window.close()

    user = launch()
    user.open_file("mine.json")
    assert (user.genome, user.fitness) == (mutant, mutant_fitness)


def test_the_window_evolves_the_same_run_as_the_command_line(evolved):
    evolved.one_generation()
    history = evolved.bench.evolution.history
    expected = [history_row(each)[:3].tolist() for each in generations(experiment("rail-002"), len(history))]
    assert [list(row) for row in zip(*(history[name] for name in history.names[:3]), strict=True)] == expected


def test_every_preset_opens_with_a_champion_that_plays_and_evolves(user):
    user.press("Ctrl+P")
    for name in preset_names():
        user.open_preset(name)
        assert user.genome == bundled_champion(name).genome
        at_rest = user.docks.world.view.grab().toImage()
        user.press("End")
        assert user.docks.world.view.grab().toImage() != at_rest
        user.one_generation()
        assert user.genome == user.bench.evolution.last.champion_genome()
        user.window.grab()


@pytest.mark.parametrize("name", bad_files())
def test_a_bad_file_names_its_cause_and_leaves_the_open_work_untouched(user, name):
    text, words = bad_files()[name]
    Path(name).write_text(text)
    user.one_generation()
    user.press("Ctrl+M")
    work = user.genome, user.bench.evolution.last, user.bench.evolution.experiment
    user.open_file(name)
    complaint = user.complaint()
    assert all(word in complaint for word in [name, *words])
    assert user.genome is work[0]
    assert user.bench.evolution.last is work[1]
    assert user.bench.evolution.experiment is work[2]
    assert user.bench.selection.undo_stack.canUndo()


def test_unsaved_edits_are_asked_about_before_they_are_lost(user):
    user.press("Ctrl+M")
    edited = user.genome
    user.answering(user.window.close, Button.Cancel)
    user.answering(lambda: user.choose("File", "Open Preset", "xor"), Button.Cancel)
    assert user.window.isVisible()
    assert user.genome is edited
    user.answering(lambda: user.choose("File", "Open Preset", "xor"), Button.Save, "kept")
    assert user.bench.preset == "xor"
    user.open_file("kept.json")
    assert user.genome == edited
