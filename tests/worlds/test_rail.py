from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quale_core.genome.packed import pack
from quale_core.jit.threads import Crew
from quale_core.runs.playback import Crowd, Recording
from quale_core.runs.presets import bundled_champion
from quale_core.runs.scoring import evaluate, play, score, stage_episodes
from quale_core.worlds.rail.measures import COLUMN
from tests.making import RAIL, changed, experiment, genomes, numbers, wired
from tests.oracles.network import think
from tests.oracles.rail import Journey

DRIVER = bundled_champion("rail-driver").genome
PATTERNS = ["".join(letters) for letters in product("RG", repeat=5)]


@st.composite
def lines(draw):
    length = draw(st.integers(200, 3000))
    positions = st.lists(st.integers(0, length + 50), unique=True, max_size=5).map(sorted)
    return experiment(
        "rail-001",
        world__length=length,
        world__ticks=draw(st.integers(100, 400)),
        world__top_speed=draw(st.sampled_from([8, 17.5, 30])),
        world__acceleration=draw(st.sampled_from([0.5, 0.8, 6])),
        world__braking=draw(st.sampled_from([0.7, 4, 30])),
        world__throttle=draw(st.sampled_from(["continuous", "binary"])),
        world__signals=draw(positions),
        world__aspects=[draw(st.text("RG", min_size=1, max_size=4))],
        world__signal_mode=draw(st.sampled_from(["clearing", "static"])),
        world__approach=draw(st.sampled_from([200, 0, 2000])),
        world__wait=draw(st.integers(1, 10)),
        world__after_spad=draw(st.sampled_from(["continue", "stop"])),
        world__stations=draw(positions),
        world__platform=draw(st.sampled_from([100, 10, 700])),
        world__dwell=draw(st.integers(1, 10)),
        world__limits=[[start, draw(st.integers(3, 30))] for start in draw(positions)],
        world__sight=draw(st.sampled_from([1000, 300])),
    ).whole_task


# Random networks seldom stop and start again, so half of these are a real driver with a changed bias.
drivers = genomes() | numbers.map(lambda change: changed(DRIVER, 8, bias=DRIVER.node[8].bias + change / 9))


@settings(max_examples=200)
@given(drivers, lines())
def test_the_kernel_agrees_with_the_oracle_at_every_tick(genome, stage):
    """The oracle is fed the kernel's outputs, so that rounding in tanh cannot part the two at a threshold."""
    recording = Recording(genome, stage.world, 0)
    journey = Journey(stage.world.settings.model_dump(), stage.world.settings.aspects[0])
    columns = [recording.node_samples(id) for id in recording.sensor_ids + recording.output_ids]
    columns += [recording.column_samples("position"), recording.column_samples("velocity")]
    for tick, (*sensors, throttle, door, position, velocity) in enumerate(np.column_stack(columns).tolist()):
        assert not journey.over
        assert sensors == journey.sense()
        if tick % 25 == 0:
            values = think(genome, dict(zip(RAIL.sensors, sensors, strict=True)), {})
            assert [values[id] for id in recording.output_ids] == pytest.approx([throttle, door], abs=1e-4)
        journey.act(throttle, door)
        assert (position, velocity) == (journey.x, journey.v)
    assert journey.over

    result = evaluate(genome, stage)
    assert result.terms == journey.terms()
    assert result.fitness == pytest.approx(sum(stage.fitness[term] * value for term, value in journey.terms().items()))
    flags = {name for name, value in result.metrics.items() if value and name != "ticks"}
    assert flags == {journey.behaviour(), journey.ending()} - {"terminus"}


@settings(max_examples=25)
@given(st.lists(drivers | genomes(recurrent=True), min_size=1, max_size=6), lines())
def test_stepping_tick_by_tick_equals_batch_evaluation_exactly(population, stage):
    world, packed, scenarios = stage.world, pack(population, RAIL), np.zeros(1, int)
    batch = score(packed, stage, scenarios, Crew()).measures
    state, cast = stage_episodes(packed, world, scenarios)
    for tick in range(1, world.ticks + 1):
        play(world, state, cast, tick, Crew())
    assert np.array_equal(world.measure(state), batch)
    recording = Recording(population[0], world, 0)
    assert np.array_equal(recording.frame(recording.length).measures, batch[0])


def test_any_tick_of_a_long_episode_is_reached_exactly_in_either_direction():
    world = experiment("rail-001", world__ticks=300_000, world__length=1e7, world__signals=[]).whole_task.world
    genome = wired(RAIL, [("throttle", "throttle", -3, "delayed"), ("speed", "throttle", -1)], throttle=0.5)
    recording, crowd = Recording(genome, world, 0), Crowd(pack([genome], RAIL), world, 0)
    assert len(recording.sampled_ticks) <= 20_000 < recording.length
    for tick in (200_001, 200_000, 5_000, 299_999, 0):
        assert recording.frame(tick).state.trains.tobytes() == crowd.state_at(tick, Crew()).trains.tobytes()
    sample = 1234
    position = recording.frame(int(recording.sampled_ticks[sample])).state.trains[0].position
    assert recording.column_samples("position")[sample] == position > 0


def test_a_parked_train_collects_all_of_compliance():
    result = evaluate(wired(RAIL, throttle=-9), experiment("rail-001").whole_task)
    assert (result.terms["compliance"], result.terms["idle"], result.metrics["stationary"]) == (1, 1, 1)
    assert result.fitness == pytest.approx(0.3 - 0.05)


def test_full_throttle_ends_at_the_first_red():
    # 37 ticks of acceleration cover 0.8 × 37 × 38 / 2 = 562.4 m, and 32 more at 30 m/s reach 1,522.4 m.
    world = experiment("rail-001").whole_task.world
    recording = Recording(wired(RAIL, throttle=9), world, 0)
    assert recording.length == 69
    assert recording.measures[COLUMN["distance"]] == pytest.approx(1522.4 / 9000)
    assert world.describe(recording.measures) == "stopped by a SPAD, classed as creeping"


def test_a_train_held_at_a_red_is_told_from_a_parked_one():
    world = experiment("rail-driver", world__signal_mode="static").whole_task.world
    assert world.describe(Recording(DRIVER, world, 0).measures) == "held at a red, classed as stationary"


@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_bundled_drivers_do_their_jobs_on_every_pattern(pattern):
    safe = evaluate(bundled_champion("rail-002").genome, experiment("rail-002", world__aspects=[pattern]).whole_task)
    assert (safe.terms["terminus"], safe.terms["spads"]) == (1, 0)
    terms = evaluate(DRIVER, experiment("rail-driver", world__aspects=[pattern]).whole_task).terms
    assert (terms["terminus"], terms["spads"], terms["stations"]) == (1, 0, 1)
    assert max(terms["overspeed"], terms["open_doors"]) < 0.05
    assert terms["arrival_speed"] < 0.25
