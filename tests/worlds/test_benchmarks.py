import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quale_core.errors import QualeError
from quale_core.runs.playback import Recording
from quale_core.runs.presets import bundled_champion
from quale_core.runs.scoring import evaluate
from tests.making import XOR, experiment, generations, genomes, wired
from tests.oracles import poles
from tests.oracles.network import think

SIGHTED, BLIND = (experiment(name, world__ticks=150).whole_task for name in ("poles", "poles-blind"))


@given(genomes(XOR, recurrent=True))
def test_a_table_is_scored_by_its_errors(genome):
    errors, values, output = [], {}, genome.of_kind("output")[0].id
    for a, b in (0, 0), (0, 1), (1, 0), (1, 1):
        values = think(genome, {"a": a, "b": b}, values)
        errors.append(abs(values[output] - (a ^ b)))
    result = evaluate(genome, experiment("xor").whole_task)
    assert result.fitness == pytest.approx(1 / (1 + np.mean(np.square(errors))), abs=1e-4)
    assert result.metrics == pytest.approx({"mean_error": np.mean(errors), "max_error": max(errors)}, abs=1e-4)


@pytest.mark.parametrize(("preset", "solved"), [("or", True), ("and", False), ("xor", False)])
def test_an_or_gate_solves_or_alone(preset, solved):
    assert evaluate(wired(XOR, [("a", "y", 3), ("b", "y", 3)]), experiment(preset).whole_task).solved == solved


def test_the_sine_preset_holds_one_period_and_goes_by_the_mean_error():
    world = experiment("sine").whole_task.world
    assert world.table.inputs.ravel() == pytest.approx(np.arange(21) * 0.05)
    assert world.table.targets.ravel() == pytest.approx(np.sin(2 * np.pi * np.arange(21) * 0.05))
    assert world.solved(np.array([[0.9, 0.09, 0.8], [0.9, 0.11, 0.12]])).tolist() == [True, False]


def test_a_row_of_the_wrong_length_is_named():
    with pytest.raises(QualeError, match=r"world.rows\[1\] has 2 numbers, but needs 3"):
        experiment("xor", world__rows=[[0, 0, 0], [1, 1]])


@settings(max_examples=30)
@given(st.data())
def test_the_poles_agree_with_the_oracle(data):
    preset, stage = data.draw(st.sampled_from([("poles", SIGHTED), ("poles-blind", BLIND)]))
    genome = data.draw(genomes(stage.world.ports, recurrent=True) | st.just(bundled_champion(preset).genome))
    recording = Recording(genome, stage.world, 0)
    wobbles, fell = [], False
    for tick in range(recording.length):
        # The system is unstable, so each tick is checked from the kernel's own state before it.
        state, after = np.array(recording.frame(tick).state.carts.tolist()[0][:6]), recording.frame(tick + 1)
        sensed = [*(state / (4.8, 2, 0.52, 2, 0.52, 2)), 0.5]
        assert not fell
        assert [after.values[id] for id in recording.sensor_ids] == pytest.approx(sensed[:: 2 if stage is BLIND else 1])
        state = poles.tick(state, after.values[recording.output_ids[0]])
        assert after.state.carts.tolist()[0][:6] == pytest.approx(state, abs=1e-11)
        if not (fell := poles.has_failed(state)):
            wobbles.append(np.abs(state[:4]).sum())
    assert fell or recording.length == 150
    steadiness = 0.75 / sum(wobbles[-100:]) if len(wobbles) >= 100 else 0
    assert evaluate(genome, stage).terms == pytest.approx({"balanced": len(wobbles) / 150, "steadiness": steadiness})


def test_the_blind_exam_has_625_starts_and_needs_200_of_them():
    world, asked = BLIND.world, []

    def sitting(passed):
        def trial(scenarios):
            asked.append(world.start(scenarios).carts)
            return (np.arange(len(scenarios)) < passed)[:, None] * np.ones(3)

        return trial

    assert [world.passes_exam(sitting(passed)) for passed in (0, 199, 200)] == [False, False, True]
    endurance, starts = asked[-2:]
    assert (endurance["goal"].tolist(), endurance["angle_1"][0]) == ([100_000], math.radians(1))
    assert len(set(starts.tolist())) == 625
    assert set(starts["goal"]) == {1000}
    assert np.unique(starts["x"]) == pytest.approx([-1.944, -1.08, 0, 1.08, 1.944])
    assert [starts[name].max() for name in ("v", "angle_1", "spin_1")] == pytest.approx(
        [1.215, math.radians(3.24), math.radians(7.74)]
    )


def test_balancing_briefly_does_not_pass_the_blind_exam():
    result = evaluate(wired(BLIND.world.ports), experiment("poles-blind", world__ticks=5).whole_task)
    assert (result.terms["balanced"], result.solved) == (1, False)


@pytest.mark.parametrize("preset", ["or", "and", "xor", "sine", "poles", "poles-blind"])
def test_the_bundled_champion_solves_its_preset(preset):
    assert evaluate(bundled_champion(preset).genome, experiment(preset).whole_task).solved


@pytest.mark.parametrize("preset", ["or", "and", "xor", "poles"])
@pytest.mark.parametrize("seed", [71, 72, 73])
def test_the_defaults_solve_it_and_the_solution_is_the_champion(preset, seed):
    last = next(each for each in generations(experiment(preset, seed=seed), 300) if each.solved)
    assert evaluate(last.champion_genome(), last.stage).solved
