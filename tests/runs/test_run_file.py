import os
import random
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from quale_core.errors import QualeError
from quale_core.jit.threads import Crew
from quale_core.neat.reproduction import reproduce
from quale_core.runs.branch import branch
from quale_core.runs.history import history_row
from quale_core.runs.lineage import line_of
from quale_core.runs.run import Run
from quale_core.runs.store.checkpoint import checkpoint_arrays, checkpoint_from
from quale_core.runs.store.reader import RunReader
from tests.making import experiment, generations, stored_run

RUN = Path("a.quale")


def endless(**settings):
    return experiment("xor", **{"stop_when_solved": False, "generations": 40, "neat__population": 40} | settings)


def contents(path):
    with RunReader(path) as run:
        last = run.checkpoint().generation
        return (
            run.summary().history.tobytes(),
            last.champion_genome(),
            line_of(run.origins(), last.champion.id).tobytes(),
        )


def test_it_holds_the_history_species_and_best_genome_of_every_generation():
    stored_run(RUN, endless(), save_every=7)
    with RunReader(RUN) as run:
        summary, expected = run.summary(), list(generations(endless(), 40))
        assert np.array_equal(summary.history, [history_row(each) for each in expected])
        assert summary.species.tobytes() == b"".join(each.census.species.tobytes() for each in expected)
        assert [run.best(number).genome for number in range(40)] == [each.genome(each.census.best) for each in expected]
        assert run.experiment_at(0).table() == endless().table()


def test_every_best_genome_can_be_traced_to_a_founder_with_its_mutations():
    stored_run(RUN, endless(), save_every=3)
    born = {row[0]: row for each in generations(endless(), 40) for row in each.census.population.origins.tolist()}
    with RunReader(RUN) as run:
        for number in range(40):
            line = line_of(run.origins(), run.best(number).id)
            assert (line[0].parent, line[-1].id) == (-1, run.best(number).id)
            assert all(child.parent == parent.id for parent, child in pairwise(line))
            assert line.tolist() == [born[id] for id in line["id"]]


@pytest.mark.parametrize("preset", ["rail-driver", "poles-blind"])
def test_a_run_stopped_after_every_generation_equals_one_that_never_was(preset):
    phases = [{"until": 4, "neat": {"population": 25}}]
    setup = experiment(preset, generations=12, neat__population=30, phase=phases)
    stored_run("whole.quale", setup)
    Run.start(setup, RUN).close()
    for _ in range(12):
        with Run.resume(RUN) as run:
            run.step(Crew())
    assert contents(RUN) == contents(Path("whole.quale"))


def test_a_generation_is_on_disk_once_a_second_has_passed(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: clock[0])
    with Run.start(endless(), RUN) as run, RunReader(RUN) as watcher:
        for number in range(20):
            run.step(Crew())
            assert number - watcher.generations() < 3
            clock[0] += 0.4


def test_a_change_of_settings_is_recorded_and_rescores_the_champion():
    before = stored_run(RUN, endless(generations=5)).last
    with Run.resume(RUN) as run:
        run.change(endless(fitness__accuracy=-1))
        run.step(Crew())
        assert -before.champion.fitness <= run.last.champion.fitness < 0
        with pytest.raises(QualeError, match="cannot change its world's sensors"):
            run.change(experiment("rail-001"))
    with RunReader(RUN) as run:
        assert {first: each.whole_task.fitness["accuracy"] for first, each in run.experiments().items()} == {
            0: 1,
            5: -1,
        }
        assert run.best(4).experiment.whole_task.fitness["accuracy"] == 1


def test_checkpoints_stay_few_and_spread_out():
    stored_run(RUN, endless(generations=200), save_every=1)
    with RunReader(RUN) as run:
        kept = {run.checkpoint(number).generation.number for number in range(200)}
    assert {0, 199} <= kept
    assert len(kept) == 32
    assert np.diff(sorted(kept)).max() <= 16


def test_a_branch_replays_through_changes_and_can_go_on_like_its_parent():
    with Run.start(endless(), RUN) as run:
        for number in range(40):
            if number == 10:
                run.change(endless(neat__add_node=0.9))
            run.step(Crew())
    with RunReader(RUN) as parent:
        assert branch(parent, 25, Path("b.quale"), Crew()) == 25
    with Run.resume(Path("b.quale")) as run:
        assert run.last.number == 25
        while not run.is_over:
            run.step(Crew())
    assert contents(Path("b.quale")) == contents(RUN)


def test_a_replay_that_differs_falls_back_to_the_stored_checkpoint(monkeypatch):
    stored_run(RUN, endless(), save_every=10)
    monkeypatch.setattr("quale_core.runs.evolution.reproduce", lambda *given: reproduce(*given[:3], 999, Crew()))
    with RunReader(RUN) as parent:
        assert branch(parent, 25, Path("b.quale"), Crew()) == 20
    with RunReader(Path("b.quale")) as run:
        assert run.generations() == 21


def test_a_full_disk_keeps_what_was_saved_and_the_rest_can_follow():
    with Run.start(endless(), RUN) as run:
        run.step(Crew())
        run.file.database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(QualeError, match=r"a\.quale: the disk is full"):
            while True:
                run.step(Crew())
                run.save()
        with RunReader(RUN) as saved:
            assert saved.checkpoint().generation.number == saved.generations() - 1 == run.last.number - 1
        run.file.database.execute("PRAGMA max_page_count = 100000")
        while not run.is_over:
            run.step(Crew())
    stored_run("whole.quale", endless())
    assert contents(RUN) == contents(Path("whole.quale"))


@contextmanager
def read_only_copy(path):
    """Root may write anywhere, so root does this as another user."""
    with tempfile.TemporaryDirectory() as folder:
        copy, user = Path(shutil.copy(path, folder)), os.geteuid()
        copy.chmod(0o444)
        copy.parent.chmod(0o555)
        os.seteuid(user or 65534)
        try:
            yield copy
        finally:
            os.seteuid(user)
            copy.parent.chmod(0o700)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_run_in_a_read_only_folder_can_be_read_but_not_continued():
    setup = stored_run(RUN, endless()).experiment
    expected = contents(RUN)
    with read_only_copy(RUN) as copy:
        for attempt in (lambda: Run.resume(copy), lambda: Run.start(setup, copy.with_name("new.quale"))):
            with pytest.raises(QualeError, match="folder cannot be written to"):
                attempt()
        assert contents(copy) == expected


def test_a_run_that_is_being_written_can_be_read_but_not_taken_or_replaced():
    with Run.start(endless(), RUN) as run:
        run.step(Crew())
        for attempt in (lambda: Run.resume(RUN), lambda: Run.start(endless(), RUN)):
            with pytest.raises(QualeError, match="another process is writing this run"):
                attempt()
        assert contents(RUN)[1] == run.last.champion_genome()
    assert [path.name for path in Path().iterdir()] == ["a.quale"]


def test_a_newer_version_or_another_kind_of_file_is_refused_untouched():
    stored_run(RUN, endless())
    with closing(sqlite3.connect(RUN)) as database:
        database.execute("PRAGMA user_version = 99")
    Path("text.quale").write_text("not a database, but long enough to be taken for the start of one" * 9)
    for path, complaint in (RUN, "version 99, from a newer Quale"), (Path("text.quale"), "not a run file"):
        before = path.read_bytes()
        with pytest.raises(QualeError, match=complaint):
            Run.resume(path)
        assert path.read_bytes() == before


def test_damage_anywhere_is_named_or_changes_no_result():
    stored_run(RUN, endless(generations=6, neat__population=10))
    good, expected, dice, refused = RUN.read_bytes(), contents(RUN), random.Random(1), 0
    for attempt in range(300):
        at = dice.randrange(len(good))
        RUN.write_bytes(good[:at] + (dice.randbytes(16) + good[at + 16 :] if attempt % 10 else b""))
        try:
            assert contents(RUN) == expected
        except QualeError as error:
            assert str(error).startswith("a.quale: ")
            refused += 1
    assert refused > 30


@pytest.mark.parametrize(("field", "value"), [("source", 999), ("source", -1), ("target", 0), ("source", 2)])
def test_a_forged_checkpoint_never_reaches_a_kernel(field, value):
    stored_run(RUN, endless(generations=1))
    with RunReader(RUN) as run:
        checkpoint = run.checkpoint()
    checkpoint.generation.census.population.genomes.links[field][0] = value
    with pytest.raises(QualeError, match="damaged"):
        checkpoint_from(checkpoint_arrays(checkpoint), 0, checkpoint.generation.experiment)
