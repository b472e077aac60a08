"""The cart's equations of motion, integrated by Runge-Kutta (RK4)."""

import math
from typing import NamedTuple

import numpy as np

from quale_core.jit.compile import inlined, kernel
from quale_core.jit.records import Floats, Rows, dtype_of
from quale_core.network.activations import clamp
from quale_core.worlds.cast import Cast, Span
from quale_core.worlds.loop import advance, restless

SENSORS = ("x", "v", "angle_1", "spin_1", "angle_2", "spin_2", "bias")
BLIND_SENSORS = ("x", "angle_1", "angle_2", "bias")
COLUMNS = ("position", "velocity", "long_angle", "short_angle")
TERMS = {
    "balanced": "The share of the ticks for which the poles stayed up and the cart on its track.",
    "steadiness": "0.75 over the sum of |x| + |v| + |angle 1| + |spin 1| in the last 100 ticks; 0 with fewer.",
}
METRICS = {"ticks": "How many ticks were balanced."}

TRACK = 2.4  # metres to either side
FALLEN = math.radians(36)
HALF_LENGTHS = (0.5, 0.05)
WINDOW = 100
_MASSES = (0.1, 0.01)
_CART_MASS = 1.0
_GRAVITY = -9.8
_FRICTION = 2e-6
_FULL_FORCE = 10.0
_SUBSTEP = 0.01


class Motion(NamedTuple):
    x: float
    v: float
    angle_1: float
    spin_1: float
    angle_2: float
    spin_2: float


class Cart:
    x: float
    v: float
    angle_1: float
    spin_1: float
    angle_2: float
    spin_2: float
    balanced: int
    goal: int  # the ticks that this episode asks for


CART = dtype_of(Cart)


class Carts(NamedTuple):
    carts: Rows[Cart]
    wobble: Floats  # by agent, a ring of the last WINDOW ticks


Rig = tuple[bool, Carts]


@kernel
def advance_carts(blind: bool, state: Carts, cast: Cast, span: Span) -> bool:
    return advance(_sense, _act, _observe, restless, (blind, state), cast, span)


@inlined
def _sense(rig: Rig, agent: int, sensors: Floats) -> None:
    blind, state = rig
    cart = state.carts[agent]
    x, angle_1, angle_2, bias = cart.x / 4.8, cart.angle_1 / 0.52, cart.angle_2 / 0.52, 0.5
    if blind:
        sensors[0], sensors[1], sensors[2], sensors[3] = x, angle_1, angle_2, bias
    else:
        sensors[0], sensors[2], sensors[4], sensors[6] = x, angle_1, angle_2, bias
        sensors[1], sensors[3], sensors[5] = cart.v / 2, cart.spin_1 / 2, cart.spin_2 / 2


@inlined
def _act(rig: Rig, agent: int, outputs: Floats) -> bool:
    state = rig[1]
    cart, force = state.carts[agent], _FULL_FORCE * clamp(outputs[0], -1.0, 1.0)
    motion = Motion(cart.x, cart.v, cart.angle_1, cart.spin_1, cart.angle_2, cart.spin_2)
    for _ in range(2):
        motion = _runge_kutta(motion, force)
    cart.x, cart.v, cart.angle_1, cart.spin_1, cart.angle_2, cart.spin_2 = motion
    if abs(cart.x) > TRACK or abs(cart.angle_1) > FALLEN or abs(cart.angle_2) > FALLEN:
        return False
    state.wobble[agent, cart.balanced % WINDOW] = abs(cart.x) + abs(cart.v) + abs(cart.angle_1) + abs(cart.spin_1)
    cart.balanced += 1
    return cart.balanced < cart.goal


@inlined
def _observe(rig: Rig, agent: int, columns: Floats) -> None:
    cart = rig[1].carts[agent]
    columns[0], columns[1], columns[2], columns[3] = cart.x, cart.v, cart.angle_1, cart.angle_2


@inlined
def _runge_kutta(motion: Motion, force: float) -> Motion:
    result = probe = motion
    for weight, reach in ((1 / 6, 0.5), (1 / 3, 0.5), (1 / 3, 1.0), (1 / 6, 0.0)):
        rate = _rate_of_change(probe, force)
        result, probe = _moved(result, rate, weight * _SUBSTEP), _moved(motion, rate, reach * _SUBSTEP)
    return result


@inlined
def _moved(motion: Motion, rate: Motion, seconds: float) -> Motion:
    return Motion(
        motion.x + seconds * rate.x,
        motion.v + seconds * rate.v,
        motion.angle_1 + seconds * rate.angle_1,
        motion.spin_1 + seconds * rate.spin_1,
        motion.angle_2 + seconds * rate.angle_2,
        motion.spin_2 + seconds * rate.spin_2,
    )


@inlined
def _rate_of_change(motion: Motion, force: float) -> Motion:
    push_1, mass_1, cos_1, pull_1 = _pole(_MASSES[0], HALF_LENGTHS[0], motion.angle_1, motion.spin_1)
    push_2, mass_2, cos_2, pull_2 = _pole(_MASSES[1], HALF_LENGTHS[1], motion.angle_2, motion.spin_2)
    acceleration = (force + push_1 + push_2) / (_CART_MASS + mass_1 + mass_2)
    turn_1 = -0.75 / HALF_LENGTHS[0] * (acceleration * cos_1 + pull_1)
    turn_2 = -0.75 / HALF_LENGTHS[1] * (acceleration * cos_2 + pull_2)
    return Motion(motion.v, acceleration, motion.spin_1, turn_1, motion.spin_2, turn_2)


@inlined
def _pole(mass: float, half_length: float, angle: float, spin: float) -> tuple[float, float, float, float]:
    """Its push on the cart, its effective mass, its cosine, and the pull of gravity and friction on it."""
    sin, cos = math.sin(angle), math.cos(angle)
    pull = _GRAVITY * sin + _FRICTION / (mass * half_length) * spin
    push = mass * half_length * spin * spin * sin + 0.75 * mass * cos * pull
    return push, mass * (1.0 - 0.75 * cos * cos), cos, pull


@kernel
def measure_carts(state: Carts) -> Floats:
    measures = np.zeros((len(state.carts), 3))
    for agent in range(len(state.carts)):
        cart, row = state.carts[agent], measures[agent]
        row[0], row[2] = cart.balanced / cart.goal, cart.balanced
        if cart.balanced >= WINDOW:
            wobble = 0.0
            for tick in range(WINDOW):
                wobble += state.wobble[agent, tick]
            # A cart that starts upright and is never pushed does not wobble at all.
            row[1] = 0.75 / max(wobble, 1e-9)
    return measures
