"""The tests of an audit. Each reads the evidence, and knows nothing of any world."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from quale_core.analysis.evidence import Evidence
from quale_core.files.numbers import short

_CLOSE = 1e-9
_BETTER = 0.01  # the least lead that counts, as a share of the fitness
_LARGE_SENSOR, _SMALL_SENSOR = 20.0, 0.005
_MOSTLY = 0.95
_DWARFING = 100
_SETTLED = 5  # generations


class Finding(NamedTuple):
    kind: Literal["loophole", "note"]
    term: str | None
    message: str


def _note(message: str, term: str | None = None) -> Finding:
    return Finding("note", term, message)


def loopholes(evidence: Evidence) -> Iterator[Finding]:
    """A term that a trivial policy collects in full, while it earns at least half of the champion's fitness."""
    champion, policies, everyone = evidence.champion.fitness[0], evidence.policies, evidence.everyone
    for column, (term, weight) in enumerate(evidence.stage.fitness.items()):
        values = everyone[:, column]
        # A term that stays within 0 to 1 is a share. Any other is full at the best that anyone reached.
        is_share = weight > 0 and ((values >= 0) & (values <= 1)).all()
        full = weight if is_share else (weight * values).max(initial=0)
        collects = weight * policies.measures[:, column] >= full * (1 - _CLOSE)
        if not is_share:
            # A policy that is simply ahead of a weak champion has not shown where the term ends.
            collects &= (policies.fitness < champion) | (
                weight * evidence.champion.measures[0, column] >= full * (1 - _CLOSE)
            )
        fitness = np.where(collects, policies.fitness, -np.inf)
        if full > 0 and fitness.max() > -np.inf and fitness.max() >= champion - abs(champion) / 2:
            yield Finding(
                "loophole",
                term,
                f"A policy that senses nothing ({evidence.policy_names[fitness.argmax()]}) collects all of {term}, "
                f"and earns {short(fitness.max())} against the champion's {short(champion)}. "
                f"Lower the weight of {term}, or reward what that policy fails to do.",
            )


def no_lead(evidence: Evidence) -> Iterator[Finding]:
    champion, fitness = evidence.champion.fitness[0], evidence.policies.fitness
    if champion <= fitness.max() + _BETTER * abs(fitness.max()):
        yield _note(
            f"The champion, at {short(champion)}, is no better than a policy that senses nothing "
            f"({evidence.policy_names[fitness.argmax()]}), at {short(fitness.max())}."
        )


def ties(evidence: Evidence) -> Iterator[Finding]:
    fitness = evidence.random.fitness[np.isfinite(evidence.random.fitness)]
    if (failures := len(evidence.random.fitness) - len(fitness)) > 0:
        yield _note(f"{failures} of {len(evidence.random.fitness)} random genomes have no finite fitness.")
    if len(fitness) and np.ptp(fitness) <= _CLOSE * np.abs(fitness).max():
        yield _note(
            f"The fitness is flat: all random genomes tie at {short(fitness[0])}, so selection has nothing to go by."
        )
    for (term, weight), values in zip(evidence.stage.fitness.items(), evidence.everyone.T, strict=True):
        if weight and len(values) and np.ptp(values) <= _CLOSE * np.abs(values).max():
            yield _note(f"All genomes tie on {term}, at {short(values[0])}, so its weight steers nothing.", term)


def lopsided_weights(evidence: Evidence) -> Iterator[Finding]:
    if len(evidence.everyone):
        reach = np.ptp(evidence.everyone * evidence.stage.weights, axis=0)
        term, others = list(evidence.stage.fitness)[reach.argmax()], reach.sum() - reach.max()
        if 0 < _DWARFING * others < reach.max():
            times = reach.max() / others
            yield _note(f"{term} moves the fitness {times:,.0f} times as far as all the other terms together.", term)


def poor_sensors(evidence: Evidence) -> Iterator[Finding]:
    traced = (evidence.champion_signals, evidence.random_signals, evidence.walker_signals)
    least, greatest = (
        np.min([each.least for each in traced], axis=0),
        np.max([each.greatest for each in traced], axis=0),
    )
    for name, low, high in zip(evidence.stage.world.ports.sensors, least, greatest, strict=False):
        size = max(abs(low), abs(high))
        # A sensor that is called a bias is meant to be constant.
        if low == high and not (name.lower() == "bias" and size):
            yield _note(f"The sensor {name} is constant, at {short(low)}, so it tells a network nothing.")
        if low <= high and (size > _LARGE_SENSOR or 0 < size < _SMALL_SENSOR):
            effect = "saturates every node that it feeds" if size > 1 else "is too faint to move a node"
            yield _note(
                f"The sensor {name} is badly scaled: it runs from {short(low)} to {short(high)}, which {effect}. "
                "Scale it to about -1 to 1."
            )


def saturated_outputs(evidence: Evidence) -> Iterator[Finding]:
    ports, champion, random = evidence.stage.world.ports, evidence.champion_signals, evidence.random_signals
    for port, name in enumerate(ports.outputs, len(ports.sensors)):
        if random.saturated[port] >= _MOSTLY:
            yield _note(
                f"In random genomes the output {name} is saturated on {random.saturated[port]:.0%} of the ticks, "
                "so a small mutation changes nothing. Scale the sensors down, or lower neat.weight_spread."
            )
        elif champion.saturated[port] == 1 and champion.greatest[port] - champion.least[port] < 0.02:
            yield _note(f"The champion's output {name} is saturated at {champion.least[port]:.2g}, whatever it senses.")


def noisy_scenarios(evidence: Evidence) -> Iterator[Finding]:
    """Luck that all genomes share does not reorder them, so it is taken out first."""
    draws = evidence.draws[:, np.isfinite(evidence.draws).all(axis=0)]
    if min(draws.shape) > 1:
        draws = draws - draws.mean(axis=1, keepdims=True)
        noise = draws.var(axis=0, ddof=1).mean()
        differences = max(draws.mean(axis=0).var(ddof=1) - noise / len(draws), 0)
        if noise > differences:
            yield _note(
                f"Scenario noise moves a genome's fitness by {noise**0.5:.3g}, and genomes differ by only "
                f"{differences**0.5:.3g}, so selection is mostly luck. Give each generation more scenarios."
            )


def collapsed_species(evidence: Evidence) -> Iterator[Finding]:
    if (generation := evidence.generation) and generation.number >= _SETTLED and generation.stage.neat.speciation:
        sizes = generation.census.species["size"]
        if sizes.max() >= _MOSTLY * sizes.sum() > 1:
            yield _note(
                f"The species have collapsed: by generation {generation.number}, one has {sizes.max():,} of the "
                f"{sizes.sum():,} genomes, so nothing shelters a new structure. Set neat.target_species, or lower "
                "neat.compatibility_threshold."
            )


TESTS = (
    loopholes,
    no_lead,
    ties,
    lopsided_weights,
    poor_sensors,
    saturated_outputs,
    noisy_scenarios,
    collapsed_species,
)
