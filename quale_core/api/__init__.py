"""The Python API, which `quale_core` exports."""

from quale_core.api.evolving import Progress, evolve, generations, load_history, load_run, resume
from quale_core.api.examining import audit, compare, evaluate, explain, knockouts, simplify, trace
from quale_core.api.loading import (
    build_experiment,
    import_neat_python,
    load_experiment,
    load_genome,
    preset_champion,
    save_genome,
)
from quale_core.errors import QualeError
from quale_core.genome.genome import Connection, Genome, Node
from quale_core.network.calling import Network
from quale_core.runs.experiment import Experiment
from quale_core.runs.scoring import Score
from quale_core.worlds.own.check import check_world
from quale_core.worlds.own.pen import Pen
from quale_core.worlds.own.stepping import SteppingWorld

__all__ = [
    "Connection",
    "Experiment",
    "Genome",
    "Network",
    "Node",
    "Pen",
    "Progress",
    "QualeError",
    "Score",
    "SteppingWorld",
    "audit",
    "build_experiment",
    "check_world",
    "compare",
    "evaluate",
    "evolve",
    "explain",
    "generations",
    "import_neat_python",
    "knockouts",
    "load_experiment",
    "load_genome",
    "load_history",
    "load_run",
    "preset_champion",
    "resume",
    "save_genome",
    "simplify",
    "trace",
]
