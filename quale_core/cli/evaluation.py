"""`quale evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from quale_core.cli.terminal import (
    AsJson,
    Force,
    GenomePath,
    On,
    Overrides,
    Seed,
    Trust,
    check_outputs,
    compile_kernels,
    file_of,
    print_json,
    print_table,
    say,
)
from quale_core.cli.trial import load_trial
from quale_core.files.text import replacing
lazy from quale_core.jit.threads import Crew
lazy from quale_core.runs import scoring
lazy from quale_core.runs.history import write_numbers
lazy from quale_core.runs.playback import trace_blocks, trace_columns


def evaluate(
    path: GenomePath,
    on: On = None,
    seed: Seed = None,
    overrides: Overrides = None,
    trace: Annotated[Path | None, typer.Option(metavar="F.csv", help="Write every tick to this file.")] = None,
    trusted: Trust = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Score one genome on an experiment's whole task."""
    genome, experiment = load_trial(path, on, overrides, seed, trusted)
    stage, world, seed = experiment.whole_task, experiment.whole_task.world, experiment.general.seed
    check_outputs([trace], force, inputs=[path, file_of(on)])
    compile_kernels(world.kind)

    score = scoring.evaluate(genome, stage, seed)
    if trace:
        with replacing(trace) as file:
            write_numbers(file, trace_columns(world), trace_blocks(genome, world, seed, Crew()))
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
