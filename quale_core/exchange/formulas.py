"""Plain-Python source of the activations and aggregations, cut from the kernels' own definitions."""

import ast
import inspect
import textwrap
from collections.abc import Iterable
from functools import cache

from quale_core.genome.genome import Activation, Aggregation
from quale_core.network import activations

_FOLD = """def {name}(*terms):
    def take(so_far, count, term):
{step}

    result = 0.0
    for count, term in enumerate(terms):
        result = take(result, count, term)
    return result"""

_MEDIAN = """def median_of(*terms):
    if any(map(math.isnan, terms)):
        return math.nan
    ranked, middle = sorted(terms), len(terms) // 2
    if len(terms) % 2 or ranked[middle - 1] == ranked[middle]:
        return ranked[middle]
    return (ranked[middle - 1] + ranked[middle]) / 2.0"""


def activation_function(activation: Activation) -> str:
    return "absolute" if activation == "abs" else activation


def aggregation_function(aggregation: Aggregation) -> str:
    return f"{aggregation}_of"


def definitions(used_activations: Iterable[Activation], used_aggregations: Iterable[Aggregation]) -> list[str]:
    """The source of each function, and of what they call. They need only the `math` module."""
    sources = [*map(_activation, sorted(set(used_activations))), *map(_aggregation, sorted(set(used_aggregations)))]
    if any("clamp(" in source for source in sources):
        sources.insert(0, f"def clamp(value, low, high):\n{_indented(_bodies()['clamp'], 1)}")
    return sources


def _activation(name: Activation) -> str:
    body = _bodies().get(name) or _branch(_bodies()["activate"], "activation", name)
    return f"def {activation_function(name)}(z):\n{_indented(body, 1)}"


def _aggregation(name: Aggregation) -> str:
    if name == "median":
        return _MEDIAN
    step = _branch(_bodies()["aggregate"], "aggregation", name)
    return _FOLD.format(name=aggregation_function(name), step=_indented(step, 2))


def _branch(body: list[ast.stmt], selector: str, name: str) -> list[ast.stmt]:
    """What is left of a chain of `if selector == NAME`, once the name is known."""
    kept = []
    for statement in body:
        if not (isinstance(statement, ast.If) and ast.unparse(statement.test).startswith(f"{selector} == ")):
            kept.append(statement)
        elif ast.unparse(statement.test) == f"{selector} == {name.upper()}":
            return kept + statement.body
    return kept


@cache
def _bodies() -> dict[str, list[ast.stmt]]:
    functions = (part for part in ast.parse(inspect.getsource(activations)).body if isinstance(part, ast.FunctionDef))
    return {function.name: function.body[bool(ast.get_docstring(function)) :] for function in functions}


def _indented(body: list[ast.stmt], depth: int) -> str:
    return textwrap.indent("\n".join(map(ast.unparse, body)), "    " * depth)
