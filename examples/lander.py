"""A stepping world on NumPy batches, with its own drawing: land softly on the pad, in a wind."""

import numpy as np

from quale_core import SteppingWorld

SECONDS = 0.1  # in a tick


class Lander(SteppingWorld):
    sensors = ("x", "height", "speed_x", "speed_y")
    outputs = ("sideways", "thrust")
    terms = ("closeness", "softness", "landed", "fuel")
    ticks = 200
    gravity = 1.6

    def start(self, random):
        wind = random.normal(0, 0.2) + random.normal(0, 0.2, self.ticks)
        return {"x": random.uniform(-8, 8), "y": 10, "vx": 0, "vy": 0, "flame": 0, "fuel": 0, "wind": wind}

    def sense(self, state):
        return [state["x"] / 8, state["y"] / 10, state["vx"] / 3, state["vy"] / 3]

    def act(self, state, outputs):
        sideways, thrust = outputs.clip(-1, 1).T
        state["flame"] = (thrust + 1) / 2
        state["fuel"] += state["flame"] / self.ticks
        state["vx"] += (2 * sideways + state["wind"][:, state["tick"][0]]) * SECONDS
        state["vy"] += (4 * state["flame"] - self.gravity) * SECONDS
        state["x"] += state["vx"] * SECONDS
        state["y"] = np.maximum(state["y"] + state["vy"] * SECONDS, 0)
        return state["y"] == 0

    def measure(self, state):
        down, speed = state["y"] == 0, np.hypot(state["vx"], state["vy"])
        return {
            "closeness": 1 / (1 + np.hypot(state["x"], state["y"])),
            "softness": down / (1 + speed),
            "landed": down & (abs(state["x"]) < 1) & (speed < 1),
            "fuel": state["fuel"],
        }

    def draw(self, state, pen):
        x, y = state["x"], state["y"]
        pen.view(-10, -1.5, 10, 12)
        pen.line(-10, 0, 10, 0, "muted")
        pen.rectangle(-1, -0.3, 1, 0, "green")
        pen.line(x, y + 0.3, x, y + 0.3 - 1.5 * state["flame"], "negative", width=5)
        pen.circle(x, y + 0.5, 0.5, "positive")
        pen.text(0, -1, f"falling at {-state['vy']:.1f} m/s", "muted")
