"""neat-python's genes and networks in Quale's terms."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from quale_core.errors import QualeError
from quale_core.genome.genome import ACTIVATIONS, AGGREGATIONS, Connection, Genome, Node

# Where a name of theirs means another function here, theirs has the prefix.
THEIR_ACTIVATIONS = {name.removeprefix("neat_"): name for name in ACTIVATIONS if name != "step"}
THEIR_AGGREGATIONS = {name: name for name in AGGREGATIONS}
OTHER_NEURONS = "Quale has no continuous-time or spiking neurons, and imports feed-forward and recurrent networks only."


class Layout(NamedTuple):
    """What a genome does not know of itself: the ids of its inputs and outputs, and how it is run."""

    inputs: Sequence[int]
    outputs: Sequence[int]
    recurrent: bool


def neuron(id: int, activation: str, aggregation: str, bias: float, response: float) -> Node:
    return Node(
        id,
        "hidden",
        bias=bias,
        activation=_built_in(id, "activation", activation, THEIR_ACTIVATIONS),
        response=response,
        aggregation=_built_in(id, "aggregation", aggregation, THEIR_AGGREGATIONS),
    )


def _built_in(id: int, what: str, name: str, known: dict[Any, Any]) -> Any:
    if name not in known:
        raise QualeError(
            f"node {id} has the {what} {name[:60]!r}, which is not built into neat-python. "
            f"Quale can import only {', '.join(known)}."
        )
    return known[name]


def silent(node: Node, remark: str = "") -> Node:
    note = f"neat-python skips this node, so it is always 0.{remark}"
    return Node(node.id, node.kind, node.name, activation="identity", note=note)


def assemble(layout: Layout, neurons: Iterable[Node], links: Iterable[Connection]) -> Genome:
    """The genes as they are, under neat-python's own ids."""
    outputs, inputs = {id: index for index, id in enumerate(layout.outputs)}, set(layout.inputs)
    nodes = [Node(id, "input", f"obs_{index}") for index, id in enumerate(layout.inputs)]
    for node in sorted(neurons, key=lambda node: (outputs.get(node.id, len(outputs)), node.id)):
        nodes.append(node._replace(kind="output", name=f"action_{outputs[node.id]}") if node.id in outputs else node)
    connections = (
        link._replace(delayed=layout.recurrent and link.source not in inputs, innovation=index)
        for index, link in enumerate(links)
    )
    return Genome(tuple(nodes), tuple(connections))


def from_network(layout: Layout, neurons: list[Node], links: list[Connection]) -> Genome:
    """A network lists only the nodes that it computes. Its outputs, and a recurrent one's sources, may be others."""
    if len({*layout.inputs, *layout.outputs}) < len(layout.inputs) + len(layout.outputs):
        raise QualeError("the network lists one node twice among its inputs and outputs. Keep one.")
    read = {*layout.outputs, *(link.source for link in links if layout.recurrent)}
    skipped = read - {node.id for node in neurons} - set(layout.inputs)
    return with_their_corner_cases(assemble(layout, [*neurons, *(silent(Node(id, "hidden")) for id in skipped)], links))


def with_their_corner_cases(genome: Genome) -> Genome:
    """In neat-python a product of no terms is 1, and `maxabs` gives a tie to the earlier link."""
    fed = {link.target for link in genome.connections if link.enabled}
    nodes = tuple(
        node._replace(bias=node.bias + node.response, note="The bias includes neat-python's product of no inputs, 1.")
        if node.aggregation == "product" and node.id not in fed
        else node
        for node in genome.nodes
    )
    # Weights at the limit and saturated sources make such ties common. A last bit off the later weight decides them.
    rivals: Counter[tuple[int, float]] = Counter()
    connections = list(genome.connections)
    for index, link in enumerate(connections):
        if link.enabled and genome.node[link.target].aggregation == "maxabs":
            size = link.target, abs(link.weight)
            connections[index] = link._replace(weight=link.weight * (1 - rivals[size] * 2**-51))
            rivals[size] += 1
    changed = nodes, tuple(connections)
    return genome if changed == (genome.nodes, genome.connections) else Genome(*changed)
