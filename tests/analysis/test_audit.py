import numpy as np
import pytest

from quale_core.analysis.audit import audit
from quale_core.analysis.policies import trivial_policies
from quale_core.genome.edits import blank_genome
from quale_core.runs.playback import Recording
from quale_core.runs.presets import bundled_champion
from tests.making import RAIL, experiment


def loopholes(result):
    return [finding.term for finding in result.findings if finding.kind == "loophole"]


def notes(result, *words):
    return [each for each in result.findings if each.kind == "note" and all(word in each.message for word in words)]


def with_third_sensor(reading):
    rows = [[a, b, reading(a, b), a != b] for a in (0, 1) for b in (0, 1)]
    return experiment("xor", world__inputs=["a", "b", "c"], world__rows=np.array(rows, float).tolist())


@pytest.mark.parametrize("seed", [11, 12])
def test_a_parked_train_collects_all_of_compliance_in_rail_001(seed):
    result = audit(experiment("rail-001", seed=seed))
    assert loopholes(result) == ["compliance"]
    assert result.policies[0].fitness == pytest.approx(0.3 - 0.05)


@pytest.mark.parametrize("preset", ["xor", "rail-driver", "poles", "grid-forage"])
@pytest.mark.parametrize("bundled", [False, True])
def test_sound_presets_have_no_loophole(preset, bundled):
    champion = bundled_champion(preset).genome if bundled else None
    assert loopholes(audit(experiment(preset, seed=21), champion)) == []


def test_a_sound_table_gets_no_finding_at_all():
    assert audit(with_third_sensor(lambda a, b: a - b)).findings == []


def test_a_planted_weight_opens_a_loophole():
    assert loopholes(audit(experiment("rail-driver", fitness__compliance=2.0))) == ["compliance"]
    idle_life = experiment("grid-forage", world__metabolism=0.001, fitness__age=1.0)
    assert loopholes(audit(idle_life, bundled_champion("grid-forage").genome)) == ["age"]


def test_a_weight_of_the_wrong_sign_leaves_the_champion_no_lead():
    assert notes(audit(experiment("poles", fitness__balanced=-1.0)), "no better than")


def test_a_weight_that_dwarfs_the_others_is_noted():
    [note] = notes(audit(experiment("rail-002", fitness__overspeed=-5000.0)), "times as far")
    assert note.term == "overspeed"


def test_a_dead_sensor_is_noted():
    assert len(notes(audit(with_third_sensor(lambda a, b: 0)), "sensor c is constant")) == 1


@pytest.mark.parametrize("scale", [1000, 0.001])
def test_a_badly_scaled_sensor_is_noted(scale):
    result = audit(with_third_sensor(lambda a, b: scale * (a + b + 1)))
    assert len(notes(result, "badly scaled")) == len(notes(result, "sensor c is badly scaled")) == 1
    assert bool(notes(result, "output y is saturated")) == (scale > 1)


def test_a_flat_fitness_is_noted():
    assert notes(audit(experiment("xor", fitness={})), "flat")
    barren = audit(experiment("grid-forage", world__food=0, fitness={"food": 1.0}))
    assert notes(barren, "flat")
    assert [note.term for note in notes(barren, "All genomes tie")] == ["food"]


def test_noisy_scenarios_are_noted():
    """In a single tick a meal is luck, and over many arenas it is skill."""
    lucky = experiment("grid-forage", world__food=100, world__scenarios=1, world__ticks=1, fitness={"food": 1.0})
    champion = bundled_champion("grid-forage").genome
    assert notes(audit(lucky, champion), "Scenario noise")
    assert not notes(audit(experiment("grid-forage", world__scenarios=8), champion), "Scenario noise")


def test_collapsed_species_are_noted():
    assert notes(audit(experiment("sine", neat__target_species=0, neat__compatibility_threshold=1000)), "collapsed")


def test_a_random_policy_acts_anew_in_every_tick():
    world = experiment("rail-002", world__after_spad="continue").whole_task.world
    recording = Recording(trivial_policies(RAIL)["random actions 1"], world, 0)
    throttle, door = map(recording.node_samples, recording.output_ids)
    assert abs(throttle.mean()) < 0.15 < 0.6 < throttle.std()
    assert np.abs(np.corrcoef([throttle[1:], throttle[:-1], door[1:]])[0, 1:]).max() < 0.15


def test_a_policy_that_is_only_ahead_of_a_weak_champion_is_no_loophole():
    setup = experiment("survival")
    result = audit(setup, blank_genome(setup.whole_task.world.ports))
    assert loopholes(result) == []
    assert notes(result, "no better than")
