"""`quale inspect`."""

from typing import Annotated, Any

import typer

from quale_core.cli.terminal import AsJson, GenomePath, Overrides, Seed, Trust, compile_kernels, print_json, print_table
from quale_core.cli.trial import load_trial
lazy from quale_core.analysis.knockouts import Knockouts, knockouts
lazy from quale_core.genome.edits import label_of
lazy from quale_core.genome.file import load_genome
lazy from quale_core.genome.genome import Genome
lazy from quale_core.genome.structure import DeadParts, dead_parts
lazy from quale_core.jit.threads import Crew, usable_cores


def inspect(
    path: GenomePath,
    on: Annotated[
        str | None, typer.Option(metavar="EXPERIMENT", help="Also show the fitness here without each part.")
    ] = None,
    seed: Seed = None,
    overrides: Overrides = None,
    trusted: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Show a genome's structure, the parts that cannot affect an output, and what each other part is worth."""
    if on or overrides or seed is not None:
        genome, experiment = load_trial(path, on, overrides, seed, trusted)
        compile_kernels(experiment.whole_task.world.kind)
        with Crew(usable_cores()) as crew:
            result = knockouts(genome, experiment.whole_task, experiment.general.seed, crew)
    else:
        genome, result = load_genome(path).genome, None
    dead = dead_parts(genome)
    counts = {
        "hidden_nodes": len(genome.of_kind("hidden")),
        "connections": len(genome.connections),
        "enabled_connections": sum(connection.enabled for connection in genome.connections),
    }
    if as_json:
        ports = {f"{kind}s": [node.name for node in genome.of_kind(kind)] for kind in ("input", "output")}
        parts = {"dead_nodes": sorted(dead.nodes), "dead_connections": sorted(dead.connections)}
        print_json(ports | counts | parts | (_knockout_entries(genome, result) if result else {}))
        return
    counts |= {"dead_nodes": len(dead.nodes), "dead_connections": len(dead.connections)}
    print_table((name.replace("_", " "), count) for name, count in counts.items())
    _print_genes(genome, dead)
    if result:
        _print_knockouts(genome, result)


def _print_genes(genome: Genome, dead: DeadParts) -> None:
    nodes, links = [], []
    for node in genome.nodes:
        rule = ("", "") if node.kind == "input" else (node.bias, node.activation)
        nodes.append((node.id, node.kind, node.name, *rule, "dead" * (node.id in dead.nodes)))
    for link in genome.connections:
        marks = {"disabled": not link.enabled, "delayed": link.delayed, "dead": link.ends in dead.connections}
        ends = (genome.node[end].label for end in link.ends)
        links.append((*ends, link.weight, ", ".join(mark for mark, holds in marks.items() if holds)))
    for table in ([("id", "kind", "name", "bias", "activation"), *nodes], [("from", "to", "weight"), *links]):
        print()
        print_table(table)


def _print_knockouts(genome: Genome, result: Knockouts) -> None:
    rows = [
        (label_of(genome, gene), fitness, result.loss(gene), result.describe(gene))
        for gene, fitness in result.without.items()
    ]
    print()
    print_table([("without", "fitness", "loss", "terms"), ("(nothing)", result.fitness), *rows])


def _knockout_entries(genome: Genome, result: Knockouts) -> dict[str, Any]:
    entries: dict[str, Any] = {"fitness": result.fitness, "knockouts": [], "sensor_knockouts": []}
    for gene, fitness in result.without.items():
        is_sensor = isinstance(gene, int) and genome.node[gene].kind == "input"
        entry = {"node" if isinstance(gene, int) else "connection": gene, "fitness": fitness}
        entries["sensor_knockouts" if is_sensor else "knockouts"].append(entry)
    return entries
