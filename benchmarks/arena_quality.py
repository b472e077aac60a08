"""In how many seeds each preset on a grid shows what it is meant to, in arenas that evolution never saw.

python -m benchmarks.arena_quality [PRESET ...] [--first-seed 10001] [--seeds 10]
"""

import argparse
import time

import numpy as np

from benchmarks.search_quality import evolve
from quale_core.genome.genome import Genome, Node
from quale_core.genome.packed import pack
from quale_core.jit.threads import Crew, usable_cores
from quale_core.runs.experiment_file import load_experiment
from quale_core.runs.scoring import play, stage_episodes, walker_measures
from quale_core.worlds.world import World

UNSEEN = np.arange(100)  # evolution draws its arenas from 2**53 seeds


def episodes(genome: Genome, world: World) -> dict[str, np.ndarray]:
    state, cast = stage_episodes(pack([genome], world.ports), world, UNSEEN)
    play(world, state, cast, world.ticks, Crew())
    return dict(zip([*world.terms, *world.metrics], world.measure(state).T, strict=True))


def without(genome: Genome, prefix: str) -> Genome:
    kept = (link for link in genome.connections if not genome.node[link.source].name.startswith(prefix))
    return Genome(genome.nodes, tuple(kept))


def best_trivial(world: World) -> float:
    """The first term of the random walker or of the best constant action."""
    sensors = [Node(-1 - id, "input", name) for id, name in enumerate(world.ports.sensors)]
    scores = [walker_measures(world, UNSEEN, 1, Crew())[0]]
    for action in world.ports.outputs:
        outputs = [Node(id, "output", name, float(name == action)) for id, name in enumerate(world.ports.outputs)]
        scores.append(next(iter(episodes(Genome((*sensors, *outputs), ()), world).values())).mean())
    return max(scores)


def forages(genome: Genome, world: World, times: float) -> tuple[bool, str]:
    eaten, walker = episodes(genome, world)["food"].mean(), walker_measures(world, UNSEEN, 1, Crew())[0]
    return eaten >= times * walker, f"eats {eaten:.1f}, {eaten / walker:.1f}× a random walker"


def survives(genome: Genome, world: World) -> tuple[bool, str]:
    mean = {name: values.mean() for name, values in episodes(genome, world).items()}
    times = mean["lifetime"] / best_trivial(world)
    text = f"lives {times:.1f}× the best trivial policy, eats {mean['eaten']:.1f}, drinks {mean['drunk']:.1f}"
    return times >= 3 and min(mean["eaten"], mean["drunk"]) >= 1, text


def discriminates(genome: Genome, world: World) -> tuple[bool, str]:
    cued, blind = (episodes(each, world) for each in (genome, without(genome, "cue")))
    ratios = [each["eaten"].sum() / max(each["poisoned"].sum(), 1) for each in (cued, blind)]
    return ratios[0] >= 7 and 2 / 3 <= ratios[
        1
    ] <= 1.5, f"safe per harmful {ratios[0]:.1f}, {ratios[1]:.2f} with no cue"


def is_social(genome: Genome, world: World) -> tuple[bool, str]:
    together, apart = (episodes(each, world)["lifetime"] for each in (genome, without(genome, "peer")))
    gain, times = together - apart, together.mean() / best_trivial(world)
    margin = 1.984 * gain.std(ddof=1) / np.sqrt(len(gain))  # Student's t for 100 pairs
    return (
        times >= 2 and gain.mean() > margin,
        f"lives {times:.1f}× trivial, peers add {gain.mean():.0f} ± {margin:.0f}",
    )


CHECKS = {
    "grid-forage": lambda genome, world: forages(genome, world, 8),
    "grid-life": lambda genome, world: forages(genome, world, 3),
    "survival": survives,
    "discrimination": discriminates,
    "social": is_social,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=list(CHECKS))
    parser.add_argument("--first-seed", type=int, default=10001)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--threads", type=int, default=usable_cores())
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args()
    for preset in options.presets:
        held = 0
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            started = time.perf_counter()
            with Crew(options.threads) as crew:
                last = evolve(load_experiment(preset, [*options.set, f"seed={seed}"]), crew)
            holds, text = CHECKS[preset](last.champion_genome(), last.stage.world)
            held += holds
            print(f"  {seed} {'yes' if holds else 'no ':3} {text} ({time.perf_counter() - started:.0f} s)", flush=True)
        print(f"{preset}: {held}/{options.seeds}")


if __name__ == "__main__":
    main()
