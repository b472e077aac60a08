"""A genome as a Python program that needs nothing else, and computes what Quale computes to the last bit."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from quale_core.exchange.formulas import activation_function, aggregation_function, definitions
from quale_core.genome.genome import Genome, Node
from quale_core.genome.packed import pack, ports_of, slots
from quale_core.network.decode import DELAYED, decode

_PROGRAM = '''"""A neural network, exported from Quale.

    policy = Policy()
    outputs = policy(sensors)  # once a tick, with lists in the order of SENSORS and OUTPUTS
    policy.reset()  # before each new episode
"""

import math

SENSORS = {sensors}
OUTPUTS = {outputs}


class Policy:
    def __init__(self):
        self.reset()

    def reset(self):
        """Forget the tick before, which delayed links read."""
        self.before = {blank}

    def __call__(self, sensors):
        sensors = [float(value) for value in sensors]
        if len(sensors) != len(SENSORS):
            raise ValueError(f"Expected {{len(SENSORS)}} sensor values, but got {{len(sensors)}}.")
{steps}
        return {results}
'''
_PREFIXES = {"input": "in", "hidden": "node", "output": "out"}
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")


class _Input(NamedTuple):
    weight: float
    source: int
    delayed: bool


def policy_source(genome: Genome) -> str:
    """Parts that cannot affect an output are left out."""
    ports, variable, wiring = ports_of(genome), _variables(genome), list(_wiring(genome))
    neurons = [(node, inputs) for node, inputs in wiring if node.kind != "input"]
    remembered = sorted({variable[each.source] for _, inputs in neurons for each in inputs if each.delayed})

    steps = [
        f"{variable[node.id]} = sensors[{index}]{_remark(node, variable)}"
        for index, node in enumerate(genome.of_kind("input"))
    ]
    for node, inputs in neurons:
        steps += ["", *_assignment(node, inputs, variable)]
    if remembered:
        steps += ["", "self.before = " + _listed("{}", [f'"{name}": {name}' for name in remembered], 2)]
    program = _PROGRAM.format(
        sensors=_listed("[]", [repr(name) for name in ports.sensors], 0),
        outputs=_listed("[]", [repr(name) for name in ports.outputs], 0),
        blank=_listed("{}", [f'"{name}": 0.0' for name in remembered], 2),
        steps="\n".join(f"        {step}" if step else "" for step in steps),
        results=_listed("[]", [variable[node.id] for node in genome.of_kind("output")], 2),
    )
    functions = definitions(
        (node.activation for node, _ in neurons), (node.aggregation for node, inputs in neurons if inputs)
    )
    return program + "".join(f"\n\n{function}\n" for function in functions)


def _wiring(genome: Genome) -> Iterator[tuple[Node, list[_Input]]]:
    """The nodes and their inputs, both in the order in which the engine takes them."""
    ports = ports_of(genome)
    networks, by_slot = decode(pack([genome], ports)), slots(genome, ports)
    neurons = networks.neurons[: networks.start[1]]
    by_place = [by_slot[slot] for slot in neurons["slot"]]
    for node, first, stop in zip(by_place, neurons["first"], neurons["stop"], strict=True):
        synapses = networks.synapses[first:stop].tolist()
        yield node, [_Input(weight, by_place[source % DELAYED].id, source >= DELAYED) for weight, source in synapses]


def _variables(genome: Genome) -> dict[int, str]:
    """A node goes by its own name only where that is plain and unique, and else by its id."""
    uses = Counter((node.kind, node.name) for node in genome.nodes)
    variables = {}
    for node in genome.nodes:
        is_usable = uses[node.kind, node.name] == 1 and _PLAIN_NAME.fullmatch(node.name)
        variables[node.id] = f"{_PREFIXES[node.kind]}_{node.name if is_usable else str(node.id).replace('-', '_')}"
    return variables


def _assignment(node: Node, inputs: list[_Input], variable: dict[int, str]) -> list[str]:
    start = f"{variable[node.id]} = {activation_function(node.activation)}({float(node.bias)!r}"
    if not inputs:
        return [f"{start}){_remark(node, variable)}"]
    factor = "" if node.response == 1 else f"{float(node.response)!r} * "
    lines = [f"{start} + {factor}{aggregation_function(node.aggregation)}({_remark(node, variable)}"]
    for weight, source, delayed in inputs:
        value = f'self.before["{variable[source]}"]' if delayed else variable[source]
        lines.append(f"    {weight!r} * {value},")
    return [*lines, "))"]


def _remark(node: Node, variable: dict[int, str]) -> str:
    """`repr` keeps the user's text on the comment's one line."""
    unsaid = "" if variable[node.id] == f"{_PREFIXES[node.kind]}_{node.name}" else node.name
    texts = [repr(text) for text in (unsaid, node.note) if text]
    return f"  # {', '.join(texts)}" if texts else ""


def _listed(brackets: str, items: list[str], depth: int) -> str:
    inside, margin = ", ".join(items), "\n" + "    " * depth
    if len(inside) > 80:
        inside = "".join(f"{margin}    {item}," for item in items) + margin
    return brackets[0] + inside + brackets[1]
