import os

import pytest
from hypothesis import HealthCheck, settings

from quale_core.warmup import warm_up
from quale_core.worlds.catalogue import ALL_KINDS
from quale_core.worlds.own import trust, workers

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    for kind in ALL_KINDS:
        for _ in warm_up(kind):
            pass


@pytest.fixture(autouse=True)
def nothing_trusted(monkeypatch):
    monkeypatch.setattr(trust, "_TRUSTED", set())


@pytest.fixture(scope="module", autouse=True)
def no_idle_workers():
    yield
    workers.dismiss_workers()


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Keep runs and files out of the user's folders."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / "data" / name)
    monkeypatch.chdir(tmp_path)
