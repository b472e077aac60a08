"""What a user's world scores, and how it is played back."""

import math
import re
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quale_core.errors import QualeError
from quale_core.genome.packed import pack
from quale_core.jit.threads import Crew
from quale_core.network.calling import Network
from quale_core.network.decode import decode
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import format_experiment, load_experiment
from quale_core.runs.history import history_row
from quale_core.runs.playback import Crowd, Past, Recording, trace_blocks, trace_columns
from quale_core.runs.scoring import cast_for, evaluate, play, score, walker_measures
from quale_core.worlds.own import world as own_world
from quale_core.worlds.own.workers import in_this_process
from tests.making import XOR, generations, genomes, wired
from tests.own.writing import ENVIRONMENT, EXAMPLES, FUNCTION, WALK, own, workers

SWAY = wired(XOR, [("a", "y", -3.0), ("b", "y", 0.4), ("y", "y", 0.5, True)])
DASH = wired(XOR, y=5.0)


def walk(genome, seed, ticks=30):
    """WALK's rules, one episode at a time."""
    network, x, path, tick = Network(genome, XOR), np.random.default_rng(seed).uniform(-1, 1), 0.0, 0
    while tick < ticks and abs(x) <= 3:
        [step] = network([x, tick / 10])
        x, path, tick = x + step / 2, path + abs(step), tick + 1
    return [path, tick]


def gymnasium_episode(id, genome, ports, seed):
    env, network, total, ticks, over = gymnasium.make(id), Network(genome, ports), 0.0, 0, False
    observation, _ = env.reset(seed=int(seed))
    while not over:
        observation, reward, terminated, truncated, _ = env.step(network(observation).argmax())
        total, ticks, over = total + reward, ticks + 1, terminated or truncated
    return [total, ticks]


@settings(max_examples=25)
@given(st.lists(genomes(XOR, recurrent=True), min_size=1, max_size=6))
def test_a_batch_scores_as_its_episodes_do_one_by_one(here, population):
    scores = score(pack(population, XOR), own(WALK).whole_task, np.array([4, 9]), Crew())
    expected = [np.mean([walk(genome, 4), walk(genome, 9)], axis=0) for genome in population]
    assert scores.measures == pytest.approx(np.array(expected))


def test_agents_that_share_an_environment_get_the_rewards_of_one_each(here):
    experiment = load_experiment(EXAMPLES / "cartpole.toml", ["neat.population=40", "world.exam=0"])
    [first] = generations(experiment, 1)
    world = first.stage.world
    expected = [
        np.mean(
            [gymnasium_episode("CartPole-v1", first.genome(index), world.ports, seed) for seed in world.training(1, 0)],
            0,
        )
        for index in range(40)
    ]
    assert first.scores.measures == pytest.approx(np.array(expected))
    assert world.ports == (("obs_0", "obs_1", "obs_2", "obs_3"), ("action_0", "action_1"))


def test_box_actions_are_scaled_to_their_bounds_and_a_discrete_observation_has_a_sensor_per_value(here):
    Path("echoing.py").write_text(ENVIRONMENT)
    Path("echo.toml").write_text('[world]\nkind = "gymnasium"\nid = "echoing:Echo-v0"\n[fitness]\nreward = 1')
    stage = load_experiment("echo.toml").whole_task
    genome = wired(stage.world.ports, [("obs_1", "action_0", math.atanh(0.5))], action_1=math.atanh(0.25))
    result = evaluate(genome, stage)
    assert result.fitness == pytest.approx(7.5 + 3 * 5 + 4 * 25)
    assert (result.metrics, result.solved) == ({"ticks": 4}, False)


def test_without_gymnasium_the_message_names_the_extra(here, monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(QualeError, match="extra `gym`"):
        load_experiment(EXAMPLES / "cartpole.toml", ["world.id=MountainCar-v0"])


@pytest.mark.parametrize("example", ["parity", "lander", "cartpole"])
def test_an_example_evolves_alike_in_this_process_and_in_any_number_of_workers(example):
    def history(threads):
        experiment = load_experiment(
            EXAMPLES / f"{example}.toml", ["neat.population=20", "neat.recurrent=true", "world.exam=4"]
        )
        return [history_row(each).tolist() for each in generations(experiment, 3, threads)]

    with in_this_process():
        alone = history(1)
    assert history(2) == alone
    assert workers()


@pytest.mark.parametrize(("example", "least"), [("parity", 0.9), ("lander", 2), ("swing_up", 0.55)])
def test_the_python_examples_learn(here, example, least):
    experiment = load_experiment(EXAMPLES / f"{example}.toml", ["world.episodes=2", "world.exam=0"])
    assert any(each.champion.fitness > least for each in generations(experiment, 300))


def test_the_acrobot_example_charges_a_point_for_each_tick(here):
    stage = load_experiment(EXAMPLES / "acrobot.toml", ["world.ticks=20"]).whole_task
    assert evaluate(wired(stage.world.ports), stage).fitness == -20
    assert stage.world.goal == {"reward": -100}


def test_a_recorded_episode_is_stepped_either_way_without_the_users_code(here, monkeypatch):
    recording = Recording(SWAY, own(WALK).whole_task.world, 7)
    monkeypatch.setattr(own_world, "call", None)
    for tick in (30, 12, 13, 1, 29):
        assert recording.frame(tick).measures == pytest.approx(walk(SWAY, 7, tick))


def test_a_trace_has_each_tick_with_its_measures_so_far(here):
    world = own(WALK, "fixed_episodes = 2").whole_task.world
    rows = np.concatenate(list(trace_blocks(DASH, world, 1, Crew())))
    assert trace_columns(world)[3:] == ("a", "b", "y", "score_so_far", "steps_so_far")
    assert len(rows) == sum(walk(DASH, seed)[1] for seed in world.validation(1))
    assert rows[:, 4] == pytest.approx(rows[:, 1] / 10)
    assert rows[:, 7].tolist() == (rows[:, 1] + 1).tolist()


def test_a_fork_goes_on_from_the_same_state_and_leaves_the_original_alone(here):
    world, still = own(WALK).whole_task.world, decode(pack([wired(XOR)], XOR), dead_too=True)
    recording = Recording(SWAY, world, 7)
    state = world.start(np.array([7]))
    cast = cast_for(state, pack([SWAY], XOR), np.zeros(1, np.int64), 1, watched=True)
    play(world, state, cast, 10, Crew())
    for origin in (state, recording.frame(10).state):
        fork = type(origin)(*(part.copy() for part in origin))
        play(world, fork, cast._replace(networks=still, roles=cast.roles.copy(), values=cast.values * 0), 30, Crew())
        assert world.measure(fork)[0] == pytest.approx([walk(SWAY, 7, 10)[0], 30])
    play(world, state, cast, 30, Crew())
    assert world.measure(state)[0].tolist() == recording.frame(30).measures.tolist() == pytest.approx(walk(SWAY, 7))


def test_a_recording_whose_genome_takes_over_from_another_is_stepped_without_the_users_code(here, monkeypatch):
    recording = Recording(wired(XOR), own(WALK).whole_task.world, 7, past=Past(SWAY, 10))
    monkeypatch.setattr(own_world, "call", None)
    for tick in (4, 30, 10, 11):
        assert recording.frame(tick).measures == pytest.approx([walk(SWAY, 7, min(tick, 10))[0], tick])


def test_a_crowd_is_brought_to_any_tick(here):
    crowd = Crowd(pack([DASH, SWAY], XOR), own(WALK).whole_task.world, 7)
    for tick in (2, 3, 20, 5, 30):
        assert crowd.state_at(tick, Crew()).measures == pytest.approx(
            np.array([walk(DASH, 7, tick), walk(SWAY, 7, tick)])
        )


def test_a_gymnasium_frame_is_that_of_the_same_seed_and_actions_even_after_going_back(here, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    world = load_experiment(EXAMPLES / "cartpole.toml").whole_task.world
    recording = Recording(wired(world.ports, action_1=1.0), world, 3)
    env = gymnasium.make("CartPole-v1", render_mode="rgb_array")
    for tick in (5, recording.length, 2, 0):
        env.reset(seed=3)
        for _ in range(tick):
            env.step(1)
        assert np.array_equal(world.picture(recording.frame(tick).state, Crew()), env.render())


def test_a_function_has_a_score_but_no_ticks(here):
    stage = own(FUNCTION, "goal = {score = 0.9}").whole_task
    recording = Recording(DASH, stage.world, 0)
    assert (stage.world.has_ticks, recording.length, recording.frame(3).tick) == (False, 0, 0)
    assert recording.measures == pytest.approx([math.tanh(5)])
    assert (evaluate(DASH, stage).solved, evaluate(SWAY, stage).solved) == (True, False)


@pytest.mark.parametrize("source", [FUNCTION, WALK])
def test_a_genome_that_overflows_ranks_last_and_is_not_blamed_on_the_world(here, source):
    wild = wired(XOR, [("h", "y", 1e200)], h=1e200)
    wild = type(wild)(tuple(node._replace(activation="identity") for node in wild.nodes), wild.connections)
    stage = own(source).whole_task
    fitness = score(pack([wild, DASH], XOR), stage, np.array([1]), Crew()).fitness
    assert fitness[0] == -math.inf
    assert fitness[1] == score(pack([DASH], XOR), stage, np.array([1]), Crew()).fitness[0] > 0


def test_a_walker_acts_at_random(here):
    path, steps = walker_measures(own(WALK, "options = {wall = 99}").whole_task.world, np.arange(20), 1, Crew())
    assert path / steps == pytest.approx(0.5, abs=0.05)
    assert walker_measures(own(FUNCTION).whole_task.world, np.arange(1), 1, Crew())[0] != 0


def test_a_solution_that_was_lucky_in_the_fixed_episodes_fails_the_exam(here):
    world = own(WALK, "goal = {score = 10}").whole_task.world
    seen = []

    def trial(mean, spread):
        def measures(scenarios):
            seen.extend(scenarios)
            return np.resize([[mean + spread, 0], [mean - spread, 0]], (len(scenarios), 2))

        return measures

    assert [world.passes_exam(trial(*each)) for each in [(10, 0), (12, 5), (10.5, 5), (9, 0)]] == [1, 1, 0, 0]
    assert not set(seen) & {*world.validation(1), *world.training(1, 0)}


def test_options_reach_the_world_by_phase_and_survive_saving(here):
    experiment = own(
        WALK, "options = {wall = 99.0}", "[[phase]]\nuntil = 2\nworld.options = {wall = 0}\nworld.ticks = 5"
    )
    Path("saved.toml").write_text(text := format_experiment(experiment))
    assert "file_hash" not in text and "options = {wall = 99.0}" in text
    for each in (load_experiment("saved.toml"), Experiment.from_table(experiment.table())):
        assert not each.differences(experiment)
        assert [evaluate(DASH, stage).metrics["steps"] for stage in each.stages] == [1, 30]


def test_the_manuals_worlds_are_solved(here):
    page = (EXAMPLES.parent / "docs" / "own-worlds.md").read_text(encoding="utf-8")
    Path("manual.toml").write_text(re.search("```toml\n(.*?)```", page, re.DOTALL)[1])
    function, stepping = re.findall("```python\n(.*?)```", page, re.DOTALL)
    for source in (function, stepping):
        Path("adder.py").write_text(source)
        assert any(each.solved for each in generations(load_experiment("manual.toml"), 100))
