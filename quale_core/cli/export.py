"""`quale export`."""

from pathlib import Path
from typing import Annotated

import typer

from quale_core.cli.terminal import Force, RunPath, check_outputs, say
from quale_core.errors import QualeError
from quale_core.files.text import replacing


def export(
    context: typer.Context,
    path: RunPath,
    champion: Annotated[Path | None, typer.Option(metavar="F.json", help="Write the champion here.")] = None,
    generation: Annotated[
        int | None, typer.Option(help="With --champion, take this generation's best genome instead.")
    ] = None,
    history: Annotated[Path | None, typer.Option(metavar="F.csv", help="Write a row per generation here.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="F", help="Draw a plot here: .svg, .pdf or .png.")] = None,
    chart: Annotated[str, typer.Option(help="Which: fitness, terms, species, complexity or behaviour.")] = "fitness",
    force: Force = False,
) -> None:
    """Take results out of a run."""
    from quale_core.genome.file import save_genome
    from quale_core.runs.history import write_numbers
    from quale_core.runs.store.reader import RunReader

    if not champion and (generation is not None or not (history or plot)):
        raise QualeError("say what to export: --champion F.json (for --generation too), --history F.csv or --plot F.")
    check_outputs([champion, history, plot], force, inputs=[path])
    with RunReader(path) as run:
        if plot:
            context.obj.plot(run, chart, plot)
        if champion and generation is None:
            last = run.checkpoint().generation
            save_genome(last.experiment.saved(last.champion_genome(), last.stage), champion)
        elif champion and generation is not None:
            best = run.best(generation)
            save_genome(best.experiment.saved(best.genome, best.experiment.stage_at(generation)), champion)
        if history:
            with replacing(history) as file:
                write_numbers(file, run.columns(), [run.summary().history])
    say(f"Wrote {' and '.join(str(file) for file in (champion, history, plot) if file)}.")
