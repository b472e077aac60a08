"""Saying what is wrong with a user's world."""

from pathlib import Path
from typing import Any

import numpy as np

from quale_core.errors import QualeError
from quale_core.jit.records import Floats, Ints
from quale_core.jit.threads import Crew
from quale_core.neat.population import first_population
from quale_core.neat.settings import NeatSettings
from quale_core.network.decode import decode
from quale_core.worlds.cast import new_cast
from quale_core.worlds.own.finding import Access, build_own_world
from quale_core.worlds.own.settings import PythonSettings
from quale_core.worlds.own.world import OwnWorld

_EPISODES = 4


def check_world(file: str | Path, **settings: Any) -> list[str]:
    """Run the world in a Python file with a few random networks, and return its problems: none, if it is sound.

    `settings` are those of an experiment's `[world]`.
    """
    try:
        world = build_own_world(PythonSettings.checked({"file": str(file), **settings}, "world"), Access(Path()))
        return problems_of(world, Crew())
    except QualeError as error:
        return [str(error)]


def problems_of(world: OwnWorld, crew: Crew) -> list[str]:
    """What a run would survive, though the worse for it. Raises what it would not."""
    problems = unrepeatable(world, crew)
    if world.found.draws:
        try:
            world.picture(world.start(world.validation(0)[:1]), crew)
        except QualeError as error:
            problems.append(str(error))
    return problems


def unrepeatable(world: OwnWorld, crew: Crew) -> list[str]:
    networks = decode(first_population(world.ports, NeatSettings(population=_EPISODES), seed=0).genomes)
    scenarios, everyone, one_thread = (
        np.resize(world.validation(0), _EPISODES),
        np.arange(_EPISODES),
        Crew(1, crew.cancel),
    )

    def played(agents: Ints) -> Floats:
        state = world.start(scenarios[agents])
        world.play(state, new_cast(networks, agents, 1, 0), world.ticks, one_thread)
        return state.measures

    together, again = played(everyone), played(everyone)
    if not np.array_equal(together, again, equal_nan=True):
        given = "the seed of reset()" if world.kind == "gymnasium" else "the argument `random`"
        cause = (
            f"scores differently each time. Draw random numbers only from {given}, and keep nothing between episodes"
        )
    elif not np.array_equal(together[[0, -1]], np.vstack([played(everyone[:1]), played(everyone[-1:])]), True):
        cause = "scores differently alone than in a batch. Let no episode depend on another, or on their number"
    else:
        return []
    return [f"{world.settings.name}: one network in one episode {cause}. Until then, no run can be repeated."]
