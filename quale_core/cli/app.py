"""The commands that need no window, and how any command ends."""

import sys
from collections.abc import Sequence
from io import TextIOWrapper
from typing import cast

import typer

from quale_core.cli import check, convert, evaluation, evolve, explain, export, inspection, presets, study
from quale_core.cli.terminal import Pictures, say
from quale_core.errors import OUT_OF_MEMORY, QualeError


def build_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command("list")(presets.list_presets)
    for command in (
        presets.new,
        evolve.run,
        evolve.resume,
        export.export,
        evaluation.evaluate,
        inspection.inspect,
        explain.simplify,
        explain.audit,
        study.study,
        check.check,
    ):
        app.command()(command)
    app.command("import")(convert.import_genome)
    return app


def run_app(app: typer.Typer, arguments: Sequence[str] | None, pictures: Pictures) -> None:
    # A name that the terminal's encoding lacks must not end a command.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="quale", obj=pictures)
    except QualeError as error:
        say(f"quale: {error}")
        sys.exit(2)
    except MemoryError:
        say(f"quale: {OUT_OF_MEMORY}")
        sys.exit(2)
