"""What several benchmarks start from."""

import sys

import numpy as np

from quale_core.genome.genome import Connection, Genome, Node

QUALE = [sys.executable, "-c", "from quale_gui.main import main; main()"]


def large_genome(driver: Genome) -> Genome:
    """A rail driver's own circuit, grown to 500 nodes and 5,000 links. What is added moves its outputs a little."""
    random, first = np.random.default_rng(0), max(driver.node) + 1
    added = [Node(first + index, "hidden") for index in range(500 - len(driver.nodes))]
    sensors, outputs = driver.of_kind("input"), driver.of_kind("output")
    pairs = [(source, target, 1.0) for target in added for source in sensors]
    pairs += [(s, t, 1.0) for j, t in enumerate(added) for s in added[: j // 40 * 40]]
    pairs += [(source, target, 0.01) for target in outputs for source in added[-20:]] * 40
    links = {link.ends: link for link in driver.connections}
    for index in random.permutation(len(pairs)):
        source, target, scale = pairs[index]
        link = Connection(source.id, target.id, scale * random.normal(), innovation=10**6 + len(links))
        if len(links) < 5000:
            links.setdefault(link.ends, link)
    return Genome((*driver.nodes, *added), tuple(links.values()))
