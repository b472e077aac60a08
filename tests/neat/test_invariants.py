"""What holds in every generation, whatever the settings and the fitness."""

import math
from collections import defaultdict
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from quale_core.genome.packed import unpack
from quale_core.jit.threads import Crew
from quale_core.neat.mutation.rates import MUTATIONS, rates_of
from quale_core.neat.population import NOBODY, first_population
from quale_core.neat.reproduction import reproduce
from quale_core.neat.selection import deal_offspring, plan_births
from quale_core.neat.settings import NeatSettings
from quale_core.neat.species import speciate
from quale_core.runs.store.soundness import check_census
from tests.making import XOR

FITNESS = {
    "random": lambda random, size: random.normal(size=size),
    "negative": lambda random, size: -1 - random.random(size),
    "zero": lambda random, size: np.zeros(size),
    "ties": lambda random, size: random.integers(0, 3, size) * 1e12,
    "some invalid": lambda random, size: np.where(random.random(size) < 0.5, -math.inf, random.random(size)),
    "all invalid": lambda random, size: np.full(size, -math.inf),
}
chances = st.sampled_from([0.5, 0, 0.1, 1])


@st.composite
def histories(draw):
    neat = NeatSettings(
        population=draw(st.sampled_from([24, 1, 2, 7])),
        recurrent=draw(st.booleans()),
        speciation=draw(st.booleans()),
        crossover=draw(st.booleans()),
        extrapolation=draw(chances),
        crossover_rate=draw(chances),
        interspecies_rate=draw(chances),
        initial_connections=draw(chances),
        survival=draw(chances),
        stagnation=draw(st.integers(0, 3)),
        target_species=draw(st.integers(0, 5)),
        compatibility_threshold=draw(st.sampled_from([1, 0, 3])),
        **{name: draw(chances) for name in MUTATIONS},
    )
    seed, fitness = draw(st.integers(0, 2**63 - 1)), FITNESS[draw(st.sampled_from(list(FITNESS)))]
    random, population, censuses = np.random.default_rng(seed), first_population(XOR, neat, seed), []
    for _ in range(12):
        last = censuses[-1] if censuses else None
        censuses.append(speciate(population, fitness(random, neat.population), last, neat, Crew()))
        population = reproduce(population, plan_births(censuses[-1], neat, seed), rates_of(neat), seed, Crew())
    return neat, censuses


def genomes_of(census):
    """Making a Genome raises on a cycle, a duplicate link or a link to a missing node."""
    return [unpack(census.population.genomes, index, XOR) for index in range(census.population.genomes.size)]


@given(histories())
def test_the_population_keeps_its_size_and_every_genome_is_sound(history):
    neat, censuses = history
    for census in censuses:
        check_census(census)
        assert len(genomes_of(census)) == deal_offspring(census, neat).sum() == neat.population
        assert deal_offspring(census, neat).min() >= 0
        assert neat.speciation or len(census.species) == 1
        assert neat.recurrent or not census.population.genomes.links["delayed"].any()
        assert neat.crossover or (census.population.origins["mate"] == NOBODY).all()


@settings(max_examples=100)
@given(histories())
def test_the_ledger_numbers_one_change_once_in_a_generation_and_otherwise_counts_up(history):
    meaning, known_nodes = {}, set()
    for census in history[1]:
        highest, highest_node = max(meaning, default=-1), max(known_nodes, default=-1)
        new_links, new_splits, nodes_seen = defaultdict(set), defaultdict(set), set()
        for genome in genomes_of(census):
            numbers = [link.innovation for link in genome.connections]
            assert numbers == sorted(set(numbers))
            for link in genome.connections:
                change = (*link.ends, link.delayed)
                assert link.innovation in meaning or link.innovation > highest
                assert meaning.setdefault(link.innovation, change) == change
                if link.innovation > highest:
                    new_links[change].add(link.innovation)
            for node in genome.of_kind("hidden"):
                if node.id not in known_nodes:
                    assert node.id > highest_node
                    into, out = [link for link in genome.connections if node.id in link.ends][:2]
                    if (into.target, out.source, out.innovation) == (node.id, node.id, into.innovation + 1):
                        new_splits[into.source, out.target, into.delayed].add(node.id)
            nodes_seen |= genome.node.keys()
        known_nodes |= nodes_seen
        assert all(len(numbers) == 1 for numbers in [*new_links.values(), *new_splits.values()])


@given(histories())
def test_the_best_genome_and_each_surviving_species_champion_pass_on_unchanged(history):
    neat, censuses = history
    for old, new in pairwise(censuses):
        assert old.fitness[old.best] == old.fitness.max()
        kept = dict(zip(new.population.origins["id"].tolist(), genomes_of(new), strict=True))
        assert len(kept) == neat.population
        for index in [old.best, *old.species["champion"][deal_offspring(old, neat) > 0]]:
            assert kept[old.population.origins["id"][index]] == unpack(old.population.genomes, index, XOR)


@given(histories())
def test_every_newborn_names_parents_from_the_generation_before(history):
    for old, new in pairwise(history[1]):
        fitness = dict(zip(old.population.origins["id"].tolist(), old.fitness, strict=True))
        for origin in new.population.origins:
            if origin.id not in fitness:
                assert origin.born == new.population.generation
                assert origin.mate == NOBODY or origin.extrapolated or fitness[origin.parent] >= fitness[origin.mate]
                assert origin.parent in fitness
