import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quale_core.errors import Cancelled
from quale_core.jit.threads import Crew
from quale_core.runs.evolution import is_over, next_generation
from quale_core.runs.history import history_columns, history_row
from quale_core.runs.presets import bundled_champion
from quale_core.runs.scoring import evaluate
from tests.making import XOR, changed, experiment, generations, wired


def history(*arguments, **options):
    return np.array([history_row(each) for each in generations(*arguments, **options)])


@pytest.mark.parametrize("preset", ["rail-002", "rail-driver", "poles-blind"])
def test_one_thread_equals_two_and_five(preset):
    one, two, five = (history(experiment(preset), 14, threads) for threads in (1, 2, 5))
    assert one.tobytes() == two.tobytes() == five.tobytes()


def test_another_seed_gives_another_run():
    assert not np.array_equal(history(experiment("xor", seed=1), 3), history(experiment("xor", seed=2), 3))


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from([0, 1]))
def test_the_champion_is_never_lost_and_always_scored_under_the_rules_in_force(seed, sample):
    phases = [{"until": 4, "world": {"signals": []}, "fitness": {"distance": 5}}]
    setup = experiment(
        "rail-002", seed=seed, phase=phases, neat__population=20, neat__stagnation=2, world__sample=sample
    )
    before = None
    for now in generations(setup, 10):
        assert now.champion.fitness == evaluate(now.champion_genome(), now.stage).fitness
        assert now.champion.fitness >= evaluate(now.genome(now.census.best), now.stage).fitness
        if before:
            assert now.champion.fitness >= evaluate(before.champion_genome(), now.stage).fitness
        before = now


def test_a_run_stops_at_a_solution_even_if_an_unsolved_genome_is_fitter():
    # Nine rows pull the fittest toward 0, but a solution must be within 0.6 of the tenth too.
    rows = [[0, 0, 0]] * 9 + [[0, 0, 1]]
    setup = experiment("xor", world__rows=rows, world__tolerance=0.6)
    [first] = generations(setup, 1)
    assert is_over(first, setup)
    assert first.champion_score().metrics["max_error"] < 0.6
    assert first.champion.fitness < first.scores.fitness.max()


def test_solving_an_easier_phase_does_not_end_the_run():
    setup = experiment("xor", phase=[{"until": 3, "world": {"tolerance": 9}}])
    assert not any(is_over(each, setup) for each in generations(setup, 3))


def test_genomes_with_no_finite_fitness_are_counted_and_poison_nothing():
    founder = changed(wired(XOR, [("a", "y", 1.79e208)]), 2, activation="identity", response=1e100)
    setup = experiment("xor", world__rows=[[2, 0, 0]])
    rows = history(setup, 6, founder=founder)
    column = history_columns(setup.whole_task.world).index
    assert 0 < rows[0, column("invalid")] < 150
    assert np.isfinite(rows[:, [column("best_fitness"), column("mean_fitness"), column("champion_fitness")]]).all()


def test_a_founder_is_renumbered_and_is_the_first_populations_parent():
    founder, setup = bundled_champion("rail-002").genome, experiment("rail-002", phase=[])
    [first] = generations(setup, 1, founder=founder)
    assert first.scores.fitness[0] == evaluate(founder, setup.whole_task).fitness
    assert [link.innovation for link in first.genome(0).connections] == list(range(len(founder.connections)))
    assert first.census.population.origins["parent"].tolist() == [-1] + [0] * 149


def test_cancelling_interrupts_even_one_very_long_episode():
    class Impatient(Crew):
        checks = 0

        def check(self):
            self.checks += 1
            if self.checks == 3:
                raise Cancelled

    endless = experiment("rail-001", world__ticks=10_000_000, world__length=1e12, world__signals=[])
    with pytest.raises(Cancelled):
        next_generation(None, endless, Impatient())


def test_a_population_that_keeps_failing_its_exam_starts_afresh_and_keeps_its_champion():
    """No cart passes the exam on two ticks' training, and every cart lasts two ticks."""
    setup = experiment("poles-blind", world__ticks=2, neat__population=20, neat__restart_after=3)
    run = list(generations(setup, 8))
    rows = np.array([history_row(each) for each in run])
    assert np.flatnonzero(rows[:, history_columns(setup.whole_task.world).index("fresh_start")]).tolist() == [3, 6]
    assert len({each.champion.id for each in run}) == 1
    for old, new in ((run[2], run[3]), (run[5], run[6])):
        assert new.census.population.origins["id"].min() > old.census.population.origins["id"].max()
        assert new.census.species["id"].min() > old.census.species["id"].max()
