"""The manual's examples work."""

import re
from pathlib import Path

import pytest

from quale_core.genome.file import parse_genome
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import parse_toml
from quale_core.runs.scoring import evaluate
from quale_gui.main import main
from tests.making import experiment

ROOT = Path(__file__).parent.parent


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_commands_run_one_after_another(qapp):
    for line in block("docs/commands.md", "sh").splitlines():
        with pytest.raises(SystemExit) as exit:
            main(line.split()[1:])
        assert exit.value.code == 0, line


def test_the_example_files_load():
    assert Experiment.from_table(parse_toml(block("docs/files.md", "toml"))).stage_at(19).name == "empty line"
    assert evaluate(parse_genome(block("docs/files.md", "json")).genome, experiment("or").whole_task).solved


def test_every_link_leads_to_a_file():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
