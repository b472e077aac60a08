"""Where a genome's nodes go: in layers from the sensors to the outputs, inside the unit square."""

from collections import defaultdict
from graphlib import TopologicalSorter
from math import inf
from statistics import fmean

from quale_core.genome.genome import Ends, Genome

Place = tuple[float, float]
Places = dict[int, Place]

_SWEEPS = 6
_ROOMY_GAP = 0.3
_STAGGER = 0.15


def lay_out(genome: Genome, earlier: Places) -> Places:
    """Each hidden node goes level with its neighbours, which avoids most crossings.

    One that had a place keeps its height, as far as its layer allows, so the picture holds still.
    """
    height: dict[int, float] = {}
    places: Places = {}
    for kind, x in (("input", 0.0), ("output", 1.0)):
        column = [node.id for node in genome.nodes if node.kind == kind]
        for index, id in enumerate(column):
            places[id] = x, (index + 0.5) / len(column)
            height[id] = places[id][1]

    layers = _layers(genome)
    neighbours = defaultdict(list)
    for connection in genome.connections:
        neighbours[connection.source].append(connection.target)
        neighbours[connection.target].append(connection.source)
    settled = {id: y for id, (x, y) in earlier.items() if 0 < x < 1}
    for sweep in range(_SWEEPS):
        for layer in layers if sweep % 2 == 0 else reversed(layers):
            wishes = {
                id: settled.get(id) or fmean([height[other] for other in neighbours[id] if other in height] or [0.5])
                for id in layer
            }
            height |= _spread(wishes)
    for index, layer in enumerate(layers):
        if index and len(layers) > 2:
            height |= _spread(
                {id: _clear_of(height[id], [height[other] for other in layers[index - 1]]) for id in layer}
            )
        places |= {id: ((index + 1) / (len(layers) + 1), height[id]) for id in layer}
    return places


def _layers(genome: Genome) -> list[list[int]]:
    """The hidden nodes that the user has not placed, by the longest chain of such nodes that leads to them."""
    sources: dict[int, list[int]] = {id: [] for id in genome.node}
    for source, target in _onward_links(genome):
        sources[target].append(source)
    depth: dict[int, int] = {}
    layers = defaultdict(list)
    for id in TopologicalSorter(sources).static_order():
        hidden = genome.node[id].kind == "hidden" and not genome.node[id].position
        depth[id] = max((depth[source] for source in sources[id]), default=0) + hidden
        if hidden:
            layers[depth[id]].append(id)
    return [layers[key] for key in sorted(layers)]


def _onward_links(genome: Genome) -> list[Ends]:
    """The prompt links, and such delayed ones as lead away from the sensors and cannot close a loop with those."""
    links, targets = [link for link in genome.connections if link.enabled], defaultdict(list)
    for link in links:
        targets[link.source].append(link.target)
    reached = [node.id for node in genome.of_kind("input")]
    steps = dict.fromkeys(reached, 0)
    for id in reached:
        fresh = [target for target in targets[id] if target not in steps]
        steps |= dict.fromkeys(fresh, steps[id] + 1)
        reached += fresh
    prompt = {link.source for link in links if not link.delayed}
    return [
        link.ends
        for link in links
        if not link.delayed or (link.target not in prompt and steps.get(link.source, inf) < steps.get(link.target, inf))
    ]


def _clear_of(height: float, before: list[float]) -> float:
    """Step out of line with the layer before, or a chain of nodes would hide the links that skip along it."""
    nearest = min(before, key=lambda other: abs(other - height))
    if len(before) > 3 or abs(nearest - height) >= _STAGGER - 1e-9:
        return height
    options = [nearest + side * _STAGGER for side in (-1, 1) if 0.05 <= nearest + side * _STAGGER <= 0.95]
    return max(
        options, key=lambda option: (round(min(abs(option - other) for other in before), 6), -abs(option - height))
    )


def _spread(wishes: dict[int, float]) -> dict[int, float]:
    """Heights as near as can be to those wished for, a gap apart: crowded runs merge and centre."""
    order, gap = sorted(wishes, key=lambda id: (wishes[id], id)), min(_ROOMY_GAP, 0.9 / len(wishes))
    runs: list[tuple[float, int]] = []  # where the column would start if it were all this run, and its length
    for index, id in enumerate(order):
        start, length = wishes[id] - index * gap, 1
        while runs and runs[-1][0] > start:
            above, more = runs.pop()
            start, length = (above * more + start * length) / (more + length), more + length
        runs.append((start, length))
    lowest = 0.95 - (len(order) - 1) * gap
    starts = [min(max(start, 0.05), lowest) for start, length in runs for _ in range(length)]
    return {id: start + index * gap for index, (id, start) in enumerate(zip(order, starts, strict=True))}
