"""A stepping world that Numba compiles: swing a hanging pole up with a cart, and keep it there."""

import math

import numpy as np
from numba import njit

from quale_core import SteppingWorld

SECONDS = 0.02  # in a tick
TRACK = 2.4  # metres each way


@njit(cache=True)
def read(carts):
    sensors = np.empty((len(carts), 5))
    for row, cart in enumerate(carts):
        sensors[row, 0], sensors[row, 1] = cart.x / TRACK, cart.speed / 3
        sensors[row, 2], sensors[row, 3], sensors[row, 4] = cart.sin, cart.cos, cart.spin / 6
    return sensors


@njit(cache=True)
def push(carts, outputs):
    off_track = np.empty(len(carts), np.bool_)
    for row, cart in enumerate(carts):
        acceleration = 10 * min(max(outputs[row, 0], -1.0), 1.0)
        cart.speed += acceleration * SECONDS
        cart.x += cart.speed * SECONDS
        cart.spin += (1.5 * (9.8 * cart.sin - acceleration * cart.cos) - 0.1 * cart.spin) * SECONDS
        # The tip moves along its tangent, and is pulled back to the pole's length.
        turn = cart.spin * SECONDS
        shrink = 1 / math.sqrt(1 + turn * turn)
        cart.sin, cart.cos = (cart.sin + turn * cart.cos) * shrink, (cart.cos - turn * cart.sin) * shrink
        cart.height += (cart.cos + 1) / 2
        off_track[row] = abs(cart.x) > TRACK
    return off_track


class SwingUp(SteppingWorld):
    sensors = ("x", "speed", "sin", "cos", "spin")
    outputs = ("push",)
    terms = ("height",)
    metrics = ("ticks",)
    ticks = 500

    def start(self, random):
        angle = math.pi + random.uniform(-0.3, 0.3)
        pole = {"sin": math.sin(angle), "cos": math.cos(angle), "spin": 0}
        return {"x": random.uniform(-0.5, 0.5), "speed": 0, "height": 0, **pole}

    def sense(self, state):
        return read(state)

    def act(self, state, outputs):
        return push(state, outputs)

    def measure(self, state):
        return {"height": state["height"] / self.ticks, "ticks": state["tick"]}
