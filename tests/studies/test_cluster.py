import json
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from quale_core.errors import QualeError
from quale_core.runs.store.reader import RunReader
from quale_core.studies.conduct import run_study
from tests.studies.samples import SMALL, rows_of, study, wait_for, workers_of

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def dask(tmp_path):
    """Starts Dask's own commands, in a folder from which the study's cannot be reached by its name."""
    started, home = [], tmp_path / "elsewhere"
    home.mkdir()

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", str(tmp_path / "at.json")]
        started.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        process.kill()
        process.wait()


def address():
    with suppress(OSError, ValueError):
        return json.loads(Path("at.json").read_text())["address"]


def test_a_cluster_gives_the_results_of_one_job_even_if_a_worker_is_killed_in_mid_run(dask, finished):
    pytest.importorskip("distributed")
    dask("scheduler", "--port", "0")
    worker = "worker", "--nthreads", "1", "--no-nanny", "--local-directory", "."
    first = dask(*worker)

    def kill_the_first(results):
        if first.poll() is None and results.outcomes and list(Path("elsewhere").glob("**/run.quale")):
            assert len(results.outcomes) < 6 and workers_of(first.pid)
            first.kill()
            first.wait()
            dask(*worker)

    results = run_study(study(SMALL), Path("out"), scheduler=wait_for(address), watch=kill_the_first)
    assert first.returncode is not None and not results.failures
    assert Path("out/results.csv").read_bytes() == (finished / "results.csv").read_bytes()
    for row in rows_of("out/results.csv"):
        with RunReader(Path("out", row["run"])) as run:
            assert run.checkpoint().generation.champion.fitness == float(row["best_fitness"])


def test_a_scheduler_that_is_lost_ends_the_study_with_a_message(dask):
    pytest.importorskip("distributed")
    scheduler = dask("scheduler", "--port", "0")
    with pytest.raises(QualeError, match="the scheduler was lost"):
        run_study(
            study(SMALL),
            Path("out"),
            scheduler=wait_for(address),
            watch=lambda so_far: "no workers" in so_far.notice and scheduler.kill(),
        )


def test_a_scheduler_that_does_not_answer_is_named_and_no_folder_is_made(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("quale_core.studies.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        where = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(QualeError, match=f"{where}: no Dask scheduler answers"):
            run_study(study(SMALL), Path("out"), scheduler=where)
    assert not Path("out").exists()


def test_without_dask_the_message_says_what_to_install(quale, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = quale("study rail-001 --out out --scheduler unused")
    assert result.code == 2
    assert 'pip install "dask[distributed]"' in result.err
