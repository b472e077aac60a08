import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quale_core.genome.genome import Connection, Genome, Node
from quale_core.genome.packed import Ports, pack
from quale_core.jit.threads import Crew
from quale_core.neat.population import founded
from quale_core.neat.selection import deal_offspring
from quale_core.neat.settings import NeatSettings
from quale_core.neat.species import speciate
from tests.making import experiment, generations, numbers

WIDE = Ports(tuple(f"s{index}" for index in range(30)), ("y",))
NODES = (*(Node(id, "input", name) for id, name in enumerate(WIDE.sensors)), Node(30, "output", "y"))
gene_sets = st.dictionaries(st.integers(0, 29), numbers, max_size=28) | st.fixed_dictionaries(
    dict.fromkeys(range(21), numbers)
)


def population_of(*gene_sets):
    """Each genome is given as innovation number -> weight."""
    links = [tuple(Connection(n, 30, weight, innovation=n) for n, weight in genes.items()) for genes in gene_sets]
    return founded(pack([Genome(NODES, each) for each in links], WIDE))


def plain_distance(ours, theirs, c1, c2, c3):
    last_shared = min(max(ours, default=-1), max(theirs, default=-1))
    excess = sum(number > last_shared for number in ours.keys() ^ theirs.keys())
    disjoint = len(ours.keys() ^ theirs.keys()) - excess
    gaps = [abs(ours[number] - theirs[number]) for number in ours.keys() & theirs.keys()]
    larger = max(len(ours), len(theirs))
    return (c1 * excess + c2 * disjoint) / (larger if larger >= 20 else 1) + c3 * (np.mean(gaps) if gaps else 0)


@given(gene_sets, gene_sets)
def test_two_genomes_part_exactly_at_their_compatibility_distance(ours, theirs):
    def count(threshold):
        coefficients = {"excess_coefficient": 1.5, "disjoint_coefficient": 0.7, "weight_coefficient": 0.4}
        neat = NeatSettings(target_species=0, compatibility_threshold=max(threshold, 0), **coefficients)
        return len(speciate(population_of(ours, theirs), np.zeros(2), None, neat, Crew()).species)

    distance = plain_distance(ours, theirs, 1.5, 0.7, 0.4)
    assert (count(distance - 1e-9), count(distance + 1e-9)) == (2, 1)


def test_a_stagnant_species_dies_unless_it_has_the_best_genome():
    neat = NeatSettings(population=30, target_species=0, species_pressure=0, stagnation=3)
    population, census = population_of({0: 0}, {0: 50}, {0: 99}), None
    for generation in range(4):
        census = speciate(population, np.array([9.0, 5.0, 1.0 + generation]), census, neat, Crew())
        due = deal_offspring(census, neat)
        assert (due[1] == 0) == (generation == 3)
        assert due[0] > 0
    assert census.species[["id", "age", "stagnation"]].tolist() == [(0, 3, 3), (1, 3, 3), (2, 3, 0)]


def test_sharing_gives_a_large_species_no_more_than_an_equally_fit_small_one():
    neat = NeatSettings(population=101, target_species=0, species_pressure=0)
    census = speciate(population_of(*[{0: 0}] * 9, {0: 99}), np.full(10, -2.0), None, neat, Crew())
    assert deal_offspring(census, neat) == pytest.approx([50.5, 50.5], abs=1)


@pytest.mark.parametrize("target", [4, 16])
def test_the_threshold_adapts_toward_the_target(target):
    run = generations(experiment("xor", neat__target_species=target, stop_when_solved=False), 120)
    assert np.mean([len(each.census.species) for each in run][40:]) == pytest.approx(target, rel=0.4)
