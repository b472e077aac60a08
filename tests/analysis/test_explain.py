import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quale_core.analysis.explain import explain
from quale_core.analysis.fork import Fork, Forked
from quale_core.analysis.mutants import ranked_mutants
from quale_core.analysis.reweighing import reweighed
from quale_core.genome import edits
from quale_core.genome.packed import pack
from quale_core.jit.threads import Crew
from quale_core.neat.by_hand import Mutation
from quale_core.runs.playback import Recording
from quale_core.runs.presets import bundled_champion
from quale_core.runs.scoring import evaluate, score
from tests.making import XOR, changed, experiment, generations, genomes, wired

LINE = experiment("rail-002", world__ticks=30).whole_task.world
TABLE = experiment("xor").whole_task.world
A, B, Y, H = range(4)


@given(genomes(recurrent=True, exotic=True), st.integers(1, 8))
def test_contributions_and_the_bias_sum_to_the_input_that_gave_the_node_its_value(genome, tick):
    recording = Recording(genome, LINE, 0)
    before, now = recording.frame(tick - 1).values, recording.frame(tick).values
    if tick <= recording.length and all(abs(value) < 1e6 for value in (*now.values(), *before.values())):
        for node in genome.of_kind("output") + genome.of_kind("hidden"):
            why = explain(genome, node.id, now, before)
            assert why.value == now[node.id]
            assert node.bias + sum(why.contributions.values()) == pytest.approx(why.input, abs=1e-6)


def test_an_explanation_matches_a_network_worked_by_hand():
    genome = wired(XOR, [("a", "y", 2), ("b", "y", -0.5), ("y", "y", 0.25, "delayed")], y=0.1)
    why = explain(genome, Y, {A: 0.3, B: 1.0}, {Y: 0.8}, {A: (0, 1)})
    assert why.contributions == pytest.approx({(A, Y): 0.6, (B, Y): -0.5, (Y, Y): 0.2})
    assert (why.input, why.value) == pytest.approx((0.4, math.tanh(0.4)), abs=1e-6)
    response = next(each for each in why.responses if each.sensor == A)
    assert response.slope == pytest.approx(2 / math.cosh(0.4) ** 2, abs=1e-4)
    assert response.values == pytest.approx(np.tanh(2 * np.linspace(0, 1, 41) - 0.2), abs=1e-6)


@pytest.mark.parametrize("preset", ["rail-driver", "poles-blind", "grid-life", "survival", "sine"])
def test_an_unedited_fork_never_leaves_its_ghost(preset):
    genome, world = bundled_champion(preset).genome, experiment(preset).whole_task.world
    plain = Recording(genome, world, scenario := world.validation(1)[0])
    for tick in (0, plain.length // 3, plain.length):
        forked = Forked(genome, Fork(genome, tick), world, scenario, Crew())
        assert (forked.outputs_part, forked.worlds_part, forked.length) == (None, None, plain.length)
        ends = (each.frame(plain.length).state for each in (forked, forked.ghost, plain))
        assert len({b"".join(part.tobytes() for part in state) for state in ends}) == 1


def test_a_fork_carries_memory_over_by_id():
    """The memory h sums a + b. The edit removes a node in an earlier slot, and doubles the output."""
    links = [("a", "h", 1), ("b", "h", 1), ("h", "h", 1, "delayed"), ("h", "y", 1), ("a", "first", 5)]
    original = changed(changed(wired(XOR, links), 4, activation="identity"), Y, activation="identity")
    edited = changed(edits.remove_genes(original, [3]), (4, Y), weight=2.0)
    forked = Forked(edited, Fork(original, 2), TABLE, 0, Crew())
    assert forked.ghost.node_samples(Y).tolist() == [0, 1, 2, 4]
    assert forked.node_samples(Y).tolist() == [0, 1, 4, 8]
    assert [forked.frame(tick).values[Y] for tick in (4, 2, 3, 1)] == [8, 1, 4, 0]
    assert (forked.outputs_part, forked.worlds_part) == (3, None)


def test_a_clamped_sensor_reaches_a_delayed_link_a_tick_later():
    echo = changed(wired(XOR, [("b", "y", 1, "delayed")]), Y, activation="identity")
    assert Forked(echo, Fork(echo, 2, {B: 7.0}), TABLE, 0, Crew()).node_samples(Y).tolist() == [0, 0, 1, 7]


def test_a_driver_that_is_shown_green_from_some_tick_passes_the_next_red():
    driver, world = bundled_champion("rail-driver").genome, experiment("rail-driver").whole_task.world
    green = next(node.id for node in driver.nodes if node.name == "signal_green")
    forked = Forked(driver, Fork(driver, 200, {green: 1.0}), world, 0, Crew())
    assert (forked.measures[4], forked.ghost.measures[4]) == (1, 0)
    speeds = [each.column_samples("velocity")[: forked.length] for each in (forked, forked.ghost)]
    assert (
        200 < forked.outputs_part <= forked.worlds_part == 1 + np.flatnonzero(np.abs(speeds[0] - speeds[1]) > 1e-10)[0]
    )


def test_reweighing_ranks_as_scoring_under_those_weights_would():
    *_, last = generations(experiment("rail-001"), 4)
    other = experiment("rail-001", fitness={"distance": 1.0, "idle": 0.05}).whole_task
    fitness = score(last.census.population.genomes, other, np.array([0]), Crew()).fitness
    ranks = reweighed(last, other.fitness)
    assert (
        [rank.fitness for rank in ranks]
        == sorted(fitness, reverse=True)[:10]
        == [fitness[rank.genome] for rank in ranks]
    )
    assert reweighed(last, last.stage.fitness)[0] == (last.census.best, last.scores.fitness.max(), 1)


def test_mutants_are_ranked_by_their_own_fitness_and_strength_scales_their_steps():
    genome, stage, steps = bundled_champion("sine").genome, experiment("sine").whole_task, []
    for strength in (0.01, 1.0):
        mutants = ranked_mutants(genome, Mutation("weight_mutation", strength), 5, stage, 1, Crew())
        assert [each.fitness for each in mutants] == sorted(
            (evaluate(m.genome, stage).fitness for m in mutants), reverse=True
        )
        weights = pack([genome, *(each.genome for each in mutants)], stage.world.ports).links["weight"].reshape(13, -1)
        steps.append(np.abs(weights - weights[0]).sum())
    assert steps[1] / steps[0] == pytest.approx(100, rel=0.2)
