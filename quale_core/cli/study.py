"""`quale study`."""

import math
import signal
from pathlib import Path
from threading import Event
from typing import Annotated

import typer
lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from quale_core.cli.terminal import AsJson, Trust, compile_kernels, print_json, print_table, say
from quale_core.errors import Cancelled
lazy from quale_core.studies.conduct import run_study
lazy from quale_core.studies.folder import REPORT, RESULTS, Folder
lazy from quale_core.studies.results import Results
lazy from quale_core.studies.statistics import mean_of
lazy from quale_core.studies.study_file import load_study

_MOST_FAILURES_SHOWN = 10


def study(
    context: typer.Context,
    source: Annotated[str, typer.Argument(metavar="STUDY", help="A bundled study's name or a TOML file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the runs and the report.")],
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="How many runs at once. The default is one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster whose scheduler is here.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Remove the results in the folder, and start afresh.")] = False,
    trusted: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Run seeds × conditions, and write a report. The same command goes on with a study that was interrupted."""
    planned = load_study(source)
    if trusted:
        planned.trust()
    if not force:
        Folder(planned, out).check()
    say(f"{planned.size}, kept in {out}")
    for caution in {condition.experiment.caution for condition in planned.conditions} - {""}:
        say(caution)
    if scheduler is None:
        for kind in {condition.world.kind for condition in planned.conditions}:
            compile_kernels(kind)

    progress = Progress(
        BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}"), console=Console(stderr=True)
    )
    bar, cancel, notices = progress.add_task("", total=len(planned.trials)), Event(), {""}

    def watch(results: Results) -> None:
        progress.update(bar, completed=results.done, description=results.standing)
        progress.start()
        if results.notice not in notices:
            notices.add(results.notice)
            say(results.notice)

    previous = signal.signal(signal.SIGINT, lambda *_: cancel.set())
    try:
        results = run_study(
            planned,
            out,
            jobs=jobs,
            scheduler=scheduler,
            afresh=force,
            draw=context.obj.curves,
            watch=watch,
            cancel=cancel,
        )
    except Cancelled:
        progress.stop()
        say(f"Interrupted, and saved. To go on, give the same command again{', without --force' * force}.")
        raise typer.Exit(130) from None
    finally:
        if progress.live.is_started:
            progress.stop()
        signal.signal(signal.SIGINT, previous)
    _report(results, as_json)


def _report(results: Results, as_json: bool) -> None:
    planned, path = results.study, results.folder.path
    measure = planned.file.walkers.measure if planned.file.walkers else "judged_fitness"
    means = {condition.name: mean_of(results.sample(condition, measure)) for condition in planned.conditions}
    if as_json:
        counts = {"runs": len(planned.trials), "finished": len(results.outcomes), "failed": len(results.failures)}
        files = {"results": str(path / RESULTS), "report": str(path / REPORT)}
        print_json(
            files | counts | {"measure": measure, "conditions": {name: each._asdict() for name, each in means.items()}}
        )
    else:
        rows = ((name, *("" if math.isnan(each) else each for each in mean)) for name, mean in means.items())
        print_table([("condition", measure, "95% from", "to"), *rows])
        say(f"The report is {path / REPORT}")
    failed = [trial for trial in planned.trials if trial in results.failures]
    for trial in failed[:_MOST_FAILURES_SHOWN]:
        say(f"quale: {trial.condition.name}, seed {trial.seed}, failed: {results.failures[trial]}")
    if failed:
        say(f"{results.standing}. The same command tries only the failed ones again.")
        raise typer.Exit(1)
