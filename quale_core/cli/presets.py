"""`quale list` and `quale new`."""

from pathlib import Path
from typing import Annotated

import typer

from quale_core.cli.terminal import AsJson, Force, check_outputs, print_json, print_table, say
from quale_core.files.text import replacing
lazy from quale_core.runs.experiment_file import format_experiment, load_experiment
lazy from quale_core.runs.presets import preset_descriptions


def list_presets(as_json: AsJson = False) -> None:
    """List the presets."""
    if as_json:
        print_json({"presets": [{"name": name, "description": text} for name, text in preset_descriptions().items()]})
    else:
        print_table(preset_descriptions().items())


def new(
    preset: Annotated[str, typer.Argument(metavar="PRESET", help="The preset to start from.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The TOML file to write.")],
    force: Force = False,
) -> None:
    """Write a preset out, with every setting explained, to start an experiment from."""
    check_outputs([file], force)
    text = format_experiment(load_experiment(preset))
    with replacing(file) as draft:
        draft.write(text)
    say(f"Wrote {file}. Edit it, then: quale run {file}")
