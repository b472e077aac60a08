"""Users' files, as tests write them."""

from pathlib import Path
from textwrap import dedent

import psutil

from quale_core.runs.experiment_file import load_experiment

EXAMPLES = Path(__file__).parents[2] / "examples"

FUNCTION = """
sensors = ["a", "b"]
outputs = ["y"]

def score(network):
    return network([1, 0.5])[0]
"""

WALK = """
import numpy as np
from quale_core.worlds.own.stepping import SteppingWorld

class Walk(SteppingWorld):
    sensors = ["a", "b"]
    outputs = ["y"]
    terms = ["score"]
    metrics = ["steps"]
    ticks = 30
    wall = 3.0

    def start(self, random):
        return {"x": random.uniform(-1, 1), "path": 0}

    def sense(self, state):
        return [state["x"], state["tick"] / 10]

    def act(self, state, outputs):
        state["x"] += outputs[:, 0] / 2
        state["path"] += abs(outputs[:, 0])
        return abs(state["x"]) > self.wall

    def measure(self, state):
        return {"score": state["path"], "steps": state["tick"]}
"""

ENVIRONMENT = """
import gymnasium
import numpy as np
from gymnasium import spaces

class Echo(gymnasium.Env):
    observation_space = spaces.Discrete(3, start=1)
    action_space = spaces.Box(np.float32([0, -np.inf]), np.float32([10, np.inf]))

    def reset(self, seed=None, options=None):
        return 2, {}

    def step(self, action):
        assert self.action_space.contains(action)
        return 3, action[0] + 100 * action[1], False, False, {}

gymnasium.register("Echo-v0", Echo, max_episode_steps=4)
"""


def write_world(source, world="", rest="", **changes):
    """Write world.py and world.toml. Each change is a pair: a piece of the source, and what replaces it."""
    for old, new in changes.values():
        assert old in source
        source = source.replace(old, new)
    Path("world.py").write_text(dedent(source).lstrip(), encoding="utf-8")
    named = f'[world]\nkind = "python"\nfile = "world.py"\n{world}\n'
    Path("world.toml").write_text(f"{named}[fitness]\nscore = 1\n[neat]\npopulation = 12\n{rest}")
    return "world.toml"


def own(source, world="", rest="", **changes):
    return load_experiment(write_world(source, world, rest, **changes))


def line_of(text):
    return next(number for number, line in enumerate(Path("world.py").read_text().splitlines(), 1) if text in line)


def workers(of=None):
    children = (of or psutil.Process()).children()
    return [child for child in children if child.status() != "zombie" and "own.serve" in " ".join(child.cmdline())]
