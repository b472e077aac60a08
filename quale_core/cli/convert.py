"""`quale import`."""

from pathlib import Path
from typing import Annotated

import typer

from quale_core.cli.terminal import Force, check_outputs, say
lazy from quale_core.exchange.neat_python import importing
lazy from quale_core.genome.file import SavedGenome, save_genome


def import_genome(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A pickled genome or network, or a JSON export.")],
    out: Annotated[Path, typer.Option(metavar="F.json", help="Write the genome here.")],
    config: Annotated[
        Path | None, typer.Option(metavar="INI", help="The configuration file, which a pickled genome needs.")
    ] = None,
    neat_version: Annotated[
        str | None, typer.Option(metavar="V", help="The version of neat-python that ran it, from 0.92 to 2.x.")
    ] = None,
    force: Force = False,
) -> None:
    """Convert a neat-python genome."""
    check_outputs([out], force, inputs=[path, config])
    genome = importing.import_genome(path, config, neat_version)
    save_genome(SavedGenome(genome), out)
    inputs, hidden, outputs = (len(genome.of_kind(kind)) for kind in ("input", "hidden", "output"))
    say(f"Wrote {out}. Inputs: {inputs}, hidden nodes: {hidden}, outputs: {outputs}, links: {len(genome.connections)}.")
    if noted := [node.label for node in genome.nodes if node.note]:
        listed = ", ".join(noted[:5]) + (f" and {len(noted) - 5} more" if len(noted) > 5 else "")
        say(f"Changed so as to give neat-python's outputs, each with a note that says how: {listed}.")
