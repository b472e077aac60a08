"""A genome in Graphviz's DOT language."""

import math

from quale_core.genome.genome import Connection, Genome, Node
from quale_core.genome.structure import dead_parts

_POSITIVE, _NEGATIVE, _IDLE = "#0072b2", "#e07b00", "#a0a9b2"
# Graphviz reads escapes and HTML entities even in a plain string.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"})


def dot_source(genome: Genome) -> str:
    dead = dead_parts(genome)
    lines = ["rankdir=LR", "node [shape=ellipse]"]
    lines += [_node(node, node.id in dead.nodes) for node in genome.nodes]
    lines += [_link(link, link.ends in dead.connections) for link in genome.connections]
    for kind, rank in (("input", "min"), ("output", "max")):
        lines.append(f"{{rank={rank}; {'; '.join(str(node.id) for node in genome.nodes if node.kind == kind)}}}")
    return "digraph genome {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _quoted(text: str) -> str:
    shown = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    return f'"{shown.translate(_ESCAPES)}"'


def _node(node: Node, dead: bool) -> str:
    rule = "" if node.kind == "input" else f"\n{node.activation}, bias {node.bias:.3g}"
    looks = [f"label={_quoted(node.label + rule)}"]
    looks += ["shape=box"] * (node.kind != "hidden") + ["style=dotted"] * dead
    looks += [f"tooltip={_quoted(node.note)}"] * bool(node.note)
    return f"{node.id} [{', '.join(looks)}]"


def _link(link: Connection, dead: bool) -> str:
    colour = _IDLE if dead or not link.enabled else _NEGATIVE if link.weight < 0 else _POSITIVE
    style = "dotted" if not link.enabled else "dashed" if link.delayed else "solid"
    width = min(0.5 + math.log1p(abs(link.weight)), 4)
    looks = f'label="{link.weight:.3g}", color="{colour}", style={style}, penwidth={width:.2f}'
    return f"{link.source} -> {link.target} [{looks}]"
