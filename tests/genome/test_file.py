import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quale_core.errors import QualeError
from quale_core.genome.file import SavedGenome, format_genome, load_genome, parse_genome, save_genome
from quale_core.genome.genome import Connection, Node
from tests.making import changed, genomes

BY_HAND = """{
  "format": "quale-genome", "version": 1,
  "nodes": [{"id": 0, "kind": "input", "name": "a"}, {"id": 1, "kind": "input", "name": "b"},
            {"id": 2, "kind": "output", "name": "y"}],
  "connections": [{"from": 0, "to": 2, "weight": 1.5, "innovation": 4}, {"from": 1, "to": 2, "weight": 2}]
}"""


def test_what_is_left_out_takes_its_default():
    genome = parse_genome(BY_HAND).genome
    assert genome.nodes[2] == Node(2, "output", "y", bias=0, activation="tanh")
    assert genome.connections[1] == Connection(1, 2, 2.0, enabled=True, delayed=False, innovation=5)


@given(genomes(recurrent=True, exotic=True), st.text(), st.floats(allow_nan=False, allow_infinity=False))
def test_saving_and_loading_changes_nothing(genome, note, number):
    genome = changed(genome, genome.nodes[0].id, note=note, position=(number, 1.0), bias=number)
    saved = SavedGenome(genome, {"world": {"kind": "rail"}}, phase=2)
    assert parse_genome(format_genome(saved)) == saved


def test_a_file_as_windows_and_people_write_it_reads_like_a_clean_one():
    messy = BY_HAND.replace('"input"', '"Input"').replace('"weight"', '"Weight"').replace('"id": 1', '"id": 1.0')
    Path("messy.json").write_bytes(b"\xef\xbb\xbf" + messy.replace("\n", "\r\n").encode())
    assert load_genome(Path("messy.json")) == parse_genome(BY_HAND)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"version": 1', '"version": 2', "newer Quale"),
        ("quale-genome", "other", "not a genome file"),
        ('"id": 1', '"id": 0', "two nodes have the id 0"),
        ('"from": 1', '"from": 0', "a → y is there twice"),
        ('"to": 2, "weight": 2', '"to": 0, "weight": 2', "leads into an input"),
        ('"weight": 2', '"wieght": 2', r"Did you mean connections\[1\].weight"),
        ('"weight": 2', '"weight": 1e999', "finite"),
        ('"weight": 2', '"weight": true', "should be a number"),
        ('"weight": 2', '"weight": 2, "weight": 3', "given twice"),
        ('"name": "b"', '"name": "A"', "two inputs are named A"),
        ('"name": "b"', '"name": "\\ud800"', r"nodes\[1\].name"),
        ('"weight": 2', '"weight": 2,', "line 5"),
    ],
)
def test_a_fault_is_named(old, new, complaint):
    with pytest.raises(QualeError, match=complaint):
        parse_genome(BY_HAND.replace(old, new))


@given(st.data())
def test_any_damage_is_refused_in_words_or_reads_as_a_genome(data):
    start = data.draw(st.integers(0, len(BY_HAND)))
    patch = data.draw(st.text('[]{}",:-019e.nul ', max_size=4))
    try:
        genome = parse_genome(BY_HAND[:start] + patch + BY_HAND[start + data.draw(st.integers(0, 6)) :]).genome
    except QualeError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert all(end in genome.node for link in genome.connections for end in link.ends)


def test_the_limits_are_refused_by_name():
    table = json.loads(BY_HAND) | {"nodes": [{"id": id, "kind": "hidden"} for id in range(10_001)]}
    with pytest.raises(QualeError, match=r"10,001 nodes, more than the limit of 10,000"):
        parse_genome(json.dumps(table))
    with Path("huge.json").open("wb") as file:
        file.truncate(64 * 2**20 + 1)
    with pytest.raises(QualeError, match=r"huge\.json: .* 64 MB"):
        load_genome(Path("huge.json"))


def test_a_failed_save_leaves_the_old_file(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    Path("kept.json").write_text("precious")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(QualeError, match=r"kept\.json: No space"):
        save_genome(parse_genome(BY_HAND), Path("kept.json"))
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("kept.json", "precious")]
