from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quale_core.analysis.comparison import compare
from quale_core.analysis.family import ancestry, family
from quale_core.errors import QualeError
from quale_core.genome.genome import Genome
from quale_core.jit.threads import Crew
from quale_core.neat.by_hand import crossed
from quale_core.neat.settings import NeatSettings
from quale_core.runs.branch import branch
from quale_core.runs.evolution import next_generation
from quale_core.runs.presets import bundled_champion
from quale_core.runs.run import Run
from quale_core.runs.scoring import evaluate
from quale_core.runs.store.reader import RunReader
from quale_core.runs.store.soundness import check_census
from tests.making import XOR, experiment, generations, genomes, stored_run, wired

NEAT = NeatSettings()


def numbered(genome, *numbers):
    links = (link._replace(innovation=number) for link, number in zip(genome.connections, numbers, strict=True))
    return Genome(genome.nodes, tuple(links))


def test_genes_are_aligned_as_in_an_example_worked_by_hand():
    one = numbered(wired(XOR, [("a", "y", 1), ("b", "y", 1), ("a", "h", 1)]), 0, 1, 4)
    other = numbered(wired(XOR, [("a", "y", 3), ("b", "h", 1), ("h", "y", 1)]), 0, 2, 7)
    pairs, distance = compare(one, other, NEAT)
    assert [(pair.innovation, pair.kind) for pair in pairs] == [
        (0, "matching"),
        (1, "disjoint"),
        (2, "disjoint"),
        (4, "disjoint"),
        (7, "excess"),
    ]
    assert distance == pytest.approx(1 + 3 + 0.4 * 2)


def test_numbers_from_another_run_are_not_believed():
    one, other = wired(XOR, [("a", "y", 1), ("b", "y", 2)]), wired(XOR, [("b", "y", 2), ("a", "y", 1)])
    assert compare(one, other, NEAT).distance == 0


@given(genomes(recurrent=True), genomes(recurrent=True), st.integers(0, 99))
def test_any_two_genomes_cross_into_one_with_the_firsts_structure(one, other, seed):
    child = crossed(one, other, NEAT, seed)
    assert (list(child.connection), list(child.node)) == (list(one.connection), list(one.node))
    for link in child.connections:
        assert link.weight in (one.connection[link.ends].weight, *(each.weight for each in other.connections))


def test_champions_of_two_runs_cross_into_a_child_of_both():
    one, other = (list(generations(experiment("rail-002", seed=seed), 25))[-1].champion_genome() for seed in (31, 32))
    child = crossed(one, other, NEAT, 1)
    weights = {link.weight for link in child.connections}
    assert all(weights & {link.weight for link in parent.connections} for parent in (one, other))
    assert np.isfinite(evaluate(child, experiment("rail-002").whole_task).fitness)
    with pytest.raises(QualeError, match="does not fit"):
        crossed(one, bundled_champion("xor").genome, NEAT, 1)


@given(genomes(recurrent=True), st.sampled_from([1, 2, 30]))
def test_a_guest_behaves_as_it_did_and_keeps_the_numbering_sound(guest, population):
    setup = experiment("rail-002", world__ticks=60, phase=[], neat__population=population)
    *_, last = generations(setup, 3)
    last = next_generation(last, setup, Crew(), [guest])
    origins = last.census.population.origins
    [index] = np.flatnonzero((origins["parent"] == -1) & (origins["born"] == 3))
    assert last.scores.fitness[index] == pytest.approx(evaluate(guest, setup.whole_task).fitness)
    for each in (last, next_generation(last, setup, Crew())):
        check_census(each.census)
        genes = {
            (link.innovation, link.ends) for member in range(population) for link in each.genome(member).connections
        }
        assert len(genes) == len(dict(genes))
        assert len(set(each.census.population.origins["id"])) == population


def test_an_injected_genome_breeds_and_the_run_replays_exactly():
    setup, guest = experiment("sine", stop_when_solved=False), bundled_champion("sine").genome
    with Run.start(setup, Path("run.quale")) as run:
        for number in range(12):
            if number == 4:
                run.inject(guest)
            run.step(Crew())
        last = run.last
    with RunReader(Path("run.quale")) as stored:
        assert stored.guests() == {4: [guest]}
        assert stored.checkpoint(10).generation.number < 4
        line = ancestry(stored, last.census.population.origins[-1].id, 11, Crew())
        founders = Counter(int(ancestry(stored, id, 11, Crew())[0].born) for id in last.census.population.origins["id"])
        assert founders[4] > 20
        assert line[-1].id == last.census.population.origins[-1].id
        assert branch(stored, 10, Path("branch.quale"), Crew()) == 10
        with Run.resume(Path("branch.quale")) as again:
            again.step(Crew())
            assert again.last.scores.fitness.tolist() == last.scores.fitness.tolist()
            assert again.file.guests() == {4: [guest]}


def test_each_gene_of_a_child_is_traced_to_the_parent_that_gave_it():
    setup = experiment("xor", generations=7, stop_when_solved=False, neat__extrapolation=0.2, neat__population=60)
    *_, before, last = generations(setup, 6)
    stored_run("run.quale", setup)
    seen = Counter()
    with RunReader(Path("run.quale")) as run:
        for index, origin in enumerate(last.census.population.origins):
            if origin.born < 5:
                continue
            line, kin = ancestry(run, origin.id, 5, Crew()), family(run, origin, Crew())
            assert (line[0].born, line["parent"][1:].tolist()) == (0, line["id"][:-1].tolist())
            assert kin.child == last.genome(index)
            assert kin.parent == before.genome(before.census.population.origins["id"].tolist().index(origin.parent))
            for link in kin.child.connections:
                seen[giver := kin.givers[link.innovation]] += 1
                sides = {"parent": kin.parent, "mate": kin.mate}
                havers = {
                    side
                    for side, each in sides.items()
                    if each and link.weight in [c.weight for c in each.connections if c.ends == link.ends]
                }
                if giver in ("parent", "mate", "both"):
                    assert havers == ({"parent", "mate"} if giver == "both" else {giver})
                assert (giver == "new") == (link.innovation not in [each.innovation for each in kin.parent.connections])
    assert seen.keys() >= {"parent", "mate", "new", "parent, mutated", "mate, mutated", "extrapolated"}
