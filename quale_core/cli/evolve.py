"""`quale run` and `quale resume`."""

import signal
from pathlib import Path
from typing import Annotated, Any

import typer
lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from quale_core.cli.terminal import (
    AsJson,
    ExperimentName,
    Force,
    Overrides,
    RunPath,
    Seed,
    Trust,
    check_outputs,
    compile_kernels,
    file_of,
    overrides_from,
    print_json,
    print_table,
    say,
)
from quale_core.errors import Cancelled, located
lazy from quale_core.genome.file import load_genome
lazy from quale_core.genome.packed import slots
lazy from quale_core.jit.threads import Crew, usable_cores
lazy from quale_core.runs.experiment_file import load_experiment
lazy from quale_core.runs.own_code import reloaded
lazy from quale_core.runs.run import Run
lazy from quale_core.worlds.own.check import unrepeatable
lazy from quale_core.worlds.own.code import Fault
lazy from quale_core.worlds.own.workers import in_this_process, is_in_users_code
lazy from quale_core.worlds.own.world import OwnWorld

Generations = Annotated[int | None, typer.Option(help="How many generations to evaluate in all.")]
Threads = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=1024,
        help="The default is one for each core. With 1, your own world stays in this process, for a debugger.",
    ),
]


def run(
    context: typer.Context,
    source: ExperimentName,
    seed: Seed = None,
    generations: Generations = None,
    overrides: Overrides = None,
    threads: Threads = None,
    founder_path: Annotated[
        Path | None, typer.Option("--from", metavar="GENOME", help="Start from mutants of this genome.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="RUN", help="The run file. The default is in your data folder.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Evolve, and keep the run in a file."""
    context.with_resource(in_this_process(threads == 1))
    crew = context.with_resource(Crew(threads or usable_cores()))
    experiment = load_experiment(source, overrides_from(overrides, seed=seed, generations=generations), crew)
    founder = load_genome(founder_path).genome if founder_path else None
    if founder:
        with located(founder_path):
            slots(founder, experiment.whole_task.world.ports)
    check_outputs([out], force, inputs=[file_of(source), founder_path])
    if experiment.caution:
        say(experiment.caution)
    _evolve(Run.start(experiment, out, founder), threads, as_json)


def resume(
    context: typer.Context,
    path: RunPath,
    generations: Generations = None,
    overrides: Overrides = None,
    threads: Threads = None,
    trusted: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Continue a run, exactly as if it had never stopped unless settings are changed."""
    context.with_resource(in_this_process(threads == 1))
    with Run.resume(path) as resumed:
        with located(path):
            before = resumed.experiment
            resumed.change(reloaded(before, overrides_from(overrides, generations=generations), trusted))
        if "world.file_hash" in resumed.experiment.differences(before) and not resumed.is_over:
            say("The world's file has been edited. The run marks the change, and scores its champion again.")
        if resumed.is_over and resumed.last:
            finished = resumed.last.number + 1 >= resumed.experiment.general.generations
            fix = "a larger --generations" if finished else "--set stop_when_solved=false"
            say(f"The run is already over, so nothing was changed. To go on, give {fix}.")
        _evolve(resumed, threads, as_json)


def _evolve(run: Run, threads: int | None, as_json: bool) -> None:
    def interrupt(_: int, frame: object) -> None:
        """Ctrl-C stops between slices of work, never in the middle of saving."""
        crew.cancel.set()
        if is_in_users_code(frame):
            raise KeyboardInterrupt

    world = run.experiment.whole_task.world
    has_code = isinstance(world, OwnWorld) and bool(world.settings.program)
    way_on = f"quale resume {run.file.path}{' --trust' if has_code else ''}"
    columns = (
        "generation",
        MofNCompleteColumn(),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    # A bar that redraws itself would write over a debugger's prompt.
    debuggable = has_code and threads == 1
    lively: dict[str, Any] = dict.fromkeys(("auto_refresh", "redirect_stdout", "redirect_stderr"), not debuggable)
    progress = Progress(*columns, console=Console(stderr=True), refresh_per_second=5, disable=run.is_over, **lively)
    bar = progress.add_task("", total=run.experiment.general.generations)
    with run, Crew(threads or usable_cores()) as crew:
        say(f"The run is kept in {run.file.path}")
        previous = signal.signal(signal.SIGINT, interrupt)
        try:
            compile_kernels(world.kind)
            if isinstance(world, OwnWorld) and has_code and not run.is_over:
                for problem in unrepeatable(world, crew):
                    say(problem)
            with progress:
                while not run.is_over:
                    run.step(crew)
                    assert run.last
                    fitness = f"champion {run.last.champion.fitness:.4f}"
                    progress.update(bar, completed=run.last.number + 1, description=fitness, refresh=debuggable)
        except Cancelled, KeyboardInterrupt:
            say(f"Interrupted. To go on: {way_on}")
            raise typer.Exit(130) from None
        except Fault as error:
            if not run.last:
                raise
            raise Fault(f"{error}\nThe run is kept up to generation {run.last.number}. To go on: {way_on}") from None
        finally:
            run.save()
            signal.signal(signal.SIGINT, previous)
    _report(run, as_json)


def _report(run: Run, as_json: bool) -> None:
    assert run.last
    last, score = run.last, run.last.champion_score()
    if last.stage.phase:
        say(f"The run ended before the whole task began. These scores are under {last.stage.title}.")
    result = {
        "run": str(run.file.path),
        "generations": last.number + 1,
        "evaluations": last.evaluations,
        "solved": score.solved,
        "fitness": score.fitness,
    }
    if as_json:
        print_json(result | {"terms": score.terms, "metrics": score.metrics})
    else:
        result["solved"] = "yes" if score.solved else "no"
        print_table([*result.items(), *((f"  {term}", value) for term, value in score.terms.items())])
