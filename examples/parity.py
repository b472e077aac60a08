"""A world that is one function: is the number of ones among three bits odd?"""

from itertools import product

import numpy as np

sensors = ["a", "b", "c"]
outputs = ["odd"]
terms = {"closeness": "1 minus the mean squared error.", "correct": "The share of cases with the right sign."}

CASES = np.array(list(product([-1, 1], repeat=3)))
WANTED = CASES.prod(axis=1)


def score(network):
    answers = network(CASES)[:, 0]
    return {"closeness": 1 - np.mean((answers - WANTED) ** 2), "correct": np.mean(answers * WANTED > 0)}
