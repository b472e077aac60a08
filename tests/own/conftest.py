import sys

import pytest

from quale_core.worlds.own.workers import in_this_process
from tests.cli.conftest import quale
from tests.gui.conftest import launch, user

__all__ = ["launch", "quale", "user"]


@pytest.fixture
def here(monkeypatch):
    """Run worlds in this process, which saves starting a worker."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    with in_this_process():
        yield
