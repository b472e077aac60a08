"""A genome as an immutable value. One that exists is valid, so kernels need check nothing."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Literal, NamedTuple, get_args

from quale_core.errors import QualeError

MAX_NODES = 10_000
MAX_CONNECTIONS = 200_000

Kind = Literal["input", "hidden", "output"]
# Kernels and run files know these by their positions, so add new ones at the end.
Activation = Literal[
    "tanh", "sigmoid", "relu", "identity", "sin", "gauss", "abs", "step",
    "neat_tanh", "neat_sigmoid", "neat_sin", "neat_gauss", "neat_softplus",
    "elu", "lelu", "selu", "clamped", "inv", "log", "exp", "hat", "square", "cube",
]  # fmt: skip
Aggregation = Literal["sum", "product", "min", "max", "mean", "maxabs", "median"]
ACTIVATIONS: tuple[Activation, ...] = get_args(Activation)
AGGREGATIONS: tuple[Aggregation, ...] = get_args(Aggregation)

Ends = tuple[int, int]


class Cycle(QualeError):
    """Connections close a loop, and none of them is delayed."""


class Node(NamedTuple):
    """Its value is `activation(bias + response * aggregation(weight * source, ...))`."""

    id: int
    kind: Kind
    name: str = ""
    bias: float = 0.0
    activation: Activation = "tanh"
    response: float = 1.0
    aggregation: Aggregation = "sum"
    note: str = ""
    position: tuple[float, float] | None = None

    @property
    def label(self) -> str:
        return self.name or f"node {self.id}"


class Connection(NamedTuple):
    source: int
    target: int
    weight: float
    enabled: bool = True
    delayed: bool = False
    innovation: int = 0

    @property
    def ends(self) -> Ends:
        return self.source, self.target


def check_size(count: int, limit: int, genes: str) -> None:
    if count > limit:
        raise QualeError(f"the genome has {count:,} {genes}, more than the limit of {limit:,}.")


@dataclass(frozen=True)
class Genome:
    nodes: tuple[Node, ...]
    connections: tuple[Connection, ...]

    def __post_init__(self) -> None:
        check_size(len(self.nodes), MAX_NODES, "nodes")
        check_size(len(self.connections), MAX_CONNECTIONS, "connections")
        self._check_nodes()
        self._check_connections()
        self._check_for_cycles()

    @cached_property
    def node(self) -> dict[int, Node]:
        return {node.id: node for node in self.nodes}

    @cached_property
    def connection(self) -> dict[Ends, Connection]:
        return {connection.ends: connection for connection in self.connections}

    def of_kind(self, kind: Kind) -> list[Node]:
        return [node for node in self.nodes if node.kind == kind]

    def label(self, ends: Ends) -> str:
        return " → ".join(self.node[end].label if end in self.node else f"node {end}" for end in ends)

    def _check_nodes(self) -> None:
        if len(self.node) < len(self.nodes):
            [(repeated, _)] = Counter(node.id for node in self.nodes).most_common(1)
            raise QualeError(f"two nodes have the id {repeated}. Give each its own.")
        names = set()
        for node in self.nodes:
            if not (math.isfinite(node.bias) and math.isfinite(node.response)):
                raise QualeError(f"the bias and response of {node.label} must be finite numbers.")
            if node.kind == "hidden":
                continue
            if not node.name:
                raise QualeError(f"{node.kind} node {node.id} has no name, so it cannot meet a world's.")
            if (node.kind, node.name.lower()) in names:
                raise QualeError(f"two {node.kind}s are named {node.name}. Give each its own name.")
            names.add((node.kind, node.name.lower()))

    def _check_connections(self) -> None:
        if len(self.connection) < len(self.connections):
            [(repeated, _)] = Counter(connection.ends for connection in self.connections).most_common(1)
            raise QualeError(f"the connection {self.label(repeated)} is there twice. Keep one.")
        for connection in self.connections:
            if fault := self._fault_of(connection):
                raise QualeError(f"the connection {self.label(connection.ends)} {fault}")

    def _fault_of(self, connection: Connection) -> str:
        for end in connection.ends:
            if end not in self.node:
                return f"needs node {end}, which is missing. Add the node or remove the connection."
        if self.node[connection.target].kind == "input":
            return "leads into an input, whose value is its sensor's alone."
        if not math.isfinite(connection.weight):
            return f"has the weight {connection.weight}, which is not a finite number."
        return ""

    def _check_for_cycles(self) -> None:
        order: TopologicalSorter[int] = TopologicalSorter()
        for connection in self.connections:
            if connection.enabled and not connection.delayed:
                order.add(connection.target, connection.source)
        try:
            order.prepare()
        except CycleError as error:
            cycle = " → ".join(
                f"{self.node[id].name} (node {id})" if self.node[id].name else f"node {id}" for id in error.args[1]
            )
            raise Cycle(
                f"the connections {cycle} form a cycle. Remove one of them, disable it or make it delayed."
            ) from None
