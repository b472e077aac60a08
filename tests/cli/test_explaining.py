from pathlib import Path
from xml.etree import ElementTree

import pytest

from quale_core.genome.file import SavedGenome, load_genome, save_genome
from quale_core.runs.presets import bundled_champion
from tests.making import XOR, changed, wired

AWKWARD = 'a"];\nevil [label="<b>&amp;\\'


@pytest.fixture(autouse=True)
def genome_files():
    save_genome(bundled_champion("rail-002"), Path("driver.json"))
    save_genome(SavedGenome(changed(wired(XOR, [("a", "h", 1), ("h", "y", -2)]), 3, name=AWKWARD)), Path("odd.json"))


def test_audit_names_the_loophole_and_the_policy(quale):
    result = quale("audit rail-001 --json").json
    assert [each["term"] for each in result["findings"] if each["kind"] == "loophole"] == ["compliance"]
    assert any(each["terms"]["compliance"] == 1 and each["terms"]["distance"] == 0 for each in result["policies"])
    assert "No loophole" in quale("audit rail-001 --genome driver.json --set fitness.compliance=0").out
    assert "signal_green" in quale("audit xor --genome driver.json").err


def test_inspect_on_an_experiment_lists_knockouts(quale):
    result = quale("inspect odd.json --on xor --json").json
    assert [each.get("connection", each.get("node")) for each in result["knockouts"]] == [[0, 3], [3, 2], 3]
    assert {each["fitness"] for each in result["knockouts"]} == {1 / 1.5}
    assert result["fitness"] == quale("evaluate odd.json --on xor --json").json["fitness"]
    assert "spads +" in quale("inspect driver.json --on rail-002").out


def test_simplify_writes_a_smaller_genome_and_overwrites_nothing(quale):
    result = quale("simplify driver.json --on rail-002 --out small.json --json").json
    assert (
        len(load_genome(Path("small.json")).genome.connections)
        == result["connections"]
        < result["before"]["connections"]
    )
    assert quale("evaluate small.json --json").json["fitness"] == result["fitness"]
    assert "--force" in quale("simplify driver.json --on rail-002 --out small.json").err
    assert "already uses" in quale("simplify driver.json --out driver.json --force").err


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("PDF", b"%PDF"), ("png", b"\x89PNG"), ("dot", b"digraph"), ("py", b'"""')]
)
def test_a_genome_exports_by_its_extension(quale, suffix, start):
    assert quale(f"export driver.json --to out.{suffix}").code == 0
    assert Path(f"out.{suffix}").read_bytes().startswith(start)
    assert "--force" in quale(f"export driver.json --to out.{suffix}").err


def test_an_unknown_extension_is_refused(quale):
    assert quale("export driver.json --to out.jpg") == (
        2,
        "",
        "quale: out.jpg: the name should end in .svg, .pdf, .png, .dot or .py.\n",
    )


def test_a_name_stays_text_in_dot_and_svg(quale):
    quale("export odd.json --to odd.dot")
    assert r'3 [label="a\"];\nevil [label=\"<b>&amp;amp;\\\ntanh, bias 0"];' in Path("odd.dot").read_text().split(
        "\n  "
    )
    quale("export odd.json --to odd.svg")
    assert any(text.startswith('a"];') for text in ElementTree.parse("odd.svg").getroot().itertext())
