"""A Gymnasium environment as rules."""

import math
from typing import Any

import numpy as np

from quale_core.errors import QualeError
from quale_core.genome.genome import MAX_NODES
from quale_core.jit.records import Flags, Floats, Ints
from quale_core.worlds.own.rules import Batch, Beat, Picture, SteppingRules

_TICKS_WITHOUT_A_LIMIT = 1000


class GymnasiumRules(SteppingRules):
    def __init__(self, id: str, options: dict[str, Any], ticks: int) -> None:
        try:
            import gymnasium
        except ImportError:
            raise QualeError('the extra `gym` is missing. Add it: pip install "gymnasium[classic-control]"') from None
        self._gymnasium, self._id = gymnasium, id
        self._options: dict[str, Any] = (
            {"disable_env_checker": True} | options | ({"max_episode_steps": ticks} if ticks else {})
        )
        self.spare: dict[bool, list[Any]] = {False: [], True: []}  # by whether they render
        self.spare[False].append(env := self.take(drawn=False))
        self._seen, self._acts, spaces = env.observation_space, env.action_space, gymnasium.spaces
        self.is_discrete = isinstance(self._acts, spaces.Discrete)
        if not (self.is_discrete or isinstance(self._acts, spaces.Box)):
            raise QualeError(f"its actions are {self._acts}, and only Box and Discrete ones are supported.")
        sensors, outputs = spaces.flatdim(self._seen), spaces.flatdim(self._acts)
        if sensors + outputs > MAX_NODES:
            raise QualeError(f"its {sensors + outputs:,} observations and actions pass the limit of {MAX_NODES:,}.")
        self._choices = [self._acts.start + index for index in range(outputs)] if self.is_discrete else []
        self._sees_box, threshold = isinstance(self._seen, spaces.Box), env.spec.reward_threshold
        self.description = {
            "sensors": tuple(f"obs_{index}" for index in range(sensors)),
            "outputs": tuple(f"action_{index}" for index in range(outputs)),
            "terms": {"reward": "The sum of an episode's rewards."},
            "metrics": {"ticks": "How long an episode lasted."},
            "ticks": env.spec.max_episode_steps or _TICKS_WITHOUT_A_LIMIT,
            "is_random": True,
            "draws": "rgb_array" in env.metadata.get("render_modes", ()),
            "goal": {} if threshold is None else {"reward": float(threshold)},
            "bytes_per_episode": 8 * sensors + 64,
        }

    def take(self, drawn: bool) -> Any:
        if self.spare[drawn]:
            return self.spare[drawn].pop()
        options: dict[str, Any] = self._options | ({"render_mode": "rgb_array"} if drawn else {})
        return self._gymnasium.make(self._id, **options)

    def start(self, scenarios: Ints, drawn: bool, beat: Beat) -> Batch:
        return _Environments(self, scenarios, drawn, beat)

    def sensors(self, observations: list[Any]) -> Floats:
        """A Discrete observation has a sensor for each of its values."""
        if not self._sees_box:
            observations = [self._gymnasium.spaces.flatten(self._seen, each) for each in observations]
        sensors = np.array(observations, np.float64).reshape(len(observations), -1)
        if sensors.shape[1] != len(self.description["sensors"]):
            raise QualeError(f"it gave an observation of {sensors.shape[1]} numbers, which is not in {self._seen}.")
        if not np.isfinite(sensors).all():
            raise QualeError("it gave an observation that is NaN or infinite.")
        return sensors

    def actions(self, outputs: Floats) -> list[Any]:
        space = self._acts
        if self.is_discrete:
            return [self._choices[index] for index in outputs.argmax(axis=1).tolist()]
        low, high = space.low.ravel().astype(float), space.high.ravel().astype(float)
        bounded = np.isfinite(low) & np.isfinite(high)
        start, end = np.where(bounded, low, -1), np.where(bounded, high, 1)
        actions = np.where(bounded, start + (outputs + 1) / 2 * (end - start), outputs).clip(low, high)
        actions = actions if space.dtype.kind == "f" else actions.round()
        return list(actions.astype(space.dtype).reshape(-1, *space.shape))


class _Episode:
    """One environment, and the agents that have all acted alike in it."""

    __slots__ = ("actions", "agents", "env", "observation", "reward", "seed")

    def __init__(self, env: Any, seed: int, agents: list[int], actions: list[Any]) -> None:
        self.env, self.seed, self.agents, self.actions, self.reward = env, seed, agents, actions, 0.0
        self.observation = env.reset(seed=seed)[0]
        for action in actions:
            self.observation, reward, *_ = env.step(action)
            self.reward += float(reward)


class _Environments(Batch):
    """Agents with one seed share an environment until their discrete actions differ, since its steps are the cost.

    Those that part get another by replaying from the seed: a copy of an environment can silently lack its state.
    """

    def __init__(self, rules: GymnasiumRules, scenarios: Ints, drawn: bool, beat: Beat) -> None:
        self._rules, self._drawn, self._beat = rules, drawn, beat
        self._measures = np.zeros((len(scenarios), 2))
        together: dict[int, list[int]] = {}
        for agent, seed in enumerate(scenarios.tolist()):
            together.setdefault(seed if rules.is_discrete else agent, []).append(agent)
        self._episodes = [self._replayed(int(scenarios[agents[0]]), agents, []) for agents in together.values()]
        self._first = self._episodes[0]
        self._line_up()

    def _replayed(self, seed: int, agents: list[int], actions: list[Any]) -> _Episode:
        self._beat()
        return _Episode(self._rules.take(self._drawn), seed, agents, actions)

    def _line_up(self) -> None:
        self.living = np.array([agent for episode in self._episodes for agent in episode.agents], np.int64)
        self._sizes = np.array([len(episode.agents) for episode in self._episodes], np.int64)

    def sense(self) -> Floats:
        return self._rules.sensors([episode.observation for episode in self._episodes]).repeat(self._sizes, axis=0)

    def act(self, outputs: Floats) -> Flags:
        actions = self._rules.actions(outputs)
        if len(actions) > len(self._episodes):
            actions = self._part(actions)
        ended = []
        for episode, action in zip(self._episodes, actions, strict=True):
            episode.observation, reward, terminated, truncated, _ = episode.env.step(action)
            episode.reward += float(reward)
            episode.actions.append(action)
            ended.append(terminated or truncated)
        return np.array(ended, np.bool_).repeat(self._sizes)

    def _part(self, actions: list[int]) -> list[int]:
        """Split the episodes whose agents disagree, and return an action for each episode."""
        episodes, chosen, stop = [], [], 0
        for episode in self._episodes:
            own = actions[stop : (stop := stop + len(episode.agents))]
            episodes.append(episode)
            chosen.append(own[0])
            if own.count(own[0]) < len(own):
                parties: dict[int, list[int]] = {}
                for agent, action in zip(episode.agents, own, strict=True):
                    parties.setdefault(action, []).append(agent)
                episode.agents = parties.pop(own[0])
                episodes += [self._replayed(episode.seed, each, episode.actions.copy()) for each in parties.values()]
                chosen += parties
        if len(episodes) > len(self._episodes):
            self._episodes = episodes
            self._line_up()
        return chosen

    def end(self, rows: Flags) -> None:
        leaving = set(self.living[rows].tolist())
        for episode in self._episodes:
            if gone := leaving.intersection(episode.agents):
                if math.isnan(episode.reward):
                    raise QualeError("it gave a reward that is NaN.")
                self._measures[list(gone)] = episode.reward, len(episode.actions)
                episode.agents = [agent for agent in episode.agents if agent not in gone]
                # One that renders may yet be asked for its last frame, but only until the next one starts.
                if not episode.agents:
                    self._rules.spare[self._drawn].append(episode.env)
        self._episodes = [episode for episode in self._episodes if episode.agents]
        self._line_up()

    def measure(self, final: bool) -> Floats:
        for episode in self._episodes:
            self._measures[episode.agents] = episode.reward, len(episode.actions)
        return self._measures.copy()

    def picture(self) -> Picture:
        return np.array(self._first.env.render(), np.uint8)[:, :, :3]
