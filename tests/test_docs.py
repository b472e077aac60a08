"""The manual's examples work."""

import re
import runpy
import shutil
from pathlib import Path

import pytest

from quale_core.genome.file import parse_genome
from quale_core.runs.experiment import Experiment
from quale_core.runs.experiment_file import parse_toml
from quale_core.runs.scoring import evaluate
from quale_gui.main import app, main
from tests.making import experiment

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def run_commands(lines):
    for line in lines:
        with pytest.raises(SystemExit) as exit:
            main(line.split()[1:])
        assert exit.value.code == 0, line


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_the_commands_run_one_after_another(page, qapp):
    run_commands(blocks(page, "sh")[-1].splitlines())


def test_the_commands_for_an_own_world_run():
    shutil.copytree(ROOT / "examples", "examples")
    check, run, _ = blocks("docs/own-worlds.md", "sh")[0].splitlines()
    run_commands([check, f"{run} --generations 1"])


@pytest.mark.parametrize(("page", "result"), [("README.md", "xor.json"), ("docs/api.md", "driver.json")])
def test_the_python_examples_run(page, result):
    exec(blocks(page, "python")[0], {})
    assert Path(result).exists()


def test_the_example_files_load():
    assert Experiment.from_table(parse_toml(blocks("docs/files.md", "toml")[0])).stage_at(19).name == "empty line"
    assert evaluate(parse_genome(blocks("docs/files.md", "json")[0]).genome, experiment("or").whole_task).solved


def test_the_page_of_settings_is_up_to_date():
    written = runpy.run_path(str(ROOT / "docs" / "settings_page.py"))["page"]()
    assert (ROOT / "docs" / "settings.md").read_text(encoding="utf-8") == written, "run python docs/settings_page.py"


def test_every_command_is_on_its_page():
    names = [each.name or each.callback.__name__ for each in app.registered_commands]
    assert [name for name in names if f"`quale {name}" not in (ROOT / "docs/commands.md").read_text("utf-8")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
