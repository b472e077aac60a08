import pickle
from pathlib import Path

import pytest

from tests.cli.conftest import quale  # noqa: F401
from tests.exchange.evolved import KINDS, evolve
from tests.exchange.running import write_configs


@pytest.fixture(scope="session")
def populations():
    """By kind of network: the configuration, and genomes with neat-python's outputs."""
    return {kind: evolve(kind, seed=1) for kind in KINDS}


@pytest.fixture
def winner(populations):
    """A copy of a recurrent genome, its configuration and its outputs."""
    config, genomes = populations["recurrent"]
    genome, outputs = max(genomes, key=lambda each: each[0].fitness)
    return pickle.loads(pickle.dumps(genome)), config, outputs


@pytest.fixture
def configs(own_folders):
    return write_configs(Path())
