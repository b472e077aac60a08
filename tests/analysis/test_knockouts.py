import pytest
from hypothesis import given, settings

from quale_core.analysis.knockouts import knockouts
from quale_core.analysis.simplify import simplify
from quale_core.errors import QualeError
from quale_core.genome import edits
from quale_core.genome.genome import Genome
from quale_core.runs.presets import bundled_champion
from quale_core.runs.scoring import evaluate
from tests.making import XOR, changed, experiment, genomes, wired

RAIL_STAGE = experiment("rail-002", world__ticks=200).whole_task


def really_without(genome, gene):
    nodes = (node for node in genome.nodes if node.id != gene or node.kind == "input")
    return Genome(tuple(nodes), tuple(link for link in genome.connections if gene not in (link.ends, *link.ends)))


def check_knockouts(genome, stage):
    result = knockouts(genome, stage, seed=7)
    parts = {link.ends for link in genome.connections if link.enabled} | {
        n.id for n in genome.nodes if n.kind != "output"
    }
    assert result.without.keys() == parts
    assert result.fitness == evaluate(genome, stage, 7).fitness
    for gene, fitness in result.without.items():
        assert fitness == evaluate(really_without(genome, gene), stage, 7).fitness, gene
    return result


@settings(max_examples=25)
@given(genomes(recurrent=True, exotic=True))
def test_a_knockout_scores_as_the_genome_with_that_part_really_removed(genome):
    check_knockouts(genome, RAIL_STAGE)


@pytest.mark.parametrize("preset", ["rail-driver", "grid-life", "social", "poles-blind", "sine"])
def test_the_same_holds_for_the_champions(preset):
    result = check_knockouts(bundled_champion(preset).genome, experiment(preset).whole_task)
    assert len(set(result.without.values())) > 3
    assert list(result.without.values()) == sorted(result.without.values())


def test_a_knockout_names_the_terms_that_it_moves():
    copy = changed(wired(XOR, [("a", "y", 1)]), 2, activation="identity")
    result = knockouts(copy, experiment("or").whole_task)
    assert result.shifts[0, 2] == {"accuracy": pytest.approx(1 / 1.75 - 1 / 1.25)}


def with_junk(genome):
    """A dead node, a disabled link, a faint link, and two nodes whose strong effects cancel."""
    sensor, output, junk = genome.of_kind("input")[0].id, genome.of_kind("output")[0].id, []
    for weight, enabled in ((None, True), (3.0, False), (1e-9, True), (9.0, True), (-9.0, True)):
        genome = edits.add_node(genome)
        junk.append(genome.nodes[-1].id)
        genome = changed(edits.add_connection(genome, (sensor, junk[-1])), junk[-1], bias=0.7)
        if weight:
            genome = changed(
                edits.add_connection(genome, (junk[-1], output), weight), (junk[-1], output), enabled=enabled
            )
    return genome, junk


@pytest.mark.parametrize("preset", ["xor", "rail-002", "grid-forage"])
def test_simplify_removes_planted_junk_and_keeps_the_fitness(preset):
    stage, (genome, junk) = experiment(preset).whole_task, with_junk(bundled_champion(preset).genome)
    before, simple = evaluate(genome, stage), simplify(genome, stage).genome
    after = evaluate(simple, stage)
    assert not simple.node.keys() & junk
    assert after.fitness == pytest.approx(before.fitness, rel=0.01)
    assert after.solved >= before.solved
    assert set(simple.connections) <= set(genome.connections)


def test_simplify_refuses_a_genome_with_no_fitness():
    exploding = changed(wired(XOR, [("a", "y", 1e308), ("b", "y", 1e308)]), 2, activation="identity")
    with pytest.raises(QualeError, match="not finite"):
        simplify(exploding, experiment("xor").whole_task)
