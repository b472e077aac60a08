import math
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quale_core.neat
from quale_core.errors import QualeError
from quale_core.genome.packed import pack
from quale_core.jit.threads import Crew
from quale_core.runs.history import history_columns, history_row
from quale_core.runs.playback import Recording, Staging, Stroke
from quale_core.runs.presets import bundled_champion
from quale_core.runs.scoring import cast_for, evaluate, play, score_in_company
from quale_core.worlds.arena.behaviour import diversity
from quale_core.worlds.arena.state import BODY, EMPTY, FOOD, POISON, WATER
from quale_core.worlds.cast import EVERYONE, Trace
from quale_core.worlds.catalogue import KINDS
from quale_core.worlds.grid.world import GridWorld
from quale_core.worlds.survival.world import SurvivalWorld
from tests.making import changed, experiment, generations, genomes, wired
from tests.oracles.grid import Grid, Organism
from tests.oracles.network import think
from tests.oracles.survival import Survival

GRID, SURVIVAL = GridWorld.ports, SurvivalWorld.ports
FORAGER = bundled_champion("grid-forage").genome
pick = st.sampled_from

grounds = st.fixed_dictionaries(
    {
        "width": st.integers(2, 19),
        "height": st.integers(3, 12),
        "ticks": st.integers(20, 40),
        "food": pick([12, 0, 1, 70, 500]),
        "regrowth": pick([1, 0, 0.3, 2.5]),
        "distribution": pick(["uniform", "patches", "gradient", "drifting"]),
    }
)
lives = st.fixed_dictionaries(
    {
        "metabolism": pick([0.04, 0.005, 0, 0.3]),
        "food_energy": pick([0.5, 0.1]),
        "reproduce_at": pick([0.7, 0.2, 2]),
        "offspring_share": pick([0.5, 0.1, 0, 1]),
        "radius": st.integers(1, 3),
        "frame": pick(["body", "world"]),
        "eat_on_entry": st.booleans(),
    }
)
needs = st.fixed_dictionaries(
    {
        "agents": st.integers(1, 4),
        "water": pick([8, 0, 50]),
        "hunger": pick([0.04, 0.01]),
        "poison": pick([0.5, 0]),
        "food_sight": pick([2, 100]),
        "peer_sight": pick([100, 3]),
    }
)


def cells_with(state, *contents):
    return {(x, y) for y, x in np.argwhere(np.isin(state.cells[0], contents)).tolist()}


def living(state):
    return state.bodies[state.order[0, : state.arenas["living"][0]]]


def check_against_oracle(world, founders, seed, oracle_type):
    """Follow the kernel tick by tick, taking from it only its random choices. Returns the oracle at the end."""
    state, count = world.start(np.array([seed]), len(founders)), len(founders)
    cast = cast_for(state, pack(founders, world.ports), np.arange(count), count, watched=True)
    first = [Organism(b.founder, (b.x, b.y), (b.east, b.north)) for b in living(state)]
    oracle, memory = oracle_type(world.settings, first, ()), {}
    sensors, ports = len(world.ports.sensors), sum(map(len, world.ports))
    while True:
        oracle.food, oracle.harmful, oracle.water = (
            cells_with(state, *each) for each in ((FOOD, POISON), (POISON,), (WATER,))
        )
        if cast.roles[0].done:
            break
        due = {id for id, each in enumerate(oracle.organisms) if each.alive}
        trace = Trace(np.zeros((len(due), 5 + cast.networks.most_neurons)), np.zeros(1, int), EVERYONE)
        play(world, state, cast, cast.roles[0].tick + 1, Crew(), trace)
        assert sorted(trace.rows[:, 1]) == sorted(due)
        birthplaces = {body.id: (body.x, body.y) for body in living(state)}

        def birthplace(free, birthplaces=birthplaces):
            assert birthplaces[len(oracle.organisms)] in free
            return birthplaces[len(oracle.organisms)]

        for _, id, *row in trace.rows.tolist():
            organism, outputs = oracle.organisms[int(id)], row[sensors:ports]
            assert row[:sensors] == pytest.approx(oracle.sense(organism), abs=1e-12)
            genome = founders[organism.founder]
            if len(organism.actions) < 3:
                memory[id] = think(genome, dict(zip(world.ports.sensors, row, strict=False)), memory.get(id, {}))
                by_name = {node.name: memory[id][node.id] for node in genome.of_kind("output")}
                assert outputs == pytest.approx([by_name[name] for name in world.ports.outputs], abs=1e-3)
            oracle.act(organism, outputs, birthplace)
            assert row[-3:] == [*organism.cell, organism.actions[-1]]

        # One occupant to a cell, inside the walls, with the energy that the oracle's accounts give it.
        expected = {each.cell: (each.energy, each.water) for each in oracle.organisms if each.alive}
        assert {(body.x, body.y): (body.energy, body.water) for body in living(state)} == expected
        assert cells_with(state, BODY) == expected.keys()
        assert len(expected) == len(living(state))
        assert state.arenas["empty"][0] == len(cells_with(state, EMPTY))
        grown = cells_with(state, FOOD, POISON) - oracle.food
        tick, rate = int(cast.roles[0].tick), world.settings.regrowth
        owed = math.floor(tick * rate + 1e-9) - math.floor((tick - 1) * rate + 1e-9)
        room = len(grown) + len(cells_with(state, EMPTY)) + len(cells_with(state, WATER) - oracle.water)
        assert oracle.food <= cells_with(state, FOOD, POISON)
        assert len(grown) == min(owed, world.settings.food - len(oracle.food), room)
    assert cast.roles[0].tick == world.ticks or not oracle.at
    measures = world.measure(state)
    for founder in range(count):
        behaviour = measures[founder, len(world.terms) :][:4]
        assert behaviour == pytest.approx(oracle.metrics(founder), nan_ok=True, abs=1e-9)
    return oracle, measures


def stage_of(preset, settings):
    return experiment(preset, **{f"world__{key}": value for key, value in settings.items()}).whole_task


@given(
    grounds,
    lives,
    st.lists(genomes(GRID, recurrent=True) | st.just(FORAGER), min_size=1, max_size=4),
    st.integers(0, 99),
)
def test_the_grid_agrees_with_the_oracle(ground, life, founders, seed):
    world = stage_of("grid-life", ground | life | {"founders": len(founders)}).world
    oracle, measures = check_against_oracle(world, founders, seed, Grid)
    assert measures[:, :3].tolist() == [oracle.terms(founder) for founder in range(len(founders))]


@given(grounds, needs, genomes(SURVIVAL) | st.just(bundled_champion("survival").genome), st.integers(0, 99))
def test_survival_agrees_with_the_oracle(ground, need, genome, seed):
    oracle, [measures] = check_against_oracle(stage_of("survival", ground | need).world, [genome], seed, Survival)
    totals = np.mean([(len(a.actions), a.food, a.poison, a.drinks) for a in oracle.organisms], axis=0)
    assert [measures[0], *measures[-3:]] == pytest.approx(totals)


@given(grounds, lives, genomes(GRID) | st.just(FORAGER))
def test_energy_is_never_made_from_nothing(ground, life, genome):
    recording = Recording(genome, stage_of("grid-forage", ground | life).world, 1)
    for tick in range(0, recording.length + 1, 7):
        frame = recording.frame(tick)
        (food, age, _), bodies = frame.measures[:3], living(frame.state)
        deaths = frame.state.arenas["born"][0] - len(bodies)
        # Eating at the cap wastes energy, and a body may die owing part of its last tick.
        assert bodies["energy"].sum() <= 1 + food * life["food_energy"] - (age - deaths) * life["metabolism"] + 1e-9
        assert bodies["energy"].max(initial=0) <= 1


def walk(genome, ticks, food=()):
    """From the middle of a large empty arena, with food at offsets (right, ahead). Returns its metrics."""
    world = stage_of("grid-forage", {"width": 100, "height": 100, "food": 0, "ticks": ticks}).world
    seed, body = next(
        (s, b) for s in range(99) if 9 < (b := world.start(np.array([s])).bodies[0]).x < 90 and 9 < b.y < 90
    )
    cells = [
        (body.x + right * body.north + ahead * body.east, body.y - right * body.east + ahead * body.north)
        for right, ahead in food
    ]
    staging = Staging(strokes=tuple(Stroke(0, int(x), int(y), True) for x, y in cells))
    return dict(zip(world.metrics, Recording(genome, world, seed, staging=staging).measures[3:], strict=True))


def test_the_metrics_of_a_straight_walk_past_food():
    # Three moves, with the food 3 to the right and 4, 3 and then 2 ahead.
    cosines = (4 / 5 + 3 / math.sqrt(18) + 2 / math.sqrt(13)) / 3
    expected = {"action_entropy": 0, "transition_entropy": 0, "coverage": 4 / 10_000, "food_alignment": cosines}
    assert walk(wired(GRID, move=1), 3, food=[(3, 4)]) == pytest.approx(expected)


def test_the_metrics_of_walking_in_a_square():
    # Move and turn in alternation: one bit an action, none given the last, and four cells.
    metrics = walk(wired(GRID, [("prev_move", "turn_left", 2)], move=1), 16)
    assert list(metrics.values())[:3] == pytest.approx([1, 0, 4 / 10_000])
    assert math.isnan(metrics["food_alignment"])


def test_the_entropies_of_three_moves_and_then_two_turns():
    # After a move come move, move and turn; after a turn, a turn.
    metrics = walk(wired(GRID, [("energy", "turn_left", -10)], turn_left=9.875), 5)
    third = math.log2(3) - 2 / 3
    assert metrics["action_entropy"] == pytest.approx(-0.6 * math.log2(0.6) - 0.4 * math.log2(0.4))
    assert metrics["transition_entropy"] == pytest.approx(3 / 4 * third)


def test_diversity_is_the_mean_distance_between_scaled_behaviours():
    behaviours = np.array([[0, 0, 0], [0.6, 0.8, 0], [0, 0, 1.0]])
    assert diversity(behaviours, actions=4) == pytest.approx((0.5 + 1 + math.sqrt(1.25)) / 3)


def test_a_short_last_arena_is_filled_and_every_genome_gets_its_own_score():
    stage = stage_of("grid-life", {"founders": 4, "reproduce_at": 2, "ticks": 50})
    fasting = wired(GRID, turn_left=1)
    scores = score_in_company(
        pack([fasting, FORAGER, fasting, fasting, fasting, FORAGER], GRID), stage, np.arange(3), Crew()
    )
    assert (scores.measures[:, 0] > 0).tolist() == [False, True, False, False, False, True]
    assert scores.measures[:, 1].tolist() == [50] * 6


def test_the_champion_goes_by_the_solo_score_and_the_history_labels_both():
    setup = experiment("grid-life", neat__population=30, world__ticks=60)
    columns = history_columns(setup.whole_task.world)
    one, two = ([history_row(each) for each in generations(setup, 4, threads)] for threads in (1, 2))
    assert np.array_equal(one, two, equal_nan=True)
    solo = [evaluate(each.genome(each.census.best), each.stage).fitness for each in generations(setup, 4)]
    assert [row[columns.index("best_solo_fitness")] for row in one] == solo
    assert one[-1][columns.index("champion_fitness")] == max(solo)
    assert abs(one[-1][columns.index("walker_food_alignment")]) < 0.3
    assert 0 < one[-1][columns.index("diversity")] < 1


def test_patches_and_the_gradient_shape_where_food_grows():
    def food(distribution, tick=0):
        settings = {
            "width": 60,
            "height": 60,
            "food": 20 if distribution in ("patches", "drifting") else 1800,
            "patches": 1,
        }
        world = stage_of("grid-forage", settings | {"distribution": distribution, "drift": 0.2}).world
        state = Recording(wired(GRID), world, 3).frame(tick).state
        return np.array(list(cells_with(state, FOOD))), state.patches[0, 0, :2]

    assert food("uniform")[0].mean(axis=0) == pytest.approx([29.5, 29.5], abs=2)
    assert food("gradient")[0].mean(axis=0) == pytest.approx([37.5, 29.5], abs=2)
    assert food("patches")[0].std(axis=0).max() < 3
    assert np.hypot(*(food("patches", 10)[1] - food("patches")[1])) == 0
    assert np.hypot(*(food("drifting", 10)[1] - food("drifting")[1])) == pytest.approx(2)


def test_with_no_food_a_lone_organism_lives_exactly_on_its_energy():
    result = evaluate(FORAGER, stage_of("grid-forage", {"food": 0}))
    assert result.terms == {"food": 0, "age": 200, "offspring": 0}
    assert math.isnan(result.metrics["food_alignment"])


@pytest.mark.parametrize(("settings", "age"), [({"width": 4, "height": 5, "ticks": 9}, 9), ({"metabolism": 1}, 1)])
def test_a_full_arena_and_one_where_all_die_at_once_still_evolve(settings, age):
    *_, last = generations(experiment("grid-life", **{f"world__{key}": value for key, value in settings.items()}), 3)
    assert last.scores.measures[:, 1:3].tolist() == [[age, 0]] * 150


def test_more_founders_than_cells_and_too_large_a_grid_are_refused():
    with pytest.raises(QualeError, match=r"world\.founders is 401, but the arena has only 400 cells"):
        experiment("grid-life", world__founders=401)
    with pytest.raises(QualeError, match=r"world\.width should be less than or equal to 2000"):
        experiment("grid-life", world__width=2001)


def test_a_broken_genome_in_an_arena_spares_its_rivals():
    exploding = changed(wired(GRID, [("energy", "move", 1e308)]), 9, activation="identity", response=9.0)
    scores = score_in_company(
        pack([FORAGER, exploding], GRID), stage_of("grid-life", {"founders": 2}), np.arange(2), Crew()
    )
    assert np.isfinite(scores.fitness).tolist() == [True, False]


def test_the_engine_names_no_world():
    for source in Path(quale_core.neat.__file__).parent.rglob("*.py"):
        assert not re.search(
            rf"\.worlds|\b({'|'.join(KINDS.keys() - {'table', 'survival'})})\b", source.read_text("utf-8")
        )
