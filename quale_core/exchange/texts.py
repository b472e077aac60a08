"""Saving a genome in another language, chosen by the file's extension."""

from pathlib import Path

from quale_core.errors import QualeError
from quale_core.exchange.dot import dot_source
from quale_core.exchange.policy import policy_source
from quale_core.files.text import replacing
from quale_core.genome.genome import Genome

TEXTS = {".py": policy_source, ".dot": dot_source}


def save_as_text(genome: Genome, path: Path) -> None:
    if path.suffix.lower() not in TEXTS:
        raise QualeError(f"{path}: the name should end in {' or '.join(TEXTS)}.")
    with replacing(path) as file:
        file.write(TEXTS[path.suffix.lower()](genome))
