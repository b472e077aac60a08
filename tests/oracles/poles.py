"""The two poles' equations in plain Python. A state is [x, v, angle 1, spin 1, angle 2, spin 2]."""

from math import cos, sin

import numpy as np

G, POLES = -9.8, ((0.1, 0.5), (0.01, 0.05))


def derivative(state, force):
    poles = [
        (m, half, a, w, 2e-6 * w / (m * half)) for (m, half), a, w in zip(POLES, state[2::2], state[3::2], strict=True)
    ]
    pushes = sum(m * half * w**2 * sin(a) + 0.75 * m * cos(a) * (p + G * sin(a)) for m, half, a, w, p in poles)
    dv = (force + pushes) / (1 + sum(m * (1 - 0.75 * cos(a) ** 2) for m, _, a, _, _ in poles))
    rates = [state[1], dv]
    for _, half, a, w, p in poles:
        rates += [w, -3 / (4 * half) * (dv * cos(a) + G * sin(a) + p)]
    return np.array(rates)


def tick(state, output):
    force, h = 10 * min(max(output, -1), 1), 0.01
    for _ in range(2):
        k1 = derivative(state, force)
        k2 = derivative(state + h / 2 * k1, force)
        k3 = derivative(state + h / 2 * k2, force)
        k4 = derivative(state + h * k3, force)
        state = state + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    return state


def has_failed(state):
    return abs(state[0]) > 2.4 or max(abs(state[2]), abs(state[4])) > np.radians(36)
