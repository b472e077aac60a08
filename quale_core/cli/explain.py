"""`quale audit` and `quale simplify`."""

from pathlib import Path
from textwrap import fill
from typing import Annotated

import typer

from quale_core.cli.terminal import (
    AsJson,
    ExperimentName,
    Force,
    GenomePath,
    On,
    Overrides,
    Seed,
    Trust,
    check_outputs,
    compile_kernels,
    file_of,
    overrides_from,
    print_json,
    print_table,
    printable,
    say,
)
from quale_core.cli.trial import load_trial
from quale_core.errors import located
from quale_core.files.numbers import short
lazy from quale_core.analysis.audit import audit as audit_experiment
lazy from quale_core.analysis.simplify import simplify as simplify_genome
lazy from quale_core.genome.file import save_genome
lazy from quale_core.jit.threads import Crew, usable_cores
lazy from quale_core.runs.experiment_file import load_experiment

_SHOWN_POLICIES = 8


def audit(
    source: ExperimentName,
    genome_path: Annotated[
        Path | None, typer.Option("--genome", metavar="GENOME", help="The champion. By default, a short trial's.")
    ] = None,
    seed: Seed = None,
    overrides: Overrides = None,
    as_json: AsJson = False,
) -> None:
    """Look for loopholes in the fitness function, and for other reasons why a run may not learn."""
    if genome_path:
        champion, experiment = load_trial(genome_path, source, overrides, seed)
    else:
        champion, experiment = None, load_experiment(source, overrides_from(overrides, seed=seed))
    compile_kernels(experiment.whole_task.world.kind)
    with Crew(usable_cores()) as crew:
        result = audit_experiment(experiment, champion, crew=crew)

    if as_json:
        lists = {
            name: [each._asdict() for each in getattr(result, name)] for name in ("policies", "random", "findings")
        }
        print_json(lists | {"champion": result.champion._asdict()})
        return
    terms = [term for term, weight in experiment.whole_task.fitness.items() if weight]
    shown = [result.champion, *result.random, *result.policies[:_SHOWN_POLICIES]]
    rows = [(each.name, short(each.fitness), *(short(each.terms[term]) for term in terms)) for each in shown]
    print_table([("policy", "fitness", *terms), *rows])
    if not any(finding.kind == "loophole" for finding in result.findings):
        print("\nNo loophole was found.")
    for finding in result.findings:
        print("\n" + fill(printable(f"{finding.kind.capitalize()}: {finding.message}"), 100))


def simplify(
    path: GenomePath,
    out: Annotated[Path, typer.Option(metavar="F.json", help="Write the simpler genome here.")],
    on: On = None,
    seed: Seed = None,
    overrides: Overrides = None,
    trusted: Trust = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Find the smallest circuit in a genome that keeps its fitness to within 1%."""
    genome, experiment = load_trial(path, on, overrides, seed, trusted)
    check_outputs([out], force, inputs=[path, file_of(on)])
    compile_kernels(experiment.whole_task.world.kind)
    with Crew(usable_cores()) as crew, located(path):
        result = simplify_genome(genome, experiment.whole_task, experiment.general.seed, crew)
    save_genome(experiment.saved(result.genome, experiment.whole_task), out)
    say(f"Wrote {out}.")

    before, after = (
        {"fitness": score.fitness, "hidden_nodes": len(each.of_kind("hidden")), "connections": len(each.connections)}
        for each, score in ((genome, result.before), (result.genome, result.after))
    )
    if as_json:
        print_json(after | {"before": before})
    else:
        print_table([("", "before", "after"), *((key.replace("_", " "), before[key], after[key]) for key in before)])
