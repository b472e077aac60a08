"""`quale export`."""

from pathlib import Path
from typing import Annotated

import typer

from quale_core.cli.terminal import Force, Pictures, check_outputs, say
from quale_core.errors import QualeError
from quale_core.files.text import replacing
lazy from quale_core.exchange.texts import TEXTS, save_as_text
lazy from quale_core.genome.file import load_genome, save_genome
lazy from quale_core.runs.history import write_numbers
lazy from quale_core.runs.store.reader import RunReader


def export(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="RUN|GENOME", help="A .quale run file, or a genome's JSON file.")],
    to: Annotated[
        Path | None, typer.Option(metavar="F", help="Write a genome as .svg, .pdf, .png, .dot or .py.")
    ] = None,
    champion: Annotated[Path | None, typer.Option(metavar="F.json", help="Write the champion here.")] = None,
    generation: Annotated[
        int | None, typer.Option(help="With --champion, take this generation's best genome instead.")
    ] = None,
    history: Annotated[Path | None, typer.Option(metavar="F.csv", help="Write a row per generation here.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="F", help="Draw a plot here: .svg, .pdf or .png.")] = None,
    chart: Annotated[str, typer.Option(help="Which: fitness, terms, species, complexity or behaviour.")] = "fitness",
    force: Force = False,
) -> None:
    """Take results out of a run, or write a genome as a picture or a program."""
    if to and (champion or history or plot or generation is not None):
        raise QualeError(
            "--to is for a genome, and --champion, --history and --plot are for a run. Export one at a time."
        )
    if to:
        _export_genome(path, to, force, context.obj)
        return
    if path.suffix.lower() == ".json":
        raise QualeError(f"{path}: say what to write the genome as, with --to F.svg, .pdf, .png, .dot or .py.")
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


def _export_genome(path: Path, to: Path, force: bool, pictures: Pictures) -> None:
    if to.suffix.lower() not in (".svg", ".pdf", ".png", *TEXTS):
        raise QualeError(f"{to}: the name should end in .svg, .pdf, .png, .dot or .py.")
    genome = load_genome(path).genome
    check_outputs([to], force, inputs=[path])
    (save_as_text if to.suffix.lower() in TEXTS else pictures.genome)(genome, to)
    say(f"Wrote {to}.")
