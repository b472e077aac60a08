"""`quale evaluate` and `quale inspect`."""

from pathlib import Path
from typing import Annotated

import typer

from quale_core.cli.terminal import (
    AsJson,
    Force,
    GenomePath,
    Overrides,
    Seed,
    check_outputs,
    compile_kernels,
    overrides_from,
    print_json,
    print_table,
    say,
)
from quale_core.errors import QualeError, located
from quale_core.files.text import replacing


def evaluate(
    path: GenomePath,
    on: Annotated[
        str | None,
        typer.Option(metavar="EXPERIMENT", help="A preset or TOML file. The default is the genome's own."),
    ] = None,
    seed: Seed = None,
    overrides: Overrides = None,
    trace: Annotated[Path | None, typer.Option(metavar="F.csv", help="Write every tick to this file.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Score one genome on an experiment's whole task."""
    from quale_core.genome.file import load_genome
    from quale_core.genome.packed import slots
    from quale_core.jit.threads import Crew
    from quale_core.runs import scoring
    from quale_core.runs.experiment import Experiment
    from quale_core.runs.experiment_file import load_experiment, overridden
    from quale_core.runs.history import write_numbers
    from quale_core.runs.playback import trace_blocks, trace_columns

    saved, overrides = load_genome(path), overrides_from(overrides, seed=seed)
    experiment = load_experiment(on, overrides) if on else None
    with located(path):
        if not experiment and not saved.experiment:
            raise QualeError("the genome names no experiment. Give one with --on.")
        with located("its experiment"):
            experiment = experiment or Experiment.from_table(overridden(saved.experiment or {}, overrides))
        stage, world, seed = experiment.whole_task, experiment.whole_task.world, experiment.general.seed
        slots(saved.genome, world.ports)
    check_outputs([trace], force, inputs=[path, Path(on) if on and Path(on).suffix else None])
    compile_kernels(world.kind)

    score = scoring.evaluate(saved.genome, stage, seed)
    if trace:
        with replacing(trace) as file:
            write_numbers(file, trace_columns(world), trace_blocks(saved.genome, world, seed, Crew()))
    if score.fitness == float("-inf"):
        say("The network produced an output that is not a finite number, so it has no fitness.")
    if as_json:
        print_json(score._asdict())
        return
    print_table(
        [
            ("fitness", score.fitness),
            ("solved", "yes" if score.solved else "no"),
            (),
            ("term", "value", "weight"),
            *((term, value, stage.fitness[term]) for term, value in score.terms.items()),
            (),
            ("metric", "value"),
            *score.metrics.items(),
        ]
    )


def inspect(path: GenomePath, as_json: AsJson = False) -> None:
    """Show a genome's structure, and the parts that cannot affect an output."""
    from quale_core.genome.file import load_genome
    from quale_core.genome.structure import dead_parts

    genome = load_genome(path).genome
    dead = dead_parts(genome)
    counts = {
        "hidden_nodes": len(genome.of_kind("hidden")),
        "connections": len(genome.connections),
        "enabled_connections": sum(connection.enabled for connection in genome.connections),
    }
    if as_json:
        ports = {f"{kind}s": [node.name for node in genome.of_kind(kind)] for kind in ("input", "output")}
        print_json(ports | counts | {"dead_nodes": sorted(dead.nodes), "dead_connections": sorted(dead.connections)})
        return

    counts |= {"dead_nodes": len(dead.nodes), "dead_connections": len(dead.connections)}
    print_table((name.replace("_", " "), count) for name, count in counts.items())
    print()
    nodes = [
        (
            n.id,
            n.kind,
            n.name,
            *(("", "") if n.kind == "input" else (n.bias, n.activation)),
            "dead" * (n.id in dead.nodes),
        )
        for n in genome.nodes
    ]
    print_table([("id", "kind", "name", "bias", "activation"), *nodes])
    print()
    links = []
    for link in genome.connections:
        marks = {"disabled": not link.enabled, "delayed": link.delayed, "dead": link.ends in dead.connections}
        ends = (genome.node[end].label for end in link.ends)
        links.append((*ends, link.weight, ", ".join(mark for mark, holds in marks.items() if holds)))
    print_table([("from", "to", "weight"), *links])
