"""Which nodes and links each release of neat-python leaves out when it makes a network of a genome."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from quale_core.errors import QualeError
from quale_core.exchange.neat_python.network import Layout, silent
from quale_core.genome.genome import Ends, Genome

# Each stands for the releases up to the next. Those from 1.1 on all make the same networks.
VERSIONS = ("0.92", "1.0", "1.1")


class Omissions(NamedTuple):
    """Only those that bear on an output, so two releases with the same omissions give the same outputs."""

    nodes: frozenset[int]
    links: frozenset[Ends]


def parse_version(text: str) -> str:
    """The one of VERSIONS that this release behaves as."""
    patterns = r"0\.9[2-9]", r"1\.0", r"1\.[1-9]\d*|2(\.\d+)?"
    for version, pattern in zip(VERSIONS, patterns, strict=True):
        if re.fullmatch(rf"v?({pattern})(\.(\d+|x))?", text.strip().lower()):
            return version
    raise QualeError(
        f"{text[:60]!r} is not a version of neat-python that Quale knows. "
        "Give one from 0.92 to 2.x, such as 1.1.0, as `pip show neat-python` prints it."
    )


def omissions(genome: Genome, layout: Layout, version: str) -> Omissions:
    enabled = used = [link.ends for link in genome.connections if link.enabled]
    inputs, outputs = set(layout.inputs), set(layout.outputs)
    if version == "1.0":
        # It wants no hidden node that the inputs do not reach. For a recurrent network, disabled links count.
        links = list(genome.connection) if layout.recurrent else enabled
        reached = _downstream(inputs, links)
        wanted = _upstream(outputs, [link for link in links if link[0] in reached])
        used = [link for link in enabled if link[0] in wanted or (layout.recurrent and link[1] in wanted)]

    skipped = genome.node.keys() - inputs - {target for _, target in used}
    if not layout.recurrent:
        skipped = set() if version == "1.1" else _downstream(skipped, used)
    kept = {link for link in used if link[1] not in skipped}
    live = _upstream(outputs, kept)
    return Omissions(frozenset(skipped & live), frozenset(link for link in enabled if link[1] in live) - kept)


def without(genome: Genome, omitted: Omissions) -> Genome:
    """Omitted nodes give 0 and omitted links are disabled, so that both can still be seen."""
    if not any(omitted):
        return genome
    nodes = (
        silent(node, f" Its genes: {node.activation}, bias {node.bias}, response {node.response}, {node.aggregation}.")
        if node.id in omitted.nodes
        else node
        for node in genome.nodes
    )
    links = (link._replace(enabled=False) if link.ends in omitted.links else link for link in genome.connections)
    return Genome(tuple(nodes), tuple(links))


def _downstream(start: set[int], links: Iterable[Ends]) -> set[int]:
    targets = defaultdict(list)
    for source, target in links:
        targets[source].append(target)
    reached, pending = set(start), list(start)
    while pending:
        fresh = set(targets[pending.pop()]) - reached
        reached |= fresh
        pending += fresh
    return reached


def _upstream(start: set[int], links: Iterable[Ends]) -> set[int]:
    return _downstream(start, ((target, source) for source, target in links))
